-- What a Sparring opponent knows of the enemy. Only this file looks at enemy units, and only at those in sight or
-- on radar.

local defs = Require("lib/defs")
local geometry = Require("lib/geometry")
local sides = Require("lib/sides")
local spots = Require("lib/metal_spots")

local SEARCH_GRID = 400
local POSITION_SECONDS = 20 -- How long a mobile unit is taken to be where it was last seen.
local MEMORY_SECONDS = 180
local BLIP_STRENGTH = 100
local TURRET_STRENGTH = 2.5 -- Per metal, against a mobile unit's 1.
local COMMANDER_STRENGTH = 600

local function inSight(known, point)
  return Spring.IsPosInLos(point.x, Spring.GetGroundHeight(point.x, point.z), point.z, known.side.id)
end

local intel = {}

function intel.strengthOf(def)
  if not def.isArmed then
    return 0
  end
  return def.isCommander and COMMANDER_STRENGTH or def.cost * (def.isMobile and 1 or TURRET_STRENGTH)
end

function intel.new(team)
  local known = { side = sides.byTeam[team], enemies = {}, located = {}, visible = {}, places = {} }
  for _, spot in ipairs(spots.list) do
    table.insert(known.places, { x = spot.x, z = spot.z, seen = 0, isSpot = true })
  end
  for x = SEARCH_GRID / 2, Game.mapSizeX, SEARCH_GRID do
    for z = SEARCH_GRID / 2, Game.mapSizeZ, SEARCH_GRID do
      local place = { x = x, z = z, seen = 0 }
      if geometry.canStand(defs.byName.cloakriot, place) then
        table.insert(known.places, place)
      end
    end
  end
  return known
end

local function look(known, id, now)
  local state = Spring.GetUnitLosState(id, known.side.id)
  if not (state.los or state.radar) or Spring.GetUnitIsDead(id) then
    return
  end
  local enemy = known.enemies[id] or { strength = BLIP_STRENGTH }
  local x, _, z = Spring.GetUnitPosition(id)
  if state.los then
    enemy.def = defs.of(id)
    enemy.strength = intel.strengthOf(enemy.def)
  else
    -- Radar gives only a rough position.
    x, z = x - x % 128 + 64, z - z % 128 + 64
  end
  enemy.x, enemy.z, enemy.seen = x, z, now
  known.enemies[id] = enemy
  table.insert(known.visible, enemy)
end

-- `visible` holds what shows now, and `located` adds buildings and the units seen a moment ago.
function intel.update(known, now)
  local before = known.now
  known.visible, known.located, known.now = {}, {}, now
  for _, team in ipairs(sides.teams) do
    if sides.byTeam[team] ~= known.side then
      for _, id in ipairs(Spring.GetTeamUnits(team)) do
        look(known, id, now)
      end
    end
  end
  for id, enemy in pairs(known.enemies) do
    local age, isBuilding = now - enemy.seen, enemy.def and not enemy.def.isMobile
    local vanishedInSight = age > 0 and (isBuilding or enemy.seen == before) and inSight(known, enemy)
    if vanishedInSight or (age > MEMORY_SECONDS and not isBuilding) then
      known.enemies[id] = nil
    elseif isBuilding or age < POSITION_SECONDS then
      table.insert(known.located, enemy)
    end
  end
  for _, place in ipairs(known.places) do
    if inSight(known, place) then
      place.seen = now
    end
  end
end

function intel.strengthNear(known, point, radius)
  local sum, x, z = 0, point.x, point.z
  for _, enemy in ipairs(known.located) do
    if (enemy.x - x) ^ 2 + (enemy.z - z) ^ 2 < radius * radius then
      sum = sum + enemy.strength
    end
  end
  return sum
end

-- Metal in the enemy fighters that are in memory.
function intel.armyValue(known)
  local sum = 0
  for _, enemy in pairs(known.enemies) do
    local def = enemy.def
    sum = sum + (def and def.isMobile and not def.isBuilder and def.cost or 0)
  end
  return sum
end

-- Metal by def name, of all enemies in memory.
function intel.composition(known)
  local value = {}
  for _, enemy in pairs(known.enemies) do
    if enemy.def then
      value[enemy.def.name] = (value[enemy.def.name] or 0) + enemy.def.cost
    end
  end
  return value
end

return intel
