--[[
  Removes all that is held for a run. Requests under way keep their hosts' slots until they end. Idempotent.
  ARGV: run
]]
-- @include leases

call('UNLINK', FRONTIER .. 'delays:' .. ARGV[1], FRONTIER .. 'pushes:' .. ARGV[1])
local leased = 0
for _, run in ipairs(queuesOfRun(ARGV[1])) do
  leased = leased + run.leased
  call('UNLINK', FRONTIER .. 'unopened:' .. run.key, laneKey('quarantine', run.key))
  for _, lane in ipairs(LANES) do
    for _, name in ipairs(call('ZRANGE', laneKey(lane, run.key), 0, -1)) do
      local host = hostNamed(name)
      closeHostQueue(run, host)
      reschedule(host)
    end
  end
  run.backlog, changedRuns[run] = 0, true
  wakeWorker()
end
if leased > 0 then dropLeases(ARGV[1]) end
saveFrontier()
saveLeases()
