// Depth alone: the camera's first pass, and every shadow map.

@vertex
fn solid(@location(0) position: vec3f, instance: Instance) -> @builtin(position) @invariant vec4f {
    return project(place(instance, position));
}

struct Cutout {
    @builtin(position) @invariant clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) alpha: f32,
    // How many of every sixteen pixels are left out.
    @location(2) @interpolate(flat) fade: u32,
    // For parallax alone.
    @location(3) position: vec3f,
    @location(4) normal: vec3f,
    @location(5) toward_eye: vec3f,
}

@vertex
fn cutout(
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(3) uv: vec2f,
    @location(4) color: vec4f,
    instance: Instance,
) -> Cutout {
    return cutout_at(instance, position, normal, uv, color.a);
}

fn cutout_at(instance: Instance, position: vec3f, normal: vec3f, uv: vec2f, alpha: f32) -> Cutout {
    var out: Cutout;
    out.position = place(instance, position);
    out.clip = project(out.position);
    out.uv = material_coordinates(surface_coordinates(instance, position, normal, uv));
    out.alpha = alpha * material.tint.a;
    out.fade = instance.flags >> 8u;
    out.normal = unit(cofactors_of(axes_of(instance)) * normal);
    out.toward_eye = toward_viewpoint(out.position);
    return out;
}

fn alpha_of(cutout: Cutout) -> f32 {
    var shift = vec2f(0.0);
    if PARALLAX {
        shift = enter_relief(cutout.position, unit(cutout.normal), unit(cutout.toward_eye), cutout.uv);
    }
    return cutout.alpha * read_map(base_color_map, base_color_sampler, cutout.uv, shift).a;
}

// A screen door, by a Bayer matrix of four by four.
fn is_faded(cutout: Cutout) -> bool {
    let pixel = vec2u(cutout.clip.xy);
    let mixed = pixel.x ^ pixel.y;
    let rank = ((mixed & 1u) << 3u) | ((pixel.y & 1u) << 2u) | (mixed & 2u) | ((pixel.y & 2u) >> 1u);
    return rank < cutout.fade;
}

@fragment
fn cut_shadow(cutout: Cutout) {
    if alpha_of(cutout) < material.cutoff || is_faded(cutout) {
        discard;
    }
}

// Spreads the edge over one pixel's four samples, so that it is as smooth as an edge of geometry.
fn kept_samples(cutout: Cutout) -> u32 {
    let alpha = alpha_of(cutout);
    let coverage = saturate((alpha - material.cutoff + 1e-4) / max(fwidth(alpha), 1e-4) + 0.5);
    let samples = u32(round(coverage * 4.0));
    if samples == 0u || is_faded(cutout) {
        discard;
    }
    return (1u << samples) - 1u;
}

@fragment
fn cut_samples(cutout: Cutout) -> @builtin(sample_mask) u32 {
    return kept_samples(cutout);
}
