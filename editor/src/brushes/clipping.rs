//! Cuts the selected solids by the plane through two or three points.

use std::fmt;

use dh_content::brush::Brush;
use dh_engine::{Notice, Preference, preferences};
use dh_geometry::solid::{Invalid, Plane};
use dh_world::Handle;
use glam::DVec3;
use halcyon::{Chord, Key, Ui};
use serde_json::{Value, json};

use super::acts::Change;
use super::edges::{flat_sight, ghost};
use super::grid::{Site, spelled};
use super::tool::{Brushing, Hand};
use crate::actions::{Action, Obstacle};
use crate::viewport::tools::{self, Claim, Context, Pen, Pointer, Stroke};

preferences! {
    pub(super) const PREFERENCES;
    /// Which side of its plane a clip keeps.
    pub(super) KEEP: str = Preference::choice("client.editor.brush.clipKeeps", SIDES);
}

const SIDES: &[&str] = &["back", "front", "both"];

pub(super) const APPLY: Action = Action {
    verb: "editor.clip",
    label: "Clip Now",
    help: "Cuts the selected solids by the Brush tool's plane.",
    obstacle: |editor, _| {
        let clipping = editor.tools.get::<Brushing>().map(|it| &it.clipping);
        let reason = clipping.map_or(Some(NO_PLANE), Clipping::why_not);
        reason.map(Obstacle::Refused)
    },
    run: |editor, game| {
        tools::with(editor, game, |it: &mut Brushing, cx| it.clipping.apply(cx));
    },
    ..Action::PLAIN
};

const NO_PLANE: &str = "Place two or three points with the Brush tool's Clip first";

#[derive(Default)]
pub(super) struct Clipping {
    points: Vec<Site>,
    /// Where a press would put a point, or else the one that it would take.
    site: Option<Site>,
    hot: Option<usize>,
    held: Option<Held>,
    made_from: Option<(Plane, u64)>,
    cuts: Vec<Cut>,
}

#[derive(Clone, Copy)]
enum Held {
    /// The first point is down, and a drag lays the second.
    First,
    Point(usize),
}

/// What lies behind the plane and in front of it, of one solid.
struct Cut {
    handle: Handle,
    sides: Result<[Option<Brush>; 2], Invalid>,
}

/// Whether the back and the front are kept.
fn kept(cx: &Context) -> [bool; 2] {
    let keep = cx.game.preferences.text(&KEEP);
    [keep != "front", keep != "back"]
}

/// A vertex of the selection within reach, or else a point of the grid on a surface.
fn site(cx: &mut Context, pointer: &Pointer) -> Option<Site> {
    if flat_sight(&pointer.lens.camera).is_some() {
        return Site::on_grid(pointer);
    }
    let site = Site::under(cx, pointer)?;
    let solids = cx.editor.viewport.solids.chosen();
    let vertices = solids.flat_map(|solid| solid.brush.vertices());
    let vertex = pointer.nearest(vertices.map(|it| (*it, it.as_vec3())));
    let point = vertex.unwrap_or(site.point);
    Some(Site { point, ..site })
}

impl Clipping {
    /// With two points, it stands on the surface that they were placed on.
    fn plane(&self) -> Option<Plane> {
        match self.points[..] {
            [a, b, c] => Plane::from_points([a.point, b.point, c.point]).ok(),
            [a, b] => [a.axis(), b.axis(), 1, 0].into_iter().find_map(|axis| {
                let out = DVec3::AXES[axis] * a.normal[axis].signum();
                Plane::from_points([a.point, b.point, a.point + out]).ok()
            }),
            _ => None,
        }
    }

    fn recut(&mut self, cx: &Context) {
        let solids = &cx.editor.viewport.solids;
        let now = self.plane().map(|plane| (plane, solids.version));
        if std::mem::replace(&mut self.made_from, now) == now {
            return;
        }
        self.cuts.clear();
        if let Some((plane, _)) = now {
            self.cuts.extend(solids.chosen().map(|solid| {
                let clip = |plane| solid.brush.clip(plane);
                Cut {
                    handle: solid.handle,
                    sides: clip(plane).and_then(|back| Ok([back, clip(plane.flipped())?])),
                }
            }));
        }
    }

