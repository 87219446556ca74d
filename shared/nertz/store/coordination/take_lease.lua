#!lua flags=allow-oom
-- Takes a lease that is free, or that is still held by a process which has fallen silent.
-- KEYS: the lease. ARGV: the silent holder's token or "", the new token, the length in ms.
-- Returns 0 if anyone else holds it.
local holder = redis.call('GET', KEYS[1])
if holder and holder ~= ARGV[1] then
  return 0
end
redis.call('SET', KEYS[1], ARGV[2], 'PX', ARGV[3])
return 1
