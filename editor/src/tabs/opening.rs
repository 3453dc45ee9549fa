//! Opening a tab: finding its file, loading it on another thread, and the first look at it.

use std::sync::Arc;

use dh_compiler::{MapSource, Progress, Workspace};
use dh_content::{Diagnostic, Diagnostics};
use dh_engine::{Game, Module, Notice};
use dh_world::Replica;
use glam::Vec3;
use halcyon::Ui;

use super::{Hidden, STAGE_OFFSET, Tab, TabId};
use crate::building::{Task, announce_repairs, loading_box};
use crate::editor::Editor;
use crate::maps::Destination;
use crate::open_map::is_prefab;

/// From a prefab to the eye that first sees it: above, and on the sun's side.
const FIRST_LOOK: Vec3 = Vec3::new(0.5, 0.42, 0.76);

pub(super) struct Opening {
    source: MapSource,
    progress: Progress,
    /// It starts on the next frame.
    task: Option<Task<Result<Loaded, Diagnostics>>>,
}

struct Loaded {
    replica: Replica,
    warnings: Diagnostics,
    repairs: Diagnostics,
}

/// Opens a map or a prefab in a tab of its own, or brings the tab that has it to the front.
pub(crate) fn open(editor: &mut Editor, source: MapSource) -> Result<(), String> {
    super::begin(editor);
    if editor.tabs.opening.is_some() {
        return Err("another tab is opening".to_owned());
    }
    editor.maps.put_boxes_away();
    match editor.tabs.list.iter().find(|tab| tab.holds(&source)) {
        Some(tab) => editor.tabs.wanted = Some(tab.id),
        None => {
            editor.tabs.opening = Some(Opening {
                source,
                progress: Progress::new(),
                task: None,
            });
        }
    }
    Ok(())
}

/// The same, for a path or a barcode.
pub(crate) fn open_named(editor: &mut Editor, name: &str) -> Result<(), String> {
    let source = locate(editor, name, ["", ".dh-obj", ".dh-avatar"])?;
    open(editor, source)
}

/// Brings to the front the tab that has this path or barcode, if one has.
pub(crate) fn return_to(editor: &mut Editor, name: &str) {
    if let Ok(source) = locate(editor, name, [""]) {
        let tab = editor.tabs.list.iter().find(|tab| tab.holds(&source));
        editor.tabs.wanted = tab.map(|tab| tab.id);
    }
}

/// Finds `name` with the first of these endings that names a file, beside the front tab's map or
/// else beside another's.
pub(super) fn locate<const N: usize>(
    editor: &Editor,
    name: &str,
    endings: [&str; N],
) -> Result<MapSource, String> {
    let (workspace, front) = (&editor.map.workspace, &editor.map.source);
    let find = |ending, open| workspace.locate_beside(&format!("{name}{ending}"), Some(open));
    let others = editor.tabs.list.iter().filter(|tab| tab.hidden.is_some());
    let mut open = std::iter::once(front).chain(others.map(|tab| &tab.source));
    let found = open.find_map(|open| endings.iter().find_map(|&ending| find(ending, open).ok()));
    (found.map_or_else(|| find("", front), Ok)).map_err(|problems| problems.to_string())
}

/// Opens in a tab what must not take the front one's place: a prefab, a map that another tab has,
/// and any map while a prefab's tab is in front. Says whether it did.
pub(crate) fn divert(editor: &mut Editor, destination: &Destination) -> Result<bool, String> {
    let source = match destination {
        Destination::Listed { map, .. } => map.clone(),
        Destination::Named(name) => match locate(editor, name, [""]) {
            Ok(source) => source,
            Err(_) => return Ok(false),
        },
        Destination::New { .. } | Destination::Room(_) => return Ok(false),
    };
    let tabs = &editor.tabs;
    let is_elsewhere = (tabs.list.iter()).any(|tab| tab.hidden.is_some() && tab.holds(&source));
    let is_staged = tabs.front > 0 && editor.map.is_prefab();
    if is_elsewhere || is_staged || is_prefab(&source.barcode) {
        return open(editor, source).map(|()| true);
    }
    Ok(false)
}

