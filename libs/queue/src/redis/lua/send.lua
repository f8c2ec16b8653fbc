--[[
  Appends a message that is not a result. Sent twice, it arrives twice.
  ARGV: corpus, message
]]
-- @include inbox

append(ARGV[1], ARGV[2])
saveInboxes()
