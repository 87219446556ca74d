#!lua
-- KEYS: a player's matches. ARGV: when a match ended, its id among the results.
-- Taken out first, so that the second time is a write too, which WAIT can wait for.
redis.call('ZREM', KEYS[1], ARGV[2])
redis.call('ZADD', KEYS[1], ARGV[1], ARGV[2])
