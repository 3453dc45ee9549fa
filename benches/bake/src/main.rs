//! Measures the baker: its rays on each device, whole bakes, and its time to a given error.

mod bakes;
mod converge;
mod cycles;
mod embree;
mod gpu;
mod levels;
mod paths;
mod rays;
mod town;

use std::path::PathBuf;

use clap::{Parser, ValueEnum};
use dh_baker::Device;
use measure::Report;

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// Measures the baker beside Embree and Cycles.
#[derive(Parser)]
struct Options {
    /// Run only these scenes
    #[arg(long, value_delimiter = ',')]
    scenes: Vec<Scene>,
    /// Measure in these models too
    #[arg(long, value_name = "FILE", num_args = 1..)]
    models: Vec<PathBuf>,
    /// Write the generated town as a pallet, and measure nothing
    #[arg(long, value_name = "FOLDER")]
    write_town: Option<PathBuf>,
    /// Print a line of JSON for each figure
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Scene {
    /// Incoherent rays on one core, against Embree
    Rays,
    /// Incoherent rays on the GPU
    Gpu,
    /// A whole bake of a 2048² page on the GPU, by phase
    Bake,
    /// The same light from the GPU and from the processor
    Agree,
    /// 500 lamps against 10
    Lamps,
    /// The processor's time to a given error, against Cycles
    Converge,
}

fn main() -> Outcome {
    let options = Options::parse();
    if let Some(folder) = &options.write_town {
        println!("{}", town::write(folder, levels::LARGE_TOWN)?.display());
        return Ok(());
    }
    let wanted = |scene| options.scenes.is_empty() || options.scenes.contains(&scene);
    let mut levels = vec![(String::new(), levels::town(levels::LARGE_TOWN)?)];
    for file in &options.models {
        let name = file.file_stem().unwrap_or_default().to_string_lossy();
        levels.push((format!("/{name}"), levels::model(file)?));
    }
    let mut report = Report::default();
    let has_gpu = gpu::is_present(&levels::town(1)?)?;
    for (suffix, scene) in &levels {
        if wanted(Scene::Rays) {
            rays::run(&mut report, suffix, &scene.level())?;
        }
        if wanted(Scene::Gpu) && has_gpu {
            gpu::run(&mut report, suffix, scene)?;
        }
        if wanted(Scene::Bake) && has_gpu {
            bakes::whole(&mut report, suffix, scene)?;
        }
        if wanted(Scene::Agree) && has_gpu {
            bakes::agree(&mut report, suffix, scene)?;
        }
        if wanted(Scene::Converge) {
            converge::run(&mut report, suffix, scene)?;
        }
    }
    if wanted(Scene::Lamps) {
        let device = if has_gpu { Device::Gpu } else { Device::Cpu };
        bakes::lamps(&mut report, &levels[0].1, device)?;
    }
    report.print();
    Ok(())
}

/// A scene's name for one of the levels. The report keeps it to the end.
fn scene_name(name: &str, suffix: &str) -> &'static str {
    format!("{name}{suffix}").leak()
}
