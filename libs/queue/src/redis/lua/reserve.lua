--[[
  Books a host's next turn. Sent twice, it leaves a turn unused.
  ARGV: host, rate
  Returns: milliseconds until the turn
]]
-- @include frontier

local host = hostNamed(ARGV[1])
table.insert(host.queues, { rate = tonumber(ARGV[2]), concurrency = NEVER, crawlDelayMs = 0 })
limit(host)
local at = math.max(now + (host.active > 0 and host.crawlDelayMs or 0), pacedAt(host, now))
host.nextAt = at + host.gapMs
countRequest(host, at + policy.reservedMs)
table.remove(host.queues)
limit(host)
reschedule(host)
saveFrontier()
return math.ceil(at - now)
