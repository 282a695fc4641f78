-- Stages a set piece that the manager describes in the mod option `scenario_stage`, and keeps its scoreboard.
-- The option holds groups of the form [second role count def place], of which the first team is the player.

local defs = Require("lib/defs")
local geometry = Require("lib/geometry")
local sides = Require("lib/sides")
local spots = Require("lib/metal_spots")
local start = Require("rules/start")

local SPACING = 34
local ROOM_FOR_A_BUILDING = 7
local SECOND = Game.gameSpeed
local COMMANDER_REACH = 600
local PLAYER, ENEMY = 0, 1

local scenario = {}

local stage = Spring.GetModOptions().scenario_stage
if not stage then
  return scenario
end

local groups, roles = {}, {}
local board = { staged = 0, killed = 0, lost = 0, seen = 0 }
local quarryLeft, placed, seen = 0, {}, {}

local function count(name, value)
  board[name] = board[name] + value
  Spring.SetTeamRulesParam(PLAYER, "scenario_" .. name, board[name], { allied = true })
end

for second, role, size, def, place in stage:gmatch("%[(%d+) (%S+) (%d+) (%S+) ([^%]]+)%]") do
  local group = { frame = second * SECOND, role = role, size = tonumber(size), def = defs.byName[def], place = place }
  groups[#groups + 1] = group
  quarryLeft = quarryLeft + (role == "quarry" and group.size or 0)
end

local hasQuarry = quarryLeft > 0

local function isTarget(role)
  return role == "quarry" or (not hasQuarry and role ~= nil and role ~= "player")
end

for _, group in ipairs(groups) do
  count("staged", isTarget(group.role) and group.size * group.def.cost or 0)
end

-- The enemy has no commander, and stands until its last quarry has gone.
sides.byTeam[ENEMY].needsNoBuilder = true

local function loseQuarry()
  quarryLeft = quarryLeft - 1
  if quarryLeft == 0 and board.killed > 0 then
    Spring.KillTeam(ENEMY)
  end
end

-- The nth place that the unit can stand on, in a spiral that turns with the line between the starts.
local function around(def, centre, n)
  local walker = def.isMobile and not def.flies and def or defs.byName.cloakraid
  local from, to = start.positions[PLAYER], start.positions[ENEMY]
  local heading = math.atan2(to.z - from.z, to.x - from.x)
  repeat
    local angle, radius = heading + n * 2.4, SPACING * math.sqrt(n)
    local point = geometry.clamp(centre.x + radius * math.cos(angle), centre.z + radius * math.sin(angle))
    if def.flies or geometry.canStand(walker, point) then
      return point
    end
    n = n + 40
  until n > 4000
  return centre
end

local function spotFrom(team, n)
  local sorted = {}
  for _, spot in ipairs(spots.list) do
    sorted[#sorted + 1] = { x = spot.x, z = spot.z, distance = geometry.distance(spot, start.positions[team]) }
  end
  table.sort(sorted, function(a, b)
    return a.distance < b.distance
  end)
  return sorted[n]
end

-- Each gives the place of a group's nth unit, if the map has one.
local PLACES = {}

function PLACES.way(_, def, place)
  local share, aside = place:match("(%S+) (%S+)$")
  local from, to = start.positions[PLAYER], start.positions[ENEMY]
  local dx, dz, across = to.x - from.x, to.z - from.z, aside / geometry.distance(from, to)
  placed[place] = (placed[place] or 0) + (def.isMobile and 1 or ROOM_FOR_A_BUILDING)
  local centre = { x = from.x + dx * share - dz * across, z = from.z + dz * share + dx * across }
  return around(def, centre, placed[place])
end

function PLACES.spots(n)
  return spotFrom(PLAYER, n)
end

function PLACES.beside_spots(n)
  local spot = spotFrom(PLAYER, n)
  return spot and geometry.towards(spot, geometry.centre, -90)
end

local unusedFarSpots = {}
for n = 1, #spots.list / 2 do
  unusedFarSpots[n] = n
end

function PLACES.hidden(_, def)
  local n = #unusedFarSpots > 0 and table.remove(unusedFarSpots, math.random(#unusedFarSpots))
  return around(def, spotFrom(ENEMY, n) or start.positions[ENEMY], 9)
end

local function put(group, n)
  local point = PLACES[group.place:match("%S+")](n, group.def, group.place)
  local x, y, z = unpack(geometry.onGround(point or geometry.centre))
  local unit = point and Spring.CreateUnit(group.def.id, x, y, z, 0, group.role == "player" and PLAYER or ENEMY)
  if unit and group.role ~= "player" then
    roles[unit] = group.role
    if group.def.isMobile and (group.role == "quarry" or group.role == "guard") then
      Spring.GiveOrderToUnit(unit, CMD.MOVE_STATE, { 0 }, 0)
    end
  elseif not unit and isTarget(group.role) then
    count("staged", -group.def.cost)
    if hasQuarry then
      loseQuarry()
    end
  end
end

local function enter(frame)
  for _, group in ipairs(groups) do
    for n = 1, group.frame == frame and group.size or 0 do
      put(group, n)
    end
  end
end

local function noteSightings()
  for _, unit in ipairs(Spring.GetTeamUnits(ENEMY)) do
    if isTarget(roles[unit]) and not seen[unit] and Spring.IsUnitInLos(unit, sides.byTeam[PLAYER].id) then
      seen[unit] = true
      count("seen", defs.of(unit).cost)
    end
  end
end

-- A commander would win a set piece without an order, so nothing near one is attacked.
local function targets(wanted)
  local found, commanders = {}, {}
  for _, unit in ipairs(Spring.GetTeamUnits(PLAYER)) do
    local def = defs.of(unit)
    if def.isCommander then
      commanders[#commanders + 1] = geometry.positionOf(unit)
    elseif wanted(def) then
      found[#found + 1] = geometry.positionOf(unit)
    end
  end
  return found, function(point)
    return select(2, geometry.nearest(commanders, point)) > COMMANDER_REACH
  end
end

local function send(role, wanted)
  local units, middle = {}, { x = 0, z = 0 }
  for _, unit in ipairs(Spring.GetTeamUnits(ENEMY)) do
    if roles[unit] == role then
      local point = geometry.positionOf(unit)
      units[#units + 1] = unit
      middle.x, middle.z = middle.x + (point.x - middle.x) / #units, middle.z + (point.z - middle.z) / #units
    end
  end
  local found, isUnguarded = targets(wanted)
  local goal = geometry.nearest(found, middle, isUnguarded) or geometry.centre
  for _, unit in ipairs(units) do
    -- Those in front wait for the rest, unless they have met the player.
    local lead = geometry.distance(middle, goal) - geometry.distance(geometry.positionOf(unit), goal)
    Spring.GiveOrderToUnit(unit, CMD.FIGHT, geometry.onGround(lead > 100 and middle or goal), 0)
  end
end

function scenario.GameStart()
  local commander = Spring.GetTeamUnits(ENEMY)[1]
  enter(0)
  Spring.DestroyUnit(commander, false, true)
end

function scenario.GameFrame(frame)
  if frame > 0 and frame % SECOND == 0 then
    enter(frame)
  end
  if frame % 6 == 0 then
    noteSightings()
  end
  if frame % (2 * SECOND) == 0 then
    send("hunter", function(def)
      return def.isMobile and def.isArmed
    end)
    send("raider", function(def)
      return not def.isMobile
    end)
  end
end

function scenario.UnitDestroyed(unit, defId, team)
  local value = defs.byId[defId].cost * select(5, Spring.GetUnitHealth(unit))
  if isTarget(roles[unit]) then
    count("killed", value)
    if hasQuarry then
      loseQuarry()
    end
  elseif team == PLAYER and not Spring.GetUnitRulesParam(unit, "wasMorphedTo") then
    count("lost", value)
  end
  roles[unit], seen[unit] = nil, nil
end

return scenario
