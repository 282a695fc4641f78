-- Set target: the unit's weapons prefer this enemy or point, whatever its orders are.

local orders = Require("lib/orders")
local registry = Require("commands/registry")

local EVERY = 8

local targets = {}

local function isArmed(def)
  return def.isArmed
end

registry.add({
  id = orders.SET_TARGET, name = "Set target", tooltip = "Fire at this while carrying out other orders",
  takes = isArmed,
  run = function(unit, _, params)
    targets[unit] = (#params == 1 or #params == 3) and params or nil
  end,
})

registry.add({
  id = orders.CANCEL_TARGET, name = "Cancel target", tooltip = "Choose targets freely again",
  takes = isArmed,
  run = function(unit)
    targets[unit] = nil
    Spring.SetUnitTarget(unit, nil)
  end,
})

local function aim(unit, target)
  if #target == 3 then
    return Spring.SetUnitTarget(unit, target[1], target[2], target[3], false, true)
  end
  local seen = Spring.ValidUnitID(target[1]) and Spring.GetUnitLosState(target[1], Spring.GetUnitAllyTeam(unit))
  if seen and (seen.los or seen.radar) then
    Spring.SetUnitTarget(unit, target[1], false, true)
  else
    targets[unit] = nil
  end
end

local setTarget = {}

function setTarget.GameFrame(frame)
  if frame % EVERY == 0 then
    for unit, target in pairs(targets) do
      aim(unit, target)
    end
  end
end

function setTarget.UnitDestroyed(unit)
  targets[unit] = nil
end

return setTarget
