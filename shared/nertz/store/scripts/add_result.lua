#!lua
-- Appends a match's summary, unless it is there already. Returns its id in the stream.
-- KEYS: the results, their ids by match. ARGV: the match's name, its summary.
local id = redis.call('HGET', KEYS[2], ARGV[1]) or redis.call('XADD', KEYS[1], '*', 'record', ARGV[2])
-- Written the second time too: after a script that wrote nothing, WAIT waits for nothing.
redis.call('HSET', KEYS[2], ARGV[1], id)
return id
