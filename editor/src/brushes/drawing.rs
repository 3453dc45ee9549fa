//! Draws a new shape: a drag for its footprint, then the pointer for its height.

use std::fmt;

use dh_content::brush::{Brush, Finish};
use dh_engine::Notice;
use dh_geometry::solid::{Invalid, Primitive};
use dh_world::Edit;
use glam::{DVec3, Vec2, Vec3};
use halcyon::{Key, Ui};
use serde_json::{Value, json};

use super::edges::{flat_sight, ghost};
use super::grid::{self, Site, metres, onto, step_at};
use super::shapes::{self, AXES, SHAPE, SHAPES};
use super::solids;
use super::tool::Hand;
use crate::viewport::tools::{Claim, Context, Pen, Pointer, Rail, Slide, Stroke};

/// How many pixels the pointer must leave the footprint's corner before it sets the height.
const RESTING: f32 = 6.0;
/// The height of the first brush, in metres.
const FIRST_HEIGHT: f64 = 1.0;

#[derive(Default)]
pub(super) struct Drawing {
    site: Option<Site>,
    draft: Option<Draft>,
    /// The box of the last shape, and its height out of its surface.
    last: Option<([DVec3; 2], f64)>,
}

struct Draft {
    /// Where the drag began, and the corner opposite.
    corners: [DVec3; 2],
    /// The axis that stands on the footprint, and which way along it is out of the surface.
    axis: usize,
    outward: f64,
    stage: Stage,
    /// How many times R has turned it.
    turns: usize,
    finish: Finish,
    prelude: Vec<Edit>,
    made_from: Option<([DVec3; 2], Primitive, (usize, bool))>,
    pieces: Result<Vec<Brush>, Invalid>,
}

enum Stage {
    /// In an orthographic view that is all: the depth is given.
    Footprint { is_all: bool },
    Height {
        slide: Slide,
        /// Until the pointer leaves this pixel, the last height stands.
        resting: Option<Vec2>,
    },
}

impl Drawing {
    /// An orthographic view cannot show depth, so that comes from the selection or the last shape.
    fn depth(&self, cx: &Context, site: &Site) -> [f64; 2] {
        let chosen = solids::bounds(cx.editor.viewport.solids.chosen().map(|it| &it.brush));
        let axis = site.axis();
        let given = chosen.or(self.last.map(|(corners, _)| corners));
        let [one, other] = given.map_or([0.0, FIRST_HEIGHT], |it| it.map(|it| it[axis]));
        match site.normal[axis] > 0.0 {
            true => [one.min(other), one.max(other)],
            false => [one.max(other), one.min(other)],
        }
    }

    fn finish(&mut self, cx: &mut Context) {
        let Some(mut draft) = self.draft.take() else {
            return;
        };
        draft.refill(cx);
        let height = (draft.corners[1] - draft.corners[0])[draft.axis] * draft.outward;
        let (shape, mut edits) = (cx.game.preferences.text(&SHAPE), draft.prelude);
        let act = (draft.pieces.map_err(|why| why.to_string()))
            .and_then(|pieces| shapes::inserting(cx.scene(), ("Draw", shape), &pieces, &mut edits));
        match act {
            Ok(act) => {
                self.last = Some((draft.corners, height));
                cx.begin(act.label);
                cx.commit(edits, act.selects);
            }
            Err(why) => {
                let message = format!("Nothing was drawn, because {why}");
                cx.game.notify(Notice::Refusal, message);
                cx.cancel();
            }
        }
    }
}

impl Draft {
    fn size(&self) -> DVec3 {
        (self.corners[1] - self.corners[0]).abs()
    }

