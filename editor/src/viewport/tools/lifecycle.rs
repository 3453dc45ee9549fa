//! Entering and leaving modes, and all that cancels a gesture.

use std::any::Any;

use dh_engine::{Game, Notice};
use halcyon::{Event, PointerButton, Ui};
use rustc_hash::FxHashMap;

use super::input::Hold;
use super::{Context, Gesture, Mode, Tool};
use crate::actions::{Action, Obstacle};
use crate::editing::needs_authority;
use crate::editor::Editor;
use crate::inspector::rows::Rows;
use crate::viewport::GAME_VIEW;
use crate::viewport::manipulators::Mode as Handles;
use crate::viewport::markers::Offcuts;

/// The mode that is on, if any.
#[derive(Default)]
pub(crate) struct Tools {
    pub(super) mode: Option<&'static Mode>,
    /// It is out while one of its methods runs.
    tool: Option<Box<dyn Tool>>,
    pub(super) subtool: usize,
    /// The sub-tool that each mode was last left in.
    last_subtools: FxHashMap<&'static str, usize>,
    pub(super) gesture: Option<Gesture>,
    pub(super) hold: Hold,
    hides_handles: bool,
    /// What waits for the tool to be back: its `cancelled`, its `leave`, and an action.
    pub(super) has_cancelled: bool,
    pub(super) is_leaving: bool,
    pub(super) then: Option<&'static Action>,
    is_new: bool,
    was_playing: bool,
    pub(super) rows: Option<Rows>,
    pub(super) offcuts: Offcuts,
    pub(super) words: String,
}

impl Tools {
    /// The tool, if it is the one that is on.
    pub(crate) fn get<T: Tool>(&self) -> Option<&T> {
        (self.tool.as_deref()? as &dyn Any).downcast_ref()
    }

    pub(super) fn is_on(&self, mode: &Mode) -> bool {
        self.mode.is_some_and(|on| on.name == mode.name)
    }

    /// Whether a tool has a press in hand, or waits to see whether one becomes a drag.
    pub(crate) fn is_pressed(&self) -> bool {
        matches!(self.hold, Hold::Waiting | Hold::Held)
    }

    /// Whether the history is folding every edit into a tool's gesture.
    pub(crate) fn is_scrubbing(&self) -> bool {
        self.gesture.as_ref().is_some_and(Gesture::is_scrub)
    }

    /// Whether the mode does without the transform handles.
    pub(crate) fn hides_handles(&self) -> bool {
        self.hides_handles
    }

    /// Whether the transform handles are on offer in this frame.
    pub(crate) fn offers_handles(&self) -> bool {
        !self.hides_handles && self.gesture.is_none() && !self.is_pressed()
    }
}

/// The rest of the action that enters and leaves a tool's mode.
pub(crate) const fn switch<T: Tool>() -> Action {
    Action {
        checked: Some(|editor, _| editor.tools.is_on(T::mode())),
        obstacle: |editor, game| match editor.tools.is_on(T::mode()) {
            true => None,
            false => obstacle(editor, game).or_else(|| T::obstacle(editor, game)),
        },
        run: toggle::<T>,
        ..Action::PLAIN
    }
}

/// Lends the tool to an action or a verb, if it is the one that is on.
pub(crate) fn with<T: Tool, R>(
    editor: &mut Editor,
    game: &mut Game,
    call: impl FnOnce(&mut T, &mut Context) -> R,
) -> Option<R> {
    let call = |tool: &mut dyn Tool, cx: &mut Context| {
        (tool as &mut dyn Any).downcast_mut().map(|it| call(it, cx))
    };
    lend(editor, game, call)?
}

/// Cancels the gesture and leaves the mode.
pub(crate) fn leave(editor: &mut Editor, game: &mut Game) {
    editor.tools.is_leaving = editor.tools.mode.is_some();
    lend(editor, game, |_, _| ());
}

/// Cancels whatever is in hand in the view, a tool's or a manipulator's. The mode stays on.
pub(crate) fn interrupt(editor: &mut Editor, game: &mut Game) {
    editor.viewport.manipulator.cancel(game);
    lend(editor, game, |_, cx| cx.cancel());
}

/// Ends the last map's mode. Its gesture went with that map, so there is nothing to take back.
pub(crate) fn part(left: Tools, editor: &mut Editor, game: &mut Game) {
    if left.is_scrubbing() {
        game.set_scrubbing(false);
    }
    if left.gesture.is_some() {
        game.end_preview();
    }
    if let Some(mut tool) = left.tool {
        tool.leave(&mut Context { editor, game });
    }
}

/// Chooses the transform handles. A mode that would keep them from showing is left, unless that
/// would cost a gesture.
pub(crate) fn wear(editor: &mut Editor, game: &mut Game, handles: Handles) {
    let is_in_the_way = editor.tools.hides_handles && editor.tools.gesture.is_none();
    if is_in_the_way || handles == Handles::ViewOnly {
        leave(editor, game);
    }
    editor.viewport.manipulator.mode = handles;
}

