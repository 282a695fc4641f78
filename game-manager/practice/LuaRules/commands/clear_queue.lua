-- Empties a factory's build queue. The engine's stop clears only the rally point.

local orders = Require("lib/orders")
local registry = Require("commands/registry")

registry.add({
  id = orders.CLEAR_QUEUE, name = "Clear queue", tooltip = "Cancel everything this factory is to build",
  takes = function(def)
    return def.isFactory
  end,
  run = function(unit)
    local queue = Spring.GetFactoryCommands(unit, -1)
    -- From the back, or each removal would start the next unit. Ctrl picks the build queue.
    for i = #queue, 1, -1 do
      Spring.GiveOrderToUnit(unit, CMD.REMOVE, { queue[i].tag }, CMD.OPT_CTRL)
    end
  end,
})

return {}
