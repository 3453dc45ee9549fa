//! Turns the materials of an FBX or an MTL into ours, and finds their pictures.

use std::collections::BTreeMap;

use dh_content::{AlphaMode, Barcode, Color, Material, Wrap};
use glam::{DAffine3, DVec3, Vec3};
use ufbx::{MaterialMap, Scene, Texture, WrapMode};

use super::Libraries;
use super::nodes::{affine, within};
use crate::model::pictures::PictureTable;
use crate::model::{Surroundings, plain_material};
use crate::texture::Usage;

/// What a material asks of its vertices.
#[derive(Default)]
pub(super) struct Mapping {
    pub(super) uv_set: String,
    pub(super) transform: DAffine3,
    pub(super) has_normal_map: bool,
}

/// The materials that some node wears.
pub(super) struct Materials<'a> {
    list: BTreeMap<u32, (Barcode, Material, Mapping)>,
    plain: (Barcode, Mapping),
    pub(super) pictures: PictureTable<'a>,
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
        let mut leave_out = |role: &str, cause: &str| {
            let name = &source.element.name;
            (self.warnings).push(format!(
                "material {name}: its {role} texture is left out, since {cause}"
            ));
        };
        let mut readable = |role, map| {
            let texture = file_texture(map)?;
            let name = texture.filename.to_lowercase();
            let known = [".png", ".jpg", ".jpeg", ".webp"];
            if !known.iter().any(|extension| name.ends_with(extension)) {
                leave_out(role, &format!("{name} is not a PNG, JPEG or WebP picture"));
                return None;
            }
            Some(texture)
        };
        let base = readable("base colour", &pbr.base_color);
        let normal = readable("normal", &pbr.normal_map);
        let emissive = readable("emissive", &pbr.emission_color);
        let occlusion = readable("occlusion", &pbr.ambient_occlusion);

        let masks = [
            &pbr.opacity,
            &fbx.transparency_color,
            &fbx.transparency_factor,
        ];
        match (masks.into_iter().find_map(file_texture), base) {
            (Some(mask), Some(base)) if mask.file_index == base.file_index => {
                (material.alpha_mode, material.opacity) = (AlphaMode::Cutout, 1.0);
            }
            (Some(_), _) => leave_out("opacity", "it is not the base colour's own alpha"),
            (None, _) => {}
        }
        for (role, map) in [("roughness", &pbr.roughness), ("metalness", &pbr.metalness)] {
            if file_texture(map).is_some() {
                leave_out(role, "it is not packed as in glTF");
            }
        }

        // Here a texture takes its colour's place, where ours multiplies it.
        if base.is_some() {
            material.tint = Color::WHITE;
        }
        if emissive.is_some() {
            material.emissive = Color::WHITE;
        }
        let base_usage = Usage::of_base_color(material);
        let mut barcode =
            |texture: Option<&Texture>, usage| finder.barcode(texture?, usage, &mut self.pictures);
        material.textures.base_color = barcode(base, base_usage);
        material.textures.normal = barcode(normal, Usage::Normal);
        material.textures.emissive = barcode(emissive, Usage::Color);
        material.textures.occlusion = barcode(occlusion, Usage::Data);

        let Some(leader) = base.or(normal).or(emissive).or(occlusion) else {
            return Mapping::default();
        };
        let option = |name| leader.element.props.find_prop(name);
        let clamped = option("clamp").is_some_and(|it| it.value_str.starts_with("on"));
        [material.wrap_u, material.wrap_v] =
            [leader.wrap_u, leader.wrap_v].map(|mode| match clamped || mode == WrapMode::Clamp {
                true => Wrap::Clamp,
                false => Wrap::Repeat,
            });
        // An MTL states its transform as the options `-s` and `-o`.
        let pair = |name| option(name).map(|it| DVec3::new(it.value_vec4.x, it.value_vec4.y, 1.0));
        Mapping {
            uv_set: leader.uv_set.to_string(),
            transform: affine(&leader.texture_to_uv)
                * DAffine3::from_translation(pair("o").unwrap_or_default())
                * DAffine3::from_scale(pair("s").unwrap_or(DVec3::ONE)),
            has_normal_map: normal.is_some(),
        }
    }
}

struct Finder<'a> {
    scene: &'a Scene,
    around: &'a Surroundings<'a>,
    libraries: &'a Libraries,
}

impl Finder<'_> {
    fn barcode(
        &self,
        texture: &Texture,
        usage: Usage,
        pictures: &mut PictureTable,
    ) -> Option<Barcode> {
        let image = texture.file_index as usize;
        if !self.scene.texture_files.get(image)?.content.is_empty() {
            return Some(pictures.embed(image, usage));
        }
        // After an option, ufbx keeps only the last word of a name with spaces.
        let arguments = texture.element.props.find_prop("obj|args");
        let stated = [
            arguments.map_or(&*texture.relative_filename, |it| {
                past_options(&it.value_str)
            }),
            &*texture.absolute_filename,
            &*texture.filename,
        ];
        let first = stated.into_iter().find(|name| !name.is_empty())?;
        // An MTL in a folder of its own counts from there.
        let folders = self.libraries.names.iter();
        let from_libraries: Vec<String> = folders
            .filter_map(|name| Some(format!("{}/{first}", name.rsplit_once('/')?.0)))
            .collect();
        let names: Vec<&str> = (from_libraries.iter().map(String::as_str))
            .chain(stated)
            .collect();
        // One that is nowhere is listed all the same, so that the refusal names it.
        let name = self.around.find(&names);
        pictures.file(name.unwrap_or_else(|| first.replace('\\', "/")), usage)
    }
}

/// The file's name in the arguments of an MTL's map, such as `-bm 0.5 old wall.png`.
fn past_options(arguments: &str) -> &str {
    let (mut rest, mut previous) = (arguments.trim(), "");
    while let Some((word, after)) = rest.split_once(char::is_whitespace) {
        let is_value = match previous {
            "" => false,
            "-imfchan" | "-type" => true,
            _ => word.parse::<f32>().is_ok() || matches!(word, "on" | "off"),
        };
        if !is_value && !word.starts_with('-') {
            break;
        }
        (rest, previous) = (after.trim_start(), word);
    }
    rest
}

/// The picture behind a map. Of a layered texture, that is the first layer.
fn file_texture(map: &MaterialMap) -> Option<&Texture> {
    let texture = map.texture.as_ref().filter(|_| map.texture_enabled)?;
    let mut files = texture.file_textures.iter().map(|file| &**file);
    files.find(|file| file.has_file)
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
