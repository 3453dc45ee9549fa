// The twin of `Waves::surface` in the water kernel. A test holds the two equal.

struct Wave {
    direction: vec2f,
    number: f32,
    phase: f32,
    amplitude: f32,
    lean: f32,
    frequency: f32,
    padding: f32,
}

struct Particle {
    displacement: vec3f,
    normal: vec3f,
    // The area that the surface has here for each unit at rest. It is least on a sharp crest.
    stretch: f32,
    // The variance of the slopes that were too fine to keep.
    lost: f32,
}

// The includer gives `wave_of`. Waves that samples `blur` metres apart cannot hold are left out.
fn surface(rest: vec2f, swell: f32, blur: f32) -> Particle {
    var displacement = vec3f(0.0);
    var along_x = vec3f(1.0, 0.0, 0.0);
    var along_z = vec3f(0.0, 0.0, 1.0);
    var lost = 0.0;
    for (var index = 0; index < 8; index++) {
        let wave = wave_of(index);
        let kept = saturate(2.0 - 0.8 * wave.number * blur);
        let angle = wave.number * dot(wave.direction, rest) + wave.phase;
        let sine = sin(angle) * kept;
        let cosine = cos(angle) * kept;
        let lean = wave.direction * wave.lean * min(swell, 1.0);
        let rise = wave.amplitude * swell;
        displacement += vec3f(lean.x * cosine, rise * sine, lean.y * cosine);
        let change = vec3f(-lean.x * sine, rise * cosine, -lean.y * sine) * wave.number;
        along_x += change * wave.direction.x;
        along_z += change * wave.direction.y;
        lost += 0.5 * (1.0 - kept) * rise * rise * wave.number * wave.number;
    }
    let across = cross(along_z, along_x);
    return Particle(displacement, normalize(across), across.y, lost);
}
