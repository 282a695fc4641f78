
-- Once the last frame is over, this writes down who has won, and all that the first team's score is made of.

local PLAYER = 0
local decision, hasWritten = "null", false

local function quoted(text)
  return '"' .. tostring(text):gsub('[%c"\\\128-\255]', " ") .. '"'
end

local function object(fields, show)
  local parts = {}
  for key, value in pairs(fields) do
    local shown = show(value)
    parts[#parts + 1] = shown and quoted(key) .. ":" .. shown
  end
  return "{" .. table.concat(parts, ",") .. "}"
end

local function number(value)
  return type(value) == "number" and value - value == 0 and ("%.9f"):format(value) or nil
end

local function finishedUnits()
  local defs = {}
  for _, id in ipairs(Spring.GetTeamUnits(PLAYER)) do
    if not Spring.GetUnitIsDead(id) and not select(3, Spring.GetUnitIsStunned(id)) then
      local def = UnitDefs[Spring.GetUnitDefID(id)]
      defs[#defs + 1] = ('{"name":%s,"cost":%s,"speed":%s,"build_power":%s,"params":%s}'):format(
        quoted(def.name), number(def.metalCost), number(def.speed), number(def.buildSpeed),
        object(def.customParams, quoted))
    end
  end
  return table.concat(defs, ",")
end

local function checksum(archive)
  return quoted(select(2, VFS.GetArchiveChecksum(archive)))
end

function GameOver(winners)
  -- An engine that is only told to quit names none.
  if #winners > 0 then
    decision = ('{"frame":%d,"winners":[%s]}'):format(Spring.GetGameFrame(), table.concat(winners, ","))
  end
end

function Update()
  if Spring.GetGameFrame() >= last and not hasWritten then
    hasWritten = true
    file:write(('{"decision":%s,"params":%s,"finished":[%s],"checksums":[%s,%s]}\n'):format(
      decision, object(Spring.GetTeamRulesParams(PLAYER), number), finishedUnits(),
      checksum(Game.mapName), checksum("GAME_NAME")))
    file:flush()
  end
end

Script.UpdateCallIn("GameOver")
Script.UpdateCallIn("Update")
