-- Reads the start boxes, deals them to the sides and publishes them.

local sides = Require("lib/sides")

local MAP_FILE = "mapconfig/map_startboxes.lua"
local STRIP_DEPTH = 0.2

local function strip(left, top, right, bottom)
  left, right, top, bottom = left * Game.mapSizeX, right * Game.mapSizeX, top * Game.mapSizeZ, bottom * Game.mapSizeZ
  return {
    boxes = { { { left, top }, { left, bottom }, { right, bottom }, { right, top } } },
    startpoints = { { (left + right) / 2, (top + bottom) / 2 } },
  }
end

local function edgeStrips()
  if Game.mapSizeZ > Game.mapSizeX then
    return { [0] = strip(0, 0, 1, STRIP_DEPTH), strip(0, 1 - STRIP_DEPTH, 1, 1) }
  end
  return { [0] = strip(0, 0, STRIP_DEPTH, 1), strip(1 - STRIP_DEPTH, 0, 1, 1) }
end

local function readBoxes()
  if not VFS.FileExists(MAP_FILE) then
    return edgeStrips()
  end
  -- Maps made for Zero-K may ask how many sides play.
  local function sideCount()
    return #sides.list
  end
  local spring = setmetatable({ Utilities = { GetTeamCount = sideCount } }, { __index = Spring })
  local env = setmetatable({ GetTeamCount = sideCount, Spring = spring }, { __index = _G })
  local ok, config = pcall(VFS.Include, MAP_FILE, env)
  if ok and type(config) == "table" and config[0] then
    return config
  end
  Spring.Log("boxes", "warning", "cannot use " .. MAP_FILE .. ", taking edge strips: " .. tostring(config))
  return edgeStrips()
end

local function publish(id, box)
  Spring.SetGameRulesParam("startbox_n_" .. id, #box.boxes)
  for i, polygon in ipairs(box.boxes) do
    Spring.SetGameRulesParam(("startbox_polygon_%d_%d"):format(id, i), #polygon)
    for j, corner in ipairs(polygon) do
      Spring.SetGameRulesParam(("startbox_polygon_x_%d_%d_%d"):format(id, i, j), corner[1])
      Spring.SetGameRulesParam(("startbox_polygon_z_%d_%d_%d"):format(id, i, j), corner[2])
    end
  end
  Spring.SetGameRulesParam("startpos_n_" .. id, #box.startpoints)
  for i, point in ipairs(box.startpoints) do
    Spring.SetGameRulesParam(("startpos_x_%d_%d"):format(id, i), point[1])
    Spring.SetGameRulesParam(("startpos_z_%d_%d"):format(id, i), point[2])
  end
end

-- Box ids by side id. With more sides than boxes, some get none and may start anywhere.
local function deal(config)
  local undealt, dealt = {}, {}
  for id = 0, #config do
    undealt[id + 1] = id
  end
  for _, side in ipairs(sides.list) do
    if Spring.GetModOptions().shuffle == "off" then
      dealt[side.id] = config[side.id] and side.id
    elseif #undealt > 0 then
      dealt[side.id] = table.remove(undealt, math.random(#undealt))
    end
  end
  return dealt
end

-- Even-odd rule: count the edges that a ray to the east crosses.
local function inPolygon(polygon, x, z)
  local inside, a = false, polygon[#polygon]
  for _, b in ipairs(polygon) do
    if (a[2] > z) ~= (b[2] > z) and x < a[1] + (z - a[2]) / (b[2] - a[2]) * (b[1] - a[1]) then
      inside = not inside
    end
    a = b
  end
  return inside
end

local function inBox(box, x, z)
  for _, polygon in ipairs(box.boxes) do
    if inPolygon(polygon, x, z) then
      return true
    end
  end
  return false
end

local function addStartPoints(points, box)
  for _, point in ipairs(box.startpoints) do
    points[#points + 1] = { x = point[1], z = point[2] }
  end
  return points
end

local config = readBoxes()
local dealt = deal(config)

Spring.SetGameRulesParam("startbox_max_n", #config)
Spring.SetGameRulesParam("startbox_recommended_startpos", 1)
for id = 0, #config do
  publish(id, config[id])
end
for _, team in ipairs(sides.teams) do
  Spring.SetTeamRulesParam(team, "start_box_id", dealt[sides.byTeam[team].id], { allied = true })
end

local function ownBox(team)
  return config[dealt[sides.byTeam[team].id]]
end

local boxes = {}

function boxes.isOwn(team, x, z)
  local box = ownBox(team)
  return not box or inBox(box, x, z)
end

-- Any other box counts, taken or not, so that the answer does not give the deal away.
function boxes.isEnemy(team, x, z)
  for id = 0, #config do
    if config[id] ~= ownBox(team) and inBox(config[id], x, z) then
      return true
    end
  end
  return false
end

function boxes.ownPoints(team)
  local box = ownBox(team)
  return box and addStartPoints({}, box) or {}
end

function boxes.enemyPoints(team)
  local points = {}
  for id = 0, #config do
    if config[id] ~= ownBox(team) then
      addStartPoints(points, config[id])
    end
  end
  return points
end

return boxes
