#!lua flags=allow-oom
-- Takes a lease that is free, or that its holder has stopped renewing. With no token it only looks.
-- KEYS: the lease. ARGV: the new token, the length in ms, and the most ms that the old may have left.
-- Returns 0 if it is held. PTTL gives -2 for no key, and -1 for one that never expires.
local left_ms = redis.call('PTTL', KEYS[1])
if left_ms == -1 or left_ms > tonumber(ARGV[3]) then
  return 0
end
if ARGV[1] ~= '' then
  redis.call('SET', KEYS[1], ARGV[1], 'PX', ARGV[2])
end
return 1
