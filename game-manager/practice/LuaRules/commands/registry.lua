-- Lists the game's own commands on the units that take them, and routes them. A command is a table with:
--   id, name, tooltip
--   takes(def)                      whether such a unit has the command
--   and one of
--   states, default, set(unit, n)   a setting; n counts from 0
--   run(unit, def, params)          acts at once and leaves the queue alone
--   step(unit, def, point, tag)     waits in the queue; called twice a second at its front until it returns true.
--                                   The point's `extra` is the order's fourth parameter

local defs = Require("lib/defs")
local geometry = Require("lib/geometry")
local orders = Require("lib/orders")

local commands, ordered = {}, {}

local function stateParams(command, state)
  return { state, unpack(command.states) }
end

local function describe(command)
  return {
    id = command.id,
    name = command.name,
    tooltip = command.tooltip,
    action = command.name:lower():gsub(" ", ""),
    type = command.states and CMDTYPE.ICON_MODE or command.step and CMDTYPE.ICON_MAP or CMDTYPE.ICON,
    params = command.states and stateParams(command, command.default),
    queueing = command.step ~= nil,
  }
end

local function setState(unit, command, state)
  if state and command.states[state + 1] then
    Spring.EditUnitCmdDesc(unit, Spring.FindUnitCmdDesc(unit, command.id), { params = stateParams(command, state) })
    command.set(unit, state)
  end
end

local function isPlace(params)
  return #params >= 3 and geometry.isOnMap(params[1], params[3])
end

local registry = {}

function registry.add(command)
  command.description = describe(command)
  commands[command.id], ordered[#ordered + 1] = command, command
end

function registry.UnitCreated(unit, defId)
  for _, command in ipairs(ordered) do
    if command.takes(defs.byId[defId]) then
      Spring.InsertUnitCmdDesc(unit, command.description)
    end
  end
end

function registry.AllowCommand(unit, defId, _, id, params)
  id, params = orders.unwrap(id, params)
  local command, def = commands[id], defs.byId[defId]
  if not command then
    return true
  elseif not command.takes(def) then
    return false
  elseif command.step then
    return isPlace(params)
  elseif command.states then
    setState(unit, command, params[1])
  else
    command.run(unit, def, params)
  end
  return false
end

-- Returns whether the command is done.
function registry.CommandFallback(unit, defId, _, id, params, _, tag)
  local command, def = commands[id], defs.byId[defId]
  if command and command.step and def.isMobile then
    return command.step(unit, def, { x = params[1], z = params[3], extra = params[4] }, tag)
  end
  return true
end

return registry
