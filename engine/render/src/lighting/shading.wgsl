// Metallic-roughness shading of a point by its baked light, the sky, the sun and the lamps of its cluster.

// A software adapter runs both sides of every branch, so what a frame lacks is compiled out.
override SUN: bool = true;
override LAMPS: bool = true;
override WIDE_SHADOWS: bool = true;

@group(2) @binding(0) var<uniform> frame: Frame;
@group(2) @binding(1) var<uniform> lamps: array<Lamp, MAX_LAMPS>;
@group(2) @binding(2) var<storage> clusters: array<u32>;
@group(2) @binding(3) var sun_shadows: texture_depth_2d_array;
@group(2) @binding(4) var lamp_shadows: texture_depth_2d_array;
@group(2) @binding(5) var shadow_sampler: sampler_comparison;
@group(2) @binding(6) var sky_table: texture_3d<f32>;
@group(2) @binding(7) var smooth_sampler: sampler;
@group(2) @binding(8) var ambient_occlusion: texture_2d<f32>;

struct SurfacePoint {
    pixel: vec2f,
    position: vec3f,
    depth: f32,
    toward_eye: vec3f,
    normal: vec3f,
    // Before the normal map, and the triangle's own.
    smooth_normal: vec3f,
    face_normal: vec3f,
    diffuse: vec3f,
    reflectance: vec3f,
    roughness: f32,
    // By its material, and by what is seen round it.
    occlusion: f32,
    screen_occlusion: f32,
    // Its place in the lightmap. Without one the layer is negative.
    texel: vec2f,
    layer: i32,
}

// The radiance sent to the eye for each unit of light from a direction: Lambert and GGX.
fn reflected(point: SurfacePoint, toward_light: vec3f) -> vec3f {
    let sum = toward_light + point.toward_eye;
    let halfway = sum * inverseSqrt(max(dot(sum, sum), 1e-8));
    let light_cosine = saturate(dot(point.normal, toward_light));
    let eye_cosine = max(dot(point.normal, point.toward_eye), 1e-3);
    let half_cosine = saturate(dot(point.normal, halfway));
    let alpha = point.roughness * point.roughness;

    let spread = alpha / (1.0 + half_cosine * half_cosine * (alpha * alpha - 1.0) + 1e-7);
    let visibility = 0.5 / mix(2.0 * light_cosine * eye_cosine, light_cosine + eye_cosine, alpha);
    let grazing = 1.0 - saturate(dot(halfway, toward_light));
    let grazing_squared = grazing * grazing;
    let fresnel = mix(point.reflectance, vec3f(1.0), grazing_squared * grazing_squared * grazing);
    return (point.diffuse + fresnel * (spread * spread * visibility)) * (light_cosine / PI);
}

fn sky_light(direction: vec3f, roughness: f32) -> vec3f {
    let slice = (roughness * (SKY_SLICES - 1.0) + 0.5) / SKY_SLICES;
    return textureSampleLevel(sky_table, smooth_sampler, vec3f(sky_table_coordinates(direction), slice), 0.0).rgb;
}

// Light that a crevice blocks partly returns in the surface's own colour.
fn bounced(point: SurfacePoint, open: f32) -> vec3f {
    return open / (1.0 - 0.45 * point.diffuse * (1.0 - open));
}

fn ambient_light(point: SurfacePoint, baked: BakedLight) -> vec3f {
    // Karis's fit to the GGX lobe's integral.
    let eye_cosine = saturate(dot(point.normal, point.toward_eye));
    let fit = point.roughness * vec4f(-1.0, -0.0275, -0.572, 0.022) + vec4f(1.0, 0.0425, 1.04, -0.04);
    let terms = vec2f(-1.04, 1.04) * (min(fit.x * fit.x, exp2(-9.28 * eye_cosine)) * fit.x + fit.y) + fit.zw;
    // What a rough surface scatters more than once is given back, or rough metal would be dark.
    let single = max(point.reflectance * terms.x + terms.y, vec3f(0.0));
    let specular = single * (1.0 + point.reflectance * (1.0 / (terms.x + terms.y) - 1.0));

    let mirrored = reflect(-point.toward_eye, point.normal);
    let lobe = normalize(mix(mirrored, point.normal, point.roughness * point.roughness * 0.9));
    var open = point.occlusion * point.screen_occlusion;
    let sky = sky_light(point.normal, 1.0);
    var diffuse = sky * bounced(point, open);
    var reflection = sky_light(lobe, point.roughness);
    if LIGHTMAP || PROBES {
        // Texels already hold the occlusion that the screen shows.
        open = mix(open, point.occlusion, baked.lightmapped);
        diffuse = diffuse * unbaked_share(baked, bake.sky_holders) + baked.ambient * bounced(point, open);
        reflection = baked_reflection(baked, sky, reflection);
    }
    return point.diffuse * (1.0 - specular) * diffuse + specular * surroundings(point, lobe, reflection, open);
}

