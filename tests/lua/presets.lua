local check = require("check")
local equal, fails = check.equal, check.fails

local preset = kiln.preset{
    text = "[params]\nyaw = { rate = 'bass' }\nhue = 'bin(0) + population + beat_in_bar'\nfgo = 1",
    settings = { "grid=20" },
}
equal(preset:info().grid, 20)
equal(preset:info().warnings, { "preset:4: there is no parameter 'fgo'; did you mean 'fog'?" })
local values = preset:evaluate({ bass = 0.5, beat_in_bar = 2, spectrum = { 0.25 } }, 4, 0.5)
equal({ values.yaw, values.hue, values.distance }, { 2, 2.75, 3.5 })
preset:override("yaw", "time * 2")
equal(preset:evaluate({ time = 4 }).yaw, 8)
preset:override("yaw", "beat + time")
equal(preset:evaluate(kiln.music():signals(1, 0.9)).yaw, 2)
preset:release()
equal(preset:evaluate().yaw, 2)
preset:reset()
equal(preset:evaluate().yaw, 0)
fails("did you mean 'time'?", preset.override, preset, "yaw", "tmie")
fails("bas", preset.evaluate, preset, { bas = 1 })
fails("no such file", kiln.preset, "absent.toml")
equal(kiln.preset(kiln.presets()[1]):info().name, "Abyss")

check.write("green.toml", "[voxel]\ngrid = 16\n[palette]\nstops = [{ at = 0, color = '#00ff00' }]")
local show = kiln.show{ path = "green.toml" }
local function middle()
    show:update({}, 0)
    return { kiln.render{ width = 9, height = 9, frames = 1 }:pixel(4, 4) }
end
local plain = middle()
assert(plain[1] == 0 and plain[2] > 0.1)
show:override("brightness", 2)
equal(middle()[2], 2 * plain[2], 0.01)
show:destroy()

show = kiln.show()
show:go("reef")
equal(show:info().name, "Reef")
show:go(0)
equal(show:info().index, #kiln.presets())

local driven = kiln.automaton{ grid = 16 }
kiln.preset{ text = 'system = "voxel"\n[params]\nhue = "bass / 2"' }:drive(driven, { bass = 0.5 }, 1)
equal(driven:get("hue"), 0.25)
assert(driven:info().generation > 0)

local faded = kiln.show{ crossfade = 10, settings = { "grid=16" } }
faded:update({}, 0)
faded:go(2)
faded:update({}, 0.1)
assert(faded:info().fading)
faded:cut()
faded:update({}, 0)
assert(not faded:info().fading)
