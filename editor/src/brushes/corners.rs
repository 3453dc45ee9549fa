//! Picks, drags, adds and removes the vertices or the edges of the selected solids.

use std::fmt;

use dh_content::brush::Brush;
use dh_engine::Game;
use dh_geometry::solid::{Invalid, tidy};
use glam::{DVec3, Vec2, Vec3};
use halcyon::{Color, Key, Rect, Ui};
use serde_json::{Value, json};

use super::acts::{self, Change};
use super::edges::flat_sight;
use super::grid::{onto, spelled, step_at};
use super::reshaping::Reshaping;
use super::steering::Steering;
use super::tool::{EDGE, Hand};
use crate::faces::lock;
use crate::viewport::tools::{Claim, Context, Pen, Pointer, Stroke};

/// Metres within which two points are one, as in [`Brush::vertex_at`].
const SAME: f64 = 1e-4;

/// An edge, or a vertex as an edge of no length. It is known by where it is, so it takes every
/// selected solid that has a corner there, and outlasts their renumbering.
#[derive(Clone, Copy)]
struct Grip([DVec3; 2]);

#[derive(Default)]
pub(super) struct Corners {
    picked: Vec<Grip>,
    /// The version of the solids that `picked` was last checked against.
    checked: u64,
    hot: Option<Hot>,
    held: Option<Held>,
    /// The rectangle that is being dragged out.
    sweep: Option<[Vec2; 2]>,
}

#[derive(Clone, Copy)]
enum Hot {
    Grip(Grip),
    /// A point of an edge, from which a vertex can be pulled.
    Bud(DVec3, Grip),
}

struct Held {
    hot: Hot,
    steering: Steering,
    /// There is none until the press becomes a drag.
    shapes: Option<Reshaping>,
    /// The last offset that was valid.
    offset: DVec3,
}

impl Grip {
    fn middle(&self) -> Vec3 {
        self.0[0].midpoint(self.0[1]).as_vec3()
    }

    fn is(&self, other: &Self) -> bool {
        let ([a, b], [c, d]) = (self.0, other.0);
        let same = |one: DVec3, other| one.abs_diff_eq(other, SAME);
        (same(a, c) && same(b, d)) || (same(a, d) && same(b, c))
    }

    fn moved(&self, offset: DVec3) -> Self {
        Self(self.0.map(|end| (end + offset).map(tidy)))
    }

    /// Its ends among a solid's vertices, if it has both.
    fn of(&self, brush: &Brush) -> Option<[usize; 2]> {
        Some([brush.vertex_at(self.0[0])?, brush.vertex_at(self.0[1])?])
    }
}

fn grips<'a>(cx: &'a Context) -> impl Iterator<Item = Grip> + 'a {
    let of_edges = cx.subtool() == EDGE;
    cx.editor.viewport.solids.chosen().flat_map(move |solid| {
        let edges = (solid.edges.iter().map(|edge| Grip(edge.ends))).take_while(move |_| of_edges);
        let vertices = solid.brush.vertices().iter().map(|at| Grip([*at; 2]));
        edges.chain(vertices.take_while(move |_| !of_edges))
    })
}

fn vertices_of(grips: &[Grip], brush: &Brush) -> Vec<usize> {
    let mut vertices: Vec<usize> = grips
        .iter()
        .filter_map(|it| it.of(brush))
        .flatten()
        .collect();
    vertices.sort_unstable();
    vertices.dedup();
    vertices
}

/// The edge near the pointer, and the point of it that is nearest, on a grid line if it snaps.
fn bud(cx: &Context, pointer: &Pointer) -> Option<Hot> {
    let edges = (cx.editor.viewport.solids.chosen()).flat_map(|solid| &solid.edges);
    let near = edges.filter_map(|edge| {
        let [from, to] = edge.ends.map(|end| end.as_vec3());
        let pixels = (pointer.pixels_to_line(from, to)).filter(|it| *it <= pointer.reach / 2.0)?;
        let point = pointer.along(from, to);
        let depth = (point - pointer.ray.origin).dot(pointer.ray.direction);
        Some(((pixels.round(), depth), point, edge.ends))
    });
    let (_, point, [from, to]) =
        near.min_by(|a, b| a.0.0.total_cmp(&b.0.0).then(a.0.1.total_cmp(&b.0.1)))?;
    let (span, step) = (to - from, step_at(pointer, point));
    let axis = span.abs().max_position();
    let share = (onto(f64::from(point[axis]), step) - from[axis]) / span[axis];
    let share = if (0.001..0.999).contains(&share) {
        share
    } else {
        0.5
    };
    Some(Hot::Bud((from + span * share).map(tidy), Grip([from, to])))
}

impl Corners {
    fn has(&self, grip: &Grip) -> bool {
        self.picked.iter().any(|it| it.is(grip))
    }

