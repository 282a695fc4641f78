-- A Sparring opponent's fighters. New ones join the guard, which defends; raids and waves split off from it.

local geometry = Require("lib/geometry")
local intel = Require("sparring/intel")
local orders = Require("lib/orders")
local targets = Require("sparring/targets")

local RALLY_SHARE = 0.22 -- Of the way to the enemy.
local SAME_PLACE = 160
local STRAY_DISTANCE = 260
local BATTLE_RADIUS = 750
local LAST_STAND_RADIUS = 550
local OUTMATCHED = 1.3
local SPENT = 0.3 -- A wave with this share of its strength left goes home.
local WITHDRAW_SECONDS = 12
local SEARCH_SECONDS = 90
local GUNSHIP_RAID = 2

local army = {}

function army.new(level)
  return {
    squadOf = {}, sentTo = {}, squads = {}, guard = {},
    nextRaid = level.firstRaid, raidSize = level.firstRaidSize or level.raidSize,
  }
end

-- Repeating an order would make the unit find its path again.
local function send(player, unit, command, point)
  local last = player.army.sentTo[unit.id]
  local isSame = last and last.command == command and geometry.distance(last, point) < SAME_PLACE
  if isSame and (Spring.GetUnitCurrentCommand(unit.id) or geometry.distance(unit, point) < SAME_PLACE * 1.5) then
    return
  end
  player.army.sentTo[unit.id] = { x = point.x, z = point.z, command = command }
  local spread = geometry.clamp(point.x + math.random(-70, 70), point.z + math.random(-70, 70))
  local isFlight = unit.def.flies and command == orders.RAW_MOVE
  Spring.GiveOrderToUnit(unit.id, isFlight and CMD.MOVE or command, geometry.onGround(spread), 0)
end

local function sendAll(player, squad, command, point)
  for _, unit in ipairs(squad.units) do
    send(player, unit, command, point)
  end
end

-- A squad stands where its most central unit does: the mean itself may be on a cliff.
local function measure(squad)
  local mean = { x = 0, z = 0 }
  squad.strength = 0
  for _, unit in ipairs(squad.units) do
    mean.x, mean.z = mean.x + unit.x / #squad.units, mean.z + unit.z / #squad.units
    squad.strength = squad.strength + unit.def.cost * (1 + unit.health) / 2
  end
  local middle = geometry.nearest(squad.units, mean) or mean
  squad.x, squad.z = middle.x, middle.z
end

