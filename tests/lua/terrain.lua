local check = require("check")
local equal, fails = check.equal, check.fails

local BARE = { trees = false, rocks = false, plants = false, caves = false, water = false }

local function open(options)
    for name, value in pairs(BARE) do
        options[name] = value
    end
    return kiln.world(options)
end

local function height(world, x, z)
    return world:raycast({ x, 900, z }, { 0, -1, 0 }).position[2]
end

equal(height(open{ seed = 3, waterLevel = 10 }, 5, 5), height(open{ seed = 3 }, 5, 5) - 10, 0.5)
assert(open{ seed = 3 }:hash() ~= open{ seed = 4 }:hash())

-- One white pixel.
check.write("white.png", "\137PNG\r\n\26\n\0\0\0\rIHDR\0\0\0\1\0\0\0\1\8\0\0\0\0\58\126\155\85"
    .. "\0\0\0\nIDAT\120\156\99\248\15\0\1\1\1\0\177\56\246\20\0\0\0\0IEND\174\66\96\130")
equal(height(open{ heightmap = { file = "white.png", low = 2, high = 20, mirror = true } }, 7, 7), 20, 0.2)
fails("missing.png", kiln.world, { heightmap = "missing.png" })
fails("only one of", kiln.world, { heightmap = "white.png", terrain = "flat" })

check.write("ramp.lua", "local seed = ... return { height = function(x, z) return seed + x / 4 end }")
equal(height(open{ generator = "ramp.lua", seed = 30 }, 8, 3), 32, 0.2)

kiln.material{ name = "tile" }
check.write("tiles.lua", [[
return { bottom = 0, top = 2, bedrock = "metal", spawn = { 1, 2, 3 }, cell = function(x, y, z)
    return y == 0 and ((x + z) % 2 == 0 and "tile" or kiln.paint("wood", { 1, 0, 0 }))
end }]])
local tiles = kiln.world{ generator = "tiles.lua" }
equal({ tiles:get(0, -1, 0), tiles:get(0, 0, 0), tiles:get(1, 0, 0), tiles:get(0, 1, 0) },
    { "metal", "tile", "wood", "air" })
equal(tiles:count({ -64, 0, 0 }, { 64, 9, 64 }, "tile"), 64 * 64)
equal(tiles:spawnPoint(), { 1, 2, 3 })

check.write("reach.lua", "io.open('x', 'w')")
fails("reach.lua:1:", kiln.world, { generator = "reach.lua" })
check.write("greedy.lua", "local s = 'x' while true do s = s .. s end")
fails("not enough memory", kiln.world, { generator = "greedy.lua" })
check.write("neither.lua", "return {}")
fails("height or cell", kiln.world, { generator = "neither.lua" })

-- Noise is zero on the lattice, bounded, smooth and not flat.
local low, high = 0, 0
for i = 1, 2000 do
    local x, y, z = i * 0.137 - 99, i * 0.071, -i * 0.013
    local value = kiln.noise(x, y, z)
    low, high = math.min(low, value), math.max(high, value)
    equal(kiln.noise(x + 1e-4, y, z), value, 1e-3)
end
assert(low >= -1 and low < -0.5 and high > 0.5 and high <= 1)
equal(kiln.noise(3, -4, 5), 0)
