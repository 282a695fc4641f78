return {
  construction = { constructionDecay = false },
  experience = { experienceMult = 0 },
  featureLOS = { featureVisibility = 0 }, -- By default, a wreck shows through the fog.
  flankingBonus = { defaultMode = 0 },
  movement = { allowPushingEnemyUnits = true },
  reclaim = { multiReclaim = 1, reclaimMethod = 0, unitMethod = 0, unitEfficiency = 0.5, allowEnemies = false },
  repair = { energyCostFactor = 0.5 },
  sensors = { los = { losMipLevel = 2, airMipLevel = 3 } },
  system = { pathFinderSystem = 0, allowTake = false },
}
