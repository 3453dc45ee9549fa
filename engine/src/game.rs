//! What a running game is made of, as modules and console verbs see it.

use std::sync::Arc;

use dh_content::Diagnostics;
use dh_content::bake::{BakedLightmap, BakedProbes};
use dh_geometry::Pose;
use dh_world::{Answer, Edit, Handle, Prepared, Replica, Request, Scene, Ticket};
use halcyon::{Style, Ui};

use crate::console::Origin;
use crate::console::logger::ALREADY_SHOWN;
use crate::pad::{Pad, PadInbox};
use crate::{Console, GameView, Preferences, Severity, Verb, pause, readouts};

/// The replica of the world, the picture of it, and this player's preferences.
pub struct Game {
    /// This player's preferences.
    pub preferences: Preferences,
    /// The picture of the world.
    pub view: GameView,
    /// What has been logged, toasted and typed.
    pub console: Console,
    pub(crate) replica: Replica,
    pub(crate) notices: Vec<(Notice, String)>,
    /// The one command table, sorted by name.
    pub(crate) verbs: Vec<Verb<()>>,
    /// The console lines that run before the next frame.
    pub(crate) queued: Vec<(String, Origin)>,
    pub(crate) paused: bool,
    pub(crate) pause_cursor: pause::Cursor,
    pub(crate) quit_wanted: bool,
    is_terminating: bool,
    pub(crate) adapter: Option<String>,
    /// Under a script, the refusals that it has yet to report. Otherwise they are logged.
    pub(crate) refusals: Option<Vec<String>>,
    /// Whether a script stands in for a person, and answers what a person would be asked.
    pub(crate) script_answers: bool,
    /// Where the last switch that this client asked for puts an editor's camera.
    pub(crate) arrival: Arrival,
    pub(crate) pad_inbox: PadInbox,
    pub(crate) pad: Pad,
    pub(crate) fired: Vec<dh_world::logic::Fired>,
    /// The room that this game goes to before the next frame.
    pub(crate) next_room: Option<Box<Replica>>,
    /// Whether the link knows how to wake the window.
    pub(crate) is_wakeable: bool,
    pub(crate) possession: crate::possession::Possession,
    pub(crate) turn: Option<crate::session::Turn>,
    pub(crate) preview_ending: bool,
    /// The requests whose senders show a refusal themselves.
    pub(crate) quiet: Vec<Ticket>,
    pub(crate) frame_seconds: f32,
    pub(crate) gameplay: crate::gameplay::Gameplay,
}

/// Where an editor's camera stands after a switch to another map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Arrival {
    /// Where a player starts.
    AtStart,
    /// Where it stood, as suits a copy of the same map.
    InPlace,
}

/// How much a message to the player matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notice {
    /// Something happened.
    Info,
    /// Something that was asked for is done.
    Success,
    /// Something is done in part, or needs a look.
    Warning,
    /// Something that was asked for was not done. It fails the script line that asked.
    Refusal,
}

impl Game {
    pub(crate) fn new(replica: Replica, preferences: Preferences) -> Self {
        Self {
            console: Console::new(preferences.folder()),
            preferences,
            view: GameView::new(),
            replica,
            notices: Vec::new(),
            verbs: Vec::new(),
            queued: Vec::new(),
            paused: false,
            pause_cursor: pause::Cursor::default(),
            quit_wanted: false,
            is_terminating: false,
            adapter: None,
            refusals: None,
            script_answers: false,
            arrival: Arrival::AtStart,
            pad_inbox: PadInbox::default(),
            pad: Pad::default(),
            fired: Vec::new(),
            next_room: None,
            is_wakeable: false,
            possession: crate::possession::Possession::Held,
            turn: None,
            preview_ending: false,
            quiet: Vec::new(),
            frame_seconds: 0.0,
            gameplay: Default::default(),
        }
    }

    /// The world as this client last heard of it, with any previews laid over it.
    pub fn scene(&self) -> &Scene {
        self.replica.scene()
    }

    /// Whether the server has acknowledged that this player is editing.
    pub fn is_editing(&self) -> bool {
        self.replica.editing()
    }

    /// What the server lets this player do.
    pub fn authority(&self) -> dh_world::Authority {
        self.replica.authority()
    }

