//! Build, the stale mark that says one is due, Save a Copy, and the way to another map.

mod boxes;
mod copy;
mod job;
mod opening;
mod reload;
mod revision;
pub(crate) mod task;
mod watch;

use dh_compiler::MapSource;
use dh_engine::{Arrival, Game, Notice, Preference, preferences};
use halcyon::Ui;

use crate::actions::Action;
use crate::features::{Feature, Phase};
use crate::open_map::{self, OpenMap};
use crate::questions::Question;
pub(crate) use boxes::{loading as loading_box, overlay};
use copy::CopyBox;
pub(crate) use job::announce_repairs;
use job::{BuildJob, Display, Order, Purpose, Report};
pub(crate) use opening::Target;
use opening::{Opening, Subject};
use reload::Reload;
pub(crate) use task::Task;

preferences! {
    const PREFERENCES;
    /// Whether opening the editor on a stale map builds it.
    AUTO_REBUILD: bool = Preference::switch("client.editor.autoRebuild", false);
}

pub(crate) const FEATURE: Feature = Feature {
    preferences: &[PREFERENCES, boxes::PREFERENCES, open_map::PREFERENCES],
    frame: &[(Phase::Dialogs, |ui, editor, game| {
        if !Question::Build.is_hidden(editor)
            && let Some(action) = editor.building.dialog(ui, game, &editor.map)
        {
            action.invoke(editor, game);
        }
    })],
    is_busy: |editor| editor.building.is_busy(),
    ..Feature::EMPTY
};

#[derive(Default)]
pub(crate) struct Building {
    /// A Build waits until the server has answered every request, a Save's among them.
    wanted: Option<Order>,
    job: Option<BuildJob>,
    report: Option<Report>,
    reload: Reload,
    copy: Option<CopyBox>,
    opening: Opening,
    /// Whether `AUTO_REBUILD` has had its one turn since the editor opened.
    has_greeted: bool,
    /// The map whose workspace the session is supplied from.
    supplied_for: Option<MapSource>,
    /// Whether asset files are being written, so that no build may start or be brought in.
    pub is_held: bool,
    /// Whether the map that was last set out for is a copy of the open one.
    pub goes_to_a_copy: bool,
    /// How many changes of map [`Self::follow_room`] has seen.
    switches: u64,
}

impl Building {
    /// Whether the source is newer than the build that the world stands on.
    pub(crate) fn is_stale(&self) -> bool {
        self.reload.is_stale()
    }

    pub(crate) fn is_building(&self) -> bool {
        self.wanted.is_some() || self.job.is_some()
    }

    /// Whether files are being compiled, or their build is on its way into the world.
    pub(crate) fn is_under_way(&self) -> bool {
        self.job.is_some() || self.reload.is_busy() || self.opening.is_busy()
    }

    /// Hears that the world has been put on a fresh build by other means.
    pub(crate) fn adopt(&mut self, game: &Game, map: &OpenMap) {
        self.reload.adopt(game, map);
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.is_building() || self.is_waiting_for_a_frame() || self.reload.refresh.is_busy()
    }

    pub(crate) fn is_waiting_for_a_frame(&self) -> bool {
        self.wanted.is_some() || self.reload.is_busy() || self.opening.is_busy()
    }

    pub(crate) fn is_asking(&self) -> bool {
        self.report.is_some()
            || self.shown_job().is_some()
            || self.reload.is_asking()
            || self.copy.is_some()
            || !self.opening.is_idle()
    }

    pub(crate) fn build(&mut self, source: &MapSource) {
        self.wanted = Some(Order {
            source: source.clone(),
            display: Display::Box,
            purpose: Purpose::Editing,
        });
    }

    /// Brings in what another tab has saved, with no box and no question. Unsaved edits stay.
    pub(crate) fn catch_up(&mut self, source: &MapSource) {
        self.wanted = Some(Order {
            source: source.clone(),
            display: Display::Silence,
            purpose: Purpose::Editing,
        });
    }

    /// Hears of another tab's build, which needs no question when it is found on the disk.
    pub(crate) fn trust(&mut self, build: std::sync::Arc<dh_content::Library>) {
        self.reload.trusted = Some(build);
    }

