//! Console lines.

use dh_content::{Property, Value};
use dh_world::Edit;
use dh_world::line::{VERBS, parse, quote, split};

use crate::fixtures::*;
use crate::random::text;

#[test]
fn a_line_splits_into_words_strings_and_a_closing_value() {
    let check = |line: &str, words: &[&str]| assert_eq!(split(line).unwrap(), words);
    check("  a\tb  c\r", &["a", "b", "c"]);
    check("\u{feff}# a comment", &[]);
    check(r#"echo "a \"b\"; c" d#e"#, &["echo", "a \"b\"; c", "d#e"]);
    check("set tint [1, 0.5, 0]", &["set", "tint", "[1, 0.5, 0]"]);
    check(r#"map.set a "12""#, &["map.set", "a", "\"12\""]);
    assert!(split(r#"echo "open"#).is_err() && split(r#"echo "a"b"#).is_err());
}

#[test]
fn any_text_is_quoted_into_one_word() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..2000 {
        let word = text(&mut random);
        let line = format!("{0} {0}", quote(&word));
        assert_eq!(split(&line).unwrap(), [word.clone(), word]);
        assert_eq!(line.lines().count(), 1);
    }
}

#[test]
fn a_transform_leaves_the_omitted_groups_alone() {
    let mut scene = scene(yard());
    run(&mut scene, "scene.transform crate 0 0 0 1 2 3 4 5 6");
    let applied = run(&mut scene, "scene.transform crate 3.1 0.5 -2.25");
    assert_eq!(
        applied.edits[0].to_string(),
        "scene.transform crate 3.1 0.5 -2.25"
    );
    assert_near(
        object(&scene, "crate").properties().pose.scale,
        [4.0, 5.0, 6.0],
        0.0,
    );
}

#[test]
fn a_bare_word_is_text_and_a_quoted_number_stays_text() {
    let scene = scene(yard());
    let field = Property::Field("dh.light".into(), "mode".into());
    for (typed, value) in [
        ("baked", Value::from("baked")),
        ("\"12\"", "12".into()),
        ("12", 12.0.into()),
    ] {
        let edits = parse(&format!("scene.set lamp dh.light mode {typed}"), &scene);
        assert_eq!(edits, Ok(vec![Edit::set("lamp", field.clone(), value)]));
    }
}

#[test]
fn a_wrong_line_says_what_is_wrong() {
    let scene = scene(yard());
    for verb in VERBS {
        let usage = format!("usage: {} {}", verb.name, verb.usage);
        let surplus = if verb.usage.is_empty() { " 1" } else { "" };
        let line = format!("{}{surplus}", verb.name);
        assert_eq!(parse(&line, &scene), Err(usage.trim_end().to_owned()));
    }
    for (line, words) in [
        ("scene.transform crate 1 2 3 4", "usage"),
        (
            "scene.transform crate 1 NaN 3",
            "`NaN` is not a finite number",
        ),
        ("scene.transform crate 1 1e39 3", "finite"),
        ("scene.delete crat", "did you mean `crate`"),
        ("scene.set lamp dh.light color [1, 2", "not JSON"),
    ] {
        let message = parse(line, &scene).unwrap_err();
        assert!(message.contains(words), "{line}: {message}");
    }
}

#[test]
fn an_inserted_record_is_spelled_as_a_map_spells_it() {
    let mut scene = scene(yard());
    let line = r#"scene.insert crate {"$type": "boxBrush", "id": "step", "position": [1, 2, 3], "size": [4, 1, 1]}"#;
    let applied = run(&mut scene, line);
    let position = object(&scene, "step").properties().pose.position;
    assert_near(position, [1.0, 2.0, 3.0], 0.0);
    let printed = applied.edits[0].to_string();
    assert!(printed.contains(r#""boxBrush""#), "{printed}");
    assert_eq!(parse(&printed, &scene), Ok(applied.edits));
}
