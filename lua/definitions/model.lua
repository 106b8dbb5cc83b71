---@meta
-- Buffers of cells, and models, for editors.

---A box of cells in memory, counted from 0.
---@class Buffer
local Buffer = {}

---@param size Cell
---@return Buffer
function kiln.buffer(size) end

---@return Cell
function Buffer:size() end

---@return string material
function Buffer:get(x, y, z) end

---@return integer cell
function Buffer:cell(x, y, z) end

---@param material Material
---@param color? Color
function Buffer:set(x, y, z, material, color) end

---@param min Cell
---@param max Cell
---@param material Material
---@param color? Color
function Buffer:fill(min, max, material, color) end

---@class Model
local Model = {}

---@param source Buffer|Automaton|Volume|string Or the path of a .vox file or of a volume's.
---@param options? CastOptions|RangeOptions
---@return Model
function kiln.model(source, options) end

---@return { size: Cell, voxels: integer, frames: integer, origin: Cell }
function Model:info() end

---@return string material
function Model:get(x, y, z) end

---@return integer cell
function Model:cell(x, y, z) end

---@param frame integer From 0.
---@return Model
function Model:frame(frame) end

---The greatest dot product of a direction with any point of any voxel, in cells.
---For an empty frame it is -math.huge.
---@param direction Vector
---@param frame? integer From 0.
---@return number
function Model:reach(direction, frame) end

---The cell that each palette entry of a .vox file stands for.
---@return integer[]
function Model:palette() end

---@param materials PaletteMap
---@return Model
function Model:withMaterials(materials) end

---Gives each metal of a .vox file the file's own roughness and metalness, in materials that it defines.
---@return Model
function Model:withFinishes() end

---@alias ExportReport { colors: integer, entries: integer, largestError: integer }

---@param path string Ends in .vox, or in .glb for a mesh.
---@return ExportReport
function Model:save(path) end

---Frees it now, and not when it is collected.
function Model:destroy() end
