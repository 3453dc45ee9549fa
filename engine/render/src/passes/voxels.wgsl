// Shades a voxel volume's faces. Their colour is sRGB, their first UVs count cells, their second are
// the stored light, and their tangent's W is how much one cell differs from the next.

const TORCHLIGHT: vec3f = vec3f(1.0, 0.68, 0.36);

fn cell_noise(cell: vec2i) -> f32 {
    var bits = (bitcast<u32>(cell.x) * 0x9e3779b1u) ^ (bitcast<u32>(cell.y) * 0x85ebca77u);
    bits = (bits ^ (bits >> 15u)) * 0x7feb352du;
    return f32(bits >> 24u) / 127.5 - 1.0;
}

@fragment
fn shade_voxels(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let encoded = saturate(in.color);
    var color = select(pow((encoded.rgb + 0.055) / 1.055, vec3f(2.4)), encoded.rgb / 12.92, encoded.rgb < vec3f(0.04045));

    // Cells that are smaller than a pixel would sparkle.
    let cells = in.uv_sets.xy;
    let spread = fwidth(cells);
    let sharpness = saturate(1.5 - 1.5 * max(spread.x, spread.y));
    let mottling = abs(in.tangent.w);
    let quarter = vec2i(floor(cells * 2.0));
    let checker = f32((quarter.x ^ quarter.y) & 1) * -0.97;
    color *= 1.0 + sharpness * select(mottling * cell_noise(vec2i(floor(cells))), checker, mottling > 0.9);
    color = saturate(color);

    let sky = saturate(in.uv_sets.z);
    let glow = TORCHLIGHT * max(in.uv_sets.w, 0.0) + max(-in.uv_sets.w, 0.0);
    let base = vec4f(color * select(vec3f(1.0), max(vec3f(sky), glow), material.unlit > 0.0), encoded.a);
    let finish = Finish(base, material.roughness, material.metallic, color * glow);
    return lit_surface(in, front, finish, unit(in.normal), sky);
}
