-- Fighters back away from enemies that they outrange, shooting as they go, and raiders keep clear of riots.

local STEP = 150
local COMFORT = 0.9 -- Of the unit's own range.
local RIOT_MARGIN = 90
local REJOIN = 1000 -- A unit that has backed off goes in again if an enemy is this near.

function on_tick()
  local foes = enemies(function(enemy)
    return enemy.dps > 0
  end)
  local riots, backing = foes:where("riot"), {}
  for _, own in ipairs(foes[1] and units("army") or {}) do
    -- A unit that someone else has told to move is left to do so.
    if own.dps > 0 and (own.doing ~= "move" or state[own.id]) then
      local foe, gap = foes:closest_to(own)
      local danger = foe.range < own.range and gap < own.range * COMFORT and foe
      if own.role == "raider" then
        local riot, riotGap = riots:closest_to(own)
        danger = riot and riotGap < riot.range + RIOT_MARGIN and riot or danger
      end
      if danger then
        own:move(towards(own, danger, -STEP))
        backing[own.id] = true
      elseif state[own.id] and gap < REJOIN then
        own:fight(foe)
      end
    end
  end
  state = backing
end
