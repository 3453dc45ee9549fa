// Reads the sky's picture. Texels with a shared exponent cannot be blended until they are decoded,
// so no sampler is used.

// `frame.sky_picture` for a picture of that kind.
const SHARED_EXPONENT: f32 = 2.0;

// The middle of the picture is towards -Z until it is turned.
fn in_picture(direction: vec3f) -> vec3f {
    let turn = frame.sky_turn;
    return vec3f(turn.x * direction.x - turn.y * direction.z, direction.y, turn.y * direction.x + turn.x * direction.z);
}

fn picture_texel(texel: vec2i, size: vec2i, level: i32) -> vec3f {
    let stored = textureLoad(sky_picture, vec2i((texel.x + size.x) % size.x, clamp(texel.y, 0, size.y - 1)), level);
    let scale = 255.0 * exp2(min(round(stored.a * 255.0) - 136.0, 42.0));
    return stored.rgb * select(1.0, scale, frame.sky_picture == SHARED_EXPONENT);
}

// From the smallest level that has at least `width` texels round the horizon.
fn picture_radiance(direction: vec3f, width: f32) -> vec3f {
    let finest = textureDimensions(sky_picture);
    let level = clamp(i32(log2(f32(finest.x) / width)), 0, i32(textureNumLevels(sky_picture)) - 1);
    let size = vec2i(max(finest >> vec2u(u32(level)), vec2u(1u)));
    let toward = in_picture(direction);
    let around = atan2(toward.x, select(-toward.z, 1e-9, toward.z == 0.0));
    let place = vec2f(around / (2.0 * PI) + 0.5, acos(clamp(toward.y, -1.0, 1.0)) / PI) * vec2f(size) - 0.5;
    let low = vec2i(floor(place));
    let part = fract(place);
    let top = mix(picture_texel(low, size, level), picture_texel(low + vec2i(1, 0), size, level), part.x);
    let bottom = mix(picture_texel(low + vec2i(0, 1), size, level), picture_texel(low + 1, size, level), part.x);
    return mix(top, bottom, part.y) * frame.sky_color;
}