    fn why_not(&self) -> Option<&'static str> {
        let splits = |cut: &Cut| !matches!(cut.sides, Ok([None, _] | [_, None]));
        match self.made_from {
            None if self.points.len() == 3 => Some("The three points lie on one line"),
            None => Some(NO_PLANE),
            Some(_) if !self.cuts.iter().any(splits) => {
                Some("The plane cuts nothing that is selected")
            }
            Some(_) => None,
        }
    }

    fn apply(&mut self, cx: &mut Context) {
        let (mut change, kept) = (Change::default(), kept(cx));
        let outcome = self.cuts.iter().try_for_each(|cut| {
            let pieces = cut.sides.clone().map(|sides| {
                let sides = sides.into_iter().zip(kept);
                (sides.filter_map(|(side, is_kept)| side.filter(|_| is_kept))).collect()
            });
            change.become_many(cx.scene(), cut.handle, pieces)
        });
        match outcome {
            Ok(()) => {
                cx.begin(change.label("Clip", cx.scene()));
                cx.commit(change.edits, change.selects);
                self.cancelled();
            }
            Err(reason) => cx.game.notify(Notice::Refusal, reason),
        }
    }
}

impl Hand for Clipping {
    fn frame(&mut self, cx: &mut Context) {
        self.recut(cx);
    }

    fn aim(&mut self, cx: &mut Context, pointer: Option<&Pointer>) -> Claim {
        (self.site, self.hot) = (None, None);
        // Shift leaves the click to the selection.
        let has_solids = cx.editor.viewport.solids.chosen().next().is_some();
        let Some(pointer) = pointer.filter(|it| has_solids && !it.modifiers.shift()) else {
            return Claim::Nothing;
        };
        self.hot = pointer.nearest(self.points.iter().map(|it| it.point.as_vec3()).enumerate());
        if self.hot.is_none() {
            self.site = site(cx, pointer);
        }
        Claim::Press
    }

    fn press(&mut self, cx: &mut Context, _: &Pointer) {
        self.held = self.hot.take().map(Held::Point);
        if let Some(site) = self.site.take() {
            cx.begin("Clip");
            // A fourth point starts again.
            if self.points.len() == 3 {
                self.points.clear();
            }
            self.held = Some(match self.points.len() {
                0 => Held::First,
                next => Held::Point(next),
            });
            self.points.push(site);
        }
    }

    fn drag(&mut self, cx: &mut Context, pointer: &Pointer) {
        let site = site(cx, pointer).filter(|_| pointer.has_travelled);
        match (self.held, site) {
            (Some(Held::First), Some(site)) if site.point != self.points[0].point => {
                self.points.push(site);
                self.held = Some(Held::Point(1));
            }
            (Some(Held::Point(index)), Some(site)) => self.points[index] = site,
            _ => {}
        }
        self.recut(cx);
    }

    fn release(&mut self, _: &mut Context, _: &Pointer) {
        self.held = None;
        self.points.dedup_by_key(|site| site.point);
    }

    fn cancelled(&mut self) {
        *self = Self::default();
    }

    fn keys(&mut self, ui: &mut Ui, cx: &mut Context) {
        if ui.shortcut(Key::C) || ui.shortcut(Chord::ctrl(Key::Enter)) {
            let preferences = &mut cx.game.preferences;
            let now = SIDES.iter().position(|it| *it == preferences.text(&KEEP));
            preferences.set(&KEEP, SIDES[now.map_or(0, |at| (at + 1) % SIDES.len())]);
        }
        if self.points.is_empty() || cx.is_pressed() {
            return;
        }
        if ui.shortcut(Key::Enter) {
            cx.invoke(&APPLY);
        } else if ui.shortcut(Key::Backspace) || ui.shortcut(Key::Delete) {
            self.points.pop();
            if self.points.is_empty() {
                cx.cancel();
            }
        }
    }

    fn draw(&self, pen: &mut Pen, cx: &Context) {
        let (theme, kept) = (pen.theme(), kept(cx));
        for sides in self.cuts.iter().filter_map(|cut| cut.sides.as_ref().ok()) {
            for (side, is_kept) in sides.iter().zip(kept) {
                let color = if is_kept { theme.accent } else { theme.danger };
                (side.iter()).for_each(|it| ghost(pen, &cx.game.view.camera, it, color));
            }
        }
        if let Some(site) = &self.site {
            site.draw(pen, cx);
        }
        let points = self.points.iter().map(|site| site.point.as_vec3());
        pen.outline(points.clone(), Stroke::new(1.5, pen.highlight));
        for (index, point) in points.enumerate() {
            pen.dot(point, pen.highlight, self.hot == Some(index));
        }
    }

    fn readout(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let held = match self.held {
            Some(Held::Point(index)) => self.points.get(index),
            _ => None,
        };
        (held.or(self.site.as_ref())).map_or(Ok(()), |it| write!(out, "{}", spelled(it.point)))
    }

    fn hint(&self, _: &Context) -> Option<&'static str> {
        let ready = "Red goes. Enter clips, C changes the side, Backspace takes a point back.";
        (self.points.len() > 1).then(|| self.why_not().unwrap_or(ready))
    }

    fn state(&self) -> Value {
        let points: Vec<[f64; 3]> = self.points.iter().map(|it| it.point.to_array()).collect();
        json!({ "points": points })
    }
}
