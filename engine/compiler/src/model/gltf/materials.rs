//! Turns a document's materials into ours, and lists the pictures that they need.

use dh_content::{
    AlphaMode, Barcode, Color, Material, RenderFace, Shader, TextureMapping, UvSet, Wrap,
};
use glam::{Vec2, Vec3, Vec4, Vec4Swizzles};

use super::container::path_of;
use super::primitive::Mapping;
use super::schema::{self, Document, TextureUse, lookup};
use crate::model::pictures::PictureTable;
use crate::model::{claim_uv_set, plain_material, set_mappings};
use crate::texture::Usage;

/// A document's materials, in its order.
pub(super) struct Materials<'a> {
    list: Vec<(Barcode, Material, Mapping)>,
    /// What a primitive that names no material wears.
    plain: Barcode,
    pub(super) pictures: PictureTable<'a>,
    pub(super) warnings: Vec<String>,
}

impl<'a> Materials<'a> {
    pub(super) fn read(document: &Document, pictures: PictureTable<'a>) -> Result<Self, String> {
        let model = pictures.model.clone();
        let mut materials = Self {
            list: Vec::new(),
            plain: model.inside("material/default"),
            pictures,
            warnings: Vec::new(),
        };
        for (index, source) in document.materials.iter().enumerate() {
            let mut material = factors(source);
            let mapping = materials.add_textures(&mut material, index, document)?;
            let barcode = model.inside(format_args!("material/{index}"));
            materials.list.push((barcode, material, mapping));
        }
        Ok(materials)
    }

    /// The barcode of a primitive's material, and what it asks of the vertices.
    pub(super) fn worn(&self, index: Option<usize>) -> Result<(&Barcode, Mapping), String> {
        let Some(index) = index else {
            return Ok((&self.plain, Mapping::default()));
        };
        let (barcode, _, mapping) = lookup(&self.list, index, "material")?;
        Ok((barcode, *mapping))
    }

    pub(super) fn into_list(self) -> Vec<(Barcode, Material)> {
        let list = self
            .list
            .into_iter()
            .map(|(barcode, material, _)| (barcode, material));
        list.chain([(self.plain, plain_material())]).collect()
    }

    /// The UVs of its first texture become the mesh's first set, and the next that differ its second.
    fn add_textures(
        &mut self,
        material: &mut Material,
        index: usize,
        document: &Document,
    ) -> Result<Mapping, String> {
        let source = &document.materials[index];
        let pbr = &source.pbr_metallic_roughness;
        let glossy = source.extensions.glossy.as_ref();
        let base = glossy.map_or(&pbr.base_color_texture, |glossy| &glossy.diffuse_texture);
        let packed = glossy.map_or(&pbr.metallic_roughness_texture, |_| &None);
        let base_usage = Usage::of_base_color(material);
        let ours = &mut material.textures;
        let slots = [
            ("base colour", base, base_usage, &mut ours.base_color),
            (
                "normal",
                &source.normal_texture,
                Usage::Normal,
                &mut ours.normal,
            ),
            (
                "metallic-roughness",
                packed,
                Usage::Data,
                &mut ours.metallic_roughness,
            ),
            (
                "occlusion",
                &source.occlusion_texture,
                Usage::Data,
                &mut ours.occlusion,
            ),
            (
                "emissive",
                &source.emissive_texture,
                Usage::Color,
                &mut ours.emissive,
            ),
        ];

        let (mut sets, mut mappings) = (Vec::new(), [const { None }; 5]);
        for ((role, texture, usage, slot), mapping) in slots.into_iter().zip(&mut mappings) {
            let Some(texture) = texture else { continue };
            let mut warn = |problem: &str| {
                let name = source.name.clone().unwrap_or_else(|| index.to_string());
                self.warnings
                    .push(format!("material {name}: its {role} texture {problem}"));
            };
            let entry = lookup(&document.textures, texture.index, "texture")?;
            let Some(image) = entry.extensions.webp.source.or(entry.source) else {
                warn("is left out, since it has no PNG, JPEG or WebP picture");
                continue;
            };
            let Some(uv_set) = claim_uv_set(&mut sets, texture.uv_set()) else {
                warn("is left out, since it is mapped by a third set of UVs");
                continue;
            };
            let sampler = entry
                .sampler
                .map(|index| lookup(&document.samplers, index, "sampler"));
            let wraps = sampler.transpose()?.map(|it| [it.wrap_s, it.wrap_t]);
            *mapping = Some(mapping_of(texture, uv_set, wraps.unwrap_or_default()));
            let uri = lookup(&document.images, image, "image")?.uri.as_deref();
            *slot = match uri.and_then(path_of) {
                Some(name) => self.pictures.file(name, usage),
                None => Some(self.pictures.embed(image, usage)),
            };
        }

        let normal_map = mappings[1].as_ref().map(|it| it.uv_set);
        set_mappings(material, mappings);
        Ok(Mapping {
            uv_set: sets.first().copied().unwrap_or(0),
            second_uv_set: sets.get(1).copied(),
            normal_map,
        })
    }
}

