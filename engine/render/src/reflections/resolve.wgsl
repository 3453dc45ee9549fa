// Averages a picture's samples into one face of a cube, and takes the exposure back out.

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var radiance: texture_multisampled_2d<f32>;
@group(0) @binding(2) var face: texture_storage_2d_array<rgba16float, write>;

@compute @workgroup_size(8, 8)
fn resolve(@builtin(global_invocation_id) id: vec3u) {
    // A cube is laid out as if seen from outside, so each face is the picture's mirror image.
    let pixel = vec2u(textureDimensions(face).x - 1u - id.x, id.y);
    var sum = vec3f(0.0);
    for (var index = 0; index < 4; index++) {
        sum += textureLoad(radiance, pixel, index).rgb;
    }
    textureStore(face, id.xy, 0, vec4f(clamp(sum * 0.25 / frame.exposure, vec3f(0.0), vec3f(6e4)), 1.0));
}
