--[[
  Counts a run's jobs that are waiting or leased. Changes nothing.
  ARGV: run
]]
-- @include frontier

local backlog = 0
for _, run in ipairs(queuesOfRun(ARGV[1])) do backlog = backlog + run.backlog end
return backlog
