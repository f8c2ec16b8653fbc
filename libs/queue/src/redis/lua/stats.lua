--[[
  Returns the frontier's counts and one inbox's, as JSON. Changes nothing.
  ARGV: corpus
]]
-- @include frontier
-- @include inbox

local corpus = ARGV[1]
local size = inboxOf(corpus)
local stats = { waiting = 0, leased = 0, hosts = 0, readyHosts = 0, throttled = {}, inboxFull = isFull(corpus),
  inboxMessages = call('XLEN', PREFIX .. 'inbox:' .. corpus), inboxBytes = size.bytes - size.bytesGone }
for _, run in pairs(runs) do
  stats.waiting = stats.waiting + run.backlog - run.leased
  stats.leased = stats.leased + run.leased
  stats.hosts = stats.hosts + run.hosts + run.unopened
  stats.readyHosts = stats.readyHosts + run.unopened
  for _, lane in ipairs(LANES) do stats.readyHosts = stats.readyHosts + countDue(run, lane) end
end
for _, name in ipairs(call('ZREVRANGE', PREFIX .. 'troubled', 0, policy.throttledHostsShown - 1)) do
  local host, down = hostNamed(name), false
  for _, queue in ipairs(host.queues) do down = down or queue.down ~= nil end
  if down or host.pausedUntil > now then
    local throttled = { host = name, ['until'] = math.floor(host.pausedUntil), cause = host.cause, down = down }
    table.insert(stats.throttled, throttled)
  end
end
return cjson.encode(stats)
