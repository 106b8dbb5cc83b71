local check = require("check")
local equal, fails = check.equal, check.fails

-- With no sound, the clock is the script's, and each beat shows on one frame.
local idle = kiln.music()
equal(idle:playing(), false)
idle:play()
local beats = {}
for frame = 0, 45 do
    local now = idle:signals()
    equal(idle:signals().beat, now.beat)
    equal(now.time, frame / 30, 1e-9)
    beats[#beats + 1] = now.beat and frame or nil
    coroutine.yield()
end
equal(beats, { 0, 15, 30, 45 })
idle:pause()
kiln.wait(0.2)
equal(idle:time(), 46 / 30, 1e-9)
idle:seek(10)
idle:play()
for _ = 1, 3 do
    idle:tap()
    kiln.wait(0.4)
end
equal(idle:signals().tempo, 150, 1e-6)
idle:clearTaps()
idle:setLatency(0.25)
equal(idle:signals(1).bar, 0.5, 1e-9)

-- A 1 kHz click, 100 times a minute.
local rate, samples = 8000, {}
for i = 0, 6 * rate - 1 do
    local since = i % (rate * 6 // 10) / rate
    local level = math.sin(2 * math.pi * 1000 * since) * math.exp(-100 * since)
    samples[i + 1] = ("<i2"):pack(math.floor(20000 * level))
end
local body = table.concat(samples)
local file = assert(io.open("clicks.wav", "wb"))
file:write(("<c4I4c8I4I2I2I4I4I2I2c4s4"):pack("RIFF", 36 + #body, "WAVEfmt ", 16, 1, 1, rate, 2 * rate, 2, 16,
    "data", body))
file:close()

local song = kiln.music{ path = "clicks.wav", loop = true }
local info = song:info()
equal({ info.seconds, info.tempo, #info.beats, #info.bars }, { 6, 100, 10, 3 }, 0.5)
equal(info.beats[3], 1.2, 0.02)
local heard = song:signals(7.22, 7.1)
assert(heard.beat and heard.mid > 0.3 and heard.spectrum[35] > heard.spectrum[5])
equal({ heard.beat_index, #heard.spectrum }, { 12, 64 })
song:destroy()

fails("destroyed", song.time, song)
fails("absent.ogg", kiln.music, "absent.ogg")
fails("looop", kiln.music, { looop = true })
fails("volume", idle.setVolume, idle, -1)
equal(type(kiln.soundInputs()), "table")
