-- Runs as a map's LuaGaia. It calls the functions that write the weapons in Zero-K's own unit help, and logs their
-- cells for each unit as `unit help|NAME|label|value|...`.

local source = VFS.LoadFile("LuaUI/Widgets/gui_contextmenu.lua")

local function sourceOf(name)
  return (assert(source:match("\n(local function " .. name .. "%(.-\nend)"), "the unit help has no " .. name))
end

local function nothing()
  return ""
end

-- Plain numbers and no colours, in place of what the widget has from the interface.
local surroundings = setmetatable({
  numformat = tostring,
  color2incolor = nothing,
  UnitDefNames = {},
  Spring = { Utilities = { GetHumanName = nothing } },
}, { __index = getfenv() })

local functions = { sourceOf("GetShieldRegenDrain"), sourceOf("weapons2Table"), sourceOf("printWeapons") }
local chunk = assert(loadstring(table.concat(functions, "\n") .. "\nreturn printWeapons"))
local printWeapons = setfenv(chunk, surroundings)()

for _, def in pairs(UnitDefs) do
  Spring.Echo("unit help|" .. def.name .. "|" .. table.concat(printWeapons(def), "|"))
end
