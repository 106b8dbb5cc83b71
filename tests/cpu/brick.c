#include "support/test.h"

#include "voxel/chunk.h"
#include "voxel/materials.h"

static void assert_holds(brick_slot slot, const kiln_cell cells[BRICK_CELLS], test_random *random) {
    bool wanted[256];
    for (int i = 0; i < 256; i++)
        wanted[i] = random_bits(random) & 1;
    kiln_cell unpacked[BRICK_CELLS];
    uint64_t mask[8];
    slot_unpack(slot, unpacked);
    slot_mask(slot, wanted, mask);
    assert_memory_equal(unpacked, cells, sizeof unpacked);
    for (int i = 0; i < BRICK_CELLS; i++) {
        assert_int_equal(slot_get(slot, i), cells[i]);
        assert_int_equal(mask[i / 64] >> i % 64 & 1, wanted[kiln_cell_material(cells[i])]);
        if (slot.mixed)
            assert_int_equal(slot.mixed->mask[i / 64] >> i % 64 & 1, cells[i] != 0 && cells[i] != CELL_KEEP);
    }
}

static kiln_cell nth_cell(int n, bool painted) {
    if (n < 2)
        return n ? CELL_KEEP : KILN_AIR;
    return painted ? kiln_cell_paint((kiln_material)(1 + n % 200), (uint32_t)n) : (kiln_cell)(n - 1) % 255;
}

TEST(packing_keeps_every_cell) {
    test_random random = {1};
    for (int kinds = 1; kinds < 3000; kinds += 1 + kinds / 8) {
        for (int painted = 0; painted < 2; painted++) {
            kiln_cell cells[BRICK_CELLS];
            for (int i = 0; i < BRICK_CELLS; i++)
                cells[i] = nth_cell(random_int(&random, 0, kinds - 1), painted);
            brick_slot slot;
            assert_ok(slot_pack(cells, &slot));
            assert_int_equal(slot.mixed != NULL, kinds > 1);
            assert_holds(slot, cells, &random);
            slot_release(slot);
        }
    }
}

TEST(replacing_a_brick_leaves_its_other_holders_their_cells) {
    test_random random = {3};
    kiln_cell cells[2][BRICK_CELLS];
    brick_slot slot = {0};
    for (int turn = 0; turn < 40; turn++) {
        int kinds = random_int(&random, 3, 5);
        for (int i = 0; i < BRICK_CELLS; i++)
            cells[turn % 2][i] = nth_cell(random_int(&random, 0, kinds - 1), true);
        brick_slot made, held = turn % 3 == 1 ? slot_retain(slot) : (brick_slot){0};
        assert_ok(slot_pack(cells[turn % 2], &made));
        slot_replace(&slot, made);
        assert_holds(slot, cells[turn % 2], &random);
        if (held.mixed)
            assert_holds(held, cells[1 - turn % 2], &random);
        slot_release(held);
    }
    slot_release(slot);
}

TEST(indexed_packing_drops_unused_entries) {
    test_random random = {2};
    kiln_cell palette[256], cells[BRICK_CELLS];
    for (int i = 0; i < 256; i++)
        palette[i] = nth_cell(255 - i, true);
    for (int kinds = 1; kinds <= 256; kinds++) {
        uint8_t indices[BRICK_CELLS];
        for (int i = 0; i < BRICK_CELLS; i++) {
            indices[i] = (uint8_t)(255 - (i < 256 ? random_int(&random, 0, kinds / 2) : i) % kinds);
            cells[i] = palette[indices[i]];
        }
        brick_slot slot;
        assert_ok(slot_pack_indexed(indices, palette, &slot));
        assert_int_equal(slot.mixed ? slot.mixed->palette_count : 1, kinds);
        assert_holds(slot, cells, &random);
        slot_release(slot);
    }
}

TEST(setting_leaves_shared_copies_alone) {
    test_random random = {3};
    kiln_cell cells[BRICK_CELLS] = {0}, before[BRICK_CELLS];
    brick_slot slot = {0};
    for (int round = 1; round < 80; round++) {
        brick_slot copy = slot_retain(slot);
        memcpy(before, cells, sizeof cells);
        for (int i = 0; i < round; i++) {
            int index = random_int(&random, 0, BRICK_CELLS - 1);
            cells[index] = nth_cell(random_int(&random, 0, round * round), true);
            assert_ok(slot_set(&slot, index, cells[index]));
        }
        assert_holds(slot, cells, &random);
        assert_holds(copy, before, &random);
        slot_release(copy);
    }
    slot_release(slot);
}

TEST(chunks_copy_on_write_and_compact) {
    chunk cells = {.uniform = KILN_STONE};
    assert_ok(chunk_make_writable(&cells));
    assert_ok(slot_set(&cells.mixed->slots[brick_index(1, 0, 0)], brick_index(1, 2, 3), KILN_WOOD));
    chunk copy = chunk_retain(cells);
    assert_ok(chunk_make_writable(&cells));
    slot_release(cells.mixed->slots[1]);
    cells.mixed->slots[1] = (brick_slot){.uniform = KILN_STONE};
    chunk_compact(&cells);
    chunk_compact(&copy);
    assert_null(cells.mixed);
    assert_int_equal(chunk_get(cells, 9, 2, 3), KILN_STONE);
    assert_int_equal(chunk_get(copy, 9, 2, 3), KILN_WOOD);
    chunk_release(copy);
}

TEST(materials_are_checked_and_replaced_by_name) {
    static materials table;
    materials_init(&table);
    kiln_material found;
    for (int i = 1; i < KILN_BUILTIN_MATERIALS; i++) {
        assert_ok(materials_define(&table, &builtin_materials[i], &found));
        assert_int_equal(found, i);
    }
    assert_true(table.blocks[KILN_GLASS] && !table.opaque[KILN_GLASS] && !table.blocks[KILN_WATER]);
    assert_fails(materials_find(&table, "thatch", &found), KILN_ERROR_ARGUMENT, "thatch");
    assert_fails(materials_define(&table, &builtin_materials[KILN_AIR], &found), KILN_ERROR_ARGUMENT, "air");
    kiln_material_desc desc = builtin_materials[KILN_WOOD];
    for (int i = KILN_BUILTIN_MATERIALS; i <= KILN_MAX_MATERIALS; i++) {
        snprintf(desc.name, sizeof desc.name, "m%d", i);
        assert_int_equal(materials_define(&table, &desc, &found), i < 255 ? KILN_OK : KILN_ERROR_LIMIT);
    }
    desc.roughness = 2;
    assert_fails(materials_define(&table, &desc, &found), KILN_ERROR_ARGUMENT, "roughness is 2");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(packing_keeps_every_cell),
        cmocka_unit_test(replacing_a_brick_leaves_its_other_holders_their_cells),
        cmocka_unit_test(indexed_packing_drops_unused_entries),
        cmocka_unit_test(setting_leaves_shared_copies_alone),
        cmocka_unit_test(chunks_copy_on_write_and_compact),
        cmocka_unit_test(materials_are_checked_and_replaced_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
