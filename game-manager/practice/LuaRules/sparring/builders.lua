-- Gives each free builder of a Sparring opponent the most pressing job.
-- A job is a building site (x, z, def, facing) or any other order (command, params).

local defs = Require("lib/defs")
local geometry = Require("lib/geometry")
local intel = Require("sparring/intel")
local orders = Require("lib/orders")
local sites = Require("sparring/sites")

local named = defs.byName
local JOB_SECONDS = 75 -- After this long the builder is probably stuck.
local COMMANDER_REACH = 0.25 -- Of the way to the enemy.
local CONSTRUCTOR_REACH = 0.85
local POWER_PER_FACTORY = 50
local HOME_RADIUS = 450
local SECONDS_PER_TURRET = 35
local LOW_ENERGY = 150
local NORMAL_PRIORITY, HIGH_PRIORITY = 1, 2

-- Counts planned buildings too, so that two builders do not answer the same need.
local function planned(player, def)
  local count = 0
  for _, job in pairs(player.jobs) do
    count = count + (job.def == def and 1 or 0)
  end
  return count
end

local function total(player, def)
  return player.own.count[def.name] + planned(player, def)
end

local function firstFactory(player, builder)
  return total(player, named.factorycloak) == 0 and sites.near(player, named.factorycloak, builder)
end

local function finishAbandoned(player, builder)
  local frame, distance = geometry.nearest(player.own.unfinished, builder, function(unit)
    return not unit.def.isMobile and select(2, geometry.nearest(player.jobs, unit)) > 20 and sites.isSafe(player, unit)
  end)
  return distance < 800 and { x = frame.x, z = frame.z, command = CMD.REPAIR, params = { frame.id } }
end

local function energy(player, builder)
  local own = player.own
  local income = own.energyIncome + planned(player, named.energysolar) * named.energysolar.energyIncome
  local wanted = own.energy < LOW_ENERGY and own.metalIncome * 1.2 + 1 or own.metalIncome - 2
  return income < wanted and sites.near(player, named.energysolar, builder)
end

local function buildPower(player, builder)
  local own = player.own
  local factory, distance = geometry.nearest(own.factories, builder)
  local assistants, factories = total(player, named.staticcon), total(player, named.factorycloak)
  local power = (assistants + factories) * named.staticcon.buildPower
  local needed = own.metal > 200 and own.energy > 60 and power < own.metalIncome * (own.metal > 400 and 1.3 or 1)
  if not needed or distance > 1000 or assistants >= player.level.assistantLimit then
    return nil
  end
  return sites.near(player, power > factories * POWER_PER_FACTORY and named.factorycloak or named.staticcon, factory)
end

local function gunshipFactory(player, builder)
  local factory, distance = geometry.nearest(player.own.factories, builder)
  return player.now >= (player.level.firstGunships or math.huge) and not player.isPressed and distance < 1000
    and total(player, named.factorygunship) == 0 and sites.near(player, named.factorygunship, factory)
end

local function expand(player, builder)
  local share = builder.def.isCommander and COMMANDER_REACH or CONSTRUCTOR_REACH
  if player.isPressed and builder.def.isCommander then
    share = share / 2
  end
  return total(player, named.staticmex) < player.level.mexLimit
    and sites.freeSpot(player, builder, share * geometry.distance(player.home, player.enemyHome))
end

local function expandNextDoor(player, builder)
  local site = expand(player, builder)
  return site and geometry.distance(site, builder) < 450 and site
end

local function hasNear(player, def, point, radius)
  local function matches(thing)
    return thing.def == def
  end
  return select(2, geometry.nearest(player.own.buildings, point, matches)) < radius
    or select(2, geometry.nearest(player.jobs, point, matches)) < radius
end

local function guardExtractors(player, builder)
  local turrets = total(player, named.turretlaser)
  if turrets >= math.min(player.level.turretLimit, (player.own.count.staticmex - 2) / 2) then
    return nil
  end
  local mex, distance = geometry.nearest(player.own.buildings, builder, function(building)
    return building.def.isMex and not hasNear(player, named.turretlaser, building, 400)
  end)
  return distance < 300 and sites.near(player, named.turretlaser, mex)
end

local function guardHome(player, builder)
  local factory, distance = geometry.nearest(player.own.factories, builder)
  if distance > 2 * HOME_RADIUS or player.own.count.staticmex < 3 then
    return nil
  end
  local wanted = math.min(player.level.homeTurrets, player.now / SECONDS_PER_TURRET) + (player.isPressed and 2 or 0)
  local turrets = planned(player, named.turretlaser)
  for _, building in ipairs(player.own.buildings) do
    local counts = building.def == named.turretlaser and building.isFinished
    turrets = turrets + (counts and geometry.distance(building, factory) < HOME_RADIUS and 1 or 0)
  end
  return turrets + 1 <= wanted and sites.near(player, named.turretlaser, factory)
