-- pace is in elmos a second and size in 16-elmo cells; see gamedata/unitdefs_post.lua.
return {
  cloakcon = {
    name = "Mason", description = "Construction bot: builds, repairs and reclaims",
    cost = 120, maxDamage = 450, pace = 57, sightDistance = 375,
    size = 2, height = 28, model = "bot",
    workerTime = 5, buildDistance = 128, buildOptions = VFS.Include("gamedata/buildlist.lua"),
  },
  cloakraid = {
    name = "Runner", description = "Raider bot: fast and frail, hunts long-ranged units and bare economy",
    cost = 65, maxDamage = 200, pace = 115.5, sightDistance = 500,
    size = 2, height = 28, model = "bot", weapon = "raider_gun",
    idleAutoHeal = 20, idleTime = 150,
  },
  cloakskirm = {
    name = "Archer", description = "Skirmisher bot: keeps its distance, but its rockets miss fast targets",
    cost = 90, maxDamage = 420, pace = 69, sightDistance = 523,
    size = 2, height = 28, model = "bot", weapon = "skirmisher_rocket",
    customParams = { keeps_distance = 1 },
  },
  cloakriot = {
    name = "Sweeper", description = "Riot bot: shreds crowds of light units up close",
    cost = 220, maxDamage = 820, pace = 51.3, sightDistance = 345,
    size = 3, height = 36, model = "heavy", weapon = "riot_gun",
    idleAutoHeal = 20, idleTime = 150,
  },
  cloakassault = {
    name = "Ram", description = "Assault bot: thick armour for breaking turrets",
    cost = 350, maxDamage = 2400, pace = 51, sightDistance = 325,
    size = 3, height = 36, model = "heavy", weapon = "assault_beam",
  },
  cloakarty = {
    name = "Lobber", description = "Artillery bot: shells buildings from beyond their reach",
    cost = 110, maxDamage = 350, pace = 48.6, sightDistance = 660,
    size = 3, height = 36, model = "heavy", weapon = "artillery_shell", avoids = "MOBILE",
  },
}
