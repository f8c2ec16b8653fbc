--[[
  Stores an entry, after forgetting the oldest ones if they have expired or the topic is full. Idempotent.
  ARGV: topic, key, value, milliseconds to live
]]
-- @include cache

local field, ttl = ':' .. ARGV[2], tonumber(ARGV[4])
remove(field)
for _ = 1, 1000 do
  local oldest = call('ZRANGE', order, 0, 0)[1]
  if not oldest then break end
  local isFull = call('ZCARD', order) >= policy.entriesPerTopic
    or (tonumber(call('HGET', entries, 'bytes')) or 0) >= policy.bytesPerTopic
  if not isFull and read(oldest) then break end
  remove(oldest)
end
local entry = math.floor(now + ttl) .. ' ' .. ARGV[3]
call('HSET', entries, field, entry)
call('HINCRBY', entries, 'bytes', #entry)
call('ZADD', order, now, field)
keepFor(entries, ttl)
keepFor(order, ttl)
