// Fog that thins exponentially with height, integrated exactly along the line of sight.

// The share of light that reaches the eye from `distance` metres along `direction`.
fn fog_clearness(direction: vec3f, distance: f32) -> f32 {
    let path = max(distance - frame.fog_start, 0.0);
    let rate = frame.fog_falloff * direction.y;
    // Measured from the path's lower end, where the fog is thickest, so that nothing overflows.
    let thickest = -(frame.fog_eye_thinning + rate * frame.fog_start + min(rate * path, 0.0));
    let thinning = abs(rate) * path;
    let mean = select((1.0 - exp(-thinning)) / max(thinning, 1e-2), 1.0 - 0.5 * thinning, thinning < 1e-2);
    return exp(-frame.fog_density * exp(min(thickest, 40.0)) * mean * path);
}

// `light` is premultiplied. A blended surface adds only its own share of the fog in front of it,
// since what shows through has the rest already.
fn fogged(light: vec3f, opacity: f32, direction: vec3f, distance: f32) -> vec3f {
    let clear = fog_clearness(direction, distance);
    return light * clear + frame.fog_color * opacity * (1.0 - clear);
}
