//! Brings a model into a pallet, with a map that places it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use dh_content::bake::{Level, Sidecar};
use dh_content::{
    Barcode, Described, Diagnostic, Diagnostics, Light, LightKind, Lightmap, Model, Value,
};
use dh_geometry::Aabb;

use super::lightmap::{Foreign, LightmapFiles};
use super::origin::Origin;
use super::{Delivery, add_manifest, quake, voxels};
use crate::folder::{self, Folder, MANIFEST};
use crate::model::{Companions, Format, Input, Surroundings, companion_path};
use crate::{Progress, texture};

/// The sun that the default sky and exposure suit.
const SUN_INTENSITY: f32 = 3.0;
/// The fewest texels to the metre that an import chooses.
const LEAST_DENSITY: f32 = 0.125;

/// Copies a model and the files that it refers to into the pallet `into`, which is made if it is
/// missing, and writes a map that places it as the instance `world`. Gives the map's path, and
/// warnings of what the model loses.
///
/// The map takes `name`, or else the model's. The model is compiled first, so one that a build would
/// refuse changes nothing. One that is in the pallet already is not copied.
///
/// A Quake `.map` is not copied: its brushes and entities become the new map's own. A `.vox` or a
/// Minecraft save becomes a container, and the map has that as the volume `world`.
pub fn import(
    file: &Path,
    into: &Path,
    name: Option<&str>,
) -> Result<(PathBuf, Diagnostics), Diagnostics> {
    deliver(file, into, name, None)
}

/// Does what [`import`] does, and resamples the model's lightmap into the new map's sidecar.
///
/// `level_of` loads that map from its path. If anything fails, the pallet is left as it was.
pub fn import_lit(
    file: &Path,
    into: &Path,
    name: Option<&str>,
    lightmap: &LightmapFiles,
    level_of: impl Fn(&Path) -> Result<Level, String>,
) -> Result<(PathBuf, Diagnostics), Diagnostics> {
    deliver(file, into, name, Some((lightmap, &level_of)))
}

type Loader<'a> = &'a dyn Fn(&Path) -> Result<Level, String>;

fn deliver(
    file: &Path,
    into: &Path,
    name: Option<&str>,
    lit: Option<(&LightmapFiles, Loader)>,
) -> Result<(PathBuf, Diagnostics), Diagnostics> {
    let stem = portable(&file.file_stem().unwrap_or_default().to_string_lossy());
    let stem = voxels::name_of(file).unwrap_or(stem);
    let name = name.map_or(&*stem, |name| name.strip_suffix(".dh-map").unwrap_or(name));
    if portable(name) != name {
        let message = format!("\"{name}\" cannot name a map; try \"{}\"", portable(name));
        return Err(Diagnostic::error(into, message).into());
    }
    let map = into.join("maps").join(format!("{name}.dh-map"));
    if quake::is_map(file) {
        if lit.is_some() {
            return Err(Diagnostic::error(file, "only a model can bring a lightmap").into());
        }
        let mut delivery = Delivery::default();
        let warnings = quake::convert(file, into, &map, &mut delivery)?;
        if !into.join(MANIFEST).exists() {
            add_manifest(&mut delivery, into)?;
        }
        delivery.keep();
        return Ok((map, warnings));
    }
    let home = Folder::holding(file).ok().filter(|(folder, _)| {
        let same = |root: &Path| root.canonicalize().ok() == into.canonicalize().ok();
        folder.root().is_some_and(same)
    });
    if let Some(converted) = voxels::convert(file) {
        if lit.is_some() {
            return Err(Diagnostic::error(file, "only a model can bring a lightmap").into());
        }
        let (mut converted, mut delivery) = (converted?, Delivery::default());
        let path = match home.filter(|it| folder::kind_of(&it.1).is_some()) {
            Some((_, path)) => path,
            None => converted.write(&Folder::Disk(into.into()), "voxels/", &mut delivery)?,
        };
        let warnings = std::mem::take(&mut converted.warnings);
        let text = converted
            .map_text(&path)
            .map_err(|cause| Diagnostic::error(file, cause))?;
        delivery.add(&map, text.as_bytes())?;
        if !into.join(MANIFEST).exists() {
            add_manifest(&mut delivery, into)?;
        }
        delivery.keep();
        return Ok((map, warnings));
    }
    let bundle =
        Bundle::read(file, &stem, home.as_ref()).map_err(|cause| Diagnostic::error(file, cause))?;
    let foreign = lit.map(|(files, _)| Foreign::read(file, &bundle, files));
    let foreign = foreign.transpose()?;

    let mut delivery = Delivery::default();
    let source = match home {
        Some((_, path)) => path,
        None => bundle.copy(file, &stem, into, "models/", &mut delivery)?,
    };
    let density = foreign.as_ref().map(Foreign::density);
    delivery.add(&map, map_text(&source, &bundle.model, density).as_bytes())?;
    if !into.join(MANIFEST).exists() {
        add_manifest(&mut delivery, into)?;
    }
    let mut warnings = bundle.warnings.clone();
    if let Some((foreign, (_, level_of))) = foreign.zip(lit) {
        let made = level_of(&map).and_then(|level| foreign.resample(level));
        let (lightmap, shrunk) = made.map_err(|cause| Diagnostic::error(file, cause))?;
        delivery.add(&Sidecar::Lightmap.beside(&map), &lightmap.to_bytes())?;
        warnings.extend(foreign.warning().into_iter().chain(shrunk));
    }
    delivery.keep();
    let warnings = warnings.iter().map(|text| Diagnostic::warning(file, text));
    Ok((map, warnings.collect()))
}

