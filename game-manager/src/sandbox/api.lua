-- A script's world, as api.txt describes it. Returns the script's globals, and the manager's entry points.

local host = ...

local LONGEST_SEARCH = 16384
local MOST_MOVED = 100000

-- The time budget is checked between calls, so these may not be given work without end.
for _, name in ipairs({ "find", "match", "gmatch", "gsub", "split" }) do
  local search = string[name]
  rawset(string, name, function(text, ...)
    if type(text) == "string" and #text > LONGEST_SEARCH then
      error(("string.%s takes at most %d bytes"):format(name, LONGEST_SEARCH))
    end
    return search(text, ...)
  end)
end
local sort, move = table.sort, rawget(table, "move")
rawset(table, "sort", function(list, before)
  return sort(list, function(a, b)
    if before then
      return before(a, b)
    end
    return a < b
  end)
end)
rawset(table, "move", function(from, first, last, ...)
  assert(last - first < MOST_MOVED, "table.move was given too long a range")
  return move(from, first, last, ...)
end)
math.randomseed(1)

local function point(place)
  if type(place) ~= "table" or type(place.x) ~= "number" or type(place.z) ~= "number" then
    error("a position is a unit or a table with x and z, not this " .. type(place))
  end
  return place.x, place.z
end

local function distance(a, b)
  local ax, az = point(a)
  local bx, bz = point(b)
  return math.sqrt((ax - bx) * (ax - bx) + (az - bz) * (az - bz))
end

local function towards(from, to, length)
  local gap = distance(from, to)
  local share = gap > 0 and length / gap or 0
  return { x = from.x + (to.x - from.x) * share, z = from.z + (to.z - from.z) * share }
end

local Unit, Group = {}, {}
Group.__index = Group

function Unit:move(to)
  host.order("move", self.id, point(to))
end

function Unit:fight(to)
  host.order("fight", self.id, point(to))
end

function Unit:attack(enemy)
  host.order("attack", self.id, type(enemy) == "table" and enemy.id or enemy, 0)
end

function Unit:stop()
  host.order("stop", self.id, 0, 0)
end

for verb, order in pairs(Unit) do
  Group[verb] = function(self, ...)
    for _, unit in ipairs(self) do
      order(unit, ...)
    end
  end
end

local function matches(unit, test)
  if type(test) == "function" then
    return test(unit)
  end
  return test == nil or unit.name == test or unit.role == test or unit.squad == test or unit.owner == test
    or (test == "army" and unit.army) or (test == "idle" and unit.doing == "idle") or unit.movement == test
    or (unit.states ~= nil and table.find(unit.states, test) ~= nil)
end

function Group:where(test)
  local chosen = {}
  for _, unit in ipairs(self) do
    if matches(unit, test) then
      chosen[#chosen + 1] = unit
    end
  end
  return setmetatable(chosen, Group)
end

function Group:closer_than(radius, place)
  return self:where(function(unit)
    return distance(unit, place) < radius
  end)
end

function Group:closest_to(place)
  local closest, least, x, z = nil, math.huge, point(place)
  for index = 1, #self do
    local unit = self[index]
    local square = (unit.x - x) * (unit.x - x) + (unit.z - z) * (unit.z - z)
    if square < least then
      closest, least = unit, square
    end
  end
  return closest, math.sqrt(least)
end

local function sum(group, field)
  local total = 0
  for _, unit in ipairs(group) do
    total = total + unit[field]
  end
  return total
end

function Group:centre()
  return self[1] and { x = sum(self, "x") / #self, z = sum(self, "z") / #self }
end

function Group:value()
  return sum(self, "cost")
end

function Group:ids()
  local ids = {}
  for index, unit in ipairs(self) do
    ids[index] = unit.id
  end
  return ids
end

-- What all units of a kind share is in their metatable, so that a tick copies only what changes.
local kinds = {}
local function kindOf(def)
  if not kinds[def] then
    local facts = host.kind(def)
      or {
        name = "unknown", role = "unknown", movement = "unknown", army = false,
        cost = 0, max_health = 0, speed = 0, range = 0, dps = 0, air_dps = 0,
      }
    kinds[def] = { __index = setmetatable(facts, { __index = Unit }) }
  end
  return kinds[def]
end

local seen = {}
local function look(part)
  if not seen[part] then
    seen[part] = setmetatable(host.look(part), Group)
    for _, unit in ipairs(part == "spots" and {} or seen[part]) do
      setmetatable(unit, kindOf(unit.def or -1))
    end
  end
  return seen[part]
end

local function enemies(remembered, test)
  return look("enemies"):where(function(enemy)
    return enemy.remembered == remembered and matches(enemy, test)
  end)
end

-- In a command, a unit stands for its id and a group for its ids.
local function plain(fields)
  local copy = {}
  for key, value in pairs(fields) do
    local meta = type(value) == "table" and getmetatable(value)
    if meta == Group then
      copy[key] = value:ids()
    elseif meta then
      copy[key] = value.id
    else
      copy[key] = type(value) == "table" and value.owner and value.name or value
    end
  end
  return copy
end

local function speaker(verb)
  return function(...)
    local words = {}
    for index = 1, select("#", ...) do
      words[index] = tostring((select(index, ...)))
    end
    host.say(verb, table.concat(words, " "))
  end
end

local game = {}
local globals = {
  math = math, string = string, table = table,
  assert = assert, error = error, ipairs = ipairs, next = next, pairs = pairs, pcall = pcall, select = select,
  setmetatable = setmetatable, tonumber = tonumber, tostring = tostring, type = type, unpack = unpack,
  state = {}, game = game, distance = distance, towards = towards,
  note = speaker("note"), wake = speaker("wake"), print = speaker("print"),
}

function globals.units(test)
  return look("units"):where(function(unit)
    return unit.finished and matches(unit, test)
  end)
end

function globals.unit(id)
  for _, unit in ipairs(look("units")) do
    if unit.id == id then
      return unit
    end
  end
  return nil
end

function globals.enemies(test)
  return enemies(false, test)
end

function globals.remembered(test)
  return enemies(true, test)
end

function globals.spots(test)
  return look("spots"):where(test)
end

function globals.command(fields)
  host.command(plain(fields))
end

local function begin()
  local frame, size, base, enemyBase, economy = unpack(host.look("game"))
  seen = {}
  game.frame, game.time, game.width, game.height = frame, frame / 30, size.x, size.z
  game.base, game.enemy_base, game.metal, game.energy = base, enemyBase, economy.metal, economy.energy
end

local function hasHandlers()
  return globals.on_tick ~= nil or globals.on_event ~= nil
end

local api = {}

function api.load(topLevel, saved)
  begin()
  topLevel()
  if type(saved) == "table" and type(globals.state) == "table" then
    -- In place, since the script may have its own name for the table.
    for key in pairs(globals.state) do
      globals.state[key] = nil
    end
    for key, value in pairs(saved) do
      globals.state[key] = value
    end
  elseif saved ~= nil then
    globals.state = saved
  end
  return hasHandlers()
end

function api.tick()
  begin()
  for _, event in ipairs(globals.on_event and host.look("events") or {}) do
    if globals.on_event then
      globals.on_event(event)
    end
  end
  if globals.on_tick then
    globals.on_tick()
  end
  return hasHandlers()
end

-- The line of an error is noted while the stack still stands, since not every error has a traceback.
local function blaming(entry)
  return function(...)
    local ok, outcome = xpcall(entry, host.blame, ...)
    return not ok and error(outcome, 0) or outcome
  end
end

return globals, { load = blaming(api.load), tick = blaming(api.tick) }
