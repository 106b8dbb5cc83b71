#include "support/automaton_painter.h"

#include "base/maths.h"

#define VALUE(name) kiln_automaton_get(scene->automaton, KILN_PARAMETER_##name)

typedef struct walker {
    kiln_vec3 right, up, back;
    double eye[3], heading[3];
    double depth_per_length;
    int cell[3], entered_by;
    double at; ///< How far the ray has come.
} walker;

static kiln_vec3 bearing(double yaw, double pitch) {
    return (kiln_vec3){cos(pitch) * sin(yaw), sin(pitch), cos(pitch) * cos(yaw)};
}

static kiln_vec3 from_camera(const walker *ray, kiln_vec3 v) {
    return vec3_add(vec3_add(vec3_scale(ray->right, v.x), vec3_scale(ray->up, v.y)),
                    vec3_scale(ray->back, v.z));
}

static kiln_vec3 centre_of(const painter *scene, const int cell[3]) {
    double grid = scene->cells.grid;
    return (kiln_vec3){(2 * cell[0] + 1) / grid - 1, (2 * cell[1] + 1) / grid - 1,
                       (2 * cell[2] + 1) / grid - 1};
}

static kiln_automaton_cell visible(const painter *scene, const int cell[3]) {
    double height = vec3_dot(centre_of(scene, cell), bearing(VALUE(CUT_YAW), VALUE(CUT_PITCH)));
    bool cut = VALUE(CUT) > 0 && height > sqrt(3) * (1 - 2 * VALUE(CUT));
    return cut ? (kiln_automaton_cell){0} : oracle_cell(&scene->cells, cell[0], cell[1], cell[2]);
}

static void add_light(const painter *scene, const walker *ray, double age, double at, double amount,
                      double rgba[4]) {
    kiln_vec3 centre = centre_of(scene, ray->cell);
    double radius = sqrt(vec3_dot(centre, centre));
    double hue = VALUE(HUE) + VALUE(HUE_SPREAD) * (radius / sqrt(3) - 0.5) + VALUE(AGE_TINT) * age;
    double depth = (at * ray->depth_per_length - VALUE(DISTANCE) + sqrt(3)) / (2 * sqrt(3));
    amount *= VALUE(BRIGHTNESS) * (1 - VALUE(FOG) * CLAMP(depth, 0, 1));
    if (scene->shells > 0)
        amount *=
            1 + VALUE(SHELL_GAIN) * scene->levels[MIN((int)(radius * scene->shells), scene->shells - 1)];
    const double phases[3] = {0.10, 0.42, 0.62};
    for (int i = 0; i < 3; i++)
        rgba[i] += amount * (0.5 + 0.5 * cos(2 * PI * (hue + phases[i])));
}

static double occlusion(const painter *scene, const int front[3], int axis, const double place[3]) {
    int u = (axis + 1) % 3, v = (axis + 2) % 3;
    double sum = 0;
    for (int corner = 0; corner < 4; corner++) {
        int closed[4] = {0};
        for (int i = 1; i < 4; i++) {
            int cell[3] = {front[0], front[1], front[2]};
            cell[u] += (i & 1) * (corner & 1 ? 1 : -1);
            cell[v] += (i >> 1) * (corner & 2 ? 1 : -1);
            closed[i] = visible(scene, cell).state == 1;
        }
        double open = closed[1] && closed[2] ? 0 : 1 - (closed[1] + closed[2] + closed[3]) / 3.0;
        sum += open * (1 - fabs(place[u] - front[u] - (corner & 1))) *
               (1 - fabs(place[v] - front[v] - (corner >> 1)));
    }
    return sum;
}

/// What a cell's block gives to a sample of the blurred field, along one axis.
static double light_share(int grid, int cell, double place) {
    int last = (grid + 3) / 4 - 1, below = (int)floor(place / 4 - 0.5);
    double share = 0;
    for (int texel = below; texel <= below + 1; texel++)
        for (int tap = -1; tap <= 1; tap++)
            if (CLAMP(CLAMP(texel, 0, last) + tap, 0, last) == cell / 4)
                share += (1 - fabs(place / 4 - 0.5 - texel)) * (2 - abs(tap)) / 4;
    return share / 4;
}