/// Begins a frame: ends what cannot go on, and gives the tool its turn.
pub(crate) fn follow(ui: &mut Ui, editor: &mut Editor, game: &mut Game) {
    let playing = game.play().playing;
    let has_switched = std::mem::replace(&mut editor.tools.was_playing, playing) != playing;
    if editor.tools.mode.is_none() {
        return;
    }
    if has_switched || obstacle(editor, game).is_some() {
        return leave(editor, game);
    }
    // A list that has the focus would take Enter and Delete first.
    if std::mem::take(&mut editor.tools.is_new) && !ui.is_typing() {
        ui.clear_focus();
    }
    let input = ui.input();
    let is_unfocused =
        (input.events().iter()).any(|(event, _)| *event == Event::WindowFocus(false));
    // What is done in a panel must not become part of a scrub.
    let turns_away = input.button_pressed(PointerButton::Primary)
        && (input.pointer()).is_some_and(|pointer| !game.view.rect().contains(pointer));
    let is_over = editor.tools.is_scrubbing() && (turns_away || !editor.history.has_gesture());
    if is_unfocused || is_over {
        interrupt(editor, game);
    }
    lend(editor, game, |tool, cx| tool.frame(ui, cx));
}

pub(super) fn choose(editor: &mut Editor, game: &mut Game, subtool: usize) {
    if std::mem::replace(&mut editor.tools.subtool, subtool) != subtool {
        lend(editor, game, |tool, cx| tool.chosen(cx));
    }
}

/// Calls the tool, and then does what had to wait for that.
pub(super) fn lend<R>(
    editor: &mut Editor,
    game: &mut Game,
    call: impl FnOnce(&mut dyn Tool, &mut Context) -> R,
) -> Option<R> {
    let mut tool = editor.tools.tool.take()?;
    let cx = &mut Context { editor, game };
    let result = call(&mut *tool, cx);
    if cx.editor.tools.is_leaving {
        cx.cancel();
    }
    if std::mem::take(&mut cx.editor.tools.has_cancelled) {
        tool.cancelled(cx);
    }
    if cx.editor.tools.is_leaving {
        tool.leave(cx);
        forget(cx);
    } else {
        let hides_handles = !tool.shows_handles(cx);
        (editor.tools.hides_handles, editor.tools.tool) = (hides_handles, Some(tool));
    }
    if let Some(action) = editor.tools.then.take() {
        action.invoke(editor, game);
    }
    Some(result)
}

/// Why no mode can be on.
fn obstacle(editor: &Editor, game: &Game) -> Option<Obstacle> {
    let reason = if !game.is_editing() {
        Some("The editor is shut; open it with `editor` first")
    } else {
        (game.is_possessing()).then_some("Stop playing, or eject, to use a tool")
    };
    needs_authority(editor, game).or(reason.map(Obstacle::Refused))
}

fn toggle<T: Tool>(editor: &mut Editor, game: &mut Game) {
    let mode = T::mode();
    let was_on = editor.tools.is_on(mode);
    leave(editor, game);
    if was_on {
        return;
    } else if editor.tools.mode.is_some() {
        // The last tool asked for this from one of its own methods, and has yet to return.
        editor.tools.then = Some(&mode.action);
        return;
    }
    let viewport = &mut editor.viewport;
    viewport.manipulator.cancel(game);
    if viewport.manipulator.mode == Handles::ViewOnly {
        viewport.manipulator.mode = Handles::Move;
    }
    viewport.clean = false;
    if viewport.covered {
        editor.to_raise = Some(GAME_VIEW);
    }
    let tools = &mut editor.tools;
    tools.subtool = tools.last_subtools.get(mode.name).copied().unwrap_or(0);
    (tools.mode, tools.is_new) = (Some(mode), true);
    tools.was_playing = game.play().playing;
    let cx = &mut Context { editor, game };
    match T::enter(cx) {
        Ok(tool) => {
            editor.tools.tool = Some(Box::new(tool));
            lend(editor, game, |_, _| ());
        }
        Err(reason) => {
            forget(cx);
            game.notify(Notice::Refusal, reason);
        }
    }
}

/// Clears away all that belonged to the mode.
fn forget(cx: &mut Context) {
    cx.cancel();
    if let Some(mut rows) = cx.editor.tools.rows.take() {
        rows.cancel(cx.editor, cx.game);
    }
    let tools = &mut cx.editor.tools;
    if let Some(mode) = tools.mode.take() {
        tools.last_subtools.insert(mode.name, tools.subtool);
    }
    (tools.hides_handles, tools.has_cancelled, tools.is_leaving) = (false, false, false);
}
