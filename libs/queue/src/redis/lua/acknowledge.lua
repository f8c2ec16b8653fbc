--[[
  Forgets the messages before an id, and wakes a worker if that made room. Idempotent.
  ARGV: corpus, id
]]
-- @include inbox

local corpus = ARGV[1]
local stream, size, wasFull = PREFIX .. 'inbox:' .. corpus, inboxOf(corpus), isFull(corpus)
call('XTRIM', stream, 'MINID', ARGV[2])
local first = call('XRANGE', stream, '-', '+', 'COUNT', 1)[1]
if first then
  size.bytesGone, size.resultsGone, size.changed = tonumber(first[2][4]), tonumber(first[2][6]), true
  saveInboxes()
else
  call('DEL', PREFIX .. 'inbox-size:' .. corpus)
  -- Deleted at once, the stream could reuse this millisecond's ids, which its reader has passed.
  call('PEXPIRE', stream, 5000)
end
if wasFull then wakeWorker() end
