-- A commander's first factory is free and finishes at once.

local defs = Require("lib/defs")

local plop = {}

-- Finishing it here tells an AI "finished" before "created", as Zero-K does.
function plop.UnitCreated(unit, defId, _, builder)
  if builder and defs.byId[defId].isFactory and Spring.GetUnitRulesParam(builder, "facplop") == 1 then
    Spring.SetUnitRulesParam(builder, "facplop", 0, { inlos = true })
    local _, maxHealth = Spring.GetUnitHealth(unit)
    Spring.SetUnitHealth(unit, { health = maxHealth, build = 1 })
  end
end

return plop
