--[[
  Each worker's last word on its slots, from which the frontier knows how many jobs to admit.
  It decides nothing about the jobs of a dead worker: BullMQ finds those.
]]
-- @include prelude

local WORKERS = PREFIX .. 'frontier:workers'
-- After this long without an exchange a worker's slots don't count, and after this long it is forgotten.
local SILENT_MS, FORGOTTEN_MS = 3000, 30000

-- By queue: how many workers are known; and how many are taking jobs, with their slots and free slots.
local function readCapacity()
  local capacity, stored = {}, call('HGETALL', WORKERS)
  for _, name in ipairs(QUEUE_NAMES) do capacity[name] = { known = 0, workers = 0, slots = 0, free = 0 } end
  for i = 1, #stored, 2 do
    local worker = cmsgpack.unpack(stored[i + 1])
    local sum = capacity[worker.queue]
    if worker.at < now - FORGOTTEN_MS then call('HDEL', WORKERS, stored[i]) else sum.known = sum.known + 1 end
    if worker.at >= now - SILENT_MS and worker.slots > 0 then
      sum.workers, sum.slots, sum.free = sum.workers + 1, sum.slots + worker.slots, sum.free + worker.free
    end
  end
  return capacity
end

-- Returns whether this exchange has been seen before.
local function registerWorker(request)
  local stored = call('HGET', WORKERS, request.worker)
  local worker = { at = now, sequence = request.sequence, queue = request.queue, slots = request.slots,
    free = request.free }
  call('HSET', WORKERS, request.worker, cmsgpack.pack(worker))
  call('PEXPIRE', WORKERS, FORGOTTEN_MS)
  return stored and cmsgpack.unpack(stored).sequence == request.sequence
end
