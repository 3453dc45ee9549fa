//! `dh bake`: the map's lightmap and probes, in one run or in shards, and its reflections.

use std::collections::BTreeSet;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use clap::{Args, ValueEnum};
use dh_baker::{BakeError, Control, Device};
use dh_compiler::{MapSource, Progress, Workspace};
use dh_content::bake::{BakedReflections, Sidecar};
use dh_content::source::{read_map, read_text};
use dh_content::{Diagnostic, Diagnostics, Lightmap, Registry, save_map, write_atomically};
use dh_engine::Folders;
use dh_render::Renderer;
use dh_world::{FieldAddress, Scene};
use halcyon::Gpu;
use indicatif::{ProgressBar, ProgressStyle};

use super::{Status, pallets, print, session};
use crate::lighting::order::{Order, Parts};

const MOST_SHARDS: u32 = 4096;
const REFRESH: Duration = Duration::from_millis(50);
/// The steps of the bar.
const STEPS: u64 = 1000;

#[derive(Args)]
pub(super) struct Bake {
    /// A .dh-map file or a barcode
    map: String,
    /// What traces the rays
    #[arg(long, value_enum, default_value = "auto")]
    device: Choice,
    /// Bakes the lightmap. With no part named, this and the light probes are baked
    #[arg(long, alias = "bakeLightmaps")]
    lightmap: bool,
    /// Bakes the light probes
    #[arg(long, alias = "bakeLightProbes")]
    probes: bool,
    /// Bakes the reflection probes, after any light. It draws, so it needs a graphics adapter
    #[arg(long, alias = "bakeReflections", conflicts_with = "shard")]
    reflections: bool,
    /// Traces the K-th of N shares, counted from 1, into a file beside the source
    #[arg(long, value_name = "K/N", value_parser = parse_shard)]
    shard: Option<(u32, u32)>,
    /// Finishes the bake from the shards beside the source, and deletes them
    #[arg(long, conflicts_with = "shard")]
    gather: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Choice {
    /// A real GPU if there is one, or else the processor
    Auto,
    /// Any Vulkan device, a software one too
    Gpu,
    /// The processor
    Cpu,
}

impl Bake {
    pub(super) fn run(self) -> Status {
        let is_unnamed = !self.lightmap && !self.probes && (self.gather || !self.reflections);
        let parts = Parts {
            lightmap: self.lightmap || is_unnamed,
            probes: self.probes || is_unnamed,
        };
        let workspace = session::workspace(&Folders::of_user()?);
        let source = session::locate(&workspace, &self.map)?;
        let sourceless = || Diagnostic::error(&self.map, "it has no source here to bake beside");
        let file = source.file.clone().ok_or_else(sourceless)?;
        if parts.lightmap || parts.probes {
            self.light(parts, &workspace, source, &file)?;
        }
        if self.reflections {
            // Opened anew, so that the cubes see the light that has just been baked.
            let (_, world) = session::world(&workspace, &self.map)?;
            print(reflections(world.scene(), &file)?.display())?;
        }
        Ok(ExitCode::SUCCESS)
    }

    fn light(
        &self,
        parts: Parts,
        workspace: &Workspace,
        source: MapSource,
        file: &Path,
    ) -> Result<(), Box<dyn Error>> {
        let refused = |cause: BakeError| Diagnostic::error(file, cause);
        if let Some(settings) = stated_settings(file, source.barcode.pallet()) {
            parts.spare_import(&settings).map_err(refused)?;
        }
        let built = workspace.load(&source, &Progress::new())?;
        pallets::report(&built.warnings);
        let scene = Scene::new(source.barcode, Arc::new(built.library))?;
        let device = match self.device {
            Choice::Auto => Device::Auto,
            Choice::Gpu => Device::Gpu,
            Choice::Cpu => Device::Cpu,
        };
        let order = Order::new(&scene, file, parts, device).map_err(refused)?;
        if let Some((index, count)) = self.shard {
            let shard = watched(|control| order.bake_shard(index, count, control))?;
            let target = with_suffix(file, &format!("{SHARD}{index}-of-{count}"));
            write_atomically(&target, &shard.map_err(refused)?)?;
            print(target.display())?;
            return Ok(());
        }
        let (mut shard_files, mut shards) = (Vec::new(), Vec::new());
        if self.gather {
            shard_files = shards_beside(file)?;
            for file in &shard_files {
                shards.push(std::fs::read(file).map_err(|cause| Diagnostic::error(file, cause))?);
            }
        }
        let baked = watched(|control| match self.gather {
            true => order.gather(&shards, control),
            false => order.bake(control),
        })?;
        let written = order.write(baked.map_err(refused)?)?;
        for warning in &written.warnings {
            eprintln!("{}", Diagnostic::warning(file, warning));
        }
        if let Some(request) = parts.request_to_author(&scene) {
            author(&request, scene, file)?;
        }
        for file in &shard_files {
            std::fs::remove_file(file).map_err(|cause| Diagnostic::error(file, cause))?;
        }
        eprintln!("{} ({})", written.headline, written.phases);
        (written.files.iter()).try_for_each(|file| print(file.display()))?;
        Ok(())
    }
}

/// Captures every reflection probe, and gives the file that holds the cubes.
fn reflections(scene: &Scene, source: &Path) -> Result<PathBuf, Box<dyn Error>> {
    let refused = |cause: &str| Diagnostic::error(source, cause);
    scene.check_cubes_fit().map_err(refused)?;
    Sidecar::Reflections.spare_newer(source)?;
    let places: Vec<_> = scene.cube_places().collect();
    if places.is_empty() {
        return Err(refused("it has no reflection probe").into());
    }
    let (gpu, interrupted) = (Gpu::open()?, interruption()?);
    let mut renderer = Renderer::new(&gpu.device, &gpu.queue);
    let (mut baked, count) = (BakedReflections::default(), places.len());
    for (number, place) in (1..).zip(&places) {
        eprintln!("baking reflections · {number} of {count}, \"{}\"", place.id);
        let cube = loop {
            if interrupted.load(Relaxed) {
                return Err(Diagnostic::error(source, BakeError::Canceled).into());
            }
            if let Some(cube) = renderer.capture_face(scene, place)? {
                break cube;
            }
        };
        baked.insert(Arc::new(cube));
    }
    Sidecar::Reflections.write(source, &baked.to_bytes())?;
    Ok(Sidecar::Reflections.beside(source))
}

/// A flag that Ctrl+C raises, where it would have ended the program.
fn interruption() -> std::io::Result<Arc<AtomicBool>> {
    let interrupted = Arc::<AtomicBool>::default();
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGINT, interrupted.clone())?;
    Ok(interrupted)
}

