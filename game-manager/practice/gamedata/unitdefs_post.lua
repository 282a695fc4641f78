-- Expands the short entries in units/ into the engine's fields.

local lowerKeys = VFS.Include("gamedata/system.lua").lowerkeys

local WRECK_SHARE = 0.4
local FRAMES_PER_SECOND = 30
local ELMOS_PER_CELL = 16
local SURFACE, AIR = "LAND SHIP STATIC", "GUNSHIP PLANE"
local TARGETS = { surface = SURFACE, air = AIR, all = SURFACE .. " " .. AIR }

local function addBody(def)
  local width = def.size * ELMOS_PER_CELL
  def.footprintx, def.footprintz = def.size, def.size
  def.objectname = def.model .. ".obj"
  def.script = "none.lua" -- Any name but *.cob: rules/animation.lua supplies the script.
  def.collisionvolumetype = def.pace and "cylY" or "box"
  def.collisionvolumescales = ("%d %d %d"):format(width - 4, def.height, width - 4)
  def.explodeas, def.selfdestructas = "noweapon", def.blast or "noweapon"
  def.idleautoheal, def.idletime = def.idleautoheal or 5, def.idletime or 1800
end

local function addWeapons(def)
  local targets = TARGETS[def.hits or "all"]
  def.weapons = def.weapon and { { name = def.weapon, badtargetcategory = def.avoids, onlytargetcategory = targets } }
  if def.manual then
    def.weapons[2], def.canmanualfire = { name = def.manual, onlytargetcategory = SURFACE }, true
  end
  if def.blast then
    def.kamikaze, def.kamikazedistance, def.selfdestructcountdown = true, 60, 0
  end
  def.canattack = def.weapon ~= nil or def.blast ~= nil or def.yardmap ~= nil
  def.nochasecategory = def.hits ~= "air" and AIR or nil
end

local function addLegs(def)
  def.category, def.movementclass = "MOBILE LAND", "bot" .. def.size
  def.upright, def.turnrate = true, 2200
  def.acceleration, def.brakerate = def.maxvelocity / 6, def.maxvelocity / 3
end

local function addHull(def)
  def.category, def.movementclass = "MOBILE SHIP", "boat" .. def.size
  def.floater, def.minwaterdepth, def.turnrate = true, 8, 700
  def.acceleration, def.brakerate = def.maxvelocity / 20, def.maxvelocity / 10
end

local function addRotors(def)
  def.category = "MOBILE GUNSHIP"
  def.canfly, def.hoverattack, def.collide, def.airstrafe = true, true, false, false
  def.cruisealt, def.turnrate = 100, 700
  def.acceleration, def.brakerate = 0.2, 0.25
end

local function addWings(def)
  def.category = "MOBILE PLANE"
  def.canfly, def.collide = true, false
  def.cruisealt, def.turnradius = 150, 100
  def.maxacc, def.maxrudder, def.maxelevator, def.maxaileron = 0.5, 0.012, 0.02, 0.02
end

local MOTORS = { legs = addLegs, hull = addHull, rotors = addRotors, wings = addWings }

local function addFoundation(def)
  def.category = "STATIC"
  def.maxslope = 18
  def.floater, def.maxwaterdepth = def.minwaterdepth ~= nil, not def.minwaterdepth and 0 or nil
  def.levelground = false -- Levelling would hold a builder up for a long time, with no sign of progress.
  def.activatewhenbuilt = true
  -- The engine takes any builder with a yardmap for a factory.
  if not def.builder then
    def.yardmap = (def.onvent and "g" or "o"):rep(def.size * def.size)
  end
end

local function addWreck(def)
  def.corpse = "dead"
  def.featuredefs = {
    dead = {
      description = "Wreck of " .. def.name,
      object = "wreck.obj",
      footprintx = def.size,
      footprintz = def.size,
      blocking = false,
      reclaimable = true,
      damage = def.maxdamage * 4,
      metal = def.cost * WRECK_SHARE,
      reclaimtime = def.cost * WRECK_SHARE,
    },
  }
end

for _, def in pairs(UnitDefs) do
  lowerKeys(def)
  def.buildcostmetal, def.buildcostenergy, def.buildtime = def.cost, def.cost, def.cost
  def.builder = def.workertime ~= nil
  addWeapons(def)
  addBody(def)
  addWreck(def)
  if def.pace then
    def.canmove, def.movestate, def.maxvelocity = true, 1, def.pace / FRAMES_PER_SECOND
    MOTORS[def.motor or "legs"](def)
  else
    addFoundation(def)
  end
end
