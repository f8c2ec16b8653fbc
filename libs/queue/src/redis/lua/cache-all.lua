--[[
  Returns a topic's values, oldest first, and forgets those that have expired.
  ARGV: topic
]]
-- @include cache

local values = {}
for _, field in ipairs(call('ZRANGE', order, 0, -1)) do
  local value = read(field)
  if value then table.insert(values, value) else remove(field) end
end
return values
