// Draws surfaces: reads the material at a pixel and hands it to the lighting.

override COLOR_MAP: bool = true;
override DETAIL_MAPS: bool = true;
override RARE_MAPS: bool = true;
override MAPS_APART: bool = false;
override BLENDED: bool = false;

struct Varyings {
    @builtin(position) @invariant clip: vec4f,
    @location(0) position: vec3f,
    // Taken inside the triangle, since a pixel's centre may lie outside it on a multisampled edge.
    @location(1) @interpolate(perspective, centroid) normal: vec3f,
    @location(2) tangent: vec4f,
    @location(3) uv: vec2f,
    @location(4) color: vec4f,
    // Both sets of coordinates, before any material moves them.
    @location(5) uv_sets: vec4f,
    // The place in the world, and 1 on a box.
    @location(6) anchor: vec4f,
    @location(7) @interpolate(perspective, centroid) texel: vec2f,
    // At the pixel's centre, which derivatives need.
    @location(8) even_texel: vec2f,
    @location(9) @interpolate(flat) texel_limits: vec4f,
    // The lightmap's layer, its target density, and the share of the emission that shows.
    @location(10) @interpolate(flat) baked: vec3f,
}

fn coordinates(in: Varyings, mapping: Mapping) -> vec2f {
    if MAPS_APART {
        return mapped(mapping, select(in.uv_sets.xy, in.uv_sets.zw, mapping.second_set > 0.0));
    }
    return in.uv;
}

@vertex
fn place_surface(
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) tangent: vec4f,
    @location(3) uv: vec2f,
    @location(4) color: vec4f,
    @location(9) second_uv: vec2f,
    @location(10) chart: u32,
    @location(11) chart_uv: vec2f,
    @location(12) plot: u32,
    instance: Instance,
) -> Varyings {
    let axes = axes_of(instance);
    let cofactors = cofactors_of(axes);
    let handedness = select(1.0, -1.0, dot(axes[0], cofactors[0]) < 0.0);
    let own_tangent = select(tangent, vec4f(box_tangent(normal), 1.0), (instance.flags & BOX) != 0u);

    var out: Varyings;
    out.position = place(instance, position);
    out.clip = project(out.position);
    out.normal = unit(cofactors * normal) * handedness;
    out.tangent = vec4f(unit(axes * own_tangent.xyz), own_tangent.w * handedness);
    let first_uv = surface_coordinates(instance, position, normal, uv);
    out.uv = material_coordinates(first_uv);
    out.uv_sets = vec4f(first_uv, select(second_uv, first_uv, (instance.flags & BOX) != 0u));
    out.anchor = vec4f(out.position + viewpoint.origin, f32((instance.flags & BOX) != 0u));
    out.color = color * material.tint;
    let charted = place_in_chart(plot, chart, chart_uv);
    out.texel = charted.texel;
    out.even_texel = charted.texel;
    out.texel_limits = charted.limits;
    out.baked = vec3f(charted.layer, charted.target_density, f32((instance.flags & DARK) == 0u));
    return out;
}

