-- Finds the map's metal spots. `list` is empty and `everywhere` true where metal does not lie in spots.

local geometry = Require("lib/geometry")

local CELL = 16
local YIELD_PER_UNIT = 0.001
local LEAST_YIELD = 0.2
local FEWEST_SPOTS = 6
local DEFAULT_YIELD = 2
local LAYOUT_FILE = "mapconfig/map_metal_layout.lua"

local columns, rows = Game.mapSizeX / CELL, Game.mapSizeZ / CELL
local radius = Game.extractorRadius

-- What an extractor would draw here. It stands on the middle of a cell.
local function spotAt(x, z)
  local column, row = math.floor(x / CELL), math.floor(z / CELL)
  local reach, sum = math.ceil(radius / CELL), 0
  for c = math.max(0, column - reach), math.min(columns - 1, column + reach) do
    for r = math.max(0, row - reach), math.min(rows - 1, row + reach) do
      if ((c - column) ^ 2 + (r - row) ^ 2) * CELL * CELL < radius * radius then
        sum = sum + Spring.GetMetalAmount(c, r)
      end
    end
  end
  return { x = (column + 0.5) * CELL, z = (row + 0.5) * CELL, metal = sum * YIELD_PER_UNIT }
end

-- Flood-fills one patch of metal and returns the spot in the middle of its bounds.
local function fillPatch(column, row, visited)
  local left, right, top, bottom = column, column, row, row
  local open = { row * columns + column }
  visited[open[1]] = true
  while #open > 0 do
    local cell = table.remove(open)
    local c, r = cell % columns, math.floor(cell / columns)
    left, right, top, bottom = math.min(left, c), math.max(right, c), math.min(top, r), math.max(bottom, r)
    for nc = math.max(0, c - 1), math.min(columns - 1, c + 1) do
      for nr = math.max(0, r - 1), math.min(rows - 1, r + 1) do
        local neighbour = nr * columns + nc
        if not visited[neighbour] and Spring.GetMetalAmount(nc, nr) > 0 then
          visited[neighbour] = true
          open[#open + 1] = neighbour
        end
      end
    end
  end
  return spotAt((left + right + 1) * CELL / 2, (top + bottom + 1) * CELL / 2)
end

-- Patches that one extractor covers count as one spot.
local function addOrMerge(spots, spot)
  local other, distance = geometry.nearest(spots, spot)
  if distance < 2 * radius then
    local between = spotAt((spot.x + other.x) / 2, (spot.z + other.z) / 2)
    if distance < 1.3 * radius or between.metal > 0.95 * (spot.metal + other.metal) then
      other.x, other.z, other.metal = between.x, between.z, between.metal
      return
    end
  end
  spots[#spots + 1] = spot
end

local function fromMetalMap()
  local spots, visited = {}, {}
  for row = 0, rows - 1 do
    for column = 0, columns - 1 do
      if Spring.GetMetalAmount(column, row) > 0 and not visited[row * columns + column] then
        addOrMerge(spots, fillPatch(column, row, visited))
      end
    end
  end
  return #spots >= FEWEST_SPOTS and spots or {}
end

local function fromLayout(layout)
  local spots = {}
  for i, entry in ipairs(layout.spots) do
    local spot = spotAt(entry.x, entry.z)
    spot.metal = entry.metal or layout.metalValueOverride or (spot.metal > 0 and spot.metal or DEFAULT_YIELD)
    spots[i] = spot
  end
  return spots
end

local layout = VFS.FileExists(LAYOUT_FILE) and VFS.Include(LAYOUT_FILE)
local list = {}
for _, spot in ipairs(layout and layout.spots and fromLayout(layout) or fromMetalMap()) do
  if spot.metal > LEAST_YIELD then
    spot.y = Spring.GetGroundHeight(spot.x, spot.z)
    list[#list + 1] = spot
  end
end

return { list = list, everywhere = #list == 0, at = spotAt }
