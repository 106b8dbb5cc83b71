---@meta
-- Kiln's API, for the Lua language server. Space is right-handed with +y up. Cells are whole voxel
-- coordinates; everything else is in metres (16 cells), seconds and radians.

---@alias Vector number[] {x, y, z}
---@alias Cell integer[] {x, y, z}
---@alias Color number[] Linear {r, g, b}. The HUD also takes {r, g, b, a}.
---@alias Material string|integer A material's name, or a cell from kiln.paint.
---@alias ModelSource Model|Buffer|string A model, a buffer, or the path of a .vox file.
---@alias PaletteMap table<integer|"default", Material> From palette entries, 1 to 255, to materials.
---@alias Anchor "topLeft"|"top"|"topRight"|"left"|"centre"|"right"|"bottomLeft"|"bottom"|"bottomRight"

---@class kiln
---@field version string
---@field paths { game: string, data: string } The game's own folder, and the one for its saves.
---@field load? fun() Runs after the top level, at the start and at each reload.
---@field update? fun(dt: number) Runs each frame.
---@field draw? fun() Runs each frame, once the player has moved.
---@field pressed? fun(action: string)
---@field released? fun(action: string)
---@field resized? fun(width: integer, height: integer)
---@field ignition? fun(event: WorldEvent) Fire has reached a brick of 8³ cells.
---@field breakage? fun(event: WorldEvent)
---@field impact? fun(event: WorldEvent)
---@field beat? fun(signals: Signals) A beat of the soundtrack falls in this frame.
---@field reloaded? fun() Runs after a reload's start-up.
---@field quit? fun() Runs before the worlds are saved and closed.
kiln = {}

---Ends the game, which saves its worlds.
---@param status? integer|boolean
function kiln.exit(status) end

---Seconds of game time.
---@return number
function kiln.time() end

---Lets that much game time pass, or one frame.
---@param seconds? number
---@return number waited
function kiln.wait(seconds) end

---Waits until the condition gives a true value, and returns that.
---@param condition fun(): any
---@return any
function kiln.waitUntil(condition) end

---@class Task
local Task = {}

function Task:cancel() end

---@return boolean
function Task:done() end

---Starts a function that may wait without holding up its caller.
---@param body function
---@return Task
function kiln.task(body, ...) end

---@param seconds number
---@param action fun()
---@return Task
function kiln.after(seconds, action) end

---The value kept under a name, which outlasts reloads. The first call keeps `initial`, or what it returns if
---it is a function, or else an empty table.
---@generic T
---@param name string
---@param initial? T|fun(): T
---@return T
function kiln.keep(name, initial) end

---Smooth noise from -1 to 1, with features about 1 apart.
---@param x number
---@param y? number
---@param z? number
---@return number
function kiln.noise(x, y, z) end

---@class Device
---@field name string
---@field software boolean
---@field memoryBytes integer

---The GPU in use, which is opened if need be.
---@return Device
function kiln.device() end

---@return Device[]
function kiln.devices() end

---@class Stats
---@field passes table<string, number> GPU milliseconds.
---@field gpuMilliseconds number
---@field streamMilliseconds number
---@field gpuBytes integer
---@field voxelBytes integer
---@field uploadedBytes integer
---@field scriptBytes integer
---@field levels integer
---@field levelsReady integer
---@field levelSize integer
---@field pendingColumns integer
---@field objects integer

---@return Stats
function kiln.stats() end

kiln.recording = {}

---@return "recording"|"replaying"|nil
function kiln.recording.state() end

---Returns the value, and records it. A replay returns the recorded one instead.
---@generic T
---@param name string
---@param value T Booleans, numbers, strings and tables of them.
---@return T
function kiln.recording.value(name, value) end

---Records a hash of the game's own state, which a replay must match.
---@param name string
---@param value any
function kiln.recording.check(name, value) end
