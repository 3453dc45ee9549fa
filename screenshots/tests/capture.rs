//! The capture tool, on timelines of its own.

use std::fs;
use std::path::Path;
use std::process::Command;

fn capture(folder: &Path, timeline: &str, options: &[&str]) -> (bool, String) {
    fs::write(folder.join("try.timeline"), timeline).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_dh-capture"));
    command
        .arg("--folder")
        .arg(folder)
        .arg("--out")
        .arg(folder.join("out"))
        .args(options);
    let output = command.output().unwrap();
    (
        output.status.success(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

#[test]
fn a_kept_picture_holds_until_what_is_drawn_changes() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    let timeline = "open gallery 500 360\nframe first\nui.click Windows\nwait 1\nkeep desk\n";
    assert!(
        !capture(folder, timeline, &["--check"]).0,
        "nothing is kept yet"
    );
    assert!(capture(folder, timeline, &[]).0);
    assert!(
        folder.join("out/try/first.png").exists()
            && folder.join("out/try/contact-sheet.png").exists()
    );
    assert!(!folder.join("first.png").exists());
    let kept = fs::read(folder.join("desk.png")).unwrap();
    assert_eq!(
        capture(folder, timeline, &["try", "--check"]),
        (true, String::new())
    );

    let (holds, said) = capture(
        folder,
        &timeline.replace("wait 1", "ui.click Options…\nwait 1"),
        &["--check"],
    );
    assert!(!holds && said.contains("pixels differ"), "{said}");
    assert!(folder.join("out/try/desk.difference.png").exists());
    assert_eq!(fs::read(folder.join("desk.png")).unwrap(), kept);
}

#[test]
fn a_bad_line_is_named() {
    let scratch = tempfile::tempdir().unwrap();
    let (played, said) = capture(
        scratch.path(),
        "# first\nopen gallery 200 200\nui.clik Windows\n",
        &[],
    );
    assert!(
        !played && said.contains("try.timeline(3): ") && said.contains("`ui.click`"),
        "{said}"
    );
}

const YARD: &str = r#"
write town/pallet.dh "{ \"id\": \"town\" }"
write town/maps/yard.dh-map "{ \"$type\": \"dh.map\", \"objects\": [{ \"$type\": \"folder\", \"id\": \"old\" }] }"
open town:maps/yard 400 300 --ask
editor
"#;

#[test]
fn a_timeline_changes_files_restarts_and_catches_what_passes() {
    let scratch = tempfile::tempdir().unwrap();
    let lines = r#"
scene.rename old Kept
wait 4
restart
wait 0.5
ui.click Resume
wait 0.5
ui.click Restore
scene.get Kept
editor.save
replace town/maps/yard.dh-map Kept Theirs
refused "scene.get Theirs"
during progress "Building town" "input.key ctrl+b"
scene.get Theirs
"#;
    let (played, said) = capture(scratch.path(), &format!("{YARD}{lines}"), &[]);
    assert!(played, "{said}");
    assert!(scratch.path().join("out/try/progress.png").exists());
}

#[test]
fn a_line_that_does_not_do_what_it_says_is_refused() {
    let scratch = tempfile::tempdir().unwrap();
    for (line, reason) in [
        ("write ../outside text", "not a path inside"),
        ("replace town/pallet.dh city village", "0 times"),
        ("replace town/pallet.dh town", "usage: replace FILE OLD NEW"),
        ("refused \"wait 0\"", "was not refused"),
        ("during never Nothing \"wait 0\"", "no frame showed"),
    ] {
        let (played, said) = capture(scratch.path(), &format!("{YARD}{line}"), &[]);
        assert!(!played && said.contains(reason), "{said}");
    }
}
