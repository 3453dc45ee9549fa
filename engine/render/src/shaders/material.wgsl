// A material's numbers and textures.

// What few materials use, and the rest are compiled without.
override STOCHASTIC: bool = false;
override PARALLAX: bool = false;
override DECALS: u32 = 0u;

struct Mapping {
    row_u: vec3f,
    second_set: f32,
    row_v: vec3f,
}

struct Decal {
    // Linear, with the opacity in w.
    tint: vec4f,
    // Two rows, from the surface's UVs about the centre to the picture's.
    frame: vec4f,
    center: vec2f,
    // From the picture's centre to its edges.
    reach: vec2f,
    roughness: f32,
    metallic: f32,
    glow: f32,
    repeat: f32,
    // One of these is 1: it covers, multiplies or adds.
    blend: vec3f,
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
    height_scale: f32,
    reference_plane: f32,
    self_shadow: f32,
    // Where the normal map's red and its green lean, along the tangent and the bitangent.
    normal_turn: vec4f,
    // In the order of the textures below.
    mappings: array<Mapping, 5>,
    decals: array<Decal, 4>,
}

@group(1) @binding(0) var<uniform> material: Material;
@group(1) @binding(1) var base_color_map: texture_2d<f32>;
@group(1) @binding(2) var normal_map: texture_2d<f32>;
@group(1) @binding(3) var metallic_roughness_map: texture_2d<f32>;
@group(1) @binding(4) var occlusion_map: texture_2d<f32>;
@group(1) @binding(5) var emission_map: texture_2d<f32>;
@group(1) @binding(6) var height_map: texture_2d<f32>;
@group(1) @binding(7) var decal_map_0: texture_2d<f32>;
@group(1) @binding(8) var decal_map_1: texture_2d<f32>;
@group(1) @binding(9) var decal_map_2: texture_2d<f32>;
@group(1) @binding(10) var decal_map_3: texture_2d<f32>;
@group(1) @binding(11) var base_color_sampler: sampler;
@group(1) @binding(12) var normal_sampler: sampler;
@group(1) @binding(13) var metallic_roughness_sampler: sampler;
@group(1) @binding(14) var occlusion_sampler: sampler;
@group(1) @binding(15) var emission_sampler: sampler;
@group(1) @binding(16) var decal_sampler: sampler;

fn mapped(mapping: Mapping, uv: vec2f) -> vec2f {
    return vec2f(dot(mapping.row_u, vec3f(uv, 1.0)), dot(mapping.row_v, vec3f(uv, 1.0)));
}

// The base colour's, which most materials use for every texture.
fn material_coordinates(uv: vec2f) -> vec2f {
    return mapped(material.mappings[0], uv);
}

// Coordinates as they are seen at `shift` pixels along the surface from here.
fn shifted(uv: vec2f, shift: vec2f) -> vec2f {
    if PARALLAX {
        return uv + dpdx(uv) * shift.x + dpdy(uv) * shift.y;
    }
    return uv;
}

// Parallax and shuffling make coordinates jump, so the level is chosen by the surface's own.
fn read_map(map: texture_2d<f32>, filtering: sampler, uv: vec2f, shift: vec2f) -> vec4f {
    if STOCHASTIC {
        return read_shuffled(map, filtering, shifted(uv, shift), dpdx(uv), dpdy(uv));
    } else if PARALLAX {
        return textureSampleGrad(map, filtering, shifted(uv, shift), dpdx(uv), dpdy(uv));
    }
    return textureSample(map, filtering, uv);
}
