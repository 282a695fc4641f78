-- Commander modules and levels. An AI runs this file for their numbers, so it has the path and shape of Zero-K's.
local modules = {
  { name = "nullmodule", slotType = "module", cost = 0, requireLevel = 0, emptyModule = true },
  { name = "nullbasicweapon", slotType = "basic_weapon", cost = 0, requireLevel = 0, emptyModule = true },
  { name = "commweapon_beamlaser", slotType = "basic_weapon", cost = 50, requireLevel = 1, limit = 1, reload = -0.1 },
  { name = "module_ablative_armor", slotType = "module", cost = 150, requireLevel = 1, limit = 8, health = 600 },
  { name = "module_adv_nano", slotType = "module", cost = 150, requireLevel = 1, limit = 8, buildPower = 4 },
  { name = "module_adv_targeting", slotType = "module", cost = 150, requireLevel = 1, limit = 8, range = 25 },
}

local WEAPON, MODULE = { slotAllows = { basic_weapon = true } }, { slotAllows = { module = true } }

local chassis = {
  name = "practice", maxNormalLevel = 2,
  levelDefs = {
    [0] = { morphBaseCost = 0, upgradeSlots = {} },
    { morphBaseCost = 50, upgradeSlots = { WEAPON, MODULE } },
    { morphBaseCost = 100, upgradeSlots = { MODULE, MODULE } },
  },
}

return modules, { chassis }
