-- Raw move, Zero-K's own move order. A factory hands it on to its units, which makes it the rally point.

local defs = Require("lib/defs")
local geometry = Require("lib/geometry")
local orders = Require("lib/orders")
local registry = Require("commands/registry")

local GOAL_RADIUS = 16
local CORNER_RADIUS = 64 -- A waypoint is left early, so that the unit does not stop there.

local goalTags, toConvert = {}, {}

local move = {}

-- Walks on; true once the unit is there or can get no closer.
function move.approach(unit, point, radius, tag)
  if geometry.distance(geometry.positionOf(unit), point) <= radius then
    Spring.ClearUnitGoal(unit)
    return true
  end
  if goalTags[unit] ~= tag then
    goalTags[unit] = tag
    Spring.SetUnitMoveGoal(unit, point.x, Spring.GetGroundHeight(point.x, point.z), point.z, GOAL_RADIUS)
    return false
  end
  -- The move type's data is costly to fetch, so only a standing unit is asked.
  local _, _, _, speed = Spring.GetUnitVelocity(unit)
  return speed < 0.5 and Spring.GetUnitMoveTypeData(unit).progressState ~= "active"
end

registry.add({
  id = orders.RAW_MOVE, name = "Raw move", tooltip = "Walk to a place without stopping to fight",
  takes = function(def)
    return (def.isMobile and not def.flies) or (def.isFactory and not defs.byId[def.buildOptions[1]].flies)
  end,
  step = function(unit, _, point, tag)
    local following = Spring.GetUnitCurrentCommand(unit, 2)
    return move.approach(unit, point, following == orders.RAW_MOVE and CORNER_RADIUS or GOAL_RADIUS, tag)
  end,
})

-- As in Zero-K, the engine's move turns into a raw move, and so reports itself finished at once.
local function convertMoves(unit)
  for position, command in ipairs(Spring.GetUnitCommands(unit, -1)) do
    if command.id == CMD.MOVE and not command.options.internal then
      Spring.GiveOrderToUnit(unit, CMD.INSERT, { position, orders.RAW_MOVE, 0, unpack(command.params) }, CMD.OPT_ALT)
      orders.remove(unit, command.tag)
    end
  end
end

function move.AllowCommand(unit, defId, _, id)
  if id == CMD.MOVE and defs.byId[defId].isMobile and not defs.byId[defId].flies then
    toConvert[unit] = true
  elseif id == CMD.WAIT then
    goalTags[unit] = nil
  end
  return true
end

function move.GameFrame()
  if next(toConvert) then
    local units = toConvert
    toConvert = {}
    for unit in pairs(units) do
      convertMoves(unit)
    end
  end
end

-- Whatever just ended may have interrupted a move, which then needs its goal again.
function move.UnitCmdDone(unit)
  goalTags[unit] = nil
end

function move.UnitDestroyed(unit)
  goalTags[unit], toConvert[unit] = nil, nil
end

return move
