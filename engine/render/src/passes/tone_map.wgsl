// Turns radiance into the picture. Each sample is mapped before the four are averaged,
// or the edge of anything bright would be as jagged as with one sample.

@group(0) @binding(0) var radiance: texture_multisampled_2d<f32>;

// Below the knee, colours are shown as they are.
const KNEE: f32 = 0.6;

// Rolls the brightest channel off towards 1, keeping the hue, and lets what is far brighter turn white.
fn compress(color: vec3f) -> vec3f {
    let peak = max(max(color.r, color.g), max(color.b, KNEE));
    let room = 1.0 - KNEE;
    let shown = 1.0 - room * room / (peak + room - KNEE);
    let whiteness = 1.0 - 1.0 / (0.2 * (peak - shown) + 1.0);
    return mix(color * (shown / peak), vec3f(shown), whiteness);
}

@fragment
fn tone_map(@builtin(position) fragment: vec4f) -> @location(0) vec4f {
    let pixel = vec2i(fragment.xy);
    let sum = compress(textureLoad(radiance, pixel, 0).rgb) + compress(textureLoad(radiance, pixel, 1).rgb)
        + compress(textureLoad(radiance, pixel, 2).rgb) + compress(textureLoad(radiance, pixel, 3).rgb);
    let color = sum * 0.25;

    // Noise of under one step of sRGB hides the bands of a slow gradient.
    let noise = fract(52.9829189 * fract(dot(fragment.xy, vec2f(0.06711056, 0.00583715)))) - 0.5;
    return vec4f(color + noise * sqrt(color) * (1.8 / 255.0), 1.0);
}
