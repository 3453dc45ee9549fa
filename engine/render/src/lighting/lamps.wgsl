// Point and spot lights, and the grid of clusters that the view is cut into to find them.

struct Lamp {
    position: vec3f,
    range: f32,
    color: vec3f,
    // The first of its six shadow layers; negative when it has none.
    shadow_layer: f32,
    // The cone's strength is saturate(dot(cone.xyz, outward) + cone.w), squared.
    cone: vec4f,
}

const MAX_LAMPS: u32 = 1024u;
const CLUSTERS: vec3u = vec3u(16u, 9u, 24u);
// A cluster's list is its length, then that many lamps.
const CLUSTER_STRIDE: u32 = 128u;
// Slices deepen geometrically from here, two for each doubling.
const FIRST_SLICE_END: f32 = 0.7;

fn cluster_start(cluster: vec3u) -> u32 {
    return ((cluster.z * CLUSTERS.y + cluster.y) * CLUSTERS.x + cluster.x) * CLUSTER_STRIDE;
}

fn cluster_at(pixel: vec2f, depth: f32) -> vec3u {
    let slice = 2.0 * log2(max(depth, 1e-3) / FIRST_SLICE_END) + 1.0;
    let cell = vec3f(pixel / frame.size * vec2f(CLUSTERS.xy), slice);
    return vec3u(clamp(cell, vec3f(0.0), vec3f(CLUSTERS - 1u)));
}

fn slice_start(slice: u32) -> f32 {
    if slice == 0u {
        return 0.0;
    }
    return select(FIRST_SLICE_END * exp2(0.5 * f32(slice - 1u)), 1e6, slice == CLUSTERS.z);
}
