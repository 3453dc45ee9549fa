// The mask that an outline is measured from: red is covered, green is visible, blue is the active member.

struct Marked {
    @builtin(position) @invariant clip: vec4f,
    @location(0) @interpolate(flat) heavy: f32,
}

@vertex
fn place_marked(@location(0) position: vec3f, instance: Instance) -> Marked {
    return Marked(project(place(instance, position)), f32((instance.flags & ACTIVE) != 0u));
}

@fragment
fn mark_covered(marked: Marked) -> @location(0) vec4f {
    return vec4f(1.0, 0.0, marked.heavy, 0.0);
}

@fragment
fn mark_visible(marked: Marked) -> @location(0) vec4f {
    return vec4f(0.0, 1.0, 0.0, 0.0);
}
