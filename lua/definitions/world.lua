---@meta
-- Worlds and their saves, for editors.

---@class HeightmapOptions
---@field file string A PNG.
---@field metresPerSample? number
---@field low? number The height of black.
---@field high? number The height of white.
---@field mirror? boolean Goes on for ever.

---@class WorldOptions
---@field seed? integer
---@field terrain? "hills"|"flat"|"empty"
---@field save? string A file to resume or create. Its own seed and terrain win.
---@field readOnly? boolean
---@field simulate? boolean Steps the world with the game's clock.
---@field memoryLimit? integer In bytes.
---@field trees? boolean
---@field rocks? boolean
---@field plants? boolean
---@field caves? boolean
---@field water? boolean
---@field treeDensity? number 0 to 4.
---@field heightScale? number Up to 4.
---@field waterLevel? number
---@field heightmap? string|HeightmapOptions
---@field generator? string A Lua file that returns a `height` or a `cell` function in a table.

---A box of cells includes `min` and excludes `max`.
---@class World
local World = {}

---The newest open world is the one drawn.
---@param options? WorldOptions
---@return World
function kiln.world(options) end

---@return string material
function World:get(x, y, z) end

---The material with its colour; see kiln.unpaint.
---@return integer cell
function World:cell(x, y, z) end

---Starts or pauses stepping the world with the game's clock.
---@param running? boolean
---@return boolean running
function World:simulate(running) end

---@class WorldEvent
---@field kind "ignition"|"breakage"|"impact"
---@field world World
---@field tick integer
---@field position Vector In metres.
---@field size number The cells that caught fire or broke off, or an impact's speed in m/s.
---@field material string
---@field body? integer

---Takes the events that no callback has had, oldest first.
---@return WorldEvent[]
function World:events() end

---Sets a cell alight. A cell of air becomes a flame.
---@return boolean lit False if it cannot burn.
function World:ignite(x, y, z) end

---@return number celsius
function World:temperature(x, y, z) end

---What would melt, boil, freeze or condense on the way does so at once.
---@param min Cell
---@param max Cell
---@param celsius number
function World:setTemperature(min, max, celsius) end

---@class Climate
---@field ambient? number The temperature of all that is at rest, in °C.
---@field cooling? number How fast heat fades to that, from 0 to 4.

---@param climate Climate
function World:setClimate(climate) end

---@return Climate
function World:getClimate() end

---@param material Material
---@param color? Color
function World:set(x, y, z, material, color) end

---@param min Cell
---@param max Cell
---@param material Material
---@param color? Color
function World:fill(min, max, material, color) end

---@param centre Vector In metres, as the radius is.
---@param radius number
---@param material Material
---@param color? Color
function World:sphere(centre, radius, material, color) end

---@param min Cell
---@param max Cell
---@return Buffer
function World:read(min, max) end

---@param at Cell
---@param buffer Buffer
function World:write(at, buffer) end

---@class PlaceOptions
---@field at? Cell Of the model's lowest corner, once it is turned.
---@field rotation? Vector Yaw, pitch and roll, in multiples of math.pi / 2.
---@field materials? PaletteMap

---@param model ModelSource
---@param options? PlaceOptions
function World:place(model, options) end

---@param min Cell
---@param max Cell
---@return Model
function World:copy(min, max) end

---@param min Cell
---@param max Cell
---@param path string Ends in .vox.
---@return ExportReport
function World:export(min, max, path) end

---@param min Cell
---@param max Cell
---@param material Material
---@return integer
function World:count(min, max, material) end

---@class Hit
---@field cell Cell
---@field position Vector
---@field normal Vector
---@field distance number
---@field material string

---Passes through foliage, liquids and gases.
---@param origin Vector
---@param direction Vector
---@param maxDistance? number
---@return Hit?
function World:raycast(origin, direction, maxDistance) end

---@param min Vector
---@param max Vector
---@return boolean
function World:overlaps(min, max) end

