--[[
  Returns an entry's value, unless it has expired.
  ARGV: topic, key
]]
-- @include cache

return read(':' .. ARGV[2])
