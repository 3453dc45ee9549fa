//! The allowlist: every fact that a report holds. Nothing that a user has named or typed is among them.

use dh_engine::Game;
use serde_json::{Value, json};

use super::journal;
use crate::editor::Editor;
use crate::exits::resume::record::{Record, State};

pub(super) fn report(editor: &mut Editor, game: &mut Game) -> Value {
    let mut tabs = Vec::new();
    crate::tabs::visit(editor, game, |_| true, |it, game| tabs.push(tab(it, game)));
    let mut changed = game.preferences.declarations();
    changed.retain(|it| game.preferences.is_changed(it));
    json!({
        "version": 1,
        "program": {
            "release": env!("CARGO_PKG_VERSION"),
            "debug": cfg!(debug_assertions),
            "system": std::env::consts::OS,
            "architecture": std::env::consts::ARCH,
            "threads": std::thread::available_parallelism().ok(),
        },
        "adapter": game.adapter(),
        "tabs": tabs,
        "changedPreferences": changed.iter().map(|it| it.key()).collect::<Vec<_>>(),
        "journal": journal::entries(),
        "lastCrash": editor.exits.resume.last_crash.as_ref().map(crash),
    })
}

fn tab(editor: &Editor, game: &Game) -> Value {
    let (scene, stats) = (game.scene(), game.view.stats());
    json!({
        "kind": if editor.map.is_prefab() { "prefab" } else { "map" },
        "front": editor.tabs.is_in_front(),
        "hasSource": editor.map.has_source(),
        "editing": game.is_editing(),
        "objects": scene.objects().count(),
        "triangles": stats.triangles,
        "drawCalls": stats.draw_calls,
        "unsaved": scene.unsaved_count(),
        "stale": editor.building.is_stale(),
        "building": editor.building.is_building(),
        "baking": editor.lighting.is_baking() || editor.reflections.is_busy(),
        "hosting": game.listener().is_some(),
        "joined": game.remote().is_some(),
        "colleagues": game.room().others().count(),
    })
}

fn crash(record: &Record) -> Value {
    json!({
        "release": record.program,
        "end": match record.state {
            State::Panicked => "panic",
            State::Interrupted => "interrupted",
            State::Running | State::Clean => "killed",
        },
        "time": record.updated / 1000,
        "place": record.panic.as_ref().map(|panic| &panic.place),
        "tabs": record.tabs.len(),
        "journal": record.journal,
    })
}
