#!lua
-- KEYS: an intent stream. ARGV: the record, the backlog at which it is refused.
if redis.call('XLEN', KEYS[1]) >= tonumber(ARGV[2]) then
  return false
end
return redis.call('XADD', KEYS[1], '*', 'record', ARGV[1])
