#!lua
-- KEYS: every key that the commands touch. ARGV: each command, led by its length.
local at = 1
while at <= #ARGV do
  local length = tonumber(ARGV[at])
  redis.call(unpack(ARGV, at + 1, at + length))
  at = at + length + 1
end
