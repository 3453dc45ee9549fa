//! Materials, with their textures as embedded PNG pictures.

use std::collections::BTreeSet;

use dh_content::{
    AlphaMode, Barcode, Color, FieldType, Library, Material, RenderFace, Shader, SurfaceKind,
    TextureMapping, UvSet, Wrap,
};
use glam::Vec2;
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::buffer::Buffer;
use super::put;

pub(super) struct Materials<'a> {
    library: &'a Library,
    written: Vec<Value>,
    known: FxHashMap<Option<Barcode>, usize>,
    /// Each is a picture and how it wraps, with a sampler under the same index.
    textures: Vec<(usize, [u32; 2])>,
    images: Vec<Value>,
    known_images: FxHashMap<Barcode, usize>,
    extensions: BTreeSet<&'static str>,
}

impl<'a> Materials<'a> {
    pub(super) fn new(library: &'a Library) -> Self {
        Self {
            library,
            written: Vec::new(),
            known: FxHashMap::default(),
            textures: Vec::new(),
            images: Vec::new(),
            known_images: FxHashMap::default(),
            extensions: BTreeSet::new(),
        }
    }

    pub(super) fn has_normal_map(&self, barcode: &Barcode) -> bool {
        self.library
            .material(barcode)
            .is_ok_and(|material| material.textures.normal.is_some())
    }

    pub(super) fn follows_second_uvs(&self, barcode: &Barcode) -> bool {
        let mappings = self
            .library
            .material(barcode)
            .map(|it| it.texture_mappings());
        mappings.is_ok_and(|all| all.iter().any(|it| it.uv_set == UvSet::Second))
    }

    /// With no barcode it is plain and matt, where glTF's own default would be a metal.
    pub(super) fn index(
        &mut self,
        barcode: Option<&Barcode>,
        buffer: &mut Buffer,
    ) -> Result<usize, String> {
        if let Some(known) = self.known.get(&barcode.cloned()) {
            return Ok(*known);
        }
        let material = barcode
            .map(|barcode| {
                dh_content::voxels::material(barcode)
                    .map_or_else(|| self.library.textured(barcode), Ok)
            })
            .transpose();
        let material = material
            .map_err(|error| error.to_string())?
            .unwrap_or_default();
        let material = with_water_as_glass(Material::clone(&material));
        let mut entry = self.factors(&material);
        let by_file = barcode.map_or("plain".to_owned(), name);
        entry["name"] = material.name.as_deref().unwrap_or(&by_file).into();
        if (material.kind, material.friction) != (SurfaceKind::Default, 1.0) {
            entry["extras"] =
                json!({ "kind": material.kind.to_value().as_str(), "friction": material.friction });
        }
        self.textures(&material, &mut entry, buffer)?;
        self.written.push(entry);
        self.known.insert(barcode.cloned(), self.written.len() - 1);
        Ok(self.written.len() - 1)
    }

