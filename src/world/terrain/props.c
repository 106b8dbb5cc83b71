#include "world/terrain/props.h"

#include "base/status.h"
#include "world/terrain/prune.h"

/// One prop being sculpted. The dice must fall the same at every level.
typedef struct sculptor {
    stamp *made;
    dice thrown;
    int height;
    uint8_t ink;
} sculptor;

static kiln_ivec3 step_from(kiln_ivec3 from, int32_t angle, int out, int up) {
    return (kiln_ivec3){from.x + scaled(out, cosine(angle)), from.y + up, from.z + scaled(out, sine(angle))};
}

static kiln_ivec3 between(kiln_ivec3 from, kiln_ivec3 to, int32_t along) {
    return (kiln_ivec3){blend(from.x, to.x, along), blend(from.y, to.y, along), blend(from.z, to.z, along)};
}

static kiln_ivec3 stray(sculptor *artist, kiln_ivec3 from, int most) {
    from.x += roll(&artist->thrown, -most, most);
    from.y += roll(&artist->thrown, -most / 2, most / 2);
    from.z += roll(&artist->thrown, -most, most);
    return from;
}

/// The turn from one branch to the next that keeps them furthest from each other.
enum {
    GOLDEN_ANGLE = 25033
};

static void sculpt_roots(sculptor *artist, int radius, uint8_t bark) {
    stamp_limb(artist->made, (kiln_ivec3){0, CM(-150), 0}, (kiln_ivec3){0, CM(60), 0}, radius * 3 / 2, radius,
               bark);
    for (int root = 0; root < 5; root++) {
        int out = roll(&artist->thrown, radius * 3, radius * 4);
        kiln_ivec3 from = step_from((kiln_ivec3){0}, root * GOLDEN_ANGLE, radius / 2, CM(70));
        stamp_limb(artist->made, from, step_from(from, root * GOLDEN_ANGLE, out, CM(-190)), radius / 2,
                   radius / 3, bark);
    }
}

static void sculpt_bough(sculptor *artist, kiln_ivec3 from, kiln_ivec3 tip, int radius) {
    int spread = artist->height / 9;
    kiln_ivec3 elbow = stray(artist, between(from, tip, PERCENT(50)), spread / 3);
    elbow.y -= spread / 3;
    stamp_limb(artist->made, from, elbow, radius, radius * 2 / 3, KILN_WOOD);
    stamp_limb(artist->made, elbow, tip, radius * 2 / 3, radius / 4, KILN_WOOD);
    for (int twig = 0; twig < 5; twig++) {
        kiln_ivec3 end = twig ? stray(artist, between(elbow, tip, PERCENT(85)), spread) : tip;
        int size = roll(&artist->thrown, spread / 2, spread * 4 / 5);
        stamp_limb(artist->made, between(elbow, tip, twig * PERCENT(15)), end, radius / 3, CM(3), KILN_WOOD);
        stamp_foliage(artist->made, end, size, size * 5 / 8, artist->ink);
    }
}

/// A stout trunk whose boughs reach out to a dome.
static void sculpt_broadleaf(sculptor *artist) {
    enum {
        BOUGHS = 15
    };
    int height = artist->height, radius = height / 32;
    kiln_ivec3 fork = stray(artist, (kiln_ivec3){0, height * 3 / 10, 0}, height / 40);
    kiln_ivec3 leader = stray(artist, (kiln_ivec3){0, height * 7 / 10, 0}, height / 16);
    sculpt_roots(artist, radius, KILN_WOOD);
    stamp_limb(artist->made, (kiln_ivec3){0, CM(60), 0}, fork, radius, radius * 5 / 6, KILN_WOOD);
    stamp_limb(artist->made, fork, leader, radius * 5 / 6, radius / 3, KILN_WOOD);
    int32_t angle = roll(&artist->thrown, 0, ONE);
    for (int bough = 0; bough < BOUGHS; bough++, angle += GOLDEN_ANGLE) {
        int32_t rise = bough * ONE / BOUGHS;
        int out =
            scaled(roll(&artist->thrown, height / 4, height * 3 / 8), whole_root(square(ONE) - square(rise)));
        kiln_ivec3 tip = step_from(fork, angle, out, blend(height / 8, height * 2 / 3, rise));
        sculpt_bough(artist, between(fork, leader, rise), tip, blend(radius / 2, radius / 3, rise));
    }
}

