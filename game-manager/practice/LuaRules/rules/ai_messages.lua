-- The text messages that Zero-K takes from a Skirmish AI.
--
-- The engine delivers an AI's call to synced Lua, but only on the machine that runs the AI. So a question is answered
-- on the spot, and a request for a change goes round through the server, which also puts it into the replay.

local boxes = Require("rules/boxes")
local geometry = Require("lib/geometry")
local retreat = Require("commands/retreat")
local sides = Require("lib/sides")
local start = Require("rules/start")

local QUESTIONS = { ai_is_valid_startpos = boxes.isOwn, ai_is_valid_enemy_startpos = boxes.isEnemy }

local function answer(team, text)
  local name, x, z = text:match("^([%w_]+):([^/]+)/(.+)$")
  x, z = tonumber(x or ""), tonumber(z or "")
  if QUESTIONS[name] and x and z then
    return QUESTIONS[name](team, x, z) and "1" or "0"
  end
end

local function toggleHaven(team, text)
  local x, z = text:match("^sethaven|([^|]+)|[^|]+|([^|]+)$")
  x, z = tonumber(x or ""), tonumber(z or "")
  if x and z and geometry.isOnMap(x, z) then
    retreat.toggleHaven(team, { x = x, z = z })
  end
end

local function fromAI(team, text)
  start.chooseForAI(team, text:match("^ai_commander:(.+)$"))
  toggleHaven(team, text)
end

local function fromPlayer(team, text)
  start.chooseForPlayer(team, text:match("^customcomm:(.+)$") or "")
  toggleHaven(team, text)
end

local messages = {}

function messages.RecvSkirmishAIMessage(team, text)
  if not (text and sides.byTeam[team]) then
    return nil
  end
  if text:find("^ai_commander:") or text:find("^sethaven|") then
    Spring.SendLuaRulesMsg(("from_ai:%d:%s"):format(team, text))
  end
  return answer(team, text)
end

function messages.RecvLuaMsg(message, player)
  local aiTeam, text = message:match("^from_ai:(%d+):(.*)$")
  aiTeam = tonumber(aiTeam or "")
  if sides.byTeam[aiTeam] then
    if select(3, Spring.GetAIInfo(aiTeam)) == player then
      fromAI(aiTeam, text)
    end
    return
  end
  local _, _, isSpectator, team = Spring.GetPlayerInfo(player, false)
  if not isSpectator and sides.byTeam[team] then
    fromPlayer(team, message)
  end
end

return messages
