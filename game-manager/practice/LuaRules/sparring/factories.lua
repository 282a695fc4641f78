-- Chooses what a Sparring opponent's factories build.

local defs = Require("lib/defs")
local intel = Require("sparring/intel")

local FIGHTERS = { "cloakraid", "cloakskirm", "cloakriot", "cloakassault", "cloakarty", "cloakaa" }
local COUNTERS = {
  cloakraid = { cloakriot = 1 },
  cloakskirm = { cloakraid = 1 },
  cloakarty = { cloakraid = 1 },
  cloakriot = { cloakskirm = 1 },
  cloakassault = { cloakskirm = 1 },
  gunshipraid = { cloakaa = 0.7 },
  bomberprec = { cloakaa = 0.7 },
  turretlaser = { cloakassault = 0.6, cloakarty = 0.4 },
}
local METAL_PER_WEIGHT = 120 -- This much enemy metal weighs as much as 1 in the level's mix.
local MOST_COUNTER_WEIGHT = 14
local ARMY_PER_BUILDER = 180 -- Metal in fighters before each further builder.

local function wantedMix(player)
  local mix = {}
  for _, name in ipairs(FIGHTERS) do
    mix[name] = player.level.mix[name] or 0
  end
  if player.level.buildsCounters then
    local seen, sum = intel.composition(player.intel), 0
    for name in pairs(COUNTERS) do
      sum = sum + (seen[name] or 0)
    end
    local perWeight = math.max(METAL_PER_WEIGHT, sum / MOST_COUNTER_WEIGHT)
    for name, counters in pairs(COUNTERS) do
      for counter, share in pairs(counters) do
        mix[counter] = mix[counter] + share * (seen[name] or 0) / perWeight
      end
    end
  end
  return mix
end

-- The one furthest below its share. Counting half of the next unit makes cheap units come first.
local function nextFighter(player)
  local mix, best, lowest = wantedMix(player), nil, math.huge
  for _, name in ipairs(FIGHTERS) do
    local def = defs.byName[name]
    if mix[name] > 0 then
      local filled = (player.own.count[name] + 0.5) * def.cost / mix[name]
      if filled < lowest then
        best, lowest = def, filled
      end
    end
  end
  return best
end

local function nextUnit(player)
  local own, level = player.own, player.level
  local wantedBuilders = math.min(level.builderLimit, math.ceil(own.metalIncome / level.incomePerBuilder))
  if player.isPressed then
    wantedBuilders = math.min(wantedBuilders, 2)
  end
  if own.count.cloakcon < wantedBuilders and own.count.cloakcon * ARMY_PER_BUILDER <= own.armyValue then
    return defs.byName.cloakcon
  end
  return own.armyValue < level.armyLimit and nextFighter(player)
end

local function nextGunship(player)
  return player.own.count.gunshipraid < player.level.gunshipLimit and not player.isPressed and defs.byName.gunshipraid
end

local factories = {}

function factories.think(player)
  for _, factory in ipairs(player.own.factories) do
    -- One unit in hand and one waiting: no idling, and no long queue of stale choices.
    local queue = Spring.GetFactoryCommands(factory.id, 2)
    local choose = factory.def == defs.byName.factorygunship and nextGunship or nextUnit
    local def = #queue < (Spring.GetUnitIsBuilding(factory.id) and 2 or 1) and choose(player)
    if def then
      Spring.GiveOrderToUnit(factory.id, -def.id, {}, 0)
      player.own.count[def.name] = player.own.count[def.name] + 1
    end
  end
end

return factories
