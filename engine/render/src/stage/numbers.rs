//! A material's numbers, laid out as the shaders read them.

use bytemuck::{Pod, Zeroable};
use dh_content::{Decal, DecalBlend, Material, Shader, TextureMapping, UvSet};
use glam::{Vec2, Vec3, Vec4};

pub(super) fn emission(material: &Material) -> Vec3 {
    material.emissive.linear() * material.emissive_intensity
}

/// `Material` in `material.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Numbers {
    tint: Vec4,
    emission: Vec3,
    cutoff: f32,
    roughness: f32,
    metallic: f32,
    normal_strength: f32,
    unlit: f32,
    occlusion_strength: f32,
    height_scale: f32,
    reference_plane: f32,
    self_shadow: f32,
    normal_turn: Vec4,
    mappings: [Mapping; 5],
    decals: [DecalNumbers; Material::MOST_DECALS],
}

/// `Mapping` in `material.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Mapping {
    row_u: Vec3,
    second_set: f32,
    row_v: Vec3,
    padding: f32,
}

impl Mapping {
    fn new(mapping: TextureMapping) -> Self {
        let [row_u, row_v] = mapping.rows();
        Self {
            row_u,
            second_set: f32::from(mapping.uv_set == UvSet::Second),
            row_v,
            padding: 0.0,
        }
    }
}

impl Numbers {
    pub(super) fn without_emission(self) -> Self {
        let emission = Vec3::ZERO;
        Self { emission, ..self }
    }

    pub(super) fn new(material: &Material, has_normal_map: bool) -> Self {
        let mappings = material.texture_mappings();
        let decal = |index| material.decals.get(index).map(DecalNumbers::new);
        Self {
            tint: material.tint.linear().extend(material.opacity),
            emission: emission(material),
            cutoff: material.alpha_cutoff,
            roughness: material.roughness,
            metallic: material.metallic,
            normal_strength: material.normal_scale * f32::from(has_normal_map),
            unlit: f32::from(material.shader == Shader::Unlit),
            occlusion_strength: material.occlusion_strength,
            height_scale: material.parallax.height_scale,
            reference_plane: material.parallax.reference_plane,
            self_shadow: material.parallax.self_shadow,
            normal_turn: normal_turn(&mappings[1]),
            mappings: mappings.map(Mapping::new),
            decals: std::array::from_fn(|index| decal(index).unwrap_or_default()),
        }
    }
}

/// Where a normal map's red and its green lean, along the mesh's tangent and bitangent, once the map
/// has been turned or mirrored. The bitangent runs against V.
fn normal_turn(mapping: &TextureMapping) -> Vec4 {
    let (sine, cosine) = mapping.uv_rotation.to_radians().sin_cos();
    let mirror = mapping.uv_scale.signum();
    let (red, green) = (Vec2::new(cosine, -sine), Vec2::new(sine, cosine));
    (red * mirror, green * mirror).into()
}

/// `Decal` in `material.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
struct DecalNumbers {
    tint: Vec4,
    frame: Vec4,
    center: Vec2,
    reach: Vec2,
    roughness: f32,
    metallic: f32,
    glow: f32,
    repeat: f32,
    blend: Vec4,
}

impl DecalNumbers {
    fn new(decal: &Decal) -> Self {
        let (sine, cosine) = decal.rotation.to_radians().sin_cos();
        let size = decal.size.max(Vec2::splat(1e-6));
        let (row_u, row_v) = (Vec2::new(cosine, -sine), Vec2::new(sine, cosine));
        // Where one repeat meets the next there is no edge to smooth.
        let unit = Vec2::splat(sine.abs() + cosine.abs() - 1e-4);
        let reach = match decal.repeat {
            true => Vec2::select(size.cmpge(unit), Vec2::splat(1e9), Vec2::splat(0.5)),
            false => Vec2::splat(0.5),
        };
        Self {
            tint: decal.tint.linear().extend(decal.opacity),
            frame: (row_u / size.x, row_v / size.y).into(),
            center: decal.position,
            reach,
            roughness: decal.roughness,
            metallic: decal.metallic,
            glow: decal.emissive_intensity,
            repeat: decal.repeat.into(),
            blend: match decal.blend {
                DecalBlend::Multiply => Vec4::Y,
                DecalBlend::Add => Vec4::Z,
                _ => Vec4::X,
            },
        }
    }
}
