--[[
  When one host may be asked again: memory/host-pace.ts, which explains the rules, in Lua.
]]
-- @include prelude

local function newHost(name)
  return { name = name, queues = {}, active = 0, pausedUntil = 0, cause = '""', forgetAt = 0, probing = true, gapMs = 0,
    concurrency = 1, crawlDelayMs = 0, nextAt = 0, ends = {}, epoch = 0, failures = 0, strikes = 0,
    answersToTrust = policy.trialAnswers, wasPreempted = false }
end

local function isSlow(host)
  return host.failures > 0 or host.wasPreempted
end

local function preempt(host)
  host.wasPreempted, host.answersToTrust = true, 0
  host.nextAt = math.max(host.nextAt, now + policy.preemptedPauseMs)
end

local function limit(host)
  if #host.queues == 0 then return end
  host.gapMs, host.concurrency, host.crawlDelayMs = 0, NEVER, 0
  for _, queue in ipairs(host.queues) do
    if queue.rate > 0 then host.gapMs = math.max(host.gapMs, 1000 / queue.rate) end
    host.concurrency = math.min(host.concurrency, queue.concurrency)
    host.crawlDelayMs = math.max(host.crawlDelayMs, queue.crawlDelayMs)
  end
end

local function window(host)
  local requests = math.max(1, math.floor(1000 / host.gapMs + 1e-6))
  return requests, requests * host.gapMs + policy.rateMarginMs
end

local function pacedAt(host, activeEnd)
  local at = math.max(host.nextAt, host.pausedUntil)
  if host.gapMs == 0 then return at end
  local requests, windowMs = window(host)
  local spare = requests - host.active
  if spare > #host.ends then return at end
  return math.max(at, (spare > 0 and host.ends[#host.ends - spare + 1] or activeEnd) + windowMs)
end

local function readyAt(host)
  if host.active >= ((host.probing or host.crawlDelayMs > 0) and 1 or host.concurrency) then return NEVER end
  return pacedAt(host, NEVER)
end

local function countRequest(host, endAt)
  if host.gapMs > 0 then
    local _, windowMs = window(host)
    local index = #host.ends
    while index > 0 and host.ends[index] > endAt do index = index - 1 end
    table.insert(host.ends, index + 1, endAt)
    while host.ends[1] + windowMs < now do table.remove(host.ends, 1) end
    host.forgetAt = math.max(host.forgetAt, endAt + windowMs)
  end
  if host.crawlDelayMs > 0 then host.nextAt = math.max(host.nextAt, endAt + host.crawlDelayMs + policy.rateMarginMs) end
  host.forgetAt = math.max(host.forgetAt, host.nextAt)
end

local function beginTurn(host)
  host.active = host.active + 1
  host.nextAt = math.max(host.nextAt, now - policy.catchUpMs) + host.gapMs
  return { at = now, nextAt = host.nextAt, epoch = host.epoch }
end

local function backOff(firstMs, streak)
  return math.min(firstMs * 2 ^ math.max(0, streak - 1), policy.maxBackoffMs)
end

local function setBack(host, turn, signal)
  local unreachable = signal.kind == 'unreachable'
  if turn.epoch == host.epoch and (unreachable or signal.strike) then
    host.epoch = host.epoch + 1
    if unreachable then host.failures = host.failures + 1 else host.strikes = host.strikes + 1 end
  end
  local givenUp = host.failures >= policy.maxFailures or host.strikes >= policy.maxStrikes
  local pauseMs
  if signal.exact then pauseMs = math.min(signal.pauseMs, policy.maxRetryAfterMs)
  elseif givenUp then pauseMs = 0
  elseif unreachable then pauseMs = backOff(policy.unreachablePauseMs, host.failures)
  else pauseMs = backOff(signal.pauseMs, host.strikes) end
  if givenUp then host.failures, host.strikes = 0, 0 end
  host.probing, host.wasPreempted, host.cause = true, false, signal.cause
  host.pausedUntil = math.max(host.pausedUntil, now + pauseMs)
  host.forgetAt = math.max(host.forgetAt, host.pausedUntil + policy.streakMemoryMs)
  call('ZADD', PREFIX .. 'troubled', host.forgetAt, host.name)
  call('ZREMRANGEBYSCORE', PREFIX .. 'troubled', '-inf', now)
  keepFor(PREFIX .. 'troubled', host.forgetAt - now)
  return givenUp
end

local function endTurn(host, turn, signal)
  host.active = math.max(0, host.active - 1)
  if signal and signal.kind == 'unused' then
    if host.nextAt == turn.nextAt then host.nextAt = math.min(turn.at, turn.nextAt) end
    return false
  end
  countRequest(host, now)
  if not signal then return false end
  if signal.kind ~= 'answered' then return setBack(host, turn, signal) end
  host.probing, host.wasPreempted, host.failures, host.strikes = false, false, 0, 0
  host.answersToTrust = math.max(0, host.answersToTrust - 1)
  return false
end
