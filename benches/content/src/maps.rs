//! Reading a map against serde_json, and saving one edit against plain file I/O.

use std::fs::{self, File};
use std::io::Write;

use dh_content::source::{SourceText, read_map};
use dh_content::{Changes, Diagnostics, Map, RecordChange, Registry, save_map_over};
use measure::{OURS, Report};

use crate::contest::{self, Entrant, Outcome};
use crate::inputs;

pub(crate) fn read(report: &mut Report) -> Outcome {
    let registry = &Registry::standard();
    let mut entrants = Vec::new();
    for (scene, count) in [("read", 100_000), ("read/10", 10_000)] {
        let source = SourceText::new("level.dh-map", inputs::map(count));
        let text = source.text().to_owned();
        entrants.push(Entrant::new(scene, OURS, move || sound(&source, registry)));
        entrants.push(Entrant::new(scene, "serde_json", move || {
            Ok(serde_json::from_str::<serde_json::Value>(&text)?)
        }));
    }
    contest::run(report, 11, entrants)
}

pub(crate) fn save(report: &mut Report) -> Outcome {
    let registry = &Registry::standard();
    let folder = tempfile::tempdir()?;
    let mut entrants = Vec::new();
    for (scene, count) in [("save", 100_000), ("save/10", 10_000)] {
        let file = folder.path().join(format!("{count}.dh-map"));
        let twin = file.with_extension("twin");
        let source = SourceText::new(&file, inputs::map(count));
        fs::write(&file, source.text())?;
        fs::write(&twin, source.text())?;
        // The editor has this from the pallet that it opened.
        let mut baseline = Some(blake3::hash(source.text().as_bytes()).into());
        let mut record = sound(&source, registry)?.records.swap_remove(count / 2 + 1);
        entrants.push(Entrant::new(scene, OURS, move || {
            let before = Some(record.clone());
            record.properties.pose.position.y += 1.0;
            let moved = RecordChange {
                before,
                after: Some(record.clone()),
                follows: None,
            };
            let changes = Changes {
                records: vec![moved],
                ..Changes::default()
            };
            let saved = save_map_over(baseline, &file, "demo", registry, &changes)?;
            baseline = Some(saved.written);
            Ok(saved)
        }));
        entrants.push(Entrant::new(scene, "plain-io", move || {
            let bytes = fs::read(&twin)?;
            let mut output = File::create(&twin)?;
            output.write_all(&bytes)?;
            Ok(output.sync_all()?)
        }));
    }
    contest::run(report, 31, entrants)
}

fn sound(source: &SourceText, registry: &Registry) -> Outcome<Map> {
    let mut problems = Diagnostics::new();
    match read_map(source, "demo", registry, &mut problems) {
        Some((map, _)) if problems.is_empty() => Ok(map),
        _ => Err(problems.into()),
    }
}
