// Stores cast_ray() for each listed ray.
layout(local_size_x = RAY_GROUP) in;

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= pass.count)
        return;
    gpu_ray ray = Rays(pass.rays).at[index];
    Distances(pass.results).at[index] = cast_ray(ray.origin, ray.direction);
}