/// What the source says, before any model is read. What is wrong with it is the build's to report.
fn stated_settings(file: &Path, pallet: &str) -> Option<Lightmap> {
    let (text, problems) = (read_text(file).ok()?, &mut Diagnostics::default());
    let (map, _) = read_map(&text, pallet, &Registry::standard(), problems)?;
    Some(map.settings.section())
}

/// Switches the lightmap on in the source, by the splice that Save makes.
fn author(request: &FieldAddress, mut scene: Scene, file: &Path) -> Result<(), Box<dyn Error>> {
    scene.apply(&request.edit(&scene, Some(true.into())))?;
    let (pallet, registry) = (scene.barcode().pallet(), scene.library().registry());
    save_map(file, pallet, registry, &request.changes_to_save(&scene)?)?;
    eprintln!("switched lighting.lightmap on in {}", file.display());
    Ok(())
}

/// Shows the progress of some work: as a bar on a terminal, and elsewhere as a line for each stage.
/// Ctrl+C cancels it.
fn watched<T: Send>(work: impl FnOnce(&Control) -> T + Send) -> Result<T, Box<dyn Error>> {
    let control = Control::default();
    let interrupted = interruption()?;
    let style = ProgressStyle::with_template("{bar:30} {percent:>3}% {elapsed:>4}  {wide_msg}")?;
    let bar = ProgressBar::new(STEPS).with_style(style);
    let result = std::thread::scope(|scope| {
        let (working, done) = mpsc::channel::<()>();
        let worker = scope.spawn(|| {
            let _until_done = working;
            work(&control)
        });
        let mut said = String::new();
        while done.recv_timeout(REFRESH) == Err(RecvTimeoutError::Timeout) {
            if interrupted.load(Relaxed) {
                control.cancel();
            }
            let progress = control.progress();
            let line = format!("{progress} {}%", (progress.fraction * 4.0) as u32 * 25);
            if !bar.is_hidden() {
                bar.set_position((progress.fraction * STEPS as f32) as u64);
                bar.set_message(progress.to_string());
            } else if line != said {
                eprintln!("{line}");
                said = line;
            }
        }
        worker.join()
    });
    bar.finish_and_clear();
    Ok(result.map_err(|_| "the bake stopped unexpectedly")?)
}

/// What follows the map's file name in a shard's, before `3-of-8`.
const SHARD: &str = ".dh-shard-";

fn with_suffix(file: &Path, suffix: &str) -> PathBuf {
    let mut name = file.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// The files of one whole set of shards, in order.
fn shards_beside(map: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    let stem = with_suffix(Path::new(map.file_name().unwrap_or_default()), SHARD);
    let folder = map.parent().filter(|it| !it.as_os_str().is_empty());
    let entries = std::fs::read_dir(folder.unwrap_or(Path::new(".")));
    let count_of = |entry: std::fs::DirEntry| {
        let name = entry.file_name();
        let numbers = name.to_str()?.strip_prefix(stem.to_str()?)?;
        Some(parse_shard(&numbers.replace("-of-", "/")).ok()?.1)
    };
    let entries = entries.map_err(|cause| Diagnostic::error(map, cause))?;
    let counts: BTreeSet<u32> = entries.flatten().filter_map(count_of).collect();
    let count = match Vec::from_iter(counts)[..] {
        [count] => count,
        [] => {
            return Err(Diagnostic::error(
                map,
                "there are no shards beside it; make them with --shard K/N",
            ));
        }
        [one, other, ..] => {
            let cause =
                format!("there are shards of {one} and of {other} beside it; delete one set");
            return Err(Diagnostic::error(map, cause));
        }
    };
    let file = |index| with_suffix(map, &format!("{SHARD}{index}-of-{count}"));
    match (1..=count).find(|index| !file(*index).exists()) {
        Some(index) => {
            let cause = format!("a shard is missing; make it with --shard {index}/{count}");
            Err(Diagnostic::error(map, cause))
        }
        None => Ok((1..=count).map(file).collect()),
    }
}

fn parse_shard(text: &str) -> Result<(u32, u32), String> {
    (text.split_once('/'))
        .and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)))
        .filter(|&(index, count)| (1..=count).contains(&index) && count <= MOST_SHARDS)
        .ok_or_else(|| {
            format!("write it like 3/8, with K from 1 to N, and N at most {MOST_SHARDS}")
        })
}
