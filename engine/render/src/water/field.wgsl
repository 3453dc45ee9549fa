// The twin of `Field::at` in the water kernel. A test holds the two equal.
//
// The includer gives `field`, the texels, and `field_grid`.

struct FieldGrid {
    extent: vec2f,
    metres_per_texel: f32,
    height_quantum: f32,
}

struct Rest {
    // Above the middle of the zone.
    level: f32,
    depth: f32,
    flow: vec2f,
    shore: f32,
    swell: f32,
    slope: vec2f,
    // Zero where the field says nothing.
    body: u32,
}

// Waters whose levels are more metres apart pass over one another.
const JOINED: f32 = 1.0;

fn field_texel(texel: vec2i) -> vec4u {
    return textureLoad(field, clamp(texel, vec2i(0), vec2i(textureDimensions(field)) - 1), 0);
}

// The level, the current along X, the shore and the coverage.
fn low_halves(texel: vec4u) -> vec4f {
    return vec4f(bitcast<vec4i>(texel << vec4u(16u)) >> vec4u(16u));
}

// The depth, the current along Z and the swell.
fn high_halves(texel: vec4u) -> vec3f {
    return vec3f(bitcast<vec3i>(texel.xyz) >> vec3u(16u));
}

fn body_of(texel: vec4u) -> u32 {
    return texel.w >> 16u;
}

fn level_of(texel: vec4u) -> f32 {
    return low_halves(texel).x * field_grid().height_quantum;
}

fn joined_to(nearest: vec4u, texel: vec4u) -> vec4u {
    return select(texel, nearest, body_of(texel) != body_of(nearest) && abs(level_of(texel) - level_of(nearest)) > JOINED);
}

// `place` is in metres from the zone's least corner.
fn rest_at(place: vec2f) -> Rest {
    let grid = field_grid();
    let within = max(place / grid.metres_per_texel - 0.5, vec2f(0.0));
    let first = vec2i(within);
    let share = fract(within);
    var a = field_texel(first);
    var b = field_texel(first + vec2i(1, 0));
    var c = field_texel(first + vec2i(0, 1));
    var d = field_texel(first + 1);
    let is_known = min(min(body_of(a), body_of(b)), min(body_of(c), body_of(d))) != 0u && all(place <= grid.extent);
    let nearest = select(select(a, b, share.x >= 0.5), select(c, d, share.x >= 0.5), share.y >= 0.5);
    a = joined_to(nearest, a);
    b = joined_to(nearest, b);
    c = joined_to(nearest, c);
    d = joined_to(nearest, d);
    let low = mix(mix(low_halves(a), low_halves(b), share.x), mix(low_halves(c), low_halves(d), share.x), share.y);
    let high = mix(mix(high_halves(a), high_halves(b), share.x), mix(high_halves(c), high_halves(d), share.x), share.y);
    let rises = vec2f(level_of(b) + level_of(d), level_of(c) + level_of(d)) - level_of(a) - vec2f(level_of(c), level_of(b));
    return Rest(
        low.x * grid.height_quantum,
        high.x * grid.height_quantum,
        vec2f(low.y, high.y) / 1024.0,
        low.z / 512.0,
        high.z / 4096.0,
        rises * 0.5 / grid.metres_per_texel,
        select(0u, body_of(nearest), is_known),
    );
}
