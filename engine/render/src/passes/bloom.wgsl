// The glow round what is brighter than white, at a quarter of the size.

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var radiance: texture_multisampled_2d<f32>;
@group(0) @binding(2) var source: texture_2d<f32>;

// Capped, or a highlight of one pixel would flash as the camera moves.
fn excess_at(pixel: vec2i) -> vec3f {
    let color = textureLoad(radiance, min(pixel, vec2i(frame.size) - 1), 0).rgb;
    let peak = max(max(color.r, color.g), max(color.b, 1.0));
    return color * (min(peak - 1.0, 12.0) / peak);
}

@fragment
fn gather_excess(@builtin(position) texel: vec4f) -> @location(0) vec4f {
    let corner = vec2i(texel.xy) * 4;
    let sum = excess_at(corner + vec2i(1, 0)) + excess_at(corner + vec2i(3, 1))
        + excess_at(corner + vec2i(0, 2)) + excess_at(corner + vec2i(2, 3));
    return vec4f(sum * 0.25, 1.0);
}

// A narrow bell on a wide one, both in proportion to the picture's height.
fn spread_along(texel: vec2i, step: vec2i) -> vec4f {
    let last = vec2i(ceil(frame.size * 0.25)) - 1;
    let reach = max(i32(frame.size.y / 64.0), 1);
    var sum = vec4f(0.0);
    for (var offset = -reach; offset <= reach; offset++) {
        let along = f32(offset) / f32(reach);
        let weight = exp(-40.0 * along * along) + 0.5 * exp(-4.0 * along * along);
        sum += textureLoad(source, clamp(texel + step * offset, vec2i(0), last), 0) * weight;
    }
    return sum / sum.a;
}

@fragment
fn spread_rows(@builtin(position) texel: vec4f) -> @location(0) vec4f {
    return spread_along(vec2i(texel.xy), vec2i(1, 0));
}

@fragment
fn spread_columns(@builtin(position) texel: vec4f) -> @location(0) vec4f {
    return spread_along(vec2i(texel.xy), vec2i(0, 1));
}
