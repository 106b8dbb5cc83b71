#include "support/automaton_oracle.h"

#include "support/scene.h"

#define EACH_CELL(grid) \
    for (int z = 0, i = 0; z < (grid); z++) \
        for (int y = 0; y < (grid); y++) \
            for (int x = 0; x < (grid); x++, i++)

static uint32_t mix(uint32_t value) {
    value ^= value >> 16;
    value *= 0x7FEB352D;
    value ^= value >> 15;
    value *= 0x846CA68B;
    return value ^ value >> 16;
}

static size_t cell_count(int grid) {
    return (size_t)grid * grid * grid;
}

static kiln_automaton_cell *new_cells(int grid) {
    kiln_automaton_cell *cells = calloc(cell_count(grid), sizeof *cells);
    assert_non_null(cells);
    return cells;
}

static bool is_drawn(const oracle *plain, uint32_t seed, int x, int y, int z) {
    return mix(z ^ mix(x ^ mix(y ^ mix(seed)))) >> 8 < (uint32_t)(plain->fill * 16777216.0F);
}

static int square(int value) {
    return value * value;
}

oracle oracle_seed(const kiln_automaton_desc *desc) {
    int grid = desc->grid;
    oracle plain = {grid, desc->wrap, desc->salt, 0, (float)desc->seed_fill, new_cells(grid)};
    float reach = (float)desc->seed_radius * (float)grid;
    EACH_CELL(grid) {
        int distance = square(2 * x + 1 - grid) + square(2 * y + 1 - grid) + square(2 * z + 1 - grid);
        plain.cells[i].state =
            distance <= (int)(reach * reach) && is_drawn(&plain, desc->salt ^ 0x564F584C, x, y, z);
    }
    return plain;
}

static int squared_gap(const oracle *plain, int coordinate, uint32_t hash) {
    int gap = abs(coordinate - (int)(hash % plain->grid));
    return square(plain->wrap && plain->grid - gap < gap ? plain->grid - gap : gap);
}

void oracle_reseed(oracle *plain, float radius) {
    uint32_t ball = mix(plain->rises++ ^ mix(plain->salt ^ 0x52535658));
    float reach = radius * (float)plain->grid / 2;
    EACH_CELL(plain->grid) {
        int distance = squared_gap(plain, x, mix(ball ^ 1)) + squared_gap(plain, y, mix(ball ^ 2)) +
                       squared_gap(plain, z, mix(ball ^ 3));
        if (distance <= (int)(reach * reach))
            plain->cells[i] = (kiln_automaton_cell){is_drawn(plain, mix(ball ^ 4), x, y, z), 0};
    }
}

kiln_automaton_cell oracle_cell(const oracle *plain, int x, int y, int z) {
    unsigned grid = plain->grid;
    bool inside = (unsigned)x < grid && (unsigned)y < grid && (unsigned)z < grid;
    return inside ? plain->cells[(z * grid + y) * grid + x] : (kiln_automaton_cell){0};
}

/// Which cells are live, with a border of one cell all round.
static void find_live(const oracle *plain, uint8_t *live) {
    int grid = plain->grid;
    EACH_CELL(grid + 2) {
        int at[3] = {x - 1, y - 1, z - 1};
        for (int axis = 0; plain->wrap && axis < 3; axis++)
            at[axis] += at[axis] < 0 ? grid : at[axis] == grid ? -grid : 0;
        live[i] = oracle_cell(plain, at[0], at[1], at[2]).state == 1;
    }
}

static kiln_automaton_cell next_cell(kiln_automaton_cell cell, int neighbours, kiln_rule rule) {
    if (cell.state == 0)
        return (kiln_automaton_cell){rule.birth >> neighbours & 1, 0};
    if (cell.state == 1 && rule.survive >> neighbours & 1)
        return (kiln_automaton_cell){1, cell.age < KILN_MAX_AGE ? cell.age + 1 : KILN_MAX_AGE};
    return (kiln_automaton_cell){cell.state + 1 >= rule.states ? 0 : cell.state + 1, 0};
}

void oracle_step(oracle *plain, kiln_rule rule, int generations) {
    int side = plain->grid + 2, offsets[26], count = 0;
    EACH_CELL(3) {
        int apart = abs(x - 1) + abs(y - 1) + abs(z - 1);
        if (apart == 1 || (apart > 1 && rule.neighbourhood == KILN_MOORE))
            offsets[count++] = (z * side + y) * side + x;
    }
    uint8_t *live = malloc(cell_count(side));
    assert_non_null(live);
    while (generations-- > 0) {
        find_live(plain, live);
        EACH_CELL(plain->grid) {
            int neighbours = 0;
            for (int k = 0; k < count; k++)
                neighbours += live[(z * side + y) * side + x + offsets[k]];
            plain->cells[i] = next_cell(plain->cells[i], neighbours, rule);
        }
    }
    free(live);
}

oracle oracle_of(kiln_automaton *automaton) {
    int grid = kiln_automaton_describe(automaton).grid;
    oracle copy = {.grid = grid, .cells = new_cells(grid)};
    assert_ok(
        kiln_automaton_read(automaton, (kiln_box){.max = {grid, grid, grid}}, copy.cells, cell_count(grid)));
    return copy;
}

void assert_matches(kiln_automaton *automaton, const oracle *plain) {
    oracle found = oracle_of(automaton);
    uint64_t live = 0, population;
    EACH_CELL(plain->grid) {
        kiln_automaton_cell is = found.cells[i], should_be = plain->cells[i];
        if (is.state != should_be.state || is.age != should_be.age)
            fail_msg("cell %d, %d, %d of %d has state %d and age %d, not %d and %d", x, y, z, plain->grid,
                     is.state, is.age, should_be.state, should_be.age);
        live += is.state == 1;
    }
    free(found.cells);
    assert_ok(kiln_automaton_population(automaton, &population));
    assert_int_equal(population, live);
}

static scene *shown;

const char *take_warning(void) {
    static char taken[sizeof shown->warning];
    memcpy(taken, shown->warning, sizeof taken);
    shown->warning[0] = 0;
    return taken;
}

int open_automaton_engine(void **state) {
    shown = scene_open((kiln_engine_desc){0});
    assert_ok(kiln_sky_set(shown->engine, &(kiln_sky){.hour = 10, .hidden = true}));
    *state = shown->engine;
    return 0;
}

int close_automaton_engine(void **state) {
    (void)state;
    // cmocka does not count a failed group tear-down in its result.
    if (scene_destroy(shown) > 0)
        exit(EXIT_FAILURE);
    return 0;
}

kiln_automaton *new_automaton(void **state, kiln_automaton_desc desc) {
    kiln_automaton *automaton;
    assert_ok(kiln_automaton_create(*state, &desc, &automaton));
    return automaton;
}

void set_parameters(kiln_automaton *automaton, const char *settings) {
    char name[32], *end;
    for (int length; sscanf(settings, " %31[a-z_]=%n", name, &length) == 1; settings = end)
        assert_ok(kiln_automaton_set_named(automaton, name, strtod(settings + length, &end)));
    assert_string_equal(settings, "");
}
