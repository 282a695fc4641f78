-- No attack orders on allies and no gifts to enemies.

local orders = Require("lib/orders")

local friendlyFire = {}

function friendlyFire.AllowCommand(_, _, team, id, params)
  id, params = orders.unwrap(id, params)
  local targetTeam = id == CMD.ATTACK and #params == 1 and Spring.GetUnitTeam(params[1])
  return not (targetTeam and Spring.AreTeamsAllied(team, targetTeam))
end

function friendlyFire.AllowUnitTransfer(_, _, from, to)
  return Spring.AreTeamsAllied(from, to)
end

function friendlyFire.AllowResourceTransfer(from, to)
  return Spring.AreTeamsAllied(from, to)
end

return friendlyFire
