// The mask that an outline is measured from: red is covered, green is visible, blue is the active member.

// Whether this pipeline is tested against the scene's depth.
override VISIBLE: bool = false;

struct Marked {
    @builtin(position) @invariant clip: vec4f,
    @location(0) @interpolate(flat) heavy: f32,
    @location(1) uv: vec2f,
    @location(2) alpha: f32,
    @location(3) position: vec3f,
    @location(4) normal: vec3f,
    @location(5) toward_eye: vec3f,
}

struct Holed {
    @location(0) marks: vec4f,
    @builtin(sample_mask) samples: u32,
}

fn marked_at(instance: Instance, position: vec3f) -> Marked {
    var marked: Marked;
    marked.clip = project(place(instance, position));
    marked.heavy = f32((instance.flags & ACTIVE) != 0u);
    return marked;
}

fn marks_of(marked: Marked) -> vec4f {
    return select(vec4f(1.0, 0.0, marked.heavy, 0.0), vec4f(0.0, 1.0, 0.0, 0.0), VISIBLE);
}

@vertex
fn place_whole(@location(0) position: vec3f, instance: Instance) -> Marked {
    return marked_at(instance, position);
}

@fragment
fn mark_whole(marked: Marked) -> @location(0) vec4f {
    return marks_of(marked);
}

@vertex
fn place_holed(
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(3) uv: vec2f,
    @location(4) color: vec4f,
    instance: Instance,
) -> Marked {
    let cut = cutout_at(instance, position, normal, uv, color.a);
    return Marked(cut.clip, marked_at(instance, position).heavy, cut.uv, cut.alpha, cut.position, cut.normal, cut.toward_eye);
}

@fragment
fn mark_holed(marked: Marked) -> Holed {
    let cut = Cutout(marked.clip, marked.uv, marked.alpha, 0u, marked.position, marked.normal, marked.toward_eye);
    return Holed(marks_of(marked), kept_samples(cut));
}
