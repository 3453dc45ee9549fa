//! What Save makes of records that move, come back, or arrive in a file with habits of its own.

use dh_content::{Changes, Place, RecordChange, Registry, SaveError, splice_map};

use crate::{changes, read};

const MAP: &str = r#"{
  "objects": [
    // A heading.

    // About a.
    { "$type": "folder", "id": "a", /* in a */
      "mine": 1.50 }, // Beside a.
    { "$type": "folder", "id": "b" },
    { "$type": "folder", "id": "c" }
  ]
}"#;

fn save(text: &str, changes: &Changes) -> Result<String, SaveError> {
    splice_map(text, "demo", &Registry::standard(), changes)
}

/// Moves each record of [`MAP`] to follow another, and names it.
fn moves(moves: &[(usize, &str)]) -> Changes {
    let (map, mut changes) = (read(MAP), Changes::default());
    for &(index, follows) in moves {
        let mut after = map.records[index].clone();
        after.properties.name = Some("Moved".into());
        changes.records.push(RecordChange {
            before: Some(map.records[index].clone()),
            after: None,
            follows: None,
        });
        changes.records.push(RecordChange {
            before: None,
            after: Some(after),
            follows: Some(Place::After(follows.into())),
        });
    }
    changes
}

#[test]
fn a_moved_record_keeps_its_comments_and_unknown_keys() {
    let want = r#"{
  "objects": [
    // A heading.

    { "$type": "folder", "id": "c" },
    // About a.
    { "$type": "folder", "id": "a", "name": "Moved", /* in a */
      "mine": 1.50 }, // Beside a.
    { "$type": "folder", "id": "b", "name": "Moved" }
  ]
}"#;
    assert_eq!(save(MAP, &moves(&[(0, "c"), (1, "a")])).unwrap(), want);
}

#[test]
fn a_moved_record_merges_with_an_outside_change_or_clashes() {
    let outside = |member| MAP.replace("\"mine\": 1.50", member);
    let saved = save(&outside("\"enabled\": false"), &moves(&[(0, "c")])).unwrap();
    assert!(!read(&saved).records[2].properties.enabled);
    let clash = save(&outside("\"name\": \"Other\""), &moves(&[(0, "c")]));
    assert!(matches!(clash, Err(SaveError::Clash { .. })));
}

#[test]
fn a_deleted_record_comes_back_as_it_was_written() {
    let (whole, mut less) = (read(MAP), read(MAP));
    less.records.remove(0);
    let deletion = changes(&whole, &less);
    let mut undoing = changes(&less, &whole);
    undoing.former = deletion.deleted_texts(MAP);
    let saved = save(&save(MAP, &deletion).unwrap(), &undoing).unwrap();
    assert!(
        saved.contains("\"a\", /* in a */\n      \"mine\": 1.50 },"),
        "{saved}"
    );
    assert_eq!(read(&saved), whole);
}

#[test]
fn an_appended_record_follows_its_neighbours_in_any_layout() {
    // What comes before the records, a record, what parts two, and what comes after them.
    let layouts = [
        [
            "{'objects':[",
            "{'$type':'object','id':'@','scale':[2,2,2]}",
            ",",
            "]}",
        ],
        [
            "{'objects': [",
            "{'$type': 'object', 'id': '@', 'scale': [2, 2, 2]}",
            ", ",
            "]}",
        ],
        [
            "{\n\t'objects': [\n\t\t",
            "{ '$type': 'object', 'id': '@', 'scale': [2, 2, 2] }",
            ",\n\t\t",
            ",\n\t],\n}\n",
        ],
        [
            "{\n    'objects': [\n        ",
            "{\n            '$type': 'object',\n            'id': '@',\n            'scale': [2, 2, 2]\n        }",
            ",\n        ",
            "\n    ]\n}\n",
        ],
        [
            "{\n  'objects': [\n    ",
            "{\n      '$type': 'object',\n      'id': '@',\n      'scale': [\n        2,\n        2,\n        2\n      ]\n    }",
            ",\n    ",
            "\n  ]\n}\n",
        ],
    ];
    for [head, record, gap, tail] in layouts {
        for line_end in ["\n", "\r\n"] {
            let [one, two] = [&["a"][..], &["a", "b"]].map(|ids| {
                let records: Vec<_> = ids.iter().map(|id| record.replace('@', id)).collect();
                let text = [head, &records.join(gap), tail].concat();
                text.replace('\'', "\"").replace('\n', line_end)
            });
            assert_eq!(save(&one, &changes(&read(&one), &read(&two))).unwrap(), two);
        }
    }
}

#[test]
fn any_deleted_records_come_back_between_their_own_comments_and_blank_lines() {
    let spaced = MAP
        .replace("\"b\" },\n", "\"b\" },\n\n    /* About\n\n       c. */\n")
        .replace("\"c\" }", "\"c\" } // Last.");
    for text in [MAP.into(), spaced.replace('\n', "\r\n"), spaced] {
        for deleted in 1..8 {
            let (whole, mut less) = (read(&text), read(&text));
            for index in (0..3).rev().filter(|index| deleted >> index & 1 == 1) {
                less.records.remove(index);
            }
            let deletion = changes(&whole, &less);
            let mut undoing = changes(&less, &whole);
            undoing.former = deletion.deleted_texts(&text);
            let saved = save(&save(&text, &deletion).unwrap(), &undoing).unwrap();
            assert_eq!(saved, text, "{deleted:03b}");
        }
    }
}
