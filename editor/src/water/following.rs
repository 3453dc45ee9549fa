//! Keeps the carve in step: it follows this editor's acts, and is otherwise known to be out of date.

use dh_content::ObjectId;
use dh_engine::{Game, Notice};
use dh_geometry::water::Area;
use dh_world::terrain::{Carve, channels};
use dh_world::{Edit, Refusal, Scene};
use glam::Vec2;
use halcyon::Ui;

use super::carving::{AT_ONCE, CARVE, MOST_LIVE_SAMPLES, samples, terrains};
use super::doubts::{Doubts, bears_on_carve};
use crate::building::Task;
use crate::editor::Editor;
use crate::history::{Act, History, Serial};

#[derive(Default)]
pub(crate) struct Following {
    doubts: Doubts,
    /// The carve that is to start next.
    owed: Option<Purpose>,
    job: Option<Job>,
    is_carving: bool,
    is_checking: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    /// It covers what is in doubt, and joins the entry of this act.
    Joins(Serial),
    /// Carve Terrain: it covers everything, and is an entry of its own.
    Asked,
}

/// A carve that is too large for a frame.
struct Job {
    purpose: Purpose,
    areas: Vec<Area>,
    task: Task<Carved>,
}

type Carved = (Carve, Result<Vec<Edit>, Refusal>);

/// Carves for this editor's last act, as a part of that act.
pub(crate) fn follow(ui: &Ui, editor: &mut Editor, game: &mut Game) {
    let (is_still, is_saving) = (is_still(editor, game), editor.saving.is_busy());
    let (own, history) = (&mut editor.carve, &mut editor.history);
    own.forget_undone(history);
    if is_still {
        if game.is_editing() {
            own.hear(history, game);
        }
        // Each act gets its own carve, and a Save takes them all, so either waits for the job.
        own.collect(own.owed.is_some() || is_saving, history, game);
        if let Some(purpose) = own.owed.take_if(|_| game.is_settled()) {
            own.start(ui, (purpose, is_saving), history, game);
        }
    }
    own.is_carving = is_still && own.is_under_way();
}

/// Finds out whether the carve is out of date, a frame's worth at a time, while anything would say so.
pub(crate) fn check(ui: &mut Ui, editor: &mut Editor, game: &Game) {
    let is_said = editor.carve.doubts.is_undecided() && !editor.carve.is_under_way() && {
        let active = (editor.selection.active()).and_then(|it| game.scene().get(it));
        super::tool::is_on(editor) || active.is_some_and(bears_on_carve)
    };
    editor.carve.is_checking = is_said && game.is_editing() && is_still(editor, game);
    if editor.carve.is_checking {
        editor.carve.doubts.check_some(game.scene());
        ui.request_frame();
    }
}

impl Following {
    /// Whether Carve Terrain would change the ground.
    pub(super) fn is_stale(&self) -> bool {
        self.doubts.is_stale()
    }

    pub(super) fn is_under_way(&self) -> bool {
        self.job.is_some() || self.owed.is_some()
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.is_carving || self.is_checking
    }

    /// Has everything carved anew, as an act of its own.
    pub(super) fn ask(&mut self) {
        (self.owed, self.is_carving) = (Some(Purpose::Asked), true);
    }

    /// Drops the carve of an act that was undone first. A Redo asks for it again.
    fn forget_undone(&mut self, history: &mut History) {
        let purpose = self.job.as_ref().map(|it| it.purpose).or(self.owed);
        if let Some(Purpose::Joins(act)) = purpose
            && !history.is_done(act)
        {
            self.abandon();
            self.owed = None;
            history.offer_again(act);
        }
    }

