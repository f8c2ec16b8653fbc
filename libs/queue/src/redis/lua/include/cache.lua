--[[
  The topic that ARGV[1] names: a hash of ':key' to 'expiry value', with its size in the field 'bytes', and a sorted set
  of its keys by age.
]]
-- @include prelude

local entries, order = PREFIX .. 'cache:' .. ARGV[1], PREFIX .. 'cache-order:' .. ARGV[1]

local function read(field)
  local entry = call('HGET', entries, field)
  local space = entry and string.find(entry, ' ', 1, true)
  return space and tonumber(string.sub(entry, 1, space - 1)) > now and string.sub(entry, space + 1)
end

local function remove(field)
  if call('ZREM', order, field) == 0 then return end
  call('HINCRBY', entries, 'bytes', 0 - call('HSTRLEN', entries, field))
  if call('EXISTS', order) == 1 then call('HDEL', entries, field) else call('DEL', entries) end
end
