-- Skirmishers back away from slower enemies with a shorter range by themselves, as in Zero-K.
-- They do so when idle, fighting or attacking, and never on a move order or on hold position.

local defs = Require("lib/defs")
local geometry = Require("lib/geometry")
local orders = Require("lib/orders")
local registry = Require("commands/registry")

local CHECK_FRAMES = 10
local TOO_CLOSE = 0.88 -- Of the unit's own range.
local STEP = 90
local HOLD_POSITION = 0
local INTERRUPTIBLE = { [CMD.FIGHT] = true, [CMD.ATTACK] = true, [CMD.PATROL] = true }

local skirmishers = {}
local stepTags = {}

registry.add({
  id = orders.SKIRMISH, name = "Skirmish", tooltip = "Keep away from slower enemies with a shorter range",
  states = { "Off", "On" }, default = 1,
  takes = function(def)
    return def.keepsDistance
  end,
  set = function(unit, state)
    skirmishers[unit] = state == 1 and defs.of(unit) or nil
  end,
})

local function threatTo(unit, def)
  local enemy = Spring.GetUnitNearestEnemy(unit, def.range * TOO_CLOSE, true)
  if enemy and Spring.IsUnitInLos(enemy, Spring.GetUnitAllyTeam(unit)) then
    local enemyDef = defs.of(enemy)
    return enemyDef.isArmed and enemyDef.range < def.range * TOO_CLOSE and enemyDef.speed < def.speed and enemy
  end
end

local function keepDistance(unit, def)
  local command, _, tag = Spring.GetUnitCurrentCommand(unit)
  local isStepping = command and tag == stepTags[unit]
  if command and not isStepping and not INTERRUPTIBLE[command] then
    return
  end
  local enemy = threatTo(unit, def)
  if enemy and not isStepping and Spring.GetUnitStates(unit).movestate ~= HOLD_POSITION then
    local away = geometry.towards(geometry.positionOf(unit), geometry.positionOf(enemy), -STEP)
    orders.interrupt(unit, orders.RAW_MOVE, geometry.onGround(away))
    stepTags[unit] = select(3, Spring.GetUnitCurrentCommand(unit))
  end
end

local skirmish = {}

function skirmish.GameFrame(frame)
  if frame % CHECK_FRAMES == 0 then
    for unit, def in pairs(skirmishers) do
      if not Spring.GetUnitIsStunned(unit) then
        keepDistance(unit, def)
      end
    end
  end
end

function skirmish.UnitCreated(unit, defId)
  local def = defs.byId[defId]
  skirmishers[unit] = def.keepsDistance and def or nil
end

function skirmish.UnitDestroyed(unit)
  skirmishers[unit], stepTags[unit] = nil, nil
end

return skirmish
