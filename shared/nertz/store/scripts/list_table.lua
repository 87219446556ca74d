#!lua
-- Puts a table in the lobby, or with no row takes it out.
-- KEYS: the lobby's order, its rows. ARGV: the table, its row.
if ARGV[2] then
  redis.call('ZADD', KEYS[1], 0, ARGV[1])
  redis.call('HSET', KEYS[2], ARGV[1], ARGV[2])
else
  redis.call('ZREM', KEYS[1], ARGV[1])
  redis.call('HDEL', KEYS[2], ARGV[1])
end
