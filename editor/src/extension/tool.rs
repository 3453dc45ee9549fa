//! A game's viewport tool, as a mode with the editor's one lifecycle.

use std::fmt;
use std::ops::{Deref, DerefMut};

use dh_content::ObjectId;
use dh_engine::{Game, Preference};
use dh_geometry::Ray;
use dh_world::{Edit, Handle};
use glam::Vec3;
use halcyon::{Chord, Color, Icon, Modifiers, Ui};

use super::context::{Context, note_insertions};
use crate::actions::{Action, Obstacle};
use crate::editor::Editor;
use crate::features;
use crate::viewport::tools::{self, Claim, Mode, Stroke, Subtool};

/// The width of a tool's lines, in pixels.
const LINE_WIDTH: f32 = 2.0;

/// A mode in which the left button in the view is the game's. Its value is made by `default` as the
/// mode is entered, and dropped as it is left.
///
/// It changes the map in a gesture: [`begin`](ToolContext::begin), any number of
/// [`preview`](ToolContext::preview)s, and [`commit`](ToolContext::commit), which makes one entry of
/// the history. Escape, Undo, lost focus and leaving the mode all cancel an open gesture.
#[expect(unused_variables, reason = "the defaults do nothing")]
pub trait Tool: Default + 'static {
    /// The verb that enters and leaves it, and what `editor.tool` calls it.
    const NAME: &'static str;
    /// What its button, its menu row and its options plate say.
    const LABEL: &'static str;
    /// How to use it, in a line.
    const HELP: &'static str;
    /// Its button's mark, from [`halcyon::icons`].
    const ICON: Icon;
    /// Its chord, until the user binds another.
    const SHORTCUT: Option<Chord> = None;

    /// Why it cannot be entered just now, if so.
    fn obstacle(game: &Game, selection: &[Handle]) -> Option<&'static str> {
        None
    }

    /// Follows the pointer between presses. There is none while it is outside the view.
    fn hover(&mut self, context: &mut ToolContext, pointer: Option<&Pointer>) {}

    /// The button went down.
    fn press(&mut self, context: &mut ToolContext, pointer: &Pointer) {}

    /// Follows that press in each of its frames, the first and the last too.
    fn drag(&mut self, context: &mut ToolContext, pointer: &Pointer) {}

    /// The button came up, and the press was not cancelled.
    fn release(&mut self, context: &mut ToolContext, pointer: &Pointer) {}

    /// Its gesture or its press was cancelled, by anybody. The previews are taken back already.
    fn cancelled(&mut self) {}

    /// Draws over the picture.
    fn draw(&self, pen: &mut Pen) {}

    /// Writes the plate beside the pointer. With nothing written there is none.
    fn readout(&self, out: &mut fmt::Formatter) -> fmt::Result {
        Ok(())
    }

    /// Describes the rows of its options plate.
    fn options(&mut self, ui: &mut Ui, context: &mut ToolContext) {}
}

/// A [`Context`], and the tool's gesture.
pub struct ToolContext<'a> {
    context: Context<'a>,
    inserted: &'a mut Vec<ObjectId>,
}

impl<'a> Deref for ToolContext<'a> {
    type Target = Context<'a>;

    fn deref(&self) -> &Context<'a> {
        &self.context
    }
}

impl<'a> DerefMut for ToolContext<'a> {
    fn deref_mut(&mut self) -> &mut Context<'a> {
        &mut self.context
    }
}

impl ToolContext<'_> {
    /// Begins a gesture that the history will call `label`, or renames the one that is open.
    pub fn begin(&mut self, label: impl Into<String>) {
        if !self.lent().has_gesture() {
            self.inserted.clear();
        }
        self.lent().begin(label);
    }

    /// Applies edits as part of the open gesture, on top of its earlier ones. Colleagues see them.
    pub fn preview(&mut self, edits: Vec<Edit>) {
        note_insertions(&edits, self.inserted);
        self.lent().preview(edits);
    }

    /// Makes the open gesture one entry of the history. What it inserted is selected.
    pub fn commit(&mut self) {
        let selects = std::mem::take(self.inserted);
        self.lent().commit(Vec::new(), selects);
    }

    /// Takes back the open gesture, and lets go of the press.
    pub fn cancel(&mut self) {
        self.lent().cancel();
    }

    /// Leaves the mode once this call has returned.
    pub fn leave(&mut self) {
        self.lent().leave();
    }

    /// The nearest surface under the pointer of an object that `accept` lets through, or else the
    /// grid. The point is snapped while snapping is on.
    pub fn target(
        &mut self,
        pointer: &Pointer,
        mut accept: impl FnMut(&dh_world::Object) -> bool,
    ) -> Option<Target> {
        let spot = self.lent().spot(&pointer.0, |_, object| accept(object))?;
        Some(Target {
            point: spot.point,
            normal: spot.normal,
            object: spot.hit.map(|hit| hit.object),
        })
    }

    /// Describes a preference's row on the options plate.
    pub fn preference<T: ?Sized>(&mut self, ui: &mut Ui, name: &str, of: &Preference<T>) {
        self.lent().preference(ui, name, of);
    }

    fn lent(&mut self) -> tools::Context<'_> {
        tools::Context {
            editor: self.context.editor,
            game: self.context.game,
        }
    }
}

