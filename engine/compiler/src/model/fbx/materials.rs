//! Turns the materials of an FBX or an MTL into ours, and finds their pictures.

use std::collections::BTreeMap;

use dh_content::{AlphaMode, Barcode, Color, Material, UvSet};
use glam::Vec3;
use ufbx::{MaterialMap, Scene, Texture};

use super::Libraries;
use super::nodes::within;
use super::textures::{Coordinates, Finder, Location, file_texture, mapping_of, stated_channel};
use crate::model::packing::Transfer;
use crate::model::pictures::PictureTable;
use crate::model::{Surroundings, claim_uv_set, plain_material, set_mappings};
use crate::texture::Usage;

/// What a material asks of its vertices.
#[derive(Default)]
pub(super) struct Mapping {
    /// At most two.
    pub(super) sets: Vec<Coordinates>,
    /// Which of them its normal map follows, if it has one.
    pub(super) normal_map: Option<UvSet>,
}

/// A texture that is made of several pictures, or of a part of one.
pub(super) struct Pack {
    pub(super) barcode: Barcode,
    pub(super) layers: Vec<(Location, Transfer)>,
    pub(super) usage: Usage,
}

/// A picture that a material uses.
struct Found<'a> {
    role: &'static str,
    texture: &'a Texture,
    location: Location,
    transfer: Transfer,
}

/// The materials that some node wears.
pub(super) struct Materials<'a> {
    list: BTreeMap<u32, (Barcode, Material, Mapping)>,
    plain: (Barcode, Mapping),
    pub(super) pictures: PictureTable<'a>,
    pub(super) packs: Vec<Pack>,
    pub(super) absent: Vec<String>,
    pub(super) warnings: Vec<String>,
}

impl<'a> Materials<'a> {
    pub(super) fn read(
        scene: &Scene,
        pictures: PictureTable<'a>,
        around: &Surroundings,
        libraries: &Libraries,
    ) -> Self {
        let mut materials = Self {
            list: BTreeMap::new(),
            plain: (
                pictures.model.inside("material/default"),
                Mapping::default(),
            ),
            pictures,
            packs: Vec::new(),
            absent: Vec::new(),
            warnings: Vec::new(),
        };
        let finder = Finder {
            scene,
            around,
            libraries,
        };
        for source in scene.nodes.iter().flat_map(|node| &node.materials) {
            let index = source.element.typed_id;
            if !materials.list.contains_key(&index) {
                let mut material = factors(source);
                material.name = Some((*source.element.name).into());
                let mapping = materials.add_textures(&mut material, source, &finder);
                let barcode = (materials.pictures.model).inside(format_args!("material/{index}"));
                materials.list.insert(index, (barcode, material, mapping));
            }
        }
        materials
    }

    pub(super) fn worn(&self, index: Option<&u32>) -> (&Barcode, &Mapping) {
        match index.and_then(|index| self.list.get(index)) {
            Some((barcode, _, mapping)) => (barcode, mapping),
            None => (&self.plain.0, &self.plain.1),
        }
    }

    pub(super) fn into_list(self) -> Vec<(Barcode, Material)> {
        let list = self.list.into_values();
        list.map(|(barcode, material, _)| (barcode, material))
            .chain([(self.plain.0, plain_material())])
            .collect()
    }

