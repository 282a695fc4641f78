-- The sides (ally teams) that play: those with a team other than Gaia.

local sides = { list = {}, byTeam = {}, teams = {} }

local gaia = Spring.GetGaiaTeamID()

for _, id in ipairs(Spring.GetAllyTeamList()) do
  local side = { id = id, teams = {} }
  for _, team in ipairs(Spring.GetTeamList(id)) do
    if team ~= gaia then
      table.insert(side.teams, team)
      table.insert(sides.teams, team)
      sides.byTeam[team] = side
    end
  end
  if #side.teams > 0 then
    table.insert(sides.list, side)
  end
end

function sides.isTeamDead(team)
  return (select(3, Spring.GetTeamInfo(team, false)))
end

return sides
