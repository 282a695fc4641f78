-- Retreat: a damaged unit walks to the nearest haven, waits there until it is whole, then takes up its orders again.

local geometry = Require("lib/geometry")
local orders = Require("lib/orders")
local registry = Require("commands/registry")
local sides = Require("lib/sides")

local HAVEN_RADIUS = 160
local THRESHOLDS = { 0.3, 0.65, 0.99 }
local CHECK_FRAMES = 15
local ALLIED = { allied = true }

local havens, thresholds = {}, {}
local retreating = {} -- The tags of the orders that the retreat added.

local function publishHavens(team)
  Spring.SetTeamRulesParam(team, "haven_count", #havens[team], ALLIED)
  for i, haven in ipairs(havens[team]) do
    Spring.SetTeamRulesParam(team, "haven_x" .. i, haven.x, ALLIED)
    Spring.SetTeamRulesParam(team, "haven_z" .. i, haven.z, ALLIED)
  end
end

Spring.SetGameRulesParam("retreatZoneRadius", HAVEN_RADIUS)
for _, team in ipairs(sides.teams) do
  havens[team] = {}
  publishHavens(team)
end

local function beginRetreat(unit)
  local haven = geometry.nearest(havens[Spring.GetUnitTeam(unit)] or {}, geometry.positionOf(unit))
  if haven then
    local place = geometry.towards(haven, geometry.positionOf(unit), HAVEN_RADIUS / 2)
    orders.interrupt(unit, CMD.WAIT, {})
    local _, _, waitTag = Spring.GetUnitCurrentCommand(unit)
    orders.interrupt(unit, orders.RAW_MOVE, geometry.onGround(place))
    local _, _, moveTag = Spring.GetUnitCurrentCommand(unit)
    retreating[unit] = { waitTag, moveTag }
    Spring.SetUnitRulesParam(unit, "retreat", 1, ALLIED)
  end
end

local function endRetreat(unit)
  if retreating[unit] then
    Spring.GiveOrderToUnit(unit, CMD.REMOVE, retreating[unit], 0)
    Spring.SetUnitRulesParam(unit, "retreat", 0, ALLIED)
    retreating[unit] = nil
  end
end

registry.add({
  id = orders.RETREAT, name = "Retreat", tooltip = "Walk to a haven below this much health",
  states = { "Never", "30%", "65%", "99%" }, default = 0,
  takes = function(def)
    return def.isMobile
  end,
  set = function(unit, state)
    thresholds[unit] = THRESHOLDS[state]
    Spring.SetUnitRulesParam(unit, "retreatState", state, ALLIED)
    if state == 0 then
      endRetreat(unit)
    end
  end,
})

local retreat = {}

-- A point inside a haven removes it; any other point makes one.
function retreat.toggleHaven(team, point)
  local kept = {}
  for _, haven in ipairs(havens[team]) do
    if geometry.distance(haven, point) >= HAVEN_RADIUS then
      kept[#kept + 1] = haven
    end
  end
  if #kept == #havens[team] then
    kept[#kept + 1] = point
  end
  havens[team] = kept
  publishHavens(team)
end

function retreat.GameFrame(frame)
  if frame % CHECK_FRAMES ~= 0 then
    return
  end
  for unit, threshold in pairs(thresholds) do
    local health, maxHealth, _, _, progress = Spring.GetUnitHealth(unit)
    if health >= maxHealth then
      endRetreat(unit)
    elseif health < threshold * maxHealth and progress >= 1 then
      -- A new order overrides a retreat until it is done.
      if not (retreating[unit] and Spring.GetUnitCurrentCommand(unit)) then
        beginRetreat(unit)
      end
    end
  end
end

function retreat.UnitDestroyed(unit)
  thresholds[unit], retreating[unit] = nil, nil
end

return retreat
