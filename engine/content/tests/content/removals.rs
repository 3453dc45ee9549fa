//! Deleting what somebody else has changed or filed a record under.

use dh_content::source::{SourceText, read_map};
use dh_content::{Changes, Diagnostics, RecordChange, Registry, SaveError, splice_map};

use crate::merging::{merge, resolve};

const REMOVED: &str = r#"{ "id": "b", "removed": true }"#;
const MOVED: &str = r#"{ "id": "b", "position": [3, 2, 2] }"#;
const NAMED: &str = r#"{ "id": "b", "name": "B" }"#;
const FOLDER: &str = r#"{ "$type": "folder", "id": "b" }"#;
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

#[test]
fn save_does_not_delete_what_the_file_has_filed_a_record_under() {
    let (registry, text) = (Registry::standard(), map(&[FOLDER, FILED]));
    let source = SourceText::new("yard", &*text);
    let (read, _) = read_map(&source, "pallet", &registry, &mut Diagnostics::new()).unwrap();
    let delete = |ids: &[&str]| {
        let mut changes = Changes::default();
        let records = read
            .records
            .iter()
            .filter(|it| ids.contains(&it.id.as_str()));
        changes.records.extend(records.map(|record| RecordChange {
            before: Some(record.clone()),
            after: None,
            follows: None,
        }));
        splice_map(&text, "pallet", &registry, &changes)
    };
    let Err(SaveError::Clash { clashes, .. }) = delete(&["b"]) else {
        panic!("the parent was deleted");
    };
    assert_eq!(clashes.len(), 1);
    assert_eq!(clashes[0].subject, "b");
    assert_eq!(delete(&["b", "c"]).unwrap(), map(&[]));
}
