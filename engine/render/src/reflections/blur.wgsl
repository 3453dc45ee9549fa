// Blurs a cube by the GGX lobe of each level's roughness, into the texels of a `BakedCube`.

@group(0) @binding(0) var source: texture_cube<f32>;
@group(0) @binding(1) var source_sampler: sampler;
@group(0) @binding(2) var<storage, read_write> texels: array<u32>;

const PI: f32 = 3.14159265;
const SMALLEST_FACE: u32 = 8u;

fn face_direction(face: u32, at: vec2f) -> vec3f {
    var directions = array(
        vec3f(1.0, -at.y, -at.x),
        vec3f(-1.0, -at.y, at.x),
        vec3f(at.x, 1.0, at.y),
        vec3f(at.x, -1.0, -at.y),
        vec3f(at.x, -at.y, 1.0),
        vec3f(-at.x, -at.y, -1.0),
    );
    return normalize(directions[face]);
}

// The eye is taken to lie along the normal. Each tap reads the level whose texels fill its share
// of the lobe, so that a small bright thing does not come out as dots.
fn blurred(normal: vec3f, roughness: f32, taps: u32) -> vec3f {
    let side = f32(textureDimensions(source).x);
    let texel_angle = 4.0 * PI / (6.0 * side * side);
    let alpha_squared = roughness * roughness * roughness * roughness;
    let across = normalize(cross(select(vec3f(0.0, 1.0, 0.0), vec3f(1.0, 0.0, 0.0), abs(normal.y) > 0.999), normal));
    let along = cross(normal, across);
    var sum = vec4f(0.0);
    for (var tap = 0u; tap < taps; tap++) {
        let share = (f32(tap) + 0.5) / f32(taps);
        let cosine_squared = (1.0 - share) / (1.0 + (alpha_squared - 1.0) * share);
        let rise = 2.0 * cosine_squared - 1.0;
        if rise <= 0.0 {
            break;
        }
        let turn = f32(tap) * 2.39996323;
        let direction = normal * rise + (across * cos(turn) + along * sin(turn)) * sqrt(saturate(1.0 - rise * rise));
        let peak = 1.0 + cosine_squared * (alpha_squared - 1.0);
        let density = alpha_squared / (4.0 * PI * peak * peak);
        let level = 0.5 * log2(1.0 / (f32(taps) * density * texel_angle)) + 0.5;
        sum += vec4f(textureSampleLevel(source, source_sampler, direction, max(level, 0.0)).rgb, 1.0) * rise;
    }
    return sum.rgb / sum.a;
}

fn shared_exponent(light: vec3f) -> u32 {
    let brightest = max(max(light.r, light.g), max(light.b, 1e-9));
    // The small factor leaves room for rounding up.
    let exponent = clamp(frexp(brightest * 1.002).exp, -15, 16);
    let digits = min(vec3u(light * exp2(f32(9 - exponent)) + 0.5), vec3u(511u));
    return digits.r | (digits.g << 9u) | (digits.b << 18u) | (u32(exponent + 15) << 27u);
}

@compute @workgroup_size(64)
fn blur(@builtin(global_invocation_id) id: vec3u) {
    var side = textureDimensions(source).x;
    let last = firstLeadingBit(side / SMALLEST_FACE);
    var index = id.x;
    var level = 0u;
    while index >= 6u * side * side && level < last {
        index -= 6u * side * side;
        side /= 2u;
        level++;
    }
    let at = (vec2f(vec2u(index % side, index / side % side)) + 0.5) / f32(side) * 2.0 - 1.0;
    let direction = face_direction(index / (side * side), at);
    var light = textureSampleLevel(source, source_sampler, direction, 0.0).rgb;
    if level > 0u {
        // A coarser level has a wider lobe, and few enough texels to afford more taps.
        light = blurred(direction, pow(f32(level) / f32(last), 1.5), min(16u << level, 256u));
    }
    texels[id.x] = shared_exponent(light);
}
