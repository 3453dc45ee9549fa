// A material's numbers and textures.

struct Material {
    // Linear, with the opacity in w.
    tint: vec4f,
    emission: vec3f,
    cutoff: f32,
    uv_row_u: vec3f,
    roughness: f32,
    uv_row_v: vec3f,
    metallic: f32,
    normal_strength: f32,
    unlit: f32,
}

@group(1) @binding(0) var<uniform> material: Material;
@group(1) @binding(1) var material_sampler: sampler;
@group(1) @binding(2) var base_color_map: texture_2d<f32>;
@group(1) @binding(3) var normal_map: texture_2d<f32>;
@group(1) @binding(4) var metallic_roughness_map: texture_2d<f32>;
@group(1) @binding(5) var occlusion_map: texture_2d<f32>;
@group(1) @binding(6) var emission_map: texture_2d<f32>;

fn material_coordinates(uv: vec2f) -> vec2f {
    return vec2f(dot(material.uv_row_u, vec3f(uv, 1.0)), dot(material.uv_row_v, vec3f(uv, 1.0)));
}
