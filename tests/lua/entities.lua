local check = require("check")
local equal, fails = check.equal, check.fails

local id = entity.spawn("door")
local door = entity(id)
assert(rawequal(door, entity.find("door")))
equal({ door:id(), door:name(), entity.find("window") }, { id, "door" })
door:set{ position = { 0, 0, -2 }, rotation = { 1, 2, 3 } }:set{ scale = { 2, 2, 1 } }
equal(door:get(), { position = { 0, 0, -2 }, rotation = { 1, 2, 3 }, scale = { 2, 2, 1 } })
equal(door:get("Model"), nil)

local model = check.cube(16, "wood")
door:set{ rotation = { 0, 0, 0 } }:add("Model", { model = model })
equal(door:get("Model"),
    { model = model, pivot = { 8, 0, 8 }, frame = 0, fps = 0, loop = true, solid = true })
local hit = entity.raycast({ 0.01, 1.01, 0 }, { 0, 0, -2 })
equal(hit, { entity = door, cell = { 8, 8, 15 }, position = { 0.01, 1.01, -1.5 }, normal = { 0, 0, 1 },
    distance = 1.5, material = "wood" }, 1e-9)
equal(entity.raycast({ 0, 1, 0 }, { 0, 0, -1 }, 9, door), nil)
equal({ door:overlaps({ 0, 0, -2 }, { 1, 1, 0 }), door:overlaps({ 0, 0, -1.5 }, { 1, 1, 0 }) },
    { true, false })

-- The door stops the player until it is no longer solid.
local world = kiln.world{ terrain = "flat" }
local player = kiln.player{ position = { 0, 0, 0 }, yaw = 0 }
kiln.input.feed("W", 1)
kiln.wait(1)
equal(player:get().position, { 0, 0, -1.25 }, 1e-3)
equal(kiln.camera:get().position, { 0, 1.625, -1.25 }, 1e-3)
door:set("Model", { solid = false })
kiln.wait(1)
equal(player:get().position[3], -1.25 - 4.5, 0.3)
player:set{ frozen = true, position = { 50, 0, 0 }, velocity = { 0, 8, 0 } }
kiln.wait(0.4)
equal(player:get().position, { 50, 8 * 0.4 - 10 * 0.4 ^ 2, 0 }, 0.01)
player:set{ frozen = false, flying = true, yaw = math.pi / 2 }
kiln.wait(1)
equal(player:get().position, { 50 - 13.5, 1.6, 0 }, 0.01)
fails("'sped' for the player; use world, yaw, pitch, speed", player.set, player, { sped = 1 })
fails("height is -1", player.set, player, { height = -1 })
fails("position is (1e+30", kiln.character, { position = { 1e30, 0, 0 } })
fails("not a table with names", player.set, player, { position = { x = 0, y = 0, z = 0 } })
fails("speed must be", player.set, player, { speed = "fast" })
player:destroy()
fails("destroyed", player.get, player)

local walker = kiln.character{ position = { 9, 3, 9 }, height = 1 }
equal(walker:step(world, 2), { 9, 0, 9 })
equal({ walker:get().onGround, { walker:box() } }, { true, { { 8.75, 0, 8.75 }, { 9.25, 1, 9.25 } } })

-- Animation follows the game's clock.
check.write_vox("blink.vox", { 3, 1, 1 }, { { { 0, 0, 0, 1 } }, { { 1, 0, 0, 1 } }, { { 2, 0, 0, 1 } } })
local blink = entity(entity.spawn()):add("Model", { file = "blink.vox", fps = 10 })
kiln.wait(0.4)
equal(blink:get("Model").frame, 1)
blink:set("Model", { loop = false })
kiln.wait(1)
equal(blink:get("Model").frame, 2)
local twin = entity(entity.spawn()):add("Model", { file = "blink.vox" })
assert(blink:get("Model").model == twin:get("Model").model)

model:destroy()
assert(entity.raycast({ 0, 1, 0 }, { 0, 0, -1 }), "an entity keeps its model alive")
equal(door:remove("Model"):get("Model"), nil)
local second = entity(entity.spawn("door"))
equal({ entity.all("door"), #entity.all() }, { { door, second }, 4 })

fails("'positon'", door.set, door, { positon = { 0, 0, 0 } })
fails("scale", door.set, door, { scale = { 0, 1, 1 } })
fails("\"Sprite\"", door.add, door, "Sprite", {})
fails("needs a model", door.add, door, "Model", {})
fails("frame", blink.set, blink, "Model", { frame = 3 })
fails("no Model", door.set, door, "Model", { fps = 1 })
fails("name", entity.spawn, ("x"):rep(256))
door:destroy()
entity.spawn("in its slot")
equal({ door:exists(), entity.exists(id), entity.find("door") }, { false, false, second })
for _, method in ipairs{ "set", "get", "add", "remove", "name", "destroy" } do
    fails("destroyed", door[method], door)
end
fails("destroyed", entity, id)
