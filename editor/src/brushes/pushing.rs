//! Pushes a face, with those of the selection that share its plane, or extrudes them.

use std::fmt;

use dh_content::brush::Brush;
use dh_engine::Notice;
use dh_geometry::solid::{Invalid, Plane};
use dh_world::Handle;
use glam::Vec3;
use serde_json::{Value, json};

use super::acts::Change;
use super::edges::{faces_eye, flat_sight, ghost, polygon};
use super::grid::{metres, onto, step_at};
use super::reshaping::Reshaping;
use super::solids::{Solid, Solids};
use super::tool::{FACE, Hand};
use crate::viewport::tools::{Claim, Context, Pen, Pointer, Rail, Slide, Stroke};

/// Metres within which two faces share a plane. A turned box's pose is in single precision.
const COPLANAR: f64 = 1e-4;

#[derive(Default)]
pub(super) struct Pushing {
    hot: Option<Hot>,
    held: Option<Held>,
}

/// The face that a press would take, and where.
#[derive(Clone, Copy)]
struct Hot {
    handle: Handle,
    face: usize,
    point: Vec3,
    extrudes: bool,
}

struct Held {
    /// The one under the pointer is first.
    faces: Vec<(Handle, usize)>,
    plane: Plane,
    slide: Slide,
    /// What the pointer asks for, and the last of those that was valid.
    asked: f64,
    distance: f64,
    /// Whether Ctrl chose to extrude, and so says nothing of the grid.
    ctrl_is_spent: bool,
    selects: bool,
    shapes: Reshaping,
    /// What an extrusion makes of each solid. It reaches the map only at the release.
    extruded: Option<Vec<[Brush; 2]>>,
}

/// A face with those that move with it: the selection's in the same plane, if it is selected itself.
fn together(solids: &Solids, hot: Hot) -> impl Iterator<Item = (&Solid, usize)> {
    let own = (solids.get(hot.handle)).filter(|it| hot.face < it.brush.faces().len());
    let plane = own.map(|it| it.brush.faces()[hot.face].plane);
    let plane = plane.filter(|_| solids.is_chosen(hot.handle));
    let others = solids.chosen().filter_map(move |solid| {
        let plane = plane.filter(|_| solid.handle != hot.handle)?;
        let face = solid.brush.face_toward(plane.normal());
        let is_in = |corner| plane.height(corner).abs() < COPLANAR;
        solid
            .brush
            .polygon(face)
            .all(is_in)
            .then_some((solid, face))
    });
    own.map(|it| (it, hot.face)).into_iter().chain(others)
}

/// The face that hides behind an outline of the selection near the pointer. In a side view, all
/// but one of a box's faces are taken so.
fn behind_outline(solids: &Solids, pointer: &Pointer) -> Option<(Handle, usize, Vec3)> {
    let edges = (solids.chosen()).flat_map(|it| it.edges.iter().map(move |edge| (it, edge)));
    let near = edges.filter_map(|(solid, edge)| {
        let [from, to] = edge.ends.map(|end| end.as_vec3());
        let is_seen = edge.faces.map(|face| {
            let normal = solid.brush.faces()[face].plane.normal();
            faces_eye(&pointer.lens.camera, from, normal.as_vec3())
        });
        let hidden = (is_seen[0] != is_seen[1]).then(|| edge.faces[usize::from(is_seen[0])])?;
        let pixels = (pointer.pixels_to_line(from, to)).filter(|it| *it <= pointer.reach)?;
        Some((pixels, (solid.handle, hidden, pointer.along(from, to))))
    });
    near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, it)| it)
}

/// What is left of a solid, and the new one. Inward, it is split in two.
fn extrusion(brush: &Brush, face: usize, distance: f64) -> Result<[Brush; 2], Invalid> {
    if distance > 0.0 {
        return Ok([brush.clone(), brush.extrude(face, distance)?]);
    }
    let cut = brush.faces()[face].plane.advanced(distance)?;
    let side = |plane| brush.clip(plane)?.ok_or(Invalid::Empty);
    Ok([side(cut)?, side(cut.flipped())?])
}

impl Held {
    fn reach(&mut self, distance: f64) {
        let faces = &self.faces;
        let is_valid = match &mut self.extruded {
            None => (self.shapes).attempt(|at, start| match distance == 0.0 {
                true => Ok(start.clone()),
                false => start.push(faces[at].1, distance),
            }),
            Some(extruded) => {
                let each = (0..faces.len()).filter(|_| distance != 0.0);
                let each = each.map(|at| extrusion(self.shapes.start(at), faces[at].1, distance));
                let made = each.collect::<Result<_, _>>();
                self.shapes.refusal = made.map(|made| *extruded = made).err();
                self.shapes.refusal.is_none()
            }
        };
        if is_valid {
            self.distance = distance;
        }
    }

    fn commit_extrusion(&self, cx: &mut Context, extruded: &[[Brush; 2]]) {
        let mut change = Change::default();
        for ((handle, _), pieces) in self.faces.iter().zip(extruded) {
            if let Err(refusal) = change.replace(cx.scene(), *handle, pieces) {
                cx.game.notify(Notice::Refusal, refusal);
                return cx.cancel();
            }
        }
        // The new ones alone, so that the next extrusion carries on from them.
        change.selects.retain(|id| cx.scene().handle(id).is_none());
        cx.commit(change.edits, change.selects);
    }
}

impl Hand for Pushing {
    fn frame(&mut self, cx: &mut Context) {
        if !cx.is_pressed() {
            self.held.take_if(|it| it.shapes.send(cx, it.selects));
        }
    }

