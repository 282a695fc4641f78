-- Runs as a map's LuaGaia, so that it works in any game. It places the groups of the mod option `stage`, or else of the
-- file beside it, each [second team def count x z], or with two more numbers for where it fights to. A def that ends in
-- * has half its health. [second] alone takes away all but the first commanders. Team 0 never lacks metal or energy,
-- and with the option `stage_haste` its builders and factories work that many times as fast.

local SPACING = 44
local options = Spring.GetModOptions()
local haste = tonumber(options.stage_haste)

local groups, staged, scenery = {}, {}, nil
for text in (options.stage or VFS.LoadFile("LuaGaia/groups.txt") or ""):gmatch("%[(.-)%]") do
  local group = {}
  for word in text:gmatch("%S+") do
    group[#group + 1] = tonumber(word) or word
  end
  groups[#groups + 1] = group
end

local exists = {}
for _, def in pairs(UnitDefs) do
  exists[def.name] = true
end

local function place(_, team, kind, count, x, z, goalX, goalZ)
  local def, hurt = kind:match("([^*]+)(.?)")
  for n = 0, exists[def] and count - 1 or -1 do
    local radius = SPACING * math.sqrt(n)
    local atX, atZ = x + radius * math.cos(n * 2.4), z + radius * math.sin(n * 2.4)
    local unit = Spring.CreateUnit(def, atX, Spring.GetGroundHeight(atX, atZ), atZ, 0, team)
    staged[unit] = true
    if hurt ~= "" then
      Spring.SetUnitHealth(unit, Spring.GetUnitHealth(unit) / 2)
    end
    if goalX then
      Spring.GiveOrderToUnit(unit, CMD.FIGHT, { goalX, Spring.GetGroundHeight(goalX, goalZ), goalZ }, 0)
    end
  end
end

local function clear()
  for _, unit in ipairs(Spring.GetAllUnits()) do
    local params = UnitDefs[Spring.GetUnitDefID(unit)].customParams
    if staged[unit] or not (params.commtype or params.ai_start_unit) then
      Spring.DestroyUnit(unit, false, true)
    end
  end
  for _, feature in ipairs(Spring.GetAllFeatures()) do
    if not scenery[feature] then
      Spring.DestroyFeature(feature)
    end
  end
  staged = {}
end

function GameFrame(frame)
  if not scenery then
    scenery = {}
    for _, feature in ipairs(Spring.GetAllFeatures()) do
      scenery[feature] = true
    end
  end
  for _, group in ipairs(groups) do
    if frame == group[1] * Game.gameSpeed + 1 then
      (group[2] and place or clear)(unpack(group))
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
