// Marks, for each cluster, the lamps that reach it.

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<uniform> lamps: array<Lamp, MAX_LAMPS>;
@group(0) @binding(2) var<storage, read_write> clusters: array<u32>;

@compute @workgroup_size(16, 1, 4)
fn bin_lamps(@builtin(global_invocation_id) cluster: vec3u) {
    let tile = frame.size / vec2f(CLUSTERS.xy);
    let first = vec2f(cluster.xy) * tile;
    let near = slice_start(cluster.z);
    let far = slice_start(cluster.z + 1u);
    let a = view_position(first, near);
    let b = view_position(first + tile, near);
    let c = view_position(first, far);
    let d = view_position(first + tile, far);
    let low = min(min(a, b), min(c, d));
    let high = max(max(a, b), max(c, d));

    let start = cluster_start(cluster);
    for (var word = 0u; word * 32u < frame.lamp_count; word++) {
        var bits = 0u;
        for (var index = word * 32u; index < min(word * 32u + 32u, frame.lamp_count); index++) {
            let center = lamps[index].position * frame.orientation;
            let reaches = distance(center, clamp(center, low, high)) <= lamps[index].range;
            bits |= u32(reaches) << (index % 32u);
        }
        clusters[start + word] = bits;
    }
}