fn wrap(code: u32) -> Wrap {
    match code {
        33071 => Wrap::Clamp,
        33648 => Wrap::Mirror,
        _ => Wrap::Repeat,
    }
}

fn mapping_of(texture: &TextureUse, uv_set: UvSet, wraps: [u32; 2]) -> TextureMapping {
    let transform = &texture.extensions.transform;
    TextureMapping {
        uv_set,
        uv_scale: transform.scale.map_or(Vec2::ONE, Vec2::from),
        uv_offset: transform.offset.into(),
        uv_rotation: transform.rotation.to_degrees(),
        wrap_u: wrap(wraps[0]),
        wrap_v: wrap(wraps[1]),
    }
}

/// All of a material but its textures.
fn factors(source: &schema::Material) -> Material {
    let pbr = &source.pbr_metallic_roughness;
    let (base, metallic, roughness) = match &source.extensions.glossy {
        Some(glossy) => (
            glossy.diffuse_factor,
            0.0,
            1.0 - glossy.glossiness_factor.unwrap_or(1.0),
        ),
        None => (
            pbr.base_color_factor,
            pbr.metallic_factor.unwrap_or(1.0),
            pbr.roughness_factor.unwrap_or(1.0),
        ),
    };
    let base = base.map_or(Vec4::ONE, Vec4::from);
    let strength = source.extensions.emissive.emissive_strength.unwrap_or(1.0);
    let normal_scale = source
        .normal_texture
        .as_ref()
        .and_then(|texture| texture.scale);
    let occlusion = source.occlusion_texture.as_ref().and_then(|it| it.strength);
    Material {
        name: source.name.as_deref().map(Into::into),
        shader: source
            .extensions
            .unlit
            .map_or(Shader::Lit, |_| Shader::Unlit),
        tint: Color::from_linear(base.xyz()),
        opacity: base.w.clamp(0.0, 1.0),
        roughness: roughness.clamp(0.0, 1.0),
        metallic: metallic.clamp(0.0, 1.0),
        emissive: Color::from_linear(Vec3::from(source.emissive_factor)),
        emissive_intensity: strength.clamp(0.0, f32::MAX),
        normal_scale: normal_scale.unwrap_or(1.0),
        occlusion_strength: occlusion.unwrap_or(1.0).clamp(0.0, 1.0),
        alpha_mode: match source.alpha_mode.as_str() {
            "MASK" => AlphaMode::Cutout,
            "BLEND" => AlphaMode::Blend,
            _ => AlphaMode::Opaque,
        },
        alpha_cutoff: source.alpha_cutoff.unwrap_or(0.5).clamp(0.0, 1.0),
        render_face: match source.double_sided {
            true => RenderFace::Both,
            false => RenderFace::Front,
        },
        ..Material::default()
    }
}