    fn pick(&mut self, grips: impl Iterator<Item = Grip>) {
        for grip in grips {
            if !self.has(&grip) {
                self.picked.push(grip);
            }
        }
    }

    /// Picks a grip. In an orthographic view, those that hide behind it come too.
    fn pick_through(&mut self, cx: &Context, pointer: &Pointer, grip: Grip) {
        let sight = flat_sight(&pointer.lens.camera);
        let hides = |other: &Grip| {
            let apart = other.middle() - grip.middle();
            sight.is_some_and(|sight| apart.reject_from_normalized(sight).length() < 1e-3)
        };
        self.pick([grip].into_iter().chain(grips(cx).filter(hides)));
    }

    fn begin(&mut self, cx: &mut Context, pointer: &Pointer, hot: Hot) -> Reshaping {
        let (verb, held) = match hot {
            Hot::Bud(_, edge) => ("Add a vertex to", vec![edge]),
            Hot::Grip(grip) => {
                if !self.has(&grip) {
                    self.picked.clear();
                    self.pick_through(cx, pointer, grip);
                }
                ("Reshape", self.picked.clone())
            }
        };
        let solids = cx.editor.viewport.solids.chosen();
        let touched = solids.filter(|solid| held.iter().any(|it| it.of(&solid.brush).is_some()));
        let starts = touched.map(|it| (it.handle, it.brush.clone())).collect();
        Reshaping::begin(cx, verb, starts)
    }

    /// Sends what the drag has made. Once that is over, what it moved stays picked.
    fn send(&mut self, cx: &mut Context) {
        let is_over = |it: &mut Held| (it.shapes.as_mut()).is_some_and(|it| it.send(cx, false));
        if let Some(held) = self.held.take_if(is_over) {
            if let Hot::Bud(point, _) = held.hot {
                self.picked = vec![Grip([point; 2])];
            }
            (self.picked.iter_mut()).for_each(|grip| *grip = grip.moved(held.offset));
        }
    }

    /// Remakes each solid that has a picked vertex, as one act. Says whether it could.
    fn remake(
        &self,
        cx: &mut Context,
        verb: &str,
        make: impl Fn(&Game, &Brush, &[usize]) -> Result<Brush, Invalid>,
    ) -> bool {
        let mut is_done = false;
        acts::perform(cx.editor, cx.game, verb, |it| {
            let mut change = Change::default();
            for (handle, brush) in &it.solids {
                let vertices = vertices_of(&self.picked, brush);
                if !vertices.is_empty() {
                    change.become_one(it.scene, *handle, make(it.game, brush, &vertices))?;
                }
            }
            change.selects.clear();
            is_done = true;
            Ok(change)
        });
        is_done
    }
}

impl Hand for Corners {
    fn frame(&mut self, cx: &mut Context) {
        if !cx.is_pressed() {
            self.send(cx);
        }
        let version = cx.editor.viewport.solids.version;
        let is_settled = self.held.is_none() && cx.game.awaited().is_none();
        if is_settled && std::mem::replace(&mut self.checked, version) != version {
            (self.picked).retain(|picked| grips(cx).any(|it| it.is(picked)));
        }
    }

    fn aim(&mut self, cx: &mut Context, pointer: Option<&Pointer>) -> Claim {
        let pointer = pointer.filter(|_| self.held.is_none());
        self.hot = pointer.and_then(|pointer| {
            let grip = pointer.nearest(grips(cx).map(|it| (it, it.middle())));
            (grip.map(Hot::Grip)).or_else(|| bud(cx, pointer).filter(|_| cx.subtool() != EDGE))
        });
        match self.hot {
            Some(Hot::Grip(_)) => Claim::Press,
            _ if pointer.is_some() && grips(cx).next().is_some() => Claim::Drag,
            _ => Claim::Nothing,
        }
    }

    fn press(&mut self, _: &mut Context, pointer: &Pointer) {
        let Some(hot) = self.hot.take() else {
            self.sweep = Some([pointer.pixel; 2]);
            return;
        };
        let (grip, reference) = match hot {
            Hot::Grip(grip) => (grip.middle(), grip.0[0]),
            Hot::Bud(point, _) => (point.as_vec3(), point),
        };
        self.held = Some(Held {
            hot,
            steering: Steering::begin(grip, reference, pointer),
            shapes: None,
            offset: DVec3::ZERO,
        });
    }