    fn add_textures(
        &mut self,
        material: &mut Material,
        source: &ufbx::Material,
        finder: &Finder,
    ) -> Mapping {
        let (pbr, fbx) = (&source.pbr, &source.fbx);
        let mut find = |role, wanted| self.find(source, role, wanted, finder);
        let whole = |map| file_texture(map).map(|texture| (texture, Transfer::Whole));
        let base = find("base colour", whole(&pbr.base_color));
        let normal = find("normal", whole(&pbr.normal_map));
        let emissive = find("emissive", whole(&pbr.emission_color));
        let occlusion = find("occlusion", whole(&pbr.ambient_occlusion));
        let from_blender = finder.is_from_blender(source);
        let roughness = find("roughness", roughness_of(source, from_blender));
        let metalness = find("metalness", metalness_of(source, from_blender));
        let masks = [
            &pbr.opacity,
            &fbx.transparency_color,
            &fbx.transparency_factor,
        ];
        let mask = masks.into_iter().find_map(file_texture).map(|texture| {
            let stated = stated_channel(texture).map(|from| Transfer::Channel { from, to: 3 });
            (texture, stated.unwrap_or(Transfer::Mask))
        });
        let mut mask = find("opacity", mask);

        // Here a texture takes its factor's place, where ours multiplies it.
        if base.is_some() {
            material.tint = Color::WHITE;
        }
        if emissive.is_some() {
            material.emissive = Color::WHITE;
        }
        if roughness.is_some() {
            material.roughness = 1.0;
        }
        if metalness.is_some() {
            material.metallic = 1.0;
        }
        if mask.is_some() {
            (material.alpha_mode, material.opacity) = (AlphaMode::Cutout, 1.0);
        }
        mask.take_if(|mask| base.as_ref().is_some_and(|it| it.location == mask.location));

        let base_usage = Usage::of_base_color(material);
        let ours = &mut material.textures;
        let slots = [
            ([base, mask], base_usage, &mut ours.base_color),
            ([normal, None], Usage::Normal, &mut ours.normal),
            (
                [roughness, metalness],
                Usage::Data,
                &mut ours.metallic_roughness,
            ),
            ([occlusion, None], Usage::Data, &mut ours.occlusion),
            ([emissive, None], Usage::Color, &mut ours.emissive),
        ];
        let (mut sets, mut mappings) = (Vec::new(), [const { None }; 5]);
        for ((found, usage, slot), mapping) in slots.into_iter().zip(&mut mappings) {
            let found: Vec<Found> = found.into_iter().flatten().collect();
            let Some(leader) = found.first() else {
                continue;
            };
            let uv_set = claim_uv_set(&mut sets, Coordinates::of(leader.texture));
            if uv_set.is_none() {
                self.warn(
                    source,
                    leader.role,
                    "lies as the first does, since a mesh has only two sets of UVs",
                );
            }
            if let [_, other] = &found[..]
                && Coordinates::of(other.texture) != Coordinates::of(leader.texture)
            {
                let problem = format!(
                    "lies as its {} texture does, since they are packed together",
                    leader.role
                );
                self.warn(source, other.role, &problem);
            }
            *mapping = Some(mapping_of(leader.texture, uv_set.unwrap_or(UvSet::First)));
            let layers = found.into_iter().map(|it| (it.location, it.transfer));
            *slot = self.barcode(layers.collect(), usage);
        }
        let normal_map = mappings[1].as_ref().map(|it| it.uv_set);
        set_mappings(material, mappings);
        Mapping { sets, normal_map }
    }

