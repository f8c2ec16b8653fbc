--[[
  A worker's one round trip: it reports its slots, settles the leases that have ended, claims the jobs that BullMQ has
  delivered, and admits as many URLs as the fleet has free slots.
  Sent twice, it settles nothing again and grants the same claims; the offers of the lost reply are made again later.
  ARGV: the request as JSON (see exchange.ts), then the text of each ending that has one
  Returns: {each claim's job or nil, the offers, milliseconds until a job is due or -1, hosts that wait for a slot}
]]
-- @include admit

local request = cjson.decode(ARGV[1])
-- Redis at its memory limit lets a script go on once it has written, and settling is what frees memory.
call('HDEL', WORKERS, '')
local isResent = registerWorker(request)

for _, ending in ipairs(isResent and {} or request.endings) do
  local lease, text = findLease(ending.id), ending.text and ARGV[ending.text + 1]
  ending.inboxBytes = request.inboxBytes
  if lease then
    settle(lease, ending, text)
  elseif ending.kind == 'done' then
    -- The lease was taken back from a slow worker, or lost. Its result is as good as the one that may never come.
    local run = queuesOfRun(ending.run)[1]
    if run then append(run.corpus, text, ending.inboxBytes) end
  end
end

local granted = {}
for i, each in ipairs(request.claims) do granted[i] = claim(each.id, each.delivery) end

local capacity = readCapacity()
offerAgain(capacity)
-- Ids come from the clock and not from a counter, which would start over if Redis lost its data.
local nextAt = admit(string.format('%s-%s%06d-', request.worker, clock[1], clock[2]), capacity)
saveFrontier()
saveLeases()
saveInboxes()

local dueInMs = nextAt == NEVER and -1 or math.max(0, math.ceil(nextAt - now))
return { granted, offers, dueInMs, countStarved(request.queue, capacity) }
