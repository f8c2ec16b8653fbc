--[[
  The frontier's state, as in memory/frontier-state.ts: a run queue holds one run's jobs for the workers of one
  queue, and a host queue those of them for one host.
  A script reads each record once, changes it in place and ends with saveFrontier().
  Jobs are JSON text that is never parsed here.
]]
-- @include host-pace

local FRONTIER, LANES = PREFIX .. 'frontier:', { 'started', 'new', 'slow' }
local runs, hosts, changedRuns, changedHosts = {}, {}, {}, {}

local storedRuns = call('HGETALL', FRONTIER .. 'runs')
for i = 1, #storedRuns, 2 do runs[storedRuns[i]] = cmsgpack.unpack(storedRuns[i + 1]) end

local function runKey(runId, queueName)
  return queueName .. ' ' .. runId
end

-- The run's queues that have jobs.
local function queuesOfRun(runId)
  local found = {}
  for _, queueName in ipairs(QUEUE_NAMES) do found[#found + 1] = runs[runKey(runId, queueName)] end
  return found
end

local function runQueue(corpus, runId, queueName)
  local key = runKey(runId, queueName)
  runs[key] = runs[key] or { key = key, id = runId, queue = queueName, corpus = corpus, createdAt = now, servedAt = 0,
    turns = 0, backlog = 0, leased = 0, hosts = 0, startedHosts = 0, unopened = 0 }
  changedRuns[runs[key]] = true
  return runs[key]
end

local function hostNamed(name)
  if not hosts[name] then
    local stored = call('GET', FRONTIER .. 'host:' .. name)
    hosts[name] = stored and cmsgpack.unpack(stored) or newHost(name)
  end
  return hosts[name]
end

local function findHostQueue(run, host)
  for index, queue in ipairs(host.queues) do
    if queue.run == run.key then return queue, index end
  end
end

local function laneKey(lane, key)
  return FRONTIER .. 'lane:' .. lane .. ':' .. key
end

local function jobsKey(kind, host, queue)
  return FRONTIER .. kind .. ':' .. queue.run .. ' ' .. host.name
end

-- Every open host queue stays in a lane, at infinity if need be, so that a drop can find it.
local function reschedule(host)
  changedHosts[host] = true
  local hostAt = readyAt(host)
  for _, queue in ipairs(host.queues) do
    local lane = not queue.down and isSlow(host) and 'slow' or queue.isStarted and 'started' or 'new'
    local at = queue.down and queue.servedAt or math.max(hostAt, queue.servedAt)
    local jobAt = (queue.waiting > 0 or (queue.down and queue.retryAt)) and 0 or queue.retryAt or NEVER
    local dueAt, quarantineAt = math.max(at, jobAt), queue.quarantined > 0 and at or NEVER
    if queue.lane and lane ~= queue.lane then call('ZREM', laneKey(queue.lane, queue.run), host.name) end
    if lane ~= queue.lane or dueAt ~= queue.dueAt then call('ZADD', laneKey(lane, queue.run), dueAt, host.name) end
    if quarantineAt ~= queue.quarantineAt then
      local key = laneKey('quarantine', queue.run)
      if quarantineAt == NEVER then call('ZREM', key, host.name) else call('ZADD', key, quarantineAt, host.name) end
    end
    queue.lane, queue.dueAt, queue.quarantineAt = lane, dueAt, quarantineAt
  end
end

local function hostQueue(run, host, rate, concurrency)
  local queue = findHostQueue(run, host)
  if not queue then
    -- Hosts that tied would be served by name, and not in the order that they came.
    now = now + 0.001
    queue = { run = run.key, size = 0, waiting = 0, quarantined = 0, quarantineAt = NEVER, servedAt = now, rate = 0,
      concurrency = NEVER, crawlDelayMs = tonumber(call('HGET', FRONTIER .. 'delays:' .. run.id, host.name)) or 0 }
    table.insert(host.queues, queue)
    run.hosts, changedRuns[run] = run.hosts + 1, true
  end
  if rate > 0 and (queue.rate == 0 or rate < queue.rate) then queue.rate = rate end
  queue.concurrency = math.min(queue.concurrency, concurrency)
  limit(host)
  return queue
end

-- A group is {host, rate, concurrency, first, jobs}.
local function openGroup(run, group)
  local host, first, jobs = hostNamed(group[1]), group[4], group[5]
  if not findHostQueue(run, host) then host.probing = true end
  local queue = hostQueue(run, host, group[2], group[3])
  queue.size, queue.waiting = queue.size + #jobs, queue.waiting + #jobs
  local key = jobsKey('jobs', host, queue)
  if first then
    for i = #jobs, 1, -1 do call('LPUSH', key, jobs[i]) end
  else
    for i = 1, #jobs, 1000 do call('RPUSH', key, unpack(jobs, i, math.min(i + 999, #jobs))) end
  end
  reschedule(host)
end

local function closeHostQueue(run, host)
  local queue, index = findHostQueue(run, host)
  if queue.size > 0 then
    call('UNLINK', jobsKey('jobs', host, queue), jobsKey('retries', host, queue), jobsKey('quarantine', host, queue))
  end
  table.remove(host.queues, index)
  call('ZREM', laneKey(queue.lane, run.key), host.name)
  run.hosts, run.startedHosts = run.hosts - 1, run.startedHosts - (queue.isStarted and 1 or 0)
  limit(host)
end

local function countDue(run, lane)
  return call('ZCOUNT', laneKey(lane, run.key), '-inf', now)
end

local function saveFrontier()
  for host in pairs(changedHosts) do
    local key = FRONTIER .. 'host:' .. host.name
    if #host.queues > 0 or host.active > 0 then call('SET', key, cmsgpack.pack(host))
    elseif host.forgetAt > now then call('SET', key, cmsgpack.pack(host), 'PX', math.ceil(host.forgetAt - now))
    else call('DEL', key) end
  end
  for run in pairs(changedRuns) do
    if run.backlog > 0 then call('HSET', FRONTIER .. 'runs', run.key, cmsgpack.pack(run))
    else call('HDEL', FRONTIER .. 'runs', run.key) end
  end
end
