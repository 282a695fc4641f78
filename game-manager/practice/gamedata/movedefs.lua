local function bot(size)
  return { name = "bot" .. size, footprintX = size, footprintZ = size, maxSlope = 36, maxWaterDepth = 22 }
end

-- The engine takes a class whose name has "boat" in it for a ship.
return { bot(2), bot(3), bot(4), { name = "boat3", footprintX = 3, footprintZ = 3, minWaterDepth = 8 } }