fn lamp_light(lamp: Lamp, point: SurfacePoint, baked: BakedLight) -> vec3f {
    let offset = lamp.position - point.position;
    let squared = max(dot(offset, offset), 1e-4);
    let distance = sqrt(squared);
    let toward_light = offset / distance;
    let cone = saturate(lamp.cone.w - dot(lamp.cone.xyz, toward_light));
    var strength = lamp_falloff(lamp, squared) * cone * cone * unbaked_share(baked, lamp.flags);
    if lamp.shadow > 0.0 && strength * dot(point.normal, toward_light) > 0.0 {
        strength *= mix(1.0, lamp_shadow(lamp, point, distance), lamp.shadow);
    }
    if PARALLAX && strength * dot(point.normal, toward_light) > 0.0 {
        strength *= relief_shadow(toward_light);
    }
    return lamp.color * strength * reflected(point, toward_light);
}

// How many lamps a pixel pays for.
fn lamps_at(pixel: vec2f, depth: f32) -> u32 {
    let start = cluster_start(cluster_at(pixel, depth));
    var count = 0u;
    for (var word = 0u; word * 32u < frame.lamp_count; word++) {
        count += countOneBits(clusters[start + word]);
    }
    return count;
}

fn shade(point: SurfacePoint) -> vec3f {
    let has_baked_sun = has_texels(point) && (bake.sun_holders & IN_LIGHTMAP) != 0u;
    var sunlit = 1.0;
    if SUN && (!has_baked_sun || bake.has_loose_cascades != 0u) {
        sunlit = sun_shadow(point, select(0, LOOSE_CASCADES, has_baked_sun));
    }
    var baked: BakedLight;
    if has_texels(point) {
        baked = lightmap_light(point, select(0.0, 1.0 - sunlit, has_baked_sun));
    } else if PROBES {
        baked = probe_light(point);
    }

    var radiance = ambient_light(point, baked) + baked.direct;
    if SUN {
        let share = sunlit * unbaked_share(baked, bake.sun_holders) * relief_shadow(toward_sun());
        radiance += frame.sun_color * reflected(point, toward_sun()) * share;
    }
    if LAMPS {
        let start = cluster_start(cluster_at(point.pixel, point.depth));
        for (var word = 0u; word * 32u < frame.lamp_count; word++) {
            for (var bits = clusters[start + word]; bits != 0u; bits &= bits - 1u) {
                radiance += lamp_light(lamps[word * 32u + firstTrailingBit(bits)], point, baked);
            }
        }
    }
    return radiance;
}

// Brings the half-size occlusion up to this pixel, from those neighbours that lie at its depth.
fn screen_occlusion(pixel: vec2f, from_eye: f32) -> f32 {
    let depth = from_eye - frame.occlusion_origin;
    let texel = floor(pixel) * 0.5;
    let last = vec2i(ceil(frame.size * 0.5)) - 1;
    let low = vec2i(texel);
    let high = min(low + 1, last);
    let a = textureLoad(ambient_occlusion, low, 0).xy;
    let b = textureLoad(ambient_occlusion, vec2i(high.x, low.y), 0).xy;
    let c = textureLoad(ambient_occlusion, vec2i(low.x, high.y), 0).xy;
    let d = textureLoad(ambient_occlusion, high, 0).xy;
    let far = fract(texel) + 0.01;
    let near = 1.02 - far;
    let gaps = abs(vec4f(a.y, b.y, c.y, d.y) - depth) / (abs(depth) + 0.1) + 0.01;
    let weights = vec4f(near.x * near.y, far.x * near.y, near.x * far.y, far.x * far.y) / (gaps * gaps);
    return dot(weights, vec4f(a.x, b.x, c.x, d.x)) / dot(weights, vec4f(1.0));
}
