// Keeps what was drawn before the water. Of a pixel on an edge it keeps the far side, since that is
// the one that water can cover.

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var radiance: texture_multisampled_2d<f32>;
@group(0) @binding(2) var depths: texture_depth_multisampled_2d;

@fragment
fn keep_behind(@builtin(position) fragment: vec4f) -> @location(0) vec4f {
    let pixel = vec2i(fragment.xy);
    var each: vec4f;
    for (var index = 0; index < 4; index++) {
        let stored = textureLoad(depths, pixel, index);
        each[index] = select(view_depth(stored), 1e6, stored == 0.0);
    }
    let farthest = max(max(each.x, each.y), max(each.z, each.w));
    let slack = mix(0.03 * farthest, 0.0, frame.orthographic) + 0.1;
    var sum = vec4f(0.0);
    var count = 0.0;
    for (var index = 0; index < 4; index++) {
        let counts = f32(each[index] >= farthest - slack);
        sum += vec4f(textureLoad(radiance, pixel, index).rgb, each[index]) * counts;
        count += counts;
    }
    return sum / count;
}
