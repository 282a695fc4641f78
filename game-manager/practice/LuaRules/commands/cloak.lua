-- A cloak holds while it is wanted, no enemy is close, and the unit has not fired lately.

local orders = Require("lib/orders")
local registry = Require("commands/registry")

local SHOWS_FOR = 3 * Game.gameSpeed

registry.add({
  id = orders.WANT_CLOAK, name = "Cloak", tooltip = "Hide from sight and radar",
  states = { "Off", "On" }, default = 1,
  takes = function(def)
    return def.canCloak
  end,
  set = function(unit, state)
    Spring.SetUnitCloak(unit, state == 1)
  end,
})

local cloak = {}

function cloak.AllowUnitCloak(unit, closeEnemy)
  local loadedAt = Spring.GetUnitWeaponState(unit, 1, "reloadFrame") or 0
  return not closeEnemy and (loadedAt == 0 or Spring.GetGameFrame() > loadedAt + SHOWS_FOR)
end

return cloak
