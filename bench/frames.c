#include "bench/frames.h"

static const double EYE_HEIGHT = 1.7;

kiln_status with_world(bench *session, const kiln_terrain_desc *land, int level_size,
                       kiln_status (*run)(outing *trip)) {
    outing trip = {.session = session, .start.fov = 1};
    TRY(bench_open_gpu(session, level_size, &trip.engine));
    trip.width = session->device.software ? 480 : 1920;
    trip.height = session->device.software ? 270 : 1080;
    kiln_status status = kiln_world_open(trip.engine, &(kiln_world_desc){.terrain = *land}, &trip.world);
    if (status == KILN_OK) {
        kiln_world_spawn_point(trip.world, &trip.start.position, &trip.start.yaw);
        trip.start.position.y += EYE_HEIGHT;
        trip.engine->camera = trip.start;
        status = run(&trip);
    }
    kiln_engine_destroy(trip.engine);
    return status;
}

static kiln_status record_frame(const outing *trip, bool settle) {
    TRY(stage_update(trip->engine, trip->height, settle));
    TRY(stage_draw(trip->engine, trip->width, trip->height, 0));
    return renderer_post(&trip->engine->stage->passes, false);
}

kiln_status draw_frame(const outing *trip, bool settle) {
    return stage_submit(trip->engine, record_frame(trip, settle));
}
