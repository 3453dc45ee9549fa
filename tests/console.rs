//! `dh run`: what it prints, what it refuses, and the preferences that it reaches.

use std::fs;

use crate::harness::{QUAY, Scratch};

#[test]
fn a_refused_line_is_reported_by_number_and_ends_the_run() {
    let scratch = Scratch::with_map(QUAY);
    let script = "# a comment\necho one\nscene.transfrom bale 1 2 3\necho two\n";
    let done = scratch.script(script, &[]);
    assert_eq!((done.status, done.out.as_str()), (1, "\"one\"\n"));
    assert!(
        done.said.contains("script.txt(3): ") && done.said.contains("`scene.transform`"),
        "{done:?}"
    );
    let done = scratch.script(script, &["--keep-going"]);
    assert_eq!((done.status, done.out.as_str()), (1, "\"one\"\n\"two\"\n"));
}

#[test]
fn bad_lines_are_refused_and_change_nothing() {
    let lines = [
        "scene.transform bale 1 2",
        "scene.transform bale NaN 0 0",
        "scene.transform nobody 1 2 3",
        "scene.set lamp dh.light intensity \"bright\"",
        "scene.pick 0 0 0 0 0 0",
        "editor.save now",
        "editor.select bale nobody",
        "set client.editor.flySpeed fast",
        "get client.editor.flySped",
        "input.key ctrl+nothing",
        "input.move 1e99 0",
        "ui.click Nothing",
        "wait -1",
        "echo \"unclosed",
    ];
    let scratch = Scratch::with_map(QUAY);
    let done = scratch.script(
        format!("editor\n{}\neditor.pending\n", lines.join("\n")),
        &["--keep-going"],
    );
    assert_eq!((done.status, done.out.as_str()), (1, "[]\n"));
    for (index, line) in lines.iter().enumerate() {
        assert!(
            done.said.contains(&format!("script.txt({}): ", index + 2)),
            "`{line}` got through: {}",
            done.said
        );
    }
}

#[test]
fn a_script_reads_alike_however_it_was_saved() {
    let scratch = Scratch::with_map(QUAY);
    let text = "\u{feff}scene.rename bale \"Bälle 門\"\r\n\r\necho \"Bälle 門\"";
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &utf16] {
        let done = scratch.script(bytes, &[]);
        assert_eq!(
            (done.status, done.out.as_str()),
            (0, "\"Bälle 門\"\n"),
            "{done:?}"
        );
    }
}

#[test]
fn preferences_are_clamped_and_kept_with_the_keys_of_other_builds() {
    let scratch = Scratch::with_map(QUAY);
    scratch.write(
        "home/preferences.json",
        "{ \"client.future\": [1], // mine\n }",
    );
    scratch.script(
        "set client.editor.gizmo.sizePx 9000\nset client.editor.handleSpace sideways",
        &[],
    );
    let done = scratch.script(
        "get client.editor.gizmo.sizePx\nget client.editor.handleSpace",
        &[],
    );
    assert_eq!(done.out, "400\n\"global\"\n");
    assert!(
        fs::read_to_string(scratch.path("home/preferences.json"))
            .unwrap()
            .contains("client.future")
    );
}

#[test]
fn a_damaged_preferences_file_is_set_aside() {
    let scratch = Scratch::with_map(QUAY);
    scratch.write("home/preferences.json", "{ \"client.fov\": ");
    let done = scratch.script("set client.fov 70", &[]);
    assert!(
        done.status == 0 && done.said.contains("preferences.json"),
        "{done:?}"
    );
    assert_eq!(
        fs::read_to_string(scratch.path("home/preferences.damaged-1.json")).unwrap(),
        "{ \"client.fov\": "
    );
}
