-- Wakes you when an enemy force that your army there cannot match nears one of your factories.

local RADIUS = 1500
local UNKNOWN_COST = 90 -- A radar contact counts as a light unit.
local QUIET = 30 -- Game seconds between alarms.

function on_tick()
  local line = ""
  for _, factory in ipairs(units("factory")) do
    local near = enemies():closer_than(RADIUS, factory)
    local theirs = near:where("army"):value() + #near:where("unknown") * UNKNOWN_COST
    local ours = units("army"):closer_than(RADIUS, factory):value()
    if theirs > ours then
      local at = near:centre()
      line = ("enemies worth %d near factory %d, at (%d,%d); you have %d there"):format(
        theirs, factory.id, at.x, at.z, ours)
    end
  end
  note(line)
  if line ~= "" and game.time >= (state.quiet_until or 0) then
    state.quiet_until = game.time + QUIET
    wake(line)
  end
end
