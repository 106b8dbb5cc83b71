-- Assertions for the scripts in this folder. A failure is an error at the line of the check.
local check = {}

local function show(value)
    if type(value) ~= "table" then
        return type(value) == "string" and ("%q"):format(value) or tostring(value)
    end
    local parts = {}
    for key, item in pairs(value) do
        parts[#parts + 1] = tostring(key) .. " = " .. show(item)
    end
    return "{" .. table.concat(parts, ", ") .. "}"
end

local function matches(a, b, tolerance)
    if type(a) == "table" and type(b) == "table" then
        for key in pairs(b) do
            if a[key] == nil then
                return false
            end
        end
        for key, item in pairs(a) do
            if not matches(item, b[key], tolerance) then
                return false
            end
        end
        return true
    end
    return a == b or tolerance and math.type(a) and math.type(b) and math.abs(a - b) <= tolerance
end

function check.equal(value, expected, tolerance)
    if not matches(value, expected, tolerance) then
        error(("got %s, expected %s"):format(show(value), show(expected)), 2)
    end
end

-- The call must raise an error that holds `text`.
function check.fails(text, action, ...)
    local succeeded, problem = pcall(action, ...)
    if succeeded or not tostring(problem):find(text, 1, true) then
        error(("expected an error with %q, got %s"):format(text, succeeded and "none" or problem), 2)
    end
end

function check.write(path, text)
    local file <close> = assert(io.open(path, "wb"))
    file:write(text)
end

function check.cube(side, material)
    local cells = kiln.buffer{ side, side, side }
    cells:fill({ 0, 0, 0 }, cells:size(), material)
    return kiln.model(cells)
end

-- A .vox file with one model a frame. Each frame is a list of {x, y, z, entry}, in the file's axes.
function check.write_vox(path, size, frames)
    local function chunk(id, content)
        return id .. string.pack("<i4i4", #content, 0) .. content
    end
    local body = frames[2] and chunk("PACK", string.pack("<i4", #frames)) or ""
    for _, voxels in ipairs(frames) do
        local bytes = string.pack("<i4", #voxels)
        for _, voxel in ipairs(voxels) do
            bytes = bytes .. string.char(table.unpack(voxel))
        end
        body = body .. chunk("SIZE", string.pack("<i4i4i4", table.unpack(size))) .. chunk("XYZI", bytes)
    end
    check.write(path, "VOX " .. string.pack("<i4", 150) .. "MAIN" .. string.pack("<i4i4", 0, #body) .. body)
end

return check
