// Finds a vertex's place in the lightmap, and lights a point by its texels.

struct ChartRect {
    // Two halves each.
    corner: u32,
    size: u32,
    page: u32,
    target_density: f32,
}

@group(3) @binding(1) var<storage> chart_rects: array<ChartRect>;
@group(3) @binding(2) var<storage> page_layers: array<u32>;
@group(3) @binding(3) var lightmap: texture_2d_array<f32>;
@group(3) @binding(4) var lightmap_directions: texture_2d_array<f32>;

struct ChartPlace {
    texel: vec2f,
    // The centres of the rectangle's first and last texels.
    limits: vec4f,
    // Negative without texels.
    layer: f32,
    target_density: f32,
}

// `plot` is one more than the instance's first rectangle, and zero if it has none.
fn place_in_chart(plot: u32, chart: u32, uv: vec2f) -> ChartPlace {
    if !LIGHTMAP || plot == 0u {
        return ChartPlace(vec2f(0.0), vec4f(0.0), -1.0, 1.0);
    }
    let rect = chart_rects[plot - 1u + chart];
    let first = vec2f(vec2u(rect.corner & 0xffffu, rect.corner >> 16u)) + 0.5;
    let span = vec2f(vec2u(rect.size & 0xffffu, rect.size >> 16u)) - 1.0;
    let layer = page_layers[min(rect.page, arrayLength(&page_layers) - 1u)];
    return ChartPlace(first + uv * span, vec4f(first, first + span), f32(layer), rect.target_density);
}

fn has_texels(point: SurfacePoint) -> bool {
    return LIGHTMAP && point.layer >= 0;
}

fn read_page(pages: texture_2d_array<f32>, point: SurfacePoint) -> vec4f {
    return textureSampleLevel(pages, smooth_sampler, point.texel / vec2f(textureDimensions(pages)), point.layer, 0.0);
}

fn baked_luminance(color: vec3f) -> f32 {
    return dot(color, vec3f(0.2126, 0.7152, 0.0722));
}

// The mean direction of light that comes evenly from all round is this much of the normal.
const EVEN_LEAN: f32 = 2.0 / 3.0;
// A light is taken to stand no lower than this cosine, or eight bits of direction would show.
const LOWEST_LIGHT: f32 = 0.15;

// `sun_blocked` is the share of a baked sun that objects without texels keep from the point.
fn lightmap_light(point: SurfacePoint, sun_blocked: f32) -> BakedLight {
    let up = point.smooth_normal;
    var irradiance = read_page(lightmap, point).rgb;
    let stored = read_page(lightmap_directions, point);
    // How the mean direction differs from that of even light. Its height is stored apart, so that
    // it holds for the back of a leaf too, and for an object that was turned after the bake.
    var bias = stored.xyz + up * (stored.w - dot(stored.xyz, up) - EVEN_LEAN);

    if SUN && sun_blocked > 0.0 {
        // The bias tells how much of the sun reached the texel, so a baked shadow is not darkened again.
        let sun = frame.sun_color * saturate(dot(up, toward_sun()));
        let sun_bias = toward_sun() - up * EVEN_LEAN;
        let total = baked_luminance(irradiance);
        let found = total * dot(bias, sun_bias) / dot(sun_bias, sun_bias);
        let lost = min(sun * saturate(found / max(baked_luminance(sun), 1e-6)) * sun_blocked, irradiance);
        irradiance -= lost;
        bias = (bias * total - sun_bias * baked_luminance(lost)) / max(baked_luminance(irradiance), 1e-6);
    }

    // The one light, and the even rest, that have this mean: `focus` is the light's share.
    let rise = dot(bias, up);
    var focus = 1.2 * rise + sqrt(1.44 * rise * rise + 1.8 * dot(bias, bias));
    let toward_light = unit(bias + up * (focus * EVEN_LEAN));
    let height = saturate(dot(toward_light, up));
    focus = saturate(focus) * saturate(height * 20.0);

    let slant = 1.0 / max(height, LOWEST_LIGHT);
    let facing = max(1.0 + (saturate(dot(point.normal, toward_light)) - height) * slant, 0.0);
    // Several lights have one mean, so the less they agree the wider the highlight.
    var gloss = point;
    gloss.diffuse = vec3f(0.0);
    gloss.roughness = mix(1.0, max(point.roughness, 0.12), sqrt(focus));

    var baked: BakedLight;
    baked.direct = irradiance * focus * (point.diffuse * (facing / PI) + reflected(gloss, toward_light) * slant);
    baked.ambient = irradiance * ((1.0 - focus) * (0.5 + 0.5 * dot(point.normal, up)) / PI);
    baked.lightmapped = 1.0;
    return baked;
}
