-- Energy grids: finished buildings of one side link when their pylon ranges touch.

local defs = Require("lib/defs")
local geometry = Require("lib/geometry")
local mexes = Require("rules/mexes")
local sides = Require("lib/sides")

local nodes, cached = {}, {}
for _, side in ipairs(sides.list) do
  nodes[side.id] = {}
end

-- Takes everything that links to the last of `unlinked` out of that list.
local function takeGrid(unlinked)
  local grid = { energy = 0, mexes = {} }
  local open = { table.remove(unlinked) }
  while #open > 0 do
    local node = table.remove(open)
    grid.energy = grid.energy + node.def.energyIncome
    if node.def.isMex then
      table.insert(grid.mexes, mexes.yield(node.unit))
    end
    for i = #unlinked, 1, -1 do
      if geometry.distance(node, unlinked[i]) <= node.def.pylonRange + unlinked[i].def.pylonRange then
        table.insert(open, table.remove(unlinked, i))
      end
    end
  end
  return grid
end

local grid = {}

-- Each grid has `energy`, what its generators make, and `mexes`, the base yields of its extractors.
function grid.allOf(side)
  if not cached[side.id] then
    local unlinked, grids = {}, {}
    for _, node in pairs(nodes[side.id]) do
      unlinked[#unlinked + 1] = node
    end
    while #unlinked > 0 do
      grids[#grids + 1] = takeGrid(unlinked)
    end
    cached[side.id] = grids
  end
  return cached[side.id]
end

function grid.UnitFinished(unit, defId, team)
  local def, side = defs.byId[defId], sides.byTeam[team]
  if def.pylonRange and side then
    local node = geometry.positionOf(unit)
    node.unit, node.def = unit, def
    nodes[side.id][unit], cached[side.id] = node, nil
  end
end

function grid.UnitDestroyed(unit, _, team)
  local side = sides.byTeam[team]
  if side and nodes[side.id][unit] then
    nodes[side.id][unit], cached[side.id] = nil, nil
  end
end

return grid
