// What every pass knows of the camera and the sky. Positions are relative to the eye.

struct Cascade {
    // The middle of the cascade in the sun's frame, and its half width.
    center: vec3f,
    radius: f32,
}

struct Frame {
    // From view space to the world's axes.
    orientation: mat3x3f,
    size: vec2f,
    // Half the picture's extent: at one metre in perspective, everywhere when orthographic.
    half_extent: vec2f,
    // View depth is (x * stored + y) / (z * stored + w).
    depth_terms: vec4f,
    orthographic: f32,
    exposure: f32,
    lamp_count: u32,
    // Zero for a uniform dome.
    daylight: f32,
    sky_color: vec3f,
    // Stored depth for each metre towards the sun.
    sun_depth_scale: f32,
    sun_color: vec3f,
    // From the world's axes to the sun's; its z points at the sun.
    sun_frame: mat3x3f,
    cascades: array<Cascade, 4>,
    // The least and the greatest depth that a lamp reaches.
    lit_depths: vec2f,
    // The cosine and the sine of the picture's rotation.
    sky_turn: vec2f,
    fog_color: vec3f,
    // Zero without a picture.
    sky_picture: f32,
    // For each metre: light lost at the fog's own height, and thinning upwards.
    fog_density: f32,
    fog_falloff: f32,
    fog_start: f32,
    // The falloff times the eye's height above the fog's.
    fog_eye_thinning: f32,
    // Occlusion counts depth from here, which spares its half floats the gap before a far orthographic eye.
    occlusion_origin: f32,
}

fn toward_sun() -> vec3f {
    return vec3f(frame.sun_frame[0].z, frame.sun_frame[1].z, frame.sun_frame[2].z);
}

fn view_depth(stored: f32) -> f32 {
    let terms = frame.depth_terms;
    return (terms.x * stored + terms.y) / max(terms.z * stored + terms.w, 1e-12);
}

fn view_position(pixel: vec2f, depth: f32) -> vec3f {
    let across = (pixel / frame.size * 2.0 - 1.0) * vec2f(1.0, -1.0) * frame.half_extent;
    return vec3f(across * mix(depth, 1.0, frame.orthographic), -depth);
}

const PI: f32 = 3.14159265;
