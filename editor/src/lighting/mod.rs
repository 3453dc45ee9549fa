//! Baked light in the editor: the Lighting window, the bake as a job, its picture and its probes.

mod actions;
mod cards;
mod dots;
mod estimate;
mod job;
pub(crate) mod order;
pub(crate) mod settings;
mod viewer;
mod window;

use std::cell::Cell;
use std::sync::Arc;

use dh_baker::BakeError;
use dh_content::Property;
use dh_content::bake::BakedLightmap;
use dh_engine::{Game, Notice};
use dh_world::Request;
use halcyon::Ui;

use crate::diagnostics::journal::{self, Outcome, Work};
use crate::dialog::file_name;
use crate::editor::Editor;
use crate::features::{Feature, Phase};
use crate::inspector::field::Fields;
pub(crate) use actions::OPEN;
pub(crate) use cards::SECTIONS;
pub(crate) use dots::Dots;
use job::Job;
use order::{Order, Parts, Written};
pub(crate) use window::NAME as WINDOW_NAME;

pub(crate) const FEATURE: Feature = Feature {
    preferences: &[settings::PREFERENCES],
    actions: actions::ALL,
    verbs: &[actions::STATUS],
    cards: cards::ALL,
    windows: &[window::WINDOW],
    places: &[window::PLACE],
    transients: &[viewer::WINDOWS],
    view_rows: &[&actions::TOGGLE],
    frame: &[(Phase::Begin, begin_frame), (Phase::Dialogs, frame)],
    is_busy: |editor| editor.lighting.is_busy(editor.is_open()),
    ..Feature::EMPTY
};

#[derive(Default)]
pub(crate) struct Lighting {
    window: window::Window,
    viewers: viewer::Viewers,
    /// A bake waits until the server has answered every edit, so that it sees all of them.
    wanted: Option<Parts>,
    job: Option<Job>,
    /// Whether a line of a script waits for the bake to end.
    is_awaited: bool,
    /// The lightmap that was last baked, and whether anything was, until a Build ships it.
    unshipped: Option<Option<Arc<BakedLightmap>>>,
    /// What Clear Bake will clear if its question is answered so.
    clearing: Option<Parts>,
    /// What a card has asked of the map's logic in this frame.
    call: Cell<Option<Request>>,
}

impl Lighting {
    /// What lasts when the session goes to another map. A running bake ends here.
    pub(crate) fn switched(self, game: &mut Game) -> Self {
        if self.job.is_some() {
            game.notify(
                Notice::Warning,
                "the bake was canceled, since its map was closed",
            );
        }
        Self {
            viewers: self.viewers.switched(),
            ..Self::default()
        }
    }

    /// The picture windows stay up, whichever tab is in front.
    pub(crate) fn trade_pictures(&mut self, other: &mut Self) {
        self.viewers.trade(&mut other.viewers);
    }

    pub(crate) fn is_busy(&self, is_editing: bool) -> bool {
        self.wanted.is_some()
            || (self.job.is_some() && self.is_awaited)
            || (is_editing && self.viewers.is_busy())
    }

    pub(crate) fn is_asking(&self) -> bool {
        self.clearing.is_some()
    }

    pub(crate) fn is_baking(&self) -> bool {
        self.wanted.is_some() || self.job.is_some()
    }
}

/// Collects finished work before the windows that tell of it are described.
fn begin_frame(ui: &mut Ui, editor: &mut Editor, game: &mut Game) {
    editor.lighting.viewers.follow(game.scene());
    let result = (editor.lighting.job.as_mut()).and_then(|job| job.update(ui, game));
    if let Some(result) = result {
        finish(result, editor, game);
    }
    if editor.is_open() {
        editor.lighting.viewers.update(ui, game);
    }
}

pub(crate) fn frame(ui: &mut Ui, editor: &mut Editor, game: &mut Game) {
    if !editor.building.is_stale() {
        editor.lighting.unshipped = None;
    }
    if let Some(call) = editor.lighting.call.take() {
        game.send(call);
    }
    window::question(ui, editor, game);
    if editor.lighting.wanted.is_some() {
        start(ui, editor, game);
        ui.request_frame();
    }
    if let Some(job) = (editor.lighting.job.as_ref()).filter(|_| !editor.building.is_building()) {
        job.card(ui, game);
    }
}

