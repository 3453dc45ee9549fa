// Stochastic tiling. Each corner of a grid of triangles slides the texture by an offset of its own,
// and a point blends its three corners. Nothing is turned, so bricks lie level and normal maps hold.

struct Shuffle {
    offsets: array<vec2f, 3>,
    weights: vec3f,
}

// Corners to one repeat of the texture.
const SHUFFLE_DENSITY: f32 = 1.5;

fn corner_offset(corner: vec2f) -> vec2f {
    var bits = bitcast<vec2u>(vec2i(corner)) * 1664525u + 1013904223u;
    for (var turn = 0; turn < 2; turn++) {
        bits.x += bits.y * 1664525u;
        bits.y += bits.x * 1664525u;
        bits ^= bits >> vec2u(16u);
    }
    return vec2f(bits >> vec2u(8u)) / 16777216.0;
}

fn shuffle_at(uv: vec2f) -> Shuffle {
    let skewed = vec2f(uv.x - uv.y * 0.57735027, uv.y * 1.15470054) * SHUFFLE_DENSITY;
    let cell = floor(skewed);
    let within = skewed - cell;
    let rest = 1.0 - within.x - within.y;
    let upper = f32(rest < 0.0);
    let shares = vec3f(abs(rest), mix(within, 1.0 - within.yx, upper));
    // Narrow borders leave most of the surface to one corner, with no ghost of another.
    let squares = shares * shares;
    let sharp = squares * squares * shares;
    let offsets = array(corner_offset(cell + upper), corner_offset(cell + vec2f(1.0, 0.0)), corner_offset(cell + vec2f(0.0, 1.0)));
    return Shuffle(offsets, sharp / (sharp.x + sharp.y + sharp.z));
}

fn mean_of(map: texture_2d<f32>) -> vec4f {
    return textureLoad(map, vec2i(0), textureNumLevels(map) - 1u);
}

// An average has less contrast than its parts. That is given back about the texture's mean, but never
// past the parts themselves, so no colour appears that the texture lacks.
fn blend_shuffled(a: vec4f, b: vec4f, c: vec4f, weights: vec3f, mean: vec4f) -> vec4f {
    let average = a * weights.x + b * weights.y + c * weights.z;
    let restored = mean + (average - mean) * inverseSqrt(dot(weights, weights));
    return clamp(restored, min(min(a, b), c), max(max(a, b), c));
}

fn read_shuffled(map: texture_2d<f32>, filtering: sampler, uv: vec2f, along_x: vec2f, along_y: vec2f) -> vec4f {
    let shuffle = shuffle_at(uv);
    let a = textureSampleGrad(map, filtering, uv + shuffle.offsets[0], along_x, along_y);
    let b = textureSampleGrad(map, filtering, uv + shuffle.offsets[1], along_x, along_y);
    let c = textureSampleGrad(map, filtering, uv + shuffle.offsets[2], along_x, along_y);
    return blend_shuffled(a, b, c, shuffle.weights, mean_of(map));
}
