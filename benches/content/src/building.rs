//! A Build after one edit to a map, against the cold Build of the same pallet.

use std::fs;
use std::path::Path;

use dh_compiler::{Built, Progress, Workspace};
use measure::{OURS, Report};

use crate::contest::{self, Entrant, Outcome};
use crate::inputs;

/// A designer's level beside the model. It grows with the model.
const OBJECTS_PER_TRIANGLE: f64 = 0.001;

pub(crate) fn build(report: &mut Report) -> Outcome {
    let root = tempfile::tempdir()?;
    let mut entrants = Vec::new();
    for (scene, triangles, side) in [("build", 1_000_000, 2048), ("build/10", 100_000, 648)] {
        let folder = root.path().join(format!("{triangles}/demo"));
        write_pallet(&folder, triangles, side)?;
        let cache = folder.with_file_name("cache");
        let file = folder.join("level.dh-map");
        let level = inputs::map((triangles as f64 * OBJECTS_PER_TRIANGLE) as usize);
        fs::write(&file, &level)?;
        let edit = move || {
            let renamed = level.replacen("Room 0", &format!("Room {}", fastrand::u64(..)), 1);
            Ok(fs::write(&file, renamed)?)
        };
        let open = {
            let (cache, root) = (cache.clone(), root.path().to_owned());
            move || Workspace::new(cache.clone(), root.clone())
        };
        let build = move |workspace: &Workspace| -> Outcome<Built> {
            Ok(workspace.build_folder(&folder, &Progress::new())?)
        };

        // The editor keeps its workspace from one Build to the next; `dh build` starts afresh.
        let kept = open();
        build(&kept)?;
        let afresh = {
            let build = build.clone();
            move || build(&open())
        };
        let clear = move || Ok(fs::remove_dir_all(&cache)?);
        entrants.extend([
            Entrant::new(scene, "cold", afresh.clone()).after(clear),
            Entrant::new(scene, OURS, move || build(&kept)).after(edit.clone()),
            Entrant::new(scene, "afresh", afresh).after(edit),
        ]);
    }
    contest::run(report, 7, entrants)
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
