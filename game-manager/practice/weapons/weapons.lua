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
  def.interceptedByShieldType = def.interceptedByShieldType or 1
  return lowerKeys(def)
end

local function beam(damage, def)
  def.weaponType, def.beamTime, def.minIntensity = "BeamLaser", 0.1, 1
  return weapon(damage, def)
end

local function missile(damage, def)
  def.weaponType, def.tracks, def.turnRate, def.flightTime = "MissileLauncher", true, 90000, 4
  def.startVelocity = def.weaponVelocity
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
  deck_gun = weapon(200, {
    name = "Deck gun", weaponType = "Cannon", range = 610, reloadTime = 3, weaponVelocity = 450, areaOfEffect = 32,
  }),
  blade = beam(200, { name = "Blade", range = 100, reloadTime = 1.4, rgbColor = { 1, 1, 1 } }),
  strider_beam = beam(250, { name = "Strider beam", range = 420, reloadTime = 0.5, rgbColor = { 1, 0.5, 0 } }),
  strider_salvo = weapon(120, {
    name = "Salvo", weaponType = "Cannon", range = 460, reloadTime = 20, weaponVelocity = 500, areaOfEffect = 200,
    burst = 20, burstRate = 0.1, commandFire = true,
  }),
  bomb_blast = weapon(900, { name = "Blast", weaponType = "Cannon", areaOfEffect = 300, edgeEffectiveness = 0.4 }),
  stun_beam = beam(1200, {
    name = "Stun beam", range = 460, reloadTime = 2.7, paralyzer = true, paralyzeTime = 4, rgbColor = { 0.5, 1, 1 },
  }),
  sky_beam = beam(21, { name = "Sky beam", range = 700, reloadTime = 0.3, rgbColor = { 0, 1, 0 } }),
  sky_cannon = beam(45, { name = "Sky cannon", range = 1000, reloadTime = 0.3, rgbColor = { 0, 1, 0 } }),
  gunship_beam = beam(24, { name = "Chin gun", range = 260, reloadTime = 0.4, rgbColor = { 1, 1, 0 } }),
  fighter_missile = missile(135, { name = "Air missile", range = 530, reloadTime = 2, weaponVelocity = 800 }),
  guided_bomb = missile(800, { name = "Guided bomb", range = 300, reloadTime = 5, weaponVelocity = 400 }),
  long_missile = weapon(6000, {
    name = "Long missile", weaponType = "StarburstLauncher", range = 72000, reloadTime = 10, areaOfEffect = 900,
    weaponVelocity = 800, weaponAcceleration = 150, weaponTimer = 4, flightTime = 60, turnRate = 20000,
    stockpile = true, stockpileTime = 90, metalPerShot = 1500, energyPerShot = 1500, commandFire = true,
    interceptedByShieldType = 0,
  }),
  dome = weapon(0, {
    name = "Dome", weaponType = "Shield", shieldRadius = 350, shieldPower = 3600, shieldPowerRegen = 50,
    shieldInterceptType = 1, smartShield = true,
  }),
}
