-- Loads the synced rules and hands each engine call-in to the modules that define a function of that name.
-- A save holds this whole Lua state, so modules keep their state in plain locals.

local loaded = {}

function Require(name)
  if not loaded[name] then
    loaded[name] = VFS.Include("LuaRules/" .. name .. ".lua")
  end
  return loaded[name]
end

-- In calling order.
local MODULES = {
  "rules/animation", "rules/boxes", "rules/mexes", "rules/start", "rules/army", "rules/plop", "rules/grid",
  "rules/economy", "rules/game_over", "rules/ai_messages", "rules/scenario", "rules/vents",
  "commands/registry", "commands/move", "commands/priority", "commands/retreat", "commands/jump", "commands/morph",
  "commands/clear_queue", "commands/on_off", "commands/skirmish", "commands/friendly_fire",
  "commands/cloak", "commands/detonate", "commands/rearm", "commands/set_target", "commands/terraform",
  "commands/upgrade",
  "sparring/players",
}

local function tellAll(handlers)
  return function(...)
    for i = 1, #handlers do
      handlers[i](...)
    end
  end
end

local function allMustAgree(handlers)
  return function(...)
    for i = 1, #handlers do
      if not handlers[i](...) then
        return false
      end
    end
    return true
  end
end

local function only(handlers)
  assert(#handlers == 1, "this call-in takes exactly one handler")
  return handlers[1]
end

local CALL_INS = {
  { "GameStart", tellAll }, { "GameFrame", tellAll }, { "GameOver", tellAll }, { "TeamDied", tellAll },
  { "UnitCreated", tellAll }, { "UnitFinished", tellAll }, { "UnitDestroyed", tellAll }, { "UnitCmdDone", tellAll },
  { "AllowCommand", allMustAgree }, { "AllowStartPosition", allMustAgree }, { "AllowUnitBuildStep", allMustAgree },
  { "AllowUnitTransfer", allMustAgree }, { "AllowResourceTransfer", allMustAgree },
  { "AllowUnitCloak", only },
  { "CommandFallback", only }, { "RecvLuaMsg", only }, { "RecvSkirmishAIMessage", only },
}

for _, callIn in ipairs(CALL_INS) do
  local name, combine = callIn[1], callIn[2]
  local handlers = {}
  for _, module in ipairs(MODULES) do
    handlers[#handlers + 1] = Require(module)[name]
  end
  _G[name] = combine(handlers)
  Script.UpdateCallIn(name)
end
