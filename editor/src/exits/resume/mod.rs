//! Keeps a record of what is open, and after a bad end offers to open that again or to start safely.

mod offer;
mod panics;
pub(crate) mod record;
mod reopening;

use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};

use dh_compiler::MapSource;
use dh_engine::{Arguments, Game, Notice, Outcome, Verb};
use dh_world::Request;
use halcyon::Ui;
use rustc_hash::FxHasher;

use crate::actions::{Action, Obstacle};
use crate::diagnostics::journal;
use crate::editor::Editor;
use crate::features::Feature;
use crate::open_map::OpenMap;
use crate::{panels, tabs};
use offer::{Answer, Offer};
use record::{Ended, Place, Record, Scribe, State};
use reopening::Reopening;

/// Seconds from a move of the camera to the record that holds it.
const DELAY: f64 = 3.0;

pub(crate) const FEATURE: Feature = Feature {
    actions: &[&RESUME],
    verbs: &[OFFER],
    ..Feature::EMPTY
};

pub(crate) const RESUME: Action = Action {
    verb: "editor.resume",
    label: "Resume After a Crash…",
    help: "Offers again the last session that did not end well.",
    obstacle: |editor, _| {
        let crash = editor.exits.resume.last_crash.as_ref();
        let is_none = !crash.is_some_and(Record::can_be_resumed);
        is_none.then_some(Obstacle::Refused("No earlier session ended badly"))
    },
    run: |editor, _| editor.exits.resume.is_wanted = true,
    ..Action::PLAIN
};

const OFFER: Verb<crate::verbs::Run> = Verb {
    name: "editor.offerResume",
    usage: "[MAP]",
    help: "Offers a session that has newly ended badly, as a start does. MAP opens if that is skipped.",
    run: offer_at_start,
};

#[derive(Default)]
pub(crate) struct Resume {
    has_looked: bool,
    /// Whether the user has asked for the offer again.
    is_wanted: bool,
    withheld: Option<String>,
    offer: Option<Offer>,
    /// Whether that came up at the start.
    holds_back: bool,
    /// With the session that it reopens, which is offered again if this one dies meanwhile.
    reopening: Option<(Reopening, Option<Ended>)>,
    /// The newest of the sessions that had ended badly when this one began.
    pub last_crash: Option<Record>,
    /// It is begun once nothing is being offered or reopened.
    own: Option<Own>,
}

struct Own {
    scribe: Option<Scribe>,
    /// The prints of what it was last given.
    written: Option<(u64, u64)>,
    due: Option<f64>,
}

impl Resume {
    pub(crate) fn is_asking(&self) -> bool {
        self.offer.is_some()
    }

    /// Whether the editor's windows stay shut for now, since one of them may be what crashed.
    pub(crate) fn holds_back(&self) -> bool {
        self.holds_back
    }

    pub(crate) fn is_reopening(&self) -> bool {
        matches!(self.reopening, Some((_, Some(_))))
    }

    /// Whether what is open is not yet what the user has chosen.
    pub(crate) fn is_under_way(&self) -> bool {
        self.offer.is_some() || self.reopening.is_some()
    }

    pub(super) fn is_busy(&self, is_asked: bool) -> bool {
        let scribe = self.own.as_ref().and_then(|own| own.scribe.as_ref());
        (self.reopening.is_some() && !is_asked)
            || self.is_wanted
            || scribe.is_some_and(Scribe::is_busy)
    }
}

/// Whether a session that has yet to be offered crashed with this map open. `recovery` is the folder
/// in [`Options`](crate::Options). The command line then starts elsewhere, and runs `editor.offerResume MAP`.
pub(crate) fn has_crashed_with(recovery: &Path, map: &MapSource) -> bool {
    let (address, ended) = (map.address(), Ended::all(recovery, None));
    let has_it = |record: &Record| record.tabs.iter().any(|tab| tab.map == address);
    let newest = ended.iter().find(|it| is_new(it));
    newest.is_some_and(|it| it.record.state != State::Interrupted && has_it(&it.record))
}

/// For plain play, which has no editor yet to make the offer. It looks once, and takes the folder.
pub(crate) fn look_from_play(recovery: &mut Option<PathBuf>, game: &mut Game) {
    if let Some(folder) = recovery.take().filter(|_| !game.is_scripted())
        && Ended::all(&folder, None).iter().any(is_new)
    {
        game.queue_line(OFFER.name);
    }
}

fn is_new(session: &Ended) -> bool {
    session.record.can_be_resumed() && !session.record.offered
}

fn offer_at_start(editor: &mut Editor, _: &mut Game, arguments: &mut Arguments) -> Outcome {
    let resume = &mut editor.exits.resume;
    if !resume.is_under_way() {
        let map = (!arguments.is_empty()).then(|| arguments.word().map(str::to_owned));
        (resume.withheld, resume.has_looked) = (map.transpose()?, false);
    }
    Ok(None)
}

/// What opens a tab's map again, whatever the preferences then say.
fn address(map: &OpenMap) -> String {
    match map.is_in_checkout() {
        true => map.source.barcode.to_string(),
        false => map.source.address(),
    }
}

