//! A baseline makes Save quicker, and changes nothing that it writes or refuses.

use std::fs;

use dh_content::terrain::{TerrainFile, Tile, Tiles};
use dh_content::{Property, Registry, SaveError, save_map_over, splice_map};

use crate::{changes, read, set};

/// Records whose strings and comments look like structure, or like another record's id.
fn misleading(random: &mut fastrand::Rng) -> String {
    let names = ["}", "{", "a/b", "//", r#"\""#, r"\\", "box3", "é", "}, {"];
    let gaps = ["", "", "", "/* \" } */", "// {\n", "\r\n"];
    let record = |index| {
        let id = ["box", "box", r"\u0062ox"][random.usize(..3)];
        let name = "x".repeat(random.usize(..2) * random.usize(..150));
        let (odd, gap) = (random.choice(names).unwrap(), random.choice(gaps).unwrap());
        let more = ["", r#", "components": [{"$type": "dh.light"}]"#][random.usize(..2)];
        format!(r#"{{"$type": "object", "name": "{name}{odd}", {gap}"id": "{id}{index}"{more}}}"#)
    };
    let records: Vec<_> = (0..12).map(record).collect();
    format!("{{\"objects\": [\n{}\n]}}", records.join(",\n"))
}

#[test]
fn a_save_over_a_baseline_writes_the_same_text() {
    let folder = tempfile::tempdir().unwrap();
    let (file, registry) = (folder.path().join("a.dh-map"), Registry::standard());
    for seed in 0..60 {
        let mut random = fastrand::Rng::with_seed(seed);
        let text = misleading(&mut random);
        let before = read(&text);
        let mut after = before.clone();
        set(&mut after, random.usize(..12), Property::Enabled, "false");
        after.records.remove(random.usize(..12));
        let changes = changes(&before, &after);

        fs::write(&file, &text).unwrap();
        let baseline = Some(blake3::hash(text.as_bytes()).into());
        let saved = save_map_over(baseline, &file, "demo", &registry, &changes).unwrap();
        let expected = splice_map(&text, "demo", &registry, &changes).unwrap();
        assert_eq!(fs::read_to_string(&file).unwrap(), expected, "seed {seed}");
        assert_eq!(blake3::hash(expected.as_bytes()), saved.written);
    }
}

#[test]
fn a_file_that_has_left_its_baseline_is_checked_whole() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("a.dh-map");
    let record = |index| format!(r#"{{"$type": "object", "id": "box{index}"}},"#);
    let records: String = (0..9).map(record).collect();
    let text = format!(r#"{{"objects": [{records}]}}"#);
    let before = read(&text);
    let mut after = before.clone();
    set(&mut after, 8, Property::Enabled, "false");

    fs::write(&file, text.replacen("\"id\":", "\"id\"", 1)).unwrap();
    let baseline = Some(blake3::hash(text.as_bytes()).into());
    let changes = changes(&before, &after);
    let saved = save_map_over(baseline, &file, "demo", &Registry::standard(), &changes);
    assert!(matches!(saved, Err(SaveError::Malformed(_))));
}

#[test]
fn a_save_of_tiles_reads_the_records_that_have_or_get_some_and_no_other() {
    let folder = tempfile::tempdir().unwrap();
    let (file, registry) = (folder.path().join("a.dh-map"), Registry::standard());
    let text = r#"{"objects": [
        {"$type": "object", "id": "land", "components": [{"$type": "dh.terrain"}]},
        {"$type": "object", "id": "other", "name": "x"}]}"#;
    let before = read(text);
    let mut after = before.clone();
    let key = "base.257.0.0".parse().unwrap();
    (after.records[0].properties.tiles).set(key, Some(Tile::blank()));
    let changes = changes(&before, &after);
    let save = |member: &str| {
        fs::write(&file, text.replace(r#""name": "x""#, member)).unwrap();
        save_map_over(None, &file, "demo", &registry, &changes)
    };

    let saved = save(r#""position": "only a reading would mind""#).unwrap();
    assert!(saved.new_text.contains(Tiles::KEY));
    assert!(!TerrainFile::read(&file).unwrap().unwrap().is_empty());
    assert!(matches!(
        save(r#""terrainData": "?""#),
        Err(SaveError::Malformed(_))
    ));
    let lacking = save(&format!(r#""terrainData": "{:032x}""#, 7)).unwrap_err();
    assert!(
        lacking
            .to_string()
            .contains("lacks the ground of \"other\"")
    );
}
