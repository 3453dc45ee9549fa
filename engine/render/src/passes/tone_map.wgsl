// Turns radiance into the picture. Each sample is mapped before the four are averaged,
// or the edge of anything bright would be as jagged as with one sample.

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var radiance: texture_multisampled_2d<f32>;
@group(0) @binding(2) var bloom: texture_2d<f32>;
@group(0) @binding(3) var smooth_sampler: sampler;

const BLOOM_STRENGTH: f32 = 0.18;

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
    let texel = min(fragment.xy * 0.25, ceil(frame.size * 0.25) - 0.5);
    let uv = texel / vec2f(textureDimensions(bloom));
    let glow = textureSampleLevel(bloom, smooth_sampler, uv, 0.0).rgb * BLOOM_STRENGTH;
    let sum = compress(textureLoad(radiance, pixel, 0).rgb + glow)
        + compress(textureLoad(radiance, pixel, 1).rgb + glow)
        + compress(textureLoad(radiance, pixel, 2).rgb + glow)
        + compress(textureLoad(radiance, pixel, 3).rgb + glow);
    let color = sum * 0.25;

    // Noise of under one step of sRGB hides the bands of a slow gradient.
    let noise = fract(52.9829189 * fract(dot(fragment.xy, vec2f(0.06711056, 0.00583715)))) - 0.5;
    return vec4f(color + noise * sqrt(color) * (1.8 / 255.0), 1.0);
}
