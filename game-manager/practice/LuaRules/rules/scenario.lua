-- Stages a set piece that the manager describes in the mod option `scenario_stage`, and keeps its scoreboard.
-- The option holds groups of the form [second role count def route place], and legs such as (route until way aside).
-- The first team is the player.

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
local HOLD_POSITION, MANOEUVRE = 0, 1
-- A unit this near the end of its leg has arrived, or the body would jostle for ever.
local ARRIVED = 160

local scenario = {}

local stage = Spring.GetModOptions().scenario_stage
if not stage then
  return scenario
end

local groups, roles, routes, bodies, bodyOf = {}, {}, {}, {}, {}
local board = { staged = 0, killed = 0, lost = 0, seen = 0, wards = 0, wards_lost = 0 }
local quarryLeft, placed, seen = 0, {}, {}

local function count(name, value)
  board[name] = board[name] + value
  Spring.SetTeamRulesParam(PLAYER, "scenario_" .. name, board[name], { allied = true })
end

for route, second, way, aside in stage:gmatch("%((%d+) (%d+) (%S+) ([^%)]+)%)") do
  routes[route] = routes[route] or {}
  table.insert(routes[route], { frame = second * SECOND, way = way, aside = aside })
end

for second, role, size, def, route, place in stage:gmatch("%[(%d+) (%S+) (%d+) (%S+) (%d+) ([^%]]+)%]") do
  local group = { frame = second * SECOND, role = role, size = tonumber(size), def = defs.byName[def], place = place }
  groups[#groups + 1] = group
  quarryLeft = quarryLeft + (role == "quarry" and group.size or 0)
  if not bodies[role .. route] then
    bodies[role .. route] = { role = role, legs = routes[route] or {} }
    bodies[#bodies + 1] = bodies[role .. route]
  end
  group.body = bodies[role .. route]
end

local hasQuarry = quarryLeft > 0

local function isPlayers(role)
  return role == "player" or role == "ward"
end

local function isTarget(role)
  return role == "quarry" or (not hasQuarry and role ~= nil and not isPlayers(role))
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

local function onTheWay(share, aside)
  local from, to = start.positions[PLAYER], start.positions[ENEMY]
  local dx, dz, across = to.x - from.x, to.z - from.z, aside / geometry.distance(from, to)
  return { x = from.x + dx * share - dz * across, z = from.z + dz * share + dx * across }
end

-- Each gives the place of a group's nth unit, if the map has one.
local PLACES = {}

function PLACES.way(_, def, place)
  placed[place] = (placed[place] or 0) + (def.isMobile and 1 or ROOM_FOR_A_BUILDING)
  return around(def, onTheWay(place:match("(%S+) (%S+)$")), placed[place])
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
  local unit = point and Spring.CreateUnit(group.def.id, x, y, z, 0, isPlayers(group.role) and PLAYER or ENEMY)
  if unit and group.role == "ward" then
    roles[unit] = group.role
    count("wards", group.def.cost)
  elseif unit and group.role ~= "player" then
    roles[unit], bodyOf[unit] = group.role, group.body
    if group.def.isMobile and (group.role == "quarry" or group.role == "guard" or group.body.legs[1]) then
      Spring.GiveOrderToUnit(unit, CMD.MOVE_STATE, { HOLD_POSITION }, 0)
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

local PREY = {
  hunter = function(_, def)
    return def.isMobile and def.isArmed
  end,
  raider = function(_, def)
    return not def.isMobile
  end,
  attacker = function(unit)
    return roles[unit] == "ward"
  end,
}

-- A commander would win a set piece without an order, so nothing near one is attacked but a ward.
local function nearestPrey(role, from)
  local found, commanders = {}, {}
  for _, unit in ipairs(Spring.GetTeamUnits(PLAYER)) do
    local def = defs.of(unit)
    if def.isCommander then
      commanders[#commanders + 1] = geometry.positionOf(unit)
    elseif PREY[role](unit, def) then
      found[#found + 1] = geometry.positionOf(unit)
    end
  end
  return geometry.nearest(found, from, function(point)
    return role == "attacker" or select(2, geometry.nearest(commanders, point)) > COMMANDER_REACH
  end)
end

local function legAt(body, frame)
  for _, leg in ipairs(body.legs) do
    if frame < leg.frame then
      return leg
    end
  end
end

local function send(body, frame)
  local leg = not body.isRoused and legAt(body, frame)
  if not (leg or PREY[body.role]) then
    return
  end
  local units, middle = {}, { x = 0, z = 0 }
  for _, unit in ipairs(Spring.GetTeamUnits(ENEMY)) do
    if bodyOf[unit] == body then
      local point = geometry.positionOf(unit)
      units[#units + 1] = unit
      middle.x, middle.z = middle.x + (point.x - middle.x) / #units, middle.z + (point.z - middle.z) / #units
    end
  end
  local goal = leg and onTheWay(leg.way, leg.aside) or nearestPrey(body.role, middle) or geometry.centre
  for _, unit in ipairs(units) do
    local distance = geometry.distance(geometry.positionOf(unit), goal)
    if body.legs[1] and not leg then
      Spring.GiveOrderToUnit(unit, CMD.MOVE_STATE, { MANOEUVRE }, 0)
    end
    if not leg or distance > ARRIVED then
      -- Those in front wait for the rest, unless they have met the player.
      local place = geometry.distance(middle, goal) - distance > 100 and middle or goal
      local order = defs.of(unit).isArmed and CMD.FIGHT or CMD.MOVE
      Spring.GiveOrderToUnit(unit, order, geometry.onGround(geometry.clamp(place.x, place.z)), 0)
    end
  end
end

function scenario.GameStart()
  local commander = Spring.GetTeamUnits(ENEMY)[1]
  if stage:find("paid_factory") then
    Spring.SetUnitRulesParam(Spring.GetTeamUnits(PLAYER)[1], "facplop", 0, { inlos = true })
  end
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
    for _, body in ipairs(bodies) do
      send(body, frame)
    end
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
  if roles[unit] == "ward" then
    count("wards_lost", defs.byId[defId].cost)
  elseif PREY[roles[unit]] then
    -- Or it could be picked off where it waits.
    bodyOf[unit].isRoused = true
  end
  roles[unit], bodyOf[unit], seen[unit] = nil, nil, nil
end

return scenario
