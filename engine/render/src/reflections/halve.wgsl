// Makes one level of a cube from the level before.

@group(0) @binding(0) var finer: texture_2d_array<f32>;
@group(0) @binding(1) var coarser: texture_storage_2d_array<rgba16float, write>;

@compute @workgroup_size(4, 4)
fn halve(@builtin(global_invocation_id) id: vec3u) {
    var sum = vec4f(0.0);
    for (var corner = 0u; corner < 4u; corner++) {
        sum += textureLoad(finer, id.xy * 2u + vec2u(corner & 1u, corner >> 1u), id.z, 0);
    }
    textureStore(coarser, id.xy, id.z, sum * 0.25);
}