@fragment
fn shade_surface(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    var base = saturate(in.color);
    var roughness = material.roughness;
    var metallic = material.metallic;
    var emission = material.emission;
    var occlusion = 1.0;
    let smooth_normal = unit(in.normal);
    var normal = smooth_normal;
    var shift = vec2f(0.0);
    if PARALLAX {
        shift = enter_relief(in.position, smooth_normal, toward_camera(in.position), in.uv);
    }
    if COLOR_MAP {
        base *= read_map(base_color_map, base_color_sampler, in.uv, shift);
    }
    if DETAIL_MAPS {
        let packed = read_map(metallic_roughness_map, metallic_roughness_sampler, coordinates(in, material.mappings[2]), shift);
        roughness *= packed.g;
        metallic *= packed.b;
        let slope = read_map(normal_map, normal_sampler, coordinates(in, material.mappings[1]), shift).xy * 2.0 - 1.0;
        let bump = vec3(slope, sqrt(saturate(1.0 - dot(slope, slope))));
        let bitangent = cross(normal, in.tangent.xyz) * in.tangent.w;
        let turned = material.normal_turn.xy * bump.x + material.normal_turn.zw * bump.y;
        let lean = (in.tangent.xyz * turned.x + bitangent * turned.y) * material.normal_strength;
        normal = unit(lean + normal * max(bump.z, 1e-3));
    }
    if RARE_MAPS {
        occlusion = read_map(occlusion_map, occlusion_sampler, coordinates(in, material.mappings[3]), shift).r;
        occlusion = mix(1.0, occlusion, material.occlusion_strength);
        emission *= read_map(emission_map, emission_sampler, coordinates(in, material.mappings[4]), shift).rgb;
    }
    if DECALS > 0u {
        let finish = with_decals(Finish(base, roughness, metallic, emission), in, shift);
        base = finish.base;
        roughness = finish.roughness;
        metallic = finish.metallic;
        emission = finish.emission;
    }
    return lit_surface(in, front, Finish(base, roughness, metallic, emission), normal, occlusion);
}

fn toward_camera(position: vec3f) -> vec3f {
    return mix(unit(-position), frame.orientation[2], frame.orthographic);
}

// All that follows the reading of a material, or of a terrain's layers.
fn lit_surface(in: Varyings, front: bool, finish: Finish, normal: vec3f, occlusion: f32) -> vec4f {
    var base = finish.base;
    let roughness = finish.roughness;
    let metallic = finish.metallic;
    let emission = finish.emission * in.baked.z;
    let smooth_normal = unit(in.normal);

    // A normal that turns quickly across a pixel is rougher there, which keeps highlights from sparkling.
    let turn_x = dpdx(smooth_normal);
    let turn_y = dpdy(smooth_normal);
    let variance = min(0.3 * (dot(turn_x, turn_x) + dot(turn_y, turn_y)), 0.1);
    let alpha = roughness * roughness;
    let side = select(-1.0, 1.0, front);

    var point: SurfacePoint;
    point.pixel = in.clip.xy;
    point.position = in.position;
    point.depth = -dot(in.position, frame.orientation[2]);
    point.toward_eye = toward_camera(in.position);
    point.normal = normal * side;
    point.smooth_normal = smooth_normal * side;
    point.face_normal = unit(cross(dpdy(in.position), dpdx(in.position)));
    point.diffuse = base.rgb * (1.0 - metallic);
    point.reflectance = mix(vec3f(0.04), base.rgb, metallic);
    point.roughness = clamp(sqrt(sqrt(alpha * alpha + variance)), 0.06, 1.0);
    point.occlusion = occlusion;
    point.screen_occlusion = 1.0;
    point.texel = clamp(in.texel, in.texel_limits.xy, in.texel_limits.zw);
    point.layer = i32(in.baked.x);
    if DEBUG_VIEW != 0u {
        return vec4f(debug_color(point, in, base.rgb, roughness, metallic), 1.0) * select(1.0, base.a, BLENDED);
    }
    if BLENDED {
        // Glass keeps its reflections however clear it is, but what is wholly transparent vanishes.
        point.diffuse *= base.a;
        point.reflectance *= mix(1.0, base.a, metallic);
        let lit = shade(point) * saturate(base.a * 8.0) + emission * base.a;
        return vec4f(exposed(point, lit, base.rgb * base.a, base.a), base.a);
    }
    point.screen_occlusion = screen_occlusion(point.pixel, point.depth);
    return vec4f(exposed(point, shade(point) + emission, base.rgb, 1.0), 1.0);
}

// Behind its fog, and kept below the largest half float.
fn exposed(point: SurfacePoint, lit: vec3f, unlit: vec3f, opacity: f32) -> vec3f {
    let light = fogged(select(lit, unlit, material.unlit > 0.0), opacity, -point.toward_eye, length(point.position));
    return clamp(light * frame.exposure, vec3f(0.0), vec3f(6e4));
}
