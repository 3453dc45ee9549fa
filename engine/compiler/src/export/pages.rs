//! A lightmap's pages, as OpenEXR files beside the GLB.

use std::io::Cursor;
use std::path::{Path, PathBuf};

use dh_content::bake::{BakedLightmap, Page, Zone, unpack_light};
use dh_content::{Diagnostic, write_atomically};
use image::{ImageFormat, Rgb32FImage};

/// Writes each page's irradiance in each of its zone's sets, and gives the files' paths.
///
/// Beside `town.glb`, page 0 is `town.lightmap-0.exr`. In a zone with several sets, page 1 in the
/// set `night` is `town.lightmap-1-night.exr`.
pub fn export_lightmap(
    lightmap: &BakedLightmap,
    zones: &[Zone],
    glb: &Path,
) -> Result<Vec<PathBuf>, Diagnostic> {
    let mut written = Vec::new();
    for (page, (sets, zone)) in lightmap
        .pages
        .iter()
        .zip(&lightmap.layout.pages)
        .enumerate()
    {
        let zone = zones.iter().find(|it| Some(&it.id) == zone.as_ref());
        let mut taken = Vec::new();
        for (index, light) in sets.iter().enumerate() {
            let set = zone.and_then(|zone| zone.sets.get(index));
            let set = set.filter(|_| sets.len() > 1);
            let mut suffix = set.map_or(String::new(), |set| suffix(&set.name));
            // Some file systems do not tell letter case apart.
            while taken.contains(&suffix.to_lowercase()) {
                suffix += &format!("-{index}");
            }
            taken.push(suffix.to_lowercase());
            let path = glb.with_extension(format!("lightmap-{page}{suffix}.exr"));
            let bytes = exr(light, lightmap.layout.side);
            write_atomically(
                &path,
                &bytes.map_err(|cause| Diagnostic::error(&path, cause))?,
            )?;
            written.push(path);
        }
    }
    Ok(written)
}

fn suffix(set: &str) -> String {
    let plain = |letter: char| {
        if letter.is_alphanumeric() {
            letter
        } else {
            '-'
        }
    };
    std::iter::once('-')
        .chain(set.chars().take(40).map(plain))
        .collect()
}

fn exr(page: &Page, side: u32) -> Result<Vec<u8>, String> {
    let values = page
        .irradiance
        .iter()
        .flat_map(|&it| unpack_light(it).to_array());
    let picture = Rgb32FImage::from_raw(side, side, values.collect());
    let picture = picture.ok_or("the lightmap's page is cut short")?;
    let mut bytes = Cursor::new(Vec::new());
    (picture.write_to(&mut bytes, ImageFormat::OpenExr)).map_err(|cause| cause.to_string())?;
    Ok(bytes.into_inner())
}
