-- Commander upgrade: a morph into the same def, with more modules.
-- The parameters are level, chassis, the counts of owned and of new modules, and then the numbers of both.

local defs = Require("lib/defs")
local morph = Require("commands/morph")
local orders = Require("lib/orders")
local registry = Require("commands/registry")

local modules, chassis = VFS.Include("LuaRules/Configs/dynamic_comm_defs.lua")
local METAL_A_SECOND = 10
local IN_SIGHT = { inlos = true }

local function fit(unit, level, numbers)
  local bonus = { health = 0, buildPower = 0, range = 0, reload = 0 }
  for index, number in ipairs(numbers) do
    Spring.SetUnitRulesParam(unit, "comm_module_" .. index, number, IN_SIGHT)
    for name, sum in pairs(bonus) do
      bonus[name] = sum + (modules[number][name] or 0)
    end
  end
  Spring.SetUnitRulesParam(unit, "comm_level", level, IN_SIGHT)
  Spring.SetUnitRulesParam(unit, "comm_chassis", 1, IN_SIGHT)
  Spring.SetUnitRulesParam(unit, "comm_module_count", #numbers, IN_SIGHT)
  return bonus
end

local function improve(unit, def, bonus)
  Spring.SetUnitMaxHealth(unit, select(2, Spring.GetUnitHealth(unit)) + bonus.health)
  Spring.SetUnitBuildSpeed(unit, def.buildPower + bonus.buildPower)
  Spring.SetUnitMaxRange(unit, def.range + bonus.range)
  local reload = Spring.GetUnitWeaponState(unit, 1, "reloadTime")
  Spring.SetUnitWeaponState(unit, 1, { range = def.range + bonus.range, reloadTime = reload + bonus.reload })
end

local function begin(unit, def, params)
  local level, owned = Spring.GetUnitRulesParam(unit, "comm_level"), Spring.GetUnitRulesParam(unit, "comm_module_count")
  local step = chassis[1].levelDefs[math.min(level + 1, chassis[1].maxNormalLevel)]
  if params[1] ~= level or params[3] ~= owned or #params ~= 4 + owned + #step.upgradeSlots then
    return
  end
  local numbers, counts, cost = {}, {}, step.morphBaseCost
  for index = 1, owned + #step.upgradeSlots do
    local number = index <= owned and Spring.GetUnitRulesParam(unit, "comm_module_" .. index) or params[4 + index]
    local module, slot = modules[number], step.upgradeSlots[index - owned]
    counts[number] = (counts[number] or 0) + 1
    local fits = module and (not slot or slot.slotAllows[module.slotType])
    if not fits or counts[number] > (module.limit or math.huge) then
      return
    end
    cost = cost + (slot and module.cost or 0)
    numbers[#numbers + 1] = not module.emptyModule and number or nil
  end
  morph.begin(unit, def, cost, math.ceil(cost / METAL_A_SECOND), function(successor)
    improve(successor, def, fit(successor, level + 1, numbers))
    Spring.SetUnitRulesParam(successor, "facplop", Spring.GetUnitRulesParam(unit, "facplop"), IN_SIGHT)
  end)
end

registry.add({
  id = orders.UPGRADE, name = "Upgrade", tooltip = "Rise by a level, with new modules",
  takes = function(def)
    return def.isCommander
  end,
  run = begin,
})

local upgrade = {}

function upgrade.UnitCreated(unit, defId)
  if defs.byId[defId].isCommander then
    fit(unit, 0, {})
  end
end

return upgrade
