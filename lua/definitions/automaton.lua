---@meta
-- Automata and their rules, for editors.

---@class RuleTable
---@field survive? integer[] Counts of live neighbours.
---@field birth? integer[]
---@field states? integer 2 (the default) to 255.
---@field neighbourhood? "moore"|"von_neumann"

---@alias Rule string|RuleTable A name such as "coral", or text such as "4/4/5/M" or "3D5..7/6".
---@alias Gradient "spectrum"|"ember"|"ice"|"mono"|"aurora"|{ at: number, color: Color }[]

---@param rule Rule
---@return string text As survive/birth/states/neighbourhood.
function kiln.rule(rule) end

---The named rules, each with the seed that suits it.
---@return { name: string, rule: string, seed_radius: number, seed_fill: number }[]
function kiln.rules() end

---@class Trial
---@field rule Rule
---@field seed? integer
---@field seed_radius? number
---@field seed_fill? number

---@class Verdict
---@field fate "dies"|"freezes"|"noise"|"thrives"
---@field live number The share of the cube, at the end.
---@field activity number 0 to 1.
---@field structure number 0 to 1.
---@field score number Higher is more promising; 0 unless it thrives.

---The same for the same seed and index.
---@param seed integer
---@param index integer
---@return Trial
function kiln.randomTrial(seed, index) end

---Runs each for 120 generations in a wrapped cube of 32, side by side on the GPU.
---@param trials Trial[]
---@return Verdict[]
function kiln.tryRules(trials) end

---@class AutomatonOptions
---@field name? string For an entity's component to ask for.
---@field grid? integer 16 to 1024; 64 by default.
---@field rules? string|Rule[] Up to 8; "clouds" by default.
---@field seed? integer
---@field wrap? boolean
---@field seed_radius? number 0 to 2.
---@field seed_fill? number 0 to 1.
---@field present? "glow"|"solid"
---@field shells? integer 0 to 16.
---@field palette? Gradient
---@field palette_b? Gradient
---@field tier? "none"|"auto"|"floor"|"rich"|"high"|"ultra" What a window may give up to hold its rate.
---@field march_scale? number 0.1 to 1.
---@field march_cap? integer In pixels.

---An automaton, the name of one, or the options for a new one.
---@class AutomatonComponent: AutomatonOptions
---@field automaton? Automaton

---While it is shown or on an entity, it runs `step_rate` generations a second.
---@class Automaton
local Automaton = {}

---@param options? AutomatonOptions
---@return Automaton
function kiln.automaton(options) end

---@param generations? integer 1 by default.
---@return Automaton
function Automaton:step(generations) end

---Runs the generations that `step_rate` makes due in that time.
---@param seconds number
---@return Automaton
function Automaton:advance(seconds) end

---Goes back to the seed.
---@return Automaton
function Automaton:reset() end

---Counts the live cells, and waits for the GPU to do so.
---@return integer
function Automaton:population() end

---The live share of the cube three frames ago, which needs no waiting.
---@return number
function Automaton:recentPopulation() end

---@param parameters table<string, number> Such as { rule = 1, cut = 0.5 }. Rules count from 0.
---@return Automaton
function Automaton:set(parameters) end

---@param name string
---@return number
function Automaton:get(name) end

---@class AutomatonInfo
---@field grid integer
---@field requestedGrid integer
---@field tier string
---@field present "glow"|"solid"
---@field rules integer
---@field generation integer
---@field droppedGenerations integer

---@return AutomatonInfo
function Automaton:info() end

---@param bands number[] Levels from 0 to 1, bass first, for the shells.
---@return Automaton
function Automaton:setSpectrum(bands) end

---@param palette Gradient
---@param palette_b? Gradient
---@return Automaton
function Automaton:setPalettes(palette, palette_b) end

---@param min Cell
---@param max Cell
---@return string states A byte for each cell, x fastest.
---@return string ages
function Automaton:read(min, max) end

---@param min Cell
---@param max Cell
---@param states integer|string One for all the cells, or a byte for each.
---@param ages? integer|string
---@return Automaton
function Automaton:write(min, max, states, ages) end

---Shows it over the whole picture, through its own camera.
---@param opacity? number 1 by default; 0 hides it.
---@return Automaton
function Automaton:show(opacity) end

function Automaton:destroy() end
