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
