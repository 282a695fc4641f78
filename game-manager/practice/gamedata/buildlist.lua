-- What commanders and constructors build.
return {
  "staticmex", "energysolar", "energygeo", "energypylon", "staticradar", "staticcon",
  "turretlaser", "turretaalaser", "turretemp", "staticshield", "staticnuke",
  "factorycloak", "factorygunship", "factoryplane", "factoryship", "striderhub",
}
