// Draws the primitives of a paint list. `PrimitiveKind` says what each field means.

const RECT = 0u;
const SHADOW = 1u;
const GLYPH = 2u;
const COLOR_GLYPH = 3u;
const IMAGE = 4u;
const LINE = 5u;
const TRIANGLE = 6u;
const BACKDROP = 8u;
const CHECKER = 9u;

const GAMMA = 2.2;
// Thickens glyph edges a little, which thin strokes at small sizes need in either polarity.
const GLYPH_CONTRAST = 0.4;

struct Globals {
    size: vec2f,
    panel_luminance: f32,
}

@group(0) @binding(0) var<uniform> globals: Globals;
@group(0) @binding(1) var atlas: texture_2d<f32>;
@group(1) @binding(0) var picture: texture_2d<f32>;
@group(1) @binding(1) var picture_sampler: sampler;

struct Primitive {
    @location(0) bounds: vec4f,
    @location(1) shape: vec4f,
    @location(2) color: vec4f,
    @location(3) extra: vec2f,
    @location(4) clip: vec4i,
    @location(5) kind_and_flags: vec2u,
}

struct Quad {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat) bounds: vec4f,
    @location(1) @interpolate(flat) shape: vec4f,
    @location(2) @interpolate(flat) color: vec4f,
    @location(3) @interpolate(flat) extra: vec2f,
    @location(4) @interpolate(flat) kind_and_flags: vec2u,
}

@vertex
fn place(@builtin(vertex_index) corner: u32, primitive: Primitive) -> Quad {
    let bounds = primitive.bounds;
    let low = max(floor(bounds.xy), vec2f(primitive.clip.xy));
    var high = min(ceil(bounds.zw), vec2f(primitive.clip.zw));
    if !(all(high > low) && all(bounds.zw > bounds.xy)) {
        high = low;
    }
    let pixel = select(low, high, vec2((corner & 1u) != 0u, (corner & 2u) != 0u));
    let position = vec4(pixel / globals.size * vec2(2.0, -2.0) + vec2(-1.0, 1.0), 0.0, 1.0);

    var extra = primitive.extra;
    if primitive.kind_and_flags.x == GLYPH {
        extra = ink_and_paper(primitive.color);
    }
    return Quad(position, bounds, primitive.shape, primitive.color, extra, primitive.kind_and_flags);
}

// The lightness of a glyph's ink, and of what it probably lies on: the theme's panel, unless the
// ink would not show there.
fn ink_and_paper(color: vec4f) -> vec2f {
    let luminance = dot(color.rgb, vec3(0.2126, 0.7152, 0.0722)) / max(color.a, 1e-6);
    let ink = pow(clamp(luminance, 1e-5, 1.0), 1.0 / GAMMA);
    let panel = pow(clamp(globals.panel_luminance, 1e-5, 1.0), 1.0 / GAMMA);
    let opposite = select(0.95, 0.05, ink > 0.5);
    return vec2(ink, select(opposite, panel, abs(ink - panel) > 0.15));
}

// Blending in linear light fattens light text and starves dark text. This is the alpha that puts
// a pixel `coverage` of the way from paper to ink in lightness, as the eye measures it.
fn even_weight(coverage: f32, ink: f32, paper: f32) -> f32 {
    let light = pow(vec3(mix(paper, ink, coverage), paper, ink), vec3(GAMMA));
    return saturate((light.x - light.y) / (light.z - light.y));
}

fn rounded_distance(point: vec2f, size: vec2f, radii: vec4f) -> f32 {
    let half = size * 0.5;
    let centered = point - half;
    let side = select(radii.xw, radii.yz, centered.x > 0.0);
    let radius = min(select(side.x, side.y, centered.y > 0.0), min(half.x, half.y));
    let corner = abs(centered) - half + radius;
    return length(max(corner, vec2(0.0))) + min(max(corner.x, corner.y), 0.0) - radius;
}

fn inside(distance: f32) -> f32 {
    return saturate(0.5 - distance);
}

fn side_of(start: vec2f, end: vec2f, point: vec2f) -> f32 {
    let along = end - start;
    let across = point - start;
    return along.x * across.y - along.y * across.x;
}

fn soft_edge(start: vec2f, end: vec2f, point: vec2f) -> f32 {
    return inside(-side_of(start, end, point) / max(distance(start, end), 1e-6));
}

fn distance_to(start: vec2f, end: vec2f, point: vec2f) -> f32 {
    let along = end - start;
    let reach = saturate(dot(point - start, along) / max(dot(along, along), 1e-6));
    return distance(point, start + along * reach);
}

