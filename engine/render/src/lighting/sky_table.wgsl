// Blurs the sky into its table, once for each change of the sky or the sun.

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var table: texture_storage_3d<rgba16float, write>;
@group(0) @binding(2) var sky_picture: texture_2d<f32>;
@group(0) @binding(3) var<storage> patches: array<Patch>;

// A piece of the picture. Solid angles are relative to each other.
struct Patch {
    direction: vec3f,
    solid_angle: f32,
    radiance: vec3f,
}

const SAMPLES: u32 = 96u;

fn direction_at(place: vec2f) -> vec3f {
    return sky_table_direction(place / vec2f(textureDimensions(table).xy));
}

// Sums over all of the picture. Scattered samples would hit a small sun from one texel and miss it from the next.
fn blurred_picture(texel: vec3u) -> vec3f {
    // The first two lobes are narrower than a patch, and than a texel of the table.
    let narrow = texel.z < 2u;
    var sum = vec4f(0.0);
    for (var index = 0u; index < select(0u, 16u, narrow); index++) {
        let within = (vec2f(vec2u(index % 4u, index / 4u)) + 0.5) / 4.0;
        sum += vec4f(picture_radiance(direction_at(vec2f(texel.xy) + within), f32(128u >> texel.z)), 1.0);
    }
    let normal = in_picture(direction_at(vec2f(texel.xy) + 0.5));
    let alpha = pow(f32(texel.z) / (SKY_SLICES - 1.0), 2.0);
    for (var index = 0u; index < select(arrayLength(&patches), 0u, narrow || frame.sky_picture == 0.0); index++) {
        let piece = patches[index];
        let cosine = saturate(dot(normal, piece.direction));
        let spread = 1.0 + (0.5 + 0.5 * cosine) * (alpha * alpha - 1.0);
        sum += vec4f(piece.radiance * frame.sky_color, 1.0) * (piece.solid_angle * cosine / (spread * spread));
    }
    return sum.rgb / sum.a;
}

fn blurred_gradient(texel: vec3u) -> vec3f {
    let normal = direction_at(vec2f(texel.xy) + 0.5);
    let right = normalize(cross(normal, select(vec3f(0.0, 1.0, 0.0), vec3f(1.0, 0.0, 0.0), abs(normal.y) > 0.99)));
    let basis = mat3x3f(right, cross(normal, right), normal);

    // At full roughness, the GGX lobe weighted by the cosine is the diffuse lobe.
    let roughness = f32(texel.z) / (SKY_SLICES - 1.0);
    let alpha = roughness * roughness;
    var sum = vec4f(0.0);
    for (var index = 0u; index < SAMPLES; index++) {
        let share = (f32(index) + 0.5) / f32(SAMPLES);
        let turn = f32(index) * 2.39996323;
        let half_cosine_squared = (1.0 - share) / (1.0 + (alpha * alpha - 1.0) * share);
        let cosine = saturate(2.0 * half_cosine_squared - 1.0);
        let sine = sqrt(1.0 - cosine * cosine);
        let direction = basis * vec3f(cos(turn) * sine, sin(turn) * sine, cosine);
        sum += vec4f(sky_radiance(direction), 1.0) * cosine;
    }

    // Daylight reaches a matt surface mixed with what its surroundings bounce, and so is less blue.
    let blurred = sum.rgb / sum.a;
    let bounced = dot(blurred, vec3f(0.2126, 0.7152, 0.0722)) * vec3f(1.0, 0.95, 0.86);
    return mix(blurred, bounced, 0.55 * roughness * frame.daylight);
}

@compute @workgroup_size(8, 8)
fn blur_sky(@builtin(global_invocation_id) texel: vec3u) {
    var light: vec3f;
    if frame.sky_picture > 0.0 {
        light = blurred_picture(texel);
    } else {
        light = blurred_gradient(texel);
    }
    textureStore(table, texel, vec4f(min(light, vec3f(6e4)), 1.0));
}
