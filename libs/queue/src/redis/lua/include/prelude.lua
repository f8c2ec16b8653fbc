--[[
  What every script starts with. Time is Redis's own, so the fleet's clocks need not agree.
  scripts.ts puts PREFIX, TRANSIENT_PREFIX, QUEUE_NAMES and the policy table before it.
]]
local call, NEVER = redis.call, math.huge
local clock = call('TIME')
local now = clock[1] * 1000 + clock[2] / 1000

local function keepFor(key, ms)
  if call('PTTL', key) < ms then call('PEXPIRE', key, math.ceil(ms)) end
end

-- Tells one worker that there may be a job to admit. Any will do, since each admits for all.
local function wakeWorker()
  call('ZADD', PREFIX .. 'wake', 0, '')
  call('PEXPIRE', PREFIX .. 'wake', 1000)
end
