-- What sets the three opponents apart. Times are in seconds, and army sizes in metal.
return {
  ["Sparring Easy"] = {
    thinkEvery = 3,
    mexLimit = 5, builderLimit = 1, incomePerBuilder = 8, assistantLimit = 0,
    turretLimit = 1, homeTurrets = 0,
    armyLimit = 1800,
    mix = { cloakraid = 3, cloakskirm = 2, cloakriot = 1, cloakassault = 3 },
    firstRaid = 210, raidSize = 2, raidEvery = 150,
    firstWave = 360, waveSize = 1200,
  },
  ["Sparring Normal"] = {
    thinkEvery = 2,
    mexLimit = 8, builderLimit = 2, incomePerBuilder = 7, assistantLimit = 1,
    turretLimit = 5, homeTurrets = 2,
    armyLimit = 6000,
    mix = { cloakraid = 3, cloakskirm = 3, cloakriot = 2, cloakassault = 2, cloakarty = 0.5 },
    firstRaid = 100, raidSize = 3, raidEvery = 70,
    firstWave = 300, waveSize = 1500,
    firstGunships = 480, gunshipLimit = 2,
    reclaims = true, buildsRadar = true, staysTogether = true,
  },
  ["Sparring Hard"] = {
    thinkEvery = 1,
    mexLimit = math.huge, builderLimit = 7, incomePerBuilder = 5, assistantLimit = 12,
    turretLimit = 16, homeTurrets = 2,
    armyLimit = math.huge,
    mix = { cloakraid = 2, cloakskirm = 2.5, cloakriot = 3.5, cloakassault = 1, cloakarty = 0.3 },
    firstRaid = 0, firstRaidSize = 1, raidSize = 3, raidEvery = 40,
    firstWave = 0, waveSize = 1700,
    firstGunships = 360, gunshipLimit = 4,
    reclaims = true, buildsRadar = true, staysTogether = true, buildsCounters = true, picksFights = true,
  },
}
