---@meta
-- Cameras, the sky, pictures and video, for editors.

---@class CameraOptions
---@field position? Vector
---@field yaw? number 0 looks along -z, and more turns left.
---@field pitch? number More looks up.
---@field fov? number Vertical.
---@field lookAt? Vector Sets the yaw and the pitch.

kiln.camera = {}

---@param options CameraOptions
function kiln.camera:set(options) end

---@return CameraOptions
function kiln.camera:get() end

---@return Vector
function kiln.camera:forward() end

---@class SkyOptions
---@field hour? number 0 to 24.
---@field hidden? boolean Leaves the background black and transparent.
---@field clouds? number 0 to 1.
---@field studio? number Above 0, even white light of this radiance in place of sun, sky and haze.
---@field seconds? number The clock by which clouds drift and water ripples. Each update moves it on.

kiln.sky = {}

---@param options SkyOptions
function kiln.sky:set(options) end

---@return SkyOptions
function kiln.sky:get() end

---@class PostOptions
---@field exposure? number Multiplies the light.
---@field autoExposure? boolean Follows the picture's brightness, unless the sky is hidden.
---@field temporal? boolean Anti-aliases and upscales a window from earlier frames.
---@field toneMap? "filmic"|"keepHue"|"clip"
---@field bloomAmount? number 0 skips bloom.
---@field bloomThreshold? number Exposed light above this blooms.
---@field bloomRadius? number 0 to 4.
---@field smoothEdges? boolean Anti-aliases a picture that is a single frame.
---@field fade? number 0 to 1; 1 is black.
---@field limitFlashes? boolean In a window, keeps large areas from flashing more than three times a second.

kiln.post = {}

---@param options PostOptions
function kiln.post:set(options) end

---@return PostOptions
function kiln.post:get() end

---Recolours the picture by its brightness. With no palette, turns that off.
---@param palette? Gradient
---@param amount? number 0 to 1; 1 by default.
function kiln.post:setPalette(palette, amount) end

---@class ViewOptions
---@field mode? "shaded"|"level"|"normals"|"steps"|"heat"|"stress"
---@field levels? integer
---@field shadows? boolean
---@field quality? "auto"|"low"|"medium"|"high" Of the light.
---@field brush? "none"|"sphere"|"cube" Tints the cells that an edit would touch.
---@field brushCentre? Vector
---@field brushRadius? number
---@field brushColor? Color

kiln.view = {}

---@param options ViewOptions
function kiln.view:set(options) end

---@return ViewOptions
function kiln.view:get() end

---@class RenderOptions
---@field reference? boolean Traces paths: one for each pixel in each frame.
---@field aperture? number The lens's diameter in metres, for the reference.
---@field focus? number The depth that is sharp, in metres; 0 for that of the picture's middle.
---@field geometry? boolean Gives the image depth and normals, which an .exr file keeps.
---@field width? integer
---@field height? integer
---@field frames? integer To average, with time stopped.
---@field hud? boolean Adds this frame's HUD to the sRGB pixels.

---Pixel 0, 0 is at the top left.
---@class Image
local Image = {}

---Waits for streaming, and draws the scene.
---@param options? RenderOptions
---@return Image
function kiln.render(options) end

---For an image drawn with `geometry`. The sky's depth is infinite, and its normal zero.
---@param x integer
---@param y integer
---@return number depth In metres along the camera's axis.
---@return Vector normal
function Image:geometry(x, y) end

---Linear light, before exposure.
---@return number r, number g, number b, number a
function Image:pixel(x, y) end

---As a window would show it, from 0 to 255.
---@return integer r, integer g, integer b
function Image:srgb(x, y) end

---@return integer width, integer height
function Image:size() end

---@param path string
function Image:save(path) end

function Image:destroy() end

---@class VideoOptions
---@field path string name.mp4, name.mov, name.y4m or name.####.png.
---@field width? integer
---@field height? integer
---@field samples? integer Pictures averaged for each frame; 1 by default.
---@field hud? boolean
---@field fps? number 30 by default.
---@field firstFrame? integer Numbers the pictures, and chooses the piece of the sound.
---@field frames? integer How many will be added. Needed only with a sound.
---@field sound? string A file for an .mp4 or a .mov to carry.
---@field crf? integer The quality of an .mp4, from 1, the best, to 51; 18 by default.

---@class Video
local Video = {}

---@param options string|VideoOptions
---@return Video
function kiln.video(options) end

---Draws the scene as the next frame.
function Video:add() end

---Waits for the last frames, puts the file in place, and destroys the video.
function Video:finish() end

---Gives up an unfinished video, and leaves any existing file as it was.
function Video:destroy() end

---What a key leaves out, but for `time` and `stop`, is as in the key before.
---@class CameraKey
---@field time number
---@field position? number[]
---@field lookAt? number[]
---@field yaw? number
---@field pitch? number
---@field fov? number
---@field stop? boolean The camera comes to rest here.

---@class CameraPath
local CameraPath = {}

---@param keys CameraKey[]|string A list, or a TOML file.
---@return CameraPath
function kiln.cameraPath(keys) end

---@param time number
---@return CameraOptions
function CameraPath:at(time) end

---The time of the last key.
---@return number
function CameraPath:seconds() end

function CameraPath:destroy() end
