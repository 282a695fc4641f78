-- size is in 16-elmo cells; see gamedata/unitdefs_post.lua.
local function factory(def)
  def.cost, def.maxDamage, def.sightDistance, def.workerTime = 800, 4000, 273, 10
  def.size, def.height, def.model = 7, 48, "factory"
  def.yardMap = "ooooooo" .. ("occccco"):rep(6) -- Back row first; the front is open.
  def.canMove, def.moveState = true, 1 -- Lets it pass move orders on to its units.
  def.customParams = { ploppable = 1, ispad = def.isPad }
  return def
end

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
  energygeo = {
    name = "Steam Plant", description = "Makes 25 energy a second, on a vent",
    cost = 500, maxDamage = 1750, sightDistance = 273,
    size = 5, height = 32, model = "panel", onVent = true,
    customParams = { income_energy = 25, pylonrange = 150 },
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
    name = "Long Radar", description = "Shows blips across most of a map, over hills too",
    cost = 500, maxDamage = 330, sightDistance = 800, radarDistance = 4000, radarEmitHeight = 600,
    size = 2, height = 56, model = "tower",
    onOffable = true, energyUse = 3,
    customParams = { upkeep_energy = 3 },
  },
  turretlaser = {
    name = "Sentry", description = "Light turret that stops small raids",
    cost = 90, maxDamage = 785, sightDistance = 520,
    size = 2, height = 56, model = "tower", weapon = "turret_beam",
  },
  turretaalaser = {
    name = "Skyguard", description = "Anti-air turret",
    cost = 280, maxDamage = 3000, sightDistance = 660,
    size = 3, height = 56, model = "tower", weapon = "sky_cannon", hits = "air",
  },
  turretemp = {
    name = "Jolt", description = "Turret that stuns and does no harm",
    cost = 260, maxDamage = 1600, sightDistance = 520,
    size = 2, height = 56, model = "tower", weapon = "stun_beam", hits = "surface",
  },
  staticshield = {
    name = "Dome", description = "Shield that stops shots while it has charge",
    cost = 525, maxDamage = 900, sightDistance = 200,
    size = 2, height = 32, model = "block", weapon = "dome",
  },
  staticnuke = {
    name = "Silo", description = "Makes missiles that reach the whole map",
    cost = 8000, maxDamage = 5000, sightDistance = 273,
    size = 5, height = 32, model = "panel", weapon = "long_missile", hits = "surface",
    customParams = { stockpiletime = 90 },
  },
  striderhub = {
    name = "Gantry", description = "Builds striders on the ground beside it",
    cost = 800, maxDamage = 2000, sightDistance = 380,
    size = 4, height = 56, model = "tower",
    workerTime = 10, buildDistance = 300, buildOptions = { "striderdante" },
    customParams = { isfakefactory = 1 },
  },
  staticcon = {
    name = "Crane", description = "Construction tower: assists, repairs and reclaims nearby",
    cost = 180, maxDamage = 500, sightDistance = 380,
    size = 3, height = 56, model = "tower",
    workerTime = 10, buildDistance = 500,
  },
  factorycloak = factory({
    name = "Bot Works", description = "Factory for bots",
    buildOptions = {
      "cloakcon", "cloakraid", "cloakskirm", "cloakriot", "cloakassault", "cloakarty", "cloakaa", "cloakheavyraid",
      "cloakbomb",
    },
  }),
  factorygunship = factory({
    name = "Rotor Works", description = "Factory for gunships",
    buildOptions = { "gunshipcon", "gunshipraid", "gunshiptrans" },
  }),
  factoryplane = factory({
    name = "Airfield", description = "Factory for planes, which also rearms them", isPad = 1,
    buildOptions = { "planecon", "planefighter", "bomberprec" },
  }),
  factoryship = factory({
    name = "Dock", description = "Factory for ships", minWaterDepth = 15,
    buildOptions = { "shipcon", "shipskirm" },
  }),
}
