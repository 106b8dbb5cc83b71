local check = require("check")
local equal, fails = check.equal, check.fails

local log = {}
local function note(text)
    log[#log + 1] = ("%s@%.1f"):format(text, kiln.time())
end

kiln.after(0.5, function() note("after") end)
local ticker = kiln.task(function(name)
    local _ <close> = setmetatable({}, { __close = function() note("closed") end })
    while true do
        note(name)
        kiln.wait(0.4)
    end
end, "tick")
equal(kiln.wait(1), 1, 1e-9)
ticker:cancel()
assert(ticker:done())
kiln.waitUntil(function() return kiln.time() > 1.99 end)
equal(log, { "tick@0.0", "tick@0.4", "after@0.5", "tick@0.8", "closed@1.0" })

-- Waiting works through pcall and require, and a bare yield is one frame.
assert(pcall(kiln.wait, 0.1))
package.preload.slow = function() return kiln.wait(0.2) end
equal(require("slow"), 0.2, 1e-9)
equal(coroutine.yield(), 1 / 30, 1e-9)
fails("kiln.task", coroutine.wrap(kiln.wait))
fails("seconds must be", kiln.wait, "1")

local squares = coroutine.wrap(function()
    for i = 1, 2 do
        coroutine.yield(i * i, i)
    end
    error("done")
end)
equal({ { squares() }, { squares() } }, { { 1, 1 }, { 4, 2 } })
fails("done", squares)
fails("dead", squares)

-- A callback that waits is not started again meanwhile, and events still arrive.
local updates, events = 0, {}
function kiln.update()
    updates = updates + 1
    kiln.wait(0.5)
end
function kiln.pressed(action) events[#events + 1] = "+" .. action end
function kiln.released(action) events[#events + 1] = "-" .. action end
kiln.input.bind("fire", "F, Pad A")
kiln.input.feed("F", 1)
kiln.wait(0.2)
equal({ kiln.input.down("fire"), kiln.input:pressed("fire"), kiln.input.value("fire") }, { true, false, 1 })
kiln.input.feed("F", 0)
kiln.wait(0.7)
equal({ updates, events }, { 2, { "+fire", "-fire" } })
fails("'frie'", kiln.input.down, "frie")
fails("Flurb", kiln.input.bind, "fire", "Flurb")

assert(kiln.keep("table") == kiln.keep("table"))
equal({ kiln.keep("made", function() return 1 end), kiln.keep("made", error) }, { 1, 1 })
