---@meta
-- Sounds and the mixer, for editors.

---@class SoundOptions
---@field samples number[] From -1 to 1, with the channels interleaved.
---@field rate? integer
---@field channels? integer

---@class VoiceOptions
---@field volume? number
---@field pitch? number
---@field loop? boolean
---@field position? Vector Where it is heard from.
---@field range? number It is at full volume up to this distance.

---@class Sound
local Sound = {}

---One playing of a sound.
---@class Voice
local Voice = {}

---@param source string|SoundOptions The path of a sound file, or samples.
---@return Sound
function kiln.sound(source) end

---@return { rate: integer, channels: integer, frames: integer, seconds: number }
function Sound:info() end

---@param options? VoiceOptions
---@return Voice
function Sound:play(options) end

function Sound:destroy() end

---@param options VoiceOptions
function Voice:set(options) end

function Voice:stop() end

---@return boolean
function Voice:playing() end

kiln.mixer = {}

---@param volume number 0 to 16.
function kiln.mixer.setVolume(volume) end

---With no window, mixes the next frames at 48 kHz.
---@param frames integer
---@return number[] samples Left and right in turn.
function kiln.mixer.read(frames) end
