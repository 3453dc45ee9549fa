// Shades the water's surface, from above and from below.

override IS_VOLUME: bool = false;
// The variants of `DebugView`, in their order.
override DEBUG_VIEW: u32 = 0u;

// The water at a pixel.
struct Spot {
    look: Look,
    // In the world.
    place: vec2f,
    flow: vec2f,
    swell: f32,
    shore: f32,
    // The share of the pixel that is water.
    coverage: f32,
}

fn mixed_looks(one: Look, other: Look, share: f32) -> Look {
    var look = one;
    look.extinction = mix(one.extinction, other.extinction, share);
    look.haze = mix(one.haze, other.haze, share);
    look.haze_color = mix(one.haze_color, other.haze_color, share);
    look.chop = mix(one.chop, other.chop, share);
    look.chop_length = mix(one.chop_length, other.chop_length, share);
    look.foam_color = mix(one.foam_color, other.foam_color, share);
    look.foam_width = mix(one.foam_width, other.foam_width, share);
    look.caustics = mix(one.caustics, other.caustics, share);
    return look;
}

// Where two bodies join, one's look turns to the other's over a few texels.
fn look_near(place: vec2f, rest: Rest) -> Look {
    let within = place / (basin.grid.metres_per_texel * 4.0);
    let share = smoothstep(vec2f(0.0), vec2f(1.0), fract(within));
    var other = rest.body;
    var sums = vec2f(0.0, 1e-3);
    for (var index = 0; index < 4; index++) {
        let side = vec2i(index & 1, index >> 1u);
        let texel = field_texel((vec2i(within) + side) * 4);
        let weights = mix(1.0 - share, share, vec2f(side));
        let counts = body_of(texel) != 0u && abs(level_of(texel) - rest.level) < JOINED;
        let is_other = counts && body_of(texel) != rest.body;
        other = select(other, body_of(texel), is_other);
        sums += vec2f(f32(is_other), f32(counts)) * weights.x * weights.y;
    }
    var look = looks[rest.body];
    for (var turn = 0; turn < i32(other != rest.body && looks[other].ior > 0.0); turn++) {
        look = mixed_looks(look, looks[other], sums.x / sums.y);
    }
    return look;
}

fn spot_of(in: Placed, front: bool, footprint: f32) -> Spot {
    if IS_VOLUME {
        let look = looks[in.look];
        // From inside only the top shows, and not one that lies against another volume.
        let is_last = in.normal.y > 0.3 && exit_depth(in.clip.xy) < 1.1 * depth_of(in.position) + 0.1;
        let is_shown = select(is_last || look.top == look.bottom, moment.immersion <= 0.0, front);
        return Spot(look, in.rest, look.flow, look.swell, ENDLESS, f32(is_shown));
    }
    let rest = rest_at(in.rest);
    let look = look_near(in.rest, rest);
    // The ground hides what lies a little under it, along a finer line than the texels could draw.
    var is_shown = rest.body != 0u && rest.depth > -0.3 && look.ior > 0.0;
    let position = basin.corner + vec3f(in.rest.x, rest.level, in.rest.y);
    for (var index = 0u; index < basin.finer_count; index++) {
        is_shown &= any(position < basin.finer[2u * index].xyz) || any(position > basin.finer[2u * index + 1u].xyz);
    }
    let coverage = saturate(0.5 + rest.shore / min(footprint, basin.grid.metres_per_texel)) * f32(is_shown);
    return Spot(look, position.xz + moment.eye.xz, rest.flow, rest.swell, rest.shore, coverage);
}

// The surface at a pixel, with all that ruffles it.
struct Ruffled {
    // Out of the water, and the same without the waves.
    normal: vec3f,
    plane: vec3f,
    roughness: f32,
    drift: Drift,
    // Metres above its rest.
    crest: f32,
    // How much foam breaks out on it, away from any shore.
    whitewater: f32,
}