    /// Adds them to the document, and returns the extensions that they use.
    pub(super) fn state(self, document: &mut Value) -> BTreeSet<&'static str> {
        put(document, "materials", self.written);
        let samplers = self
            .textures
            .iter()
            .map(|(_, [u, v])| json!({ "wrapS": u, "wrapT": v }));
        put(document, "samplers", samplers.collect());
        let textures = self.textures.iter().enumerate();
        let textures =
            textures.map(|(sampler, (source, _))| json!({ "source": source, "sampler": sampler }));
        put(document, "textures", textures.collect());
        put(document, "images", self.images);
        self.extensions
    }

    fn factors(&mut self, material: &Material) -> Value {
        let mut entry = json!({
            "pbrMetallicRoughness": {
                "baseColorFactor": material.tint.linear().min(glam::Vec3::ONE).extend(material.opacity),
                "metallicFactor": material.metallic,
                "roughnessFactor": material.roughness,
            },
            "doubleSided": material.render_face != RenderFace::Front,
        });
        match material.alpha_mode {
            AlphaMode::Opaque => {}
            AlphaMode::Blend => entry["alphaMode"] = "BLEND".into(),
            AlphaMode::Cutout => {
                entry["alphaMode"] = "MASK".into();
                entry["alphaCutoff"] = material.alpha_cutoff.into();
            }
        }
        let emission = material.emissive.linear() * material.emissive_intensity;
        let strength = emission.max_element().max(1.0);
        entry["emissiveFactor"] = json!(emission / strength);
        if strength > 1.0 {
            self.extend(
                &mut entry,
                "KHR_materials_emissive_strength",
                json!({ "emissiveStrength": strength }),
            );
        }
        if material.shader == Shader::Unlit {
            self.extend(&mut entry, "KHR_materials_unlit", json!({}));
        }
        entry
    }

    fn textures(
        &mut self,
        material: &Material,
        entry: &mut Value,
        buffer: &mut Buffer,
    ) -> Result<(), String> {
        let textures = &material.textures;
        let channels = [
            (&textures.base_color, true, "baseColorTexture"),
            (&textures.normal, false, "normalTexture"),
            (
                &textures.metallic_roughness,
                true,
                "metallicRoughnessTexture",
            ),
            (&textures.occlusion, false, "occlusionTexture"),
            (&textures.emissive, false, "emissiveTexture"),
        ];
        for ((barcode, is_pbr, key), mapping) in
            channels.into_iter().zip(material.texture_mappings())
        {
            let Some(barcode) = barcode else {
                continue;
            };
            let mut used = json!({ "index": self.texture(barcode, &mapping, buffer)? });
            if mapping.uv_set == UvSet::Second {
                used["texCoord"] = 1.into();
            }
            if (mapping.uv_scale, mapping.uv_rotation, mapping.uv_offset)
                != (Vec2::ONE, 0.0, Vec2::ZERO)
            {
                let transform = json!({
                    "scale": mapping.uv_scale,
                    "rotation": mapping.uv_rotation.to_radians(),
                    "offset": mapping.uv_offset,
                });
                self.extend(&mut used, "KHR_texture_transform", transform);
            }
            if key == "normalTexture" {
                used["scale"] = material.normal_scale.into();
            } else if key == "occlusionTexture" {
                used["strength"] = material.occlusion_strength.into();
            }
            let holder = if is_pbr {
                &mut entry["pbrMetallicRoughness"]
            } else {
                &mut *entry
            };
            holder[key] = used;
        }
        Ok(())
    }

    fn texture(
        &mut self,
        barcode: &Barcode,
        mapping: &TextureMapping,
        buffer: &mut Buffer,
    ) -> Result<usize, String> {
        let wraps = [mapping.wrap_u, mapping.wrap_v].map(|wrap| match wrap {
            Wrap::Repeat => 10497,
            Wrap::Clamp => 33071,
            Wrap::Mirror => 33648,
        });
        let texture = (self.image(barcode, buffer)?, wraps);
        Ok(self
            .textures
            .iter()
            .position(|known| *known == texture)
            .unwrap_or_else(|| {
                self.textures.push(texture);
                self.textures.len() - 1
            }))
    }

    fn image(&mut self, barcode: &Barcode, buffer: &mut Buffer) -> Result<usize, String> {
        if let Some(known) = self.known_images.get(barcode) {
            return Ok(*known);
        }
        let texture = self
            .library
            .texture(barcode)
            .map_err(|error| error.to_string())?;
        let mut png: Vec<u8> = Vec::new();
        PngEncoder::new(&mut png)
            .write_image(
                &texture.texels(0),
                texture.width,
                texture.height,
                ExtendedColorType::Rgba8,
            )
            .map_err(|error| format!("{barcode}: {error}"))?;
        let view = buffer.view(&png);
        self.images
            .push(json!({ "name": name(barcode), "mimeType": "image/png", "bufferView": view }));
        self.known_images
            .insert(barcode.clone(), self.images.len() - 1);
        Ok(self.images.len() - 1)
    }

    fn extend(&mut self, holder: &mut Value, extension: &'static str, value: Value) {
        holder["extensions"][extension] = value;
        self.extensions.insert(extension);
    }
}

/// `plaster` for a file of its own, and `town material 3` for what is inside a model.
fn name(barcode: &Barcode) -> String {
    let (file, inside) = barcode
        .path()
        .split_once('#')
        .unwrap_or((barcode.path(), ""));
    let stem = std::path::Path::new(file)
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy();
    format!("{stem} {}", inside.replace('/', " "))
        .trim_end()
        .to_owned()
}

/// glTF has no water, so it goes out as a glossy, blended surface with no textures.
fn with_water_as_glass(material: Material) -> Material {
    /// The metres of water that are taken to lie behind the surface.
    const DEPTH: f32 = 2.4;
    if material.shader != Shader::Water {
        return material;
    }
    let water = &material.water;
    let deep = water.transmittance_color.linear();
    let passed = deep.min_element().powf(DEPTH / water.at_distance) * (1.0 - water.scatter);
    let body = (deep * 0.6).lerp(water.scatter_color.linear(), water.scatter.sqrt());
    Material {
        name: material.name,
        kind: material.kind,
        friction: material.friction,
        alpha_mode: AlphaMode::Blend,
        render_face: material.render_face,
        tint: Color::from_linear(body),
        // The clearest water still mirrors, which a surface with no alpha does not.
        opacity: (1.0 - passed).max(0.125),
        roughness: 0.08,
        ..Material::default()
    }
}
