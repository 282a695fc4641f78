-- The part of the engine's Lua that a file has when it describes a game, a map or an AI.

local calls = ...
local DEEPEST = 16
local globals = getfenv()

local function slashed(path)
  return (path:gsub("\\", "/"))
end

local function include(file, environment)
  return setfenv(calls.load(slashed(file)), environment or getfenv(2))()
end

local function list(folder, pattern)
  local ending = (pattern or ""):lower():match("[^*]*$")
  local files, seen = {}, {}
  for _, file in ipairs(calls.list(slashed(folder))) do
    file = file:lower()
    if not seen[file] and file:sub(#file - #ending + 1) == ending then
      seen[file], files[#files + 1] = true, file
    end
  end
  table.sort(files)
  return files
end

local function nothing() end

globals.print, globals.require, globals.loadstring = nothing, nil, nil
globals.VFS = {
  Include = include,
  DirList = list,
  FileExists = function(file) return calls.exists(slashed(file)) end,
}
globals.Spring = {
  Echo = nothing,
  Log = nothing,
  GetModOptions = function() return calls.options end,
}

local function plain(value, depth)
  if type(value) ~= "table" then
    return (type(value) == "string" or type(value) == "number" or value == true) and value or nil
  end
  assert(depth < DEEPEST, "its tables are nested too deep, or hold themselves")
  local copy = {}
  for key, inner in next, value do
    copy[type(key) == "string" and key:lower() or key] = plain(inner, depth + 1)
  end
  return copy
end

local function results(...)
  local values = { ... }
  for index = 1, select("#", ...) do
    values[index] = plain(values[index], 0)
  end
  return unpack(values, 1, select("#", ...))
end

return {
  chunk = function(chunk) return results(chunk()) end,
  files = function(files)
    for index = 1, #files - 1 do
      if calls.exists(files[index]) then
        include(files[index], globals)
      end
    end
    return results(include(files[#files], globals))
  end,
}
