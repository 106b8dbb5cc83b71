-- The game's models and sounds, made from code. kiln.model("file.vox") and kiln.sound("file.wav") load files.
local assets = {}

kiln.material{ name = "crystal", like = "lamp", color = { 1, 0.01, 0.12 }, emission = 0.6 }
kiln.material{ name = "jelly", like = "plant", phase = "solid", color = { 0.16, 0.03, 0.7 }, emission = 0.2 }

-- Asks `shape` for each cell of a cube, with x, y and z running from -1 to 1.
local function sculpt(side, shape)
    local cells = kiln.buffer{ side, side, side }
    for i = 0, side ^ 3 - 1 do
        local x, y, z = i % side, i // side % side, i // side ^ 2
        local material, color = shape((2 * x + 1) / side - 1, (2 * y + 1) / side - 1, (2 * z + 1) / side - 1)
        cells:set(x, y, z, material or "air", color)
    end
    return kiln.model(cells)
end

assets.gem = sculpt(13, function(x, y, z)
    return (math.abs(x) + math.abs(z)) * 1.4 + math.abs(y) < 1.05 and "crystal"
end)

assets.slime = sculpt(18, function(x, y, z)
    if x ^ 2 + (y + 0.6) ^ 2 * 0.7 + z ^ 2 > 1 then
        return nil
    end
    local from_eye = z < 0 and math.max(math.abs(math.abs(x) - 0.35), math.abs(y + 0.15)) or 1
    return "jelly", from_eye < 0.08 and { 0, 0, 0 } or from_eye < 0.2 and { 1, 1, 1 } or nil
end)

-- A note that slides between two pitches as it dies away, mixed with some noise.
local function synthesise(seconds, from, to, noise)
    local rate, samples, phase = 22050, {}, 0
    for i = 1, math.floor(seconds * rate) do
        local progress = i / (seconds * rate)
        phase = phase + 2 * math.pi * (from + (to - from) * progress) / rate
        local wave = math.sin(phase) * (1 - noise) + kiln.noise(phase * 2) * noise
        samples[i] = wave * 0.5 * math.min(i / 100, 1) * (1 - progress) ^ 2
    end
    return kiln.sound{ samples = samples, rate = rate }
end

assets.chime = synthesise(0.35, 880, 1320, 0)
assets.blast = synthesise(0.5, 160, 30, 0.7)
assets.hop = synthesise(0.15, 180, 420, 0)
assets.ouch = synthesise(0.4, 300, 90, 0.2)

return assets
