-- Sits beside the game that `kiln new` makes, and plays a round with the keys a person has.
local new_player, player = kiln.player, nil
function kiln.player(options)
    player = new_player(options)
    return player
end
dofile("main.lua")
local game, world = kiln.keep("game"), player:get().world
if ... == "remember" then
    return assert(world:getData("best") > 0)
end

local function face_nearest_gem()
    local me, nearest = player:get().position, math.huge
    for _, gem in ipairs(entity.all("gem")) do
        local at = gem:get().position
        local x, z = at[1] - me[1], at[3] - me[3]
        local distance = x * x + z * z + (3 * (at[2] - me[2])) ^ 2
        if distance < nearest then
            nearest = distance
            player:set{ yaw = math.atan(-x, -z), pitch = -0.3 }
        end
    end
end

kiln.load()
kiln.load = nil
local untouched, was_hurt = world:hash(), false
kiln.input.feed("W", 1)
while game.left > 0 do
    face_nearest_gem()
    kiln.input.feed("Mouse Left", kiln.time() % 3 < 0.2 and 1 or 0)
    kiln.input.feed("Space", kiln.time() % 2 < 0.2 and 1 or 0)
    was_hurt = was_hurt or game.hurt > 0
    kiln.wait()
end
print(game.score, #game.slimes, was_hurt)
assert(game.score > 0 and world:getData("best") == game.score and world:hash() ~= untouched)
kiln.input.feed("Return", 1)
kiln.wait(0.2)
assert(game.left > 59 and #entity.all("slime") == 1 and #entity.all("gem") == 5)

-- A player who stands still is not left looking at the inside of a slime.
for _, key in ipairs{ "W", "Space", "Mouse Left" } do
    kiln.input.feed(key, 0)
end
local blinded = 0
for _ = 1, 600 do
    kiln.wait()
    local eye = player:eye()
    local inside = game.slimes[1].look:overlaps(eye, { eye[1] + 0.1, eye[2] + 0.1, eye[3] + 0.1 })
    blinded = blinded + (inside and 1 or 0)
end
assert(blinded < 15, blinded .. " frames inside a slime")
