//! The seam that an editor plugs into. The engine never names what is on the other side.

use dh_world::Answer;
use halcyon::{RenderContext, Ui};

use crate::pause::PauseRow;
use crate::{Arguments, Declaration, Game, Outcome, Verb};

/// What takes over the screen while the player is editing.
pub trait Module {
    /// Hears the server's answer to each of this client's requests, whoever sent it.
    fn answered(&mut self, game: &mut Game, answer: &Answer);

    /// Hears that the session is on another map, where no handle of the last one means anything.
    fn switched(&mut self, game: &mut Game);

    /// Describes the module's part of a frame. While [`Game::is_editing`], that is the whole
    /// screen, with [`GameView::show`](crate::GameView::show) somewhere in it.
    fn frame(&mut self, ui: &mut Ui, game: &mut Game);

    /// Draws the module's own pictures, after the world's and before the interface.
    fn render(&mut self, _context: &mut RenderContext, _game: &Game) {}

    /// Hears that the graphics device was lost, with all that was made on it.
    fn device_lost(&mut self) {}

    /// Whether something on the screen is unfinished until [`Self::render`] has run again. A script
    /// draws only for a `capture`, and then until this is false.
    fn awaits_render(&self) -> bool {
        false
    }

    /// Runs one of the verbs that its [`Plug`] listed.
    fn run(&mut self, game: &mut Game, arguments: &mut Arguments) -> Outcome;

    /// Where a new thing goes while the camera is the module's, if it has a rule for that.
    fn place_ahead(&self, _game: &Game) -> Option<glam::Vec3> {
        None
    }

    /// Whether work is under way that a script must wait for.
    fn is_busy(&self) -> bool;

    /// Whether it keeps a networked [`Session`](crate::Session) aside, which needs frames in real time.
    fn hides_a_room(&self) -> bool {
        false
    }

    /// Whether it has a question up, which needs the pointer even in play.
    fn is_asking(&self) -> bool;

    /// Whether F2 is its own for now, as where it renames or has a settings window up, and does not switch to play.
    fn keeps_f2(&self) -> bool {
        false
    }

    /// Whether the program may end now. If not, it asks the user and calls [`Ui::quit`] itself.
    fn may_quit(&mut self, game: &mut Game) -> bool;

    /// Its last chance to keep unsaved work, as the client is dropped. That may be unasked, and while
    /// [`std::thread::panicking`], when it must let no other panic out.
    fn ending(&mut self, _game: &mut Game) {}
}

/// A module that has not been made yet. A player who never edits never pays for it.
pub struct Plug {
    pub(crate) preferences: Vec<Declaration>,
    pub(crate) verbs: Vec<Verb<()>>,
    pub(crate) pause_rows: Vec<PauseRow>,
    pub(crate) make: Make,
    pub(crate) standby: Option<Standby>,
}

pub(crate) type Make = Box<dyn FnOnce(&mut Game) -> Box<dyn Module>>;

pub(crate) type Standby = Box<dyn FnMut(&mut Ui, &mut Game)>;

impl Plug {
    /// `make` is called on the first request to edit, or for the first of the module's verbs.
    pub fn new(make: impl FnOnce(&mut Game) -> Box<dyn Module> + 'static) -> Self {
        Self {
            preferences: Vec::new(),
            verbs: Vec::new(),
            pause_rows: Vec::new(),
            make: Box::new(make),
            standby: None,
        }
    }

    /// Runs `standby` on each frame until the module is made, for what plain play needs of it.
    pub fn standby(mut self, standby: impl FnMut(&mut Ui, &mut Game) + 'static) -> Self {
        self.standby = Some(Box::new(standby));
        self
    }

    /// Adds preferences, which `set` and `get` reach from the start.
    pub fn preferences(mut self, declarations: &[Declaration]) -> Self {
        self.preferences.extend(declarations);
        self
    }

    /// Adds a row to the pause menu, which lifts the pause and runs a console line. A window that
    /// the line opens in play gets the pointer through [`Module::is_asking`].
    pub fn pause_row(mut self, label: &'static str, line: &'static str) -> Self {
        self.pause_rows.push(PauseRow { label, line });
        self
    }

    /// Adds verbs that are handed to [`Module::run`].
    pub fn verbs(mut self, verbs: impl IntoIterator<Item = Verb<()>>) -> Self {
        self.verbs.extend(verbs);
        self
    }
}
