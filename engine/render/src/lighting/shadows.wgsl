// Looks up the shadows of the sun and of lamps.
//
// Each tap compares against the receiver's own plane at that tap, so that a wide filter needs
// only a small bias and shadows stay attached to what casts them.

struct ShadowQuery {
    uv: vec2f,
    layer: i32,
    depth: f32,
    // How the receiver's depth changes with uv.
    slope: vec2f,
}

fn shadow_tap(map: texture_depth_2d_array, query: ShadowQuery, u: f32, v: f32) -> f32 {
    let uv = vec2f(u, v);
    // Never lowered, or the plane would run on under the other wall of a corner.
    let depth = query.depth + max(dot(query.slope, uv - query.uv), 0.0);
    return textureSampleCompareLevel(map, shadow_sampler, uv, query.layer, depth);
}

// A tent over 4×4 texels, from four bilinear taps.
fn narrow_shadow(map: texture_depth_2d_array, query: ShadowQuery, size: vec2f) -> f32 {
    let texel = query.uv * size + 0.5;
    let part = fract(texel);
    let base = floor(texel) - 0.5;
    let low = 3.0 - 2.0 * part;
    let high = 1.0 + 2.0 * part;
    let a = (base + (2.0 - part) / low - 1.0) / size;
    let b = (base + part / high + 1.0) / size;
    let top = low.x * shadow_tap(map, query, a.x, a.y) + high.x * shadow_tap(map, query, b.x, a.y);
    let bottom = low.x * shadow_tap(map, query, a.x, b.y) + high.x * shadow_tap(map, query, b.x, b.y);
    return (low.y * top + high.y * bottom) / 16.0;
}

// A tent over 6×6 texels, from nine.
fn wide_shadow(map: texture_depth_2d_array, query: ShadowQuery, size: vec2f) -> f32 {
    let texel = query.uv * size + 0.5;
    let part = fract(texel);
    let base = floor(texel) - 0.5;
    let low = 4.0 - 3.0 * part;
    let high = 1.0 + 3.0 * part;
    let a = (base + (3.0 - 2.0 * part) / low - 2.0) / size;
    let b = (base + (3.0 + part) / 7.0) / size;
    let c = (base + part / high + 2.0) / size;
    let taps = mat3x3f(
        shadow_tap(map, query, a.x, a.y), shadow_tap(map, query, b.x, a.y), shadow_tap(map, query, c.x, a.y),
        shadow_tap(map, query, a.x, b.y), shadow_tap(map, query, b.x, b.y), shadow_tap(map, query, c.x, b.y),
        shadow_tap(map, query, a.x, c.y), shadow_tap(map, query, b.x, c.y), shadow_tap(map, query, c.x, c.y),
    );
    return dot(vec3f(low.x, 7.0, high.x), taps * vec3f(low.y, 7.0, high.y)) / 144.0;
}

fn filtered_shadow(map: texture_depth_2d_array, query: ShadowQuery, size: vec2f) -> f32 {
    if WIDE_SHADOWS {
        return wide_shadow(map, query, size);
    }
    return narrow_shadow(map, query, size);
}

// A penumbra's half width for each metre to what casts it, and at most.
const PENUMBRA_SLOPE: f32 = 0.012;
const PENUMBRA_LIMIT: f32 = 0.14;

// Points that cover the unit disc evenly.
fn spiral(index: i32, count: i32) -> vec2f {
    let turn = f32(index) * 2.39996323;
    return vec2f(cos(turn), sin(turn)) * sqrt(f32(index) / f32(count - 1));
}

// The depth that a blocker must pass. It rises away from the receiver, so that a wall beside it is none.
fn clearance(query: ShadowQuery, offset: vec2f, metres: f32) -> f32 {
    return query.depth + max(dot(query.slope, offset), 0.0) + 2.0 * length(offset) * metres * frame.sun_depth_scale;
}

// The sun is a disc, so a shadow is sharp where it touches what casts it and blurs further off.
// `metres` is the cascade's width. A software adapter skips a loop of no turns, but never a branch.
fn soft_shadow(query: ShadowQuery, size: f32, metres: f32) -> f32 {
    let sharp = filtered_shadow(sun_shadows, query, vec2f(size));
    let widest = PENUMBRA_LIMIT / metres;
    let probes = select(0, select(9, 16, WIDE_SHADOWS), widest * size > 1.5);
    var blockers = 0.0;
    var heights = 0.0;
    for (var index = 0; index < probes; index++) {
        let offset = spiral(index, probes) * widest;
        let texel = vec2i(clamp((query.uv + offset) * size, vec2f(0.0), vec2f(size - 1.0)));
        let height = textureLoad(sun_shadows, texel, query.layer, 0) - clearance(query, offset, metres);
        blockers += f32(height > 0.0);
        heights += max(height, 0.0);
    }
    let radius = min(heights / max(blockers, 1.0) / frame.sun_depth_scale * PENUMBRA_SLOPE / metres, widest);
    let in_umbra = blockers == f32(probes) && sharp == 0.0;
    let softness = select(saturate(radius * size - 1.5), 0.0, in_umbra);
    let taps = select(0, select(32, 48, WIDE_SHADOWS), softness > 0.0);
    var light = 0.0;
    for (var index = 0; index < taps; index++) {
        let offset = spiral(index, taps) * radius;
        let depth = clearance(query, offset, metres);
        light += textureSampleCompareLevel(sun_shadows, shadow_sampler, query.uv + offset, query.layer, depth);
    }
    return mix(sharp, light / f32(max(taps, 1)), softness);
}

