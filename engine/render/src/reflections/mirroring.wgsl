// What a point mirrors: the cubes of the reflection probes around it, and the sky for the rest.

override REFLECTIONS: bool = false;

const MAX_MIRRORED: u32 = 32u;
// Metres outside a box that still count as in it, so that a wall which lies on one does not flicker.
const BOX_TOLERANCE: f32 = 0.02;

// Where a cube is, and the first and last of its levels there.
struct Shelved {
    shelf: u32,
    layer: u32,
    sharpest: f32,
    roughest: f32,
}

// Its box and its capture point are relative to the eye.
struct Mirrored {
    low: vec3f,
    blend: f32,
    high: vec3f,
    box_projection: u32,
    eye: vec3f,
    @align(16) cube: Shelved,
}

// In the order in which they claim a point.
struct MirroredList {
    count: u32,
    probes: array<Mirrored, MAX_MIRRORED>,
}

@group(2) @binding(10) var<uniform> mirrored_list: MirroredList;
@group(2) @binding(11) var small_cubes: texture_cube_array<f32>;
@group(2) @binding(12) var large_cubes: texture_cube_array<f32>;
@group(2) @binding(13) var cube_sampler: sampler;

// `blur` runs from 0 at the sharpest level to 1 at the roughest.
fn cube_light(cube: Shelved, direction: vec3f, blur: f32) -> vec3f {
    let level = mix(cube.sharpest, cube.roughest, blur);
    if cube.shelf == 0u {
        return textureSampleLevel(small_cubes, cube_sampler, direction, cube.layer, level).rgb;
    }
    return textureSampleLevel(large_cubes, cube_sampler, direction, cube.layer, level).rgb;
}

// A surface does not fade toward the wall at its back, or a floor would never see its own room.
fn mirrored_weight(probe: Mirrored, position: vec3f, normal: vec3f) -> f32 {
    let above = position - probe.low + BOX_TOLERANCE;
    let below = probe.high - position + BOX_TOLERANCE;
    if any(min(above, below) <= vec3f(0.0)) {
        return 0.0;
    }
    let blend = max(min(vec3f(probe.blend), 0.5 * (probe.high - probe.low)), vec3f(1e-5));
    let depth = saturate(min(above / blend + saturate(normal), below / blend + saturate(-normal)));
    let eased = depth * depth * (3.0 - 2.0 * depth);
    return min(eased.x, min(eased.y, eased.z));
}

// From the capture point to where a ray leaves the box.
fn box_projected(probe: Mirrored, position: vec3f, direction: vec3f) -> vec3f {
    let start = clamp(position, probe.low, probe.high);
    let gaps = select(start - probe.low, probe.high - start, direction > vec3f(0.0));
    let reach = (gaps + 1e-4) / max(abs(direction), vec3f(1e-9));
    return start + direction * min(reach.x, min(reach.y, reach.z)) - probe.eye;
}

// What a point mirrors along `lobe`, given what it would with no probe and how open it lies.
fn surroundings(point: SurfacePoint, lobe: vec3f, sky: vec3f, open: f32) -> vec3f {
    if !REFLECTIONS {
        return sky * open * open;
    }
    // The inverse of `blur.wgsl`'s curve, from the least roughness that a surface is given.
    let blur = pow(clamp((point.roughness - 0.06) / 0.94, 1e-6, 1.0), 2.0 / 3.0);
    var light = vec3f(0.0);
    var left = 1.0;
    for (var index = 0u; index < mirrored_list.count && left > 0.0; index++) {
        let probe = mirrored_list.probes[index];
        let weight = min(mirrored_weight(probe, point.position, point.smooth_normal), left);
        if weight > 0.0 {
            let direction = select(lobe, box_projected(probe, point.position, lobe), probe.box_projection != 0u);
            light += weight * cube_light(probe.cube, direction, blur);
            left -= weight;
        }
    }
    // A cube shows the walls that hide the sky, so a sharp reflection does not darken toward them.
    let clear = mix(point.occlusion, open, point.roughness);
    return light * clear * clear + left * sky * open * open;
}
