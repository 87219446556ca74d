#!lua
-- Empties a generation of read models. KEYS: its head, then its other keys. ARGV: the new head.
redis.call('UNLINK', unpack(KEYS))
redis.call('SET', KEYS[1], ARGV[1])
