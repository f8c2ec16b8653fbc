--[[
  Returns the frontier's counts, one corpus's part of them and its inbox's, as JSON. Changes nothing.
  ARGV: corpus
]]
-- @include frontier
-- @include inbox

local corpus = ARGV[1]
local size = inboxOf(corpus)
local own = { waiting = 0, leased = 0, hosts = 0 }
local stats = { waiting = 0, leased = 0, hosts = 0, readyHosts = 0, own = own, throttled = {}, inboxFull = isFull(corpus),
  inboxMessages = call('XLEN', PREFIX .. 'inbox:' .. corpus), inboxBytes = size.bytes - size.bytesGone }
stats.inboxSentBytes = stats.inboxBytes - (size.results - size.resultsGone)
for _, run in pairs(runs) do
  for _, counts in ipairs(run.corpus == corpus and { stats, own } or { stats }) do
    counts.waiting = counts.waiting + run.backlog - run.leased
    counts.leased = counts.leased + run.leased
    counts.hosts = counts.hosts + run.hosts + run.unopened
  end
  stats.readyHosts = stats.readyHosts + run.unopened
  for _, lane in ipairs(LANES) do stats.readyHosts = stats.readyHosts + countDue(run, lane) end
end
for _, name in ipairs(call('ZREVRANGE', PREFIX .. 'troubled', 0, policy.throttledHostsSearched - 1)) do
  local host, isOwn, down = hostNamed(name), false, false
  for _, queue in ipairs(host.queues) do
    if runs[queue.run] and runs[queue.run].corpus == corpus then isOwn, down = true, down or queue.down ~= nil end
  end
  if isOwn and (down or host.failures + host.strikes > 0 or host.pausedUntil + policy.throttledLingerMs > now) then
    local throttled = { host = name, ['until'] = math.floor(host.pausedUntil), cause = host.cause, down = down }
    table.insert(stats.throttled, throttled)
    if #stats.throttled == policy.throttledHostsShown then break end
  end
end
return cjson.encode(stats)
