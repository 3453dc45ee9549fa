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
