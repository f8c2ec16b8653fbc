--[[
  A corpus's inbox is a stream. Each entry records how many bytes, and how many bytes of results, were appended before
  it. So what is left after a trim can be read off the first entry, and trimming twice does no harm.
  A script that appends ends with saveInboxes().
]]
-- @include prelude

local TRANSIENT_MS = 600000
local inboxes = {}

local function inboxOf(corpus)
  if not inboxes[corpus] then
    local stored = call('GET', PREFIX .. 'inbox-size:' .. corpus)
    inboxes[corpus] = stored and cmsgpack.unpack(stored)
      or { bytes = 0, results = 0, bytesGone = 0, resultsGone = 0, limit = policy.inboxBytes }
  end
  return inboxes[corpus]
end

local function isFull(corpus)
  local size = inboxOf(corpus)
  return size.results - size.resultsGone >= size.limit
end

-- Results come with the limit that they are held to.
local function append(corpus, message, resultLimit)
  local size = inboxOf(corpus)
  call('XADD', PREFIX .. 'inbox:' .. corpus, '*', 'message', message, 'bytes', size.bytes, 'results', size.results)
  size.bytes, size.changed = size.bytes + #message, true
  if resultLimit then size.results, size.limit = size.results + #message, resultLimit end
end

local function saveInboxes()
  for corpus, size in pairs(inboxes) do
    if size.changed then
      size.changed = nil
      local stream, sizeKey = PREFIX .. 'inbox:' .. corpus, PREFIX .. 'inbox-size:' .. corpus
      call('SET', sizeKey, cmsgpack.pack(size))
      if string.sub(corpus, 1, #TRANSIENT_PREFIX) == TRANSIENT_PREFIX then
        call('PEXPIRE', stream, TRANSIENT_MS)
        call('PEXPIRE', sizeKey, TRANSIENT_MS)
      else
        call('PERSIST', stream)
      end
    end
  end
end