    /// Whether the pause menu is up.
    pub fn is_paused(&self) -> bool {
        self.paused
    }

    /// Whether a script drives it. It then asks no questions and watches no files, so that its
    /// results depend on its lines alone.
    pub fn is_scripted(&self) -> bool {
        self.refusals.is_some() && !self.script_answers
    }

    /// Whether its clock runs only when a script says so, and an animation would stand half done.
    pub fn is_stepped(&self) -> bool {
        self.refusals.is_some()
    }

    /// Whether the server has answered every request.
    pub fn is_settled(&self) -> bool {
        !self.replica.is_waiting() && self.next_room.is_none()
    }

    /// The newest request that the server has yet to answer.
    pub fn awaited(&self) -> Option<Ticket> {
        self.replica.awaited()
    }

    /// How long the last frame took. A stall is cut short, so that nothing leaps after it.
    pub fn frame_seconds(&self) -> f32 {
        self.frame_seconds
    }

    /// The gamepad in this frame.
    pub fn pad(&self) -> &Pad {
        &self.pad
    }

    /// Asks the server for something. It is applied between frames, and answered under the ticket.
    pub fn send(&mut self, request: Request) -> Ticket {
        self.replica.send(request)
    }

    /// Says who compiles the assets that an edit names and the room lacks.
    pub fn supply_from(&mut self, supplier: dh_world::Supplier) {
        self.replica.supply_from(supplier);
    }

    /// Has assets compiled from their files as they are now, and brought into the room.
    pub fn fetch(&mut self, needs: Vec<dh_world::Need>) -> Ticket {
        self.replica.fetch(needs)
    }

    /// As [`Self::fetch`], for a caller that shows a failure itself: there is no toast.
    pub fn fetch_quietly(&mut self, needs: Vec<dh_world::Need>) -> Ticket {
        let ticket = self.fetch(needs);
        self.quiet.push(ticket);
        ticket
    }

    /// Asks the server to take the room to another map. Unsaved edits are dropped.
    pub fn switch(&mut self, map: Prepared, arrival: Arrival) -> Ticket {
        self.arrival = arrival;
        self.send(Request::Switch(Arc::new(map)))
    }

    /// Asks the server for edits, as one act.
    pub fn edit(&mut self, edits: Vec<Edit>) {
        if !edits.is_empty() {
            self.send(Request::edit(edits));
        }
    }

    /// Shows an object at a pose on this client alone, until [`Self::end_preview`].
    pub fn preview(&mut self, object: Handle, pose: Pose) {
        self.preview_ending = false;
        self.view.hurried = true;
        self.replica.preview(object, pose);
    }

    /// Shows a box or a brush that was just previewed with its textures left behind in the world.
    pub fn preview_still_textures(&mut self, object: Handle) {
        self.replica.preview_still_textures(object);
    }

    /// Puts every previewed object back where the server has it.
    pub fn end_preview(&mut self) {
        self.preview_ending = false;
        self.view.hurried = false;
        self.replica.end_preview();
    }

    /// Ends the preview once the server has answered, so that nothing jumps back for a frame.
    pub fn end_preview_once_settled(&mut self) {
        self.preview_ending = true;
        self.replica.let_go();
        if self.is_settled() {
            self.end_preview();
        }
    }

    /// Shades the world with a lightmap, or with none, on this client alone.
    pub fn bind_lightmap(&mut self, lightmap: Option<Arc<BakedLightmap>>) {
        self.replica.bind_lightmap(lightmap);
    }

    /// The same for light probes.
    pub fn bind_probes(&mut self, probes: Option<Arc<BakedProbes>>) {
        self.replica.bind_probes(probes);
    }

    /// Shows these reflection cubes, or none, on this client alone, until a build brings others.
    pub fn bind_reflections(&mut self, cubes: Option<Arc<dh_content::bake::BakedReflections>>) {
        self.replica.bind_reflections(cubes);
    }

    /// Draws a mirror ball in this frame for each reflection probe among `objects`.
    pub fn show_mirror_balls(&mut self, objects: impl Iterator<Item = Handle>, radius: f32) {
        let scene = self.replica.scene();
        let is_probe = |&it: &Handle| scene.get(it).is_some_and(|it| it.capture_point().is_some());
        self.view.balls.show(objects.filter(is_probe), radius);
    }