    fn drag(&mut self, cx: &mut Context, pointer: &Pointer) {
        if let Some([_, corner]) = &mut self.sweep {
            *corner = pointer.pixel;
        }
        let Some(mut held) = self.held.take_if(|_| pointer.has_travelled) else {
            return;
        };
        let shapes = (held.shapes).get_or_insert_with(|| self.begin(cx, pointer, held.hot));
        if held.steering.follow(pointer) {
            let offset = held.steering.offset;
            let make = |_, start: &Brush| -> Result<Brush, Invalid> {
                match held.hot {
                    _ if offset == DVec3::ZERO => Ok(start.clone()),
                    Hot::Bud(point, _) => start.add_vertex((point + offset).map(tidy)),
                    Hot::Grip(_) => (start
                        .move_vertices(&vertices_of(&self.picked, start), offset))
                    .map(|moved| lock::carried(cx.game, start, moved)),
                }
            };
            if shapes.attempt(make) {
                held.offset = offset;
            }
        }
        self.held = Some(held);
        self.send(cx);
    }

    fn release(&mut self, cx: &mut Context, pointer: &Pointer) {
        let adds = pointer.modifiers.shift() || pointer.modifiers.ctrl();
        let clicked = self.held.take_if(|it| it.shapes.is_none());
        if !adds && self.held.is_none() {
            self.picked.clear();
        }
        if let Some(rect) = self.sweep.take().map(between) {
            let shown = |grip: &Grip| pointer.lens.project(grip.middle());
            self.pick(grips(cx).filter(|it| shown(it).is_some_and(|it| rect.contains(it))));
        } else if let Some(Hot::Grip(grip)) = clicked.map(|it| it.hot) {
            let mut taken = Self::default();
            taken.pick_through(cx, pointer, grip);
            match self.has(&grip) {
                true => self.picked.retain(|it| !taken.has(it)),
                false => self.pick(taken.picked.into_iter()),
            }
        } else if let Some(shapes) = self.held.as_mut().and_then(|it| it.shapes.as_mut()) {
            shapes.release(cx);
            self.send(cx);
        }
    }

    fn cancelled(&mut self) {
        (self.hot, self.held, self.sweep) = (None, None, None);
    }

    fn keys(&mut self, ui: &mut Ui, cx: &mut Context) {
        if let Some(held) = &mut self.held {
            held.steering.keys(ui);
        } else if !self.picked.is_empty() && !cx.is_pressed() {
            if ui.shortcut(Key::Delete) {
                self.remake(cx, "Remove vertices of", |_, it, at| it.remove_vertices(at));
            } else if ui.shortcut(Key::Escape) {
                self.picked.clear();
            }
        }
    }

    fn nudge(&mut self, cx: &mut Context, offset: DVec3) {
        let make = |game: &Game, start: &Brush, vertices: &[usize]| {
            Ok(lock::carried(
                game,
                start,
                start.move_vertices(vertices, offset)?,
            ))
        };
        if self.picked.is_empty() {
            super::moving::nudge(cx, offset);
        } else if self.remake(cx, "Reshape", make) {
            (self.picked.iter_mut()).for_each(|grip| *grip = grip.moved(offset));
        }
    }

    fn draw(&self, pen: &mut Pen, cx: &Context) {
        let accent = pen.theme().accent;
        grips(cx).for_each(|grip| pen.dot(grip.middle(), Color::WHITE, false));
        let mark = |pen: &mut Pen, grip: Grip, is_lit: bool| {
            let [from, to] = grip.0.map(|end| end.as_vec3());
            if from != to {
                let color = if is_lit { pen.highlight } else { accent };
                pen.line(from, to, Stroke::new(2.5, color));
            }
            pen.dot(grip.middle(), accent, is_lit);
        };
        let held = self.held.as_ref();
        let (hot, offset) = held.map_or((self.hot, DVec3::ZERO), |it| (Some(it.hot), it.offset));
        if !(held.is_some() && matches!(hot, Some(Hot::Bud(..)))) {
            (self.picked.iter()).for_each(|grip| mark(pen, grip.moved(offset), false));
        }
        match hot {
            Some(Hot::Grip(grip)) => mark(pen, grip.moved(offset), true),
            Some(Hot::Bud(point, _)) => mark(pen, Grip([point + offset; 2]), held.is_some()),
            None => {}
        }
        if let Some(held) = held.filter(|it| it.shapes.is_some()) {
            held.steering.draw(pen);
        }
        if let Some(rect) = self.sweep.map(between) {
            pen.rectangle(rect);
        }
    }

    fn readout(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match (&self.held, self.hot) {
            (Some(held), _) => held.shapes.as_ref().map_or(Ok(()), |shapes| {
                write!(out, "{}", spelled(held.offset))?;
                shapes.explain(out)
            }),
            (_, Some(Hot::Grip(Grip([from, to])))) if from == to => {
                write!(out, "{}", spelled(from))
            }
            (_, Some(Hot::Bud(..))) => out.write_str("Drag to add a vertex"),
            _ => Ok(()),
        }
    }

    fn state(&self) -> Value {
        let picked: Vec<Vec3> = self.picked.iter().map(Grip::middle).collect();
        json!({ "picked": picked })
    }
}

fn between([one, other]: [Vec2; 2]) -> Rect {
    Rect::from_min_max(one.min(other), one.max(other))
}
