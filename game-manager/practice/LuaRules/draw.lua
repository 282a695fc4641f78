-- The unsynced half. It sends the metal spots to the AIs that run on this machine, as Zero-K does.

local function spotsAsJson()
  local spots = {}
  for i = 1, Spring.GetGameRulesParam("mex_count") do
    local function field(name)
      return Spring.GetGameRulesParam("mex_" .. name .. i)
    end
    spots[i] = ('{"x":%g,"y":%g,"z":%g,"metal":%g}'):format(field("x"), field("y"), field("z"), field("metal"))
  end
  return "[" .. table.concat(spots, ",") .. "]"
end

function GameStart()
  local message = "METAL_SPOTS:" .. spotsAsJson()
  for _, team in ipairs(Spring.GetTeamList()) do
    local _, _, host = Spring.GetAIInfo(team)
    if host == Spring.GetMyPlayerID() then
      Spring.SendSkirmishAIMessage(team, message)
    end
  end
end

Script.UpdateCallIn("GameStart")
