-- Runs as a map's LuaGaia, so that it works in any game. It places the groups of the mod option `stage`, each
-- [second team def count x z], or with two more numbers for where it fights to. Team 0 never lacks metal or energy.
-- With `stage_haste`, its builders and factories work that many times as fast.

local SPACING = 44
local options = Spring.GetModOptions()
local haste = tonumber(options.stage_haste)

local groups = {}
for text in (options.stage or ""):gmatch("%[(.-)%]") do
  local group = {}
  for word in text:gmatch("%S+") do
    group[#group + 1] = tonumber(word) or word
  end
  groups[#groups + 1] = group
end

local function place(_, team, def, count, x, z, goalX, goalZ)
  for n = 0, count - 1 do
    local radius = SPACING * math.sqrt(n)
    local atX, atZ = x + radius * math.cos(n * 2.4), z + radius * math.sin(n * 2.4)
    local unit = Spring.CreateUnit(def, atX, Spring.GetGroundHeight(atX, atZ), atZ, 0, team)
    if goalX then
      Spring.GiveOrderToUnit(unit, CMD.FIGHT, { goalX, Spring.GetGroundHeight(goalX, goalZ), goalZ }, 0)
    end
  end
end

function GameFrame(frame)
  for _, group in ipairs(groups) do
    if frame == group[1] * Game.gameSpeed + 1 then
      place(unpack(group))
    end
  end
  Spring.SetTeamResource(0, "m", haste and 10000 or 450)
  Spring.SetTeamResource(0, "e", haste and 10000 or 450)
  if haste and frame % Game.gameSpeed == 0 then
    for _, unit in ipairs(Spring.GetTeamUnits(0)) do
      Spring.SetUnitBuildSpeed(unit, UnitDefs[Spring.GetUnitDefID(unit)].buildSpeed * haste)
    end
  end
end

Script.UpdateCallIn("GameFrame")
