-- Needs a GPU.
local check = require("check")
local equal, fails = check.equal, check.fails

local inline = { survive = { 4 }, birth = { 4 }, states = 5 }
local life = kiln.automaton{ name = "reef", grid = 32, rules = { "coral", inline }, seed = 7, wrap = false }
equal(life:population(), 1096)
equal(life:step(100):population(), 8994)
equal(life:advance(0.25):info().generation, 102)
equal(life:set{ rule = 9, cut = 0.5 }:get("rule"), 1)
fails("no parameter called \"hew\"", life.set, life, { cut = 0, hew = 1 })
equal(life:get("cut"), 0.5)

-- Under 4/4/5/M, a lone cell decays.
local whole = { 32, 32, 32 }
life:write({ 0, 0, 0 }, whole, 0):write({ 3, 4, 5 }, { 5, 5, 6 }, "\1\3", "\9\0")
equal({ life:read({ 3, 4, 5 }, { 6, 5, 6 }) }, { "\1\3\0", "\9\0\0" })
equal(life:step():read({ 3, 4, 5 }, { 6, 5, 6 }), "\2\4\0")
fails("not within the grid", life.read, life, { 0, 0, 0 }, { 1, 1, 33 })
fails("the box has 2 cells", life.write, life, { 0, 0, 0 }, { 2, 1, 1 }, "\1")
equal(life:reset():population(), 1096)

fails("grid is 8", kiln.automaton, { grid = 8 })
fails("unknown option 'size'", kiln.automaton, { size = 8 })
fails("no rule called \"corral\"", kiln.automaton, { rules = { "corral" } })
fails("birth has the count 27", kiln.automaton, { rules = { { birth = { 27 } } } })
fails("rules has 0 entries", kiln.automaton, { rules = {} })
fails("no palette called \"mud\"", kiln.automaton, { palette = "mud" })

local function centre()
    return { kiln.render{ width = 9, height = 9, frames = 1 }:pixel(4, 4) }
end

kiln.sky:set{ hidden = true }
kiln.camera:set{ position = { 0, 0, 3 }, yaw = 0, pitch = 0 }
life:write({ 0, 0, 0 }, whole, 1):set{ cut = 0, density = 0 }:setPalettes{ { at = 0, color = { 1, 0, 0 } } }
local host = entity(entity.spawn("host"))
for _, component in ipairs{ life, { automaton = life }, { name = "reef" } } do
    equal(host:add("Automaton", component):get("Automaton") == life, true)
    equal(centre(), { 4, 0, 0, 0 }, 0.01)
    equal(host:remove("Automaton"):get("Automaton"), nil)
end
equal(centre(), { 0, 0, 0, 0 })
fails("no automaton called 'atoll'", host.add, host, "Automaton", { name = "atoll" })
life:set{ pitch = 0 }:show(0.5)
equal(centre(), { 2, 0, 0, 0 }, 0.01)
life:destroy()
fails("closed or destroyed", life.step, life)

-- The entity keeps one of its own alive, and the game's clock runs it.
host:add("Automaton", { grid = 32, rules = "coral", seed = 7 })
collectgarbage()
equal(centre()[4] > 0, true)
host:get("Automaton"):set{ step_rate = 120 }
kiln.wait(0.2)
equal(host:get("Automaton"):info().generation > 8, true)

check.equal(kiln.rule{ survive = { 4 }, birth = { 1, 2, 3 }, states = 5 }, "4/1-3/5/M")
check.fails("unheard", kiln.rule, "unheard")
local named = kiln.rules()[1]
check.equal(kiln.rule(named.name), kiln.rule(named.rule))

check.equal(kiln.randomTrial(1, 2), kiln.randomTrial(1, 2))
assert(kiln.randomTrial(1, 2).rule ~= kiln.randomTrial(1, 3).rule)
local verdicts = kiln.tryRules{
    { rule = "26/26/2/M", seed_radius = 1, seed_fill = 0.1 },
    { rule = "0-26/26/2/M", seed_radius = 1, seed_fill = 0.5 },
}
check.equal({ verdicts[1].fate, verdicts[1].live, verdicts[2].fate }, { "dies", 0, "freezes" })
check.equal(kiln.tryRules{}, {})
check.fails("needs a rule", kiln.tryRules, { {} })
