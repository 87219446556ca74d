#!lua flags=allow-oom
-- The fenced commit. In one atomic step it appends events to tables' logs, announces them, and moves
-- the offset past the intents that caused them. `consumer.py` runs it.
-- A script that fails is not rolled back, so the fence comes before the first write, and the first
-- line keeps a full server from refusing any write. A full server takes no new intents, so what is
-- left to commit there is bounded.
-- KEYS: the lease, the offset, the stream that is read, then every key that the commands touch.
-- ARGV: the holder's token, the offset it last saw, the new offset, the first id of the stream to keep,
-- how many of the kept entries to return, then three lists of commands.
-- Returns why it did nothing; or else any logs that refused an entry, and the stream's next entries.
--include read_commands.lua

-- THE FENCE: only the holder of the lease may write, and only on top of its own last commit.
if redis.call('GET', KEYS[1]) ~= ARGV[1] then
  return 'its lease has passed to another process'
end
if (redis.call('GET', KEYS[2]) or '') ~= ARGV[2] then
  return 'the store does not end with its last commit'
end

local log_appends, at = read_commands(6)
local other_writes, at = read_commands(at)
local announcements = read_commands(at)

-- A damaged log can refuse an entry, which must not stop the other tables' writes.
local refused, has_refused = {}, {}
for _, append in ipairs(log_appends) do
  local log = append[2]
  if not has_refused[log] and type(redis.pcall(unpack(append))) == 'table' then
    refused[#refused + 1], has_refused[log] = log, true
  end
end
for _, write in ipairs(other_writes) do
  redis.call(unpack(write))
end
redis.call('SET', KEYS[2], ARGV[3])
redis.call('XTRIM', KEYS[3], 'MINID', ARGV[4])
if #refused == 0 then
  for _, announcement in ipairs(announcements) do
    redis.call(unpack(announcement))
  end
end
return {refused, redis.call('XRANGE', KEYS[3], '-', '+', 'COUNT', ARGV[5]) or {}}