    fn find<'scene>(
        &mut self,
        material: &ufbx::Material,
        role: &'static str,
        wanted: Option<(&'scene Texture, Transfer)>,
        finder: &Finder,
    ) -> Option<Found<'scene>> {
        let (texture, transfer) = wanted?;
        let name = texture.filename.to_lowercase();
        let is_any = |extensions: &[&str]| extensions.iter().any(|it| name.ends_with(it));
        let is_common = is_any(&[".png", ".jpg", ".jpeg", ".webp"]);
        if !is_common && !is_any(&[".tga", ".bmp"]) {
            let problem =
                format!("is left out, since {name} is not a PNG, JPEG, WebP, TGA or BMP picture");
            self.warn(material, role, &problem);
            return None;
        }
        let location = match finder.locate(texture) {
            Ok(location) => location,
            // It is listed all the same, so that the refusal names it.
            Err(name) if is_common && transfer == Transfer::Whole => Location::File(name),
            // Pallets exist that were imported without these, and they must still build.
            Err(name) => {
                self.warn(
                    material,
                    role,
                    &format!("is left out, since {name} is missing"),
                );
                self.absent.push(name);
                return None;
            }
        };
        Some(Found {
            role,
            texture,
            location,
            transfer,
        })
    }

    fn barcode(&mut self, layers: Vec<(Location, Transfer)>, usage: Usage) -> Option<Barcode> {
        match &layers[..] {
            [(Location::File(name), Transfer::Whole)] => self.pictures.file(name.clone(), usage),
            [(Location::Embedded(image), Transfer::Whole)] => {
                Some(self.pictures.embed(*image, usage))
            }
            _ => {
                if let Some(known) = self.packs.iter().find(|it| it.layers == layers) {
                    return Some(known.barcode.clone());
                }
                let barcode =
                    (self.pictures.model).inside(format_args!("packed/{}", self.packs.len()));
                self.packs.push(Pack {
                    barcode: barcode.clone(),
                    layers,
                    usage,
                });
                Some(barcode)
            }
        }
    }

    fn warn(&mut self, material: &ufbx::Material, role: &str, problem: &str) {
        let name = &material.element.name;
        (self.warnings).push(format!("material {name}: its {role} texture {problem}"));
    }
}

/// Green is read, which suits both a grey picture and one that is packed as ours are.
fn roughness_of(source: &ufbx::Material, from_blender: bool) -> Option<(&Texture, Transfer)> {
    let rough = file_texture(&source.pbr.roughness);
    let texture = rough.or(file_texture(&source.pbr.glossiness))?;
    let shiny = file_texture(&source.fbx.specular_exponent).filter(|_| !from_blender);
    let (from, to) = (stated_channel(texture).unwrap_or(1), 1);
    match rough.is_none() || shiny.is_some_and(|it| std::ptr::eq(it, texture)) {
        true => Some((texture, Transfer::Inverse { from, to })),
        false => Some((texture, Transfer::Channel { from, to })),
    }
}

/// Blue is read, likewise.
fn metalness_of(source: &ufbx::Material, from_blender: bool) -> Option<(&Texture, Transfer)> {
    let reflection = source
        .textures
        .iter()
        .find(|it| from_blender && &*it.material_prop == "refl");
    let texture = file_texture(&source.pbr.metalness).or(reflection.map(|it| &*it.texture))?;
    let from = stated_channel(texture).unwrap_or(2);
    Some((texture, Transfer::Channel { from, to: 2 }))
}

/// All of a material but its textures.
fn factors(source: &ufbx::Material) -> Material {
    let pbr = &source.pbr;
    let number = |map: &MaterialMap, otherwise: f64| match map.has_value {
        true => map.value_vec4.x,
        false => otherwise,
    };
    let color = |map: &MaterialMap| {
        let ufbx::Vec4 { x, y, z, .. } = map.value_vec4;
        let channels = [x, y, z].map(|channel| within(channel, 0.0, 1.0));
        map.has_value.then(|| Vec3::from(channels))
    };
    let share = |map, otherwise| within(number(map, otherwise), 0.0, 1.0);
    // Exporters disagree on what the transparency factor means, but not on this.
    let stated = source.element.props.find_prop("Opacity");
    let opacity = share(&pbr.opacity, stated.map_or(1.0, |it| it.value_vec4.x));
    let base = color(&pbr.base_color).map(|base| base * share(&pbr.base_factor, 1.0));
    Material {
        tint: base.map_or(plain_material().tint, Color::from_linear),
        opacity,
        alpha_mode: match opacity < 1.0 {
            true => AlphaMode::Blend,
            false => AlphaMode::Opaque,
        },
        roughness: share(&pbr.roughness, 1.0),
        metallic: share(&pbr.metalness, 0.0),
        emissive: Color::from_linear(color(&pbr.emission_color).unwrap_or_default()),
        emissive_intensity: within(number(&pbr.emission_factor, 1.0), 0.0, f32::MAX),
        ..Material::default()
    }
}
