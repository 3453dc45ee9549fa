//! The bar's word for the map's state in git.

use std::fs;
use std::process::Command;

use crate::harness::{QUAY, Scratch, Session};

/// Runs git in the pallet's folder, and says whether it succeeded.
fn attempt(scratch: &Scratch, arguments: &[&str]) -> bool {
    let mut git = Command::new("git");
    git.args(["-c", "user.name=test", "-c", "user.email=test@example.org"])
        .args(arguments)
        .env("GIT_CONFIG_GLOBAL", scratch.path("no settings"))
        .env("GIT_CONFIG_NOSYSTEM", "1")
        .current_dir(scratch.path("port"));
    git.output().expect("git is installed").status.success()
}

#[track_caller]
pub(crate) fn run(scratch: &Scratch, arguments: &[&str]) {
    assert!(attempt(scratch, arguments), "git {arguments:?}");
}

fn committed() -> Scratch {
    let scratch = Scratch::with_map(QUAY);
    run(&scratch, &["init"]);
    run(&scratch, &["add", "."]);
    run(&scratch, &["commit", "-m", "Add the quay"]);
    scratch
}

fn shown(session: &mut Session) -> Option<String> {
    let mut widgets = session.widgets().into_iter();
    widgets.find(|it| it.label == "Git").map(|it| it.value)
}

fn state(scratch: &Scratch) -> Option<String> {
    shown(&mut scratch.edit_with(&["--ask"]))
}

#[test]
fn the_bar_names_each_state() {
    let scratch = Scratch::with_map(QUAY);
    assert_eq!(state(&scratch), None);
    run(&scratch, &["init"]);
    assert_eq!(state(&scratch).unwrap(), "untracked");
    scratch.write("port/.gitignore", "maps/");
    assert_eq!(state(&scratch).unwrap(), "ignored");
    run(&scratch, &["add", "--force", "."]);
    assert_eq!(state(&scratch).unwrap(), "staged");
    run(&scratch, &["commit", "-m", "Add the quay"]);
    assert_eq!(state(&scratch).unwrap(), "clean");

    for (branch, name) in [
        (&["checkout", "-b", "other"][..], "Wool"),
        (&["checkout", "-"], "Hay"),
    ] {
        run(&scratch, branch);
        fs::write(scratch.map(), QUAY.replace("Bale", name)).unwrap();
        run(&scratch, &["commit", "-am", name]);
    }
    assert!(!attempt(&scratch, &["merge", "other"]));
    fs::write(scratch.map(), QUAY).unwrap();
    assert_eq!(state(&scratch).unwrap(), "conflicted");
}

#[test]
fn a_save_shows_at_once_and_the_repository_is_not_written() {
    let scratch = committed();
    // With a new time on the file, a plain `git status` would rewrite the index.
    let map = fs::File::options().write(true).open(scratch.map()).unwrap();
    map.set_modified(std::time::UNIX_EPOCH).unwrap();
    let index = || fs::read(scratch.path("port/.git/index")).unwrap();
    let before = index();
    let mut session = scratch.edit_with(&["--ask"]);
    assert_eq!(shown(&mut session).unwrap(), "clean");
    session.run("scene.transform post 1 1 1\neditor.save");
    assert_eq!(shown(&mut session).unwrap(), "modified");
    assert_eq!(index(), before);
}

#[test]
fn a_name_is_no_pattern_and_no_option() {
    let scratch = Scratch::with_map(QUAY);
    scratch.write("port/maps/-[a].dh-map", QUAY);
    run(&scratch, &["init"]);
    run(&scratch, &["add", "."]);
    run(&scratch, &["commit", "-m", "Add two maps"]);
    scratch.write("port/maps/-a.dh-map", QUAY);
    let mut session = Session::start(&scratch, &scratch.path("port/maps/-[a].dh-map"), &["--ask"]);
    session.run("editor");
    assert_eq!(shown(&mut session).unwrap(), "clean");
}

#[test]
fn without_git_nothing_is_shown_or_said() {
    let scratch = committed();
    scratch.write("script.txt", "editor\nui.tree");
    let mut command = scratch.dh();
    command
        .args(["run", "--ask"])
        .arg(scratch.map())
        .arg("script.txt");
    let output = command.env("PATH", scratch.path("port")).output().unwrap();
    let done = crate::harness::Finished::from(output);
    assert!(done.out.contains("\"File\"") && !done.out.contains("\"Git\""));
    assert_eq!((done.status, done.said.contains("git")), (0, false));
}

#[test]
fn a_file_that_cannot_be_saved_says_so_before_it_is_edited() {
    for scratch in [committed(), Scratch::with_map(QUAY)] {
        let mut permissions = fs::metadata(scratch.map()).unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(scratch.map(), permissions).unwrap();
        assert_eq!(state(&scratch).unwrap(), "read-only");
    }
}
