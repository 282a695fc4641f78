-- Pulls costly, badly hurt units out of a fight, and sends them back once they have mended.

local WORTH_SAVING = 150 -- Metal.
local HURT, MENDED = 0.35, 0.8 -- Of full health.

function on_tick()
  local resting = {}
  for _, own in ipairs(units("army")) do
    local share, left = own.health / own.max_health, state[own.id]
    if left and share >= MENDED then
      own:fight(left)
    elseif left or (own.cost >= WORTH_SAVING and share < HURT and enemies():closer_than(700, own)[1]) then
      resting[own.id] = left or { x = own.x, z = own.z }
      if distance(own, game.base) > 300 then
        own:move(game.base)
      elseif own.doing ~= "idle" then
        own:stop()
      end
    end
  end
  state = resting

  local count = 0
  for _ in pairs(resting) do
    count = count + 1
  end
  note(count > 0 and count .. " hurt unit(s) are kept at the base; a builder with the job repair mends them" or "")
end
