// Averages the samples with no tone map, and takes their coverage back out of the colour.

@group(0) @binding(0) var radiance: texture_multisampled_2d<f32>;

@fragment
fn resolve(@builtin(position) fragment: vec4f) -> @location(0) vec4f {
    var sum = vec4f(0.0);
    for (var index = 0; index < 4; index++) {
        sum += saturate(textureLoad(radiance, vec2i(fragment.xy), index));
    }
    return vec4f(sum.rgb / max(sum.a, 1e-4), sum.a * 0.25);
}
