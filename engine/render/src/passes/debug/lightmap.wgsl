// The two views of baked light.

// Stripes on the screen, for a surface that a view has nothing to say of.
fn hatched(pixel: vec2f) -> vec3f {
    return vec3f(select(0.09, 0.2, fract((pixel.x + pixel.y) / 12.0) < 0.5));
}

// A white surface under the baked irradiance.
fn lightmap_color(point: SurfacePoint) -> vec3f {
    if has_texels(point) {
        return read_page(lightmap, point).rgb / PI;
    }
    let baked = probe_light(point);
    return baked.ambient + hatched(point.pixel) * (1.0 - baked.probed);
}

// A square for each texel: green at the target density, blue at half of it and red at twice.
fn texels_color(point: SurfacePoint, texel: vec2f, target_density: f32) -> vec3f {
    let texels = abs(determinant(mat2x2f(dpdx(texel), dpdy(texel))));
    let metres = length(cross(dpdx(point.position), dpdy(point.position)));
    let doublings = log2(max(sqrt(texels / max(metres, 1e-20)) / target_density, 1e-3));
    let off_target = select(vec3f(0.03, 0.15, 0.9), vec3f(0.9, 0.04, 0.03), doublings > 0.0);
    let color = mix(vec3f(0.08, 0.65, 0.08), off_target, smoothstep(0.25, 1.0, abs(doublings)));

    // The mean over the pixel of a square wave along each axis.
    let width = fwidth(texel) + 0.01;
    let wave = 2.0 * (abs(fract((texel - 0.5 * width) * 0.5) - 0.5) - abs(fract((texel + 0.5 * width) * 0.5) - 0.5)) / width;
    return select(hatched(point.pixel), color * (0.7 + 0.3 * wave.x * wave.y), has_texels(point));
}
