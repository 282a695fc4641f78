-- A bomber has one bomb. Without it, it drops its attack and circles a pad until it has another.

local defs = Require("lib/defs")
local geometry = Require("lib/geometry")
local orders = Require("lib/orders")
local registry = Require("commands/registry")

local PAD_RADIUS = 400

-- The seconds that each has spent at a pad.
local empty = {}

local rearm = {}

function rearm.spend(unit)
  empty[unit] = empty[unit] or 0
  Spring.SetUnitRulesParam(unit, "noammo", 1, { allied = true })
end

function rearm.isEmpty(unit)
  return empty[unit] ~= nil
end

registry.add({
  id = orders.REARM, name = "Rearm", tooltip = "Fly to a pad for a bomb and repairs",
  takes = function(def)
    return def.rearmSeconds ~= nil
  end,
  run = rearm.spend,
})

local function padsOf(team)
  local pads = {}
  for _, unit in ipairs(Spring.GetTeamUnits(team)) do
    if defs.of(unit).isPad and select(5, Spring.GetUnitHealth(unit)) >= 1 then
      pads[#pads + 1] = geometry.positionOf(unit)
    end
  end
  return pads
end

local function tend(unit)
  local command, _, tag, x, _, z = Spring.GetUnitCurrentCommand(unit)
  if command == CMD.ATTACK then
    orders.remove(unit, tag)
  end
  local pad, distance = geometry.nearest(padsOf(Spring.GetUnitTeam(unit)), geometry.positionOf(unit))
  if distance < PAD_RADIUS then
    empty[unit] = empty[unit] + 1
  elseif pad and not (command == CMD.MOVE and geometry.distance(pad, { x = x, z = z }) < 1) then
    orders.interrupt(unit, CMD.MOVE, geometry.onGround(pad))
  end
  if empty[unit] >= defs.of(unit).rearmSeconds then
    empty[unit] = nil
    Spring.SetUnitRulesParam(unit, "noammo", 0, { allied = true })
    Spring.SetUnitHealth(unit, (select(2, Spring.GetUnitHealth(unit))))
  end
end

function rearm.GameFrame(frame)
  if frame % Game.gameSpeed == 0 then
    for unit in pairs(empty) do
      tend(unit)
    end
  end
end

function rearm.UnitDestroyed(unit)
  empty[unit] = nil
end

return rearm