fn ruffled(in: Placed, spot: Spot, footprint: f32) -> Ruffled {
    let plane = unit(in.normal);
    let upness = select(1.0, plane.y * plane.y, IS_VOLUME);
    let particle = surface(spot.place, spot.swell * upness, footprint);
    let drift = drifted(spot.place, spot.flow);
    let ripples = chop(drift, spot.look, footprint);
    let ringed = rings(in.position, spot.flow, footprint);
    // Wind comes in gusts, which leave calm between them.
    let gust = 0.55 + 0.9 * noise(spot.place * vec2f(0.045, 0.08) + 0.6 * sin(angle_now(0.1) + vec2f(0.0, 1.6)));
    let slope = (ripples.slope * gust + ringed.xy) * upness - particle.normal.xz / particle.normal.y;
    let lean = vec3f(-slope.x, 0.0, -slope.y);
    let variance = 0.0004 + particle.lost + ripples.lost * gust * gust * upness;

    let breaking = saturate((0.92 - particle.stretch) * 4.0) * smoothstep(0.1, 0.5, particle.displacement.y) * gust;
    let rapids = select(saturate((length(plane.xz) - 0.06) * 2.4), 0.0, IS_VOLUME);
    let whitewater = min(max(breaking, rapids), 0.85) * saturate(spot.look.foam_width * 8.0);
    let normal = unit(plane + lean - plane * dot(lean, plane));
    return Ruffled(normal, plane, min(pow(variance, 0.25), 0.5), drift, particle.displacement.y, max(whitewater, ringed.z * 0.8));
}

// The light that it scatters to the eye, and the glints of the sun and the lamps.
fn lit(point: SurfacePoint, glow: vec3f) -> vec4f {
    var baked: BakedLight;
    if PROBES {
        baked = probe_light(point);
    }
    let sky = sky_light(point.smooth_normal, 1.0);
    var radiance = point.diffuse * (sky * unbaked_share(baked, bake.sky_holders) + baked.ambient);
    var sunlit = 1.0;
    if SUN {
        sunlit = sun_shadow(point, 0);
    }
    // A bake has the sun's light, but not its glint.
    var glinting = point;
    glinting.diffuse *= unbaked_share(baked, bake.sun_holders);
    let shine = min(reflected(glinting, toward_sun()), vec3f(6.0)) + glow;
    radiance += frame.sun_color * shine * select(unbaked_share(baked, bake.sun_holders), sunlit, SUN);
    if LAMPS {
        let start = cluster_start(cluster_at(point.pixel, point.depth));
        for (var word = 0u; word * 32u < frame.lamp_count; word++) {
            for (var bits = clusters[start + word]; bits != 0u; bits &= bits - 1u) {
                radiance += lamp_light(lamps[word * 32u + firstTrailingBit(bits)], point, baked);
            }
        }
    }
    let open = baked_reflection(baked, sky, sky).g / max(sky.g, 1e-6);
    return vec4f(radiance, min(open, 1.0));
}