/// A slender, leaning trunk with small clumps that hang from rising branches.
static void sculpt_birch(sculptor *artist) {
    enum {
        BRANCHES = 26
    };
    int height = artist->height, radius = height / 75;
    kiln_ivec3 bend = stray(artist, (kiln_ivec3){0, height * 2 / 5, 0}, height / 28);
    kiln_ivec3 top = stray(artist, (kiln_ivec3){0, height * 9 / 10, 0}, height / 20);
    for (int scar = 0; scar < 30 && artist->made->level < 2; scar++) {
        dice marks = {artist->thrown.state + (uint32_t)scar};
        kiln_ivec3 at = between((kiln_ivec3){0}, bend, scar * ONE / 30);
        stamp_blob(artist->made, step_from(at, roll(&marks, 0, ONE), radius / 2, 0), radius * 2 / 3, CM(4), 0,
                   KILN_WOOD);
    }
    stamp_limb(artist->made, (kiln_ivec3){0, CM(-150), 0}, (kiln_ivec3){0}, radius * 3 / 2, radius,
               KILN_BIRCH);
    stamp_limb(artist->made, (kiln_ivec3){0}, bend, radius, radius * 3 / 4, KILN_BIRCH);
    stamp_limb(artist->made, bend, top, radius * 3 / 4, CM(3), KILN_BIRCH);
    for (int branch = 0; branch <= BRANCHES; branch++) {
        int32_t rise = branch * ONE / BRANCHES;
        int out = scaled(roll(&artist->thrown, height / 9, height / 5),
                         sine(blend(PERCENT(14), PERCENT(49), rise)));
        kiln_ivec3 from = between(bend, top, rise),
                   tip = step_from(from, branch * GOLDEN_ANGLE, out, out * 2 / 3);
        int size = roll(&artist->thrown, height / 26, height / 17);
        stamp_limb(artist->made, from, tip, radius / 3, CM(2), KILN_BIRCH);
        stamp_foliage(artist->made, tip, size, size * 5 / 4, artist->ink);
        stamp_foliage(artist->made, stray(artist, between(from, tip, PERCENT(60)), size), size * 3 / 4,
                      size * 3 / 4, artist->ink);
    }
}

/// Whorls of drooping branches, shorter towards a spire.
static void sculpt_spruce(sculptor *artist) {
    int height = artist->height, radius = height / 60, lowest = height / 6 + CM(40);
    sculpt_roots(artist, radius, KILN_WOOD);
    stamp_limb(artist->made, (kiln_ivec3){0, height - CM(130), 0}, (kiln_ivec3){0, height, 0}, CM(18), CM(4),
               artist->ink);
    stamp_limb(artist->made, (kiln_ivec3){0, CM(60), 0}, (kiln_ivec3){0, height - CM(100), 0}, radius, CM(4),
               KILN_WOOD);
    for (int y = lowest; y < height - CM(60); y += CM(55) + (height - y) / 22) {
        int longest = CM(25) + (height - y) * 2 / 9, branches = 5 + longest / CM(90);
        int32_t angle = roll(&artist->thrown, 0, ONE);
        for (int branch = 0; branch < branches; branch++, angle += ONE / branches) {
            int out = roll(&artist->thrown, longest * 3 / 4, longest);
            kiln_ivec3 from = {0, y + roll(&artist->thrown, CM(-15), CM(15)), 0};
            kiln_ivec3 tip = step_from(from, angle, out, -out / 3);
            stamp_limb(artist->made, from, tip, CM(5), CM(2), KILN_WOOD);
            for (int along = out; along > out / 5;) {
                int size = MIN(CM(26) + (out - along) / 3, CM(70));
                stamp_foliage(artist->made, between(from, tip, along * ONE / out), size, CM(8) + size / 3,
                              artist->ink);
                along -= size * 5 / 4;
            }
        }
    }
}

static void sculpt_bush(sculptor *artist) {
    int height = artist->height;
    stamp_foliage(artist->made, (kiln_ivec3){0, height / 6, 0}, height * 2 / 3, height / 2, artist->ink);
    for (int clump = 0; clump < 5; clump++) {
        int size = roll(&artist->thrown, height / 4, height * 2 / 5);
        int up = roll(&artist->thrown, height / 6, height * 2 / 3);
        stamp_foliage(artist->made,
                      step_from((kiln_ivec3){0}, clump * GOLDEN_ANGLE, height * 5 / 6 - up * 2 / 3, up), size,
                      size * 4 / 5, artist->ink);
    }
}

