//! Turns a MagicaVoxel file or a Minecraft save into a container, and writes a map around one.

mod columns;
mod level;
mod magica;
mod minecraft;
mod nbt;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use dh_content::voxels::{self, Container, Volume};
use dh_content::{Diagnostic, Diagnostics, Value, VoxelVolume};
use dh_geometry::{Aabb, Ray};
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::import::portable;
use super::{Delivery, numbered};
use crate::folder::{Folder, read_file};

/// A container that is ready to be written.
pub(super) struct Converted {
    /// What to call it.
    stem: String,
    bytes: Vec<u8>,
    /// The place over which a player starts, if it is a world.
    start: Option<Vec2>,
    pub(super) warnings: Diagnostics,
}

/// The folder of the save that a path is, or whose `level.dat` it is.
fn save_of(path: &Path) -> Option<PathBuf> {
    let whole = path.canonicalize().ok()?;
    let folder = match whole.file_name()? == level::FILE && whole.is_file() {
        true => whole.parent()?,
        false => &whole,
    };
    (folder.join(level::FILE).is_file() || !minecraft::region_files(folder).is_empty())
        .then(|| folder.into())
}

fn has_extension(path: &Path, extension: &str) -> bool {
    (path.extension()).is_some_and(|it| it.eq_ignore_ascii_case(extension))
}

/// The container that a file or a folder makes, if it is one of voxels.
pub(super) fn convert(path: &Path) -> Option<Result<Converted, Diagnostic>> {
    let mut warnings = Diagnostics::new();
    let save = save_of(path);
    let made = match &save {
        Some(save) => minecraft::convert(save, &mut warnings).map(|it| (it.0, Some(it.1))),
        None if path.is_dir() => return None,
        None if has_extension(path, "vox") => magica::convert(path).map(|it| (it, None)),
        None if has_extension(path, voxels::EXTENSION) => read_file(path).and_then(|bytes| {
            Container::from_bytes(bytes.clone())?;
            Ok((bytes, None))
        }),
        None if has_extension(path, "mca") => {
            Err("it is one region of a Minecraft save; import the save's folder".into())
        }
        None => return None,
    };
    let name = save.as_deref().map_or(path.file_stem(), Path::file_name);
    let converted = |(bytes, start)| Converted {
        stem: portable(&name.unwrap_or_default().to_string_lossy()),
        bytes,
        start,
        warnings,
    };
    Some((made.map(converted)).map_err(|cause| Diagnostic::error(path, cause)))
}

/// What to call the map of a path, where that is not its stem.
pub(super) fn name_of(path: &Path) -> Option<String> {
    Some(portable(&save_of(path)?.file_name()?.to_string_lossy()))
}

impl Converted {
    /// Writes it under `place`, which is empty or ends in `/`, and gives its path. A name that holds
    /// something else is passed over, and one that holds the same is shared.
    pub(super) fn write(
        &self,
        pallet: &Folder,
        place: &str,
        delivery: &mut Delivery,
    ) -> Result<String, Diagnostic> {
        let hash = blake3::hash(&self.bytes);
        for name in numbered(&self.stem) {
            let path = format!("{place}{name}.{}", voxels::EXTENSION);
            let file = pallet.file(&path);
            if file.symlink_metadata().is_err() {
                return delivery.add(&file, &self.bytes).map(|()| path);
            } else if pallet.hash(&path) == Some(hash.into()) {
                return Ok(path);
            }
        }
        unreachable!("some number is free")
    }

    /// A map that has it as the volume `world`, in daylight.
    pub(super) fn map_text(self, path: &str) -> Result<String, String> {
        let container = Arc::new(Container::from_bytes(self.bytes)?);
        let volume = Volume::new(container, &VoxelVolume::default());
        let (path, height) = (
            Value::Text(path.into()),
            volume.bounds.max.y.max(0.0).ceil() + 4.0,
        );
        let feet = self.start.and_then(|it| ground_near(&volume, it));
        let start = feet.map_or(String::new(), |Vec3 { x, y, z }| {
            format!(
                r#"    {{ "$type": "object", "id": "start", "name": "Start", "position": [{x}, {y}, {z}], "components": [
      {{ "$type": "dh.spawnPoint" }},
    ] }},
"#
            )
        });
        Ok(format!(
            r#"{{
  "$type": "dh.map",
  "version": 1,
  "objects": [
    {{ "$type": "object", "id": "world", "components": [
      {{ "$type": "dh.voxelVolume", "volume": {path} }},
    ] }},
    {{ "$type": "object", "id": "sun", "name": "Sun", "position": [0, {height}, 0], "rotation": [-50, 35, 0], "components": [
      {{ "$type": "dh.light", "light": "directional", "color": [1, 0.96, 0.9], "intensity": 3 }},
    ] }},
{start}  ],
}}
"#
        ))
    }
}

/// The top of what is at a place, or else at the middle of the nearest chunk.
fn ground_near(volume: &Volume, place: Vec2) -> Option<Vec3> {
    let mut middles = vec![place];
    let note = |_, bounds: &Aabb| middles.push(bounds.center().xz());
    volume.each_chunk(|_| true, note);
    middles.sort_by(|one, other| one.distance(place).total_cmp(&other.distance(place)));
    middles.into_iter().find_map(|middle| {
        let middle = middle.floor() + 0.5;
        let above = Vec3::new(middle.x, volume.bounds.max.y + 1.0, middle.y);
        let (distance, _) = volume.hit(&Ray::new(above, Vec3::NEG_Y), f32::INFINITY)?;
        Some(above - Vec3::Y * distance)
    })
}
