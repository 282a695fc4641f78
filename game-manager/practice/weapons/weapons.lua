-- The counters come from range, shot speed and splash. Every weapon does the same damage to every unit.

local function weapon(damage, def)
  def.damage = { default = damage }
  def.turret = true
  -- Shots pass through friends and wrecks, so a crowd fights as well as a line.
  def.avoidFriendly, def.collideFriendly = false, false
  def.avoidFeature, def.collideFeature = false, false
  def.noSelfDamage = true
  def.impulseFactor, def.craterMult = 0, 0
  def.impactOnly = def.areaOfEffect == nil
  def.cylinderTargeting = 1 -- Height does not change the range.
  def.heightBoostFactor = 0
  return def
end

local function beam(damage, def)
  def.weaponType, def.beamTime, def.minIntensity = "BeamLaser", 1 / 30, 1
  return weapon(damage, def)
end

return {
  noweapon = weapon(0, { name = "Nothing", weaponType = "Cannon" }),
  commander_beam = beam(75, { name = "Commander beam", range = 300, reloadTime = 0.5, rgbColor = { 0, 1, 1 } }),
  turret_beam = beam(37.5, { name = "Turret beam", range = 460, reloadTime = 0.5, rgbColor = { 1, 0, 0 } }),
  raider_gun = beam(33, { name = "Light gun", range = 185, reloadTime = 1 / 3, rgbColor = { 1, 1, 0 } }),
  assault_beam = beam(330, { name = "Heavy beam", range = 280, reloadTime = 2, rgbColor = { 0.5, 0.5, 1 } }),
  riot_gun = weapon(90, {
    name = "Scatter gun", weaponType = "Cannon", range = 270, reloadTime = 0.5, weaponVelocity = 900,
    areaOfEffect = 112, edgeEffectiveness = 0.5,
  }),
  skirmisher_rocket = weapon(180, {
    name = "Unguided rocket", weaponType = "MissileLauncher", range = 455, reloadTime = 3.5,
    startVelocity = 200, weaponVelocity = 200, flightTime = 2.6, leadLimit = 110,
  }),
  artillery_shell = weapon(180, {
    name = "Slow shell", weaponType = "Cannon", range = 840, reloadTime = 6, weaponVelocity = 330,
    myGravity = 0.11, areaOfEffect = 32,
  }),
}