end

local function radar(player, builder)
  return player.level.buildsRadar and total(player, named.staticradar) < math.floor(player.own.count.staticmex / 5)
    and not hasNear(player, named.staticradar, builder, 1500)
    and sites.near(player, named.staticradar, builder)
end

local function reclaimWithin(radius)
  return function(player, builder)
    if not player.level.reclaims or player.own.metal > 300 then
      return nil
    end
    local wrecks = {}
    for _, feature in ipairs(Spring.GetFeaturesInCylinder(builder.x, builder.z, radius)) do
      local x, y, z = Spring.GetFeaturePosition(feature)
      if Spring.GetFeatureResources(feature) > 0 and Spring.IsPosInLos(x, y, z, player.side.id) then
        wrecks[#wrecks + 1] = { x = x, z = z, command = CMD.RECLAIM, params = { x, y, z, 200 } }
      end
    end
    local wreck = geometry.nearest(wrecks, builder)
    return wreck and sites.isSafe(player, wreck) and wreck
  end
end

-- With nowhere left to expand, energy next to an extractor still makes metal.
local function overdrive(player, builder)
  local own = player.own
  if player.level.mexLimit > own.count.staticmex and own.energyIncome < own.metalIncome * 1.4
    and planned(player, named.energysolar) == 0 then
    local mex = geometry.nearest(own.buildings, builder, function(building)
      return building.def.isMex
    end)
    return mex and sites.near(player, named.energysolar, mex)
  end
end

local function assist(player, builder)
  local factory = geometry.nearest(player.own.factories, builder, function(own)
    return own.def == named.factorycloak
  end)
  return factory and { x = factory.x, z = factory.z, command = CMD.GUARD, params = { factory.id }, isFiller = true }
end

-- Most pressing first.
local NEEDS = {
  firstFactory, finishAbandoned, buildPower, expandNextDoor, energy, gunshipFactory, guardHome, guardExtractors, radar,
  reclaimWithin(350), expand, reclaimWithin(1200), overdrive, assist,
}

local function assign(player, builder, job)
  local current = player.jobs[builder.id]
  job.began, player.jobs[builder.id] = player.now, job
  if job.def then
    local x, y, z = unpack(geometry.onGround(job))
    Spring.GiveOrderToUnit(builder.id, -job.def.id, { x, y, z, job.facing }, 0)
  elseif not (job.isFiller and current and current.isFiller) then
    Spring.GiveOrderToUnit(builder.id, job.command, job.params, 0)
  end
  -- Extractors pay back fastest; energy and turrets come first only when they are lacking.
  local isUrgent = job.def == named.staticmex or (job.def == named.energysolar and player.own.energy < LOW_ENERGY)
    or (job.def == named.turretlaser and player.isPressed)
  Spring.GiveOrderToUnit(builder.id, orders.PRIORITY, { isUrgent and HIGH_PRIORITY or NORMAL_PRIORITY }, 0)
end

local function flee(player, builder)
  local danger = intel.strengthNear(player.intel, builder, 500)
  return player.level.picksFights and danger > intel.strengthOf(builder.def) * builder.health
    and geometry.distance(builder, player.home) > 400
    and { x = player.home.x, z = player.home.z, command = orders.RAW_MOVE, isFlight = true,
      params = geometry.onGround(geometry.towards(builder, player.home, 400)) }
end

local function dropEndedJobs(player)
  for id, job in pairs(player.jobs) do
    local isOurs = Spring.GetUnitTeam(id) == player.team and not Spring.GetUnitIsDead(id)
    if not isOurs or not Spring.GetUnitCurrentCommand(id)
      or (player.now - job.began > JOB_SECONDS and not Spring.GetUnitIsBuilding(id)) then
      player.jobs[id] = nil
    end
  end
end

local function employ(player, builder)
  local current = player.jobs[builder.id]
  local job = not (current and current.isFlight) and flee(player, builder)
  if not current or current.isFiller then
    for _, need in ipairs(NEEDS) do
      job = job or need(player, builder)
    end
  end
  if job then
    assign(player, builder, job)
  end
end

local builders = {}

function builders.think(player)
  dropEndedJobs(player)
  for _, builder in ipairs(player.own.builders) do
    employ(player, builder)
  end
  for _, assistant in ipairs(player.own.assistants) do
    local job = not Spring.GetUnitCurrentCommand(assistant.id) and assist(player, assistant)
    if job then
      Spring.GiveOrderToUnit(assistant.id, job.command, job.params, 0)
    end
  end
end

return builders
