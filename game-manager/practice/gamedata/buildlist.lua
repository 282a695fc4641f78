-- What commanders and constructors build.
return { "staticmex", "energysolar", "energypylon", "staticradar", "turretlaser", "staticcon", "factorycloak" }
