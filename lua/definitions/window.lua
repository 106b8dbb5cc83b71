---@meta
-- Input, the HUD and the window, for editors.

kiln.input = {}

---@param action string
---@param keys string Such as "E, Mouse Left, Pad X".
function kiln.input.bind(action, keys) end

---Sets the user's own keys, which win over the game's.
---@param action string
---@param keys string
function kiln.input.override(action, keys) end

---@param action string
---@return string?
function kiln.input.keys(action) end

---@return string[]
function kiln.input.actions() end

---@param action string
---@return boolean
function kiln.input.down(action) end

---@param action string
---@return boolean
function kiln.input.pressed(action) end

---@param action string
---@return boolean
function kiln.input.released(action) end

---@param action string
---@return integer
function kiln.input.presses(action) end

---@param action string
---@return number value 0 to 1.
function kiln.input.value(action) end

---@param less string
---@param more string
---@return number value -1 to 1.
function kiln.input.axis(less, more) end

---@return number x, number y, number dx, number dy
function kiln.input.pointer() end

---Moves a key as a device would, from the next frame on.
---@param key string
---@param value number 0 is up and 1 is down.
function kiln.input.feed(key, value) end

---@class TextOptions
---@field anchor? Anchor
---@field x? number
---@field y? number
---@field size? number
---@field wrap? number
---@field align? "left"|"centre"|"right"
---@field color? Color
---@field background? Color

---@class RectOptions
---@field anchor? Anchor
---@field x? number
---@field y? number
---@field width number
---@field height number
---@field color? Color

---Items last one frame. A unit is a pixel at 1280 × 720.
kiln.hud = {}

---@param text string|number
---@param options? TextOptions
function kiln.hud.text(text, options) end

---@param options RectOptions
function kiln.hud.rect(options) end

---@param text string|number
---@param options? TextOptions
---@return number width, number height
function kiln.hud.measure(text, options) end

---@return number width, number height
function kiln.hud.size() end

---@class WindowOptions
---@field title? string
---@field fullscreen? boolean
---@field renderScale? number 0.1 to 1, or 0 to adapt.
---@field captureMouse? boolean

---@class WindowState
---@field width integer
---@field height integer
---@field renderWidth integer
---@field renderHeight integer
---@field renderScale number
---@field visible boolean
---@field focused boolean
---@field fullscreen boolean
---@field mouseCaptured boolean
---@field gamepads integer

kiln.window = {}

---@param options WindowOptions
function kiln.window:set(options) end

---@return WindowState
function kiln.window:get() end

---@return integer width, integer height
function kiln.window:size() end

---@return { name: string, width: integer, height: integer, refreshRate: integer }[]
function kiln.window:displays() end
