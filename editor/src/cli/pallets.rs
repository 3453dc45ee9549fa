//! The commands that make, fill, check and compile a pallet.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use clap::Args;
use dh_compiler::{LightmapFiles, Progress};
use dh_content::bake::Sidecar;
use dh_content::{
    AssetKind, Barcode, Diagnostic, Diagnostics, Library, Lightmap, Map, Record, Terrain,
};
use dh_engine::Folders;
use dh_world::Scene;

use super::{Status, merge, print, session};

#[derive(Args)]
pub(super) struct New {
    /// The folder to make. Its name becomes the pallet's id
    dir: PathBuf,
}

#[derive(Args)]
pub(super) struct Import {
    /// A glTF, GLB, FBX or OBJ model, a Quake .map, a MagicaVoxel .vox, or the folder of a Minecraft save
    file: PathBuf,
    /// The pallet's folder, which is made if it is missing
    #[arg(long, value_name = "PALLET")]
    into: PathBuf,
    /// The map's name [default: the file's]
    #[arg(long)]
    name: Option<String>,
    /// A lightmap that the model's second UVs refer to, as OpenEXR or Radiance. Give one for each page
    #[arg(long, value_name = "PICTURE", num_args = 1..)]
    lightmap: Vec<PathBuf>,
    /// What turns those pictures' values into irradiance: 3.1416 for a diffuse bake of Blender's
    #[arg(long, value_name = "FACTOR", default_value_t = 1.0, requires = "lightmap", value_parser = factor)]
    lightmap_intensity: f32,
}

#[derive(Args)]
pub(super) struct Check {
    /// A source file, or a pallet's folder
    path: PathBuf,
}

#[derive(Args)]
pub(super) struct Build {
    /// The pallet's folder
    pallet: PathBuf,
    /// Where to write it [default: the cache]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl New {
    pub(super) fn run(self) -> Status {
        print(dh_compiler::new_pallet(&self.dir)?.display())?;
        eprintln!("{}", merge::HOW_TO_ENABLE);
        Ok(ExitCode::SUCCESS)
    }
}

impl Import {
    pub(super) fn run(self) -> Status {
        let is_new = !self.into.join("pallet.dh").exists();
        let (file, into, name) = (&self.file, &self.into, self.name.as_deref());
        let (map, warnings) = if self.lightmap.is_empty() {
            dh_compiler::import(file, into, name)?
        } else {
            let workspace = session::workspace(&Folders::of_user()?);
            let level_of = |map: &Path| {
                // Its warnings are left out, since one is that the lightmap is missing.
                let source = workspace.locate(&map.to_string_lossy());
                let source = source.map_err(|cause| cause.to_string())?;
                let built = workspace.load(&source, &Progress::new());
                let library = built.map_err(|cause| cause.to_string())?.library;
                Ok(session::replica(&source, library)?.scene().level())
            };
            let files = LightmapFiles {
                pages: self.lightmap,
                intensity: self.lightmap_intensity,
            };
            dh_compiler::import_lit(file, into, name, &files, level_of)?
        };
        report(&warnings);
        print(map.display())?;
        if is_new {
            eprintln!("{}", merge::HOW_TO_ENABLE);
        }
        Ok(ExitCode::SUCCESS)
    }
}

impl Check {
    pub(super) fn run(self) -> Status {
        let (diagnostics, library) = dh_compiler::check_and_build(&self.path);
        report(&diagnostics);
        if let Some(library) = library {
            let is_whole = self.path.is_dir() || self.path.ends_with("pallet.dh");
            let is_wanted =
                |map: &str| is_whole || Path::new(map).file_name() == self.path.file_name();
            let library = Arc::new(library);
            report_bakes(&library, is_wanted);
            report_carves(&library, is_wanted);
        }
        Ok(if diagnostics.has_errors() {
            ExitCode::FAILURE
        } else {
            ExitCode::SUCCESS
        })
    }
}

impl Build {
    pub(super) fn run(self) -> Status {
        let progress = Progress::new();
        let (built, out) = match self.out {
            Some(out) => (dh_compiler::build_to(&self.pallet, &out, &progress)?, out),
            None => {
                let workspace = session::workspace(&Folders::of_user()?);
                (
                    workspace.build_folder(&self.pallet, &progress)?,
                    workspace.compiled_path(&self.pallet)?,
                )
            }
        };
        report(&built.warnings);
        let library = Arc::new(built.library);
        report_bakes(&library, |_| true);
        capture_thumbnails(&self.pallet, &library);
        print(out.display())?;
        Ok(ExitCode::SUCCESS)
    }
}

/// A machine that cannot draw still builds, so a picture that fails is only a warning.
fn capture_thumbnails(path: &Path, library: &Arc<Library>) {
    let Some(folder) = path.ancestors().find(|it| it.join("pallet.dh").exists()) else {
        return;
    };
    for barcode in own_maps(library) {
        let map = dh_compiler::MapSource {
            file: Some(folder.join(barcode.path())),
            barcode,
            pallet: Some(folder.to_owned()),
        };
        match crate::maps::capture::auto_capture(&map, library.clone()) {
            Ok(None) => {}
            Ok(Some(file)) => eprintln!("captured {}", file.display()),
            Err(cause) => {
                let warning = format!("its thumbnail was not captured: {cause}");
                eprintln!("{}", Diagnostic::warning(map.barcode.as_str(), warning));
            }
        }
    }
}

/// Warns of each map of the first pallet that lacks a bake which fits it. Only a scene can tell.
fn report_bakes(library: &Arc<Library>, is_wanted: impl Fn(&str) -> bool) {
    for map in own_maps(library).filter(|it| is_wanted(it.path())) {
        let has_bake = Sidecar::ALL.iter().any(|it| library.holds(&it.of(&map)));
        let is_enabled = |map: Arc<Map>| map.settings.section::<Lightmap>().enabled;
        if (has_bake || library.map(&map).is_ok_and(is_enabled))
            && let Ok(scene) = Scene::new(map.clone(), library.clone())
            && let Some(warning) = scene.bake_warning()
        {
            eprintln!("{}", Diagnostic::warning(map.as_str(), warning));
        }
    }
}

/// Warns of each map of the first pallet whose terrain does not fit its water.
fn report_carves(library: &Arc<Library>, is_wanted: impl Fn(&str) -> bool) {
    let is_terrain = |record: &Record| record.properties.component::<Terrain>().is_some();
    for map in own_maps(library).filter(|it| is_wanted(it.path())) {
        if (library.map(&map)).is_ok_and(|it| it.records.iter().any(is_terrain))
            && let Ok(scene) = Scene::new(map.clone(), library.clone())
            && let Some(warning) = scene.carve_warning()
        {
            eprintln!("{}", Diagnostic::warning(map.as_str(), warning));
        }
    }
}

/// The maps of the first pallet, which is the one that was asked about.
fn own_maps(library: &Library) -> impl Iterator<Item = Barcode> {
    let pallet = &library.pallets()[0];
    let maps = pallet.entries().filter(|(_, kind)| *kind == AssetKind::Map);
    maps.map(|(path, _)| Barcode::new(pallet.id(), path))
}

fn factor(text: &str) -> Result<f32, String> {
    let factor = text
        .parse()
        .ok()
        .filter(|it: &f32| it.is_finite() && *it > 0.0);
    factor.ok_or_else(|| "write a number above 0".to_owned())
}

pub(super) fn report(diagnostics: &Diagnostics) {
    for diagnostic in diagnostics {
        eprintln!("{diagnostic}");
    }
}
