//! Merging two branches of a map, case by case.

use dh_content::source::SourceText;
use dh_content::{Merged, merge_maps};

const BASE: &str = r#"// The yard.
{
  "$type": "dh.map",
  "materials": { "brick": "brick.dh-mat" },
  "objects": [
    { "$type": "folder", "id": "a" },
    // About b.
    { "$type": "boxBrush", "id": "b", "position": [1, 2, 3], "size": [1, 1, 1] }, // Beside b.
    { "$type": "object", "id": "c", "components": [
      { "$type": "dh.light", "range": 5 }
    ] },
    { "$type": "instance", "id": "d", "source": "m.glb", "children": [
      { "path": "x", "name": "X" }
    ] }
  ]
}
"#;
const A: &str = "    { \"$type\": \"folder\", \"id\": \"a\" },\n";
const LIGHT: &str = ", \"components\": [\n      { \"$type\": \"dh.light\", \"range\": 5 }\n    ]";

type Edits<'a> = &'a [(&'a str, &'a str)];

pub(crate) fn merge(base: &str, ours: &str, theirs: &str) -> Merged {
    let [base, ours, theirs] = [base, ours, theirs].map(|text| SourceText::new("yard", text));
    merge_maps(&base, &ours, &theirs)
}

/// One side of every conflict.
pub(crate) fn resolve(text: &str, theirs: bool) -> String {
    let mut skipping = false;
    let lines = text.split_inclusive('\n').filter(|line| {
        skipping = match line.trim_end() {
            "<<<<<<< ours" => theirs,
            "=======" => !theirs,
            ">>>>>>> theirs" => false,
            _ => return !skipping,
        };
        false
    });
    lines.collect()
}

fn edited(edits: Edits) -> String {
    edits.iter().fold(BASE.into(), |text, (old, new)| {
        assert!(text.contains(old), "{old}");
        text.replacen(old, new, 1)
    })
}

fn record_b() -> &'static str {
    &BASE[BASE.find("    // About").unwrap()..BASE.find("    { \"$type\": \"object\"").unwrap()]
}

#[track_caller]
fn check(ours: Edits, theirs: Edits, want: Edits) {
    let merged = merge(BASE, &edited(ours), &edited(theirs));
    assert!(merged.conflicts.is_empty(), "{}", merged.conflicts);
    assert_eq!(merged.text, edited(want), "\n{}", merged.text);
}

/// Whichever side made which edits, the result is the text with them all.
#[track_caller]
fn check_both(a: Edits, b: Edits) {
    check(a, b, &[a, b].concat());
    check(b, a, &[a, b].concat());
}

#[test]
fn edits_on_one_line_merge_by_field() {
    check_both(
        &[("[1, 2, 3]", "[4.50, 2, 3]")],
        &[("[1, 1, 1]", "[2, 2, 2]")],
    );
    check_both(
        &[("\"range\": 5", "\"range\": 5, \"mine\": { \"x\": 1 }")],
        &[("\"range\": 5", "\"range\": 6")],
    );
    check_both(
        &[(
            "\"brick.dh-mat\"",
            "\"brick.dh-mat\", \"tile\": \"tile.dh-mat\"",
        )],
        &[("brick.dh-mat", "red.dh-mat")],
    );
}

#[test]
fn an_override_is_the_same_with_or_without_its_id() {
    check_both(
        &[("{ \"path\"", "{ \"id\": \"7\", \"path\"")],
        &[("\"X\"", "\"Y\"")],
    );
}

#[test]
fn records_added_at_one_place_are_ours_and_then_theirs_with_their_comments() {
    let ours = "] },\n    { \"$type\": \"folder\", \"id\": \"o\" }\n  ]";
    let new =
        "    // Above.\n    { \"$type\": \"folder\", /* in */ \"id\": \"t\" } // Beside.\n  ]";
    check(
        &[("] }\n  ]", ours)],
        &[("] }\n  ]", &format!("] }},\n{new}"))],
        &[
            ("] }\n  ]", ours),
            ("\"o\" }\n  ]", &format!("\"o\" }},\n{new}")),
        ],
    );
}

#[test]
fn comments_merge_like_values() {
    let moved = &[("[1, 2, 3]", "[0, 0, 0]")];
    check_both(
        moved,
        &[("// About b.", "// First.\n    // About b.\n    // Last.")],
    );
    check_both(moved, &[("Beside b", "By b"), ("The yard", "Our yard")]);
    check_both(
        moved,
        &[
            ("    // About b.\n", ""),
            ("\"size\"", "/* big */ \"size\""),
        ],
    );
    check_both(
        moved,
        &[("\n  ]\n}\n", "\n    // More.\n  ]\n}\n// End.\n")],
    );
    check_both(moved, &[("\"objects\": [", "\"objects\": [ // All.")]);
    check(
        &[("About b", "Ours")],
        &[("About b", "Theirs")],
        &[("About b", "Ours.\n    // Theirs")],
    );
}

#[test]
fn a_closing_comment_gets_its_own_line_in_a_file_with_no_last_line_end() {
    let merged = merge("{}", "{} // Ours.", "{}\n/* One,\n two. */");
    assert_eq!(merged.text, "{} // Ours.\n/* One,\n two. */");
}

