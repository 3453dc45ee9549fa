//! The Faces tool: what a press on a face does in each of its sub-tools.

use std::fmt;

use dh_content::brush::Finish;
use dh_geometry::solid::Plane;
use dh_world::Adjustment;
use glam::{DVec3, Vec2};
use halcyon::{Chord, Key, Ui, icons};
use serde_json::{Value, json};

use super::change::Change;
use super::drag::{Drag, Motion};
use super::picked::{Picked, is_in};
use super::{Face, Wear, drawing, keys, plate, wear};
use crate::actions::Action;
use crate::editor::Editor;
use crate::viewport::tools::{self, Claim, Context, Mode, Pen, Pointer, Subtool, Tool};

pub(super) static MODE: Mode = Mode {
    name: "faces",
    icon: icons::CHECKERBOARD,
    action: Action {
        verb: "editor.faces",
        label: "Faces",
        help: "Dresses the faces of brushes and boxes, and aligns their textures.",
        shortcuts: &[Chord::new(Key::U)],
        ..tools::switch::<Texturing>()
    },
    subtools: &[
        Subtool {
            label: "Shift",
            icon: icons::ARROWS_OUT_CARDINAL,
            hint: "Drag the texture, or press the arrows.",
        },
        Subtool {
            label: "Rotate",
            icon: icons::ARROW_CLOCKWISE,
            hint: "Drag round the middle, or press Page Up and Page Down.",
        },
        Subtool {
            label: "Scale",
            icon: icons::ARROWS_OUT_SIMPLE,
            hint: "Drag toward the marked corner, or away from it.",
        },
        Subtool {
            label: "Edge",
            icon: icons::ANGLE,
            hint: "Click near an edge to square the texture with it.",
        },
        Subtool {
            label: "Paint",
            icon: icons::PAINT_ROLLER,
            hint: "Click or drag over faces to dress them. Ctrl+click picks a material up.",
        },
        Subtool {
            label: "Copy",
            icon: icons::EYEDROPPER,
            hint: "Click or drag to wrap the selected face's texture onto others. Shift copies the material alone. Ctrl+click takes another source.",
        },
    ],
};

/// The same action, as a card's button calls it.
pub(crate) const EDIT: Action = Action {
    verb: "editor.faces",
    label: "Edit Faces",
    help: "Enters the Faces tool, with all the faces of the selection.",
    ..tools::switch::<Texturing>()
};

const MOTIONS: [Motion; 3] = [Motion::Shift, Motion::Turn, Motion::Stretch];
pub(super) const SCALE: usize = 2;
pub(super) const EDGE: usize = 3;
pub(super) const PAINT: usize = 4;
const COPY: usize = 5;
/// A fast stroke is looked at this often along its way, in pixels, so that it skips no thin face.
const STRIDE: f32 = 4.0;

#[derive(Default)]
pub(super) struct Texturing {
    pub picked: Picked,
    /// The face under the pointer, and the point of it.
    pub hovered: Option<(Face, DVec3)>,
    pub press: Option<Press>,
    /// What the open gesture has done, be it a press or a number's scrub.
    pub change: Change,
}

pub(super) enum Press {
    /// A click, unless it travels.
    Undecided(Face, DVec3, Box<Pointer>),
    Drag(Box<Drag>),
    /// It goes over faces, and was last at this pixel.
    Stroke(Stroke, Vec2),
}

pub(super) enum Stroke {
    Select,
    Wear(Adjustment),
    /// It continues the last face that it met, and meets each but once.
    Wrap(Plane, Box<Finish>, Vec<Face>),
}

/// The faces that are dressed when a material is dropped on one: with the tool on, its selection
/// if that holds it. With the tool off there are none.
pub(crate) fn along_with(editor: &Editor, face: Face) -> Option<Vec<Face>> {
    let picked = &editor.tools.get::<Texturing>()?.picked;
    Some(match picked.contains(face) {
        true => picked.members().to_vec(),
        false => vec![face],
    })
}

impl Texturing {
    pub(super) fn motion(cx: &Context) -> Option<Motion> {
        MOTIONS.get(cx.subtool()).copied()
    }

    /// Changes every selected face, as one entry.
    pub(super) fn adjust(&mut self, cx: &mut Context, label: &str, adjustment: &Adjustment) {
        let edits = Change::of(cx.scene(), self.picked.members(), adjustment).edits(cx.scene());
        cx.begin(label);
        cx.commit(edits, Vec::new());
    }

    /// Shows all that the open gesture has come to on the selected faces.
    pub(super) fn preview(&mut self, cx: &mut Context, adjustment: &Adjustment) {
        self.change.rewind();
        (self.change).adjust(cx.scene(), self.picked.members(), adjustment);
        cx.preview(self.change.edits(cx.scene()));
    }

