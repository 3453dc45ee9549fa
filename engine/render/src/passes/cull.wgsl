// Frustum culling. One thread walks one batch in order, so that coplanar faces are always drawn
// in the same order and never flicker, as they would if the survivors were gathered with atomics.

struct Instance {
    rows: array<vec4f, 3>,
    flags: u32,
    plot: u32,
    slot: u32,
}

struct Batch {
    center: vec3f,
    first_member: u32,
    extent: vec3f,
    member_count: u32,
    index_count: u32,
    first_index: u32,
    base_vertex: i32,
    first_instance: u32,
}

struct Draw {
    index_count: u32,
    instance_count: u32,
    first_index: u32,
    base_vertex: i32,
    first_instance: u32,
}

// A member that is away.
const VACANT = 0xffffffffu;

@group(1) @binding(0) var<storage> instances: array<Instance>;
@group(1) @binding(1) var<storage> members: array<u32>;
@group(1) @binding(2) var<storage> batches: array<Batch>;
@group(1) @binding(3) var<storage, read_write> survivors: array<Instance>;
@group(1) @binding(4) var<storage, read_write> draws: array<Draw>;

fn in_view(instance: Instance, center: vec3f, extent: vec3f) -> bool {
    let rows = mat3x4f(instance.rows[0], instance.rows[1], instance.rows[2]);
    let middle = vec4f(center, 1.0) * rows - viewpoint.origin;
    let reaches = vec3f(dot(abs(rows[0].xyz), extent), dot(abs(rows[1].xyz), extent), dot(abs(rows[2].xyz), extent));
    var inside = !(all(abs(middle) <= reaches) && 2.0 * length(reaches) < viewpoint.fitting);
    for (var index = 0; index < 6; index++) {
        let plane = viewpoint.planes[index];
        let reach = dot(abs((rows * plane.xyz).xyz), extent);
        inside &= dot(plane.xyz, middle) + plane.w + reach >= 0.0;
    }
    return inside;
}

@compute @workgroup_size(32)
fn cull(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x >= arrayLength(&batches) {
        return;
    }
    let batch = batches[thread.x];
    var count = 0u;
    for (var index = 0u; index < batch.member_count; index++) {
        let slot = members[batch.first_member + index];
        if slot == VACANT {
            continue;
        }
        let instance = instances[slot];
        if (viewpoint.loose_only == 0u || instance.plot == 0u) && in_view(instance, batch.center, batch.extent) {
            survivors[batch.first_instance + count] = instance;
            count++;
        }
    }
    draws[thread.x] = Draw(batch.index_count, count, batch.first_index, batch.base_vertex, batch.first_instance);
}
