//! What many instances of one prefab share, and what an edit of that prefab costs.

use std::collections::BTreeSet;
use std::fs;
use std::sync::Arc;

use dh_compiler::Progress;
use dh_content::{Barcode, PictureUse};
use dh_world::{Scene, Shape};
use halcyon::Gpu;
use measure::{OURS, Report, Samples};
use session::{Outcome, Session, ensure};

const CHEST: &str = "chest.dh-obj";
const ROUNDS: usize = 6;

pub(crate) fn run(report: &mut Report) -> Outcome {
    sharing(report)?;
    editing(report)
}

fn sharing(report: &mut Report) -> Outcome {
    let gpu = Gpu::open()?;
    let mut fewest = None;
    for (name, count) in [("instances/100", 100), ("instances/10k", 10_000)] {
        let mut session = Session::drawn_among(&gpu, &instances(count), |pallet| {
            Ok(fs::write(pallet.join(CHEST), chest(0))?)
        })?;
        let mut samples = Samples::default();
        session.frame()?;
        for round in 0..ROUNDS {
            session.run(&format!(
                "camera.look -14 12 {} 4 0 6",
                -12.0 - round as f32
            ))?;
            samples.take(|| session.frame())?;
        }
        let game = session.client.game();
        let shared = (meshes(game.scene()), game.view.stats().draw_calls);
        ensure(
            shared.0 == fewest.get_or_insert(shared).0,
            "the instances do not share their meshes",
        )?;
        report.add(name, OURS, "seconds", samples.seconds(0.5));
        report.add(name, OURS, "meshes", shared.0 as f64);
        report.add(name, OURS, "draw calls", shared.1 as f64);
    }
    Ok(())
}

/// From a new version of the prefab to every instance standing on it, as after Apply.
fn editing(report: &mut Report) -> Outcome {
    let mut smallest = None;
    for (name, count) in [("prefab-edit/1k", 1000), ("prefab-edit/10k", 10_000)] {
        let folder = tempfile::tempdir()?;
        let (workspace, source) = session::level(folder.path(), 0)?;
        let map = source.file.as_ref().ok_or("the level has no file")?;
        let prefab = map.with_file_name(CHEST);
        fs::write(map, format!("{{\"objects\": [{}]}}", instances(count)))?;
        fs::write(&prefab, chest(0))?;
        let library = workspace.load(&source, &Progress::new())?.library;
        let mut scene = Scene::new(source.barcode.clone(), Arc::new(library))?;
        let barcode = Barcode::new(source.barcode.pallet(), CHEST);
        let mut samples = Samples::default();
        for round in 1..=ROUNDS {
            fs::write(&prefab, chest(round))?;
            let pallets = workspace.supply(&source, &barcode, PictureUse::Color)?;
            samples.take(|| scene.supply(&pallets));
            let lid = scene.find(&format!("chest{}/lid", count - 1))?;
            let height = scene.get(lid).map(|it| it.pivot().y);
            ensure(height == Some(1.0 + round as f32), "a lid was left behind")?;
        }
        let each = samples.seconds(0.5) / count as f64;
        report.add(name, OURS, "seconds", samples.seconds(0.5));
        report.add(name, OURS, "seconds each", each);
        report.add(name, OURS, "ratio", each / *smallest.get_or_insert(each));
    }
    Ok(())
}

fn meshes(scene: &Scene) -> usize {
    let meshes = scene.objects().filter_map(|(_, it)| match it.shape()? {
        Shape::Mesh(mesh) => Some(Arc::as_ptr(mesh)),
        _ => None,
    });
    meshes.collect::<BTreeSet<_>>().len()
}

/// Two boxes, and a lid that is a brush.
fn chest(lift: usize) -> String {
    let planes = [
        "1, 0, 0, 0.5",
        "-1, 0, 0, 0.5",
        "0, 1, 0, 0.2",
        "0, -1, 0, 0",
        "0, 0, 1, 0.5",
        "0, 0, -1, 0.5",
        "0, 1, 1, 0.6",
    ];
    let faces = planes
        .map(|it| format!(r#"{{"plane": [{it}]}}"#))
        .join(", ");
    let height = 1 + lift;
    format!(
        r#"{{"$type": "dh.object", "materials": {{"wood": "paint0.dh-mat", "iron": "paint1.dh-mat"}}, "objects": [
{{"$type": "boxBrush", "id": "body", "position": [0, 0.5, 0], "material": "wood"}},
{{"$type": "boxBrush", "id": "lock", "position": [0, 0.8, 0.5], "size": [0.2, 0.2, 0.1], "material": "iron"}},
{{"$type": "brush", "id": "lid", "position": [0, {height}, 0], "material": "wood", "faces": [{faces}]}}
]}}"#
    )
}

/// In rows of a hundred. Every tenth has its lock moved.
fn instances(count: usize) -> String {
    let instance = |index: usize| {
        let (x, z) = (index % 100 * 2, index / 100 * 2);
        let children = match index % 10 {
            0 => r#"{"id": "lock", "position": [0.2, 0, 0]}"#,
            _ => "",
        };
        format!(
            r#"{{"$type": "instance", "id": "chest{index}", "source": "{CHEST}", "position": [{x}, 0, {z}], "children": [{children}]}},
"#
        )
    };
    (0..count).map(instance).collect()
}
