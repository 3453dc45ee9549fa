//! The grid that brushes are built on. It is reckoned in double precision, so a vertex lands on it exactly.

use std::fmt;

use dh_engine::{Game, Notice, Preference, preferences};
use dh_geometry::solid::{tidy, widen};
use glam::{DVec3, Vec3};
use halcyon::{Chord, Color, Key};

use crate::actions::{Action, Obstacle};
use crate::viewport::manipulators::SNAP_METRES;
use crate::viewport::tools::{Context, Pen, Pointer, Stroke};

preferences! {
    pub(super) const PREFERENCES;
    /// Whether the Brush tool keeps to the grid. Ctrl inverts it while held.
    pub(super) SNAP: bool = Preference::switch("client.editor.brush.snap", true);
}

/// The steps that halving and doubling stay between, in metres.
const FINEST: f64 = 1.0 / 64.0;
const COARSEST: f64 = 64.0;
/// How many cells the patch around the pointer reaches each way.
const PATCH: i32 = 4;

pub(super) const FINER: Action = Action {
    verb: "editor.finerGrid",
    label: "Finer Grid",
    help: "Halves the step of the grid.",
    shortcuts: &[Chord::new(Key::LeftBracket)],
    obstacle: |_, game| (step(game) / 2.0 < FINEST).then_some(Obstacle::Idle("No grid is finer")),
    run: |_, game| restep(game, 0.5),
    ..Action::PLAIN
};

pub(super) const COARSER: Action = Action {
    verb: "editor.coarserGrid",
    label: "Coarser Grid",
    help: "Doubles the step of the grid.",
    shortcuts: &[Chord::new(Key::RightBracket)],
    obstacle: |_, game| {
        (step(game) * 2.0 > COARSEST).then_some(Obstacle::Idle("No grid is coarser"))
    },
    run: |_, game| restep(game, 2.0),
    ..Action::PLAIN
};

fn restep(game: &mut Game, factor: f64) {
    let step = step(game) * factor;
    game.preferences.set(&SNAP_METRES, step);
    game.notify(Notice::Info, format!("Grid: {} m", metres(step)));
}

/// The grid's step, whether or not anything snaps to it.
pub(super) fn step(game: &Game) -> f64 {
    widen(game.preferences.number(&SNAP_METRES))
}

/// A point that was worked out in single precision, without the noise of that.
pub(super) fn steadied(point: Vec3) -> DVec3 {
    (point.as_dvec3()).map(|exact| match (exact * 1024.0).fract() == 0.0 {
        true => exact,
        false => (exact * 1e5).round() / 1e5,
    })
}

/// `value` on the nearest multiple of `step`.
pub(super) fn onto(value: f64, step: f64) -> f64 {
    tidy((value / step).round() * step)
}

/// The step that the pointer goes by at a point: the grid's, or one finer than a pixel.
pub(super) fn step_at(pointer: &Pointer, point: Vec3) -> f64 {
    widen(pointer.snap().unwrap_or_else(|| pointer.fine_step(point)))
}

/// A length to the millimetre.
pub(super) fn metres(length: f64) -> f64 {
    (length * 1e3).round() / 1e3 + 0.0
}

/// `X 1  Y 0  Z -2.5`.
pub(super) fn spelled(vector: DVec3) -> impl fmt::Display {
    let [x, y, z] = vector.to_array().map(metres);
    fmt::from_fn(move |out| write!(out, "X {x}  Y {y}  Z {z}"))
}

/// A point of a surface or of the view's grid, rounded without leaving it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Site {
    pub point: DVec3,
    /// On the side that it is seen from.
    pub normal: DVec3,
    pub step: f64,
}

impl Site {
    /// On the grid that the view shows, whatever stands in front of it.
    pub(super) fn on_grid(pointer: &Pointer) -> Option<Self> {
        let spot = pointer.on_grid()?;
        let step = step_at(pointer, spot.point);
        Some(Self {
            point: spot.point.as_dvec3().map(|at| onto(at, step)),
            normal: spot.normal.as_dvec3(),
            step,
        })
    }

    pub(super) fn under(cx: &mut Context, pointer: &Pointer) -> Option<Self> {
        let spot = cx.spot(pointer, |_, _| true)?;
        let step = step_at(pointer, spot.point);
        // A brush's own plane is exact, where a ray meets it only nearly.
        let exact = spot.hit.and_then(|hit| {
            let face = hit.face?;
            let solid = (cx.editor.viewport.solids).learn(cx.game.scene(), hit.object)?;
            let plane = solid.brush.faces().get(face)?.plane;
            (plane.height(hit.point.as_dvec3()).abs() < 1e-2).then_some(plane)
        });
        let mut site = Self {
            point: steadied(spot.point),
            normal: spot.normal.as_dvec3(),
            step,
        };
        if let Some(plane) = exact {
            site.normal = plane.normal() * plane.normal().dot(site.normal).signum();
            let axis = site.axis();
            site.point = site.point.map(|at| onto(at, step));
            let lift = plane.height(site.point) / plane.normal()[axis];
            site.point[axis] = tidy(site.point[axis] - lift);
        } else {
            let (axis, level) = (site.axis(), site.point[site.axis()]);
            site.point = site.point.map(|at| onto(at, step));
            site.point[axis] = onto(level, 1e-4);
        }
        Some(site)
    }

    /// The world axis that is nearest to its normal.
    pub(super) fn axis(&self) -> usize {
        self.normal.abs().max_position()
    }

    /// Its dot, in a patch of the grid that lies on the surface and fades toward its rim.
    pub(super) fn draw(&self, pen: &mut Pen, cx: &Context) {
        let (axis, centre) = (self.axis(), self.point.as_vec3());
        if self.step == step(cx.game) {
            let [one, other] = [1, 2].map(|next| {
                let mut way = DVec3::AXES[(axis + next) % 3];
                way[axis] = -way.dot(self.normal) / self.normal[axis];
                (way * self.step).as_vec3()
            });
            for (along, across) in [(one, other), (other, one)] {
                for line in 1 - PATCH..PATCH {
                    for cell in -PATCH..PATCH {
                        let (line, cell) = (line as f32, cell as f32);
                        let fade = 1.0 - line.hypot(cell + 0.5) / PATCH as f32;
                        let from = centre + across * line + along * cell;
                        if fade > 0.0 {
                            let stroke = Stroke::new(1.0, Color::WHITE).faded(0.6 * fade);
                            pen.line(from, from + along, stroke);
                        }
                    }
                }
            }
        }
        pen.dot(centre, pen.theme().accent, false);
    }
}
