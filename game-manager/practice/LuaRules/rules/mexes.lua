-- Publishes the metal spots and keeps extractors on them.

local defs = Require("lib/defs")
local geometry = Require("lib/geometry")
local orders = Require("lib/orders")
local spots = Require("lib/metal_spots")

local AI_TOLERANCE = 50
local CELL = 16
local EXTRACTORS_ONLY = 2
local BUILD_MEX = -defs.byName.staticmex.id

Spring.SetGameRulesParam("mex_count", spots.everywhere and -1 or #spots.list)
for i, spot in ipairs(spots.list) do
  for _, field in ipairs({ "x", "y", "z", "metal" }) do
    Spring.SetGameRulesParam("mex_" .. field .. i, spot[field])
  end
  for dx = -CELL, CELL, CELL do
    for dz = -CELL, CELL, CELL do
      local point = geometry.clamp(spot.x + dx, spot.z + dz)
      Spring.SetSquareBuildingMask(math.floor(point.x / CELL), math.floor(point.z / CELL), EXTRACTORS_ONLY)
    end
  end
end

local spotOf = {}

local mexes = {}

function mexes.yield(unit)
  return spotOf[unit] and spotOf[unit].metal or 0
end

-- A refused order vanishes without a word, as in Zero-K.
function mexes.AllowCommand(_, _, team, id, params)
  id, params = orders.unwrap(id, params)
  if id ~= BUILD_MEX or spots.everywhere or #params < 3 then
    return true
  end
  local spot, distance = geometry.nearest(spots.list, { x = params[1], z = params[3] })
  local isAI = select(4, Spring.GetTeamInfo(team, false))
  return distance < 1 or (isAI and distance < AI_TOLERANCE and not spot.mex)
end

function mexes.UnitCreated(unit, defId)
  if not defs.byId[defId].isMex then
    return
  end
  local position = geometry.positionOf(unit)
  local spot, distance = geometry.nearest(spots.list, position)
  if spots.everywhere then
    spotOf[unit] = spots.at(position.x, position.z)
  elseif distance < AI_TOLERANCE + CELL and not spot.mex then -- The build grid may have shifted it by a cell.
    spot.mex, spotOf[unit] = unit, spot
    if distance > 0 then
      Spring.SetUnitPosition(unit, spot.x, spot.z)
    end
  end
  Spring.SetUnitRulesParam(unit, "mexIncome", mexes.yield(unit), { inlos = true })
end

function mexes.UnitDestroyed(unit)
  if spotOf[unit] then
    spotOf[unit].mex, spotOf[unit] = nil, nil
  end
end

return mexes
