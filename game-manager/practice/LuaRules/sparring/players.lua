-- Runs a Sparring opponent for each team that has one. It plays by giving ordinary orders.

local army = Require("sparring/army")
local boxes = Require("rules/boxes")
local builders = Require("sparring/builders")
local census = Require("sparring/census")
local factories = Require("sparring/factories")
local geometry = Require("lib/geometry")
local intel = Require("sparring/intel")
local levels = Require("sparring/levels")
local sides = Require("lib/sides")
local start = Require("rules/start")

local PRESSED = 1.2
local TURRET_WORTH = 120

local playing = {}

local function newPlayer(team, level)
  local home = start.positions[team]
  return {
    team = team,
    side = sides.byTeam[team],
    level = level,
    home = home,
    enemyHome = geometry.nearest(boxes.enemyPoints(team), home) or geometry.centre,
    intel = intel.new(team),
    army = army.new(level),
    jobs = {},
  }
end

local function think(player, seconds)
  player.now = seconds
  player.own = census.take(player.team)
  intel.update(player.intel, seconds)
  -- While behind in army, a careful opponent digs in and stops growing.
  local defence = player.own.armyValue * PRESSED + player.own.count.turretlaser * TURRET_WORTH
  player.isPressed = player.level.picksFights and intel.armyValue(player.intel) > defence + 100
  builders.think(player)
  factories.think(player)
  army.think(player)
end

local players = {}

function players.GameStart()
  for _, team in ipairs(sides.teams) do
    local level = levels[Spring.GetTeamLuaAI(team)]
    if level then
      playing[#playing + 1] = newPlayer(team, level)
    end
  end
end

function players.GameFrame(frame)
  for i, player in ipairs(playing) do
    -- Each thinks in a frame of its own.
    local period = player.level.thinkEvery * Game.gameSpeed
    if frame % period == i % period and not sides.isTeamDead(player.team) then
      think(player, frame / Game.gameSpeed)
    end
  end
end

function players.GameOver()
  playing = {}
end

return players
