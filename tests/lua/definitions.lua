-- The definitions for editors name exactly what the bindings have: functions, options and results.
local check = require("check")

local function read_all(folder, names, extension)
    for i, name in ipairs(names) do
        local path = ("%s/../../%s/%s%s"):format(kiln.paths.game, folder, name, extension)
        names[i] = assert(io.open(path)):read("a")
    end
    return table.concat(names, "\n")
end
local text = read_all("lua/definitions", {
    "kiln", "material", "model", "world", "render", "music", "character", "window", "show", "sound", "entity",
    "automaton", "body", "matter", "compute", "volume", "volume_render",
}, ".lua")

check.write_vox("dot.vox", { 1, 1, 1 }, { { { 0, 0, 0, 1 } } })
local world = kiln.world{ terrain = "flat", save = "defined.kiln" }
local sound, thing = kiln.sound{ samples = { 0 } }, entity(entity.spawn()):add("Model", { file = "dot.vox" })
local body = world:spawnBody{ material = "wood", position = { 9, 1, 0 } }
local samples = {
    Body = body, Hinge = body:hinge{ anchor = { 9, 1, 0 } },
    World = world, Buffer = kiln.buffer{ 1, 1, 1 }, Model = kiln.model("dot.vox"), Entity = thing,
    Image = kiln.render{ width = 1, height = 1 }, Character = kiln.character(), Player = kiln.player(),
    Sound = sound, Voice = sound:play(), Task = kiln.task(os.time),
    Preset = kiln.preset(kiln.presets()[1]),
    Show = kiln.show{ tier = "floor", settings = { "grid=16" } },
    Music = kiln.music(),
    CameraPath = kiln.cameraPath{ { time = 0, position = { 0, 0, 0 } } },
    Automaton = kiln.automaton{ grid = 16 },
    Video = kiln.video{ path = "defined.y4m", width = 2, height = 2 },
    Osc = kiln.osc(0),
    Volume = kiln.volume.sphere{ name = "defined", size = 8 },
}

local function set_of(names)
    local set = {}
    for name in names:gmatch("[%w._]+") do
        set[name] = true
    end
    return set
end

local function same_sets(what, bound, defined)
    for name in pairs(bound) do
        assert(defined[name], what .. ": no definition of " .. name)
    end
    for name in pairs(defined) do
        assert(bound[name] ~= nil, what .. ": no binding for " .. name)
    end
end

local bound, defined = {}, {}
local function collect(prefix, members)
    for name, value in pairs(members) do
        if type(value) == "function" and not name:find("^__") then
            bound[prefix .. name] = true
        elseif type(value) == "table" and prefix == "kiln." then
            collect(prefix .. name .. ".", value)
        end
    end
end
collect("kiln.", kiln)
collect("entity.", entity)
for class, sample in pairs(samples) do
    local metatable = debug.getmetatable(sample)
    collect(class .. ".", metatable and metatable.__methods or metatable and metatable.__index or sample)
end
for name in text:gmatch("\nfunction ([%w.:]+)") do
    defined[name:gsub(":", ".")] = true
end
same_sets("functions", bound, defined)

local function fields_of(class)
    local parents, block = text:match("@class " .. class .. "%f[:\n]([^\n]*)(.-)\n\n")
    local fields = {}
    for parent in parents:gmatch("%w+") do
        for name in pairs(fields_of(parent)) do
            fields[name] = true
        end
    end
    for name in block:gmatch("@field ([%w_]+)") do
        fields[name] = true
    end
    return fields
end

