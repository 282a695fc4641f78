-- Mod options `army` and `army_patrol`: raiders at the start, for tests and benchmarks.

local defs = Require("lib/defs")
local geometry = Require("lib/geometry")
local sides = Require("lib/sides")
local start = Require("rules/start")

local RAIDER = defs.byName.cloakraid
local LARGEST_ARMY = 1000
local SPACINGS = { 56, 44, 32 } -- The widest that fits is used.
local ROOM_FOR_BASE = 200
local NO_MANS_LAND = 900 -- Well beyond sight.
local PATROL_LENGTH = 320

local options = Spring.GetModOptions()
local size = math.min(LARGEST_ARMY, tonumber(options.army) or 0)
local patrols = options.army_patrol == "1" or options.army_patrol == "true"

local army = { patrolling = {} }

local function isOwnGround(team, point)
  local home = start.positions[team]
  for _, other in ipairs(sides.teams) do
    if sides.byTeam[other] ~= sides.byTeam[team] then
      local away = start.positions[other]
      local span = math.max(1, geometry.distance(home, away))
      local advance = ((point.x - home.x) * (away.x - home.x) + (point.z - home.z) * (away.z - home.z)) / span
      if advance > (span - NO_MANS_LAND) / 2 then
        return false
      end
    end
  end
  return geometry.canStand(RAIDER, point)
end

-- Grid points on the team's own ground, nearest to its commander first.
local function gridPlaces(team, spacing)
  local places = {}
  for x = spacing, Game.mapSizeX - spacing, spacing do
    for z = spacing, Game.mapSizeZ - spacing, spacing do
      local place = { x = x, z = z }
      place.distance = geometry.distance(place, start.positions[team])
      if place.distance > ROOM_FOR_BASE and isOwnGround(team, place) then
        places[#places + 1] = place
      end
    end
  end
  table.sort(places, function(a, b)
    return a.distance < b.distance
  end)
  return places
end

local function findPlaces(team)
  local places
  for _, spacing in ipairs(SPACINGS) do
    places = gridPlaces(team, spacing)
    if #places >= size then
      break
    end
  end
  return places
end

-- Neighbours try the same heading first, so they walk in step and seldom jam.
local function patrol(unit, team, place)
  local heading = math.atan2(geometry.centre.z - start.positions[team].z, geometry.centre.x - start.positions[team].x)
  for turn = 0, 7 do
    local angle = heading + turn * math.pi / 4
    local x, z = place.x + PATROL_LENGTH * math.cos(angle), place.z + PATROL_LENGTH * math.sin(angle)
    if geometry.isOnMap(x, z) and isOwnGround(team, { x = x, z = z }) then
      Spring.GiveOrderToUnit(unit, CMD.PATROL, geometry.onGround({ x = x, z = z }), 0)
      break
    end
  end
  army.patrolling[unit] = true
end

local function spawn(team)
  local places = findPlaces(team)
  if #places < size then
    Spring.Log("army", "warning", ("team %d has room for only %d of %d raiders"):format(team, #places, size))
  end
  for i = 1, math.min(size, #places) do
    local x, y, z = unpack(geometry.onGround(places[i]))
    local unit = Spring.CreateUnit(RAIDER.id, x, y, z, geometry.facing(places[i], geometry.centre), team)
    if unit and patrols then
      patrol(unit, team, places[i])
    end
  end
end

function army.GameStart()
  if size >= 1 then
    for _, side in ipairs(sides.list) do
      spawn(side.teams[1])
    end
  end
end

function army.UnitDestroyed(unit)
  army.patrolling[unit] = nil
end

return army
