// Passes from one texture to another: the two halves of a blur, and a picture's next mip level.

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var source_sampler: sampler;

struct Corner {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(flat) deviation: f32,
}

// The instance's number is the blur's deviation in window pixels, which spares a uniform.
@vertex
fn cover(@builtin(vertex_index) corner: u32, @builtin(instance_index) deviation: u32) -> Corner {
    let uv = vec2(f32(corner & 1u), f32(corner >> 1u)) * 2.0;
    return Corner(vec4(uv * vec2(2.0, -2.0) + vec2(-1.0, 1.0), 0.0, 1.0), uv, f32(deviation));
}

// Each tap is two window pixels from the last.
fn gaussian(center: vec2f, stride: vec2f, deviation: f32) -> vec4f {
    let size = vec2f(textureDimensions(source));
    let reach = ceil(deviation * 1.5);
    var sum = vec4(0.0);
    var total = 0.0;
    for (var tap = -reach; tap <= reach; tap += 1.0) {
        let weight = exp(-2.0 * tap * tap / (deviation * deviation));
        sum += weight * textureSampleLevel(source, source_sampler, (center + stride * tap) / size, 0.0);
        total += weight;
    }
    return sum / total;
}

// Halves the size too: each tap falls between four pixels.
@fragment
fn blur_across(corner: Corner) -> @location(0) vec4f {
    return gaussian(corner.position.xy * 2.0, vec2(2.0, 0.0), corner.deviation);
}

@fragment
fn blur_down(corner: Corner) -> @location(0) vec4f {
    return gaussian(corner.position.xy, vec2(0.0, 1.0), corner.deviation);
}

// Weighted by alpha, so that the colour of a transparent texel does not bleed.
@fragment
fn halve(corner: Corner) -> @location(0) vec4f {
    let size = vec2f(textureDimensions(source));
    var sum = vec4(0.0);
    for (var index = 0u; index < 4u; index++) {
        let place = corner.uv * size + vec2(f32(index & 1u), f32(index >> 1u)) - 0.5;
        let texel = textureLoad(source, vec2i(clamp(place, vec2(0.0), size - 1.0)), 0);
        sum += vec4(texel.rgb * texel.a, texel.a);
    }
    return vec4(sum.rgb / max(sum.a, 1e-6), sum.a / 4.0);
}