fn start(ui: &Ui, editor: &mut Editor, game: &mut Game) {
    let is_ready = game.is_settled() && !editor.saving.is_busy();
    let Some(parts) = editor.lighting.wanted.take_if(|_| is_ready) else {
        return;
    };
    let Some(file) = editor.map.source.file.as_deref() else {
        return;
    };
    let order = match Order::new(
        game.scene(),
        file,
        parts,
        settings::device(&game.preferences),
    ) {
        Ok(order) => order
            .with_previews(!game.is_scripted())
            .with_memory(settings::memory_bytes(&game.preferences)),
        Err(refusal) => return game.notify(Notice::Refusal, refusal.to_string()),
    };
    if let Some(request) = parts.request_to_author(game.scene()) {
        log::info!(target: "dh::bake", "switched lighting.lightmap on in {}", file_name(file));
        game.edit(vec![request.edit(game.scene(), Some(true.into()))]);
        let field = Property::Field(request.kind, request.path);
        editor.saving.save_only(Fields(vec![(None, field)]));
    }
    editor.lighting.is_awaited = game.is_scripted();
    editor.lighting.job = Some(Job::start(order, parts, game, ui.waker()));
}

fn finish(result: Result<Written, BakeError>, editor: &mut Editor, game: &mut Game) {
    let job = editor.lighting.job.take().expect("the result is a job's");
    let outcome = match result {
        Ok(_) => Outcome::Done,
        Err(BakeError::Canceled) => Outcome::Canceled,
        Err(_) => Outcome::Failed,
    };
    journal::note(Work::Bake, outcome);
    let written = match result {
        Ok(written) => written,
        Err(BakeError::Canceled) => {
            return game.notify(Notice::Info, "the bake was canceled, and changed nothing");
        }
        Err(BakeError::Device(cause)) => {
            let message = format!("the bake failed, and changed nothing: {cause}");
            return game.notify(Notice::Refusal, message);
        }
        Err(refusal) => return game.notify(Notice::Refusal, refusal.to_string()),
    };
    for warning in &written.warnings {
        log::warn!(target: "dh::bake", "{warning}");
    }
    log::info!(target: "dh::bake", "{}", written.phases);
    let of_probes = written.probes.as_ref().map(|it| it.geometry);
    let geometry = (written.lightmap.as_ref().map(|it| it.geometry)).or(of_probes);
    if geometry.is_none_or(|geometry| job.fits(geometry, game.scene())) {
        if job.parts.lightmap {
            game.bind_lightmap(written.lightmap.clone());
        }
        if job.parts.probes {
            game.bind_probes(written.probes);
        }
        game.notify(Notice::Success, written.headline);
    } else {
        let advice =
            "the geometry changed meanwhile, so it is only a preview · build, and bake again";
        game.notify(Notice::Warning, format!("{} · {advice}", written.headline));
    }
    let earlier = editor.lighting.unshipped.take().flatten();
    editor.lighting.unshipped = Some(written.lightmap.or(earlier));
    editor.building.saved(game, &editor.map);
}

fn clear(parts: Parts, editor: &mut Editor, game: &mut Game) {
    let Some(source) = editor.map.source.file.as_deref() else {
        return;
    };
    let deleted = match parts.delete(source) {
        Ok(deleted) => deleted,
        Err(problem) => return game.notify(Notice::Refusal, problem.to_string()),
    };
    if parts.lightmap {
        game.bind_lightmap(None);
        editor.lighting.unshipped = None;
    }
    if parts.probes {
        game.bind_probes(None);
    }
    let names: Vec<String> = deleted.iter().map(|it| file_name(it).to_string()).collect();
    if names.is_empty() {
        let name = file_name(source);
        let message = format!("there was no bake beside {name} to delete; it is off the world");
        return game.notify(Notice::Info, message);
    }
    game.notify(Notice::Success, format!("deleted {}", names.join(" and ")));
    editor.building.saved(game, &editor.map);
}
