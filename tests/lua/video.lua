-- Needs a GPU.
local check = require("check")
local equal, fails = check.equal, check.fails

local function contents(path)
    local file <close> = io.open(path, "rb")
    return file and file:read("a")
end

kiln.post:set{ toneMap = "keepHue", fade = 1 }
equal({ kiln.post:get().toneMap, kiln.post:get().fade }, { "keepHue", 1 })
fails("fade", kiln.post.set, { fade = 2 })
kiln.post:setPalette("ember", 0.5)
kiln.post:setPalette()
fails("no palette called", kiln.post.setPalette, "amber")
fails("amount", kiln.post.setPalette, "ember", 2)

check.write("clip.y4m", "older")
local video = kiln.video{ path = "clip.y4m", width = 4, height = 2, fps = 25, hud = true }
video:add()
kiln.hud.rect{ width = 100, height = 100, color = { 1, 1, 1 } }
video:add()
equal(contents("clip.y4m"), "older")
video:finish()
local header, frames = contents("clip.y4m"):match("^(YUV4MPEG2 %S+ %S+ %S+).-\n(.*)")
equal(header, "YUV4MPEG2 W4 H2 F25:1")
local function grey(luma)
    return "FRAME\n" .. string.char(luma):rep(8) .. ("\128"):rep(4)
end
equal(frames, grey(16) .. grey(235))
fails("closed or destroyed", video.add, video)

video = kiln.video{ path = "dropped.y4m", width = 4, height = 2 }
fails("no frames", video.finish, video)
video:add()
video:destroy()
equal(contents("dropped.y4m"), nil)

kiln.post:set{ fade = 0 }
video = kiln.video{ path = "shot.##.png", width = 4, height = 2, firstFrame = 7 }
video:add()
video:finish()
kiln.render{ width = 4, height = 2 }:save("still.png")
assert(contents("shot.07.png") == contents("still.png"))

fails("needs a path", kiln.video, {})
fails("cannot write this kind of video", kiln.video, "clip.avi")
fails("may write only", kiln.video, "../clip.mp4")
fails("may write only", kiln.video, "../shot.##.png")