fn triangle_coverage(point: vec2f, a: vec2f, b: vec2f, c: vec2f, flags: u32) -> f32 {
    let first = select(f32(side_of(a, b, point) >= 0.0), soft_edge(a, b, point), (flags & 1u) != 0u);
    let last = select(f32(side_of(a, c, point) < 0.0), soft_edge(c, a, point), (flags & 2u) != 0u);
    let coverage = min(min(first, last), soft_edge(b, c, point));
    if coverage <= 0.0 || coverage > 0.5 {
        return coverage;
    }
    // Outside, the fringes of edges that meet at a narrow angle would run on far past the corner.
    let nearest = min(distance_to(a, b, point), min(distance_to(b, c, point), distance_to(c, a, point)));
    return min(coverage, inside(nearest));
}

// How far `offset` lies along the direction in two signed bytes. Both are exact, so that two
// segments never disagree about a pixel.
fn along_cut(offset: vec2f, cut: u32) -> f32 {
    return dot(offset, vec2f(vec2(i32(cut << 24u), i32(cut << 16u)) >> vec2(24u)));
}

// Moves `uv` to its texel's centre, except within half a pixel of the texel's edge.
fn squared(uv: vec2f, texels_per_pixel: vec2f) -> vec2f {
    let size = vec2f(textureDimensions(picture));
    let edge = round(uv * size);
    return (edge + clamp((uv * size - edge) / min(texels_per_pixel, vec2(1.0)), vec2(-0.5), vec2(0.5))) / size;
}

fn shade(quad: Quad, blends_in_linear_light: bool) -> vec4f {
    let point = quad.position.xy - quad.bounds.xy;
    let size = quad.bounds.zw - quad.bounds.xy;
    let shape = quad.shape;
    var color = quad.color;
    var coverage = 1.0;
    switch quad.kind_and_flags.x {
        case RECT: {
            let edge = rounded_distance(point, size, shape);
            coverage = inside(edge) - select(0.0, inside(edge + quad.extra.x), quad.extra.x > 0.0);
        }
        case SHADOW: {
            let blur = max(quad.extra.x, 0.5);
            let edge = rounded_distance(point - quad.extra.x, size - 2.0 * quad.extra.x, shape);
            coverage = 1.0 - smoothstep(-blur, blur, edge);
        }
        case GLYPH, COLOR_GLYPH: {
            let texel = textureLoad(atlas, vec2i(mix(shape.xy, shape.zw, point / size)), 0);
            coverage = texel.a;
            if quad.kind_and_flags.x == COLOR_GLYPH {
                color = vec4(texel.rgb, 1.0) * color.a;
            } else {
                coverage *= (1.0 + GLYPH_CONTRAST) / (1.0 + GLYPH_CONTRAST * coverage);
                if blends_in_linear_light {
                    coverage = even_weight(coverage, quad.extra.x, quad.extra.y);
                }
            }
        }
        case IMAGE: {
            var uv = mix(shape.xy, shape.zw, point / size);
            let texels = abs(shape.zw - shape.xy) * vec2f(textureDimensions(picture)) / size;
            if quad.kind_and_flags.y != 0u {
                uv = squared(uv, texels);
            }
            let level = log2(max(max(texels.x, texels.y), 1e-6));
            let texel = textureSampleLevel(picture, picture_sampler, uv, level);
            color *= vec4(texel.rgb, 1.0);
            coverage = texel.a * inside(rounded_distance(point, size, vec4(quad.extra.x)));
        }
        case LINE: {
            let away = distance_to(shape.xy, shape.zw, point);
            coverage = inside(away - 0.5 * max(quad.extra.x, 1.0)) * min(quad.extra.x, 1.0);
            let end_cut = quad.kind_and_flags.y;
            let is_before = along_cut(point - shape.xy, u32(quad.extra.y)) < 0.0;
            if is_before || (end_cut != 0u && along_cut(point - shape.zw, end_cut) >= 0.0) {
                coverage = 0.0;
            }
        }
        case BACKDROP: {
            let uv = quad.position.xy * 0.5 / vec2f(textureDimensions(picture));
            color = textureSampleLevel(picture, picture_sampler, uv, 0.0) * color.a;
            coverage = inside(rounded_distance(point, size, shape));
        }
        case CHECKER: {
            let square = vec2i(floor((point - shape.xy) / shape.z));
            coverage = f32((square.x + square.y) & 1);
        }
        case TRIANGLE: {
            coverage = triangle_coverage(point, shape.xy, shape.zw, quad.extra, quad.kind_and_flags.y);
        }
        default: {
            let nearness = 1.0 - distance(point, shape.xy) / shape.z;
            coverage = select(0.0, pow(nearness, shape.w), nearness > 0.0);
        }
    }
    return color * coverage;
}

@fragment
fn paint_linear(quad: Quad) -> @location(0) vec4f {
    return shade(quad, true);
}

// For a target that holds sRGB values without being an sRGB format.
@fragment
fn paint_encoded(quad: Quad) -> @location(0) vec4f {
    let color = shade(quad, false);
    let linear = color.rgb / max(color.a, 1e-6);
    let curved = 1.055 * pow(max(linear, vec3(1e-6)), vec3(1.0 / 2.4)) - 0.055;
    return vec4(select(curved, linear * 12.92, linear <= vec3(0.0031308)) * color.a, color.a);
}
