// Where a pass looks from: the camera, a cascade of the sun, or one side of a lamp.

struct Viewpoint {
    // From a position relative to `origin`, which keeps precision far from the world's centre.
    clip: mat4x4f,
    origin: vec3f,
    // A mesh round the origin is left out if its box has a shorter diagonal than this.
    fitting: f32,
    // Inward planes, relative to `origin` as well.
    planes: array<vec4f, 6>,
    // Whether it sees only the objects that have no texels in the lightmap.
    loose_only: u32,
}

@group(0) @binding(0) var<uniform> viewpoint: Viewpoint;
