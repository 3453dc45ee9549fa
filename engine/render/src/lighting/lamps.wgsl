// Point and spot lights, and the grid of clusters that the view is cut into to find them.

struct Lamp {
    position: vec3f,
    range: f32,
    color: vec3f,
    // How much its shadow darkens; zero when it has none.
    shadow: f32,
    // The cone's strength is saturate(dot(cone.xyz, outward) + cone.w), squared.
    cone: vec4f,
    // In texels of the atlas: the corner of its six tiles, and the side of each.
    tiles: vec3f,
    // The bakes that hold it, and `UNITY_FALLOFF`.
    flags: u32,
}

const UNITY_FALLOFF: u32 = 4u;

// The share of its colour that is left at a squared distance.
fn lamp_falloff(lamp: Lamp, squared: f32) -> f32 {
    let reach = min(squared / (lamp.range * lamp.range), 1.0);
    let fade = 1.0 - reach * reach * reach * reach;
    return fade * fade / select(squared, 1.0 + 25.0 * reach, (lamp.flags & UNITY_FALLOFF) != 0u);
}

const MAX_LAMPS: u32 = 1024u;
const CLUSTERS: vec3u = vec3u(16u, 9u, 24u);
// A cluster has a bit for each lamp, so no number of them overflows it.
const CLUSTER_STRIDE: u32 = MAX_LAMPS / 32u;

fn cluster_start(cluster: vec3u) -> u32 {
    return ((cluster.z * CLUSTERS.y + cluster.y) * CLUSTERS.x + cluster.x) * CLUSTER_STRIDE;
}

// Slices deepen geometrically in perspective, and are all alike in an orthographic view.
fn cluster_at(pixel: vec2f, depth: f32) -> vec3u {
    let near = frame.lit_depths.x;
    let far = frame.lit_depths.y;
    let geometric = log2(max(depth, near) / near) / log2(far / near);
    let slice = select(geometric, (depth - near) / (far - near), frame.orthographic > 0.0) * f32(CLUSTERS.z);
    let cell = vec3f(pixel / frame.size * vec2f(CLUSTERS.xy), slice);
    return vec3u(clamp(cell, vec3f(0.0), vec3f(CLUSTERS - 1u)));
}

fn slice_start(slice: u32) -> f32 {
    if slice == 0u {
        return 0.0;
    }
    let near = frame.lit_depths.x;
    let far = frame.lit_depths.y;
    let share = f32(slice) / f32(CLUSTERS.z);
    return select(near * pow(far / near, share), mix(near, far, share), frame.orthographic > 0.0);
}