    pub(super) fn commit(&mut self, cx: &mut Context) {
        cx.commit(Vec::new(), Vec::new());
        self.change = Change::default();
    }

    fn under(&mut self, cx: &Context, pointer: &Pointer) -> Option<(Face, DVec3)> {
        let hit = cx.surface(pointer, |handle, _| !cx.scene().is_locked(handle))?;
        let (object, index) = (hit.object, hit.face?);
        self.picked.fetch(cx.scene(), object)?;
        let face = Face { object, index };
        self.picked
            .solid(face)
            .and(Some((face, hit.point.as_dvec3())))
    }

    /// Selects a face alone, and makes what it wears the current material.
    fn take(&mut self, cx: &mut Context, face: Face) {
        self.picked.select(cx, vec![face]);
        if let Some(slot) = self.picked.summary.slot.clone() {
            cx.editor.faces.chosen = Some(Wear::Slot(slot));
        }
    }

    fn click(&mut self, cx: &mut Context, face: Face, pointer: &Pointer) {
        let adds = pointer.modifiers.shift() || pointer.modifiers.ctrl();
        if pointer.click_count < 2 {
            return match adds {
                true => self.picked.toggle(cx, face),
                false => self.take(cx, face),
            };
        }
        let faces = match pointer.modifiers.shift() {
            true => self.picked.joined_to(cx, face),
            false => self.picked.all_of(cx.scene(), face.object),
        };
        self.picked.activate(cx, face);
        self.picked.widen(cx, faces);
    }

    /// What a press becomes once it travels.
    fn set_off(&mut self, cx: &mut Context, at: (Face, DVec3), pointer: &Pointer) -> Option<Press> {
        if pointer.modifiers.shift() {
            return Some(Press::Stroke(Stroke::Select, pointer.pixel));
        }
        let ((face, point), motion) = (at, Self::motion(cx)?);
        match self.picked.contains(face) {
            true => self.picked.activate(cx, face),
            false => self.take(cx, face),
        }
        let solid = (self.picked.solid(face)?, face.index);
        cx.begin(motion.label());
        let drag = Drag::begin(motion, solid, point, pointer);
        Some(Press::Drag(Box::new(drag)))
    }

    /// The selected faces in its plane go with it, and so keep in step.
    fn square(&mut self, cx: &mut Context, face: Face, point: DVec3) -> Option<()> {
        let picked = &self.picked;
        let edge = Adjustment::nearest_edge(picked.solid(face)?, face.index, point);
        let plane = picked.side(face)?.plane;
        let is_level = |it: &Face| picked.side(*it).is_some_and(|it| is_in(&plane, &it.plane));
        let mut faces = vec![face];
        if picked.contains(face) {
            faces = picked.members().iter().copied().filter(is_level).collect();
        } else {
            self.take(cx, face);
        }
        let edits = Change::of(cx.scene(), &faces, &Adjustment::Edge(edge)).edits(cx.scene());
        cx.begin("Align Texture to Edge");
        cx.commit(edits, Vec::new());
        Some(())
    }

    /// What Paint or Copy would lay down, if it has anything.
    fn load(&mut self, cx: &mut Context, pointer: &Pointer) -> Option<Stroke> {
        if cx.subtool() == PAINT {
            let (slot, ahead) = wear::chosen(cx.editor, cx.scene())?.slot(cx.scene());
            self.change.ahead = ahead;
            cx.begin("Paint Faces");
            return Some(Stroke::Wear(Adjustment::Wear(Some(slot))));
        }
        let source = self.picked.active()?;
        let side = self.picked.side(source)?;
        cx.begin("Copy Face");
        Some(match pointer.modifiers.shift() {
            true => Stroke::Wear(Adjustment::Wear(side.data.material.clone())),
            false => Stroke::Wrap(side.plane, Box::new(side.data.clone()), vec![source]),
        })
    }

    fn meet(&mut self, cx: &mut Context, stroke: &mut Stroke, face: Face) {
        match stroke {
            Stroke::Select if self.picked.contains(face) => {}
            Stroke::Select => self.picked.toggle(cx, face),
            Stroke::Wear(wear) => self.change.adjust(cx.scene(), &[face], wear),
            Stroke::Wrap(plane, finish, met) => {
                if !met.contains(&face) {
                    met.push(face);
                    let wrap = Adjustment::Wrap(*plane, (**finish).clone());
                    self.change.adjust(cx.scene(), &[face], &wrap);
                }
                let solid = (self.change.solid(face.object)).or(self.picked.solid(face));
                if let Some(side) = solid.and_then(|it| it.faces().get(face.index)) {
                    (*plane, **finish) = (side.plane, side.data.clone());
                }
            }
        }
    }

