-- Needs a GPU.
local check = require("check")
local equal, fails = check.equal, check.fails

kiln.world{ terrain = "flat" }
entity(entity.spawn()):set{ position = { 0, 0, -3 } }:add("Model", { model = check.cube(32, "wood") })
kiln.camera:set{ position = { 0, 1, 0 }, yaw = 0, pitch = 0, fov = 1.5 }
kiln.view:set{ mode = "normals", levels = 1 }
kiln.hud.rect{ anchor = "topRight", width = 8, height = 8, color = { 1, 0, 0 } }

local image = kiln.render{ width = 64, height = 36, hud = true }
equal({ image:size() }, { 64, 36 })
equal({ image:pixel(32, 18) }, { 0.5, 0.5, 1, 1 }, 1e-3)
equal({ image:pixel(32, 35) }, { 0.5, 1, 0.5, 1 }, 1e-3)
equal(select(4, image:pixel(32, 0)), 0)
equal({ image:srgb(62, 1) }, { 255, 0, 0 })
equal(kiln.stats().objects, 1)
equal(kiln.device().name, kiln.devices()[1].name)

image:save("shot.png")
equal(io.open("shot.png", "rb"):read(4), "\137PNG")
fails("may write only", image.save, image, "../shot.png")
fails("outside the image", image.pixel, image, 64, 0)
image:destroy()
fails("closed or destroyed", image.pixel, image, 0, 0)
