---@meta
-- Music and OSC, for editors.

---@class Osc
local Osc = {}

---Listens for Open Sound Control. Needs --trust. Port 0 is any free one.
---@param where integer|string A port, which only this machine can reach, or "ADDRESS:PORT".
---@return Osc
function kiln.osc(where) end

---@return string address As "ADDRESS:PORT".
function Osc:address() end

---The messages that have arrived, in order, each with its first argument. Never waits.
---@return { address: string, value: number|string|nil }[]
function Osc:poll() end

function Osc:destroy() end

---@class MusicOptions
---@field path? string A sound file, all of which is analysed at once.
---@field input? string A device to listen to instead: "default", or part of a name from kiln.soundInputs.
---@field loop? boolean

---Named as in a preset.
---@class Signals
---@field time number
---@field bass number 0 to 1, over its running peak; so are mid, treb and onset.
---@field mid number
---@field treb number
---@field onset number
---@field bass_raw number
---@field mid_raw number
---@field treb_raw number
---@field onset_raw number
---@field beat boolean True on one frame for each beat.
---@field beat_index number
---@field time_since_beat number
---@field bar number The phase within the beat, from 0 up to 1.
---@field tempo number Beats a minute; 0 until known.
---@field beat_in_bar number 0 to 3.
---@field bar_index number
---@field bar_phase number
---@field spectrum number[] 64 bands from 35 Hz to 18 kHz.

---@class MusicInfo
---@field seconds number
---@field rate integer
---@field channels integer
---@field frames integer
---@field peak number
---@field rms number
---@field tempo number
---@field beats number[] In seconds.
---@field bars number[]

---It plays only while the script holds on to it.
---@class Music
local Music = {}

---@param source? string|MusicOptions With none, beats run at 120 a minute.
---@return Music
function kiln.music(source) end

---This frame's signals of the soundtrack.
---@return Signals
function kiln.signals() end

---The music that `kiln.signals` and `kiln.beat` follow: at first `--audio`, or `--set input=`, or silence.
---@param music? Music Another to follow from now on.
---@return Music
function kiln.soundtrack(music) end

---@return string[]
function kiln.soundInputs() end

---@return MusicInfo
function Music:info() end

---@param time? number This frame's by default.
---@param previous? number `beat` is true if one falls between the two times.
---@return Signals
function Music:signals(time, previous) end

function Music:play() end

function Music:pause() end

---@return boolean
function Music:playing() end

---@param time number
function Music:seek(time) end

---@return number
function Music:time() end

---@param volume number 0 to 16.
function Music:setVolume(volume) end

---@param seconds number How much later the signals should come, from -2 to 2.
function Music:setLatency(seconds) end

---Marks a beat. From the second tap, taps set the tempo.
function Music:tap() end

function Music:clearTaps() end

function Music:destroy() end
