// What a bake gives a point, whether from its texels or from probes.

override LIGHTMAP: bool = false;
override PROBES: bool = false;

// The bakes that hold a light.
const IN_LIGHTMAP: u32 = 1u;
const IN_PROBES: u32 = 2u;

struct Bake {
    sun_holders: u32,
    sky_holders: u32,
    // Whether a second set of cascades shows the objects that have no texels.
    has_loose_cascades: u32,
    volume_count: u32,
}

@group(3) @binding(0) var<uniform> bake: Bake;

struct BakedLight {
    // The light that comes from all round, as the radiance of a white surface.
    ambient: vec3f,
    // What the eye sees of the light that comes from one direction.
    direct: vec3f,
    // How much of the point's light each kind of bake answers for.
    lightmapped: f32,
    probed: f32,
}

// The share of a light that is left to be drawn in real time.
fn unbaked_share(baked: BakedLight, holders: u32) -> f32 {
    return 1.0 - baked.lightmapped * f32(holders & IN_LIGHTMAP) - baked.probed * f32((holders & IN_PROBES) != 0u);
}

// What a point mirrors, before any reflection probe. The sky shows as far as the baked light could
// have come from it, and the rest of that light stands in for the surroundings.
fn baked_reflection(baked: BakedLight, sky_diffuse: vec3f, sky_mirrored: vec3f) -> vec3f {
    let open = unbaked_share(baked, bake.sky_holders);
    let shares = (baked.ambient + 1e-9) / (sky_diffuse + 1e-9);
    let arrived = min(min(shares.r, shares.g), min(shares.b, 1.0 - open));
    return sky_mirrored * (open + arrived) + max(baked.ambient - arrived * sky_diffuse, vec3f(0.0));
}