    fn follow(&mut self, cx: &Context, pointer: &Pointer) {
        let ([from, to], axis) = (&mut self.corners, self.axis);
        let step = step_at(pointer, to.as_vec3());
        // No side is ever shorter than a step, so a stroke along a grid line is a wall.
        let landed = |from: f64, wanted: f64| match onto(wanted, step) {
            at if (at - from).abs() > step / 2.0 - 1e-9 => at,
            _ => onto(from + step.copysign(wanted - from + 1e-3 * step), step),
        };
        match &mut self.stage {
            Stage::Footprint { .. } => {
                let (anchor, plane) = (from.as_vec3(), Rail::Plane(Vec3::AXES[axis]));
                if let Some(met) = plane.meet(anchor, &pointer.lens.camera, &pointer.ray) {
                    for side in [1, 2].map(|next| (axis + next) % 3) {
                        to[side] = landed(from[side], from[side] + f64::from(met[side]));
                    }
                }
            }
            Stage::Height { slide, resting } => {
                resting.take_if(|pixel| pixel.distance(pointer.pixel) > RESTING);
                let travel = f64::from(slide.travel(pointer)[axis]);
                if resting.is_none() && travel != 0.0 {
                    to[axis] = landed(from[axis], from[axis] + travel);
                }
            }
        }
        self.refill(cx);
    }

    /// The axis that a shape lies along, and whether it points against it.
    fn bearing(&self, primitive: Primitive) -> (usize, bool) {
        let (run, size) = (self.corners[1] - self.corners[0], self.size());
        let level = |axis: usize| 2 - axis;
        let longer = if size.x > size.z { 0 } else { 2 };
        match primitive {
            Primitive::Cylinder { .. } | Primitive::Cone { .. } => {
                let axis = (self.axis + self.turns) % 3;
                (axis, (run[axis] < 0.0) != (self.turns % 6 >= 3))
            }
            Primitive::Arch { .. } => {
                let passage = if self.axis == 1 {
                    level(longer)
                } else {
                    self.axis
                };
                ([passage, level(passage)][self.turns % 2], false)
            }
            // They rise the way that the drag went. Out of a wall, they rise toward it.
            Primitive::Wedge | Primitive::Stairs { .. } => {
                let first = match self.stage {
                    _ if self.axis == 1 => (longer, run[longer] < 0.0),
                    Stage::Footprint { is_all: true } => {
                        let along = level(self.axis);
                        (along, run[along] * run.y < 0.0)
                    }
                    _ => (self.axis, run[self.axis] > 0.0),
                };
                let turn =
                    |(axis, against): (usize, bool), _| (level(axis), against != (axis == 0));
                (0..self.turns % 4).fold(first, turn)
            }
            _ => (1, false),
        }
    }

    fn refill(&mut self, cx: &Context) {
        let preferences = &cx.game.preferences;
        let primitive = shapes::primitive(preferences.text(&SHAPE), self.size().y, preferences);
        let (axis, against) = self.bearing(primitive);
        let now = Some((self.corners, primitive, (axis, against)));
        if std::mem::replace(&mut self.made_from, now) != now {
            self.pieces = primitive.fill(self.corners, AXES[axis], against, self.finish.clone());
        }
    }
}

impl Hand for Drawing {
    fn frame(&mut self, cx: &mut Context) {
        if let Some(draft) = &mut self.draft {
            draft.refill(cx);
        }
    }

    fn aim(&mut self, cx: &mut Context, pointer: Option<&Pointer>) -> Claim {
        self.site = None;
        let Some(pointer) = pointer else {
            return Claim::Nothing;
        };
        if let Some(draft) = &mut self.draft {
            draft.follow(cx, pointer);
            return Claim::Press;
        }
        self.site = match flat_sight(&pointer.lens.camera) {
            Some(_) => Site::on_grid(pointer),
            None => Site::under(cx, pointer),
        };
        self.site.map_or(Claim::Nothing, |_| Claim::Drag)
    }

    fn press(&mut self, cx: &mut Context, pointer: &Pointer) {
        let Some(site) = self.site.take() else {
            return;
        };
        if let Some(reason) = crate::adding::why_not(cx.editor, cx.game) {
            cx.game.notify(Notice::Refusal, reason);
            return cx.cancel();
        }
        let (axis, is_all) = (site.axis(), flat_sight(&pointer.lens.camera).is_some());
        let (outward, mut corners) = (site.normal[axis].signum(), [site.point; 2]);
        let mut base = site.point[axis];
        // A brush is square to the world, so on a slope it starts from the grid line below the surface.
        if pointer.snaps && site.normal[axis].abs() < 1.0 - 1e-6 {
            base = onto(base - outward * site.step * 0.499, site.step);
        }
        let height = self.last.map_or(FIRST_HEIGHT, |(_, height)| height.abs());
        [corners[0][axis], corners[1][axis]] = match is_all {
            true => self.depth(cx, &site),
            false => [base, dh_geometry::solid::tidy(base + outward * height)],
        };
        let (finish, prelude) = crate::faces::current(cx.editor, cx.scene());
        cx.begin("Draw");
        self.draft = Some(Draft {
            corners,
            axis,
            outward,
            stage: Stage::Footprint { is_all },
            turns: 0,
            finish,
            prelude,
            made_from: None,
            pieces: Err(Invalid::Empty),
        });
    }

