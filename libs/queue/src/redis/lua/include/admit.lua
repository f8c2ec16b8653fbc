--[[
  Chooses the URLs that become jobs, as memory/frontier.ts does. Each becomes a lease, and an offer: the JSON from
  which the calling worker makes a BullMQ job. That worker may die first, so a lease is offered again and again until
  it is settled. BullMQ ignores a job whose id it has, and a job whose lease is gone can't be claimed.
]]
-- @include leases
-- @include workers

local OFFER_AGAIN_MS = 5000
local offers = {}
-- Bound how long one script holds Redis up.
local opensLeft, MAX_OFFERS = 500, 1000

local function offer(lease)
  call('ZADD', OFFERS, now + OFFER_AGAIN_MS, lease.id)
  local terms = cjson.encode({ run = lease.run, crashes = lease.crashes, isPreemptible = lease.isPreemptible })
  local fields = { cjson.encode(lease.id), cjson.encode(lease.queue), lease.job or '{}', terms, lease.hostDown }
  table.insert(offers, '[' .. table.concat(fields, ',') .. ']')
end

local function offerAgain(capacity)
  for _, id in ipairs(call('ZRANGEBYSCORE', OFFERS, '-inf', now, 'LIMIT', 0, MAX_OFFERS / 2)) do
    local lease = findLease(id)
    -- With no worker on its queue, nobody would run it or find it stalled, and the other queue needs its host's slot.
    if capacity[lease.queue].known == 0 then takeBack(lease) else offer(lease) end
  end
end

local function freeSlots(capacity, queueName)
  return capacity[queueName].free - leaseCounts[queueName].unclaimed
end

local function canServe(run, capacity)
  return freeSlots(capacity, run.queue) > 0 and not isFull(run.corpus)
end

local function earliest(run, lane)
  local first = call('ZRANGE', laneKey(lane, run.key), 0, 0, 'WITHSCORES')
  return first[1], tonumber(first[2]) or NEVER
end

local function openNextGroup(run)
  opensLeft, run.unopened, changedRuns[run] = opensLeft - 1, run.unopened - 1, true
  openGroup(run, cmsgpack.unpack(call('LPOP', FRONTIER .. 'unopened:' .. run.key)))
end

-- Slow hosts have their share in any case, and spare slots when no other host wants one.
local function servesSlow(run, capacity, usesSpare)
  local slots = capacity[run.queue].slots
  return leaseCounts[run.queue].slow * policy.slowHostEvery < slots
    or (usesSpare and freeSlots(capacity, run.queue) - 1 >= slots * policy.spareShare)
end

-- The host whose turn it is, if one is due; else nothing, and when one will be.
local function dueHost(run, capacity, usesSpare)
  while run.unopened > 0 and run.hosts < policy.openHosts and opensLeft > 0 do openNextGroup(run) end
  local slow, slowAt = nil, NEVER
  if servesSlow(run, capacity, usesSpare) then slow, slowAt = earliest(run, 'slow') end
  if slowAt <= now then return slow end

  local every = run.startedHosts < policy.warmHosts and policy.newWarmHostEvery or policy.newHostEvery
  local prefersNew = run.startedHosts < policy.startedHosts or run.turns % every == 0
  while true do
    local nextAt = slowAt
    for _, lane in ipairs(prefersNew and { 'new', 'started' } or { 'started', 'new' }) do
      local name, at = earliest(run, lane)
      if at <= now then return name end
      nextAt = math.min(nextAt, at)
    end
    if run.unopened == 0 then return nil, nextAt end
    if opensLeft == 0 then return nil, now end
    openNextGroup(run)
  end
end

local function longestWaiting(host, queue, capacity)
  for _, rival in ipairs(host.queues) do
    if rival.servedAt < queue.servedAt and rival.dueAt <= now and canServe(runs[rival.run], capacity) then
      queue = rival
    end
  end
  return queue
end

