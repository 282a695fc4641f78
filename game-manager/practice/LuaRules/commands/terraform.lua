-- Terraforming. One command lays out the work under a tag, and another sets a builder to that tag.
-- An area is taken to be the circle through its first corner.

local geometry = Require("lib/geometry")
local move = Require("commands/move")
local orders = Require("lib/orders")
local registry = Require("commands/registry")

local LEVEL, RAISE, SMOOTH, RAMP = 1, 2, 3, 4
local SQUARE = Game.squareSize
local WALL_HALF_WIDTH = 20
local COST_PER_HEIGHT = 0.012 -- For each square.
local SECONDS_A_STEP = 0.5

local works = {}

local function isMobileBuilder(def)
  return def.isBuilder and def.isMobile
end

-- A line between two points, which for an area are the same, and the distance from it that is reshaped.
local function readShape(params)
  local tool, middle, stride = params[1], { x = params[3], z = params[4] }, params[1] == RAMP and 3 or 2
  local function corner(n)
    local first = 11 + (n - 1) * stride
    return { x = params[first], y = params[first + 1], z = params[first + stride - 1] }
  end
  if params[6] == 1 then
    return middle, middle, geometry.distance(middle, corner(1))
  end
  return corner(1), corner(2), tool == RAMP and params[7] or WALL_HALF_WIDTH
end

local function wantedHeight(tool, amount, point, from, to, along)
  if tool == LEVEL then
    return amount
  elseif tool == RAISE then
    return point.before + amount
  elseif tool == SMOOTH then
    return (point.before + Spring.GetGroundHeight(from.x, from.z)) / 2
  elseif tool == RAMP then
    return from.y + (to.y - from.y) * along
  end
  return Spring.GetGroundOrigHeight(point.x, point.z)
end

local function span(a, b, reach)
  return math.floor((math.min(a, b) - reach) / SQUARE) * SQUARE, math.max(a, b) + reach
end

local function layOut(_, _, params)
  if #params < 15 then
    return
  end
  local from, to, reach = readShape(params)
  local work = { cost = 1, paid = 0, reach = reach + geometry.distance(from, to) / 2 }
  local dx, dz = to.x - from.x, to.z - from.z
  local west, east = span(from.x, to.x, reach)
  local north, south = span(from.z, to.z, reach)
  for x = math.max(west, 0), math.min(east, Game.mapSizeX), SQUARE do
    for z = math.max(north, 0), math.min(south, Game.mapSizeZ), SQUARE do
      local along = math.min(1, math.max(0, ((x - from.x) * dx + (z - from.z) * dz) / math.max(1, dx * dx + dz * dz)))
      local point = { x = x, z = z, before = Spring.GetGroundHeight(x, z) }
      if geometry.distance(point, { x = from.x + dx * along, z = from.z + dz * along }) <= reach then
        point.change = wantedHeight(params[1], params[7], point, from, to, along) - point.before
        work[#work + 1], work.cost = point, work.cost + math.abs(point.change) * COST_PER_HEIGHT
      end
    end
  end
  works[params[5]] = work
end

local function reshape(work)
  for _, point in ipairs(work) do
    Spring.SetHeightMap(point.x, point.z, point.before + point.change * work.paid / work.cost)
  end
end

local function dig(unit, def, point, tag)
  local work = works[point.extra]
  if not work then
    return true
  end
  local payment = math.min(def.buildPower * SECONDS_A_STEP, work.cost - work.paid)
  if move.approach(unit, point, work.reach + def.buildRange, tag)
    and Spring.UseUnitResource(unit, { metal = payment, energy = payment }) then
    work.paid = work.paid + payment
    Spring.SetHeightMapFunc(reshape, work)
    works[point.extra] = work.cost - work.paid > 0.01 and work or nil
  end
  return false
end

registry.add({
  id = orders.TERRAFORM, name = "Lay out", tooltip = "Mark out earthworks", takes = isMobileBuilder, run = layOut,
})
for _, name in ipairs({ "Ramp", "Level", "Raise", "Smooth", "Restore" }) do
  local id = orders[name:upper()]
  registry.add({ id = id, name = name, tooltip = "Work on earthworks", takes = isMobileBuilder, step = dig })
end

return {}
