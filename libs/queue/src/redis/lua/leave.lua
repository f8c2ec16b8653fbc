--[[
  Forgets a worker that has stopped. Idempotent.
  ARGV: worker
  Returns: 1 if the fleet is left with no worker and no lease, else 0
]]
-- @include workers

call('HDEL', WORKERS, ARGV[1])
for _, sum in pairs(readCapacity()) do
  if sum.workers > 0 then
    wakeWorker()
    return 0
  end
end
return 1 - call('EXISTS', PREFIX .. 'frontier:leases')
