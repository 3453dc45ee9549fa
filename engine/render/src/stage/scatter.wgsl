// Copies each changed instance to its slot, so that any number of moves is one upload.

struct Instance {
    rows: array<vec4f, 3>,
    flags: u32,
    plot: u32,
    slot: u32,
}

@group(0) @binding(0) var<storage> changed: array<Instance>;
@group(0) @binding(1) var<storage, read_write> instances: array<Instance>;

@compute @workgroup_size(64)
fn scatter(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x < arrayLength(&changed) {
        instances[changed[thread.x].slot] = changed[thread.x];
    }
}
