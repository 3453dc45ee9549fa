// Averages a debug view's four samples into the picture, with no tone mapping.

@group(0) @binding(0) var samples: texture_multisampled_2d<f32>;

@fragment
fn resolve_colors(@builtin(position) fragment: vec4f) -> @location(0) vec4f {
    var sum = vec3f(0.0);
    for (var index = 0; index < 4; index++) {
        sum += textureLoad(samples, vec2i(fragment.xy), index).rgb;
    }
    return vec4f(sum * 0.25, 1.0);
}

@fragment
fn resolve_counts(@builtin(position) fragment: vec4f) -> @location(0) vec4f {
    var sum = vec3f(0.0);
    for (var index = 0; index < 4; index++) {
        sum += heat(textureLoad(samples, vec2i(fragment.xy), index).r);
    }
    return vec4f(sum * 0.25, 1.0);
}
