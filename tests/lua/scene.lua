local check = require("check")
local equal, fails = check.equal, check.fails

kiln.camera:set{ position = { 1, 2, 3 }, fov = 0.5 }
kiln.camera.set{ lookAt = { 0, 3, 3 } }
equal(kiln.camera:get(), { position = { 1, 2, 3 }, yaw = math.pi / 2, pitch = math.pi / 4, fov = 0.5 }, 1e-12)
equal(kiln.camera:forward(), { -0.5 ^ 0.5, 0.5 ^ 0.5, 0 }, 1e-12)
equal(kiln.sky:get().hour, 10)
kiln.view:set{ mode = "normals", levels = 2 }
equal({ kiln.view:get().mode, kiln.view:get().levels }, { "normals", 2 })
fails("fov", kiln.camera.set, { fov = 4 })
fails("'time'", kiln.sky.set, { time = 4 })
fails("hour", kiln.sky.set, { hour = 25 })
fails("width", kiln.render, { width = 0 })
fails("renderScale", kiln.window.set, { renderScale = 2 })
equal(kiln.stats().gpuBytes, 0)

equal({ kiln.hud.size() }, { 1280, 720 })
local one, many = kiln.hud.measure("a"), kiln.hud.measure(("a"):rep(11))
equal(kiln.hud.measure(("a"):rep(21)) - many, many - one, 1.01)
fails("anchor must be one of", kiln.hud.text, "x", { anchor = "middle" })
fails("size", kiln.hud.text, "x", { size = 999 })
fails("at most", function()
    for _ = 1, 2000 do
        kiln.hud.rect{ width = 1, height = 1 }
    end
end)
kiln.wait()
kiln.wait()
kiln.hud.text(12)

-- A steady tone to the right of the camera is louder in the right ear, and fades with distance.
local samples = {}
for i = 1, 4800 do
    samples[i] = 0.25
end
local tone = kiln.sound{ samples = samples }
equal(tone:info(), { rate = 48000, channels = 1, frames = 4800, seconds = 0.1 })
kiln.camera:set{ position = { 0, 0, 0 }, yaw = 0, pitch = 0 }

local function listen()
    local mix = kiln.mixer.read(4800)
    return mix[#mix - 1], mix[#mix]
end

local voice = tone:play{ loop = true, position = { 8, 0, 0 }, range = 4 }
local left, right = listen()
assert(right > 2 * left)
voice:set{ position = { 16, 0, 0 } }
equal(select(2, listen()), right / 2, 1e-3)
voice:stop()
local once = tone:play()
tone:destroy()
assert(once:playing())
kiln.wait(0.3)
equal({ once:playing(), voice:playing() }, { false, false })
fails("closed or destroyed", tone.play, tone)
fails("samples", kiln.sound, { samples = { 0, "x" } })
fails("missing.wav", kiln.sound, "missing.wav")
