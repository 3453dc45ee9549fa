// What the water's shaders are given. Heights and places are relative to the eye.

// The lighting asks, and water has no relief.
const PARALLAX: bool = false;
fn relief_shadow(toward_light: vec3f) -> f32 {
    return 1.0;
}

// A water material, as one body or one volume wears it. All zero for one that is not shown.
struct Look {
    // The share of light that a metre takes, by its colour and by its haze together.
    extinction: vec3f,
    haze: f32,
    haze_color: vec3f,
    chop: f32,
    fog_color: vec3f,
    chop_length: f32,
    foam_color: vec3f,
    foam_width: f32,
    ior: f32,
    dispersion: f32,
    caustics: f32,
    // The rest is a volume's. A zone's field has them for a body.
    swell: f32,
    flow: vec2f,
    bottom: f32,
    top: f32,
}

struct Ring {
    position: vec3f,
    // From 0 to 1 over its life.
    age: f32,
    radius: f32,
    strength: f32,
    @size(8) seconds: f32,
}

// What all the water of a frame shares.
struct Moment {
    eye: vec3f,
    // The water clock, which wraps at `LOOP_SECONDS`.
    time: f32,
    // The surface over the eye: its normal, and how far above it is. Very negative with none near.
    eye_normal: vec3f,
    immersion: f32,
    eye_look: u32,
    ring_count: u32,
    @align(16) rings: array<Ring, 32>,
}

// A zone, or for volumes only their waves.
struct Basin {
    waves: array<Wave, 8>,
    grid: FieldGrid,
    // Its least corner, at the height of its middle.
    corner: vec3f,
    // Between the vertices of the finest level.
    cell: f32,
    // From the eye up or down to its nearest water.
    gap: f32,
    finer_count: u32,
    // The boxes of finer zones, which answer in its place: a least corner, then a greatest.
    @align(16) finer: array<vec4f, 16>,
}

const LOOP_SECONDS: f32 = 256.0;

@group(1) @binding(0) var<uniform> moment: Moment;
@group(1) @binding(1) var<uniform> basin: Basin;
@group(1) @binding(2) var<storage> looks: array<Look>;
@group(1) @binding(3) var field: texture_2d<u32>;
// What was drawn before the water, exposed, with its depth in view in alpha.
@group(1) @binding(4) var behind: texture_2d<f32>;
// The depth at which a line of sight last leaves a volume, as `stored_exit` gives it.
@group(1) @binding(5) var exits: texture_depth_2d;
@group(1) @binding(6) var solid_depths: texture_depth_multisampled_2d;

fn wave_of(index: i32) -> Wave {
    return basin.waves[index];
}

fn field_grid() -> FieldGrid {
    return basin.grid;
}

// The depth of the sky.
const ENDLESS: f32 = 1e6;

// The most of five pixels, since one on a volume's outline may have its centre outside.
fn exit_depth(pixel: vec2f) -> f32 {
    let last = vec2i(frame.size) - 1;
    let at = vec2i(pixel);
    let along = max(textureLoad(exits, max(at - vec2i(1, 0), vec2i(0)), 0), textureLoad(exits, min(at + vec2i(1, 0), last), 0));
    let across = max(textureLoad(exits, max(at - vec2i(0, 1), vec2i(0)), 0), textureLoad(exits, min(at + vec2i(0, 1), last), 0));
    let own = textureLoad(exits, at, 0);
    let stored = select(own, max(along, across), own == 0.0);
    return select(stored * ENDLESS, ENDLESS, stored == 0.0);
}

fn stored_exit(depth: f32) -> f32 {
    return saturate(depth / ENDLESS);
}
