-- Build priority: when resources run short, lower priorities leave enough for the higher ones.

local defs = Require("lib/defs")
local orders = Require("lib/orders")
local registry = Require("commands/registry")

local LOW, NORMAL, HIGH = 0, 1, 2
local ALLIED = { allied = true }

local builders = {}
local priorities = {} -- Only those that are not normal.
local reserves = {} -- By team and priority: what higher priorities spend in a second.

registry.add({
  id = orders.PRIORITY, name = "Priority", tooltip = "Who builds first when resources run short",
  states = { "Low", "Normal", "High" }, default = NORMAL,
  takes = function()
    return true
  end,
  set = function(unit, state)
    priorities[unit] = state ~= NORMAL and state or nil
    Spring.SetUnitRulesParam(unit, "buildpriority", state, ALLIED)
  end,
})

-- A priority set on the unit being built overrides its builder's.
local function priorityOf(builder, target)
  return priorities[target] or priorities[builder] or NORMAL
end

local function measureReserves()
  for builder, power in pairs(builders) do
    local target = Spring.GetUnitIsBuilding(builder)
    if target and select(3, Spring.GetUnitIsStunned(target)) then
      local team, level = Spring.GetUnitTeam(builder), priorityOf(builder, target)
      reserves[team] = reserves[team] or { [LOW] = 0, [NORMAL] = 0, [HIGH] = 0 }
      for lower = LOW, level - 1 do
        reserves[team][lower] = reserves[team][lower] + power
      end
    end
  end
end

local priority = {}

function priority.GameFrame(frame)
  if frame % Game.gameSpeed == 0 then
    reserves = {}
    if next(priorities) then
      measureReserves()
    end
  end
end

function priority.AllowUnitBuildStep(builder, team, target, _, step)
  local reserve = reserves[team] and reserves[team][priorityOf(builder, target)] or 0
  if reserve == 0 or step < 0 then
    return true
  end
  -- Income arrives once a second, so the reserve has to last only until then.
  local needed = reserve * (1 - Spring.GetGameFrame() % Game.gameSpeed / Game.gameSpeed)
  return Spring.GetTeamResources(team, "metal") > needed and Spring.GetTeamResources(team, "energy") > needed
end

function priority.UnitCreated(unit, defId)
  local def = defs.byId[defId]
  if def.isBuilder then
    builders[unit] = def.buildPower
    Spring.SetUnitRulesParam(unit, "buildpriority", NORMAL, ALLIED)
  end
end

function priority.UnitDestroyed(unit)
  builders[unit], priorities[unit] = nil, nil
end

return priority
