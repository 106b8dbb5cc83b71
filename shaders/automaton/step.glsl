// Runs FUSED generations with one trip through memory. A group holds a band of whole rows, ROWS of them to a
// thread, and slides along z. Each generation is a stage that trails the one before by a slice, and spoils
// one more row at each edge of the band, so bands overlap. The includer defines those two numbers, because
// arrays that a specialisation constant sizes end up in memory and not in registers.
PARAMETERS(step_parameters);
#include "automaton/generation.glsl"
#include "automaton/planes.glsl"

layout(local_size_x_id = 0) in;
layout(constant_id = 1) const int GRID = 32;
layout(constant_id = 2) const bool WRAP = false;
layout(constant_id = 3) const uint SURVIVE = 0;
layout(constant_id = 4) const uint BIRTH = 0;
layout(constant_id = 5) const uint STATES = 2;
layout(constant_id = 6) const bool VON_NEUMANN = false;
layout(constant_id = 7) const int STORED_COUNTERS = 6;
layout(constant_id = 8) const int COUNTERS = 6;
layout(constant_id = 9) const bool AGES = true;

const int THREADS = int(gl_WorkGroupSize.x), WORDS = (GRID + 31) / 32;
const int BAND = THREADS / WORDS * ROWS - 2 * FUSED;
// Nothing spoils the rows by a face that does not wrap, so the first and last bands keep this many more.
const int UNSPOILT = WRAP ? 0 : FUSED;
const int ROW_BYTES = (STORED_COUNTERS + 1) * WORDS * 4;

// Each word's sum along z or, for von Neumann, the word itself. Stages take turns with the two halves, so
// that one barrier each is enough. Slot NOBODY stays 0.
const int NOBODY = THREADS, SLOTS = THREADS + 1;
shared uvec2 columns[2 * ROWS * SLOTS];

// The threads to the west, in line and to the east, for the rows before this thread's, its own, and those
// after.
ivec3 before, beside, after;
// Which bit is the last cell of the word to the west, and of this word.
int last_west, last_own;
// For each of the thread's rows.
uint row_offset[ROWS], row_within[ROWS];
bool row_kept[ROWS];

// Rows outside the cube are loaded from its faces and then ignored, which saves a branch.
int wrapped(int coordinate) {
    return WRAP ? int(uint(coordinate + GRID) % GRID) : clamp(coordinate, 0, GRID - 1);
}

bool in_grid(int coordinate) {
    return WRAP || uint(coordinate) < GRID;
}

ivec3 threads_around(int thread, int word) {
    if (uint(thread) >= THREADS)
        return ivec3(NOBODY);
    return ivec3(word > 0 ? thread - 1
                 : WRAP   ? thread + WORDS - 1
                          : NOBODY,
                 thread,
                 word < WORDS - 1 ? thread + 1
                 : WRAP           ? thread - WORDS + 1
                                  : NOBODY);
}

void find_place() {
    int thread = int(gl_LocalInvocationIndex), word = int(gl_LocalInvocationIndex % WORDS);
    before = threads_around(thread - WORDS, word);
    beside = threads_around(thread, word);
    after = threads_around(thread + WORDS, word);
    last_west = WRAP && word == 0 ? (GRID - 1) % 32 : 31;
    last_own = WRAP && word == WORDS - 1 ? (GRID - 1) % 32 : 31;
    [[unroll]] for (int row = 0; row < ROWS; row++) {
        int in_band = int(gl_LocalInvocationIndex / WORDS) * ROWS + row - FUSED;
        int y = int(gl_WorkGroupID.x) * BAND + in_band + UNSPOILT;
        row_offset[row] = wrapped(y) * ROW_BYTES + word * 4;
        row_within[row] = in_grid(y) ? (GRID % 32 == 0 ? ~0u : low_bits(GRID - word * 32)) : 0;
        row_kept[row] = (in_band >= 0 || !WRAP && gl_WorkGroupID.x == 0) &&
                        (in_band < BAND || !WRAP && gl_WorkGroupID.x == gl_NumWorkGroups.x - 1) && y < GRID;
        if (thread == 0)
            columns[row * SLOTS + NOBODY] = columns[(ROWS + row) * SLOTS + NOBODY] = uvec2(0);
    }
}

uvec2 row_address(uvec2 planes, int row, int z) {
    return offset_address(planes, z * GRID * ROW_BYTES + row_offset[row]);
}

Cells load_cells(int row, int z) {
    ReadWords words = ReadWords(row_address(pass.source, row, wrapped(z)));
    Cells cells = DEAD;
    cells.live = words.at[0];
    [[unroll]] for (int i = 0; i < MAX_COUNTERS; i++) if (i < COUNTERS) cells.counter[i] =
        words.at[(i + 1) * WORDS];
    return cells;
}

