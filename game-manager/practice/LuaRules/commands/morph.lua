-- Morph: a unit pays the difference in cost over time, and is then replaced by a new unit with a new id.

local defs = Require("lib/defs")
local orders = Require("lib/orders")
local registry = Require("commands/registry")

local morphs = {}

local function canMorph(def)
  return def.morph ~= nil
end

registry.add({
  id = orders.MORPH, name = "Morph", tooltip = "Turn into a better unit",
  takes = canMorph,
  run = function(unit, def, params)
    local into = defs.byName[def.morph.into]
    local _, _, beingBuilt = Spring.GetUnitIsStunned(unit)
    if not morphs[unit] and not beingBuilt and (params[1] or into.id) == into.id then
      local seconds = def.morph.seconds
      morphs[unit] = { into = into, seconds = seconds, secondsPaid = 0, rate = (into.cost - def.cost) / seconds }
      Spring.SetUnitRulesParam(unit, "morphing", 1, { inlos = true })
    end
  end,
})

registry.add({
  id = orders.STOP_MORPH, name = "Stop morph", tooltip = "Give up the morph and get its metal back",
  takes = canMorph,
  run = function(unit)
    if morphs[unit] then
      Spring.AddTeamResource(Spring.GetUnitTeam(unit), "metal", morphs[unit].rate * morphs[unit].secondsPaid)
      Spring.SetUnitRulesParam(unit, "morphing", 0, { inlos = true })
      morphs[unit] = nil
    end
  end,
})

local function replace(unit, into)
  local x, y, z = Spring.GetUnitPosition(unit)
  local team, facing = Spring.GetUnitTeam(unit), Spring.GetUnitBuildFacing(unit)
  local health, maxHealth = Spring.GetUnitHealth(unit)
  local successor = Spring.CreateUnit(into.id, x, y, z, facing, team)
  if successor then
    Spring.SetUnitHealth(successor, Spring.GetUnitHealth(successor) * health / maxHealth)
    Spring.SetUnitRulesParam(unit, "wasMorphedTo", successor, { inlos = true })
    Spring.DestroyUnit(unit, false, true) -- No wreck.
  end
end

local morph = {}

function morph.GameFrame(frame)
  if frame % Game.gameSpeed ~= 0 then
    return
  end
  for unit, state in pairs(morphs) do
    if state.secondsPaid == state.seconds then
      replace(unit, state.into)
    elseif Spring.UseUnitResource(unit, { metal = state.rate, energy = state.rate }) then
      state.secondsPaid = state.secondsPaid + 1
    end
  end
end

function morph.UnitDestroyed(unit)
  morphs[unit] = nil
end

return morph
