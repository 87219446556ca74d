#!lua
-- KEYS: a player's tables. ARGV: the time in ms, a table, how many to keep, and for how long in ms.
redis.call('ZADD', KEYS[1], ARGV[1], ARGV[2])
redis.call('ZREMRANGEBYRANK', KEYS[1], 0, -ARGV[3] - 1)
redis.call('PEXPIRE', KEYS[1], ARGV[4])