---@param min Vector
---@param max Vector
---@param motion Vector
---@return Hit?
function World:sweep(min, max, motion) end

---The edits up to endUndo become one step.
function World:beginUndo() end

function World:endUndo() end

function World:undo() end

function World:redo() end

---@return string
function World:hash() end

---Advances the simulation, at 60 ticks a second.
---@param ticks? integer 1 by default.
function World:step(ticks) end

---Wakes a box as an edit would, so that a placed model starts to move.
---@param min Cell
---@param max Cell
function World:wake(min, max) end

---In full cells. A cell of gas that has thinned counts as its fraction.
---@param min Cell
---@param max Cell
---@param material Material
---@return number
function World:amount(min, max, material) end

---The cells that reactions, fire and thinning have made since the world was opened, less those they used up.
---@param material Material
---@return integer
function World:booked(material) end

---The most bricks of 8³ cells that one tick runs.
---@param bricks integer
function World:setBudget(bricks) end

---Past the budget, what is nearest an anchor runs first.
---@param index integer From 0 to 63.
---@param position? Vector With none, the anchor is removed.
function World:setAnchor(index, position) end

---Carves by strength, throws debris and pushes bodies, at once.
---@param position Vector
---@param radius number In metres, up to 16.
function World:explode(position, radius) end

---The share of its strength that the structure uses at a cell. Past 1 it is overloaded.
---@param x integer
---@param y integer
---@param z integer
---@return number
function World:stress(x, y, z) end

---@class CaptureOptions
---@field field? "density"|"flame"|"temperature" The share of each cell that smoke or flame fills, or kelvin.
---@field name? string

---A volume of the box, with a voxel for each cell. Its `transform` puts it where the cells are.
---@param min Vector
---@param max Vector
---@param options? CaptureOptions
---@return Volume
function World:captureSmoke(min, max, options) end

---Saves the density, flame and temperature of a box in one .vdb or .zvol file.
---@param min Vector
---@param max Vector
---@param path string Any #s before the extension become the frame.
---@param frame? integer Given if the path has #s, and only then.
function World:saveSmoke(min, max, path, frame) end

---@class WorldStats
---@field tick integer
---@field awakeBricks integer 0 for a world at rest.
---@field waitingBricks integer Left by the last tick for lack of budget.
---@field bodies integer
---@field budget integer
---@field brickUpdates integer Summed over the ticks since the world was opened.
---@field cellChanges integer
---@field simulationBytes integer
---@field undoSteps integer
---@field redoSteps integer
---@field editedChunks integer
---@field editBytes integer
---@field cacheBytes integer
---@field undoBytes integer
---@field saving boolean

---@return WorldStats
function World:stats() end

---@return Vector position
---@return number yaw
function World:spawnPoint() end

---Durable once it returns.
function World:save() end

---Starts a save in the background.
function World:autosave() end

---Saves, and frees the file for another writer.
function World:close() end

---Keeps a boolean, number, string or table of them in the save. Nil removes the key.
---@param key string
---@param value any
function World:setData(key, value) end

---@param key string
---@return any
function World:getData(key) end

---@param key string
---@param bytes? string
function World:setBytes(key, bytes) end

---@param key string
---@return string?
function World:getBytes(key) end

---@return string[]
function World:dataKeys() end

---@class Pose
---@field position? Vector
---@field yaw? number
---@field pitch? number
---@field flying? boolean

---@param pose Pose
function World:setPlayer(pose) end

---@return Pose pose At the spawn point if none is known.
---@return boolean known
function World:getPlayer() end

---@class SaveInfo
---@field version integer
---@field terrain string
---@field terrainVersion integer
---@field seed integer
---@field chunks integer
---@field min Cell
---@field max Cell
---@field materials integer
---@field dataKeys integer
---@field bytes integer
---@field player? Pose

---@param path string
---@return SaveInfo
function kiln.saveInfo(path) end