    fn sweep(&mut self, cx: &mut Context, stroke: &mut Stroke, from: Vec2, to: &Pointer) {
        let steps = (from.distance(to.pixel) / STRIDE).ceil().max(1.0);
        let mut last = None;
        for step in 0..=steps as usize {
            let pixel = from.lerp(to.pixel, step as f32 / steps);
            let ray = cx.game.view.ray(pixel);
            let is_in_view = cx.game.view.rect().contains(pixel);
            self.hovered = (self.under(cx, &Pointer { pixel, ray, ..*to })).filter(|_| is_in_view);
            if let Some((face, _)) = self.hovered.filter(|it| last.replace(it.0) != Some(it.0)) {
                self.meet(cx, stroke, face);
            }
        }
        cx.preview(self.change.edits(cx.scene()));
    }
}

impl Tool for Texturing {
    fn mode() -> &'static Mode {
        &MODE
    }

    fn enter(cx: &mut Context) -> Result<Self, String> {
        let mut tool = Self::default();
        tool.picked.follow(cx.game.scene(), &cx.editor.selection);
        Ok(tool)
    }

    fn cancelled(&mut self, _: &mut Context) {
        (self.press, self.change) = (None, Change::default());
    }

    fn frame(&mut self, _: &mut Ui, cx: &mut Context) {
        self.picked.follow(cx.game.scene(), &cx.editor.selection);
    }

    fn aim(&mut self, cx: &mut Context, pointer: Option<&Pointer>) -> Claim {
        self.hovered = pointer.and_then(|pointer| self.under(cx, pointer));
        self.hovered.map_or(Claim::Nothing, |_| Claim::Press)
    }

    fn press(&mut self, cx: &mut Context, pointer: &Pointer) {
        // A number may still be being stepped with the keys.
        self.commit(cx);
        let Some((face, point)) = self.hovered else {
            return;
        };
        let (ctrl, shift) = (pointer.modifiers.ctrl(), pointer.modifiers.shift());
        match cx.subtool() {
            EDGE if !ctrl && !shift => drop(self.square(cx, face, point)),
            PAINT | COPY => match (!ctrl).then(|| self.load(cx, pointer)).flatten() {
                Some(stroke) => self.press = Some(Press::Stroke(stroke, pointer.pixel)),
                None => self.take(cx, face),
            },
            _ => self.press = Some(Press::Undecided(face, point, Box::new(*pointer))),
        }
    }

    fn drag(&mut self, cx: &mut Context, pointer: &Pointer) {
        let mut press = match self.press.take() {
            Some(Press::Undecided(face, point, first)) if pointer.has_travelled => {
                self.set_off(cx, (face, point), &first)
            }
            other => other,
        };
        match &mut press {
            Some(Press::Drag(drag)) => {
                let before = drag.adjustment.clone();
                drag.follow(pointer, &cx.game.preferences);
                if drag.adjustment != before {
                    self.preview(cx, &drag.adjustment);
                }
            }
            Some(Press::Stroke(stroke, last)) => {
                let from = std::mem::replace(last, pointer.pixel);
                self.sweep(cx, stroke, from, pointer);
            }
            _ => {}
        }
        self.press = press;
    }

    fn release(&mut self, cx: &mut Context, _: &Pointer) {
        match self.press.take() {
            Some(Press::Undecided(face, _, first)) => self.click(cx, face, &first),
            _ => self.commit(cx),
        }
    }

    fn draw(&mut self, pen: &mut Pen, cx: &Context) {
        drawing::draw(self, pen, cx);
    }

    fn readout(&self, _: &Context, out: &mut fmt::Formatter) -> fmt::Result {
        match &self.press {
            Some(Press::Drag(drag)) => drag.readout(out),
            _ => Ok(()),
        }
    }

    fn options(&mut self, ui: &mut Ui, cx: &mut Context) {
        plate::show(self, ui, cx);
    }

    fn hint(&self, cx: &Context, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match (self.picked.active(), cx.subtool()) {
            (None, ..EDGE) => {
                "Click a face. Shift adds one, a double click takes the brush, and both the flat surface."
            }
            (None, COPY) => "Click the face to copy from.",
            _ => cx.hint(),
        })
    }

    fn keys(&mut self, ui: &mut Ui, cx: &mut Context) {
        if !cx.has_gesture() && !cx.is_pressed() {
            keys::take(self, ui, cx);
        }
    }

    fn state(&self, cx: &Context) -> Value {
        let name = |face: &Face| json!([cx.scene().id(face.object).as_str(), face.index]);
        json!({ "faces": Vec::from_iter(self.picked.members().iter().map(name)) })
    }
}