fn from_above(point: SurfacePoint, spot: Spot, water: Ruffled, footprint: f32) -> vec3f {
    let look = spot.look;
    let sight = -point.toward_eye;
    let ahead = max(depth_of(sight), 1e-3);
    let facing = max(dot(water.plane, point.toward_eye), 0.02);
    let straight = behind_at(point.pixel);
    var end = ENDLESS;
    if IS_VOLUME {
        let exit = exit_depth(point.pixel);
        end = select(ENDLESS, exit, look.top > look.bottom && exit > point.depth - 0.1);
    }
    // Metres of water between the surface and what lies behind it, measured square to the surface.
    let squarely = facing / ahead;
    let column = max(min(straight.a, end) - point.depth, 0.0) * squarely;

    // Only the ripples' part of the bend: the rest would ask for what the picture does not hold.
    let level_ray = refract(sight, water.plane, 1.0 / look.ior);
    let bend = (refract(sight, point.normal, 1.0 / look.ior) - level_ray) * min(column * 1.5, 2.0);
    let shift = pixel_of(point.position + bend) - pixel_of(point.position);
    let limited = shift * min(1.0, 0.05 * frame.size.y / max(length(shift), 1e-4));
    let seen = refracted(point.pixel, limited, point.depth, straight, look.dispersion);
    let deep = max(min(seen.a, end) - point.depth, 0.0) * squarely;
    var passed = exp(-look.extinction * (deep / max(-dot(level_ray, water.plane), 0.3)));
    // Little light gets down to a deep bed. So the end of a terrain does not show, far out at sea.
    passed *= smoothstep(0.0, 0.25, max(max(passed.r, passed.g), passed.b));
    let bed = position_at(point.pixel + limited, seen.a);
    let bed_depth = select(0.0, max(select(point.position.y, look.top, IS_VOLUME && water.plane.y < 0.7) - bed.y, 0.0), seen.a < min(end * 1.02 + 0.05, ENDLESS * 0.5));
    let net = caustics(bed, min(bed_depth, 60.0), look, pixel_size(seen.a) / sqrt(facing));

    let shore = min(spot.shore, 2.5 * max(straight.a - point.depth, 0.0) * squarely) / max(look.foam_width, 1e-4);
    let lapping = 0.12 * sin(shore * 7.0 + angle_now(1.4) + 6.0 * noise(spot.place * 0.2));
    let lining = saturate(1.0 - shore) * (0.9 + lapping) * f32(look.foam_width > 0.0 && water.plane.y > 0.3);
    // A line of foam that is thinner than a pixel would break into dashes.
    let solid = max(saturate(0.3 * look.foam_width / footprint), f32(water.whitewater > lining));
    let froth = foam(water.drift, max(lining, water.whitewater), 0.25, footprint) * solid;

    let cosine = max(dot(point.normal, point.toward_eye), 1e-3);
    // Ripples too fine to see turn their faces to the eye, so rough water mirrors less of the horizon.
    let mirror = mirrored_share(min(cosine + 0.9 * point.roughness * point.roughness, 1.0), look.ior) * saturate(column * 25.0);
    let clear = (1.0 - mirror) * (1.0 - froth);
    let body = look.haze_color * look.haze * (1.0 - passed);
    var shaded = point;
    shaded.diffuse = body * clear + look.foam_color * (0.85 * froth);
    shaded.reflectance = vec3f(mirrored_share(1.0, look.ior));
    shaded.roughness = mix(point.roughness, 0.7, froth);
    // The sun shines through a crest.
    let backlit = saturate(0.5 + 0.5 * dot(sight.xz, toward_sun().xz)) * (1.0 - facing);
    let light = lit(shaded, exp(-look.extinction * 7.0) * (look.haze * clear * 0.05 * backlit * saturate(water.crest + 0.1)));

    var outward = reflect(sight, point.normal);
    // A ray that would go back into the water meets the next wave, which mirrors the sky again.
    outward = unit(outward + water.plane * (2.0 * max(-dot(outward, water.plane), 0.0) + 1.5 * point.roughness * point.roughness));
    let around = surroundings(point, outward, sky_light(outward, 0.5 * point.roughness) * light.a, 1.0);
    let mirrored = mirror * (1.0 - froth);
    // A steep ray leaves the picture, and what it meets would hardly show.
    let worth = saturate((0.8 - dot(outward, water.plane)) * 6.0);
    let met = traced(point.position, outward, water.plane, worth > 0.0) * vec4f(1.0, 1.0, 1.0, worth);

    // What comes from the picture has its fog already.
    let through = passed * clear;
    let air = fog_clearness(sight, length(point.position));
    let own = (light.rgb + around * (mirrored * (1.0 - met.a))) * air + frame.fog_color * (1.0 - air) * (1.0 - through - mirrored * met.a);
    return own * frame.exposure + seen.rgb * through * mix(vec3f(1.0), net, air) + met.rgb * (mirrored * met.a);
}

