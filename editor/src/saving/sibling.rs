//! Writes a version of the map into a new file beside its source.

use std::path::{Path, PathBuf};

use dh_content::source::read_text;
use dh_content::terrain::TerrainFile;
use dh_content::{Changes, create_atomically, splice_map_and_terrain};
use dh_world::Scene;

/// The source's own, with its dot: a copy of a prefab is a prefab.
fn extension_of(source: &Path) -> String {
    format!(".{}", source.extension().unwrap_or_default().display())
}

/// A name that no file beside the source has: `quay-mine`, or else `quay-mine-2`.
pub(crate) fn free_name(source: &Path, suffix: &str) -> String {
    let stem = source.file_stem().unwrap_or_default().display();
    let mut names = (1..).map(|number| match number {
        1 => format!("{stem}-{suffix}"),
        _ => format!("{stem}-{suffix}-{number}"),
    });
    let free = names.find(|name| {
        let file = source.with_file_name(name.clone() + &extension_of(source));
        !file.exists() && !TerrainFile::beside(&file).exists()
    });
    free.expect("a folder holds only so many files")
}

/// Writes the source's text, with `changes` in it, under a new name. No file is replaced.
pub(crate) fn write(
    source: &Path,
    name: &str,
    scene: &Scene,
    changes: &Changes,
) -> Result<PathBuf, String> {
    let (name, extension) = (name.trim(), extension_of(source));
    let name = name.strip_suffix(&extension).unwrap_or(name);
    let is_reserved = |letter: char| letter.is_control() || r#"/\:*?"<>|"#.contains(letter);
    if name.is_empty() || name.starts_with('.') || name.contains(is_reserved) {
        return Err(
            r#"A map needs a name that starts with no dot and has none of / \ : * ? " < > |"#
                .into(),
        );
    }
    let file = source.with_file_name(format!("{name}{extension}"));
    if file.symlink_metadata().is_ok() {
        return Err(format!(
            "{name}{extension} already exists. Choose another name."
        ));
    }
    let text = read_text(source).map_err(|error| error.to_string())?;
    let (pallet, registry) = (scene.barcode().pallet(), scene.library().registry());
    let spliced = splice_map_and_terrain(
        &text,
        || TerrainFile::read(source),
        pallet,
        registry,
        changes,
    );
    let (text, terrains) = spliced.map_err(|error| error.to_string())?;
    // The map comes last, so that it is never there without its ground.
    let ground = (!terrains.is_empty()).then(|| TerrainFile::beside(&file));
    if let Some(ground) = &ground {
        create_atomically(ground, &terrains.to_bytes()?).map_err(|error| error.to_string())?;
    }
    if let Err(error) = create_atomically(&file, text.as_bytes()) {
        ground.inspect(|ground| drop(std::fs::remove_file(ground)));
        return Err(error.to_string());
    }
    Ok(file)
}
