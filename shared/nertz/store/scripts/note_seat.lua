#!lua
-- KEYS: a player's tables. ARGV: the time in ms, a table, how many to keep.
-- Returns those that it has dropped.
redis.call('ZADD', KEYS[1], ARGV[1], ARGV[2])
local dropped = redis.call('ZRANGE', KEYS[1], 0, -ARGV[3] - 1)
redis.call('ZREMRANGEBYRANK', KEYS[1], 0, -ARGV[3] - 1)
return dropped
