//! Deleting what somebody else has changed or filed a record under.

use crate::merging::{merge, resolve};

const REMOVED: &str = r#"{ "id": "b", "removed": true }"#;
const MOVED: &str = r#"{ "id": "b", "position": [3, 2, 2] }"#;
const NAMED: &str = r#"{ "id": "b", "name": "B" }"#;
const FILED: &str = r#"{ "$type": "folder", "id": "c", "parent": "b" }"#;

fn map(records: &[&str]) -> String {
    let lines: Vec<_> = records.iter().map(|it| format!("    {it},\n")).collect();
    let first = r#"{ "$type": "folder", "id": "a" }"#;
    let lines = lines.concat();
    format!("{{\n  \"$type\": \"dh.map\",\n  \"objects\": [\n    {first},\n{lines}  ]\n}}\n")
}

#[test]
fn a_removal_conflicts_with_a_change_either_way_round() {
    let parts = |entries: &[&str]| {
        let entries = entries.join(", ");
        map(&[&format!(r#"{{ "id": "d", "children": [{entries}] }}"#)])
    };
    for wrap in [&map as &dyn Fn(&[&str]) -> String, &parts] {
        for base in [wrap(&[]), wrap(&[NAMED])] {
            for [ours, theirs] in [[REMOVED, MOVED], [MOVED, REMOVED]] {
                let (ours, theirs) = (wrap(&[ours]), wrap(&[theirs]));
                let merged = merge(&base, &ours, &theirs);
                assert!(merged.conflicts.to_string().contains("is deleted in"));
                assert_eq!(resolve(&merged.text, false), ours);
                assert_eq!(resolve(&merged.text, true), theirs);
            }
        }
    }
}

#[test]
fn a_removal_conflicts_with_filing_under_it() {
    for base in [&[][..], &[NAMED]] {
        let (removing, filing) = (map(&[REMOVED]), map(&[base, &[FILED]].concat()));
        for (ours, theirs) in [(&removing, &filing), (&filing, &removing)] {
            let merged = merge(&map(base), ours, theirs);
            assert!(merged.conflicts.to_string().contains("\"b\" is deleted in"));
            let kept = resolve(&merged.text, ours == &removing);
            assert!(kept.contains(FILED) && !kept.contains("removed"), "{kept}");
            assert!(resolve(&merged.text, ours == &filing).contains(REMOVED));
        }
    }
}

#[test]
fn a_removal_merges_with_a_change_elsewhere() {
    let other = r#"{ "id": "e", "name": "E" }"#;
    let merged = merge(&map(&[NAMED]), &map(&[REMOVED]), &map(&[NAMED, other]));
    assert_eq!(merged.text, map(&[REMOVED, other]));
}

const SHED: &str = r#"{ "$type": "instance", "id": "d", "source": "m.glb" }"#;
const FOLDER: &str = r#"{ "$type": "folder", "id": "c" }"#;
const UNDER_WALL: &str = r#"{ "$type": "folder", "id": "c", "parent": "d/shed/wall" }"#;

fn shed_with(keys: &str) -> String {
    let part = format!(r#", "children": [{{ "path": "shed/wall", {keys} }}] }}"#);
    SHED.replace(" }", &part)
}

#[test]
fn filing_that_involves_a_part_conflicts_either_way_round() {
    let (base, under_wall) = (map(&[SHED, FOLDER]), map(&[SHED, UNDER_WALL]));
    let filed = shed_with(r#""parent": "c""#);
    let removed = shed_with(r#""removed": true"#);
    let shed_filed = SHED.replace(" }", r#", "parent": "c" }"#);
    for (one, other, words) in [
        (map(&[FOLDER]), &under_wall, "\"d\" is deleted in"),
        (map(&[SHED]), &map(&[&filed, FOLDER]), "\"c\" is deleted in"),
        (
            map(&[&removed, FOLDER]),
            &under_wall,
            "which the other side deleted",
        ),
        (map(&[&filed, FOLDER]), &under_wall, "filed under itself"),
        (
            map(&[&shed_filed, FOLDER]),
            &under_wall,
            "filed under itself",
        ),
    ] {
        for (ours, theirs) in [(&one, other), (other, &one)] {
            let merged = merge(&base, ours, theirs);
            let said = merged.conflicts.to_string();
            assert!(said.contains(words), "{words}: {said}\n{}", merged.text);
        }
    }
}

#[test]
fn a_parent_that_one_side_deleted_knowingly_is_no_conflict() {
    let renamed = UNDER_WALL.replace(" }", r#", "name": "C" }"#);
    let removed = shed_with(r#""removed": true"#);
    for ours in [map(&[UNDER_WALL]), map(&[&removed, UNDER_WALL])] {
        let merged = merge(&map(&[SHED, UNDER_WALL]), &ours, &map(&[SHED, &renamed]));
        assert!(merged.conflicts.is_empty(), "{}", merged.conflicts);
        assert_eq!(merged.text, ours.replace(UNDER_WALL, &renamed));
    }
}
