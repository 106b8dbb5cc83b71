#include "world/terrain/spawn.h"

void spawn_find(const land *shape, kiln_vec3 *feet, double *yaw) {
    int64_t x = 0;
    land_spot spot = land_spot_at(shape, x, 0);
    while (x < 100000 && (spot.height < 3 * METRE || spot.height > 30 * METRE || spot.slope > SLOPE(25) ||
                          land_forest(shape, x, 0) > 0)) {
        x += 256;
        spot = land_spot_at(shape, x, 0);
    }
    *feet = (kiln_vec3){(double)x / KILN_CELLS_PER_METRE, (double)spot.height / METRE + 0.25, 0};
    *yaw = 0;
}
