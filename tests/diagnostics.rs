//! The report for a bug report: what it holds, and all that it must not.

use std::fs;

use serde_json::{Value, json};

use crate::exits::{panic_in, port};
use crate::harness::{QUAY, Session};

#[test]
fn a_report_holds_the_facts_and_no_secret_name_or_path() {
    let scratch = port();
    panic_in(&scratch);
    let mut command = scratch.dh();
    command.envs([
        ("API_TOKEN", "hunter2"),
        ("USER", "hunter2"),
        ("LOGNAME", "hunter2"),
    ]);
    let options = ["--ask", "--keep-going", "--size", "800x450"];
    let mut session = Session::start_as(command, &scratch, &scratch.map(), &options);
    session.run("ui.click \"Just Open quay\"\neditor\nui.click Discard\nui.click Later");
    session.run("tab.switch quay\nset client.dev.coreSourceDir /home/hunter2\ncapture seen.png");
    let invites: Value = session.ask("room.host");
    session.run("scene.rename post hunter2\neditor.save\nscene.rename lid hunter2");
    scratch.write(
        "port/maps/quay.dh-map",
        QUAY.replace("[30, 1, 30]", "\"hunter2\""),
    );
    session.run("editor.build\nui.click Help\nui.click \"Export Diagnostics\"");
    assert!(session.shows("Diagnostics exported") && session.said().contains("hunter2"));

    let text = fs::read_to_string(scratch.path("home/cache/dh-diagnostics.json")).unwrap();
    let root = scratch.path("");
    let home = root.file_name().unwrap().to_str().unwrap();
    let invite = invites["admin"].as_str().unwrap();
    let pieces = invite
        .split(|it: char| !it.is_alphanumeric())
        .filter(|it| it.len() > 8);
    for secret in pieces.chain([
        "hunter2",
        home,
        "quay",
        "yard",
        "port:",
        "bale",
        "127.0.0.1",
    ]) {
        assert!(!text.contains(secret), "{secret} is in {text}");
    }
    let report: Value = serde_json::from_str(&text).unwrap();
    assert_eq!(session.ask::<Value>("editor.diagnostics"), report);
    assert_eq!(report["program"]["release"], env!("CARGO_PKG_VERSION"));
    assert!(report["adapter"].is_string());
    let (tab, crash) = (&report["tabs"][0], &report["lastCrash"]);
    assert_eq!(json!([tab["unsaved"], tab["hosting"]]), json!([1, true]));
    assert!(crash["end"] == "panic" && crash["place"].as_str().unwrap().starts_with("exits.rs:"));
    let journal = report["journal"].as_array().unwrap().iter();
    let journal: Vec<Value> = journal
        .map(|it| json!([it["work"], it["outcome"]]))
        .collect();
    assert!(
        journal.ends_with(&[json!(["save", "done"]), json!(["build", "failed"])]),
        "{text}"
    );
}

#[test]
fn the_journal_keeps_the_last_sixty_four_and_a_script_gets_no_box() {
    let scratch = port();
    let mut session = scratch.play();
    for step in 0..66 {
        session.run(&format!("scene.transform post {step} 0 0\neditor.save"));
    }
    let report: Value = session.ask("editor.diagnostics");
    assert_eq!(report["journal"].as_array().unwrap().len(), 64);
    assert!(report["lastCrash"].is_null() && report["adapter"].is_null());
    session.run("editor.exportDiagnostics");
    assert!(
        !session.shows("Diagnostics exported") && session.said().contains("dh-diagnostics.json")
    );
}
