-- Geothermal vents are part of the map, so unlike wrecks they show through the fog.

local vents = {}

function vents.GameStart()
  for _, feature in ipairs(Spring.GetAllFeatures()) do
    if FeatureDefs[Spring.GetFeatureDefID(feature)].geoThermal then
      Spring.SetFeatureAlwaysVisible(feature, true)
    end
  end
end

return vents