static void add_bounce(const painter *scene, const walker *ray, const double place[3], double rgba[4]) {
    int grid = scene->cells.grid;
    double intensity = 0, age = 0;
    for (int z = 0; z < grid; z++) {
        double share_z = light_share(grid, z, place[2]);
        for (int y = 0; share_z > 0 && y < grid; y++) {
            double share_yz = share_z * light_share(grid, y, place[1]);
            for (int x = 0; share_yz > 0 && x < grid; x++) {
                kiln_automaton_cell cell = oracle_cell(&scene->cells, x, y, z);
                double share = cell.state == 1 ? share_yz * light_share(grid, x, place[0]) : 0;
                intensity += share;
                age += share * cell.age / 48;
            }
        }
    }
    add_light(scene, ray, age / intensity, ray->at, (1 - rgba[3]) * VALUE(BOUNCE) * intensity, rgba);
}

static void add_face(const painter *scene, const walker *ray, double age, double rgba[4]) {
    int axis = ray->entered_by, outward = ray->heading[axis] > 0 ? -1 : 1, front[3];
    double place[3];
    for (int i = 0; i < 3; i++) {
        front[i] = ray->cell[i] + (i == axis ? outward : 0);
        place[i] = (ray->eye[i] + ray->heading[i] * ray->at + 1) * scene->cells.grid / 2;
    }
    kiln_vec3 light = from_camera(ray, bearing(VALUE(LIGHT_YAW), VALUE(LIGHT_PITCH)));
    double key = fmax(outward * (axis == 0 ? light.x : axis == 1 ? light.y : light.z), 0);
    double open = 1 + VALUE(AO) * (occlusion(scene, front, axis, place) - 1);
    add_light(scene, ray, age, ray->at, (1 - rgba[3]) * (VALUE(AMBIENT) * open + VALUE(KEY) * key), rgba);
    place[axis] += outward * 0.5;
    if (VALUE(BOUNCE) > 0)
        add_bounce(scene, ray, place, rgba);
    rgba[3] = 1;
}

static walker aim(const painter *scene, double across, double up) {
    double yaw = VALUE(YAW), slope = tan(VALUE(FOV) / VALUE(ZOOM) / 2);
    walker ray = {.right = {cos(yaw), 0, -sin(yaw)}, .back = bearing(yaw, VALUE(PITCH))};
    ray.up = vec3_cross(ray.back, ray.right);
    kiln_vec3 heading = vec3_normalize(
        from_camera(&ray, (kiln_vec3){(across - VALUE(PAN_X)) * slope, (up - VALUE(PAN_Y)) * slope, -1}));
    kiln_vec3 eye = vec3_scale(ray.back, VALUE(DISTANCE));
    ray.depth_per_length = -vec3_dot(heading, ray.back);
    memcpy(ray.eye, &eye, sizeof ray.eye);
    memcpy(ray.heading, &heading, sizeof ray.heading);
    for (int i = 0; i < 3; i++)
        ray.cell[i] = (int)floor((ray.eye[i] + 1) * scene->cells.grid / 2);
    return ray;
}

void paint(const painter *scene, double across, double up, double rgba[4]) {
    bool solid = kiln_automaton_describe(scene->automaton).present == KILN_PRESENT_SOLID;
    walker ray = aim(scene, across, up);
    memset(rgba, 0, 4 * sizeof *rgba);
    // The walk starts at the eye, and takes the space outside the cube for dead cells.
    while (ray.at < VALUE(DISTANCE) + 2 && 1 - rgba[3] >= 1.0 / 255) {
        int axis = 0;
        double exits[3];
        for (int i = 0; i < 3; i++) {
            double wall = (ray.cell[i] + (ray.heading[i] >= 0)) * 2.0 / scene->cells.grid - 1;
            exits[i] = ray.heading[i] == 0 ? INFINITY : (wall - ray.eye[i]) / ray.heading[i];
            axis = exits[i] < exits[axis] ? i : axis;
        }
        kiln_automaton_cell cell = visible(scene, ray.cell);
        if (solid && cell.state == 1) {
            add_face(scene, &ray, cell.age / 48.0, rgba);
        } else if (cell.state > 0) {
            double depth = pow(VALUE(TRAIL), cell.state - 1) * (exits[axis] - ray.at);
            add_light(scene, &ray, cell.state == 1 ? cell.age / 48.0 : 1, (ray.at + exits[axis]) / 2,
                      (1 - rgba[3]) * 2 * depth, rgba);
            rgba[3] = 1 - (1 - rgba[3]) * exp(-VALUE(DENSITY) * depth);
        }
        ray.cell[axis] += ray.heading[axis] >= 0 ? 1 : -1;
        ray.entered_by = axis;
        ray.at = exits[axis];
    }
}
