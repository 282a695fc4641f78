-- Assault weapons do extra damage to this class.
return { turret = { "turretlaser" } }