// How much of a cascade counts at a point: all of it, fading to nothing at its rim.
fn cascade_share(cascade: Cascade, point: vec2f) -> f32 {
    let offset = abs(point - cascade.center.xy) / cascade.radius;
    return saturate((0.99 - max(offset.x, offset.y)) * 12.0);
}

// The cascades from this layer on show only the objects that have no texels.
const LOOSE_CASCADES: i32 = 4;

fn sun_shadow(point: SurfacePoint, first_layer: i32) -> f32 {
    let size = f32(textureDimensions(sun_shadows).x);
    let position = frame.sun_frame * point.position;
    let smooth_normal = frame.sun_frame * point.smooth_normal;
    let face = frame.sun_frame * point.face_normal;
    let tilt = clamp(-face.xy / max(face.z, 1e-3), vec2f(-6.0), vec2f(6.0));

    var layer = 3;
    layer = select(layer, 2, cascade_share(frame.cascades[2], position.xy) > 0.0);
    layer = select(layer, 1, cascade_share(frame.cascades[1], position.xy) > 0.0);
    layer = select(layer, 0, cascade_share(frame.cascades[0], position.xy) > 0.0);

    var light = 0.0;
    var remaining = 1.0;
    loop {
        let cascade = frame.cascades[layer];
        let texel = 2.0 * cascade.radius / size;
        let lifted = position + (smooth_normal * 1.5 + vec3f(0.0, 0.0, 2.5)) * texel - cascade.center;
        let query = ShadowQuery(
            lifted.xy / cascade.radius * vec2f(0.5, -0.5) + 0.5,
            first_layer + layer,
            lifted.z * frame.sun_depth_scale + 0.5,
            tilt * vec2f(2.0, -2.0) * cascade.radius * frame.sun_depth_scale,
        );
        let share = remaining * cascade_share(cascade, position.xy);
        light += share * soft_shadow(query, size, 2.0 * cascade.radius);
        remaining -= share;
        layer++;
        continuing {
            break if remaining <= 0.0 || layer == 4;
        }
    }
    return light + remaining;
}

// Nothing nearer than this casts a shadow, so a lamp shines out of the lantern that is modelled round it.
const LAMP_NEAR: f32 = 0.3;
// A side of the cube is drawn wider than a right angle, which leaves the filter this many texels.
const LAMP_MARGIN: f32 = 3.5;

// A vector in the frame of one side of the cube, with z along its axis.
fn on_side(vector: vec3f, axis: i32, sign: f32) -> vec3f {
    let turned = select(select(vector, vector.zxy, axis == 1), vector.yzx, axis == 0);
    return turned * vec3f(-sign, 1.0, sign);
}

fn lamp_shadow(lamp: Lamp, point: SurfacePoint, distance: f32) -> f32 {
    let atlas = vec2f(textureDimensions(lamp_shadows));
    let size = lamp.tiles.z - 2.0 * LAMP_MARGIN;
    let texel = 2.0 * distance / size;
    let outward = (point.position - lamp.position) * (1.0 - 2.0 / size) + point.smooth_normal * 1.5 * texel;
    let reach = abs(outward);
    let axis = select(select(2, 1, reach.y >= reach.z), 0, reach.x >= max(reach.y, reach.z));
    let backward = select(select(outward.z, outward.y, axis == 1), outward.x, axis == 0) < 0.0;
    let sign = select(1.0, -1.0, backward);
    let local = on_side(outward, axis, sign);
    let face = on_side(point.face_normal, axis, sign);
    let plane = min(dot(face, local), -0.12 * distance);
    let middle = lamp.tiles.xy + (vec2f(f32(axis), f32(backward)) + 0.5) * lamp.tiles.z;
    let query = ShadowQuery(
        (middle + local.xy / local.z * vec2f(0.5, -0.5) * size) / atlas,
        0,
        LAMP_NEAR / local.z,
        face.xy * vec2f(2.0, -2.0) * atlas / size * LAMP_NEAR / plane,
    );
    return filtered_shadow(lamp_shadows, query, atlas);
}
