//! Times reading and saving large maps against serde_json and plain file I/O.

use std::error::Error;
use std::fs::{self, File};
use std::hint::black_box;
use std::io::Write;
use std::time::Instant;

use dh_content::source::{SourceText, read_map};
use dh_content::{Changes, Diagnostics, RecordChange, Registry, save_map};

type Outcome<Made = ()> = Result<Made, Box<dyn Error>>;

fn main() -> Outcome {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("grid.dh-map");
    let registry = Registry::standard();
    for count in [10_000, 100_000] {
        let source = SourceText::new(&file, grid(count));
        let read = || {
            Ok(
                read_map(&source, "demo", &registry, &mut Diagnostics::new())
                    .ok_or("refused")?
                    .0,
            )
        };
        let parse = || Ok(serde_json::from_str::<serde_json::Value>(source.text())?);
        compare(&format!("read {count}"), read, "serde_json", parse)?;

        fs::write(&file, source.text())?;
        let mut record = read()?.records.swap_remove(count / 2);
        let save = || {
            let before = Some(record.clone());
            record.properties.pose.position.y += 1.0;
            let after = Some(record.clone());
            let records = vec![RecordChange {
                before,
                after,
                follows: None,
            }];
            Ok(save_map(
                &file,
                "demo",
                &registry,
                &Changes {
                    records,
                    settings: Vec::new(),
                },
            )?)
        };
        let copy = || {
            let bytes = fs::read(&file)?;
            let mut output = File::create(&file)?;
            output.write_all(&bytes)?;
            Ok(output.sync_all()?)
        };
        compare(&format!("save {count}"), save, "plain-io", copy)?;
    }
    Ok(())
}

/// Prints the best of several alternating runs of each.
fn compare<Ours, Theirs>(
    scene: &str,
    mut ours: impl FnMut() -> Outcome<Ours>,
    peer: &str,
    mut theirs: impl FnMut() -> Outcome<Theirs>,
) -> Outcome {
    let (mut our_best, mut their_best) = (f64::MAX, f64::MAX);
    for _ in 0..9 {
        our_best = our_best.min(seconds(&mut ours)?);
        their_best = their_best.min(seconds(&mut theirs)?);
    }
    println!(
        "{scene}: ours {our_best:.4} s, {peer} {their_best:.4} s, {:.2}×",
        our_best / their_best
    );
    Ok(())
}

fn seconds<Made>(work: impl FnOnce() -> Outcome<Made>) -> Outcome<f64> {
    let start = Instant::now();
    let _made = black_box(work()?);
    Ok(start.elapsed().as_secs_f64())
}

fn grid(count: usize) -> String {
    let record = |index| {
        let (x, z) = (index % 400 * 2, index / 400 * 2);
        format!(
            r#"  {{"$type": "boxBrush", "id": "box{index}", "position": [{x}, 0.5, {z}], "size": [1, 1, 1], "material": "wall"}}"#
        )
    };
    let records = (0..count).map(record).collect::<Vec<_>>().join(",\n");
    format!("{{\"materials\": {{\"wall\": \"wall.dh-mat\"}}, \"objects\": [\n{records}\n]}}\n")
}
