---@meta
-- Characters and the player, for editors.

---@class CharacterOptions
---@field position? Vector Of the feet.
---@field velocity? Vector
---@field width? number
---@field height? number
---@field eyeHeight? number
---@field stepHeight? number
---@field jumpHeight? number
---@field gravity? number
---@field acceleration? number

---@class CharacterState: CharacterOptions
---@field onGround boolean
---@field swimming boolean
---@field submerged number

---@class StepOptions
---@field velocity? Vector The wanted one.
---@field jump? boolean
---@field ignore? Entity|integer A solid entity to pass through, such as the one that draws the character.

---An upright box that walks, jumps, climbs ledges and swims.
---@class Character
local Character = {}

---@param options? CharacterOptions
---@return Character
function kiln.character(options) end

---@param options CharacterOptions
---@return Character
function Character:set(options) end

---@return CharacterState
function Character:get() end

---@param world World
---@param seconds number
---@param options? StepOptions
---@return Vector position
function Character:step(world, seconds, options) end

---@return Vector
function Character:eye() end

---@return Vector min, Vector max
function Character:box() end

---@class PlayerOptions: CharacterOptions
---@field world? World The newest by default.
---@field yaw? number
---@field pitch? number
---@field speed? number
---@field runSpeed? number
---@field flying? boolean
---@field frozen? boolean Ignores the controls.

---@class PlayerState: PlayerOptions, CharacterState

---@class Player
local Player = {}

---A first-person player with the usual controls, which moves the camera and is kept in the save.
---@param options? PlayerOptions
---@return Player
function kiln.player(options) end

---@param options PlayerOptions
---@return Player
function Player:set(options) end

---@return PlayerState
function Player:get() end

---@return Vector position, Vector direction
function Player:eye() end

---@return Vector min, Vector max
function Player:box() end

function Player:destroy() end
