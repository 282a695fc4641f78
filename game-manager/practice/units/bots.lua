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
    size = 2, height = 28, model = "bot", weapon = "skirmisher_rocket", hits = "surface",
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
    size = 3, height = 36, model = "heavy", weapon = "artillery_shell", hits = "surface", avoids = "MOBILE",
  },
  cloakaa = {
    name = "Fowler", description = "Anti-air bot: shoots only at aircraft",
    cost = 150, maxDamage = 550, pace = 87, sightDistance = 660,
    size = 2, height = 28, model = "bot", weapon = "sky_beam", hits = "air",
  },
  cloakheavyraid = {
    name = "Prowler", description = "Raider bot that stays cloaked until it strikes",
    cost = 250, maxDamage = 820, pace = 90, sightDistance = 425,
    size = 2, height = 28, model = "bot", weapon = "blade", hits = "surface",
    canCloak = true, initCloaked = true, minCloakDistance = 75,
  },
  cloakbomb = {
    name = "Tick", description = "Cloaked bomb that runs into a crowd",
    cost = 120, maxDamage = 50, pace = 126, sightDistance = 240,
    size = 2, height = 20, model = "bot", blast = "bomb_blast",
    canCloak = true, initCloaked = true, minCloakDistance = 75,
  },
  striderdante = {
    name = "Colossus", description = "Assault strider with a salvo that is fired by hand",
    cost = 3500, maxDamage = 11000, pace = 52, sightDistance = 600,
    size = 4, height = 64, model = "heavy", weapon = "strider_beam", manual = "strider_salvo",
  },
}
