-- Where a Sparring opponent puts its buildings.

local defs = Require("lib/defs")
local geometry = Require("lib/geometry")
local intel = Require("sparring/intel")
local spots = Require("lib/metal_spots")

local LANE = 56 -- Left free between buildings, so that heavy bots fit through.
local FACTORY_CLEARANCE = 70
local RING_STEP, RINGS, POINTS_PER_RING = 48, 10, 12
local DANGER_RADIUS = 600
local MEX = defs.byName.staticmex
local AHEAD = { [0] = { x = 0, z = 1 }, { x = 1, z = 0 }, { x = 0, z = -1 }, { x = -1, z = 0 } }

local function overlaps(a, b, reach)
  return math.abs(a.x - b.x) < reach and math.abs(a.z - b.z) < reach
end

local function crowds(def, site, other)
  local gap = (def.isFactory or other.def.isFactory) and FACTORY_CLEARANCE or LANE
  return overlaps(site, other, def.halfWidth + other.def.halfWidth + gap)
end

local function hasRoom(player, def, site)
  for _, building in ipairs(player.own.buildings) do
    if not (building.def.isMex and not def.isFactory) and crowds(def, site, building) then
      return false
    end
  end
  for _, job in pairs(player.jobs) do
    if job.def and not job.def.isMex and crowds(def, site, job) then
      return false
    end
  end
  for _, spot in ipairs(spots.list) do
    if overlaps(site, spot, def.halfWidth + MEX.halfWidth + (def.isFactory and FACTORY_CLEARANCE or 0)) then
      return false
    end
  end
  return true
end

local function hasExit(site)
  local ahead = AHEAD[site.facing]
  for distance = 80, 240, 40 do
    local x, z = site.x + ahead.x * distance, site.z + ahead.z * distance
    if not (geometry.isOnMap(x, z) and geometry.canStand(defs.byName.cloakriot, { x = x, z = z })) then
      return false
    end
  end
  return true
end

local function siteAt(player, def, point)
  local x, y, z = Spring.Pos2BuildPos(def.id, unpack(geometry.onGround(point)))
  local site = { x = x, z = z, def = def, facing = geometry.facing(point, geometry.centre) }
  local fits = hasRoom(player, def, site) and Spring.TestBuildOrder(def.id, x, y, z, site.facing) > 0
  return fits and (not def.isFactory or hasExit(site)) and site
end

local sites = {}

function sites.isSafe(player, point)
  return intel.strengthNear(player.intel, point, DANGER_RADIUS) == 0
end

-- The first free site on widening rings around a point.
function sites.near(player, def, centre)
  local turn = math.random() * 2 * math.pi
  for ring = 1, RINGS do
    for i = 1, POINTS_PER_RING do
      local angle, radius = turn + i * 2 * math.pi / POINTS_PER_RING, (ring + 0.5) * RING_STEP
      local point = geometry.clamp(centre.x + radius * math.cos(angle), centre.z + radius * math.sin(angle))
      local site = siteAt(player, def, point)
      if site then
        return site
      end
    end
  end
end

local function isTaken(player, spot)
  local function isOnSpot(thing)
    return thing.def and thing.def.isMex and overlaps(thing, spot, 100)
  end
  return (spot.mex and Spring.GetUnitAllyTeam(spot.mex) == player.side.id)
    or geometry.nearest(player.jobs, spot, isOnSpot)
    or geometry.nearest(player.intel.located, spot, isOnSpot)
end

-- The nearest spot that seems free and safe, no further than `reach` from home.
function sites.freeSpot(player, from, reach)
  if spots.everywhere then
    local site = sites.near(player, MEX, from)
    return site and spots.at(site.x, site.z).metal > 0 and site or nil
  end
  local spot = geometry.nearest(spots.list, from, function(candidate)
    return geometry.distance(candidate, player.home) < reach
      and not isTaken(player, candidate)
      and sites.isSafe(player, candidate)
  end)
  return spot and { x = spot.x, z = spot.z, def = MEX, facing = 0 }
end

return sites