// The world above shows in a round window, and outside it the surface mirrors the water.
fn from_below(point: SurfacePoint, spot: Spot, water: Ruffled) -> vec3f {
    let look = spot.look;
    let sight = -point.toward_eye;
    let cosine = max(dot(point.normal, point.toward_eye), 1e-3);
    let spread = 0.04 + point.roughness * point.roughness;
    let mirror = 0.5 * (mirrored_share(min(cosine + spread, 1.0), 1.0 / look.ior) + mirrored_share(cosine, 1.0 / look.ior));
    let bend = (point.normal + water.plane) * (look.ior - 1.0) * 0.6 * frame.size.y;
    let shift = (bend * frame.orientation).xy * vec2f(1.0, -1.0);
    let above = refracted(point.pixel, shift, point.depth, behind_at(point.pixel), look.dispersion).rgb;

    let inward = reflect(sight, point.normal);
    let met = traced(point.position, inward, -water.plane, true);
    let deep = murk(look, inward) * (1.2 + 2.5 * cosine);
    let below = mix(deep, met.rgb, exp(-look.extinction * (1.5 / max(-inward.y, 0.1))) * met.a);
    let passed = exp(-look.extinction * (length(point.position) * f32(is_submerged(point.pixel))));
    return mix(murk(look, sight), mix(above, below, mirror), passed);
}

fn as_bytes(value: vec3f) -> vec3f {
    let held = saturate(value);
    return select(pow((held + 0.055) / 1.055, vec3f(2.4)), held / 12.92, held <= vec3f(0.04045));
}

fn debug_color(point: SurfacePoint, look: Look, edge: f32) -> vec3f {
    let facing = abs(dot(point.face_normal, point.toward_eye));
    switch DEBUG_VIEW {
        case 1u: {
            return look.haze_color;
        }
        case 2u: {
            return as_bytes(point.normal * 0.5 + 0.5);
        }
        case 3u: {
            return as_bytes(vec3f(point.roughness));
        }
        case 4u: {
            return vec3f(0.0);
        }
        case 6u: {
            return mix(vec3f(mix(0.025, 0.09, facing)), vec3f(0.15, 0.5, 0.9), edge);
        }
        case 8u: {
            return max(heat(f32(lamps_at(point.pixel, point.depth))), vec3f(0.02)) * mix(0.5, 1.0, facing);
        }
        default: {
            // Nothing occludes it, and it is one more layer.
            return vec3f(1.0);
        }
    }
}

@fragment
fn shade_water(in: Placed, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let steps = vec2f(length(dpdx(in.position)), length(dpdy(in.position)));
    // Between a pixel's long side and its short one: by the long alone, far water would be glass.
    let footprint = max(pow(max(steps.x, steps.y), 0.7) * pow(min(steps.x, steps.y), 0.3), 1e-5);
    let lines = vec3f(in.cell, in.cell.x + in.cell.y);
    let edges = saturate(1.0 - abs(lines - round(lines)) / max(fwidth(lines), vec3f(1e-6)));
    let spot = spot_of(in, front, footprint);
    if spot.coverage <= 0.0 {
        discard;
    }
    let water = ruffled(in, spot, footprint);
    let side = select(-1.0, 1.0, front);

    var point: SurfacePoint;
    point.pixel = in.clip.xy;
    point.position = in.position;
    point.depth = depth_of(in.position);
    point.toward_eye = mix(unit(-in.position), frame.orientation[2], frame.orthographic);
    point.normal = water.normal * side;
    point.smooth_normal = water.plane * side;
    point.face_normal = point.smooth_normal;
    point.roughness = water.roughness;
    point.occlusion = 1.0;
    point.layer = -1;
    if DEBUG_VIEW != 0u {
        return vec4f(debug_color(point, spot.look, max(edges.x, max(edges.y, edges.z))), 1.0);
    }
    var color = vec3f(0.0);
    for (var turn = 0; turn < i32(front); turn++) {
        color = from_above(point, spot, water, footprint);
    }
    for (var turn = 0; turn < i32(!front); turn++) {
        color = from_below(point, spot, water);
    }
    return vec4f(clamp(color, vec3f(0.0), vec3f(6e4)), 1.0) * spot.coverage;
}