    /// Why no other map can be opened just now, if so.
    pub(crate) fn may_open(&self) -> Result<(), &'static str> {
        if self.is_building() {
            Err("a build is running; open the map once it has ended")
        } else if self.opening.is_busy() {
            Err("another map is loading")
        } else {
            Ok(())
        }
    }

    /// Takes the session to another map. `maps::go` asks about unsaved work before it comes here.
    pub(crate) fn open(&mut self, target: Target) -> Result<(), String> {
        self.may_open()?;
        (self.opening, self.goes_to_a_copy) = (Opening::Idle, false);
        match target {
            Target::Named(name) => {
                self.opening = Opening::Wanted(Subject::Named(name), Arrival::AtStart);
            }
            Target::Unbuilt(source) => self.build_to_open(source),
        }
        (self.report, self.copy) = (None, None);
        Ok(())
    }

    /// A build that a console line just asked for raises no box.
    pub(crate) fn unwatch(&mut self) {
        let is_watched =
            |it: &&mut Order| (it.purpose, it.display) == (Purpose::Editing, Display::Box);
        if let Some(order) = (self.wanted.as_mut()).filter(is_watched) {
            order.display = Display::Toast;
        }
    }

    /// Raises the box that asks where a copy should go.
    pub(crate) fn ask_for_copy(&mut self, game: &Game) {
        self.copy = Some(CopyBox::new(game));
    }

    /// Writes a copy, builds it, and takes the session there.
    pub(crate) fn save_copy(
        &mut self,
        game: &mut Game,
        map: &OpenMap,
        id: &str,
        name: &str,
    ) -> Result<(), String> {
        if self.is_building() {
            return Err("a build is already running".to_owned());
        }
        self.build(&copy::write(game, map, id, name)?);
        Ok(())
    }

    /// Hears that Save has changed the source.
    pub(crate) fn saved(&mut self, game: &mut Game, map: &OpenMap) {
        self.reload.saved(game, map);
        if let Some(job) = &mut self.job {
            job.overtaken = true;
        } else if map.is_in_checkout() && self.wanted.is_none() {
            game.notify(Notice::Info, "saved into core, which is being rebuilt");
            self.build(&map.source);
            if game.is_scripted() {
                self.unwatch();
            }
        }
    }

    /// Hears that the session is on another map, and gives that map's source.
    pub(crate) fn switched(&mut self, game: &Game, left: &OpenMap) -> MapSource {
        (self.reload, self.has_greeted) = (Reload::default(), false);
        match std::mem::take(&mut self.opening) {
            Opening::Sent(source) => source,
            _ => left.locate_rooms(game),
        }
    }

    /// Before there is an editor to hear of it, follows the room to another map.
    pub(crate) fn follow_room(&mut self, game: &Game, map: &mut OpenMap) {
        if std::mem::replace(&mut self.switches, game.switches()) != game.switches() {
            *map = map.switched_to(self.switched(game, map));
        }
    }

    /// Follows a built-in map's source to where the preferences now say that it is.
    fn find_core(&mut self, game: &Game, map: &mut OpenMap) {
        if !self.is_building() && map.find_core(game) {
            self.reload.look(game, map);
        }
    }

    pub(crate) fn update(&mut self, ui: &Ui, game: &mut Game, map: &mut OpenMap) {
        self.find_core(game, map);
        if self.supplied_for.as_ref() != Some(&map.source) {
            game.supply_from(map.supplier());
            self.supplied_for = Some(map.source.clone());
        }
        if let Some(job) = self.job.take_if(|job| job.is_finished()) {
            self.finish(job, game, map);
        }
        if !self.is_building() {
            self.opening.update(ui, game, map);
        }
        // Nothing is brought into a map that is being left.
        if !self.opening.is_busy() && !self.is_held {
            self.reload.update(ui, game, map, self.is_building());
            self.greet(game, map);
        }
        if let Some(order) = self.wanted.take_if(|_| game.is_settled() && !self.is_held) {
            self.job = Some(BuildJob::start(&map.workspace, order, game, ui.waker()));
        }
    }

    /// Shows the box that is up, and returns the action that its answer asks for.
    pub(crate) fn dialog(
        &mut self,
        ui: &mut Ui,
        game: &mut Game,
        map: &OpenMap,
    ) -> Option<&'static Action> {
        if let Some(job) = self.shown_job() {
            boxes::progress(ui, job);
        } else if self.opening.is_busy() {
            self.opening_dialog(ui, game);
        } else if let Some(copy) = &mut self.copy {
            if let Some(source) = copy.show(ui, game, map)? {
                self.build(&source);
            }
            self.copy = None;
            ui.request_frame();
        } else if self.reload.is_asking() {
            return self.reload.dialog(ui, game);
        } else if let Some(report) = &mut self.report {
            let again = boxes::report(ui, game, report)?;
            self.wanted = self.report.take().filter(|_| again).map(|it| it.order);
            ui.request_frame();
        } else if !self.is_building() {
            self.opening_dialog(ui, game);
        }
        None
    }

    fn opening_dialog(&mut self, ui: &mut Ui, game: &Game) {
        if let Some(source) = self.opening.dialog(ui, game) {
            self.build_to_open(source);
        }
    }

    fn build_to_open(&mut self, source: MapSource) {
        self.wanted = Some(Order {
            source,
            display: Display::Box,
            purpose: Purpose::Loading,
        });
    }

    fn finish(&mut self, job: BuildJob, game: &mut Game, map: &OpenMap) {
        if job.overtaken {
            self.wanted = (!job.progress.is_canceled()).then_some(job.order);
            return;
        }
        let Order {
            source,
            purpose,
            display,
        } = job.order.clone();
        let built;
        (built, self.report) = job.finish(game);
        let Some(revision) = built else {
            return;
        };
        if display == Display::Silence {
            self.trust(revision.library.clone());
        }
        let arrival = match purpose {
            Purpose::Editing if game.authority().may_edit().is_err() => {
                let words = "built on this machine; only an admin brings a build into the room";
                return game.notify(Notice::Info, words);
            }
            Purpose::Editing if source == map.source => {
                return self.reload.offer(revision, game, map);
            }
            Purpose::Editing => Arrival::InPlace,
            Purpose::Loading => {
                self.report = None;
                Arrival::AtStart
            }
        };
        self.goes_to_a_copy = arrival == Arrival::InPlace;
        self.opening = Opening::Wanted(Subject::Built(source, revision.library), arrival);
    }

    /// Builds a stale map as the editor opens, for those who want that. A failure does not loop.
    fn greet(&mut self, game: &Game, map: &OpenMap) {
        if !game.is_editing() {
            self.has_greeted = false;
        } else if !self.has_greeted && !self.reload.is_unsure() {
            self.has_greeted = true;
            if game.preferences.on(&AUTO_REBUILD) && self.is_stale() && !self.is_building() {
                self.build(&map.source);
            }
        }
    }

    fn shown_job(&self) -> Option<&BuildJob> {
        self.job
            .as_ref()
            .filter(|job| job.order.display == Display::Box)
    }
}
