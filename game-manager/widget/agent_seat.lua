-- Hands this player's team to the bridge. The manager fills in the capitals and puts it where local widgets go.

local asked = false

function widget.GetInfo()
  return { name = "Agent seat", desc = "Lets the agent play this team", layer = 0, enabled = true }
end

-- Not in Initialize: the server hears no request from a player who is still loading.
function widget.Update()
  if not asked then
    asked = true
    Spring.Echo("MARK")
    Spring.SendLuaRulesMsg("customcomm:COMMANDER")
    Spring.SendCommands("aicontrol " .. Spring.GetMyTeamID() .. " BRIDGE")
  end
end