/// Fronds that arch out from a crown, broadest in the middle.
static void sculpt_fern(sculptor *artist) {
    enum {
        FRONDS = 7,
        STEPS = 14
    };
    for (int frond = 0; frond < FRONDS; frond++) {
        int height = roll(&artist->thrown, artist->height / 2, artist->height);
        kiln_ivec3 last = {0, CM(-20), 0};
        for (int step = 0; step < STEPS; step++) {
            int32_t along = step * ONE / STEPS;
            int up = scaled(height + CM(10), sine(along * 3 / 8)) - CM(10),
                width = scaled(CM(11), sine(along / 2));
            kiln_ivec3 at =
                step_from((kiln_ivec3){0}, frond * GOLDEN_ANGLE, scaled(artist->height * 5 / 4, along), up);
            stamp_limb(artist->made, last, at, CM(2), CM(2), artist->ink);
            last = at;
            if (step % 2 && step > STEPS / 3)
                stamp_blob(artist->made, at, width + CM(2), CM(4), 0, artist->ink);
        }
    }
}

/// A fallen trunk, with moss along its back.
static void sculpt_log(sculptor *artist) {
    int radius = artist->height / 2;
    int32_t angle = roll(&artist->thrown, 0, ONE);
    kiln_ivec3 butt = step_from((kiln_ivec3){0}, angle, radius * 9, radius / 2),
               tip = step_from((kiln_ivec3){0}, angle, -radius * 9, 0);
    stamp_limb(artist->made, butt, tip, radius, radius * 3 / 4, artist->ink);
    for (int patch = 0; patch < 5; patch++) {
        kiln_ivec3 at = between(butt, tip, roll(&artist->thrown, 0, ONE));
        if (patch < 2)
            stamp_limb(artist->made, at,
                       step_from(at, angle + patch * ONE / 2 + ONE / 3, radius * 2, radius * 2), radius / 3,
                       radius / 5, artist->ink);
        at.y += radius / 2;
        stamp_blob(artist->made, at, radius * 5 / 4, radius * 3 / 4, PERCENT(50), KILN_MOSS);
    }
}

/// What is left inside a set of random planes.
static void sculpt_block(sculptor *artist, kiln_ivec3 centre, int radius) {
    enum {
        FACES = 30
    };
    struct {
        kiln_ivec3 normal;
        int distance;
    } faces[FACES];
    for (int i = 0; i < FACES; i++) {
        int32_t rise = PERCENT(96) - i * PERCENT(180) / FACES,
                angle = i * GOLDEN_ANGLE + roll(&artist->thrown, 0, ONE / 8);
        faces[i].normal = step_from((kiln_ivec3){0}, angle, whole_root(square(ONE) - square(rise)), rise);
        faces[i].distance = roll(&artist->thrown, radius * 7 / 8, radius * 9 / 8);
    }
    int size = 1 << (SCULPT_SHIFT + artist->made->level), reach = artist->height * 2 / size + 1;
    for (int z = -reach; z < reach; z++)
        for (int y = MAX(-reach, artist->made->cells.min.y); y < reach; y++) {
            // A convex solid meets a row in one run.
            int64_t from = -reach * size, to = reach * size;
            for (int i = 0; i < FACES; i++) {
                kiln_ivec3 normal = faces[i].normal;
                int64_t room = (int64_t)faces[i].distance * ONE -
                               (int64_t)normal.y * (y * size + size / 2 - centre.y) * 9 / 8 -
                               (int64_t)normal.z * (z * size + size / 2 - centre.z) +
                               (int64_t)normal.x * centre.x;
                if (normal.x >= 0)
                    to = MIN(to, room / (normal.x + 1));
                else
                    from = MAX(from, room / normal.x);
            }
            for (int x = -reach; x < reach; x++)
                if (x * size + size / 2 >= from && x * size + size / 2 <= to)
                    stamp_cell(artist->made, (kiln_ivec3){x, y, z}, artist->ink);
        }
}

static void sculpt_rock(sculptor *artist) {
    int height = artist->height;
    sculpt_block(artist, (kiln_ivec3){0, height / 4, 0}, height * 3 / 4);
    for (int block = 0; block < 2; block++) {
        int radius = roll(&artist->thrown, height / 3, height * 5 / 8);
        sculpt_block(artist, step_from((kiln_ivec3){0}, roll(&artist->thrown, 0, ONE), height * 3 / 4, 0),
                     radius);
    }
}

static void sculpt_crystal(sculptor *artist) {
    for (int shard = 0; shard < 6; shard++) {
        int length =
            shard ? roll(&artist->thrown, artist->height / 3, artist->height * 3 / 4) : artist->height;
        kiln_ivec3 foot = {0, CM(-25), 0},
                   tip = step_from(foot, shard * GOLDEN_ANGLE, shard ? length * 3 / 4 : length / 8,
                                   length + CM(25));
        stamp_limb(artist->made, foot, tip, CM(4) + length / 7, CM(4), artist->ink);
    }
}

