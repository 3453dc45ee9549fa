// A material's numbers and textures.

struct Mapping {
    row_u: vec3f,
    second_set: f32,
    row_v: vec3f,
}

struct Material {
    // Linear, with the opacity in w.
    tint: vec4f,
    emission: vec3f,
    cutoff: f32,
    roughness: f32,
    metallic: f32,
    normal_strength: f32,
    unlit: f32,
    occlusion_strength: f32,
    // In the order of the textures below.
    mappings: array<Mapping, 5>,
}

@group(1) @binding(0) var<uniform> material: Material;
@group(1) @binding(1) var base_color_map: texture_2d<f32>;
@group(1) @binding(2) var normal_map: texture_2d<f32>;
@group(1) @binding(3) var metallic_roughness_map: texture_2d<f32>;
@group(1) @binding(4) var occlusion_map: texture_2d<f32>;
@group(1) @binding(5) var emission_map: texture_2d<f32>;
@group(1) @binding(6) var base_color_sampler: sampler;
@group(1) @binding(7) var normal_sampler: sampler;
@group(1) @binding(8) var metallic_roughness_sampler: sampler;
@group(1) @binding(9) var occlusion_sampler: sampler;
@group(1) @binding(10) var emission_sampler: sampler;

fn mapped(mapping: Mapping, uv: vec2f) -> vec2f {
    return vec2f(dot(mapping.row_u, vec3f(uv, 1.0)), dot(mapping.row_v, vec3f(uv, 1.0)));
}

// The base colour's, which most materials use for every texture.
fn material_coordinates(uv: vec2f) -> vec2f {
    return mapped(material.mappings[0], uv);
}
