/// A plain array that mirrors part of a world, and random edits to both.
#ifndef KILN_TESTS_MIRROR_H
#define KILN_TESTS_MIRROR_H

#include "support/test.h"

#include "kiln/engine.h"
#include "kiln/query.h"

typedef struct mirror {
    kiln_box box;
    kiln_cell *cells;
    size_t count;
} mirror;

kiln_engine *test_engine(void);
kiln_world *test_world(kiln_engine *engine, kiln_terrain_kind kind);
kiln_cell cell_at(kiln_world *world, int x, int y, int z);
uint64_t count_of(kiln_world *world, kiln_box box, kiln_material material);
uint64_t hash_of(kiln_world *world);

/// Free its cells.
mirror mirror_of(kiln_world *world, kiln_box box);
mirror mirror_copy(const mirror *original);
kiln_cell *mirror_at(const mirror *plain, int x, int y, int z);

kiln_box mirror_random_box(const mirror *plain, test_random *random, int longest);

/// Makes one random edit, of any kind, within the mirror's box.
void mirror_edit(mirror *plain, kiln_world *world, test_random *random);

void assert_mirrors(const mirror *plain, kiln_world *world);

#endif
