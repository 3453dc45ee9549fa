// Parallax occlusion. A move along the surface is counted in pixels, which every set of coordinates
// turns into its own by its derivatives. So it needs no tangents, and follows any mapping.

struct Relief {
    // On the eye's side.
    normal: vec3f,
    // Pixels across and down for a move along the surface of the relief's whole depth.
    across: vec3f,
    down: vec3f,
    // The height texture's coordinates for each pixel, and the level that is read.
    gradients: mat2x2f,
    level: f32,
    // Where the eye's ray meets the relief.
    uv: vec2f,
    height: f32,
}

// Left by `enter_relief` for the lights.
var<private> relief: Relief;

const MOST_SIGHT_STEPS: f32 = 32.0;
const MOST_SHADOW_STEPS: f32 = 12.0;

fn height_at(uv: vec2f) -> f32 {
    if STOCHASTIC {
        let shuffle = shuffle_at(uv);
        let a = textureSampleLevel(height_map, base_color_sampler, uv + shuffle.offsets[0], relief.level);
        let b = textureSampleLevel(height_map, base_color_sampler, uv + shuffle.offsets[1], relief.level);
        let c = textureSampleLevel(height_map, base_color_sampler, uv + shuffle.offsets[2], relief.level);
        return blend_shuffled(a, b, c, shuffle.weights, mean_of(height_map)).r;
    }
    return textureSampleLevel(height_map, base_color_sampler, uv, relief.level).r;
}

// The pixels that a ray travels while it rises from black to white. A grazing one is held short.
fn relief_travel(direction: vec3f) -> vec2f {
    return vec2f(dot(relief.across, direction), dot(relief.down, direction)) / max(dot(relief.normal, direction), 0.15);
}

// Follows the eye's ray down to the relief, and returns the pixels from here to where it lands.
fn enter_relief(position: vec3f, normal: vec3f, toward_eye: vec3f, uv: vec2f) -> vec2f {
    let step_x = dpdx(position);
    let step_y = dpdy(position);
    let up = normal * select(-1.0, 1.0, dot(normal, cross(step_y, step_x)) >= 0.0);
    relief.normal = up;
    relief.gradients = mat2x2f(dpdx(uv), dpdy(uv));
    let size = vec2f(textureDimensions(height_map));
    let repeats = abs(determinant(relief.gradients));
    relief.level = 0.5 * log2(max(repeats * size.x * size.y, 1.0));
    // The depth in metres over the pixel's area. Coordinates that stand still have no relief.
    let area = max(dot(up, cross(step_y, step_x)), 1e-18);
    let scale = select(0.0, material.height_scale * inverseSqrt(max(area * repeats, 1e-36)), repeats > 1e-18);
    relief.across = cross(up, step_y) * scale;
    relief.down = cross(step_x, up) * scale;

    let travel = relief_travel(toward_eye);
    let slope = relief.gradients * travel;
    let floor_uv = uv - slope * material.reference_plane;
    // A relief that is a few pixels deep takes only a few steps.
    let stride = 1.0 / clamp(ceil(length(travel) * 0.75), 2.0, MOST_SIGHT_STEPS);
    // Each is a height of the ray, and how far that is above the relief.
    var above = vec2f(1.0, 0.0);
    var below = vec2f(1.0, 0.0);
    for (var index = 0.0; index <= MOST_SIGHT_STEPS; index += 1.0) {
        let height = max(1.0 - index * stride, 0.0);
        below = vec2f(height, height - height_at(floor_uv + slope * height));
        if below.y <= 0.0 {
            break;
        }
        above = below;
    }
    for (var turn = 0; turn < 2; turn++) {
        let height = 0.5 * (above.x + below.x);
        let middle = vec2f(height, height - height_at(floor_uv + slope * height));
        above = select(above, middle, middle.y > 0.0);
        below = select(middle, below, middle.y > 0.0);
    }
    relief.height = mix(above.x, below.x, saturate(above.y / max(above.y - below.y, 1e-6)));
    relief.uv = floor_uv + slope * relief.height;
    return travel * (relief.height - material.reference_plane);
}

// The share of a light that the relief lets down to where the eye's ray met it.
fn relief_shadow(toward_light: vec3f) -> f32 {
    if !PARALLAX {
        return 1.0;
    }
    let travel = relief_travel(toward_light) * (1.0 - relief.height);
    let pixels = length(travel);
    let steps = clamp(ceil(pixels * 0.5), 2.0, MOST_SHADOW_STEPS) * f32(material.self_shadow > 0.0);
    var blocked = 0.0;
    for (var index = 0.5; index < steps; index += 1.0) {
        let share = index / steps;
        let overhang = height_at(relief.uv + relief.gradients * travel * share) - mix(relief.height, 1.0, share);
        // The edge is softer the farther off its cause is.
        blocked = max(blocked, (overhang - 0.02) * mix(12.0, 5.0, share));
    }
    return 1.0 - material.self_shadow * saturate(blocked) * saturate(pixels);
}
