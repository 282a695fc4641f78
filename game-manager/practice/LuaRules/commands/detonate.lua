-- A bomb's one-click ability.

local orders = Require("lib/orders")
local registry = Require("commands/registry")

local lit = {}

registry.add({
  id = orders.SPECIAL, name = "Detonate", tooltip = "Blow up now",
  takes = function(def)
    return def.isBomb
  end,
  run = function(unit)
    lit[#lit + 1] = unit
  end,
})

local detonate = {}

-- A unit cannot be destroyed while it is being given an order.
function detonate.GameFrame()
  while #lit > 0 do
    Spring.DestroyUnit(table.remove(lit), true)
  end
end

return detonate