    /// Tells the player something, in a toast, the console and the log.
    pub fn notify(&mut self, notice: Notice, message: impl Into<String>) {
        let message = message.into();
        match notice {
            Notice::Refusal => self.refuse_quietly(message.clone()),
            Notice::Warning => {
                self.console.add(Severity::Warning, "", &message);
                log::warn!(target: ALREADY_SHOWN, "{message}");
            }
            Notice::Info | Notice::Success => {
                self.console.add(Severity::Info, "", &message);
                log::info!(target: ALREADY_SHOWN, "{message}");
            }
        }
        self.notices.push((notice, message));
    }

    /// A [`Notice::Refusal`] with no toast, for a caller that shows the reason itself.
    pub(crate) fn refuse_quietly(&mut self, message: String) {
        self.console.add(Severity::Error, "", &message);
        self.report_refusal(message);
    }

    /// A refusal for a build that failed, with its diagnostics on the console's `build` channel.
    pub fn refuse_build(&mut self, problems: &Diagnostics, with_toast: bool) {
        self.console.add_diagnostics(problems);
        self.report_refusal(problems.to_string());
        if with_toast {
            self.notices.push((Notice::Refusal, problems.to_string()));
        }
    }

    fn report_refusal(&mut self, message: String) {
        match &mut self.refusals {
            Some(refusals) => refusals.push(message),
            None => log::error!(target: ALREADY_SHOWN, "{message}"),
        }
    }

    /// Every verb that a console line may begin with, sorted by name.
    pub fn verbs(&self) -> &[Verb<()>] {
        &self.verbs
    }

    /// Runs a console line before the next frame, as if it were typed. Its answer goes to the
    /// console, and a refusal is a toast as well.
    pub fn queue_line(&mut self, line: impl Into<String>) {
        self.queued.push((line.into(), Origin::Elsewhere));
    }

    /// Lays over the picture what the engine draws there: the game's HUD, the readouts if they are
    /// wanted, and the scrim while paused. Whoever shows the picture calls it, after what they draw over it.
    pub fn finish_picture(&self, ui: &mut Ui, with_readouts: bool) {
        if !self.is_editing() || self.is_possessing() {
            self.show_water_debug(ui);
        }
        ui.container(Style::column().at(self.view.rect()).clip(), |ui| {
            if self.is_in_body() {
                self.show_huds(ui);
            }
            if with_readouts {
                readouts::show(ui, self);
            }
            if self.paused {
                pause::scrim(ui);
            }
        });
    }

    /// Raises the pause menu.
    pub fn pause(&mut self) {
        self.paused = true;
    }

    /// Asks to end the program, which a module may first question.
    pub fn quit(&mut self) {
        self.quit_wanted = true;
    }

    /// The same when nobody is there to be asked, as at a logout. A module only finishes its writing.
    pub fn terminate(&mut self) {
        (self.quit_wanted, self.is_terminating) = (true, true);
    }

    /// Whether [`Self::terminate`] has been called.
    pub fn is_terminating(&self) -> bool {
        self.is_terminating
    }

    /// The graphics adapter and its driver, once something has been drawn.
    pub fn adapter(&self) -> Option<&str> {
        self.adapter.as_deref()
    }

    /// Lets the server and the replica run, and returns what the server answered.
    pub(crate) fn advance(&mut self, seconds: f32) -> Vec<Answer> {
        self.frame_seconds = seconds;
        if let Some(next) = self.next_room.take() {
            self.replica.replace(*next);
            self.is_wakeable = false;
        }
        self.follow_name();
        self.replica.update(seconds);
        self.hear_logic();
        self.hear_room();
        let answers = self.replica.take_answers();
        for answer in &answers {
            if let Some(index) = self.quiet.iter().position(|it| *it == answer.ticket) {
                self.quiet.swap_remove(index);
            } else if let Err(refusal) = &answer.result {
                self.notify(Notice::Refusal, refusal.to_string());
            }
        }
        if self.preview_ending && self.is_settled() {
            self.end_preview();
        }
        answers
    }
}