#[test]
fn a_deleted_record_takes_its_comments() {
    check_both(&[(record_b(), "")], &[("\"range\": 5", "\"range\": 6")]);
}

#[test]
fn a_moved_record_takes_its_comments_and_the_other_sides_edits() {
    let fourth = "    { \"$type\": \"instance\"";
    let later = format!("{}{A}{fourth}", record_b());
    check_both(
        &[(record_b(), ""), (A, ""), (fourth, &later)],
        &[("[1, 2, 3]", "[0, 0, 0]"), ("\"range\": 5", "\"range\": 6")],
    );
    let earlier = format!("{}{A}", record_b());
    check_both(
        &[(record_b(), ""), (A, &earlier)],
        &[("[1, 2, 3]", "[0, 0, 0]")],
    );
}

#[test]
fn dropping_the_last_component_does_not_clash_with_adding_another() {
    let added = &[(
        "\"range\": 5 }",
        "\"range\": 5 },\n      { \"$type\": \"my.door\" }",
    )];
    let want = &[("\"dh.light\", \"range\": 5", "\"my.door\"")];
    check(&[(LIGHT, "")], added, want);
    check(added, &[(LIGHT, "")], want);
}

#[test]
fn our_byte_order_mark_and_line_ends_stay() {
    let windows = |text: String| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let (a, b) = (
        ("\"X\"", "\"Y\""),
        (
            A,
            "    /* two\n    lines */ { \"$type\": \"folder\",\n      \"id\": \"e\" },\n",
        ),
    );
    let plain = merge(BASE, &edited(&[a]), &windows(edited(&[b]))).text;
    assert!(plain.contains("two\n    lines") && plain.starts_with("//") && !plain.contains('\r'));
    assert_eq!(
        merge(BASE, &windows(edited(&[a])), &edited(&[b])).text,
        windows(plain)
    );
}

#[test]
fn a_file_that_both_added_merges_without_a_base() {
    let (a, b) = ((A, ""), (record_b(), ""));
    let merged = merge("", &edited(&[a]), &edited(&[b]));
    assert!(merged.conflicts.is_empty(), "{}", merged.conflicts);
    assert_eq!(
        merged.text,
        edited(&[a, (record_b(), &format!("{}{A}", record_b()))])
    );
}

#[test]
fn a_clash_marks_its_line_alone_and_the_rest_is_merged() {
    let (ours, theirs) = (("[1, 2, 3]", "[9, 2, 3]"), ("[1, 2, 3]", "[1, 2, 9]"));
    let rest = [("[1, 1, 1]", "[2, 2, 2]"), ("\"range\": 5", "\"range\": 6")];
    let merged = merge(BASE, &edited(&[ours]), &edited(&[theirs, rest[0], rest[1]]));
    assert_eq!(
        merged.conflicts.to_string(),
        "yard(8): the position of \"b\" is [9, 2, 3] in ours and [1, 2, 9] in theirs"
    );
    assert_eq!(merged.text.lines().nth(7), Some("<<<<<<< ours"));
    assert_eq!(merged.text.lines().count(), BASE.lines().count() + 4);
    assert_eq!(
        resolve(&merged.text, false),
        edited(&[ours, rest[0], rest[1]])
    );
    assert_eq!(
        resolve(&merged.text, true),
        edited(&[theirs, rest[0], rest[1]])
    );
}

#[test]
fn deleting_clashes_with_editing_and_with_filing_under() {
    let deleted = edited(&[(record_b(), "")]);
    let changed = edited(&[("[1, 2, 3]", "[0, 0, 0]")]);
    for (ours, theirs) in [(&deleted, &changed), (&changed, &deleted)] {
        let merged = merge(BASE, ours, theirs);
        assert!(merged.conflicts.to_string().contains("\"b\" is deleted in"));
        let line = merged.conflicts[0].line.unwrap() as usize;
        assert_eq!(merged.text.lines().nth(line - 1), Some("<<<<<<< ours"));
        assert_eq!(&resolve(&merged.text, false), ours);
        assert_eq!(&resolve(&merged.text, true), theirs);
    }
    let filed = edited(&[("\"id\": \"c\"", "\"id\": \"c\", \"parent\": \"b\"")]);
    assert_eq!(merge(BASE, &deleted, &filed).conflicts.len(), 1);
    assert_eq!(merge(BASE, &filed, &deleted).conflicts.len(), 1);
}

#[test]
fn sound_sides_that_make_an_unsound_map_are_a_conflict() {
    let ours = edited(&[("\"id\": \"a\"", "\"id\": \"a\", \"parent\": \"b\"")]);
    let theirs = edited(&[("\"id\": \"b\"", "\"id\": \"b\", \"parent\": \"a\"")]);
    assert!(merge(BASE, &ours, &theirs).conflicts.has_errors());
}

#[test]
fn a_side_that_cannot_be_read_loses_no_text() {
    let ours = edited(&[("[1, 2, 3]", "[9, 2, 3]")]);
    let theirs = edited(&[("\"range\": 5", "\"range\" 5")]);
    let merged = merge(BASE, &ours, &theirs);
    let said = merged.conflicts.to_string();
    assert!(
        said.contains("theirs cannot be read at its line 10"),
        "{said}"
    );
    assert_eq!(
        [resolve(&merged.text, false), resolve(&merged.text, true)],
        [ours, theirs]
    );
}
