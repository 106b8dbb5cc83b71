std = "lua54"
globals = { "kiln" }
read_globals = { "entity" }
max_line_length = 110
