-- size is in 16-elmo cells; see gamedata/unitdefs_post.lua.
return {
  staticmex = {
    name = "Extractor", description = "Draws metal from a metal spot",
    cost = 75, maxDamage = 400, sightDistance = 273,
    size = 3, height = 32, model = "block",
    buildingMask = 0, -- The one building allowed on a spot.
    customParams = { ismex = 1, pylonrange = 50 },
  },
  energysolar = {
    name = "Solar Panel", description = "Makes 2 energy a second",
    cost = 70, maxDamage = 500, sightDistance = 273,
    size = 5, height = 32, model = "panel",
    customParams = { income_energy = 2, pylonrange = 100 },
  },
  energypylon = {
    name = "Grid Mast", description = "Carries spare energy to distant extractors",
    cost = 200, maxDamage = 1000, sightDistance = 273,
    size = 3, height = 56, model = "tower",
    customParams = { pylonrange = 500 },
  },
  staticradar = {
    name = "Radar", description = "Shows distant enemies as blips",
    cost = 55, maxDamage = 80, sightDistance = 800, radarDistance = 2100,
    size = 2, height = 56, model = "tower",
    onOffable = true, energyUse = 0.8,
    customParams = { upkeep_energy = 0.8, morphto = "staticheavyradar", morphtime = 45 },
  },
  staticheavyradar = {
    name = "Long Radar", description = "Shows blips across most of a map",
    cost = 500, maxDamage = 330, sightDistance = 800, radarDistance = 4000,
    size = 2, height = 56, model = "tower",
    onOffable = true, energyUse = 3,
    customParams = { upkeep_energy = 3 },
  },
  turretlaser = {
    name = "Sentry", description = "Light turret that stops small raids",
    cost = 90, maxDamage = 785, sightDistance = 520,
    size = 2, height = 56, model = "tower", weapon = "turret_beam",
  },
  staticcon = {
    name = "Crane", description = "Construction tower: assists, repairs and reclaims nearby",
    cost = 180, maxDamage = 500, sightDistance = 380,
    size = 3, height = 56, model = "tower",
    workerTime = 10, buildDistance = 500,
  },
  factorycloak = {
    name = "Bot Works", description = "Factory for all bots",
    cost = 800, maxDamage = 4000, sightDistance = 273,
    size = 7, height = 48, model = "factory",
    yardMap = "ooooooo" .. ("occccco"):rep(6), -- Back row first; the front is open.
    canMove = true, -- Lets it pass move orders on to its units.
    moveState = 1,
    workerTime = 10,
    buildOptions = { "cloakcon", "cloakraid", "cloakskirm", "cloakriot", "cloakassault", "cloakarty" },
    customParams = { ploppable = 1 },
  },
}