/// Brings in the tab that has loaded, and goes on with those whose edits a crash has left behind.
pub(super) fn follow(ui: &mut Ui, editor: &mut Editor, game: &mut Game) {
    let Some(opening) = &editor.tabs.opening else {
        return reopen_lost(ui, editor, game);
    };
    let Some(result) = opening.task.as_ref().and_then(Task::poll) else {
        return;
    };
    let Opening {
        source, progress, ..
    } = editor.tabs.opening.take().expect("it was just polled");
    let stopped = |cause| Err(Diagnostic::error(source.address(), cause).into());
    match result.unwrap_or_else(stopped) {
        _ if progress.is_canceled() => {}
        Ok(loaded) => {
            game.console.add_diagnostics(&loaded.warnings);
            announce_repairs(game, &loaded.repairs);
            add(editor, game, source, loaded.replica);
        }
        Err(problems) => game.refuse_build(&problems, true),
    }
}

fn reopen_lost(ui: &mut Ui, editor: &mut Editor, game: &mut Game) {
    editor.tabs.lost.append(&mut editor.recovery.lost_tabs);
    // A resume opens them itself, in their order.
    if editor.exits.resume.is_reopening() {
        editor.tabs.lost.clear();
    }
    // Each tab's offer is answered before the next tab opens.
    if editor.tabs.lost.is_empty() || editor.is_asking() {
        return;
    }
    ui.request_frame();
    if editor.recovery.is_looking() {
        return;
    }
    if let Some(file) = editor.tabs.lost.pop()
        && let Err(why) = open_named(editor, &file)
    {
        let message = format!("a tab with unsaved edits cannot be opened again: {why}");
        game.notify(Notice::Warning, message);
    }
}

/// Starts the load that is wanted, and shows its card.
pub(super) fn show(ui: &mut Ui, editor: &mut Editor) {
    let Some(opening) = &mut editor.tabs.opening else {
        return;
    };
    if opening.task.is_none() {
        let (workspace, source) = (editor.map.workspace.clone(), opening.source.clone());
        let progress = opening.progress.clone();
        let load = move || load(&workspace, &source, &progress);
        opening.task = Some(Task::start(ui.waker(), load));
    }
    if loading_box(ui, opening.source.barcode.as_str()) {
        opening.progress.cancel();
    }
}

/// It builds what is stale, since a tab is opened to edit the file as it is now.
fn load(
    workspace: &Workspace,
    source: &MapSource,
    progress: &Progress,
) -> Result<Loaded, Diagnostics> {
    let built = workspace.open(source, progress)?;
    let replica = Replica::local(source.barcode.clone(), Arc::new(built.library));
    Ok(Loaded {
        replica: replica.map_err(|cause| Diagnostic::error(source.address(), cause))?,
        warnings: built.warnings,
        repairs: built.repairs,
    })
}

fn add(editor: &mut Editor, game: &mut Game, source: MapSource, replica: Replica) {
    super::put_down(editor, game);
    let session = game.open_session(replica);
    let mut new = Box::new(editor.beside(game, source.clone()));
    let tabs = &mut editor.tabs;
    let mut tab = Tab::new(TabId(tabs.tick()), source.clone());
    if is_prefab(&source.barcode) {
        tab.opener = Some(tabs.list[tabs.front].id);
        face_the_stage(&mut new, game);
    } else {
        editor.maps = std::mem::take(&mut editor.maps).switched();
    }
    let index = tabs.list.len();
    tabs.list.push(tab);
    tabs.assign(index, source);
    let other = Hidden {
        editor: new,
        session,
    };
    super::trade(editor, other, index);
    super::hidden::take_stock(editor, game, index);
}

fn face_the_stage(editor: &mut Editor, game: &mut Game) {
    let boxes = game.scene().objects().filter_map(|(_, it)| it.bounds());
    let bounds = boxes.reduce(|all, one| all.union(&one));
    let (target, size) = bounds.map_or((Vec3::ZERO, 0.0), |it| (it.center(), it.size().length()));
    let distance = (1.2 * size).max(game.preferences.number(&STAGE_OFFSET));
    let eye = target + FIRST_LOOK.normalize() * distance;
    editor.viewport.navigation.start_at(eye, target);
    game.view.camera = editor.viewport.navigation.camera.camera();
    editor.selection = crate::selection::Selection::root();
}