    /// Takes in what has changed, and owes a carve if this editor's last act asks for one.
    fn hear(&mut self, history: &mut History, game: &Game) {
        let causes = self.doubts.catch_up(game);
        if !causes.is_empty() && (self.job.as_ref()).is_some_and(|it| it.purpose == Purpose::Asked)
        {
            self.abandon();
            self.ask();
        }
        // A colleague's change is theirs to carve for.
        let is_cause = |edit: &Edit| causes.iter().any(|it| reaches(edit, it, game.scene()));
        if let Some((act, edits)) = history.take_newest()
            && self.owed != Some(Purpose::Asked)
            && game.preferences.on(&AT_ONCE)
            && edits.iter().any(is_cause)
        {
            self.owed = Some(Purpose::Joins(act));
        }
    }

    fn start(
        &mut self,
        ui: &Ui,
        (purpose, is_urgent): (Purpose, bool),
        history: &mut History,
        game: &mut Game,
    ) {
        let (scene, areas) = (game.scene(), self.doubts.take());
        let within = (purpose != Purpose::Asked).then(|| areas.clone());
        let everywhere = [Area::around([f32::MIN, f32::MAX].map(Vec2::splat))];
        let cost = samples(terrains(scene), within.as_deref().unwrap_or(&everywhere));
        let carve = Carve::new(scene, channels(scene, game.waters()));
        let work = move || {
            let edits = carve.edits(within.as_deref());
            (carve, edits)
        };
        if is_urgent || cost <= MOST_LIVE_SAMPLES {
            self.land((purpose, areas), work(), history, game);
        } else {
            let task = Task::start(ui.waker(), work);
            self.job = Some(Job {
                purpose,
                areas,
                task,
            });
        }
    }

    fn collect(&mut self, waits: bool, history: &mut History, game: &mut Game) {
        let outcome = self.job.as_ref().and_then(|job| match waits {
            true => Some(job.task.wait()),
            false => job.task.poll(),
        });
        match outcome {
            None => {}
            Some(Ok(carved)) => {
                let Job { purpose, areas, .. } = self.job.take().expect("it had an outcome");
                self.land((purpose, areas), carved, history, game);
            }
            Some(Err(stopped)) => {
                self.abandon();
                game.notify(Notice::Warning, format!("nothing was carved: {stopped}"));
            }
        }
    }

    fn land(
        &mut self,
        (purpose, areas): (Purpose, Vec<Area>),
        (carve, edits): Carved,
        history: &mut History,
        game: &mut Game,
    ) {
        match (edits, purpose) {
            (Ok(_), _) if !carve.still_applies_to(game.scene()) => {
                self.doubts.restore(areas);
                if purpose == Purpose::Asked {
                    self.ask();
                }
            }
            (Ok(edits), Purpose::Joins(act)) => history.amend(act, edits, game),
            (Ok(edits), Purpose::Asked) if edits.is_empty() => {
                game.notify(Notice::Info, "The carve is up to date");
            }
            (Ok(edits), Purpose::Asked) => {
                let (label, selects) = (CARVE.label.to_owned(), Vec::new());
                history.perform(Act { label, selects }, edits, game);
            }
            (Err(why), _) => {
                self.doubts.restore(areas);
                let notice = match purpose {
                    Purpose::Asked => Notice::Refusal,
                    Purpose::Joins(_) => Notice::Warning,
                };
                game.notify(notice, format!("nothing was carved: {why}"));
            }
        }
    }

    fn abandon(&mut self) {
        if let Some(job) = self.job.take() {
            self.doubts.restore(job.areas);
        }
    }
}

/// Whether the scene holds all that this editor has done, and nothing that is only being tried.
fn is_still(editor: &Editor, game: &Game) -> bool {
    game.is_settled() && !editor.is_carrying() && !editor.history.has_gesture()
}

/// Whether an edit is of an object, of its instance, or of something that it is filed under.
fn reaches(edit: &Edit, id: &ObjectId, scene: &Scene) -> bool {
    edit.object().is_some_and(|edited| {
        let rest = id.as_str().strip_prefix(edited.as_str());
        let holds = |top| scene.subtree(top).any(|it| scene.id(it) == id);
        rest.is_some_and(|it| it.is_empty() || it.starts_with('/'))
            || scene.handle(edited).is_some_and(holds)
    })
}
