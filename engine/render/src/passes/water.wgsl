// Still ripples on water, and how it turns to a mirror toward the horizon.

// Eight waves, each shorter than the last and turned by the golden angle, so that no pattern repeats.
fn rippled(normal: vec3f, world: vec3f) -> vec3f {
    let step_x = dpdx(world);
    let step_y = dpdy(world);
    var heading = vec2f(0.8, 0.6);
    var frequency = PI / material.ripple_length;
    var slope = vec3f(0.0);
    var bend = 0.0;
    for (var wave = 0; wave < 8; wave++) {
        let direction = vec3f(heading.x, heading.x * heading.y + 0.3, heading.y);
        let phase = dot(world, direction) * frequency + bend + f32(wave) * 1.7;
        // One that is too fine for the pixel would only sparkle.
        let pace = (abs(dot(step_x, direction)) + abs(dot(step_y, direction))) * frequency;
        slope += direction * cos(phase) * saturate(1.5 - pace);
        bend = sin(phase) * 1.2;
        heading = mat2x2f(-0.737369, 0.67549, -0.67549, -0.737369) * heading;
        frequency *= 1.23;
    }
    return unit(normal - (slope - normal * dot(slope, normal)) * (0.07 * sqrt(material.ripple_strength)));
}

// What the surface mirrors does not come through it.
fn water_opacity(point: SurfacePoint, opacity: f32) -> f32 {
    let grazing = 1.0 - saturate(dot(point.normal, point.toward_eye));
    return mix(opacity, 1.0, grazing * grazing * grazing * grazing);
}
