#!lua flags=no-writes
-- Reads a table's log, leaving the decks in the store unless they are asked for.
-- KEYS: the log. ARGV: XRANGE or XREVRANGE, from, to, count, "decks" or "".
-- Returns each entry as {entry, checkpoint, decks}, with "" for what it lacks.
local rows = {}
for number, row in ipairs(redis.call(ARGV[1], KEYS[1], ARGV[2], ARGV[3], 'COUNT', ARGV[4])) do
  local fields = {}
  for at = 1, #row[2], 2 do
    fields[row[2][at]] = row[2][at + 1]
  end
  rows[number] = {fields.entry, fields.checkpoint or '', ARGV[5] == 'decks' and fields.decks or ''}
end
return rows
