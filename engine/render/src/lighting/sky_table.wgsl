// Blurs the sky into its table, once for each change of the sky or the sun.

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var table: texture_storage_3d<rgba16float, write>;

const SAMPLES: u32 = 96u;

@compute @workgroup_size(8, 8)
fn blur_sky(@builtin(global_invocation_id) texel: vec3u) {
    let normal = sky_table_direction((vec2f(texel.xy) + 0.5) / vec2f(textureDimensions(table).xy));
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
    let light = mix(blurred, bounced, 0.55 * roughness * frame.daylight);
    textureStore(table, texel, vec4f(min(light, vec3f(6e4)), 1.0));
}
