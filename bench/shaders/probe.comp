#version 460
// Reports all that trace() finds.
#include "bench/shaders/kernel.glsl"

layout(local_size_x = RAY_GROUP) in;
BUFFER(Hits, probe_hit, 4);

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= pass.count)
        return;
    gpu_ray ray = Rays(pass.rays).at[index];
    Hit hit = trace(ray.origin, ray.direction, FAR, pass.flags);
    probe_hit found = probe_hit(-1, -1, 0, hit.cell, hit.face, 0, hit.steps, vec3(0), vec3(0));
    if (hit.distance < FAR) {
        found.distance = hit.distance;
        found.value = read_cell(find_brick(hit_grid(hit), hit.cell), hit.cell);
        found.normal = hit_normal(hit, ray.direction);
        found.motion = hit_motion(hit, ray.origin + ray.direction * hit.distance);
        if (!is_object(hit)) {
            found.level = scene.levels[hit.level].level;
            found.cell += scene.levels[hit.level].corner;
        } else {
            found.entity = object_at(hit.object).entity;
        }
    }
    Hits(pass.results).at[index] = found;
}
