//! `dh import` of a Quake map, from reading its file to the written map, at three sizes.

use std::fs;

use measure::{OURS, Report, Samples};
use session::{Outcome, ensure};

const ROUNDS: usize = 5;
const SIZES: [(&str, usize); 3] = [
    ("import/1k", 1000),
    ("import/10k", 10_000),
    ("import/100k", 100_000),
];
const GROUP: usize = 50;

pub(crate) fn run(report: &mut Report) -> Outcome {
    let mut smallest = None;
    for (scene, brushes) in SIZES {
        let folder = tempfile::tempdir()?;
        let (file, pallet) = (folder.path().join("level.map"), folder.path().join("bench"));
        fs::write(&file, map(brushes))?;
        let mut samples = Samples::default();
        for _ in 0..ROUNDS {
            let (written, _) = samples.take(|| dh_compiler::import(&file, &pallet, None))?;
            let arrived = fs::read_to_string(written)?.matches("\"faces\"").count();
            ensure(arrived == brushes, "a brush was left out")?;
            fs::remove_dir_all(&pallet)?;
        }
        let seconds = samples.seconds(0.5);
        let each = seconds / brushes as f64;
        report.add(scene, OURS, "seconds", seconds);
        report.add(scene, OURS, "seconds each", each);
        report.add(scene, OURS, "ratio", each / *smallest.get_or_insert(each));
    }
    Ok(())
}

/// Groups of brushes, each with a light, as TrenchBroom writes them.
fn map(brushes: usize) -> String {
    let group = |number: usize| {
        let members: String = (number * GROUP..(number + 1) * GROUP).map(brush).collect();
        format!(
            r#"{{
"classname" "func_group"
"_tb_id" "{number}"
{members}}}
{{
"classname" "light"
"origin" "{number} 0 128"
"_tb_group" "{number}"
}}
"#
        )
    };
    let groups: String = (0..brushes / GROUP).map(group).collect();
    format!("{{\n\"classname\" \"worldspawn\"\n}}\n{groups}")
}

/// A block with a sloping top, in the Valve 220 spelling.
fn brush(index: usize) -> String {
    let (x, y) = (index % 300 * 64, index / 300 * 64);
    let (a, b, high) = (x + 48, y + 48, 40 + index % 7 * 8);
    let [side, front, flat] = [
        "[ 0 1 0 0 ] [ 0 0 -1 0 ]",
        "[ 1 0 0 0 ] [ 0 0 -1 0 ]",
        "[ 1 0 0 8 ] [ 0 -1 0 0 ]",
    ];
    let faces = [
        (format!("( {x} 0 0 ) ( {x} 1 0 ) ( {x} 0 1 )"), side),
        (format!("( 0 {y} 0 ) ( 0 {y} 1 ) ( 1 {y} 0 )"), front),
        ("( 0 0 0 ) ( 1 0 0 ) ( 0 1 0 )".to_owned(), flat),
        (format!("( {x} 0 32 ) ( {x} 1 32 ) ( {a} 0 {high} )"), flat),
        (format!("( 0 {b} 0 ) ( 1 {b} 0 ) ( 0 {b} 1 )"), front),
        (format!("( {a} 0 0 ) ( {a} 0 1 ) ( {a} 1 0 )"), side),
    ];
    let faces = faces.map(|(points, axes)| format!("{points} stone{} {axes} 0 1 1\n", index % 16));
    format!("{{\n{}}}\n", faces.concat())
}
