// Rewrites each triangle's indices as one of its edges and a break. The scene's own draws, which
// count three indices to a triangle, then draw that edge as a line strip.

@group(0) @binding(0) var<storage> indices: array<u32>;
@group(0) @binding(1) var<storage, read_write> first: array<u32>;
@group(0) @binding(2) var<storage, read_write> second: array<u32>;
@group(0) @binding(3) var<storage, read_write> third: array<u32>;

const BREAK: u32 = 0xffffffffu;

@compute @workgroup_size(64)
fn list_edges(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    for (var at = id.x * 3u; at + 2u < arrayLength(&indices); at += groups.x * 64u * 3u) {
        first[at] = indices[at];
        first[at + 1u] = indices[at + 1u];
        first[at + 2u] = BREAK;
        second[at] = indices[at + 1u];
        second[at + 1u] = indices[at + 2u];
        second[at + 2u] = BREAK;
        third[at] = indices[at + 2u];
        third[at + 1u] = indices[at];
        third[at + 2u] = BREAK;
    }
}
