// The sky, wherever no surface was drawn.

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(9) var sky_picture: texture_2d<f32>;

// How far off the sky is, to the fog.
const SKY_DISTANCE: f32 = 1e7;

// Twice the real sun's, in radians, so that it still shows in a small pane.
const SUN_RADIUS: f32 = 0.01;

@fragment
fn backdrop(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    // An orthographic camera's rays are parallel, and would all see one colour.
    let lens = mix(1.0, 0.5 / frame.half_extent.y, frame.orthographic);
    let direction = normalize(frame.orientation * (view_position(pixel.xy, 1.0) * vec3f(lens, lens, 1.0)));
    let angle = distance(direction, toward_sun());
    let disc = 1.0 - smoothstep(0.8 * SUN_RADIUS, 1.2 * SUN_RADIUS, angle);
    let halo = 0.6 * exp(-angle / (2.5 * SUN_RADIUS));
    let sun = frame.sun_color * (8.0 * disc + halo) * frame.daylight * smoothstep(-0.02, 0.0, direction.y);
    var light = sky_radiance(direction) + sun;
    if frame.sky_picture > 0.0 {
        light = picture_radiance(direction, PI * frame.size.y / (frame.half_extent.y * lens));
    }
    return vec4f(min(fogged(light, 1.0, direction, SKY_DISTANCE) * frame.exposure, vec3f(6e4)), 1.0);
}
