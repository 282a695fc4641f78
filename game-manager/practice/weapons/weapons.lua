-- The counters come from range, shot speed and splash. Only the heavy beam has a bonus, against turrets.

-- The engine's post-processing reads lower-case keys only, and makes a cannon of any weapon with none.
local lowerKeys = VFS.Include("gamedata/system.lua").lowerkeys

local function weapon(damage, def)
  def.damage = type(damage) == "table" and damage or { default = damage }
  def.turret = true
  -- Shots pass through friends and wrecks, so a crowd fights as well as a line.
  def.avoidFriendly, def.collideFriendly = false, false
  def.avoidFeature, def.collideFeature = false, false
  def.noSelfDamage = true
  def.impulseFactor, def.craterMult = 0, 0
  def.impactOnly = def.areaOfEffect == nil
  def.cylinderTargeting = 1 -- Height does not change the range.
  def.heightBoostFactor = 0
  return lowerKeys(def)
end

local function beam(damage, def)
  def.weaponType, def.beamTime, def.minIntensity = "BeamLaser", 0.1, 1
  return weapon(damage, def)
end

return {
  noweapon = weapon(0, { name = "Nothing", weaponType = "Cannon" }),
  commander_beam = beam(75, { name = "Commander beam", range = 300, reloadTime = 0.5, rgbColor = { 0, 1, 1 } }),
  turret_beam = beam(27, { name = "Turret beam", range = 460, reloadTime = 0.5, rgbColor = { 1, 0, 0 } }),
  raider_gun = beam(56, { name = "Light gun", range = 185, reloadTime = 0.4, rgbColor = { 1, 1, 0 } }),
  assault_beam = beam({ default = 110, turret = 440 }, {
    name = "Heavy beam", range = 280, reloadTime = 0.8, rgbColor = { 0.5, 0.5, 1 },
  }),
  riot_gun = weapon(75, {
    name = "Scatter gun", weaponType = "Cannon", range = 270, reloadTime = 0.5, weaponVelocity = 900,
    areaOfEffect = 96, edgeEffectiveness = 0.5,
  }),
  skirmisher_rocket = weapon(180, {
    name = "Unguided rocket", weaponType = "MissileLauncher", range = 455, reloadTime = 4.5,
    startVelocity = 200, weaponVelocity = 200, flightTime = 2.6, leadLimit = 110,
  }),
  artillery_shell = weapon(180, {
    name = "Slow shell", weaponType = "Cannon", range = 840, reloadTime = 6, weaponVelocity = 330,
    myGravity = 0.11, areaOfEffect = 32,
  }),
}
