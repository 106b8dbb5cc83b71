#include "scene/glows.h"

#include "base/status.h"
#include "gpu/floats.h"
#include "volume/survey.h"

#include <stdlib.h>

enum {
    /// A source becomes a lamp for each of this many parts along each side.
    PARTS = 3,
    PLACE_STEPS = 256
};

/// Sums over chords, weighted by their light. Places are in metres from the box's corner.
typedef struct glow_part {
    kiln_vec3 intensity, place;
    double weight, squares;
} glow_part;

void glows_destroy(glows *all, gpu *device) {
    for (int i = 0; i < GLOW_READINGS; i++) {
        gpu_buffer_destroy(device, &all->readings[i].chords);
        free(all->readings[i].sources.items);
    }
    free(all->balls.items);
    *all = (glows){0};
}

static void add_chord(glow_part *parts, const affine *box, gpu_chord chord) {
    kiln_vec3 intensity = from_float3(chord.intensity);
    double weight = intensity.x + intensity.y + intensity.z;
    if (!(weight > 0 && isfinite(weight)))
        return;
    uint32_t x = chord.place & 255, y = chord.place >> 8 & 255, z = chord.place >> 16 & 255;
    glow_part *part =
        &parts[(z * PARTS / PLACE_STEPS * PARTS + y * PARTS / PLACE_STEPS) * PARTS + x * PARTS / PLACE_STEPS];
    kiln_vec3 place = affine_turn(box, vec3_scale((kiln_vec3){x, y, z}, 1.0 / (PLACE_STEPS - 1)));
    part->intensity = vec3_add(part->intensity, intensity);
    part->place = vec3_step(part->place, place, weight);
    part->squares += weight * vec3_dot(place, place);
    part->weight += weight;
}

static kiln_status add_balls(glows *all, const glow_source *source, const gpu_chord *chords, int count) {
    glow_part parts[PARTS * PARTS * PARTS] = {0};
    for (int i = 0; i < count; i++)
        add_chord(parts, &source->box, chords[i]);
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (parts[i].weight == 0)
            continue;
        kiln_vec3 centre = vec3_scale(parts[i].place, 1 / parts[i].weight);
        double spread = sqrt(fmax(parts[i].squares / parts[i].weight - vec3_dot(centre, centre), 0));
        double radius = fmax(spread, cbrt(source->cubic_metres) / PLACE_STEPS);
        kiln_vec3 light =
            vec3_scale(parts[i].intensity, source->cubic_metres / (count * PI * radius * radius));
        TRY(ARRAY_PUSH(all->balls, (glow_ball){vec3_add(source->box.offset, centre),
                                               radius,
                                               {(float)light.x, (float)light.y, (float)light.z}}));
    }
    return KILN_OK;
}

static kiln_status take_oldest(glows *all) {
    const glow_reading *reading = &all->readings[all->oldest];
    const gpu_chord *chords = reading->chords.mapped;
    all->oldest = (all->oldest + 1) % GLOW_READINGS;
    all->pending--;
    all->balls.count = 0;
    for (size_t i = 0; i < reading->sources.count; i++, chords += reading->chords_each)
        TRY(add_balls(all, &reading->sources.items[i], chords, reading->chords_each));
    return KILN_OK;
}

static kiln_status take_finished(glows *all, gpu *device) {
    for (bool finished = true; finished && all->pending > 0;) {
        TRY(gpu_poll(device, all->readings[all->oldest].ticket, &finished));
        if (finished)
            TRY(take_oldest(all));
    }
    return KILN_OK;
}

static kiln_status start_reading(glows *all, gpu *device, const sitter *sitters, size_t count, size_t glowing,
                                 int chords) {
    glow_reading *reading = &all->readings[(all->oldest + all->pending) % GLOW_READINGS];
    reading->chords_each = (int)round_up((size_t)(chords / sqrt((double)glowing)), CHORD_GROUP);
    size_t bytes_each = (size_t)reading->chords_each * sizeof(gpu_chord);
    TRY(gpu_buffer_reserve(device, glowing * bytes_each, GPU_MEMORY_READBACK, "glow", &reading->chords));
    TRY(ARRAY_RESERVE(reading->sources, glowing));
    reading->sources.count = 0;
    for (size_t i = 0; i < count; i++) {
        if (!survey_glows(&sitters[i]))
            continue;
        const affine *pose = &sitters[i].placed->pose;
        gpu_address target = reading->chords.address + reading->sources.count * bytes_each;
        glow_source *source = &reading->sources.items[reading->sources.count++];
        source->cubic_metres = fabs(vec3_dot(pose->x, vec3_cross(pose->y, pose->z)));
        gpu_overlap(device);
        TRY(survey_glow(device, &sitters[i], target, reading->chords_each, &source->box));
    }
    reading->ticket = gpu_ticket(device);
    all->pending++;
    return KILN_OK;
}

static size_t count_glowing(const sitter *sitters, size_t count) {
    size_t glowing = 0;
    for (size_t i = 0; i < count; i++)
        glowing += survey_glows(&sitters[i]);
    return glowing;
}

static void glows_forget(glows *all) {
    all->pending = all->balls.count = 0;
}

kiln_status glows_measure(glows *all, gpu *device, const sitter *sitters, size_t count, int chords,
                          bool wait) {
    size_t glowing = count_glowing(sitters, count);
    if (wait)
        glows_forget(all);
    if (glowing > 0 && all->pending < GLOW_READINGS)
        TRY(start_reading(all, device, sitters, count, glowing, chords));
    return glowing > 0 && wait ? gpu_wait(device, all->readings[all->oldest].ticket) : KILN_OK;
}

kiln_status glows_shine(glows *all, gpu *device, const sitter *sitters, size_t count, lamp_tree *lamps) {
    if (count_glowing(sitters, count) == 0)
        glows_forget(all);
    TRY(take_finished(all, device));
    for (size_t i = 0; i < all->balls.count; i++) {
        const glow_ball *ball = &all->balls.items[i];
        TRY(lamp_tree_add_glow(lamps, ball->centre, ball->radius, ball->radiance));
    }
    return KILN_OK;
}
