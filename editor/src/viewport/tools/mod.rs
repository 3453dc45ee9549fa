//! Modal tools, and the one lifecycle that they share.
//!
//! A [`Tool`] is the state of a [`Mode`] from when it is entered until it is left. Within that, a
//! gesture is begun, previewed, and committed or cancelled through the [`Context`]. A gesture may
//! span any number of presses.

mod context;
mod gesture;
mod input;
mod lifecycle;
mod menu;
mod pen;
mod plate;
mod pointer;
pub(crate) mod readout;
mod slide;

use std::any::Any;
use std::fmt;

use dh_engine::Game;
use halcyon::{Icon, Ui};
use serde_json::Value;

pub(crate) use self::context::Context;
pub(super) use self::gesture::Gesture;
pub(crate) use self::input::keys;
pub(super) use self::input::{follow_pointer, is_broken};
pub(crate) use self::lifecycle::{Tools, follow, interrupt, leave, part, switch, wear, with};
pub(super) use self::menu::buttons;
pub(crate) use self::menu::{FEATURE, HEADING, MENU};
pub(crate) use self::pen::Pen;
pub(super) use self::pen::draw;
pub(crate) use self::plate::NAME_WIDTH;
pub(super) use self::plate::show as show_plate;
pub(crate) use self::pointer::Pointer;
pub(super) use self::slide::stepped;
pub(crate) use self::slide::{Rail, Slide, fine_step, snapped};
pub(crate) use super::markers::Stroke;
use crate::actions::{Action, Obstacle};
use crate::editor::Editor;

/// What is known of a tool before it is entered. List it in a feature's `modes`.
pub(crate) struct Mode {
    /// What `editor.tool` calls it.
    pub name: &'static str,
    pub icon: Icon,
    /// Enters and leaves it. Fill it in from [`switch`].
    pub action: Action,
    /// There is at least one. The keys 1 to 9 choose among them.
    pub subtools: &'static [Subtool],
}

/// One of the things that a press can mean in a mode.
pub(crate) struct Subtool {
    /// One word. `editor.tool` takes it in any case.
    pub label: &'static str,
    pub icon: Icon,
    /// What to do first, in a line.
    pub hint: &'static str,
}

/// What a tool wants of a press where the pointer is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Claim {
    /// It selects, as it does with no tool.
    #[default]
    Nothing,
    /// A drag is the tool's, and a click selects.
    Drag,
    /// All of it is the tool's.
    Press,
}

/// A mode while it is on. In a frame its methods are called from `frame` to `keys`, in this order.
pub(crate) trait Tool: Any {
    fn mode() -> &'static Mode
    where
        Self: Sized;

    /// Why it cannot be entered, beyond a lack of authority. The toolbox asks in every frame.
    fn obstacle(_: &Editor, _: &Game) -> Option<Obstacle>
    where
        Self: Sized,
    {
        None
    }

    /// Enters the mode, or says why not.
    fn enter(cx: &mut Context) -> Result<Self, String>
    where
        Self: Sized;

    /// Hears that the mode is over. Its gesture has been cancelled. Another map may be open already,
    /// where its handles and ids mean nothing.
    fn leave(&mut self, _: &mut Context) {}

    /// Hears that another sub-tool was chosen.
    fn chosen(&mut self, cx: &mut Context) {
        cx.cancel();
    }

    /// Hears that its gesture or its press was cancelled, by anybody. The previews are taken back.
    fn cancelled(&mut self, _: &mut Context) {}

    /// Runs before the panels, whether or not the view is in sight.
    fn frame(&mut self, _: &mut Ui, _: &mut Context) {}

    /// Follows a pointer with no press in hand. There is none while it is elsewhere, or is the
    /// camera's or a transform handle's.
    fn aim(&mut self, _: &mut Context, _: Option<&Pointer>) -> Claim {
        Claim::Nothing
    }

    /// Takes a press that it claimed, at the place where the button went down.
    fn press(&mut self, _: &mut Context, _: &Pointer) {}

    /// Follows that press in each of its frames, the first and the last too.
    fn drag(&mut self, _: &mut Context, _: &Pointer) {}

    /// Ends a press that was not cancelled.
    fn release(&mut self, _: &mut Context, _: &Pointer) {}

    /// Whether the selection wears its transform handles. It never does during a gesture.
    fn shows_handles(&self, _: &Context) -> bool {
        false
    }

    /// Draws over the picture.
    fn draw(&mut self, _: &mut Pen, _: &Context) {}

    /// Writes the plate beside the pointer. With nothing written there is none.
    fn readout(&self, _: &Context, _: &mut fmt::Formatter) -> fmt::Result {
        Ok(())
    }

    /// Describes the rows of its options plate.
    fn options(&mut self, _: &mut Ui, _: &mut Context) {}

    /// The buttons under those rows, each dead as its menu row is.
    fn buttons(&self, _: &Context) -> &'static [&'static Action] {
        &[]
    }

    /// Writes what to do next, in a line.
    fn hint(&self, cx: &Context, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(cx.hint())
    }

    /// Takes keys with `ui.shortcut`, ahead of every global shortcut and of Escape's own steps. It
    /// is not called while the user flies or types.
    fn keys(&mut self, _: &mut Ui, _: &mut Context) {}

    /// What `editor.tool` prints of it.
    fn state(&self, _: &Context) -> Value {
        Value::Null
    }
}
