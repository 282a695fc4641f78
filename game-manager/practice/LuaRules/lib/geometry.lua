-- Points are tables with x and z, in elmos.

local geometry = {}

local EDGE_MARGIN = 24

geometry.centre = { x = Game.mapSizeX / 2, z = Game.mapSizeZ / 2 }

function geometry.distance(a, b)
  local dx, dz = a.x - b.x, a.z - b.z
  return math.sqrt(dx * dx + dz * dz)
end

function geometry.positionOf(unit)
  local x, _, z = Spring.GetUnitPosition(unit)
  return { x = x, z = z }
end

-- The x, y, z list that orders take.
function geometry.onGround(point)
  return { point.x, Spring.GetGroundHeight(point.x, point.z), point.z }
end

function geometry.isOnMap(x, z)
  return x >= 0 and x <= Game.mapSizeX and z >= 0 and z <= Game.mapSizeZ
end

function geometry.clamp(x, z)
  return {
    x = math.max(EDGE_MARGIN, math.min(Game.mapSizeX - EDGE_MARGIN, x)),
    z = math.max(EDGE_MARGIN, math.min(Game.mapSizeZ - EDGE_MARGIN, z)),
  }
end

-- A negative length leads away from the target.
function geometry.towards(from, target, length)
  local share = length / math.max(1, geometry.distance(from, target))
  return geometry.clamp(from.x + (target.x - from.x) * share, from.z + (target.z - from.z) * share)
end

-- The nearest of the points that `accept` (optional) passes, and its distance.
function geometry.nearest(points, from, accept)
  local best, bestDistance = nil, math.huge
  for _, point in pairs(points) do
    local distance = geometry.distance(point, from)
    if distance < bestDistance and (not accept or accept(point)) then
      best, bestDistance = point, distance
    end
  end
  return best, bestDistance
end

-- Looks at the terrain only, so it tells nothing about hidden units.
function geometry.canStand(def, point)
  local y = Spring.GetGroundHeight(point.x, point.z)
  return Spring.TestMoveOrder(def.id, point.x, y, point.z, 0, 0, 0, true, false, false)
end

-- The build facing (south, east, north, west = 0 to 3) that looks most nearly at the target.
function geometry.facing(from, target)
  local dx, dz = target.x - from.x, target.z - from.z
  if math.abs(dx) > math.abs(dz) then
    return dx > 0 and 1 or 3
  end
  return dz >= 0 and 0 or 2
end

return geometry
