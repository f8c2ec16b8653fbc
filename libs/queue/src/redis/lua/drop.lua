--[[
  Removes all that is held for a run. Its leases keep their hosts' slots until they end. Idempotent.
  ARGV: run
]]
-- @include frontier

call('UNLINK', FRONTIER .. 'delays:' .. ARGV[1], FRONTIER .. 'pushes:' .. ARGV[1])
for _, run in ipairs(queuesOfRun(ARGV[1])) do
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
saveFrontier()