/// A model with its files, known to compile.
pub(super) struct Bundle {
    pub(super) bytes: Vec<u8>,
    pub(super) companions: Companions,
    /// The folders above it that its files' names lead out of, each with its `/`.
    nest: String,
    pub(super) model: Model,
    pub(super) warnings: Vec<String>,
}

impl Bundle {
    /// `home` is the pallet and the path in it, for a model that needs no copying.
    pub(super) fn read(
        file: &Path,
        stem: &str,
        home: Option<&(Folder, String)>,
    ) -> Result<Self, String> {
        let format = Format::of(&file.to_string_lossy())
            .ok_or_else(|| format!("only {} files can be imported", Format::extensions()))?;
        let bytes = folder::read_file(file)?;
        let origin = Origin::of(file)?;
        let locate = |name: &str, is_picture: bool| match home {
            Some((pallet, path)) => {
                let path = companion_path(path, name).ok_or("it is outside the pallet")?;
                Ok(pallet.file(&path))
            }
            None => origin.locate(name, is_picture),
        };
        let path = home.map_or(format!("{stem}.model"), |(_, path)| path.clone());
        let survey = (format.survey)(
            &bytes,
            &Surroundings {
                model: &path,
                contains: &|name| locate(name, true).is_ok_and(|file| file.is_file()),
                read: &|name| folder::read_file(&locate(name, false)?),
            },
        )?;
        let mut data: BTreeSet<String> = survey.companions.into_iter().collect();
        data.retain(|name| !survey.packed.contains(name));
        let pictures = survey.pictures.iter().map(|(name, _)| name.clone());
        // Those that are absent are asked for too, so that the refusal names them.
        let pictures = pictures.chain(survey.packed).chain(survey.absent);
        let names: BTreeSet<String> = data.iter().cloned().chain(pictures).collect();
        let (nest, mut warnings) = (origin.nest(&names, portable), survey.warnings);
        let far = names
            .iter()
            .filter(|name| home.is_none() && companion_path("", name).is_none());
        warnings.extend(far.map(|name| format!("{name} is copied from outside its folder")));
        let companions = Companions::gather(names, |name| {
            folder::read_file(&locate(name, !data.contains(name))?)
        })?;
        for (name, _) in &survey.pictures {
            texture::decode(companions.get(name).unwrap_or_default())
                .map_err(|cause| format!("{name}: {cause}"))?;
        }
        let (model, _) = format.import(&Input {
            barcode: &Barcode::new("import", &path),
            bytes: &bytes,
            companions: &companions,
            pictures: &survey.pictures,
            textures: &[],
            progress: &Progress::new(),
        })?;
        Ok(Self {
            bytes,
            companions,
            nest,
            model,
            warnings,
        })
    }

