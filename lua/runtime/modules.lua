-- require, loadfile and dofile, which look in the game's folder, may yield, and have their files watched.
local native = ...
local fail = native.fail
local error, pairs, setmetatable = error, pairs, setmetatable
local find, format, gsub, match = string.find, string.format, string.gsub, string.match
local loaded, preload = package.loaded, package.preload
local standard_require, standard_loadfile = require, loadfile

local folder = match(native.main, "^(.*/)") or ""
local modules = { names = {} }
local loading = {}

local function find_module(name)
    if find(name, "..", 1, true) or find(name, "^[/.]") or name == "" then
        return nil, "a module's name is a path inside the game's folder, such as \"enemies.slime\""
    end
    local stem = folder .. gsub(name, "%.", "/")
    local file, package_file = stem .. ".lua", stem .. "/init.lua"
    return native.watch(file) and file or native.watch(package_file) and package_file,
        format("there is no %s or %s", file, package_file)
end

local function run_module(name, body, path)
    if loading[name] then
        fail(format("module '%s' requires itself, directly or through others", name))
    end
    local marks = loading
    marks[name] = true
    local _ <close> = setmetatable({}, { __close = function() marks[name] = nil end })
    local value = body(name, path)
    if value == nil then
        value = loaded[name]
    end
    loaded[name], modules.names[name] = value == nil or value, true
    return loaded[name], path
end

-- luacheck: push ignore 121
function require(name)
    if loaded[native.expect(name, "name", "string")] then
        return loaded[name]
    elseif preload[name] then
        return run_module(name, preload[name], ":preload:")
    end
    local path, absence = find_module(name)
    if not path then
        return native.trusted and standard_require(name)
            or fail(format("module '%s' not found: %s", name, absence))
    end
    local body, problem = native.compile(path)
    return run_module(name, body or error(problem, 0), path)
end

function loadfile(path, ...)
    if path ~= nil then
        path = native.readable(path)
        native.watch(path)
    end
    return standard_loadfile(path, ...)
end

local load_from_game = loadfile
function dofile(path)
    local body, problem = load_from_game(path)
    return (body or error(problem, 0))()
end
-- luacheck: pop

-- Makes the next require of each of the game's modules read its file again.
function modules.forget()
    loading = {}
    for name in pairs(modules.names) do
        loaded[name] = nil
    end
end

loaded.kiln = kiln
return modules
