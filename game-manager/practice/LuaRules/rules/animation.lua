-- One script for all units. Nothing is animated, so weapons are always aimed and builders always ready.

local defs = Require("lib/defs")
local rearm = Require("commands/rearm")

local UnitScript = Spring.UnitScript
local ROOT, BODY, Y_AXIS = 1, 2, 2
local MUZZLE_SHARE_OF_HEIGHT = 0.8

local function root()
  return ROOT
end

local function prepare(unit, def)
  if def.isBuilder then
    UnitScript.SetUnitValue(COB.INBUILDSTANCE, 1)
  end
  if def.isArmed then
    -- Shots leave from the root piece: lift it off the ground and leave the body where it is.
    local height = Spring.GetUnitHeight(unit) * MUZZLE_SHARE_OF_HEIGHT
    UnitScript.Move(ROOT, Y_AXIS, height)
    UnitScript.Move(BODY, Y_AXIS, -height)
  end
end

local animation = {}

function animation.UnitCreated(unit, defId)
  local hasAmmo = defs.byId[defId].rearmSeconds ~= nil
  UnitScript.CreateScript(unit, {
    QueryWeapon = root,
    AimFromWeapon = root,
    QueryNanoPiece = root,
    QueryBuildInfo = root,
    QueryTransport = root,
    BlockShot = hasAmmo and function()
      return rearm.isEmpty(unit)
    end or nil,
    Shot = hasAmmo and function()
      rearm.spend(unit)
    end or nil,
    AimWeapon = function(weapon)
      Spring.SetUnitWeaponState(unit, weapon, "aimReady", 1)
    end,
    Killed = function()
      return 1 -- Leave the wreck.
    end,
  })
  UnitScript.CallAsUnit(unit, prepare, unit, defs.byId[defId])
end

return animation