    /// Writes it under `place`, which ends in `/`, and gives its path. One with other files gets a
    /// folder of its own.
    /// A name that holds something else is passed over, and one that holds the same is shared.
    pub(super) fn copy(
        &self,
        file: &Path,
        stem: &str,
        into: &Path,
        place: &str,
        delivery: &mut Delivery,
    ) -> Result<String, Diagnostic> {
        let extension = file
            .extension()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        let inner = format!("{}{stem}.{extension}", self.nest);
        let companions: BTreeMap<String, &[u8]> = (self.companions.iter())
            .filter_map(|(name, bytes)| Some((companion_path(&inner, name)?, bytes)))
            .collect();
        let pallet = Folder::Disk(into.into());
        for name in super::numbered(stem) {
            let source = match companions.is_empty() {
                true => format!("{place}{name}.{extension}"),
                false => format!("{place}{name}/{inner}"),
            };
            // The model comes last: even a killed import leaves none without its files.
            let others = companions
                .iter()
                .map(|(path, bytes)| (format!("{place}{name}/{path}"), *bytes));
            let mut files: Vec<_> = others.chain([(source.clone(), &self.bytes[..])]).collect();
            files.retain(|(path, bytes)| !pallet.read(path).is_ok_and(|there| there == *bytes));
            if files
                .iter()
                .all(|(path, _)| pallet.file(path).symlink_metadata().is_err())
            {
                for (path, bytes) in files {
                    delivery.add(&pallet.file(&path), bytes)?;
                }
                return Ok(source);
            }
        }
        unreachable!("some number is free")
    }
}

/// The nearest name that every system allows, that is not hidden, and that a barcode can hold.
pub(super) fn portable(name: &str) -> String {
    let name = name.replace(
        |letter: char| letter.is_control() || r#"/\:*?"<>|#"#.contains(letter),
        "-",
    );
    match name.trim_matches(['.', ' ']) {
        "" => "model".into(),
        name => name.into(),
    }
}

/// A map of the model in daylight: under its own sun if it brings one, and a new one otherwise.
/// `density` is that of its imported lightmap.
fn map_text(source: &str, model: &Model, density: Option<f32>) -> String {
    let components = model.parts.iter().flat_map(|part| &part.components);
    let lights = components
        .filter(|it| &*it.kind == Light::KIND)
        .map(Light::read);
    let suns = lights.filter(|light| light.light == LightKind::Directional);
    let brightest = suns.map(|sun| sun.intensity).fold(0.0, f32::max);
    let stops = (brightest / SUN_INTENSITY).log2().round().min(20.0);

    let mut text = String::from("{\n  \"$type\": \"dh.map\",\n  \"version\": 1,\n");
    let mut lighting = String::new();
    if stops > 1.0 {
        let sky = stops.exp2();
        lighting += &format!(
            r#"    "sky": {{ "intensity": {sky} }},
    "exposure": {{ "stops": -{stops} }},
"#
        );
    }
    if let Some(density) = density {
        lighting += &format!(
            r#"    "lightmap": {{ "enabled": true, "origin": "imported", "texelDensity": {density} }},
"#
        );
    } else if let Some(density) = coarser_density(model) {
        lighting += &format!("    \"lightmap\": {{ \"texelDensity\": {density} }},\n");
    }
    if !lighting.is_empty() {
        text += &format!("  \"lighting\": {{\n{lighting}  }},\n");
    }
    let source = Value::Text(source.into());
    text += &format!(
        r#"  "objects": [
    {{ "$type": "instance", "id": "world", "source": {source} }},
"#
    );
    if stops < -3.0 {
        let height = bounds(model).max.y.clamp(0.0, 1e6).ceil() + 4.0;
        let mode = density.map_or("", |_| r#", "mode": "baked""#);
        text += &format!(
            r#"    {{ "$type": "object", "id": "sun", "name": "Sun", "position": [0, {height}, 0], "rotation": [-50, 35, 0], "components": [
      {{ "$type": "dh.light", "light": "directional", "color": [1, 0.96, 0.9], "intensity": {SUN_INTENSITY}{mode} }},
    ] }},
"#
        );
    }
    text + "  ],\n}\n"
}

/// For a model so vast that its first bake would take hours and gigabytes: a density that fits one page.
fn coarser_density(model: &Model) -> Option<f32> {
    let placed = (model.parts.iter())
        .filter_map(|part| Some((&model.meshes[part.mesh? as usize].mesh, part.transform)));
    let areas = placed.flat_map(|(mesh, transform)| {
        mesh.triangles().map(move |corners| {
            let [a, b, c] = corners.map(|corner| transform.transform_point3(corner).as_dvec3());
            (b - a).cross(c - a).length() / 2.0
        })
    });
    let usual = Lightmap::default();
    let fitting = f64::from(usual.page_size) / areas.sum::<f64>().sqrt();
    let density = (fitting.log2().floor().exp2() as f32).max(LEAST_DENSITY);
    (density < usual.texel_density / 2.0).then_some(density)
}

fn bounds(model: &Model) -> Aabb {
    let placed = model.parts.iter().filter_map(|part| {
        Some(
            model.meshes[part.mesh? as usize]
                .bounds
                .transformed(&part.transform),
        )
    });
    placed.fold(Aabb::EMPTY, |all, bounds| all.union(&bounds))
}
