-- Where a Sparring opponent's squads go.

local geometry = Require("lib/geometry")
local intel = Require("sparring/intel")

local GUARD_RADIUS = 550
local ALARM_RADIUS = 550
local STALE_SECONDS = 45

local function cheapest(candidates, costOf)
  local best, lowest = nil, math.huge
  for _, candidate in ipairs(candidates) do
    local cost = costOf(candidate)
    if cost and cost < lowest then
      best, lowest = candidate, cost
    end
  end
  return best
end

local targets = {}

-- The enemy nearest to home among those that threaten a building.
function targets.intruder(player)
  return geometry.nearest(player.intel.visible, player.home, function(enemy)
    return (not enemy.def or enemy.def.isMobile)
      and select(2, geometry.nearest(player.own.buildings, enemy)) < ALARM_RADIUS
  end)
end

-- Unguarded economy, or else a spot on the enemy's half that has not been seen for a while.
function targets.forRaid(player, squad)
  local known = player.intel
  local function isSoft(point)
    return intel.strengthNear(known, point, GUARD_RADIUS) < squad.strength * 0.7
  end
  return geometry.nearest(known.located, squad, function(enemy)
    return enemy.def and not enemy.def.isArmed and isSoft(enemy)
  end) or geometry.nearest(known.places, squad, function(place)
    return place.isSpot and (place.seen == 0 or player.now - place.seen > STALE_SECONDS)
      and geometry.distance(place, player.enemyHome) < geometry.distance(place, player.home) * 1.1
      and isSoft(place)
  end)
end

-- Known buildings and builders first. With none left, the search spreads out from the enemy's start box.
function targets.forAttack(player, squad)
  local known = player.intel
  return geometry.nearest(known.located, squad, function(enemy)
    return enemy.def and (enemy.def.isBuilder or not enemy.def.isMobile)
  end) or geometry.nearest(known.visible, squad) or cheapest(known.places, function(place)
    local detour = geometry.distance(place, player.enemyHome) + geometry.distance(place, squad) / 2
    return place.seen * 30 + detour + (place.seen > 0 and 5000 or 0)
  end)
end

return targets
