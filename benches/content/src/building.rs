//! A Build after one edit to a map, against the cold Build of the same pallet.

use std::fs;
use std::path::Path;
use std::process::Command;

use cpu_time::ProcessTime;
use dh_compiler::{Built, Progress, Workspace};
use measure::{OURS, Report};

use crate::contest::{self, Entrant, Outcome};
use crate::inputs;

/// A designer's level beside the model. It grows with the model.
const OBJECTS_PER_TRIANGLE: f64 = 0.001;

/// The word that makes this program do as `dh build` does, with the pallet that follows.
pub(crate) const ONCE: &str = "build-once";

/// The folder beside a pallet that stands in for the user's cache.
const CACHE: &str = "cache";

pub(crate) fn build(report: &mut Report) -> Outcome {
    let root = tempfile::tempdir()?;
    let mut entrants = Vec::new();
    for (scene, apart, triangles, side) in [
        ("build", "command", 1_000_000, 2048),
        ("build/10", "command/10", 100_000, 648),
    ] {
        let folder = root.path().join(format!("{triangles}/demo"));
        write_pallet(&folder, triangles, side)?;
        let cache = folder.with_file_name(CACHE);
        let file = folder.join("level.dh-map");
        let level = inputs::map((triangles as f64 * OBJECTS_PER_TRIANGLE) as usize);
        fs::write(&file, &level)?;
        let edit = move || {
            let renamed = level.replacen("Room 0", &format!("Room {}", fastrand::u64(..)), 1);
            Ok(fs::write(&file, renamed)?)
        };
        let command = || -> Outcome<Command> {
            let mut command = Command::new(std::env::current_exe()?);
            command.arg(ONCE).arg(&folder);
            Ok(command)
        };
        let (cold_command, command) = (command()?, command()?);

        // The editor keeps its workspace from one Build to the next.
        let kept = workspace(&folder);
        let map = kept.locate(&folder.join("level.dh-map").to_string_lossy())?;
        let build = move |workspace: &Workspace| -> Outcome<Built> {
            Ok(workspace.build(&map, &Progress::new())?)
        };
        build(&kept)?;
        let cold = {
            let build = build.clone();
            move || build(&workspace(&folder))
        };
        let clear = move || Ok(fs::remove_dir_all(&cache)?);
        entrants.extend([
            Entrant::new(scene, "cold", cold).after(clear.clone()),
            Entrant::new(scene, OURS, move || build(&kept)).after(edit.clone()),
            Entrant::apart(apart, "cold", cold_command).after(clear),
            Entrant::apart(apart, OURS, command).after(edit),
        ]);
    }
    contest::run(report, 7, entrants)
}

/// The whole work of a process, which prints its CPU seconds.
pub(crate) fn once(folder: &Path) -> Outcome {
    workspace(folder).build_folder(folder, &Progress::new())?;
    println!("{}", ProcessTime::now().as_duration().as_secs_f64());
    Ok(())
}

fn workspace(folder: &Path) -> Workspace {
    Workspace::new(folder.with_file_name(CACHE), folder.with_file_name(""))
}

fn write_pallet(folder: &Path, triangles: usize, side: u32) -> Outcome {
    fs::create_dir_all(folder)?;
    fs::write(folder.join("pallet.dh"), r#"{"id": "demo"}"#)?;
    fs::write(folder.join("wall.dh-mat"), "{}")?;
    fs::write(folder.join("terrain.glb"), inputs::terrain(triangles))?;
    for (seed, name) in (0..).zip(inputs::PICTURES) {
        inputs::picture(side, seed).save(folder.join(name))?;
    }
    Ok(())
}
