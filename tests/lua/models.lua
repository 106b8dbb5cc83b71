local check = require("check")
local equal, fails = check.equal, check.fails

-- Three voxels along x and one behind the first: the file's +y is Kiln's -z.
check.write_vox("hook.vox", { 3, 2, 1 },
    { { { 0, 0, 0, 1 }, { 1, 0, 0, 1 }, { 2, 0, 0, 2 }, { 0, 1, 0, 3 } } })
local model = kiln.model("hook.vox")
equal({ model:info().size, model:info().voxels, model:get(2, 0, 0) }, { { 3, 1, 2 }, 4, "air" })
equal(model:palette()[2], model:cell(2, 0, 1))

local world = kiln.world{ terrain = "empty" }
world:place("hook.vox", { at = { 10, 0, 0 }, materials = { [2] = "glass", [3] = "air", default = "wood" } })
equal({ world:get(10, 0, 1), world:get(12, 0, 1), world:get(10, 0, 0) }, { "wood", "glass", "air" })
equal(select(2, kiln.unpaint(world:cell(12, 0, 1))), select(2, kiln.unpaint(model:cell(2, 0, 1))))

-- A quarter turn to the left takes +x to -z.
world:place(model:withMaterials{ [2] = "metal" }, { at = { 20, 0, 0 }, rotation = { math.pi / 2, 0, 0 } })
equal(world:get(21, 0, 0), "metal")
world:place(model:withMaterials{ [2] = "metal" }, { at = { 30, 0, 0 }, rotation = { -math.pi / 2, 0, 0 } })
equal(world:get(30, 0, 2), "metal")

world:fill({ 0, 50, 0 }, { 300, 51, 2 }, "stone", { 1, 0, 0 })
equal(world:export({ 0, 50, 0 }, { 300, 51, 2 }, "wide.vox").colors, 1)
local wide = kiln.model("wide.vox")
equal({ wide:info().size, wide:cell(299, 0, 1) }, { { 300, 1, 2 }, kiln.paint("stone", { 1, 0, 0 }) })
equal(wide:frame(0):info().voxels, 600)
world:copy({ 10, 0, 0 }, { 13, 1, 2 }):save("copy.vox")
equal(kiln.model("copy.vox"):info().voxels, 3)

fails("missing.vox", world.place, world, "missing.vox")
fails("'where'", world.place, world, model, { where = { 0, 0, 0 } })
fails("rotation", world.place, world, model, { rotation = { 1, 0, 0 } })
fails("1 to 255", world.place, world, model, { materials = { [256] = "wood" } })
fails("model must be", world.place, world, 7)
model:destroy()
model:destroy()
fails("closed or destroyed", model.info, model)
fails("closed or destroyed", world.place, world, model)

local block = check.cube(4, "wood")
check.equal(block:reach{ 1, 1, 0 } + block:reach({ -1, -1, 0 }, 0), 8)
check.equal(kiln.model(kiln.buffer{ 1, 1, 1 }):reach{ 0, 1, 0 }, -math.huge)
check.fails("frame", block.reach, block, { 0, 1, 0 }, 1)
