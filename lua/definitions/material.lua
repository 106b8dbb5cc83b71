---@meta
-- Materials, reactions and paint, for editors.

---@class MaterialOptions
---@field name string
---@field like? Material Gives whatever is left out; stone by default.
---@field phase? "solid"|"powder"|"foliage"|"liquid"|"gas"
---@field color? Color
---@field color2? Color Cells drift between the two colours.
---@field variation? number
---@field roughness? number
---@field metalness? number
---@field emission? number
---@field transparency? number
---@field density? number In kg/m³.
---@field ignites? number In °C.
---@field strength? number The stress that crushes it, in MPa.
---@field tensile? number The stress that snaps it, in MPa.
---@field friction? number
---@field bounce? number
---@field viscosity? number As a multiple of water's.
---@field lifetime? number The mean seconds that a cell of gas lasts; 0 is for ever.
---@field fixed? boolean It never moves or breaks.
---@field conductivity? number In W/(m K).
---@field heatCapacity? number In J/(kg K).
---@field temperature? number Of a new cell, in °C.
---@field melts? number Of a solid, a powder or foliage, in °C.
---@field meltsInto? string
---@field meltsLatent? number In kJ/kg.
---@field boils? number Of a liquid, in °C.
---@field boilsInto? string
---@field boilsLatent? number In kJ/kg.
---@field freezes? number Of a liquid, in °C.
---@field freezesInto? string
---@field freezesLatent? number In kJ/kg.
---@field condenses? number Of a gas, in °C.
---@field condensesInto? string
---@field condensesLatent? number In kJ/kg.
---@field fuel? number The seconds for which a cell burns.
---@field flame? number The temperature that it burns at, in °C.
---@field smoke? number The share of what it gives off that is smoke and not flame.
---@field burnsInto? string
---@field residue? number The share of burnt cells that become `burnsInto`.

---Adds a material, or replaces the one of that name.
---@param options MaterialOptions
---@return string name
function kiln.material(options) end

---@param material Material
---@return MaterialOptions
function kiln.materialInfo(material) end

---@return string[]
function kiln.materials() end

---@class Reaction
---@field between string[] Two materials that share a face.
---@field into string[] What each becomes.
---@field rate? number How often a pair reacts, a second; 60, which is at once, by default.
---@field above? number One of the pair must be this hot, in °C.
---@field heat? number The degrees by which both cells warm.

---Adds a reaction, or replaces the one between the same two materials.
---@param reaction Reaction
function kiln.reaction(reaction) end

---@return Reaction[]
function kiln.reactions() end

---A cell with a colour of its own.
---@param material Material
---@param color? Color
---@return integer
function kiln.paint(material, color) end

---@param cell Material
---@return string material
---@return Color? color
function kiln.unpaint(cell) end
