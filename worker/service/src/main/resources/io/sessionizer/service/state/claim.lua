-- KEYS: one input partition's claims, each scored by its last message. ARGV: a claimant, and a batch's first and last message.
-- Gives the claimant what nobody has, and returns the claims from the first message on.
local claims, claimant, first, last = KEYS[1], ARGV[1] .. ' ', ARGV[2], ARGV[3]
local kept = 100

local latest = redis.call('ZRANGE', claims, -1, -1, 'WITHSCORES')
if not latest[1] or tonumber(latest[2]) < tonumber(last) then
  local goes_on = latest[1] and latest[1]:sub(1, #claimant) == claimant
  if redis.call('ZADD', claims, last, goes_on and latest[1] or claimant .. last) > 0 then
    redis.call('ZREMRANGEBYRANK', claims, 0, -kept - 1)
  end
end
return redis.call('ZRANGEBYSCORE', claims, first, '+inf', 'WITHSCORES')
