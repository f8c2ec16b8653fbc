--[[
  A lease is the frontier's record of one BullMQ job, under the same id. It holds its host's slot from admission to
  settlement, and lets the job start once: whatever BullMQ delivers, no request is made without a claim on it.
  A script that changes leases ends with saveLeases().
]]
-- @include frontier
-- @include inbox

local LEASES, OFFERS, DAY_MS = FRONTIER .. 'leases', FRONTIER .. 'offers', 86400000

local storedCounts = call('GET', FRONTIER .. 'lease-counts')
local leaseCounts = storedCounts and cmsgpack.unpack(storedCounts) or {}
for _, name in ipairs(QUEUE_NAMES) do
  leaseCounts[name] = leaseCounts[name] or { all = 0, unclaimed = 0, slow = 0, isolated = 0 }
end

local function countLease(lease, step)
  local counts = leaseCounts[lease.queue]
  counts.all = counts.all + step
  if not lease.claim then counts.unclaimed = counts.unclaimed + step end
  if lease.isSlow then counts.slow = counts.slow + step end
  if lease.crashes >= policy.isolatingCrashes then counts.isolated = counts.isolated + step end
end

local function findLease(id)
  local stored = call('HGET', LEASES, id)
  return stored and cmsgpack.unpack(stored)
end

-- A run that was dropped and pushed again is another run.
local function runOfLease(lease)
  local run = runs[runKey(lease.run, lease.queue)]
  return run and run.createdAt == lease.runCreatedAt and run
end

local function requeue(fromRun, host, from, lease, ending, newJob)
  local run = runQueue(fromRun.corpus, fromRun.id, ending.queue or fromRun.queue)
  local queue, job = hostQueue(run, host, from.rate, from.concurrency), newJob or lease.job
  local crashes = lease.crashes + (ending.kind == 'crashed' and 1 or 0)
  run.backlog, queue.size = run.backlog + 1, queue.size + 1
  if ending.kind == 'again' and ending.afterMs > 0 then
    -- The lease's id keeps equal jobs apart.
    call('ZADD', jobsKey('retries', host, queue), now + ending.afterMs, lease.id .. ' ' .. job)
    queue.retryAt = math.min(queue.retryAt or NEVER, now + ending.afterMs)
  elseif crashes > 0 then
    queue.quarantined = call('RPUSH', jobsKey('quarantine', host, queue), crashes .. ' ' .. job)
  else
    queue.waiting = call('LPUSH', jobsKey('jobs', host, queue), job)
  end
end

-- Ends a lease. The text is the message of 'done', or the new job of 'again'.
local function settle(lease, ending, text)
  call('HDEL', LEASES, lease.id)
  call('ZREM', OFFERS, lease.id)
  countLease(lease, -1)
  local run, host = runOfLease(lease), hostNamed(lease.host)
  local from = run and findHostQueue(run, host)
  if from and ending.crawlDelayMs and ending.crawlDelayMs ~= from.crawlDelayMs then
    from.crawlDelayMs = ending.crawlDelayMs
    call('HSET', FRONTIER .. 'delays:' .. run.id, host.name, ending.crawlDelayMs)
    call('PEXPIRE', FRONTIER .. 'delays:' .. run.id, DAY_MS)
    limit(host)
  end
  if ending.kind == 'preempted' then preempt(host) end
  if lease.turn and endTurn(host, lease.turn, ending.host) then
    for _, each in ipairs(host.queues) do each.down = host.cause end
  end
  if from then
    if ending.kind == 'done' then append(run.corpus, text, ending.inboxBytes)
    else requeue(run, host, from, lease, ending, text) end
    run.backlog, run.leased, from.size, changedRuns[run] = run.backlog - 1, run.leased - 1, from.size - 1, true
    if from.size == 0 then closeHostQueue(run, host) end
  end
  reschedule(host)
end

-- A claimed lease may have made its request, and may have killed its worker.
local function takeBack(lease)
  settle(lease, lease.claim and { kind = 'crashed' } or { kind = 'returned', host = { kind = 'unused' } })
end

-- The page's job, if this delivery may start, else false. Asked again for the same delivery, it says the same.
local function claim(id, delivery)
  local lease = findLease(id)
  if not lease then return false end
  if lease.claim == delivery then return lease.job or false end
  local host = hostNamed(lease.host)
  local isSetBack = lease.turn and (host.pausedUntil > now or host.epoch ~= lease.turn.epoch)
  -- BullMQ found it stalled, or its host was paused while it waited.
  if lease.claim or isSetBack then
    takeBack(lease)
    return false
  end
  countLease(lease, -1)
  lease.claim = delivery
  countLease(lease, 1)
  call('HSET', LEASES, id, cmsgpack.pack(lease))
  return lease.job
end

-- A claimed lease keeps its host's slot until its request ends, but not its job, which may hold cookies.
local function dropLeases(runId)
  local stored = call('HGETALL', LEASES)
  for i = 2, #stored, 2 do
    local lease = cmsgpack.unpack(stored[i])
    if lease.run == runId and lease.claim then
      lease.job = nil
      call('HSET', LEASES, lease.id, cmsgpack.pack(lease))
    elseif lease.run == runId then
      takeBack(lease)
    end
  end
end

local function saveLeases()
  local all = 0
  for _, counts in pairs(leaseCounts) do all = all + counts.all end
  if all > 0 then call('SET', FRONTIER .. 'lease-counts', cmsgpack.pack(leaseCounts))
  elseif storedCounts then call('DEL', FRONTIER .. 'lease-counts') end
end
