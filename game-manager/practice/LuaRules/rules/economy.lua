-- Pays out income once a second, turns spare energy into metal and enforces the real storage.

local defs = Require("lib/defs")
local grid = Require("rules/grid")
local sides = Require("lib/sides")

local STORAGE = 500
local HIDDEN_STORAGE = 10000 -- Zero-K reports this much more than it keeps.
local STARTING_STOCK = 250
local INNATE_INCOME = 2
local ALLIED = { allied = true }

local producers = {}

for _, team in ipairs(sides.teams) do
  Spring.SetTeamResource(team, "ms", STORAGE + HIDDEN_STORAGE)
  Spring.SetTeamResource(team, "es", STORAGE + HIDDEN_STORAGE)
  Spring.SetTeamResource(team, "m", STARTING_STOCK)
  Spring.SetTeamResource(team, "e", STARTING_STOCK)
end

-- What each team makes without extractors.
local function ownIncomes()
  local incomes = {}
  for _, team in ipairs(sides.teams) do
    incomes[team] = { team = team, metal = INNATE_INCOME, energy = INNATE_INCOME }
  end
  for unit, def in pairs(producers) do
    local income = incomes[Spring.GetUnitTeam(unit)]
    if income then
      income.metal, income.energy = income.metal + def.metalIncome, income.energy + def.energyIncome
    end
  end
  return incomes
end

-- Energy E adds sqrt(E)/4 of an extractor's yield. The best split goes by yield squared, which sums to this.
local function overdriveMetal(yields, energy)
  local squares = 0
  for _, yield in ipairs(yields) do
    squares = squares + yield * yield
  end
  return math.sqrt(squares * energy) / 4
end

-- Returns base metal, overdrive metal and the energy used. A grid carries no more than its generators make.
local function runExtractors(side, spareEnergy)
  local grids, capacity = grid.allOf(side), 0
  for _, one in ipairs(grids) do
    capacity = capacity + (#one.mexes > 0 and one.energy or 0)
  end
  local used = math.min(spareEnergy, capacity)
  local base, extra = 0, 0
  for _, one in ipairs(grids) do
    for _, yield in ipairs(one.mexes) do
      base = base + yield
    end
    if used > 0 then
      extra = extra + overdriveMetal(one.mexes, one.energy * used / capacity)
    end
  end
  return base, extra, used
end

local function pay(team, resource, amount)
  Spring.AddTeamResource(team, resource, amount)
  if Spring.GetTeamResources(team, resource) > STORAGE then
    Spring.SetTeamResource(team, resource, STORAGE)
  end
end

-- Extractor metal is split evenly between the living teams of a side.
local function paySide(side, incomes)
  local living, spare = {}, 0
  for _, team in ipairs(side.teams) do
    if not sides.isTeamDead(team) then
      local income = incomes[team]
      local overflow = Spring.GetTeamResources(team, "energy") + income.energy - STORAGE
      income.spare = math.max(0, math.min(income.energy, overflow))
      living[#living + 1], spare = income, spare + income.spare
    end
  end
  local base, extra, used = runExtractors(side, spare)
  for _, income in ipairs(living) do
    local team = income.team
    local sent = used > 0 and used * income.spare / spare or 0
    pay(team, "metal", income.metal + (base + extra) / #living)
    pay(team, "energy", income.energy - sent)
    Spring.SetTeamRulesParam(team, "OD_metalBase", base / #living, ALLIED)
    Spring.SetTeamRulesParam(team, "OD_metalOverdrive", extra / #living, ALLIED)
    Spring.SetTeamRulesParam(team, "OD_metalMisc", income.metal, ALLIED)
    Spring.SetTeamRulesParam(team, "OD_energyIncome", income.energy, ALLIED)
    Spring.SetTeamRulesParam(team, "OD_energyOverdrive", 0 - sent, ALLIED)
    Spring.SetTeamRulesParam(team, "OD_team_energyWaste", spare - used, ALLIED)
  end
end

local economy = {}

function economy.GameFrame(frame)
  if frame > 0 and frame % Game.gameSpeed == 0 then
    local incomes = ownIncomes()
    for _, side in ipairs(sides.list) do
      paySide(side, incomes)
    end
  end
end

function economy.UnitFinished(unit, defId)
  local def = defs.byId[defId]
  if def.metalIncome > 0 or def.energyIncome > 0 then
    producers[unit] = def
  end
end

function economy.UnitDestroyed(unit)
  producers[unit] = nil
end

return economy
