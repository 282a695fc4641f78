-- Expands the short entries in units/ into the engine's fields.

local lowerKeys = VFS.Include("gamedata/system.lua").lowerkeys

local WRECK_SHARE = 0.4
local FRAMES_PER_SECOND = 30
local ELMOS_PER_CELL = 16

local function addBody(def)
  local width = def.size * ELMOS_PER_CELL
  def.footprintx, def.footprintz = def.size, def.size
  def.objectname = def.model .. ".obj"
  def.script = "none.lua" -- Any name but *.cob: rules/animation.lua supplies the script.
  def.collisionvolumetype = def.pace and "cylY" or "box"
  def.collisionvolumescales = ("%d %d %d"):format(width - 4, def.height, width - 4)
  def.explodeas, def.selfdestructas = "noweapon", "noweapon"
  def.idleautoheal, def.idletime = def.idleautoheal or 5, def.idletime or 1800
end

local function addLegs(def)
  def.category = "MOBILE"
  def.canmove, def.upright = true, true
  def.movementclass = "bot" .. def.size
  def.maxvelocity = def.pace / FRAMES_PER_SECOND
  def.acceleration, def.brakerate = def.maxvelocity / 6, def.maxvelocity / 3
  def.turnrate = 2200
  def.movestate = 1
end

local function addFoundation(def)
  def.category = "STATIC"
  def.maxslope, def.maxwaterdepth = 18, 0
  def.levelground = false -- Levelling would hold a builder up for a long time, with no sign of progress.
  def.activatewhenbuilt = true
  -- The engine takes any builder with a yardmap for a factory.
  if not def.builder then
    def.yardmap = ("o"):rep(def.size * def.size)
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
  def.canattack = def.weapon ~= nil or def.yardmap ~= nil
  def.weapons = def.weapon and { { name = def.weapon, badtargetcategory = def.avoids } }
  addBody(def)
  addWreck(def)
  if def.pace then
    addLegs(def)
  else
    addFoundation(def)
  end
end
