-- Morph: a unit pays the difference in cost over time, and is then replaced by a new unit with a new id.

local defs = Require("lib/defs")
local orders = Require("lib/orders")
local registry = Require("commands/registry")

local morphs = {}

local morph = {}

-- `finish(successor)` is optional.
function morph.begin(unit, into, cost, seconds, finish)
  local _, _, beingBuilt = Spring.GetUnitIsStunned(unit)
  if not morphs[unit] and not beingBuilt then
    morphs[unit] = { into = into, seconds = seconds, secondsPaid = 0, rate = cost / seconds, finish = finish }
    Spring.SetUnitRulesParam(unit, "morphing", 1, { inlos = true })
  end
end

local function canMorph(def)
  return def.morph ~= nil
end

registry.add({
  id = orders.MORPH, name = "Morph", tooltip = "Turn into a better unit",
  takes = canMorph,
  run = function(unit, def, params)
    local into = defs.byName[def.morph.into]
    if (params[1] or into.id) == into.id then
      morph.begin(unit, into, into.cost - def.cost, def.morph.seconds)
    end
  end,
})

registry.add({
  id = orders.STOP_MORPH, name = "Stop morph", tooltip = "Give up the morph and get its metal back",
  takes = function(def)
    return canMorph(def) or def.isCommander
  end,
  run = function(unit)
    if morphs[unit] then
      Spring.AddTeamResource(Spring.GetUnitTeam(unit), "metal", morphs[unit].rate * morphs[unit].secondsPaid)
      Spring.SetUnitRulesParam(unit, "morphing", 0, { inlos = true })
      morphs[unit] = nil
    end
  end,
})

local function replace(unit, state)
  local x, y, z = Spring.GetUnitPosition(unit)
  local team, facing = Spring.GetUnitTeam(unit), Spring.GetUnitBuildFacing(unit)
  local health, maxHealth = Spring.GetUnitHealth(unit)
  local successor = Spring.CreateUnit(state.into.id, x, y, z, facing, team)
  if successor then
    if state.finish then
      state.finish(successor)
    end
    Spring.SetUnitHealth(successor, select(2, Spring.GetUnitHealth(successor)) * health / maxHealth)
    Spring.SetUnitRulesParam(unit, "wasMorphedTo", successor, { inlos = true })
    Spring.DestroyUnit(unit, false, true) -- No wreck.
  end
end

function morph.GameFrame(frame)
  if frame % Game.gameSpeed ~= 0 then
    return
  end
  for unit, state in pairs(morphs) do
    if state.secondsPaid == state.seconds then
      replace(unit, state)
    elseif Spring.UseUnitResource(unit, { metal = state.rate, energy = state.rate }) then
      state.secondsPaid = state.secondsPaid + 1
    end
  end
end

function morph.UnitDestroyed(unit)
  morphs[unit] = nil
end

return morph
