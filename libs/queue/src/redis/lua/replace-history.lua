--[[
  Replaces a schedule's history if it is still what the caller read. Idempotent.
  ARGV: name, the history that was read (empty for none), the new one
  Returns: 0 if the caller must read again, else 1
]]
local key = PREFIX .. 'histories'
local present = redis.call('HGET', key, ARGV[1]) or ''
if present ~= ARGV[2] then return present == ARGV[3] and 1 or 0 end
redis.call('HSET', key, ARGV[1], ARGV[3])
return 1
