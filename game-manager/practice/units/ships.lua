-- pace is in elmos a second and size in 16-elmo cells; see gamedata/unitdefs_post.lua.
return {
  shipcon = {
    name = "Tender", description = "Construction ship with a long reach",
    cost = 200, maxDamage = 1400, pace = 75, sightDistance = 375,
    motor = "hull", size = 3, height = 28, model = "heavy",
    workerTime = 7.5, buildDistance = 330, buildOptions = VFS.Include("gamedata/buildlist.lua"),
  },
  shipskirm = {
    name = "Gunboat", description = "Skirmisher ship that shells the coast",
    cost = 220, maxDamage = 650, pace = 63, sightDistance = 660,
    motor = "hull", size = 3, height = 28, model = "heavy", weapon = "deck_gun", hits = "surface",
  },
}
