#!lua flags=no-writes
-- Reads a table's log, leaving the decks in the store unless they are asked for.
-- KEYS: the log, the table's stop, its partition's unconfirmed writes.
-- ARGV: the table, XRANGE or XREVRANGE, from, to, count, "decks" or "", "even if stopped" or "".
-- Returns "stopped" or "broken"; or else the first seq that replicas may lack (0 for none), and
-- each entry as {entry, checkpoint, decks}, with "" for what it does not have. Without decks,
-- a snapshot does for a checkpoint. Only a read backwards is given one, and it ends there.
if ARGV[7] == '' and redis.call('EXISTS', KEYS[2]) == 1 then
  return 'stopped'
end
local kind = redis.call('TYPE', KEYS[1]).ok
if kind ~= 'stream' and kind ~= 'none' then
  return 'broken'
end

local rows = {}
for number, row in ipairs(redis.call(ARGV[2], KEYS[1], ARGV[3], ARGV[4], 'COUNT', ARGV[5])) do
  local fields = {}
  for at = 1, #row[2], 2 do
    fields[row[2][at]] = row[2][at + 1]
  end
  local decks = ARGV[6] == 'decks' and fields.decks or ''
  local start = fields.checkpoint or (ARGV[6] == '' and fields.snapshot)
  local checkpoint = ARGV[2] == 'XREVRANGE' and start or ''
  rows[number] = {fields.entry or '', checkpoint, decks}
  if checkpoint ~= '' then
    break
  end
end
return {tonumber(redis.call('HGET', KEYS[3], ARGV[1]) or 0), rows}
