//! What the editor makes of an extension that clashes with it. `example/` tests one that does not.

use std::sync::Arc;

use dh_compiler::{Progress, Workspace};
use dh_editor::extension::{Command, Context, Extension};
use dh_engine::{Client, Preferences};
use dh_world::Replica;
use halcyon::{Chord, Key};
use serde_json::{Value, json};

use crate::harness::{QUAY, Scratch};

macro_rules! command {
    ($type:ident, $name:literal, $shortcut:expr) => {
        struct $type;

        impl Command for $type {
            const NAME: &str = $name;
            const LABEL: &str = "Mine";
            const HELP: &str = "";
            const SHORTCUT: Option<Chord> = $shortcut;

            fn run(_: &mut Context) -> Result<(), String> {
                Ok(())
            }
        }
    };
}

command!(Saves, "game.saves", Some(Chord::ctrl(Key::S)));
command!(First, "game.first", Some(Chord::ctrl(Key::F9)));
command!(Second, "game.second", Some(Chord::ctrl(Key::F9)));
command!(Taken, "editor.save", None);
command!(Spaced, "my command", None);

/// Installing is for good, so it gets a thread of its own.
fn bindings_after(install: fn()) -> Value {
    let work = move || {
        install();
        let scratch = Scratch::with_map(QUAY);
        let workspace = Workspace::new(scratch.path("cache"), scratch.path(""));
        let source = workspace.locate("port:maps/quay").unwrap();
        let library = workspace.load(&source, &Progress::new()).unwrap().library;
        let replica = Replica::local(source.barcode.clone(), Arc::new(library)).unwrap();
        let client = Client::new(replica, Preferences::default());
        let mut client = client.with_module(dh_editor::plug(workspace, source));
        serde_json::from_str(&client.run("bindings").unwrap().unwrap()).unwrap()
    };
    std::thread::spawn(work).join().unwrap()
}

#[test]
fn a_bad_name_refuses_the_whole_extension() {
    let bindings = bindings_after(|| {
        let first = || Extension::new().command::<First>();
        let refusal = |extension: Extension| extension.install().unwrap_err();
        assert!(refusal(first().command::<Taken>()).contains("`editor.save` is taken"));
        assert!(refusal(first().command::<First>()).contains("`game.first` is taken"));
        assert!(refusal(first().command::<Spaced>()).contains("not `my command`"));
    });
    assert_eq!(bindings.get("game.first"), None);
}

#[test]
fn a_shortcut_that_is_taken_stays_with_its_holder() {
    let bindings = bindings_after(|| {
        let extension = Extension::new().command::<Saves>().command::<First>();
        extension.command::<Second>().install().unwrap();
    });
    let verbs = ["editor.save", "game.saves", "game.first", "game.second"];
    let chords = verbs.map(|verb| &bindings[verb]);
    assert_eq!(json!(chords), json!([["Ctrl+S"], [], ["Ctrl+F9"], []]));
}
