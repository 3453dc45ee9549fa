// The sky's radiance, and the layout of the table of its blurred light.

// The table's slices are reflections of growing roughness, and last the diffuse light.
const SKY_SLICES: f32 = 8.0;

// Without the sun's disc, whose light is counted as a direct one. The baker has the same gradient.
fn sky_radiance(direction: vec3f) -> vec3f {
    let sun = toward_sun();
    let height = saturate(direction.y);
    let haze = exp(-4.5 * height);
    var air = mix(vec3f(0.11, 0.27, 0.60), vec3f(0.58, 0.68, 0.76), haze);

    let nearness = dot(direction, sun) * 0.5 + 0.5;
    let near_squared = nearness * nearness;
    let glow = 0.07 * near_squared * near_squared + 0.10 * pow(near_squared, 24.0);
    air += glow * frame.sun_color / max(1.0, frame.sun_color.g / 3.0);

    let ground = vec3f(0.18, 0.17, 0.15);
    let daylight = mix(air, ground, 1.0 - exp(9.0 * min(direction.y, 0.0)));
    return frame.sky_color * mix(vec3f(1.0), daylight, frame.daylight);
}

// An equal-area disc with the zenith in the middle. It has no seam but at the nadir.
fn sky_table_coordinates(direction: vec3f) -> vec2f {
    let radius = sqrt(saturate(0.5 - 0.5 * direction.y));
    let around = direction.xz + vec2f(1e-6, 0.0);
    return around * inverseSqrt(max(dot(around, around), 1e-20)) * radius * 0.5 + 0.5;
}

fn sky_table_direction(coordinates: vec2f) -> vec3f {
    let disc = coordinates * 2.0 - 1.0;
    let squared = min(dot(disc, disc), 1.0);
    let across = disc * 2.0 * sqrt(1.0 - squared);
    return vec3f(across.x, 1.0 - 2.0 * squared, across.y);
}
