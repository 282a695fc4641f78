-- Jump: the unit walks into range, waits for its reload and crosses whatever lies between.

local geometry = Require("lib/geometry")
local move = Require("commands/move")
local orders = Require("lib/orders")
local registry = Require("commands/registry")

local ARC_HEIGHT = 120

local flights, readyFrames, landedTags = {}, {}, {}

local function canLand(def, point)
  local x, y, z = unpack(geometry.onGround(point))
  return Spring.TestMoveOrder(def.id, x, y, z, 0, 0, 0, true, true, false)
end

local function takeOff(unit, def, point, tag)
  local from, frame = geometry.positionOf(unit), Spring.GetGameFrame()
  local frames = math.max(1, math.ceil(geometry.distance(from, point) / def.jump.speed))
  flights[unit] = { from = from, to = point, began = frame, frames = frames, tag = tag }
  readyFrames[unit] = frame + def.jump.reload * Game.gameSpeed
  Spring.ClearUnitGoal(unit)
end

registry.add({
  id = orders.JUMP, name = "Jump", tooltip = "Leap to a place",
  takes = function(def)
    return def.jump ~= nil
  end,
  step = function(unit, def, point, tag)
    if flights[unit] then
      return false
    elseif landedTags[unit] == tag then
      landedTags[unit] = nil
      return true
    elseif geometry.distance(geometry.positionOf(unit), point) > def.jump.range then
      return move.approach(unit, point, def.jump.range, tag)
    elseif not canLand(def, point) then
      Spring.ClearUnitGoal(unit)
      return true
    elseif Spring.GetGameFrame() >= (readyFrames[unit] or 0) then
      takeOff(unit, def, point, tag)
    else
      Spring.ClearUnitGoal(unit)
    end
    return false
  end,
})

local jump = {}

function jump.GameFrame(frame)
  for unit, flight in pairs(flights) do
    local share = math.min(1, (frame - flight.began) / flight.frames)
    local x = flight.from.x + (flight.to.x - flight.from.x) * share
    local z = flight.from.z + (flight.to.z - flight.from.z) * share
    Spring.SetUnitPosition(unit, x, Spring.GetGroundHeight(x, z) + 4 * ARC_HEIGHT * share * (1 - share), z)
    if share == 1 then
      flights[unit], landedTags[unit] = nil, flight.tag
    end
  end
end

function jump.UnitDestroyed(unit)
  flights[unit], readyFrames[unit], landedTags[unit] = nil, nil, nil
end

return jump