/// The pointer in the view.
pub struct Pointer(tools::Pointer);

impl Pointer {
    /// From the eye through it. The direction is a unit long.
    pub fn ray(&self) -> Ray {
        self.0.ray
    }

    /// The modifier keys that are held.
    pub fn modifiers(&self) -> Modifiers {
        self.0.modifiers
    }
}

/// A place that is pointed at.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Target {
    /// Where it is.
    pub point: Vec3,
    /// The way that it faces, on the side that it is seen from.
    pub normal: Vec3,
    /// Whose surface it is. The grid is nobody's.
    pub object: Option<Handle>,
}

/// Draws lines and dots at places in the world, in front of everything there.
pub struct Pen {
    accent: Color,
    marks: Vec<(Mark, Color)>,
}

enum Mark {
    Line(Vec3, Vec3),
    Circle(Vec3, Vec3, f32),
    Dot(Vec3),
}

impl Pen {
    /// The theme's colour for what is selected or being changed.
    pub fn accent(&self) -> Color {
        self.accent
    }

    /// A straight line.
    pub fn line(&mut self, from: Vec3, to: Vec3, color: Color) {
        self.marks.push((Mark::Line(from, to), color));
    }

    /// A circle that faces along `normal`, with a radius in metres.
    pub fn circle(&mut self, centre: Vec3, normal: Vec3, radius: f32, color: Color) {
        (self.marks).push((Mark::Circle(centre, normal, radius), color));
    }

    /// A dot of one size on the screen.
    pub fn dot(&mut self, point: Vec3, color: Color) {
        self.marks.push((Mark::Dot(point), color));
    }
}

pub(super) fn mode<T: Tool>() -> Mode {
    let only = Subtool {
        label: "Default",
        icon: T::ICON,
        hint: T::HELP,
    };
    Mode {
        name: T::NAME,
        icon: T::ICON,
        action: Action {
            verb: T::NAME,
            label: T::LABEL,
            help: T::HELP,
            shortcuts: const { T::SHORTCUT.as_slice() },
            ..tools::switch::<Hosted<T>>()
        },
        subtools: vec![only].leak(),
    }
}

/// A game's tool, in the terms of the editor's.
struct Hosted<T> {
    tool: T,
    /// What the open gesture has added to the map.
    inserted: Vec<ObjectId>,
    pen: Pen,
}

impl<T> Hosted<T> {
    fn call(&mut self, cx: &mut tools::Context, call: impl FnOnce(&mut T, &mut ToolContext)) {
        let mut context = ToolContext {
            context: Context {
                editor: cx.editor,
                game: cx.game,
            },
            inserted: &mut self.inserted,
        };
        call(&mut self.tool, &mut context);
    }
}

impl<T: Tool> tools::Tool for Hosted<T> {
    fn mode() -> &'static Mode {
        let found = features::modes().find(|mode| mode.name == T::NAME);
        found.expect("a tool is reached only through its installed mode")
    }

    fn obstacle(editor: &Editor, game: &Game) -> Option<Obstacle> {
        T::obstacle(game, editor.selection.members()).map(Obstacle::Refused)
    }

    fn enter(_: &mut tools::Context) -> Result<Self, String> {
        Ok(Self {
            tool: T::default(),
            inserted: Vec::new(),
            pen: Pen {
                accent: Color::WHITE,
                marks: Vec::new(),
            },
        })
    }

    fn cancelled(&mut self, _: &mut tools::Context) {
        self.tool.cancelled();
    }

    fn aim(&mut self, cx: &mut tools::Context, pointer: Option<&tools::Pointer>) -> Claim {
        let pointer = pointer.copied().map(Pointer);
        self.call(cx, |tool, context| tool.hover(context, pointer.as_ref()));
        Claim::Press
    }

    fn press(&mut self, cx: &mut tools::Context, pointer: &tools::Pointer) {
        self.call(cx, |tool, context| tool.press(context, &Pointer(*pointer)));
    }

    fn drag(&mut self, cx: &mut tools::Context, pointer: &tools::Pointer) {
        self.call(cx, |tool, context| tool.drag(context, &Pointer(*pointer)));
    }

    fn release(&mut self, cx: &mut tools::Context, pointer: &tools::Pointer) {
        self.call(cx, |tool, context| {
            tool.release(context, &Pointer(*pointer))
        });
    }

    fn draw(&mut self, pen: &mut tools::Pen, _: &tools::Context) {
        self.pen.accent = pen.theme().accent;
        self.tool.draw(&mut self.pen);
        for (mark, color) in self.pen.marks.drain(..) {
            let stroke = Stroke::new(LINE_WIDTH, color);
            match mark {
                Mark::Line(from, to) => pen.line(from, to, stroke),
                Mark::Circle(centre, normal, radius) => {
                    pen.outline(tools::Pen::circle(centre, normal, radius), stroke);
                }
                Mark::Dot(point) => pen.dot(point, color, false),
            }
        }
    }

    fn readout(&self, _: &tools::Context, out: &mut fmt::Formatter) -> fmt::Result {
        self.tool.readout(out)
    }

    fn options(&mut self, ui: &mut Ui, cx: &mut tools::Context) {
        self.call(cx, |tool, context| tool.options(ui, context));
    }
}
