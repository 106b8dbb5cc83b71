// Builds a hut and asks the world about it, with no window and no GPU. Given a path, it then draws it there:
//
//     headless hut.png
#include <kiln/kiln.h>

#include <stdio.h>
#include <stdlib.h>

static void check(kiln_status status) {
    if (status != KILN_OK) {
        fprintf(stderr, "%s\n", kiln_error());
        exit(EXIT_FAILURE);
    }
}

static void build_hut(kiln_world *world) {
    check(kiln_world_fill(world, (kiln_box){{-160, -1, -160}, {160, 0, 160}}, KILN_GRASS));
    check(kiln_world_fill_sphere(world, (kiln_vec3){0, 2, 0}, 1.5, kiln_cell_paint(KILN_METAL, 0x4FA08C)));
    check(kiln_world_fill(world, (kiln_box){{-28, 0, -28}, {28, 36, 28}}, KILN_BRICK));
    check(kiln_world_fill(world, (kiln_box){{-26, 0, -26}, {26, 34, 26}}, KILN_AIR));
    check(kiln_world_fill(world, (kiln_box){{-8, 0, 26}, {8, 28, 28}}, KILN_AIR));
}

static void draw(kiln_engine *engine, const char *path) {
    kiln_image *image;
    check(kiln_camera_set(engine,
                          &(kiln_camera){.position = {4, 2.5, 6}, .yaw = 0.6, .pitch = -0.12, .fov = 0.8}));
    check(kiln_render(engine, &(kiln_render_desc){.width = 640, .height = 360}, &image));
    check(kiln_image_save(image, path));
    kiln_image_destroy(image);
}

int main(int argc, char **argv) {
    kiln_engine *engine;
    kiln_world *world;
    check(kiln_engine_create(NULL, &engine));
    check(kiln_world_open(engine, &(kiln_world_desc){.terrain.kind = KILN_TERRAIN_FLAT}, &world));
    build_hut(world);

    kiln_hit hit;
    check(kiln_world_raycast(world, (kiln_vec3){0, 1, 5}, (kiln_vec3){0, 0, -1}, 100, &hit));
    printf("Through the door, a ray meets %s after %g m.\n",
           kiln_material_get(engine, kiln_cell_material(hit.value))->name, hit.distance);

    if (argc > 1)
        draw(engine, argv[1]);
    kiln_engine_destroy(engine);
    return EXIT_SUCCESS;
}