static void sculpt_stalagmite(sculptor *artist) {
    for (int spike = 0; spike < 3; spike++) {
        int height = artist->height / (spike + 1);
        kiln_ivec3 foot =
            step_from((kiln_ivec3){0}, spike * GOLDEN_ANGLE, spike ? artist->height / 4 : 0, CM(-40));
        stamp_limb(artist->made, foot, (kiln_ivec3){foot.x, height, foot.z}, CM(8) + height / 6, CM(4),
                   artist->ink);
    }
}

static const struct {
    void (*sculpt)(sculptor *artist);
    int shortest, tallest;
    int reach, ceiling; ///< In cells of level 0.
    uint8_t ink;
    int32_t crown; ///< Its radius, as a fraction of the height.
} kinds[PROP_KINDS] = {
    [PROP_OAK] = {sculpt_broadleaf, CM(800), CM(1400), PROP_REACH, 256, KILN_LEAVES, PERCENT(41)},
    [PROP_MAPLE] = {sculpt_broadleaf, CM(700), CM(1200), PROP_REACH, 224, KILN_AUTUMN_LEAVES, PERCENT(41)},
    [PROP_BIRCH] = {sculpt_birch, CM(800), CM(1400), 64, 256, KILN_BIRCH_LEAVES, PERCENT(21)},
    [PROP_SPRUCE] = {sculpt_spruce, CM(900), CM(2000), 96, PROP_HEIGHT, KILN_NEEDLES, PERCENT(20)},
    [PROP_BUSH] = {sculpt_bush, CM(70), CM(170), 32, 32, KILN_LEAVES, 0},
    [PROP_FERN] = {sculpt_fern, CM(40), CM(75), 16, 16, KILN_PLANT, 0},
    [PROP_LOG] = {sculpt_log, CM(36), CM(64), 64, 16, KILN_WOOD, 0},
    [PROP_BOULDER] = {sculpt_rock, CM(60), CM(220), 64, 64, KILN_STONE, 0},
    [PROP_STONE] = {sculpt_rock, CM(14), CM(36), 16, 16, KILN_STONE, 0},
    [PROP_CRYSTAL] = {sculpt_crystal, CM(45), CM(130), 16, 32, INK_CRYSTAL, 0},
    [PROP_STALAGMITE] = {sculpt_stalagmite, CM(90), CM(280), 16, 48, KILN_SANDSTONE, 0},
};

static int sculpted_height(prop_kind kind, int variant) {
    return kinds[kind].shortest +
           (kinds[kind].tallest - kinds[kind].shortest) * variant / (PROP_VARIANTS - 1);
}

int prop_height(prop_kind kind, int variant) {
    return sculpted_height(kind, variant) >> SCULPT_SHIFT;
}

int prop_crown(prop_kind kind, int variant) {
    return scaled(prop_height(kind, variant), kinds[kind].crown);
}

uint8_t prop_ink(prop_kind kind) {
    return kinds[kind].ink;
}

kiln_box prop_bounds(prop_kind kind) {
    int reach = kinds[kind].reach;
    return (kiln_box){{-reach, -MIN(reach, PROP_DEPTH), -reach}, {reach, kinds[kind].ceiling, reach}};
}

static kiln_status sculpt(prop_kind kind, int variant, int level, stamp **made) {
    TRY(stamp_create(prop_bounds(kind), level, made));
    sculptor artist = {
        *made, {hash_cell(0, (int32_t)kind, variant, 0)}, sculpted_height(kind, variant), kinds[kind].ink};
    kinds[kind].sculpt(&artist);
    kiln_status status = level == 0 ? stamp_prune(*made) : KILN_OK;
    if (status == KILN_OK)
        status = stamp_finish(*made);
    if (status != KILN_OK)
        stamp_destroy(*made);
    return status;
}

kiln_status props_get(props *store, prop_kind kind, int variant, int level, const stamp **found) {
    _Atomic(stamp *) *kept = &store->stamps[kind][variant][level];
    stamp *ready = atomic_load(kept), *made = NULL;
    if (!ready) {
        // Threads that race make the same stamp, so none has to wait for one of lower priority.
        TRY(sculpt(kind, variant, level, &made));
        if (atomic_compare_exchange_strong(kept, &ready, made))
            ready = made;
        else
            stamp_destroy(made);
    }
    *found = ready;
    return KILN_OK;
}

void props_release(props *store) {
    for (int kind = 0; kind < PROP_KINDS; kind++)
        for (int variant = 0; variant < PROP_VARIANTS; variant++)
            for (int level = 0; level < PROP_LEVELS; level++)
                stamp_destroy(store->stamps[kind][variant][level]);
}
