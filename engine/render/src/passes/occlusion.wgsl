// Ambient occlusion at half size: shrink the depth, search for horizons, smooth the result.

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var scene_depth: texture_depth_multisampled_2d;
@group(0) @binding(2) var source: texture_2d<f32>;

// How far away, in metres, a surface still darkens another.
const RADIUS: f32 = 3.0;
const DIRECTIONS: i32 = 4;
const STEPS: i32 = 5;
const FARTHEST: f32 = 6e4;
// Where in its pixel the first of four samples lies.
const FIRST_SAMPLE: vec2f = vec2f(0.375, 0.125);

@fragment
fn shrink_depth(@builtin(position) texel: vec4f) -> @location(0) f32 {
    return min(view_depth(textureLoad(scene_depth, vec2i(texel.xy) * 2, 0)), FARTHEST);
}

fn inside(texel: vec2i) -> vec2i {
    return clamp(texel, vec2i(0), vec2i(ceil(frame.size * 0.5)) - 1);
}

fn position_at(texel: vec2i) -> vec3f {
    let clamped = inside(texel);
    return view_position(vec2f(clamped * 2) + FIRST_SAMPLE, textureLoad(source, clamped, 0).x);
}

// The step to whichever neighbour is likelier to lie on the same surface.
fn tangent_at(texel: vec2i, center: vec3f, step: vec2i) -> vec3f {
    let ahead = position_at(texel + step) - center;
    let behind = center - position_at(texel - step);
    let no_behind = any(inside(texel - step) != texel - step);
    let has_ahead = all(inside(texel + step) == texel + step);
    return select(behind, ahead, no_behind || (has_ahead && abs(ahead.z) < abs(behind.z)));
}

@fragment
fn search_horizons(@builtin(position) fragment: vec4f) -> @location(0) vec2f {
    let texel = vec2i(fragment.xy);
    let center = position_at(texel);
    let across = cross(tangent_at(texel, center, vec2i(0, 1)), tangent_at(texel, center, vec2i(1, 0)));
    let normal = across * inverseSqrt(max(dot(across, across), 1e-30));

    let texel_metres = 4.0 * frame.half_extent.y * mix(-center.z, 1.0, frame.orthographic) / frame.size.y;
    let reach = clamp(RADIUS / texel_metres, 8.0, frame.size.y * 0.2);
    let radius = max(reach * texel_metres, RADIUS * 0.5);

    // Each texel of a 4×4 tile takes its own turn and stride; the smoothing averages one tile.
    let order = ((texel.x & 3) * 4 + ((texel.x + texel.y) & 3));
    let turn = (f32(order) + 0.5) / 16.0 * (2.0 * PI / f32(DIRECTIONS));
    var stride = f32((order * 7) & 15) / 16.0;
    var direction = vec2f(cos(turn), sin(turn));
    var blocked = 0.0;
    for (var ray = 0; ray < DIRECTIONS; ray++) {
        var horizon = 0.0;
        for (var step = 0; step < STEPS; step++) {
            let along = (f32(step) + stride) / f32(STEPS);
            let offset = position_at(texel + vec2i(round(direction * (1.5 + along * along * reach)))) - center;
            let squared = dot(offset, offset) + 1e-8;
            let sine = dot(offset, normal) * inverseSqrt(squared);
            horizon = max(horizon, (sine - 0.08) * saturate(1.2 - 0.6 * squared / (radius * radius)));
        }
        blocked += horizon;
        direction = vec2f(-direction.y, direction.x);
        stride = fract(stride + 0.618);
    }
    let open = saturate(1.0 - 1.35 * blocked / f32(DIRECTIONS));
    return vec2f(open, -center.z - frame.occlusion_origin);
}

// Five taps with halved ends weigh each phase of the tile alike, and stay centred.
fn smooth_along(texel: vec2i, step: vec2i) -> vec2f {
    let center = textureLoad(source, texel, 0).xy;
    let before = textureLoad(source, inside(texel - step), 0).xy;
    let after = textureLoad(source, inside(texel + step), 0).xy;
    let first = textureLoad(source, inside(texel - 2 * step), 0).xy;
    let last = textureLoad(source, inside(texel + 2 * step), 0).xy;
    let slope = min(abs(before.y - center.y), abs(after.y - center.y));
    let tolerance = 0.02 * abs(center.y) + 3.0 * slope + 1e-3;
    let gaps = abs(vec4f(first.y, before.y, after.y, last.y) - center.y) / tolerance;
    let weights = vec4f(0.5, 1.0, 1.0, 0.5) * saturate(2.0 - gaps);
    let sum = center.x + dot(weights, vec4f(first.x, before.x, after.x, last.x));
    return vec2f(sum / (1.0 + dot(weights, vec4f(1.0))), center.y);
}

@fragment
fn smooth_rows(@builtin(position) texel: vec4f) -> @location(0) vec2f {
    return smooth_along(vec2i(texel.xy), vec2i(1, 0));
}

@fragment
fn smooth_columns(@builtin(position) texel: vec4f) -> @location(0) vec2f {
    return smooth_along(vec2i(texel.xy), vec2i(0, 1));
}