    fn drag(&mut self, cx: &mut Context, pointer: &Pointer) {
        if let Some(draft) = &mut self.draft {
            draft.follow(cx, pointer);
        }
    }

    fn release(&mut self, cx: &mut Context, pointer: &Pointer) {
        match &mut self.draft {
            Some(draft) if matches!(draft.stage, Stage::Footprint { is_all: false }) => {
                let mut foot = draft.corners[1];
                foot[draft.axis] = draft.corners[0][draft.axis];
                let rail = Rail::Axis(Vec3::AXES[draft.axis]);
                draft.stage = Stage::Height {
                    slide: Slide::begin(foot.as_vec3(), rail, pointer),
                    resting: Some(pointer.pixel),
                };
            }
            _ => self.finish(cx),
        }
    }

    fn cancelled(&mut self) {
        self.draft = None;
    }

    fn keys(&mut self, ui: &mut Ui, cx: &mut Context) {
        if ui.shortcut(Key::C) {
            let preferences = &mut cx.game.preferences;
            let now = SHAPES.iter().position(|it| *it == preferences.text(&SHAPE));
            preferences.set(&SHAPE, SHAPES[now.map_or(0, |at| (at + 1) % SHAPES.len())]);
        }
        let Some(draft) = &mut self.draft else {
            return;
        };
        draft.turns += usize::from(ui.shortcut(Key::R));
        if ui.shortcut(Key::Enter) {
            self.finish(cx);
        }
    }

    fn draw(&self, pen: &mut Pen, cx: &Context) {
        if let Some(site) = &self.site {
            site.draw(pen, cx);
        }
        let Some(draft) = &self.draft else {
            return;
        };
        let ([from, to], axis, theme) = (draft.corners, draft.axis, pen.theme());
        let mut foot = to;
        foot[axis] = from[axis];
        let floor = Site {
            point: foot,
            normal: DVec3::AXES[axis],
            step: grid::step(cx.game),
        };
        floor.draw(pen, cx);
        for piece in draft.pieces.as_deref().unwrap_or_default() {
            ghost(pen, &cx.game.view.camera, piece, theme.accent);
        }
        let beside = |next: usize| {
            let mut corner = from;
            corner[(axis + next) % 3] = to[(axis + next) % 3];
            corner
        };
        let color = (draft.pieces.as_ref()).map_or(theme.danger, |_| pen.highlight);
        let footprint = [from, beside(1), foot, beside(2)].map(|it| it.as_vec3());
        pen.outline(footprint, Stroke::new(1.5, color));
        if matches!(draft.stage, Stage::Height { .. }) {
            pen.line(foot.as_vec3(), to.as_vec3(), Stroke::new(1.5, color));
            pen.dot(to.as_vec3(), color, true);
        }
    }

    fn readout(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Some(draft) = &self.draft else {
            return Ok(());
        };
        let [x, y, z] = draft.size().to_array().map(metres);
        write!(out, "{x} × {y} × {z} m")?;
        match (&draft.pieces, draft.made_from) {
            (Err(why), _) => write!(out, "  ·  No shape: {why}"),
            (_, Some((_, Primitive::Stairs { steps }, _))) => write!(out, "  ·  {steps} steps"),
            _ => Ok(()),
        }
    }

    fn hint(&self, _: &Context) -> Option<&'static str> {
        Some(match self.draft.as_ref()?.stage {
            Stage::Footprint { .. } => "R turns the shape, C changes it, Esc cancels.",
            Stage::Height { .. } => {
                "Move for the height, and click. R turns the shape, C changes it."
            }
        })
    }

    fn state(&self) -> Value {
        let size = self.draft.as_ref().map(|draft| draft.size().to_array());
        json!({ "size": size })
    }
}