pub(super) fn begin_frame(editor: &mut Editor, game: &mut Game) {
    let resume = &mut editor.exits.resume;
    let is_wanted = std::mem::take(&mut resume.is_wanted);
    let is_start = !std::mem::replace(&mut resume.has_looked, true);
    let is_due = (is_start || is_wanted) && !game.is_scripted() && !resume.is_under_way();
    let Some(folder) = editor.recovery.folder().filter(|_| is_due) else {
        return;
    };
    panics::listen();
    let ended = Ended::all(folder, Some(&mut |it| game.notify(Notice::Warning, it)));
    let crash = ended.iter().find(|it| it.record.state != State::Clean);
    resume.last_crash = crash.map(|it| it.record.clone());
    // Somebody who has come to join a room is not led out of it.
    let is_due = |it: &Ended| match is_wanted {
        true => it.record.can_be_resumed(),
        false => is_new(it) && game.remote().is_none(),
    };
    let (session, withheld) = (ended.into_iter().find(is_due), resume.withheld.take());
    let Some(session) = session else {
        // Another program has made the offer meanwhile.
        resume.reopening = withheld.map(|map| (Reopening::of_map(map), None));
        return;
    };
    let mut offer = Offer::new(session, &editor.map, &editor.recovery);
    offer.withheld = withheld.map(|map| {
        let source = editor.map.workspace.locate(&map);
        let name = source.as_ref().map_or(&*map, |it| it.barcode.name());
        let label = format!("Just Open {name}");
        (map, label)
    });
    (resume.offer, resume.holds_back) = (Some(offer), is_start);
}

pub(super) fn end_frame(ui: &mut Ui, editor: &mut Editor, game: &mut Game) {
    if let Some((mut reopening, session)) = editor.exits.resume.reopening.take() {
        if reopening.go_on(ui, editor, game) {
            editor.exits.resume.reopening = Some((reopening, session));
        } else {
            session.into_iter().for_each(mark_as_offered);
        }
    }
    let resume = &mut editor.exits.resume;
    let offer = resume.offer.as_ref();
    let shown = offer.filter(|_| editor.exits.leaving.is_none());
    if let Some(answer) = shown.and_then(|offer| offer.show(ui))
        && let Some(offer) = resume.offer.take()
    {
        ui.request_frame();
        resume.holds_back = false;
        match answer {
            Answer::Resume => {
                editor.maps.put_boxes_away();
                game.send(Request::Editing(true));
                let reopening = Reopening::of(&offer.session.record);
                resume.reopening = Some((reopening, Some(offer.session)));
            }
            Answer::StartSafely => {
                panels::reset(&mut game.preferences);
                mark_as_offered(offer.session);
            }
            Answer::Skip => {
                resume.reopening = (offer.withheld).map(|(map, _)| (Reopening::of_map(map), None));
                mark_as_offered(offer.session);
            }
        }
    }
    if !resume.is_under_way() && !game.is_scripted() {
        keep(ui, editor);
    }
}

fn mark_as_offered(mut session: Ended) {
    session.record.offered = true;
    session.store();
}

/// Brings this session's record into step: at once for a tab or a Save, and soon for a camera.
fn keep(ui: &mut Ui, editor: &mut Editor) {
    let Some(folder) = editor.recovery.folder() else {
        return;
    };
    let prints = prints(editor);
    let own = editor.exits.resume.own.get_or_insert_with(|| Own {
        scribe: Scribe::start(folder).ok(),
        written: None,
        due: None,
    });
    if own.written == Some(prints) {
        return;
    } else if own.written.is_some_and(|(tabs, _)| tabs == prints.0) {
        let wait = *own.due.get_or_insert(ui.time() + DELAY) - ui.time();
        if wait > 0.0 {
            return ui.request_frame_after(wait);
        }
    }
    (own.written, own.due) = (Some(prints), None);
    write(editor, State::Running);
}

/// Numbers that change with the tabs and the journal, and with the cameras. They allocate nothing.
fn prints(editor: &Editor) -> (u64, u64) {
    let (mut shape, mut cameras) = (FxHasher::default(), FxHasher::default());
    journal::count().hash(&mut shape);
    for tab in tabs::in_own_rooms(editor) {
        let source = &tab.map.source;
        (
            source.barcode.as_str(),
            &source.file,
            tab.tabs.is_in_front(),
        )
            .hash(&mut shape);
        let view = tab.viewport.navigation.camera.viewpoint();
        let numbers = [view.distance, view.yaw, view.pitch].map(f32::to_bits);
        let pivot = view.pivot.to_array().map(f32::to_bits);
        (numbers, pivot, view.orthographic).hash(&mut cameras);
    }
    (shape.finish(), cameras.finish())
}

fn write(editor: &Editor, state: State) {
    let Some(scribe) = (editor.exits.resume.own.as_ref()).and_then(|it| it.scribe.as_ref()) else {
        return;
    };
    let place = |tab: &Editor| Place {
        map: address(&tab.map),
        camera: Some(tab.viewport.navigation.camera.viewpoint()).filter(|it| it.is_finite()),
    };
    let front = tabs::in_own_rooms(editor).position(|tab| tab.tabs.is_in_front());
    scribe.write(&Record {
        program: env!("CARGO_PKG_VERSION").to_owned(),
        state,
        updated: record::now(),
        offered: false,
        panic: panics::last().filter(|_| state == State::Panicked),
        tabs: tabs::in_own_rooms(editor).map(place).collect(),
        front: front.unwrap_or(0),
        journal: journal::entries(),
    });
}

/// Writes down how the session has ended.
pub(super) fn end(editor: &mut Editor, has_kept_edits: bool) {
    let state = match (std::thread::panicking(), has_kept_edits) {
        (true, _) => State::Panicked,
        (false, true) => State::Interrupted,
        (false, false) => State::Clean,
    };
    write(editor, state);
    let resume = &mut editor.exits.resume;
    resume.own = None;
    if let Some((_, Some(session))) = &mut resume.reopening
        && state == State::Panicked
    {
        (session.record.state, session.record.panic) = (state, panics::last());
        session.store();
    }
}
