#!lua
-- KEYS: an intent stream. ARGV: the backlog at which records are refused; then each record, led by
-- 1 if it is exempt from that, and else by 0. Returns whether there was room.
local has_room = redis.call('XLEN', KEYS[1]) < tonumber(ARGV[1])
for at = 2, #ARGV, 2 do
  if has_room or ARGV[at] == '1' then
    redis.call('XADD', KEYS[1], '*', 'record', ARGV[at + 1])
  end
end
return has_room