local function shiftJob(host, queue)
  local streak = host.failures + host.strikes
  if queue.waiting == 0 or (streak < 2 and (queue.retryAt or NEVER) <= now) then
    local key = jobsKey('retries', host, queue)
    local job = string.match(call('ZPOPMIN', key)[1], '^%S+ (.*)$')
    queue.retryAt = tonumber(call('ZRANGE', key, 0, 0, 'WITHSCORES')[2])
    return job
  end
  queue.waiting = queue.waiting - 1
  local key = jobsKey('jobs', host, queue)
  if streak < 2 then return call('LPOP', key) end
  local job = call('LINDEX', key, math.floor(queue.waiting / (streak - 1)))
  call('LREM', key, -1, job)
  return job
end

local function grant(idPrefix, host, queue, job, crashes)
  local run = runs[queue.run]
  -- Time moves a little with each lease, or hosts served in one script would tie, and the first name always win.
  now = now + 0.001
  local lease = { id = idPrefix .. #offers, run = run.id, queue = run.queue, runCreatedAt = run.createdAt,
    host = host.name, job = job, crashes = crashes, hostDown = queue.down, isSlow = queue.lane == 'slow',
    isPreemptible = crashes == 0 and not queue.down and host.answersToTrust > 0 and not isSlow(host),
    turn = not queue.down and beginTurn(host) or nil }
  if not queue.isStarted then run.startedHosts = run.startedHosts + 1 end
  queue.isStarted, queue.servedAt, run.leased, changedRuns[run] = true, now, run.leased + 1, true
  reschedule(host)
  countLease(lease, 1)
  call('HSET', LEASES, lease.id, cmsgpack.pack(lease))
  offer(lease)
end

-- Admits the run's jobs that have seen a crash, and returns when the next one is due.
local function admitQuarantined(idPrefix, run, capacity)
  while #offers < MAX_OFFERS and canServe(run, capacity) do
    local name, at = earliest(run, 'quarantine')
    if at > now then return at end
    local host = hostNamed(name)
    local queue = findHostQueue(run, host)
    local key = jobsKey('quarantine', host, queue)
    local crashes, job = string.match(call('LINDEX', key, 0), '^(%d+) (.*)$')
    local canIsolate = leaseCounts[run.queue].isolated < capacity[run.queue].workers
    if tonumber(crashes) >= policy.isolatingCrashes and not canIsolate then break end
    call('LPOP', key)
    queue.quarantined = queue.quarantined - 1
    grant(idPrefix, host, queue, job, tonumber(crashes))
  end
  return NEVER
end

-- Fills the fleet's free slots, and returns when the next job is due.
local function admit(idPrefix, capacity, usesSpare)
  local candidates, nextAt = {}, NEVER
  for _, run in pairs(runs) do
    if run.backlog > 0 then table.insert(candidates, run) end
  end
  table.sort(candidates, function(a, b) return a.servedAt < b.servedAt end)
  for _, run in ipairs(candidates) do nextAt = math.min(nextAt, admitQuarantined(idPrefix, run, capacity)) end
  while #candidates > 0 do
    if #offers >= MAX_OFFERS then return now end
    local run, name, at = table.remove(candidates, 1), nil, NEVER
    if canServe(run, capacity) then name, at = dueHost(run, capacity, usesSpare) end
    if name then
      local host = hostNamed(name)
      local queue = findHostQueue(run, host)
      if not queue.down then queue = longestWaiting(host, queue, capacity) end
      grant(idPrefix, host, queue, shiftJob(host, queue), 0)
      run.servedAt, run.turns, changedRuns[run] = now, run.turns + 1, true
      table.insert(candidates, run)
    else
      nextAt = math.min(nextAt, at)
    end
  end
  if usesSpare or nextAt <= now then return nextAt end
  return admit(idPrefix, capacity, true)
end

-- How many hosts that are not slow are waiting for nothing but a slot.
local function countStarved(queueName, capacity)
  local starved = 0
  for _, run in pairs(freeSlots(capacity, queueName) > 0 and {} or runs) do
    if run.queue == queueName and not isFull(run.corpus) then
      starved = starved + run.unopened + countDue(run, 'started') + countDue(run, 'new')
    end
  end
  return starved
end