void store_cells(int row, int z, Cells cells) {
    Words words = Words(row_address(pass.target, row, z));
    words.at[0] = cells.live;
    [[unroll]] for (int i = 0; i < MAX_COUNTERS;
                    i++) if (i < COUNTERS || i < STORED_COUNTERS && pass.clears != 0)
        words.at[(i + 1) * WORDS] = cells.counter[i];
}

uvec2 west_of(uvec2 own, int slots, ivec3 threads) {
    return own << 1 | (WORDS == 1 && !WRAP ? uvec2(0) : columns[slots + threads.x] >> last_west);
}

uvec2 east_of(uvec2 own, int slots, ivec3 threads) {
    return own >> 1 | (WORDS == 1 && !WRAP ? uvec2(0) : columns[slots + threads.z] << last_own);
}

uvec4 sum_across(uvec2 own, int slots, ivec3 threads) {
    return add_threes(west_of(own, slots, threads), own, east_of(own, slots, threads));
}

// What each stage remembers: the slice that it will step next, and the live cells of the one before.
Cells middle[FUSED * ROWS];
uint behind[FUSED * ROWS];
// The slice on its way down the stages, its sums along z, and its counts.
Cells flowing[ROWS];
uvec2 sums[ROWS];
Count counts[ROWS];

void count_moore(int first) {
    int last = first + (ROWS - 1) * SLOTS;
    uvec4 previous = sum_across(columns[last + before.y], last, before);
    uvec4 current = sum_across(sums[0], first, beside);
    [[unroll]] for (int row = 0; row < ROWS; row++) {
        uvec4 next = row + 1 < ROWS
                         ? sum_across(sums[min(row + 1, ROWS - 1)], first + (row + 1) * SLOTS, beside)
                         : sum_across(columns[first + after.y], first, after);
        counts[row] = add_nines(previous, current, next);
        previous = current;
        current = next;
    }
}

void count_von_neumann(int first, int stage) {
    [[unroll]] for (int row = 0; row < ROWS; row++) {
        int slots = first + row * SLOTS;
        uvec2 own = uvec2(middle[stage * ROWS + row].live, 0);
        uint previous = columns[row > 0 ? slots - SLOTS + beside.y : first + (ROWS - 1) * SLOTS + before.y].x;
        uint next = columns[row + 1 < ROWS ? slots + SLOTS + beside.y : first + after.y].x;
        counts[row] = add_cross(sums[row], previous, next, west_of(own, slots, beside).x,
                                east_of(own, slots, beside).x);
    }
}

// Takes in slice z + 1, and gives out the next generation of slice z.
void run_stage(int stage, int z) {
    int first = (stage & 1) * ROWS * SLOTS;
    [[unroll]] for (int row = 0; row < ROWS; row++) {
        int held = stage * ROWS + row;
        sums[row] = add_bits(behind[held], middle[held].live, flowing[row].live);
        behind[held] = middle[held].live;
        columns[first + row * SLOTS + beside.y] = VON_NEUMANN ? uvec2(middle[held].live, 0) : sums[row];
    }
    barrier();
    if (VON_NEUMANN)
        count_von_neumann(first, stage);
    else
        count_moore(first);
    [[unroll]] for (int row = 0; row < ROWS; row++) {
        Cells next = next_cells(middle[stage * ROWS + row], counts[row], Rule(SURVIVE, BIRTH, STATES),
                                in_grid(z) ? row_within[row] : 0, COUNTERS, AGES);
        middle[stage * ROWS + row] = flowing[row];
        flowing[row] = next;
    }
}

void main() {
    find_place();
    int start = int(gl_WorkGroupID.y) * pass.depth, end = min(start + pass.depth, GRID);
    [[unroll]] for (int i = 0; i < FUSED * ROWS; i++) {
        middle[i] = DEAD;
        behind[i] = 0;
    }
    Cells ahead[ROWS];
    [[unroll]] for (int row = 0; row < ROWS; row++) ahead[row] = load_cells(row, start - FUSED);
    [[dont_unroll]] for (int z = start - FUSED; z < end + FUSED; z++) {
        [[unroll]] for (int row = 0; row < ROWS; row++) {
            flowing[row] = ahead[row];
            flowing[row].live &= in_grid(z) ? row_within[row] : 0;
            ahead[row] = load_cells(row, z + 1);
        }
        [[unroll]] for (int stage = 0; stage < FUSED; stage++) run_stage(stage, z - stage - 1);
        if (FUSED % 2 != 0)
            barrier();
        [[unroll]] for (int row = 0; row < ROWS; row++) if (row_kept[row] && z - FUSED >= start)
            store_cells(row, z - FUSED, flowing[row]);
    }
}