-- Sorts the living fighters into their squads and forgets the dead.
local function muster(player)
  local state = player.army
  local squadOf, sentTo, squads = {}, {}, {}
  state.guard.units = {}
  for _, squad in ipairs(state.squads) do
    squad.units = {}
  end
  for _, unit in ipairs(player.own.fighters) do
    local squad = state.squadOf[unit.id]
    squad = squad and not squad.isDisbanded and squad or state.guard
    squadOf[unit.id], sentTo[unit.id] = squad, state.sentTo[unit.id]
    table.insert(squad.units, unit)
  end
  for _, squad in ipairs(state.squads) do
    if #squad.units > 0 then
      measure(squad)
      squads[#squads + 1] = squad
    end
  end
  measure(state.guard)
  state.squadOf, state.sentTo, state.squads = squadOf, sentTo, squads
end

local function formSquad(player, squad, units)
  for _, unit in ipairs(units) do
    player.army.squadOf[unit.id] = squad
  end
  table.insert(player.army.squads, squad)
end

local function launchRaid(player)
  local raiders = {}
  for _, unit in ipairs(player.army.guard.units) do
    if unit.def.name == "cloakraid" and #raiders < player.army.raidSize then
      raiders[#raiders + 1] = unit
    end
  end
  if #raiders == player.army.raidSize then
    formSquad(player, { isRaid = true }, raiders)
    player.army.nextRaid, player.army.raidSize = player.now + player.level.raidEvery, player.level.raidSize
    return true
  end
end

local function launchGunships(player)
  local gunships = {}
  for _, unit in ipairs(player.army.guard.units) do
    gunships[#gunships + 1] = unit.def.flies and unit or nil
  end
  if #gunships >= GUNSHIP_RAID then
    formSquad(player, { isRaid = true }, gunships)
    return true
  end
end

local function leadGuard(player, intruder)
  local state, level = player.army, player.level
  local guard = state.guard
  local isTooMuch = intruder and level.picksFights and geometry.distance(intruder, player.home) > LAST_STAND_RADIUS
    and intel.strengthNear(player.intel, intruder, BATTLE_RADIUS) > guard.strength * OUTMATCHED
  if intruder and not isTooMuch then
    sendAll(player, guard, CMD.FIGHT, intruder)
  elseif isTooMuch or (player.isPressed and guard.strength < 2 * level.waveSize) then
    sendAll(player, guard, CMD.FIGHT, geometry.towards(player.home, player.enemyHome, LAST_STAND_RADIUS / 2))
  elseif launchGunships(player) then
    return
  elseif player.now >= level.firstWave and guard.strength >= level.waveSize then
    formSquad(player, { fullStrength = guard.strength }, guard.units)
  elseif not (player.now >= state.nextRaid and launchRaid(player)) then
    sendAll(player, guard, CMD.FIGHT, state.rally)
  end
end

local function isOutmatched(player, squad)
  local friends = 0
  for _, unit in ipairs(player.own.fighters) do
    friends = friends + (geometry.distance(unit, squad) < BATTLE_RADIUS and unit.def.cost * (1 + unit.health) / 2 or 0)
  end
  return intel.strengthNear(player.intel, squad, BATTLE_RADIUS) > friends * OUTMATCHED
end

-- Units that have run ahead come back to the squad, unless the fight has begun.
local function advance(player, squad, target)
  local waits = player.level.staysTogether and intel.strengthNear(player.intel, squad, BATTLE_RADIUS) == 0
  local limit = geometry.distance(squad, target) - STRAY_DISTANCE - 4 * #squad.units
  for _, unit in ipairs(squad.units) do
    local isAhead = waits and unit.def.speed > 60 and geometry.distance(unit, target) < limit
    send(player, unit, CMD.FIGHT, isAhead and squad or target)
  end
end

-- A place that cannot be reached counts as seen in the end, or the search would stall on it.
local function giveUpInTime(player, squad, target)
  if squad.target ~= target then
    squad.target, squad.since = target, player.now
  elseif player.now - squad.since > SEARCH_SECONDS and not target.strength then
    target.seen = player.now
  end
end

local function chooseTarget(player, squad, intruder)
  if squad.isRaid then
    return targets.forRaid(player, squad)
  end
  if squad.strength < squad.fullStrength * SPENT then
    return nil
  end
  local isNeededAtHome = intruder and player.level.picksFights
    and intel.strengthNear(player.intel, intruder, BATTLE_RADIUS) > math.max(400, player.army.guard.strength)
    and geometry.distance(squad, intruder) < geometry.distance(squad, player.enemyHome) + 500
  return isNeededAtHome and intruder or targets.forAttack(player, squad)
end

local function leadSquad(player, squad, intruder)
  if player.level.picksFights and not squad.withdrawsUntil and isOutmatched(player, squad) then
    squad.withdrawsUntil = player.now + (squad.isRaid and WITHDRAW_SECONDS / 3 or WITHDRAW_SECONDS)
  end
  if squad.withdrawsUntil then
    sendAll(player, squad, orders.RAW_MOVE, player.army.rally)
    if player.now > squad.withdrawsUntil then
      squad.withdrawsUntil, squad.isDisbanded = nil, not squad.isRaid
    end
    return
  end
  local target = chooseTarget(player, squad, intruder)
  if target then
    giveUpInTime(player, squad, target)
    advance(player, squad, target)
  else
    squad.isDisbanded = true
  end
end

local function findRally(player)
  local length = geometry.distance(player.home, player.enemyHome) * RALLY_SHARE
  local wanted = geometry.towards(player.home, player.enemyHome, length)
  return geometry.nearest(player.intel.places, wanted, function(place)
    return not place.isSpot
  end) or player.home
end

function army.think(player)
  player.army.rally = player.army.rally or findRally(player)
  muster(player)
  local intruder = targets.intruder(player)
  for _, squad in ipairs(player.army.squads) do
    leadSquad(player, squad, intruder)
  end
  leadGuard(player, intruder)
end

return army
