-- Takes each team's choice of commander and position, and spawns the commanders.

local boxes = Require("rules/boxes")
local defs = Require("lib/defs")
local geometry = Require("lib/geometry")
local sides = Require("lib/sides")

local CHOOSE_IN_GAME = 2
local TEAM_SPACING = 160

local commanders, picks, isAISlot = {}, {}, {}
local started = false

for _, team in ipairs(sides.teams) do
  isAISlot[team] = select(4, Spring.GetTeamInfo(team, false))
end

local start = { positions = {} }

local function chooseCommander(team, name)
  local def = defs.byName[name]
  if def and def.isCommander and not started then
    commanders[team] = def
    Spring.SetTeamRulesParam(team, "start_unit", def.id, { allied = true })
  end
end

-- An AI that takes over a player's team has no say, as in Zero-K.
function start.chooseForAI(team, name)
  if isAISlot[team] then
    chooseCommander(team, name)
  end
end

function start.chooseForPlayer(team, name)
  chooseCommander(team, name .. "_base")
end

function start.AllowStartPosition(_, team, _, x, _, z)
  -- The server sends the origin for a team that has not chosen.
  if x ~= 0 or z ~= 0 then
    picks[team] = { x = x, z = z }
  end
  return true
end

local function wantedPosition(team)
  if Game.startPosType == CHOOSE_IN_GAME then
    return picks[team]
  end
  local x, _, z = Spring.GetTeamStartPosition(team)
  return x and { x = x, z = z }
end

-- Team-mates take the box's points in turn, and stand side by side when those run out.
local function recommendedPosition(team, seat)
  local points = boxes.ownPoints(team)
  if #points == 0 then
    return geometry.clamp(math.random(Game.mapSizeX), math.random(Game.mapSizeZ))
  end
  local round = math.floor((seat - 1) / #points)
  return geometry.towards(points[(seat - 1) % #points + 1], geometry.centre, round * TEAM_SPACING)
end

local function spawn(team, seat)
  local position = wantedPosition(team)
  if not (position and boxes.isOwn(team, position.x, position.z)) then
    position = recommendedPosition(team, seat)
  end
  position = geometry.clamp(position.x, position.z)
  start.positions[team] = position

  local def = commanders[team] or defs.byName[isAISlot[team] and "dyntrainer_assault_base" or "dyntrainer_strike_base"]
  local x, y, z = unpack(geometry.onGround(position))
  local unit = Spring.CreateUnit(def.id, x, y, z, geometry.facing(position, geometry.centre), team)
  Spring.SetUnitRulesParam(unit, "facplop", 1, { inlos = true })
end

function start.GameStart()
  started = true
  for _, side in ipairs(sides.list) do
    for seat, team in ipairs(side.teams) do
      spawn(team, seat)
    end
  end
end

return start
