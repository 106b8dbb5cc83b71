---@meta
-- Presets and shows, for editors.

---@class PresetOptions
---@field path? string A file, or the name of a shipped preset.
---@field text? string TOML, in place of a file.
---@field settings? string[] Each is "NAME=VALUE", and acts as an edit of the file.

---Ties an automaton's parameters to music with expressions. Needs no GPU.
---@class Preset
local Preset = {}

---@param source string|PresetOptions
---@return Preset
function kiln.preset(source) end

---@return string[] names Of the shipped presets.
function kiln.presets() end

---@return { name: string, description: string, grid: integer, warmup: integer, warnings: string[] }
function Preset:info() end

---@param signals? Signals|table What is missing is 0.
---@param seconds? number The frame's length.
---@param population? number The live share of the cube.
---@return table<string, number> parameters
function Preset:evaluate(signals, seconds, population) end

---Evaluates a frame, hands the parameters and the spectrum to an automaton, and advances it.
---One that is shown, or on an entity, advances with the game as well.
---@param automaton Automaton
---@param signals? Signals|table What is missing is 0.
---@param seconds number The frame's length.
function Preset:drive(automaton, signals, seconds) end

---@param name string A parameter, or one of the preset's variables.
---@param value number|string A number or an expression.
function Preset:override(name, value) end

---@param name? string All of them, if nil.
function Preset:release(name) end

---Forgets holds, smoothing and rates.
function Preset:reset() end

function Preset:destroy() end

---@class ShowOptions
---@field path? string A preset or a folder of them; every shipped preset if nil.
---@field settings? string[] Each is "NAME=VALUE", and acts as an edit of the files.
---@field crossfade? number In seconds.
---@field bars? integer Moves to the next preset every so many bars.
---@field live? boolean Builds presets ahead, and reloads their files when they are saved.
---@field tier? "none"|"auto"|"floor"|"rich"|"high"|"ultra"
---@field allowFlashes? boolean Turns off the limiter that keeps a window to three flashes a second.

---Plays presets over the whole picture for as long as the script holds it.
---@class Show
local Show = {}

---@param options? ShowOptions
---@return Show
function kiln.show(options) end

---@param signals? Signals|table What is missing is 0.
---@param seconds number The frame's length.
function Show:update(signals, seconds) end

---@param preset integer|string A name, or a number from 1, which wraps both ways.
function Show:go(preset) end

function Show:restart() end

---Makes the next update end any fade at once.
function Show:cut() end

---@param blackout boolean
function Show:setBlackout(blackout) end

---@param name string A parameter, or one of the current preset's variables.
---@param value number|string A number or an expression.
function Show:override(name, value) end

---@param name? string All of them, if nil.
function Show:release(name) end

---@class ShowInfo
---@field name string
---@field index integer
---@field count integer
---@field fading boolean
---@field blackout boolean
---@field overrides integer
---@field reloads integer
---@field error? string Why a file cannot be loaded.

---@return ShowInfo
function Show:info() end

function Show:destroy() end
