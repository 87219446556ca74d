#!lua
-- KEYS: a match's replay. ARGV: how long to keep it in seconds, then fields and their values.
redis.call('HSET', KEYS[1], unpack(ARGV, 2))
redis.call('EXPIRE', KEYS[1], ARGV[1])
