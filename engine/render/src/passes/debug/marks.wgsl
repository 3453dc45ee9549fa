// Geometry with no material: the wireframe's lines, and the layers that overdraw counts.

@vertex
fn place_layer(@location(0) position: vec3f, instance: Instance) -> @builtin(position) vec4f {
    return project(place(instance, position));
}

@fragment
fn count_layer() -> @location(0) vec4f {
    return vec4f(1.0);
}

// Drawn a little nearer than its triangle, or the two would fight: by 0.4% of the distance in
// perspective, and when orthographic by 0.2% of the picture's height, and at least 4 mm.
@vertex
fn place_edge(@location(0) position: vec3f, instance: Instance) -> @builtin(position) vec4f {
    let clip = project(place(instance, position));
    let rows = transpose(viewpoint.clip);
    let is_orthographic = rows[3].w > 0.0;
    let metres = max(0.004 / length(rows[1].xyz), 0.004);
    let nearer = select(clip.z * 0.004, metres * length(rows[2].xyz), is_orthographic);
    return clip + vec4f(0.0, 0.0, nearer, 0.0);
}

@fragment
fn draw_edge() -> @location(0) vec4f {
    return vec4f(0.6, 0.75, 0.7, 1.0);
}
