-- A snapshot of one team's units and economy.

local defs = Require("lib/defs")
local startingArmy = Require("rules/army")

local function groupFor(own, unit)
  local def = unit.def
  if not unit.isFinished then
    return own.unfinished
  elseif def.isFactory then
    return own.factories
  elseif def.isBuilder then
    return def.isMobile and own.builders or own.assistants
  elseif def.isMobile and not startingArmy.patrolling[unit.id] then
    own.armyValue = own.armyValue + def.cost
    return own.fighters
  end
end

local census = {}

function census.take(team)
  local own = {
    builders = {}, factories = {}, assistants = {}, fighters = {}, unfinished = {}, buildings = {},
    count = {}, armyValue = 0,
    metal = Spring.GetTeamResources(team, "metal"),
    energy = Spring.GetTeamResources(team, "energy"),
    metalIncome = select(4, Spring.GetTeamResources(team, "metal")),
    energyIncome = Spring.GetTeamRulesParam(team, "OD_energyIncome") or 0,
  }
  for name in pairs(defs.byName) do
    own.count[name] = 0
  end
  for _, id in ipairs(Spring.GetTeamUnits(team)) do
    if not Spring.GetUnitIsDead(id) then
      local x, _, z = Spring.GetUnitPosition(id)
      local health, maxHealth, _, _, progress = Spring.GetUnitHealth(id)
      local unit = { id = id, def = defs.of(id), x = x, z = z, health = health / maxHealth, isFinished = progress >= 1 }
      own.count[unit.def.name] = own.count[unit.def.name] + 1
      local group = groupFor(own, unit)
      if group then
        group[#group + 1] = unit
      end
      if not unit.def.isMobile then
        own.buildings[#own.buildings + 1] = unit
      end
    end
  end
  return own
end

return census
