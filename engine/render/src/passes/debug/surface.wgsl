// What a debug view shows of a surface, in place of its light.

// The variants of `DebugView`, in their order.
override DEBUG_VIEW: u32 = 0u;
const ALBEDO: u32 = 1u;
const NORMALS: u32 = 2u;
const ROUGHNESS: u32 = 3u;
const METALLIC: u32 = 4u;
const OCCLUSION: u32 = 5u;
const LIGHTS: u32 = 8u;
const BAKED_LIGHT: u32 = 9u;
const BAKED_TEXELS: u32 = 10u;

// The colour whose sRGB bytes are these numbers, so that they can be read off the picture.
fn as_bytes(value: vec3f) -> vec3f {
    let held = saturate(value);
    return select(pow((held + 0.055) / 1.055, vec3f(2.4)), held / 12.92, held <= vec3f(0.04045));
}

fn debug_color(point: SurfacePoint, in: Varyings, albedo: vec3f, roughness: f32, metallic: f32) -> vec3f {
    let facing = abs(dot(point.face_normal, point.toward_eye));
    switch DEBUG_VIEW {
        case ALBEDO: {
            return albedo;
        }
        case NORMALS: {
            return as_bytes(point.normal * 0.5 + 0.5);
        }
        case ROUGHNESS: {
            return as_bytes(vec3f(roughness));
        }
        case METALLIC: {
            return as_bytes(vec3f(metallic));
        }
        case OCCLUSION: {
            return as_bytes(vec3f(point.occlusion * select(screen_occlusion(point.pixel, point.depth), 1.0, BLENDED)));
        }
        case LIGHTS: {
            let count = lamps_at(point.pixel, point.depth);
            return max(heat(f32(count)), vec3f(0.02)) * mix(0.5, 1.0, facing);
        }
        case BAKED_LIGHT: {
            return lightmap_color(point);
        }
        case BAKED_TEXELS: {
            return texels_color(point, in.even_texel, in.baked.y) * mix(0.5, 1.0, facing);
        }
        default: {
            // Clay, under the wireframe.
            return vec3f(mix(0.025, 0.09, facing));
        }
    }
}
