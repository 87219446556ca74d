#!lua flags=no-writes
-- KEYS: the results. ARGV: ids. Returns their records.
local records = {}
for number, id in ipairs(ARGV) do
  records[number] = redis.call('XRANGE', KEYS[1], id, id)[1][2][2]
end
return records
