local function bot(size)
  return { name = "bot" .. size, footprintX = size, footprintZ = size, maxSlope = 36, maxWaterDepth = 22 }
end

return { bot(2), bot(3) }
