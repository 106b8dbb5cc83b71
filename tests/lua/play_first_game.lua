-- Follows the code of docs/first-game.md, and plays it.
-- luacheck: read globals world player door
kiln.input.feed("W", 1)
kiln.wait(2)
assert(math.abs(player:get().position[3] - 0.1875) < 0.01, "the shut door stops the player")
kiln.input.feed("E", 1)
kiln.wait(3)
assert(door:get().rotation[1] == math.pi / 2 and world:getData("coins") == 1)
