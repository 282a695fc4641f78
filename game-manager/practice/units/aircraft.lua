-- pace is in elmos a second and size in 16-elmo cells; see gamedata/unitdefs_post.lua.
local function aircraft(motor, def)
  def.motor, def.size, def.height, def.model = motor, 2, 20, "bot"
  return def
end

local function constructor(def)
  def.workerTime, def.buildDistance, def.buildOptions = 5, 160, VFS.Include("gamedata/buildlist.lua")
  return aircraft("rotors", def)
end

return {
  gunshipcon = constructor({
    name = "Hoist", description = "Construction gunship, slow and sturdy",
    cost = 250, maxDamage = 1000, pace = 72, sightDistance = 375,
  }),
  gunshipraid = aircraft("rotors", {
    name = "Hornet", description = "Raider gunship: hovers over bare economy",
    cost = 220, maxDamage = 700, pace = 200, sightDistance = 500, weapon = "gunship_beam",
  }),
  gunshiptrans = aircraft("rotors", {
    name = "Porter", description = "Carries one light unit",
    cost = 100, maxDamage = 300, pace = 240, sightDistance = 300,
    transportCapacity = 1, transportSize = 3, transportMass = 400, releaseHeld = true, verticalSpeed = 12,
  }),
  planecon = constructor({
    name = "Lark", description = "Construction aircraft, fast and frail",
    cost = 200, maxDamage = 260, pace = 180, sightDistance = 375,
  }),
  planefighter = aircraft("wings", {
    name = "Falcon", description = "Fighter: hunts aircraft",
    cost = 150, maxDamage = 300, pace = 330, sightDistance = 600, weapon = "fighter_missile", hits = "air",
  }),
  bomberprec = aircraft("wings", {
    name = "Osprey", description = "Bomber: drops one heavy bomb, then rearms",
    cost = 300, maxDamage = 1000, pace = 234, sightDistance = 700, weapon = "guided_bomb", hits = "surface",
    customParams = { requireammo = 1, reammoseconds = 8 },
  }),
}