-- The error for an unknown option lists the known ones.
local wrong = { unheard = true }
for class, call in pairs{
    WorldOptions = { kiln.world, wrong },
    HeightmapOptions = { kiln.world, { heightmap = wrong } },
    MaterialOptions = { kiln.material, wrong },
    PlaceOptions = { world.place, world, "dot.vox", wrong },
    Pose = { world.setPlayer, world, wrong },
    CameraOptions = { kiln.camera.set, wrong },
    CameraKey = { kiln.cameraPath, { wrong } },
    SkyOptions = { kiln.sky.set, wrong },
    PostOptions = { kiln.post.set, wrong },
    VideoOptions = { kiln.video, wrong },
    Trial = { kiln.tryRules, { wrong } },
    ViewOptions = { kiln.view.set, wrong },
    RenderOptions = { kiln.render, wrong },
    CharacterOptions = { kiln.character, wrong },
    StepOptions = { samples.Character.step, samples.Character, world, 0, wrong },
    TextOptions = { kiln.hud.text, "", wrong },
    RectOptions = { kiln.hud.rect, wrong },
    WindowOptions = { kiln.window.set, wrong },
    SoundOptions = { kiln.sound, wrong },
    VoiceOptions = { sound.play, sound, wrong },
    PresetOptions = { kiln.preset, wrong },
    ShowOptions = { kiln.show, wrong },
    MusicOptions = { kiln.music, wrong },
    AutomatonOptions = { kiln.automaton, wrong },
    AutomatonComponent = { thing.add, thing, "Automaton", wrong },
    RuleTable = { kiln.automaton, { rules = { wrong } } },
    BufferOptions = { compute.createBuffer, wrong },
    TextureOptions = { kiln.volume.create, wrong },
    ShaderOptions = { compute.createShader, wrong },
    DispatchOptions = { compute.dispatch, "shader", wrong },
    Resource = { compute.dispatch, "shader", { resources = { wrong } } },
    FillOptions = { samples.Volume.fillCompute, samples.Volume, "shader", wrong },
    SphereOptions = { kiln.volume.sphere, wrong },
    BoxOptions = { kiln.volume.box, wrong },
    NoiseOptions = { kiln.volume.noise, wrong },
    WrapOptions = { kiln.volume.wrap, wrong },
    LoadOptions = { kiln.volume.load, "none.vdb", wrong },
    OccupancyOptions = { samples.Volume.buildOccupancy, samples.Volume, wrong },
    SparseOptions = { samples.Volume.buildSparse, samples.Volume, wrong },
    VolumeRenderOptions = { samples.Volume.render, samples.Volume, wrong },
    VolumeComponent = { thing.add, thing, "Volume", wrong },
    TransferStop = { thing.add, thing, "Volume", { transfer = { wrong } } },
    BodyOptions = { world.spawnBody, world, wrong },
    BodyState = { body.set, body, wrong },
    BodyComponent = { thing.add, thing, "Body", wrong },
    HingeOptions = { body.hinge, body, wrong },
    HingeDrive = { samples.Hinge.set, samples.Hinge, wrong },
    Transform = { thing.set, thing, wrong },
    ModelComponent = { thing.add, thing, "Model", wrong },
} do
    same_sets(class, set_of(select(2, pcall(table.unpack(call))):match("; use (.*)")), fields_of(class))
end

world:save()
for class, result in pairs{
    Stats = kiln.stats(),
    Device = kiln.device(),
    WorldStats = world:stats(),
    SaveInfo = kiln.saveInfo("defined.kiln"),
    Hit = world:raycast({ 0, 1, 0 }, { 0, -1, 0 }),
    EntityHit = entity.raycast({ 0, 1, 0 }, { 0, -1, 0 }),
    BodyState = body:get(),
    BodyInfo = body:info(),
    BodyHit = world:raycastBodies({ 9, 2, 0 }, { 0, -1, 0 }),
    HingeState = samples.Hinge:get(),
    CharacterState = samples.Character:get(),
    PlayerState = samples.Player:get(),
    AutomatonInfo = samples.Automaton:info(),
    PostOptions = kiln.post:get(),
    Trial = kiln.randomTrial(1, 1),
    Verdict = kiln.tryRules{ kiln.randomTrial(1, 1) }[1],
    ResourceInfo = compute.info("texture", "defined"),
    SparseStats = samples.Volume:buildSparse(),
    SparseCounts = samples.Volume:readSparseCounts(),
    WindowState = kiln.window:get(),
} do
    same_sets(class, result, fields_of(class))
end

local manual = read_all("docs",
    { "lua", "worlds", "materials", "simulation", "automaton", "presets", "music", "volumes", "compute",
      "video" }, ".md")
for name in pairs(bound) do
    assert(manual:find("[.:`]" .. name:match("%w+$") .. "%f[%W]"), "the manual does not mention " .. name)
end
