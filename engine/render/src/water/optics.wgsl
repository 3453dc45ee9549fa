// What is seen through the water and in it, from the picture that was drawn before.

// Steps along a mirrored ray.
override MIRROR_STEPS: i32 = 16;

fn depth_of(position: vec3f) -> f32 {
    return -dot(position, frame.orientation[2]);
}

fn pixel_of(position: vec3f) -> vec2f {
    let seen = position * frame.orientation;
    let across = seen.xy / (frame.half_extent * mix(max(-seen.z, 1e-3), 1.0, frame.orthographic));
    return (across * vec2f(0.5, -0.5) + 0.5) * frame.size;
}

fn position_at(pixel: vec2f, depth: f32) -> vec3f {
    return frame.orientation * view_position(pixel, depth);
}

// The metres that a pixel is wide.
fn pixel_size(depth: f32) -> f32 {
    return 2.0 * frame.half_extent.y / frame.size.y * mix(depth, 1.0, frame.orthographic);
}

fn behind_at(pixel: vec2f) -> vec4f {
    return textureLoad(behind, vec2i(clamp(pixel, vec2f(0.0), frame.size - 1.0)), 0);
}

// Blends four pixels, less those that stand before the water. If all do, it is `straight`.
fn seen_through(pixel: vec2f, surface_depth: f32, straight: vec4f) -> vec4f {
    let corner = floor(pixel - 0.5);
    let share = pixel - 0.5 - corner;
    var sum = vec4f(straight.rgb, 1.0 / straight.a) * 1e-4;
    var total = 1e-4;
    for (var index = 0; index < 4; index++) {
        let side = vec2f(vec2i(index & 1, index >> 1u));
        let sample = behind_at(corner + side);
        let weights = mix(1.0 - share, share, side);
        let weight = weights.x * weights.y * f32(sample.a > surface_depth);
        sum += vec4f(sample.rgb, 1.0 / sample.a) * weight;
        total += weight;
    }
    return vec4f(sum.rgb / total, total / sum.a);
}

// What lies behind, `shift` pixels away, with its red bent less and its blue more.
fn refracted(pixel: vec2f, shift: vec2f, surface_depth: f32, straight: vec4f, dispersion: f32) -> vec4f {
    var seen = seen_through(pixel + shift, surface_depth, straight);
    for (var side = select(2, 0, dispersion > 0.0); side < 2; side++) {
        let parted = seen_through(pixel + shift * (1.0 + dispersion * f32(2 * side - 1)), surface_depth, straight);
        seen = select(seen, parted, vec4(side == 0, false, side == 1, false));
    }
    return seen;
}

// Fresnel's equations, for light that arrives at `cosine` and enters what has `ratio` times the index.
fn mirrored_share(cosine: f32, ratio: f32) -> f32 {
    let bent = sqrt(max(ratio * ratio - 1.0 + cosine * cosine, 0.0));
    let across = (cosine - bent) / (cosine + bent);
    let along = (ratio * ratio * cosine - bent) / (ratio * ratio * cosine + bent);
    return 0.5 * (across * across + along * along);
}

// Follows a ray over the picture. Gives the exposed light that it meets, and how far to trust that.
fn traced(start: vec3f, direction: vec3f, plane: vec3f, matters: bool) -> vec4f {
    let near = depth_of(start);
    let nearing = max(-depth_of(direction), 1e-6);
    let end = start + direction * min(2000.0, 0.95 * near / nearing);
    let first = pixel_of(start);
    let way = pixel_of(end) - first;
    let room = select(first, frame.size - first, way > vec2f(0.0)) / max(abs(way), vec2f(1e-4));
    let reach = min(min(room.x, room.y), 1.0);
    let inverses = 1.0 / vec2f(near, depth_of(end));

    var before = 0.0;
    var after = -1.0;
    for (var step = select(MIRROR_STEPS + 1, 1, matters && frame.orthographic == 0.0); step <= MIRROR_STEPS && after < 0.0; step++) {
        let even = f32(step) / f32(MIRROR_STEPS);
        let share = reach * even * sqrt(even);
        let met = behind_at(first + way * share).a;
        let is_passed = met * mix(inverses.x, inverses.y, share) < 1.0;
        // What stands far before the ray only hides it.
        let is_hit = is_passed && met * mix(inverses.x, inverses.y, before) > 0.8;
        after = select(after, share, is_hit);
        before = select(share, before, is_hit);
    }
    for (var step = select(4, 0, after >= 0.0); step < 4; step++) {
        let share = 0.5 * (before + after);
        let is_passed = behind_at(first + way * share).a * mix(inverses.x, inverses.y, share) < 1.0;
        after = select(after, share, is_passed);
        before = select(share, before, is_passed);
    }
    let pixel = first + way * after;
    let met = behind_at(pixel);
    let margins = min(pixel, frame.size - pixel) / frame.size;
    let is_clear_of_water = dot(position_at(pixel, met.a) - start, plane) > -0.1;
    let is_on_the_ray = met.a * mix(inverses.x, inverses.y, before) > 0.8;
    let trust = saturate(min(margins.x * 40.0, margins.y * 12.0)) * f32(after >= 0.0 && is_clear_of_water && is_on_the_ray);
    return vec4f(met.rgb, trust);
}

// The light in the water round the eye, as the radiance of a white surface.
fn light_around_eye() -> vec3f {
    var point: SurfacePoint;
    point.normal = vec3f(0.0, 1.0, 0.0);
    point.layer = -1;
    var baked: BakedLight;
    if PROBES {
        baked = probe_light(point);
    }
    let sun = frame.sun_color * saturate(toward_sun().y) / PI * unbaked_share(baked, bake.sun_holders);
    return sky_light(point.normal, 1.0) * unbaked_share(baked, bake.sky_holders) + baked.ambient + sun;
}

// What distance fades to under the surface, exposed. It is brighter upward and toward the sun.
fn murk(look: Look, direction: vec3f) -> vec3f {
    let toward = saturate(dot(direction, normalize(toward_sun() + vec3f(0.0, 1.01, 0.0))));
    let dimming = exp(-0.04 * max(moment.immersion, 0.0));
    return look.fog_color * light_around_eye() * ((1.0 + 0.6 * direction.y + pow(toward, 8.0)) * dimming * frame.exposure);
}

// The waterline crosses the picture where it crosses the near plane.
fn is_submerged(pixel: vec2f) -> bool {
    return dot(position_at(pixel, view_depth(1.0)), moment.eye_normal) < moment.immersion * moment.eye_normal.y;
}
