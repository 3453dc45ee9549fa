// The view from under water: what is solid is first multiplied by what reaches the eye, and then the
// murk is added. Each sample has its own depth, so edges stay smooth.

struct Path {
    end: vec3f,
    // Whether it ends on something in the water.
    is_wet: bool,
    passed: vec3f,
}

fn path_at(pixel: vec2f, sample: u32) -> Path {
    let look = looks[moment.eye_look];
    let solid = min(view_depth(textureLoad(solid_depths, vec2i(pixel), i32(sample))), ENDLESS);
    let exit = select(ENDLESS, exit_depth(pixel), look.top > look.bottom);
    let end = position_at(pixel, min(solid, exit));
    let is_under = is_submerged(pixel);
    let passed = exp(-look.extinction * (length(end) * f32(is_under)));
    return Path(end, is_under && solid < min(exit * 1.02 + 0.05, 200.0), passed);
}

@fragment
fn absorb(@builtin(position) pixel: vec4f, @builtin(sample_index) sample: u32) -> @location(0) vec4f {
    let path = path_at(pixel.xy, sample);
    let depth = max(moment.immersion - path.end.y, 0.0) * f32(path.is_wet);
    let look = looks[moment.eye_look];
    let net = caustics(path.end, depth, look, 2.0 * pixel_size(depth_of(path.end)));
    // The light has lost some of its colour on the way down, too.
    return vec4f(path.passed * net * exp(-look.extinction * min(depth, 8.0) * 0.3), 1.0);
}

@fragment
fn cloud(@builtin(position) pixel: vec4f, @builtin(sample_index) sample: u32) -> @location(0) vec4f {
    let path = path_at(pixel.xy, sample);
    return vec4f(murk(looks[moment.eye_look], unit(path.end)) * (1.0 - path.passed), 0.0);
}
