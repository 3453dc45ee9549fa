// What a triangle bounces, gives off and lets through. It follows `scenery.rs` and `looks.rs`.

struct Facet {
    normal: vec3f,
    look: u32,
    uvs: vec4f,
    last_uv: vec2f,
    color: u32,
    picked: f32,
}

struct Picture {
    row_u: vec3f,
    first: u32,
    row_v: vec3f,
    shape: u32,
}

struct Look {
    albedo: vec3f,
    flags: u32,
    emission: vec3f,
    cutoff: f32,
    base: Picture,
    glow: Picture,
}

const TWO_SIDED: u32 = 1u;

@group(0) @binding(3) var<storage> facets: array<Facet>;
@group(0) @binding(4) var<storage> looks: array<Look>;
@group(0) @binding(5) var<storage> texels: array<u32>;

fn texel_place(at: f32, size: u32, wrap: u32) -> u32 {
    var share = fract(at);
    if (wrap & 3u) != 0u {
        share = select(1.0 - abs(2.0 * fract(at * 0.5) - 1.0), at, (wrap & 3u) == 1u);
    }
    return min(u32(saturate(share) * f32(size)), size - 1u);
}

// In sRGB.
fn texel(picture: Picture, facet: Facet, weights: vec2f) -> vec4f {
    if picture.shape == 0u {
        return vec4f(1.0);
    }
    let uv = facet.uvs.xy * (1.0 - weights.x - weights.y) + facet.uvs.zw * weights.x + facet.last_uv * weights.y;
    let width = picture.shape & 0xfffu;
    let x = texel_place(dot(picture.row_u, vec3f(uv, 1.0)), width, picture.shape >> 24u);
    let y = texel_place(dot(picture.row_v, vec3f(uv, 1.0)), (picture.shape >> 12u) & 0xfffu, picture.shape >> 26u);
    return unpack4x8unorm(texels[picture.first + y * width + x]);
}

fn linear(color: vec3f) -> vec3f {
    return select(pow((color + 0.055) / 1.055, vec3f(2.4)), color / 12.92, color <= vec3f(0.04045));
}

fn is_solid(facet: Facet, weights: vec2f) -> bool {
    let alpha = texel(looks[facet.look].base, facet, weights).a * unpack4x8unorm(facet.color).a;
    return alpha >= looks[facet.look].cutoff;
}

fn base_color(facet: Facet, weights: vec2f) -> vec3f {
    let pictured = linear(texel(looks[facet.look].base, facet, weights).rgb);
    return looks[facet.look].albedo * unpack4x8unorm(facet.color).rgb * pictured;
}

fn emission(facet: Facet, weights: vec2f) -> vec3f {
    return looks[facet.look].emission * linear(texel(looks[facet.look].glow, facet, weights).rgb);
}

fn is_two_sided(facet: Facet) -> bool {
    return (looks[facet.look].flags & TWO_SIDED) != 0u;
}
