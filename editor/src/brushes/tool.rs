//! The Brush tool: its mode, and which of its hands has the pointer.

use std::fmt;

use glam::DVec3;
use halcyon::{Chord, Key, Ui, icons};
use serde_json::Value;

use super::clipping::Clipping;
use super::combining::{HOLLOW, INTERSECT, MERGE, SUBTRACT, THICKNESS};
use super::corners::Corners;
use super::drawing::Drawing;
use super::grid;
use super::moving::{self, Moving};
use super::pushing::Pushing;
use crate::actions::Action;
use crate::faces::lock::LOCK;
use crate::viewport::manipulators::SNAP_METRES;
use crate::viewport::tools::{self, Claim, Context, Mode, Pen, Pointer, Subtool, Tool};

pub(super) static MODE: Mode = Mode {
    name: "brush",
    icon: icons::CUBE,
    action: Action {
        verb: "editor.brush",
        label: "Brush",
        help: "Draws brushes, and moves, reshapes and clips them on the grid.",
        shortcuts: &[Chord::new(Key::B)],
        ..tools::switch::<Brushing>()
    },
    subtools: &[
        Subtool {
            label: "Draw",
            icon: icons::PENCIL_SIMPLE,
            hint: "Drag a footprint. Shift+drag pushes a face, Ctrl+Shift+drag extrudes it.",
        },
        Subtool {
            label: "Move",
            icon: icons::ARROWS_OUT_CARDINAL,
            hint: "Drag the selection. Shift lifts; X, Y or Z keeps to an axis.",
        },
        Subtool {
            label: "Face",
            icon: icons::SQUARE_HALF,
            hint: "Drag a face to push it. Shift+drag extrudes it.",
        },
        Subtool {
            label: "Edge",
            icon: icons::LINE_SEGMENT,
            hint: "Drag a dot, or a rectangle around several. Shift lifts; X, Y or Z keeps to an axis.",
        },
        Subtool {
            label: "Vertex",
            icon: icons::POLYGON,
            hint: "Drag a dot, or a rectangle around several. Drag an edge to add one; Delete removes.",
        },
        Subtool {
            label: "Clip",
            icon: icons::SCISSORS,
            hint: "Drag a line, or click two or three points.",
        },
    ],
};

const DRAW: usize = 0;
const MOVE: usize = 1;
pub(super) const FACE: usize = 2;
pub(super) const EDGE: usize = 3;
const VERTEX: usize = 4;

/// One meaning of a press. Its methods are mostly those of [`Tool`].
pub(super) trait Hand {
    fn frame(&mut self, _: &mut Context) {}
    fn aim(&mut self, cx: &mut Context, pointer: Option<&Pointer>) -> Claim;
    fn press(&mut self, cx: &mut Context, pointer: &Pointer);
    fn drag(&mut self, cx: &mut Context, pointer: &Pointer);
    fn release(&mut self, cx: &mut Context, pointer: &Pointer);
    fn cancelled(&mut self);
    fn keys(&mut self, _: &mut Ui, _: &mut Context) {}
    /// Hears an arrow key, with no gesture open.
    fn nudge(&mut self, cx: &mut Context, offset: DVec3) {
        moving::nudge(cx, offset);
    }
    fn draw(&self, pen: &mut Pen, cx: &Context);
    fn readout(&self, out: &mut fmt::Formatter) -> fmt::Result;
    /// What to do next, if that is not the sub-tool's own hint.
    fn hint(&self, _: &Context) -> Option<&'static str> {
        None
    }
    fn state(&self) -> Value {
        Value::Null
    }
}

#[derive(Default)]
pub(super) struct Brushing {
    /// The sub-tool that has the pointer. Shift borrows Face while drawing.
    acting: usize,
    drawing: Drawing,
    moving: Moving,
    pushing: Pushing,
    corners: Corners,
    pub clipping: Clipping,
}

impl Brushing {
    fn hand(&self) -> &dyn Hand {
        match self.acting {
            DRAW => &self.drawing,
            MOVE => &self.moving,
            FACE => &self.pushing,
            EDGE | VERTEX => &self.corners,
            _ => &self.clipping,
        }
    }

    fn hand_mut(&mut self) -> &mut dyn Hand {
        match self.acting {
            DRAW => &mut self.drawing,
            MOVE => &mut self.moving,
            FACE => &mut self.pushing,
            EDGE | VERTEX => &mut self.corners,
            _ => &mut self.clipping,
        }
    }
}

