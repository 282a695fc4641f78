-- Runs as a map's LuaGaia. It plays each fight of the file beside it on a field of its own, writes how it ended to the
-- log, and ends the game after the last. A line of the file is two armies, as in "cloakraid:4 cloakriot:1 | vehraid:6".

local COLUMNS, ROWS = 2, 3
local GAP = 1100
-- Half the size of a field. Units are kept inside, or a chase would end in the next fight.
local LENGTH, WIDTH = 1300, 650
local SPACING = 30
local LONGEST = 120 * Game.gameSpeed
local EVERY = 15

local defs = {}
for _, def in pairs(UnitDefs) do
  defs[def.name] = def
end

local fights, fields, begun, ended = {}, {}, 0, 0
for line in VFS.LoadFile("LuaGaia/fights.txt"):gmatch("[^\n]+") do
  local armies = {}
  for text in line:gmatch("[^|]+") do
    local army = {}
    for name, count in text:gmatch("(%S+):(%d+)") do
      for _ = 1, tonumber(count) do
        army[#army + 1] = name
      end
    end
    armies[#armies + 1] = army
  end
  fights[#fights + 1] = armies
end

for index = 0, COLUMNS * ROWS - 1 do
  fields[index + 1] = {
    x = (index % COLUMNS + 0.5) * Game.mapSizeX / COLUMNS,
    z = (math.floor(index / COLUMNS) + 0.5) * Game.mapSizeZ / ROWS,
  }
end

-- Armies mostly meet within each other's radar.
local function place(name, x, z, team)
  local unit = Spring.CreateUnit(name, x, Spring.GetGroundHeight(x, z), z, team == 0 and 1 or 3, team)
  local watcher = select(6, Spring.GetTeamInfo(1 - team))
  Spring.SetUnitLosMask(unit, watcher, { radar = true })
  Spring.SetUnitLosState(unit, watcher, { radar = true })
  local shield = WeaponDefs[defs[name].shieldWeaponDef or -1]
  if shield then
    Spring.SetUnitShieldState(unit, -1, true, shield.shieldPower)
  end
  return unit
end

local function begin(field, frame)
  begun = begun + 1
  field.number, field.since, field.firstHit, field.units = begun, frame, nil, {}
  for team = 0, 1 do
    local army, area = fights[begun][team + 1], 0
    for left = #army, 1, -1 do
      local name = table.remove(army, (left * left * 31 + begun * 17) % 101 % left + 1)
      local def = defs[name]
      area = area + (def.xsize * 4 + SPACING / 2) ^ 2
      local radius, turn = math.sqrt(area), left * 2.4
      local x = field.x + (team - 0.5) * GAP + radius * math.cos(turn)
      field.units[place(name, x, field.z + radius * math.sin(turn), team)] = def
    end
  end
end

local function confine(field, unit)
  local x, y, z = Spring.GetUnitPosition(unit)
  local insideX = math.max(field.x - LENGTH, math.min(field.x + LENGTH, x))
  local insideZ = math.max(field.z - WIDTH, math.min(field.z + WIDTH, z))
  if insideX ~= x or insideZ ~= z then
    Spring.SetUnitPosition(unit, insideX, y, insideZ)
  end
  return insideX, insideZ
end

local function survey(field, frame)
  local sides = { [0] = { metal = 0 }, [1] = { metal = 0 } }
  for unit, def in pairs(field.units) do
    local health, full, stun = Spring.GetUnitHealth(unit)
    if health and health > 0 and not Spring.GetUnitIsDead(unit) then
      local side, x, z = sides[Spring.GetUnitTeam(unit)], confine(field, unit)
      side.metal, side[#side + 1] = side.metal + def.metalCost, { id = unit, x = x, z = z, moves = def.speed > 0 }
      field.firstHit = field.firstHit or ((health < full or stun > 0) and frame or nil)
    else
      field.units[unit] = nil
    end
  end
  return sides
end

-- Each goes for the nearest enemy, and is left alone while that stays near where it was sent.
local sentTo = {}
local function urge(units, enemies)
  for _, unit in ipairs(units) do
    local nearest, least = nil, math.huge
    for _, enemy in ipairs(enemies) do
      local gap = (enemy.x - unit.x) ^ 2 + (enemy.z - unit.z) ^ 2
      if gap < least then
        nearest, least = enemy, gap
      end
    end
    local last = sentTo[unit.id]
    local isStale = not last or (last.x - nearest.x) ^ 2 + (last.z - nearest.z) ^ 2 > 250 ^ 2
    if unit.moves and (isStale or not Spring.GetUnitCurrentCommand(unit.id)) then
      sentTo[unit.id] = nearest
      local height = Spring.GetGroundHeight(nearest.x, nearest.z)
      Spring.GiveOrderToUnit(unit.id, CMD.FIGHT, { nearest.x, height, nearest.z }, 0)
    end
  end
end

local function finish(field, sides, frame)
  local seconds = (frame - (field.firstHit or frame)) / Game.gameSpeed
  Spring.Echo(("FIGHT %d %d %d %d"):format(field.number, sides[0].metal, sides[1].metal, seconds))
  for unit in pairs(field.units) do
    sentTo[unit] = nil
    Spring.DestroyUnit(unit, false, true)
  end
  -- Fires burn out and the last shells land before the next fight.
  field.units, field.rests, ended = nil, frame + 6 * Game.gameSpeed, ended + 1
end

local function tidy(field)
  local width, depth = Game.mapSizeX / COLUMNS / 2, Game.mapSizeZ / ROWS / 2
  local left, top, right, bottom = field.x - width, field.z - depth, field.x + width, field.z + depth
  for _, feature in ipairs(Spring.GetFeaturesInRectangle(left, top, right, bottom)) do
    Spring.DestroyFeature(feature)
  end
  for _, unit in ipairs(Spring.GetUnitsInRectangle(left, top, right, bottom)) do
    if not Spring.GetUnitNeutral(unit) and UnitDefs[Spring.GetUnitDefID(unit)].speed == 0 then
      Spring.DestroyUnit(unit, false, true)
    end
  end
end

local function sideline()
  for _, unit in ipairs(Spring.GetAllUnits()) do
    local corner = Spring.GetUnitTeam(unit) == 0 and 40 or Game.mapSizeX - 40
    Spring.SetUnitPosition(unit, corner, corner)
    Spring.SetUnitNeutral(unit, true)
    Spring.GiveOrderToUnit(unit, CMD.FIRE_STATE, { 0 }, 0)
    Spring.GiveOrderToUnit(unit, CMD.MOVE_STATE, { 0 }, 0)
  end
end

local isTeamZeroLed = Spring.GetModOptions().fights_led

function GameFrame(frame)
  for team = 0, 1 do
    Spring.SetTeamResource(team, "e", 450)
  end
  if frame == 4 * EVERY then
    sideline()
  elseif frame > 4 * EVERY and frame % EVERY == 0 then
    for _, field in ipairs(fields) do
      local sides = field.units and survey(field, frame)
      if not sides then
        if begun < #fights and frame >= (field.rests or 0) then
          tidy(field)
          begin(field, frame)
        end
      elseif #sides[0] == 0 or #sides[1] == 0 or frame - field.since >= LONGEST then
        finish(field, sides, frame)
      elseif (frame - field.since) % (2 * EVERY) == EVERY then
        urge(isTeamZeroLed and {} or sides[0], sides[1])
        urge(sides[1], sides[0])
      end
    end
    for _, unit in ipairs(ended == #fights and Spring.GetTeamUnits(1) or {}) do
      Spring.DestroyUnit(unit, false, true)
    end
  end
end

Script.UpdateCallIn("GameFrame")
