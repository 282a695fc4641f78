-- The interface of an engine that plays a replay, with outcome.lua after it: it writes down every side's units.
-- The manager fills in the capitals.

local last = tonumber("LAST_FRAME")
local EVERY = 60
-- A large game is sampled less often, as its record is.
local BYTES_PER_FRAME = 100

local file = assert(io.open("OUTPUT", "w"))
local due = 1

local function side(number)
  local metal, units = 0, {}
  for _, team in ipairs(Spring.GetTeamList(number)) do
    metal = metal + (select(4, Spring.GetTeamResources(team, "metal")) or 0)
    for _, id in ipairs(Spring.GetTeamUnits(team)) do
      local x, _, z = Spring.GetUnitPosition(id)
      if not Spring.GetUnitIsDead(id) then
        units[#units + 1] = ("[%d,%d,%d,%d]"):format(id, Spring.GetUnitDefID(id), x, z)
      end
    end
  end
  return ('{"metal":%.1f,"units":[%s]}'):format(metal, table.concat(units, ","))
end

function GameFrame(frame)
  if frame == 1 then
    Spring.SendCommands("setmaxspeed 1000", "setminspeed 1000")
  end
  if frame < due then
    return
  end
  local sides = {}
  -- The last side is Gaia's.
  for number = 0, #Spring.GetAllyTeamList() - 2 do
    sides[#sides + 1] = side(number)
  end
  local line = ('{"frame":%d,"sides":[%s]}\n'):format(frame, table.concat(sides, ","))
  file:write(line)
  file:flush()
  due = frame < last and math.min(last, frame + math.max(EVERY, #line / BYTES_PER_FRAME)) or math.huge
end

Script.UpdateCallIn("GameFrame")
