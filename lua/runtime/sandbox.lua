-- Takes from the standard library what could harm the user, and routes every write through the host's check.
local native = ...
local expect, fail, writable = native.expect, native.fail, native.writable
local error, type, find, format = error, type, string.find, string.format
local raw_load, open, output, remove, rename = load, io.open, io.output, os.remove, os.rename
local create, resume, close, status = coroutine.create, coroutine.resume, coroutine.close, coroutine.status

-- luacheck: push ignore 121 122

-- The library's own would resume a coroutine without telling the watchdog.
local function finish_wrapped(thread, succeeded, ...)
    if succeeded then
        return ...
    end
    local problem = ...
    if status(thread) == "dead" and not native.halted() then
        local closed, later = close(thread)
        if not closed then
            problem = later
        end
    end
    error(problem, 0)
end

function coroutine.wrap(body)
    local thread = create(expect(body, "the coroutine's body", "function"))
    return function(...)
        return finish_wrapped(thread, resume(thread, ...))
    end
end

os.exit, kiln.exit = native.exit, native.exit

if native.trusted then
    return true
end

local function forbidden(name, deed)
    return function()
        fail(format("%s: a script may not %s, unless it runs with --trust", name, deed))
    end
end

os.execute = forbidden("os.execute", "start programs")
io.popen = forbidden("io.popen", "start programs")
package.loadlib = forbidden("package.loadlib", "load native code")
string.dump = forbidden("string.dump", "make bytecode")
package.cpath, package.searchers = "", nil

local setlocale = os.setlocale
function os.setlocale(locale, category)
    return (locale == nil or locale == "C") and setlocale(nil, category) or nil
end

local getinfo = debug.getinfo
debug = { traceback = debug.traceback }
package.loaded.debug = debug

-- Says where code is, and never hands out the functions on the stack.
function debug.getinfo(subject, what)
    if type(subject) ~= "function" and expect(subject, "level", "number") >= 0 then
        subject = subject + 1
    end
    local info = getinfo(subject, what)
    if info then
        info.func = nil
    end
    return info
end

function load(chunk, name, _, ...)
    return raw_load(chunk, name, "t", ...)
end

local raw_loadfile = loadfile
function loadfile(path, _, ...)
    return raw_loadfile(path, "t", ...)
end

local streams = { ["/dev/null"] = true, ["/dev/stdout"] = true, ["/dev/stderr"] = true }

function io.open(path, mode)
    if mode ~= nil and find(expect(mode, "mode", "string"), "[wa+]") and not streams[path] then
        path = writable(path)
    end
    return open(path, mode)
end

function io.output(file)
    if type(file) == "string" or type(file) == "number" then
        file = streams[file] and file or writable(file .. "")
    end
    return output(file)
end

function os.remove(path)
    return remove(writable(path, "remove"))
end

function os.rename(from, to)
    return rename(writable(from, "rename"), writable(to, "rename"))
end

local data_folder, time, temporary_files = kiln.paths.data, os.time, 0
function os.tmpname()
    temporary_files = temporary_files + 1
    return writable(format("%s/temporary-%x-%p-%d", data_folder, time(), streams, temporary_files))
end

-- luacheck: pop
return true
