#!lua
-- Changes a player on the strength of one of their fields, so that no change outlives a sign-out or
-- a deletion, and a code works once.
-- KEYS: the player. ARGV: that field, how many fields to drop, those, then fields and values to set.
if redis.call('HEXISTS', KEYS[1], ARGV[1]) == 0 then
  return 0
end
local first_set = 3 + ARGV[2]
if first_set > 3 then
  redis.call('HDEL', KEYS[1], unpack(ARGV, 3, first_set - 1))
end
if first_set < #ARGV then
  redis.call('HSET', KEYS[1], unpack(ARGV, first_set))
end
return 1