/// The pointer under the tool's own snap switch, which unlike the handles' starts on.
fn on_its_grid(cx: &Context, pointer: &Pointer) -> Pointer {
    let snaps = cx.game.preferences.on(&grid::SNAP) != pointer.modifiers.ctrl();
    Pointer { snaps, ..*pointer }
}

fn catch_up(cx: &mut Context) {
    (cx.editor.viewport.solids).follow(cx.game.scene(), &cx.editor.selection);
}

impl Tool for Brushing {
    fn mode() -> &'static Mode {
        &MODE
    }

    fn enter(cx: &mut Context) -> Result<Self, String> {
        Ok(Self {
            acting: cx.subtool(),
            ..Self::default()
        })
    }

    fn chosen(&mut self, cx: &mut Context) {
        cx.cancel();
        self.hand_mut().cancelled();
        (self.acting, self.corners) = (cx.subtool(), Corners::default());
    }

    fn cancelled(&mut self, _: &mut Context) {
        self.hand_mut().cancelled();
    }

    fn frame(&mut self, _: &mut Ui, cx: &mut Context) {
        catch_up(cx);
        self.hand_mut().frame(cx);
    }

    fn aim(&mut self, cx: &mut Context, pointer: Option<&Pointer>) -> Claim {
        catch_up(cx);
        if cx.subtool() == DRAW && !cx.has_gesture() {
            let borrows = pointer.is_some_and(|it| it.modifiers.shift());
            self.acting = if borrows { FACE } else { DRAW };
        }
        let pointer = pointer.map(|it| on_its_grid(cx, it));
        self.hand_mut().aim(cx, pointer.as_ref())
    }

    fn press(&mut self, cx: &mut Context, pointer: &Pointer) {
        let pointer = on_its_grid(cx, pointer);
        self.hand_mut().press(cx, &pointer);
    }

    fn drag(&mut self, cx: &mut Context, pointer: &Pointer) {
        let pointer = on_its_grid(cx, pointer);
        self.hand_mut().drag(cx, &pointer);
    }

    fn release(&mut self, cx: &mut Context, pointer: &Pointer) {
        let pointer = on_its_grid(cx, pointer);
        self.hand_mut().release(cx, &pointer);
    }

    fn draw(&mut self, pen: &mut Pen, cx: &Context) {
        self.hand().draw(pen, cx);
    }

    fn readout(&self, _: &Context, out: &mut fmt::Formatter) -> fmt::Result {
        self.hand().readout(out)
    }

    fn options(&mut self, ui: &mut Ui, cx: &mut Context) {
        cx.preference(ui, "Snap", &grid::SNAP);
        cx.preference(ui, "Grid", &SNAP_METRES);
        match cx.subtool() {
            DRAW => {
                crate::faces::current_row(ui, cx);
                super::shapes::options(ui, cx);
            }
            MOVE => {
                cx.preference(ui, "Texture lock", &LOCK);
                cx.preference(ui, "Hollow walls", &THICKNESS);
            }
            FACE => {}
            EDGE | VERTEX => cx.preference(ui, "Texture lock", &LOCK),
            _ => cx.preference(ui, "Keep", &super::clipping::KEEP),
        }
    }

    fn buttons(&self, cx: &Context) -> &'static [&'static Action] {
        match cx.subtool() {
            DRAW | MOVE => &[&SUBTRACT, &INTERSECT, &MERGE, &HOLLOW],
            FACE | EDGE | VERTEX => &[&super::combining::SNAP],
            _ => &[&super::clipping::APPLY],
        }
    }

    fn hint(&self, cx: &Context, out: &mut fmt::Formatter) -> fmt::Result {
        let is_idle = cx.subtool() > FACE && cx.editor.viewport.solids.chosen().next().is_none();
        out.write_str(match is_idle {
            true => "Click a box or a brush to select it.",
            false => self.hand().hint(cx).unwrap_or(cx.hint()),
        })
    }

    fn keys(&mut self, ui: &mut Ui, cx: &mut Context) {
        self.hand_mut().keys(ui, cx);
        // A step is taken from where the scene has things, so it waits for the answer to the last.
        let is_free = !cx.has_gesture() && !cx.is_pressed() && cx.game.awaited().is_none();
        if is_free && let Some(way) = super::steering::arrow(ui, &cx.game.view.camera) {
            let offset = way * grid::step(cx.game);
            self.hand_mut().nudge(cx, offset);
        }
    }

    fn state(&self, _: &Context) -> Value {
        self.hand().state()
    }
}
