-- Zero-K drops the engine's on/off order and takes its own in its place.

local orders = Require("lib/orders")
local registry = Require("commands/registry")

local switching = false

registry.add({
  id = orders.WANT_ON_OFF, name = "Power", tooltip = "Switch this building off or on",
  states = { "Off", "On" }, default = 1,
  takes = function(def)
    return def.canSwitchOff
  end,
  set = function(unit, state)
    -- This gives the engine's order, and unlike GiveOrderToUnit it may do so inside another order.
    switching = true
    Spring.UnitScript.CallAsUnit(unit, Spring.UnitScript.SetUnitValue, COB.ACTIVATION, state)
    switching = false
  end,
})

local onOff = {}

function onOff.AllowCommand(_, _, _, id, params)
  return switching or orders.unwrap(id, params) ~= CMD.ONOFF
end

return onOff
