-- Plain Lua data as text: for saves, and for telling whether two tables of options are the same.
local native = ...
local fail = native.fail
local load, next, pcall, type = load, next, pcall, type
local concat, sort, format, sub = table.concat, table.sort, string.format, string.sub

local MAX_DEPTH, PREFIX = 64, "return "
local data = {}

local function encode(value, where, depth)
    local kind = type(value)
    if kind == "nil" or kind == "boolean" or kind == "number" or kind == "string" then
        return format("%q", value)
    elseif kind ~= "table" then
        fail(format("%s is a %s; use booleans, numbers, strings and tables of them", where, kind))
    elseif depth == MAX_DEPTH then
        fail(format("%s is nested more than %d deep, or holds itself", sub(where, 1, 60), MAX_DEPTH))
    end
    local entries = {}
    for key, item in next, value do
        local name = "[" .. encode(key, "a key of " .. where, depth + 1) .. "]"
        entries[#entries + 1] = name .. "=" .. encode(item, where .. name, depth + 1)
    end
    sort(entries)
    return "{" .. concat(entries, ",") .. "}"
end

function data.encode(value, name)
    return encode(value, name, 0)
end

local world = native.world_methods
local get_bytes, set_bytes = world.getBytes, world.setBytes

function world:setData(key, value)
    set_bytes(self, key, value ~= nil and PREFIX .. encode(value, "value", 0) or nil)
end

function world:getData(key)
    local bytes = get_bytes(self, key)
    if not bytes then
        return nil
    end
    local decode = sub(bytes, 1, #PREFIX) == PREFIX and load(bytes, "=data", "t", {})
    local decoded, value = pcall(decode)
    if not decoded then
        fail(format("the data under '%s' was not written by setData; getBytes reads it as it is", key))
    end
    return value
end

return data
