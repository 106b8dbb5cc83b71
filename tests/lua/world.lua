local check = require("check")
local equal, fails = check.equal, check.fails

local world = kiln.world{ seed = 1, terrain = "flat" }
equal({ world:get(0, -1, 0), world:get(0, 0, 0) }, { "stone", "air" })
world:set(1, 2, 3, "wood")
equal(world:get(1.0, 2, 3), "wood")
world:fill({ 0, 8, 0 }, { 4, 10, 3 }, "water")
equal(world:count({ -9, 0, -9 }, { 20, 20, 20 }, "water"), 24)

world:sphere({ 10, 10, 10 }, 1, "glass")
equal(world:count({ 100, 100, 100 }, { 200, 200, 200 }, "glass"), 4 / 3 * math.pi * 16 ^ 3, 200)

-- Rays pass through water, and stop at once inside rock.
equal(world:raycast({ 0.1, 3, 0.1 }, { 0, -5, 0 }, 10),
    { cell = { 1, -1, 1 }, position = { 0.1, 0, 0.1 }, normal = { 0, 1, 0 }, distance = 3,
        material = "stone" }, 1e-9)
equal(world:raycast({ 0.1, 3, 0.1 }, { 0, -1, 0 }, 2), nil)
equal(world:raycast({ 0, -1, 0 }, { 1, 0, 0 }).distance, 0)
equal(world:overlaps({ 5, -0.1, 5 }, { 6, 1, 6 }), true)
equal(world:overlaps({ 5, 0, 5 }, { 6, 1, 6 }), false)
equal(world:sweep({ 5, 2, 5 }, { 6, 3, 6 }, { 0, -4, 0 }).distance, 2, 1e-9)

-- Colours
world:set(0, 40, 0, "brick", { 1, 0.5, 0 })
equal({ kiln.unpaint(world:cell(0, 40, 0)) }, { "brick", { 1, 0.5, 0 } }, 0.005)
equal(world:cell(0, 40, 0), kiln.paint("brick", { 1, 0.5, 0 }))
equal({ kiln.unpaint(world:cell(0, -1, 0)) }, { "stone" })

-- Materials
equal(kiln.material{ name = "thatch", like = "wood", color = { 0.8, 0.7, 0.3 }, density = 120 }, "thatch")
local thatch = kiln.materialInfo("thatch")
equal({ thatch.color2, thatch.density, thatch.ignites },
    { { 0.8, 0.7, 0.3 }, 120, kiln.materialInfo("wood").ignites }, 1e-6)
equal(kiln.materials()[#kiln.materials()], "thatch")
kiln.material{ name = "plain" }
equal(kiln.materialInfo("plain").density, kiln.materialInfo("stone").density)

-- Undo
local hash = world:hash()
world:beginUndo()
world:fill({ 0, -4, 0 }, { 8, 0, 8 }, "thatch")
world:endUndo()
local changed = world:hash()
assert(changed ~= hash)
world:undo()
equal({ world:hash(), world:stats().redoSteps }, { hash, 1 })
world:redo()
equal(world:hash(), changed)

-- Random edits against a plain table, with more names than the cache of names can tell apart by luck.
math.randomseed(7)
local names, expected = kiln.materials(), {}
for i = 1, 200 do
    names[#names + 1] = kiln.material{ name = "made" .. i }
end
for _ = 1, 3000 do
    local x, z, name = math.random(-12, 12), math.random(-12, 12), names[math.random(#names)]
    world:set(x, 500, z, name:sub(1, 1) .. name:sub(2))
    expected[x * 100 + z] = name
end
local cells = world:read({ -12, 500, -12 }, { 13, 501, 13 })
world:write({ 988, 0, -12 }, cells)
for x = -12, 12 do
    for z = -12, 12 do
        local name = expected[x * 100 + z] or "air"
        equal({ world:get(x, 500, z), cells:get(x + 12, 0, z + 12), world:get(x + 1000, 0, z) },
            { name, name, name })
    end
end

-- Every mistake is named.
fails("'terain'", kiln.world, { terain = "flat" })
fails("terrain must be one of", kiln.world, { terrain = "bumpy" })
fails("seed", kiln.world, { seed = -1 })
fails("seed", kiln.world, { seed = 1 << 32 })
fails("y must be a whole number", world.get, world, 0, 0.5, 0)
fails("z must be", world.get, world, 0, 0)
fails("x must be", world.set, world, 1 << 40, 0, 0, "stone")
fails("cheese", world.set, world, 0, 0, 0, "cheese")
fails("material must be", world.set, world, 0, 0, 0)
fails("material must be", world.set, world, 0, 0, 0, 254)
fails("colon", world.get, 0, 0, 0)
fails("self must be a world", world.get, io.stdout, 0, 0, 0)
fails("max must be {x, y, z}", world.fill, world, { 0, 0, 0 }, { 1, 1 }, "stone")
fails("origin[2]", world.raycast, world, { 0, 0 / 0, 0 }, { 1, 0, 0 })
fails("direction", world.raycast, world, { 0, 0, 0 }, { 0, 0, 0 })
fails("not enough memory", world.read, world, { 0, 0, 0 }, { 1e6, 1e6, 1e6 })
fails("outside the buffer", cells.get, cells, 25, 0, 0)
fails("'colour'", kiln.material, { name = "x", colour = { 1, 1, 1 } })
fails("needs a name", kiln.material, {})
fails("density", kiln.material, { name = "x", density = -1 })
fails("world.lua:" .. debug.getinfo(1, "l").currentline, function() world:get("a", 0, 0) end)

world:close()
world:close()
for _, method in ipairs{ "get", "set", "fill", "raycast", "save", "hash", "stats", "undo", "getData" } do
    fails("closed or destroyed", world[method], world, 0, 0, 0)
end

-- A finaliser may close a world in the middle of a call that allocates.
local model = check.cube(2, "wood")
for round = 1, 40 do
    local doomed = kiln.world{ terrain = "empty" }
    setmetatable({}, { __gc = function() doomed:close() end })
    repeat
        local alive, problem = pcall(function()
            doomed:read({ 0, 0, 0 }, { round, 8, 8 })
            doomed:place(model)
            doomed:copy({ 0, 0, 0 }, { 2, 2, 2 })
        end)
    until not alive and assert(problem:find("closed or destroyed"))
end
