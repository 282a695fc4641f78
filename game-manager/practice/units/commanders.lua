local function commander(commtype, def)
  def.cost, def.size, def.height, def.model = 1100, 2, 48, "commander"
  def.weapon = "commander_beam"
  def.workerTime, def.buildDistance = 10, def.buildDistance or 144
  def.buildOptions = VFS.Include("gamedata/buildlist.lua")
  def.sightDistance = 500
  def.idleTime = 0
  def.customParams = def.customParams or {}
  local params = def.customParams
  params.commtype, params.level, params.ai_start_unit = commtype, 1, 1
  params.income_metal, params.income_energy = 4, 6
  return def
end

return {
  dyntrainer_strike_base = commander(1, {
    name = "Field Commander", description = "Commander, a balance of pace and armour",
    maxDamage = 4200, pace = 40.5,
  }),
  dyntrainer_recon_base = commander(2, {
    name = "Scout Commander", description = "Commander, light and able to jump",
    maxDamage = 3250, pace = 43.5,
    customParams = { canjump = 1, jump_range = 400, jump_speed = 6, jump_reload = 20 },
  }),
  dyntrainer_support_base = commander(3, {
    name = "Works Commander", description = "Commander, slow but builds from afar",
    maxDamage = 3800, pace = 36, buildDistance = 232,
  }),
  dyntrainer_assault_base = commander(4, {
    name = "Siege Commander", description = "Commander, the best armoured",
    maxDamage = 4400, pace = 40.5,
  }),
}
