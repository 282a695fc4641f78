-- Mod option `scenario`: a short set piece. The first team plays it, and the last is run from here.

local defs = Require("lib/defs")
local geometry = Require("lib/geometry")
local sides = Require("lib/sides")
local spots = Require("lib/metal_spots")
local start = Require("rules/start")

local SPACING = 48
local SECOND = Game.gameSpeed
local ARMY = { cloakraid = 8, cloakskirm = 6, cloakriot = 2 }
local ARMY_ORDER = { "cloakraid", "cloakskirm", "cloakriot" }
local WAVES = { [45 * SECOND] = 4, [75 * SECOND] = 7, [105 * SECOND] = 10 }

local name = Spring.GetModOptions().scenario
local player, enemy = sides.teams[1], sides.teams[#sides.teams]
local attackers = {}

local function create(def, point, team)
  local x, y, z = unpack(geometry.onGround(point))
  return Spring.CreateUnit(defs.byName[def].id, x, y, z, 0, team)
end

-- The nth place that a bot can stand on, in a spiral around the point.
local function place(centre, n)
  repeat
    local angle, radius = n * 2.4, SPACING * math.sqrt(n) * 0.7
    local point = geometry.clamp(centre.x + radius * math.cos(angle), centre.z + radius * math.sin(angle))
    if geometry.canStand(defs.byName.cloakraid, point) then
      return point
    end
    n = n + 40
  until n > 4000
  return centre
end

local function onTheWay(share)
  local from, to = start.positions[player], start.positions[enemy]
  return geometry.towards(from, to, share * geometry.distance(from, to))
end

local function muster(team, centre, counts)
  local units = {}
  for _, def in ipairs(ARMY_ORDER) do
    for _ = 1, counts[def] or 0 do
      units[#units + 1] = create(def, place(centre, #units + 1), team)
    end
  end
  return units
end

local function attack(units)
  for _, unit in ipairs(units) do
    Spring.GiveOrderToUnit(unit, CMD.FIGHT, geometry.onGround(start.positions[player]), 0)
  end
end

local function spotsFrom(point)
  local sorted = {}
  for _, spot in ipairs(spots.list) do
    sorted[#sorted + 1] = { x = spot.x, z = spot.z, distance = geometry.distance(spot, point) }
  end
  table.sort(sorted, function(a, b)
    return a.distance < b.distance
  end)
  return sorted
end

local SETUPS = {}

function SETUPS.raid()
  local near = spotsFrom(start.positions[player])
  for i = 1, math.min(5, #near) do
    create("staticmex", near[i], player)
    create("energysolar", geometry.towards(near[i], geometry.centre, -90), player)
  end
end

function SETUPS.fight()
  muster(player, onTheWay(0.3), ARMY)
  attackers = muster(enemy, onTheWay(0.7), ARMY)
end

-- One caretaker, somewhere on the far half of the map, is all that keeps the enemy in the game.
function SETUPS.hunt()
  local commander, far = Spring.GetTeamUnits(enemy)[1], spotsFrom(start.positions[enemy])
  create("staticcon", place(far[math.random(math.ceil(#far / 2))], 9), enemy)
  Spring.DestroyUnit(commander, false, true)
  muster(player, onTheWay(0.1), { cloakraid = 6 })
end

local scenario = {}

function scenario.GameStart()
  if SETUPS[name] then
    SETUPS[name]()
  end
end

function scenario.GameFrame(frame)
  if name == "fight" and frame == 15 * SECOND then
    attack(attackers)
  elseif name == "raid" and WAVES[frame] then
    attack(muster(enemy, onTheWay(0.6), { cloakraid = WAVES[frame] }))
  end
end

return scenario
