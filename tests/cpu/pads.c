#include "support/test.h"

#include "clipmap/pads.h"

static bool is_empty(const uint64_t mask[8], kiln_box box) {
    if (box.min.y < 0 || box.max.y > 8)
        return false;
    for (int z = box.min.z; z < box.max.z; z++)
        for (int y = box.min.y; y < box.max.y; y++)
            for (int x = box.min.x; x < box.max.x; x++)
                if (mask[z] >> (x + 8 * y) & 1)
                    return false;
    return true;
}

static kiln_box aligned(kiln_ivec3 cell, int width, int depth) {
    kiln_ivec3 low = {cell.x & -width, cell.y, cell.z & -depth};
    return (kiln_box){low, {low.x + width, low.y + 1, low.z + depth}};
}

static void check_box(const uint64_t mask[8], kiln_ivec3 cell, int pad) {
    int width = 1 << (pad >> 6), depth = 1 << (pad >> 2 & 3), down = pad & 3, up = pad >> 4 & 3;
    assert_true(width > 1 && depth > 1);
    kiln_box box = aligned(cell, width, depth);
    box.min.y -= down;
    box.max.y += up;
    assert_true(is_empty(mask, box));

    kiln_box lower = box, higher = box;
    lower.min.y--;
    higher.max.y++;
    assert_true(down == MAX_PAD_REACH || !is_empty(mask, lower));
    assert_true(up == MAX_PAD_REACH || !is_empty(mask, higher));
    for (int x = 2; x <= 8; x *= 2)
        for (int z = 2; z <= 8; z *= 2)
            assert_true(x * z <= width * depth || !is_empty(mask, aligned(cell, x, z)));
}

static void check_pads(const uint64_t mask[8]) {
    uint32_t words[PAD_WORDS];
    pads_find(mask, words);
    for (int i = 0; i < 4 * PAD_WORDS; i++) {
        kiln_ivec3 cell = {i / 32 * 2, i % 8, i / 8 % 4 * 2};
        int pad = (int)(words[i / 4] >> i % 4 * 8 & 255), bit = cell.x + 8 * cell.y;
        int filled = (int)((mask[cell.z] >> bit & 3) | (mask[cell.z + 1] >> bit & 3) << 4);
        if (filled)
            assert_int_equal(pad, filled);
        else
            check_box(mask, cell, pad);
    }
}

TEST(each_pad_holds_its_cells_or_the_widest_empty_box) {
    test_random random = {1};
    for (int trial = 0; trial < 2000; trial++) {
        uint64_t mask[8] = {0};
        for (int count = random_int(&random, 0, 1 << trial % 12); count > 0; count--)
            mask[random_int(&random, 0, 7)] |= 1ULL << random_int(&random, 0, 63);
        check_pads(mask);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_pad_holds_its_cells_or_the_widest_empty_box)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
