-- Unit facts as plain tables, which are faster to read than the engine's proxies.

local defs = { byId = {}, byName = {} }

for id = 1, #UnitDefs do
  local source = UnitDefs[id]
  local params = source.customParams
  local def = {
    id = id,
    name = source.name,
    cost = source.metalCost,
    speed = source.speed,
    range = source.maxWeaponRange,
    halfWidth = source.xsize * Game.squareSize / 2,
    buildPower = source.buildSpeed,
    buildOptions = source.buildOptions,
    isMobile = source.speed > 0,
    flies = source.canFly,
    isArmed = #source.weapons > 0 and not source.shieldWeaponDef,
    isBomb = source.canKamikaze,
    canCloak = source.canCloak,
    isPad = params.ispad ~= nil,
    rearmSeconds = tonumber(params.reammoseconds),
    buildRange = source.buildDistance,
    isBuilder = source.isBuilder or source.isFactory,
    isFactory = source.isFactory,
    isCommander = params.commtype ~= nil,
    isMex = params.ismex ~= nil,
    canSwitchOff = source.onOffable,
    keepsDistance = params.keeps_distance ~= nil,
    metalIncome = tonumber(params.income_metal) or 0,
    energyIncome = tonumber(params.income_energy) or 0,
    pylonRange = tonumber(params.pylonrange),
    morph = params.morphto and { into = params.morphto, seconds = tonumber(params.morphtime) },
    jump = params.canjump and {
      range = tonumber(params.jump_range), speed = tonumber(params.jump_speed), reload = tonumber(params.jump_reload),
    },
  }
  defs.byId[id], defs.byName[def.name] = def, def
end

function defs.of(unit)
  return defs.byId[Spring.GetUnitDefID(unit)]
end

return defs
