// Draws two rings round a mask, from each pixel's distance to it: found along rows, then down columns.

struct Rings {
    color: vec4f,
    // The first and last pixel that the passes write; beyond them the images are stale.
    low: vec2i,
    high: vec2i,
    inner: f32,
    outer: f32,
    active_extra: f32,
    occluded_strength: f32,
    reach: i32,
}

@group(0) @binding(0) var<uniform> rings: Rings;
@group(0) @binding(1) var mask: texture_2d<f32>;
@group(0) @binding(2) var rows: texture_2d<u32>;
@group(0) @binding(3) var mask_samples: texture_multisampled_2d<f32>;

const NONE: u32 = 255u;

// A pass's own resolve would take the whole image, however small the outline.
@fragment
fn resolve_mask(@builtin(position) fragment: vec4f) -> @location(0) vec4f {
    let pixel = clamp(vec2i(fragment.xy), rings.low, rings.high);
    let sum = textureLoad(mask_samples, pixel, 0) + textureLoad(mask_samples, pixel, 1)
        + textureLoad(mask_samples, pixel, 2) + textureLoad(mask_samples, pixel, 3);
    return sum * 0.25;
}

// For all members, then for the active one: the steps to the nearest covered pixel, and how many of its
// four samples are covered. The first count has the number of visible samples in its upper half.
@fragment
fn measure_rows(@builtin(position) fragment: vec4f) -> @location(0) vec4u {
    let pixel = vec2i(fragment.xy);
    var nearest = vec4u(NONE, 0u, NONE, 0u);
    var best = vec2f(1e3);
    for (var x = max(pixel.x - rings.reach, rings.low.x); x <= min(pixel.x + rings.reach, rings.high.x); x++) {
        let marks = textureLoad(mask, vec2i(x, pixel.y), 0);
        let samples = vec4u(round(marks * 4.0));
        let steps = u32(abs(x - pixel.x));
        let distances = f32(steps) - marks.rb;
        let nearer = (samples.rb > vec2u(0u)) & (distances < best);
        best = select(best, distances, nearer);
        nearest = select(nearest, vec4u(steps, samples.r | (samples.g << 4u), steps, samples.b), nearer.xxyy);
    }
    return nearest;
}

@fragment
fn draw_rings(@builtin(position) fragment: vec4f) -> @location(0) vec4f {
    let pixel = vec2i(fragment.xy);
    var best = vec2f(1e3);
    var visible = vec2f(0.0);
    for (var y = max(pixel.y - rings.reach, rings.low.y); y <= min(pixel.y + rings.reach, rings.high.y); y++) {
        let row = textureLoad(rows, vec2i(pixel.x, y), 0);
        let steps = vec2f(row.xz);
        let covered = vec2f(row.yw & vec2u(15u));
        let down = f32(y - pixel.y);
        // From the far side of this pixel to the edge within that one.
        let distances = sqrt(steps * steps + down * down) + 1.0 - covered * 0.25;
        best = min(best, distances);
        // Nearer pixels count for more; one alone would make the strength flutter along an edge.
        let weight = exp2(-2.0 * min(distances.x, 50.0));
        visible += vec2f(f32(row.y >> 4u), covered.x) * weight;
    }
    let distance = min(best.x, best.y - rings.active_extra);
    let outside = saturate(best.x);
    let inner = saturate(rings.inner + 1.0 - distance) * outside;
    let both = saturate(rings.inner + rings.outer + 1.0 - distance) * outside;
    let strength = mix(rings.occluded_strength, 1.0, saturate(visible.x / max(visible.y, 1e-36))) * rings.color.a;
    return vec4f(rings.color.rgb * inner, both) * strength;
}
