// Lights a point by the ambient cubes of the volumes that it lies in.

struct Volume {
    counts: vec3u,
    first_probe: u32,
    // Its box and its first probe, relative to the eye.
    low: vec3f,
    high: vec3f,
    origin: vec3f,
    step: vec3f,
    color: vec3f,
}

// Smallest first.
@group(3) @binding(5) var<storage> probe_volumes: array<Volume>;
// Six faces to a probe, in RGB9E5.
@group(3) @binding(6) var<storage> probe_faces: array<u32>;

// A volume fades over this many metres outside its box, so what stands on the floor of one that
// fits its room is wholly inside.
const VOLUME_EASE: f32 = 0.5;

fn probe_face(index: u32) -> vec3f {
    let packed = probe_faces[index];
    let mantissas = (vec3u(packed) >> vec3u(0u, 9u, 18u)) & vec3u(511u);
    return vec3f(mantissas) * exp2(f32(packed >> 27u) - 24.0);
}

fn probe_light(point: SurfacePoint) -> BakedLight {
    let faces = vec3u(0u, 2u, 4u) + vec3u(point.normal < vec3f(0.0));
    let leaning = point.normal * point.normal;
    var irradiance = vec3f(0.0);
    var remaining = 1.0;
    // A software adapter skips a loop of no turns, but never a branch.
    let count = select(bake.volume_count, 0u, has_texels(point));
    for (var index = 0u; index < count && remaining > 0.0; index++) {
        let volume = probe_volumes[index];
        let outside = distance(point.position, clamp(point.position, volume.low, volume.high));
        let share = remaining * (1.0 - smoothstep(0.0, VOLUME_EASE, outside));
        let last = volume.counts - 1u;
        let place = clamp((point.position - volume.origin) / volume.step, vec3f(0.0), vec3f(last));
        let corners = select(0u, 8u, share > 0.0);
        for (var corner = 0u; corner < corners; corner++) {
            let side = (vec3u(corner) >> vec3u(0u, 1u, 2u)) & vec3u(1u);
            let cell = min(vec3u(place) + side, last);
            let weights = mix(1.0 - fract(place), fract(place), vec3f(side));
            let at = 6u * (volume.first_probe + (cell.z * volume.counts.y + cell.y) * volume.counts.x + cell.x);
            let cube = mat3x3f(probe_face(at + faces.x), probe_face(at + faces.y), probe_face(at + faces.z));
            irradiance += cube * leaning * volume.color * (share * weights.x * weights.y * weights.z);
        }
        remaining -= share;
    }
    return BakedLight(irradiance / PI, vec3f(0.0), 0.0, 1.0 - remaining);
}
