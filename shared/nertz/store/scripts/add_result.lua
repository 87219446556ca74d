#!lua
-- Appends a match's summary, unless it is there already. Returns its id in the stream.
-- KEYS: the results, their ids by match. ARGV: the match's name, its summary.
local id = redis.call('HGET', KEYS[2], ARGV[1])
if not id then
  id = redis.call('XADD', KEYS[1], '*', 'record', ARGV[2])
  redis.call('HSET', KEYS[2], ARGV[1], id)
end
return id
