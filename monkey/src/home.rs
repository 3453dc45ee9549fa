//! The starting files, and the way back to them that keeps a long run's map from growing for ever.

use std::path::Path;
use std::time::{Duration, Instant};
use std::{fs, io};

use dh_compiler::Progress;
use halcyon::{Event, Key, Modifiers, Role};

use crate::desk::{Desk, SIZE};
use crate::fault::Checked;
use crate::reopening::Contents;

pub(crate) const MAPS: [&str; 4] = [
    "park:maps/yard.dh-map",
    "park:maps/yard.dh-map",
    "park:maps/vale.dh-map",
    "park:maps/annex.dh-map",
];

macro_rules! own {
    ($path:literal) => {
        ($path, include_bytes!(concat!("../park/", $path)))
    };
}

pub(crate) const FILES: &[(&str, &[u8])] = &[
    own!("pallet.dh"),
    own!("maps/yard.dh-map"),
    own!("maps/vale.dh-map"),
    own!("maps/annex.dh-map"),
    own!("materials/stone.dh-mat"),
    own!("materials/hedge.dh-mat"),
    own!("models/shed.gltf"),
    own!("objects/cart.dh-obj"),
    (
        "textures/leaves.png",
        include_bytes!("../../editor/sample/textures/leaves.png"),
    ),
];

/// How long the editor may take to get there.
const PATIENCE: Duration = Duration::from_secs(90);
/// How long it is left alone before the next try.
const PAUSE: Duration = Duration::from_secs(3);

/// Puts the workspace back as a checkout would.
pub(crate) fn lay_out(workspace: &Path) -> io::Result<()> {
    let pallet = workspace.join("park");
    let is_ours = |file: &Path| FILES.iter().any(|(path, _)| pallet.join(path) == file);
    let entries = walkdir::WalkDir::new(workspace).contents_first(true);
    for entry in entries.into_iter().flatten() {
        // A folder that is in use stays, and a file may have gone by itself.
        if entry.file_type().is_dir() {
            fs::remove_dir(entry.path()).ok();
        } else if !is_ours(entry.path()) {
            fs::remove_file(entry.path()).ok();
        }
    }
    for (path, bytes) in FILES {
        let file = pallet.join(path);
        fs::create_dir_all(file.parent().unwrap_or(&pallet))?;
        if !fs::read(&file).is_ok_and(|found| found == *bytes) {
            fs::write(file, bytes)?;
        }
    }
    Ok(())
}

/// Drops all work, and takes the same session to one of the starting maps.
pub(crate) fn go(desk: &mut Desk) -> Checked {
    let (map, stays) = (desk.pick(&MAPS), desk.random.bool());
    desk.trail.add(map);
    desk.window = None;
    desk.host.resize(SIZE, 1.0);
    desk.queue(Event::WindowFocus(false));
    desk.queue(Event::WindowFocus(true));
    desk.hold(Modifiers::NONE);
    let preferences = &mut desk.game().preferences;
    for declaration in preferences.declarations() {
        preferences.reset(&declaration);
    }
    desk.frames(2)?;

    let began = Instant::now();
    // Work that was under way may land after a Discard, so each try starts from a clean tab again.
    while !(tidy(desk)? && arrive(desk, map, stays)?) {
        must_be_patient(desk, began)?;
    }
    desk.ask("editor.resetLayout");
    desk.ask("editor.tool none");
    desk.ask("camera.look 6 6 9 0 0.5 0");
    desk.frames(3)
}

/// Takes a step towards one clean tab with nothing over it, and says whether that is reached.
fn tidy(desk: &mut Desk) -> Checked<bool> {
    for line in ["lightmap.cancel", "reflection.cancel", "room.stopHosting"] {
        desk.ask(line);
    }
    let tabs = desk.ask("tab.list");
    let others = tabs.as_array().and_then(|tabs| tabs[1..].last());
    if is_covered(desk) {
        desk.press(Key::Escape)?;
    } else if !desk.game().is_editing() {
        desk.ask("editor");
    } else if desk.ask("editor.playState")["playing"] == true {
        desk.ask("editor.play");
    } else if let Some(tab) = others.filter(|tab| tab["front"] == false) {
        desk.ask(&format!("tab.switch {}", tab["id"]));
    } else if desk.game().scene().unsaved_count() > 0 {
        desk.ask("scene.discard");
    } else if others.is_some() {
        desk.ask("tab.close");
    } else {
        return Ok(true);
    }
    (0..3).try_for_each(|_| desk.idle())?;
    Ok(false)
}

fn is_covered(desk: &mut Desk) -> bool {
    let is_dialog = |role| matches!(role, Role::Dialog | Role::Menu);
    desk.game().is_paused() || desk.ui().widgets().any(|widget| is_dialog(widget.role))
}

/// Opening a map starts much of the editor afresh, which would hide a leak. So it often stays and reloads.
fn arrive(desk: &mut Desk, map: &str, stays: bool) -> Checked<bool> {
    lay_out(desk.workspace.default_workspace())?;
    let source = desk.workspace.locate(map)?;
    let wanted = Contents::on_disk(desk, &source)?;
    let (scene, switches) = (desk.game().scene().clone(), desk.game().switches());
    let reloads = stays && *scene.barcode() == source.barcode && scene.spawn_records().is_empty();
    if reloads {
        desk.ask("editor.reload");
    } else {
        desk.workspace.load(&source, &Progress::new())?;
        desk.ask(&format!("editor.open {map}"));
    }
    let began = Instant::now();
    while began.elapsed() < PAUSE {
        desk.idle()?;
        let game = desk.game();
        let is_another = !std::sync::Arc::ptr_eq(game.scene().library(), scene.library());
        let has_come = game.switches() != switches || (reloads && is_another);
        if has_come && Contents::of(game.scene()) == wanted {
            return Ok(true);
        }
    }
    Ok(reloads && Contents::of(desk.game().scene()) == wanted)
}

fn must_be_patient(desk: &Desk, began: Instant) -> Checked {
    if began.elapsed() < PATIENCE {
        return Ok(());
    }
    let labels = desk.ui().widgets().rev().take(20).map(|it| it.label);
    let labels: Vec<&str> = labels.collect();
    Err(format!("the editor cannot be brought back to a map; on top are {labels:?}").into())
}
