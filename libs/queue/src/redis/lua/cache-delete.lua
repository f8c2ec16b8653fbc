--[[
  Forgets an entry. Idempotent.
  ARGV: topic, key
]]
-- @include cache

remove(':' .. ARGV[2])
