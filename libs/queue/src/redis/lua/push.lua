--[[
  Adds jobs to a run, and wakes a worker. A push whose id was seen lately does nothing.
  ARGV: corpus, run, id, a JSON list of {host, rate, concurrency, first, jobs, queue name}
]]
-- @include frontier

local pushes = FRONTIER .. 'pushes:' .. ARGV[2]
if call('ZADD', pushes, 'NX', now, ARGV[3]) == 0 then return end
call('ZREMRANGEBYRANK', pushes, 0, -1001)
call('PEXPIRE', pushes, 600000)

for _, group in ipairs(cjson.decode(ARGV[4])) do
  local run = runQueue(ARGV[1], ARGV[2], table.remove(group))
  run.backlog = run.backlog + #group[5]
  local hasRoom = run.hosts < policy.openHosts and run.unopened == 0
  if hasRoom or group[4] or findHostQueue(run, hostNamed(group[1])) then openGroup(run, group)
  else run.unopened = call('RPUSH', FRONTIER .. 'unopened:' .. run.key, cmsgpack.pack(group)) end
end
saveFrontier()
wakeWorker()
