//! Where the picture behind a texture of an FBX or an MTL is, and how it lies on a mesh.

use dh_content::{TextureMapping, UvSet, Wrap};
use glam::{DAffine3, DVec3};
use ufbx::{MaterialMap, Scene, Texture, WrapMode};

use super::Libraries;
use super::nodes::affine;
use crate::model::Surroundings;

#[derive(Clone, PartialEq)]
pub(super) enum Location {
    /// By its index among the scene's texture files.
    Embedded(usize),
    File(String),
}

pub(super) struct Finder<'a> {
    pub(super) scene: &'a Scene,
    pub(super) around: &'a Surroundings<'a>,
    pub(super) libraries: &'a Libraries,
}

impl Finder<'_> {
    /// The error is the name of a file that is nowhere.
    pub(super) fn locate(&self, texture: &Texture) -> Result<Location, String> {
        let image = texture.file_index as usize;
        if (self.scene.texture_files.get(image)).is_some_and(|it| !it.content.is_empty()) {
            return Ok(Location::Embedded(image));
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
        let first = stated
            .into_iter()
            .find(|name| !name.is_empty())
            .unwrap_or_default();
        // An MTL in a folder of its own counts from there.
        let folders = self.libraries.names.iter();
        let from_libraries: Vec<String> = folders
            .filter_map(|name| Some(format!("{}/{first}", name.rsplit_once('/')?.0)))
            .collect();
        let names: Vec<&str> = (from_libraries.iter().map(String::as_str))
            .chain(stated)
            .collect();
        let found = self.around.find(&names).map(Location::File);
        found.ok_or_else(|| first.replace('\\', "/"))
    }

    /// Blender writes roughness where others write shininess, and metalness as reflection.
    pub(super) fn is_from_blender(&self, material: &ufbx::Material) -> bool {
        material.shader_type == ufbx::ShaderType::BlenderPhong
            || self.libraries.text.starts_with(b"# Blender")
    }
}

/// One of the file's UV sets under a texture's transform, which goes into the vertices.
#[derive(Default, PartialEq)]
pub(super) struct Coordinates {
    pub(super) uv_set: String,
    pub(super) transform: DAffine3,
}

impl Coordinates {
    pub(super) fn of(texture: &Texture) -> Self {
        // An MTL states its transform as the options `-s` and `-o`.
        let option = |name| texture.element.props.find_prop(name);
        let pair = |name| option(name).map(|it| DVec3::new(it.value_vec4.x, it.value_vec4.y, 0.0));
        Self {
            uv_set: texture.uv_set.to_string(),
            transform: affine(&texture.texture_to_uv)
                * DAffine3::from_translation(pair("o").unwrap_or_default())
                * DAffine3::from_scale(pair("s").unwrap_or(DVec3::ONE).with_z(1.0)),
        }
    }
}

pub(super) fn mapping_of(texture: &Texture, uv_set: UvSet) -> TextureMapping {
    let clamp = texture.element.props.find_prop("clamp");
    let clamped = clamp.is_some_and(|it| it.value_str.starts_with("on"));
    let [wrap_u, wrap_v] =
        [texture.wrap_u, texture.wrap_v].map(|mode| match clamped || mode == WrapMode::Clamp {
            true => Wrap::Clamp,
            false => Wrap::Repeat,
        });
    TextureMapping {
        uv_set,
        wrap_u,
        wrap_v,
        ..TextureMapping::default()
    }
}

/// The channel that an MTL's `-imfchan` picks.
pub(super) fn stated_channel(texture: &Texture) -> Option<usize> {
    let option = texture.element.props.find_prop("imfchan")?;
    ["r", "g", "b", "m"]
        .iter()
        .position(|name| *name == option.value_str.trim())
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
pub(super) fn file_texture(map: &MaterialMap) -> Option<&Texture> {
    let texture = map.texture.as_ref().filter(|_| map.texture_enabled)?;
    let mut files = texture.file_textures.iter().map(|file| &**file);
    files.find(|file| file.has_file)
}
