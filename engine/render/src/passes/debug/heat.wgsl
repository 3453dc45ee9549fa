// The colour of a count: black for none, blue for one, and a step for each doubling up to white at 32.
// `DebugView::HEAT` holds the same steps, for a legend.

fn heat(count: f32) -> vec3f {
    var steps = array(
        vec3f(0.0, 0.02, 0.3),
        vec3f(0.0, 0.3, 0.3),
        vec3f(0.1, 0.6, 0.0),
        vec3f(0.9, 0.7, 0.0),
        vec3f(0.9, 0.02, 0.0),
        vec3f(1.0),
    );
    let place = min(log2(max(count, 1.0)), 5.0);
    let lower = min(u32(place), 4u);
    return mix(steps[lower], steps[lower + 1u], place - f32(lower)) * saturate(count);
}