    fn aim(&mut self, cx: &mut Context, pointer: Option<&Pointer>) -> Claim {
        self.hot = pointer.filter(|_| self.held.is_none()).and_then(|pointer| {
            let hit = cx.surface(pointer, |handle, _| !cx.scene().is_locked(handle));
            let front = hit.and_then(|hit| Some((hit.object, hit.face?, hit.point)));
            let solids = &mut cx.editor.viewport.solids;
            let is_direct = front.is_some_and(|(handle, ..)| solids.is_chosen(handle))
                && flat_sight(&pointer.lens.camera).is_none();
            let outline = behind_outline(solids, pointer).filter(|_| !is_direct);
            let (handle, face, point) = outline.or(front)?;
            let normal = solids
                .learn(cx.game.scene(), handle)?
                .brush
                .faces()
                .get(face)?
                .plane
                .normal();
            // A face that an orthographic view looks straight at has nowhere to go.
            let is_head_on = |sight: Vec3| sight.dot(normal.as_vec3()).abs() > 0.999;
            let extrudes = match cx.subtool() {
                FACE => pointer.modifiers.shift(),
                _ => pointer.modifiers.ctrl(),
            };
            (!flat_sight(&pointer.lens.camera).is_some_and(is_head_on)).then_some(Hot {
                handle,
                face,
                point,
                extrudes,
            })
        });
        self.hot.map_or(Claim::Nothing, |_| Claim::Drag)
    }

    fn press(&mut self, cx: &mut Context, pointer: &Pointer) {
        let Some(hot) = self.hot.take() else {
            return;
        };
        let solids = &cx.editor.viewport.solids;
        let (faces, starts): (Vec<_>, Vec<_>) = together(solids, hot)
            .map(|(it, face)| ((it.handle, face), (it.handle, it.brush.clone())))
            .unzip();
        let Some(plane) = starts.first().map(|(_, it)| it.faces()[hot.face].plane) else {
            return;
        };
        let verb = if hot.extrudes { "Extrude" } else { "Push" };
        self.held = Some(Held {
            faces,
            plane,
            slide: Slide::begin(hot.point, Rail::Axis(plane.normal().as_vec3()), pointer),
            asked: 0.0,
            distance: 0.0,
            ctrl_is_spent: hot.extrudes && cx.subtool() != FACE,
            selects: !solids.is_chosen(hot.handle),
            shapes: Reshaping::begin(cx, verb, starts),
            extruded: hot.extrudes.then(Vec::new),
        });
    }

    fn drag(&mut self, cx: &mut Context, pointer: &Pointer) {
        let Some(held) = &mut self.held else {
            return;
        };
        let snaps = pointer.snaps != (held.ctrl_is_spent && pointer.modifiers.ctrl());
        let step = step_at(&Pointer { snaps, ..*pointer }, held.slide.anchor);
        let wanted = (held.slide.travel(pointer).as_dvec3()).dot(held.plane.normal());
        let mut distance = match snaps {
            true => (held.shapes.start(0)).snap_push(held.faces[0].1, wanted, step),
            false => onto(wanted, step),
        };
        // A face that is off the grid can still be put back where it was.
        if wanted.abs() < (distance - wanted).abs() || distance.abs() < 1e-9 {
            distance = 0.0;
        }
        if std::mem::replace(&mut held.asked, distance) != distance {
            held.reach(distance);
        }
        self.held.take_if(|it| it.shapes.send(cx, it.selects));
    }

    fn release(&mut self, cx: &mut Context, _: &Pointer) {
        let Some(mut held) = self.held.take() else {
            return;
        };
        held.shapes.release(cx);
        if let Some(extruded) = &held.extruded {
            return held.commit_extrusion(cx, extruded);
        }
        self.held = (!held.shapes.send(cx, held.selects)).then_some(held);
    }

    fn cancelled(&mut self) {
        (self.hot, self.held) = (None, None);
    }

    fn draw(&self, pen: &mut Pen, cx: &Context) {
        let (accent, color) = (pen.theme().accent, pen.highlight);
        let light = |pen: &mut Pen, brush: &Brush, face: usize, color: halcyon::Color| {
            pen.polygon(polygon(brush, face), color.with_alpha(0.22));
            pen.outline(polygon(brush, face), Stroke::new(2.0, color));
        };
        if let Some(hot) = self.hot {
            for (solid, face) in together(&cx.editor.viewport.solids, hot) {
                let color = if hot.extrudes { accent } else { color };
                light(pen, &solid.brush, face, color);
            }
        }
        let Some(held) = &self.held else {
            return;
        };
        let normal = held.plane.normal();
        match &held.extruded {
            Some(extruded) => {
                for [_, new] in extruded {
                    ghost(pen, &cx.game.view.camera, new, accent);
                }
            }
            None => {
                for brush in held.shapes.shapes() {
                    light(pen, brush, brush.face_toward(normal), color);
                }
            }
        }
        let (from, dashes) = (held.slide.anchor, Some((4.0, 3.0)));
        let stroke = Stroke::new(1.0, color);
        let to = from + (normal * held.distance).as_vec3();
        pen.line(from, to, Stroke { dashes, ..stroke });
    }

    fn readout(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Some(held) = &self.held else {
            return Ok(());
        };
        let new = (held.extruded.as_ref()).and_then(|it| Some(&it.first()?[1]));
        write!(out, "{:+} m", metres(held.distance))?;
        if let Some([min, max]) = new.or(held.shapes.shapes().next()).map(Brush::bounds) {
            let [x, y, z] = (max - min).to_array().map(metres);
            write!(out, "  ·  {x} × {y} × {z} m")?;
        }
        held.shapes.explain(out)
    }

    fn state(&self) -> Value {
        let held = self.held.as_ref();
        json!({ "faces": held.map(|it| it.faces.len()), "distance": held.map(|it| metres(it.distance)) })
    }
}
