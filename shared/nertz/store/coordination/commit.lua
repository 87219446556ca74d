#!lua flags=allow-oom
-- The fenced commit. In one atomic step it appends events to tables' logs, announces them, and moves
-- the offset past the intents that caused them. `consumer.py` runs it.
-- A script that fails is not rolled back, so the fence comes before the first write, and the first
-- line keeps a full server from refusing any write. A full server takes no new intents, so what is
-- left to commit there is bounded.
-- KEYS: the lease, the offset, the stream that is read, each entry's log, then the writes' keys.
-- ARGV: the holder's token, the offset it last saw, the new offset, the stream's first id to keep,
-- how many kept entries to return, whether to announce, and what a log's channel adds to its name.
-- Then come two lists of commands: the arguments of each entry's XADD, and the other writes.
-- Returns why it did nothing; or else any logs that refused an entry, and the stream's next entries.
--include read_commands.lua

-- THE FENCE: only the holder of the lease may write, and only on top of its own last commit.
if redis.call('GET', KEYS[1]) ~= ARGV[1] then
  return 'its lease has passed to another process'
end
if (redis.call('GET', KEYS[2]) or '') ~= ARGV[2] then
  return 'the store does not end with its last commit'
end

local entries, at = read_commands(8)
local writes = read_commands(at)

-- A damaged log can refuse an entry, which must not stop the other tables' writes.
local refused, has_refused = {}, {}
for number, entry in ipairs(entries) do
  local log = KEYS[3 + number]
  if has_refused[log] or type(redis.pcall('XADD', log, unpack(entry))) == 'table' then
    refused[#refused + 1], has_refused[log] = log, true
  elseif ARGV[6] == '1' then
    -- No subscriber gets this before the script has ended, and the server has synced.
    redis.call('SPUBLISH', log .. ARGV[7], entry[3])
  end
end
for _, write in ipairs(writes) do
  redis.call(unpack(write))
end
redis.call('SET', KEYS[2], ARGV[3])
redis.call('XTRIM', KEYS[3], 'MINID', ARGV[4])
return {refused, redis.call('XRANGE', KEYS[3], '-', '+', 'COUNT', ARGV[5]) or {}}
