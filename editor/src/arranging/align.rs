//! Align and Distribute: moves along one world axis, by the boxes around the selected objects.

use dh_engine::{Game, Notice};
use dh_geometry::Aabb;
use dh_world::{Handle, Object, Scene};
use glam::Vec3;

use crate::actions::{Action, Obstacle};
use crate::carry::Carry;
use crate::editing::{changes_the_selection, family};
use crate::editor::Editor;
use crate::features::Feature;
use crate::history::{self, Act};
use crate::kinds::has_place;
use crate::viewport::tools;

pub(super) const FEATURE: Feature = Feature {
    actions: &[
        ALIGNS[0], ALIGNS[1], ALIGNS[2], ALIGNS[3], ALIGNS[4], ALIGNS[5], ALIGNS[6], ALIGNS[7],
        ALIGNS[8], SPREADS[0], SPREADS[1], SPREADS[2], SPREADS[3], SPREADS[4], SPREADS[5],
    ],
    tool_rows: &[
        &Action {
            label: "Align",
            rows: ALIGNS,
            ..Action::PLAIN
        },
        &Action {
            label: "Distribute",
            rows: SPREADS,
            ..Action::PLAIN
        },
    ],
    ..Feature::EMPTY
};

/// How far through a box, from its least side, the aligned plane lies.
const MIN: f32 = 0.0;
const CENTER: f32 = 0.5;
const MAX: f32 = 1.0;

macro_rules! aligning {
    ($side:literal $share:ident, $name:literal $axis:literal) => {
        &Action {
            verb: concat!("editor.align", $side, $name),
            label: concat!($side, " ", $name),
            help: concat!(
                "Aligns the selection to the active object, by its ",
                $side,
                " ",
                $name,
                "."
            ),
            obstacle: |editor, game| needs(editor, game, 2, "Select two objects or more"),
            run: |editor, game| align(editor, game, $axis, $share),
            ..Action::PLAIN
        }
    };
}

macro_rules! spreading {
    ($what:literal $by_gaps:literal, $name:literal $axis:literal) => {
        &Action {
            verb: concat!("editor.distribute", $what, $name),
            label: concat!($what, " ", $name),
            help: concat!(
                $what,
                " become even along ",
                $name,
                ". The outer two objects stay."
            ),
            obstacle: |editor, game| needs(editor, game, 3, "Select three objects or more"),
            run: |editor, game| distribute(editor, game, $axis, $by_gaps),
            ..Action::PLAIN
        }
    };
}

const ALIGNS: &[&Action] = &[
    aligning!("Min" MIN, "X" 0),
    aligning!("Center" CENTER, "X" 0),
    aligning!("Max" MAX, "X" 0),
    aligning!("Min" MIN, "Y" 1),
    aligning!("Center" CENTER, "Y" 1),
    aligning!("Max" MAX, "Y" 1),
    aligning!("Min" MIN, "Z" 2),
    aligning!("Center" CENTER, "Z" 2),
    aligning!("Max" MAX, "Z" 2),
];

const SPREADS: &[&Action] = &[
    spreading!("Centers" false, "X" 0),
    spreading!("Centers" false, "Y" 1),
    spreading!("Centers" false, "Z" 2),
    spreading!("Gaps" true, "X" 0),
    spreading!("Gaps" true, "Y" 1),
    spreading!("Gaps" true, "Z" 2),
];

/// Objects that move as one, and their extent along the axis.
struct Span {
    objects: Vec<Handle>,
    min: f32,
    size: f32,
}

impl Span {
    fn of(scene: &Scene, objects: Vec<Handle>, axis: usize) -> Self {
        let all = || objects.iter().filter_map(|handle| scene.get(*handle));
        let union = |all: Aabb, one: Aabb| all.union(&one);
        // A lamp on a table does not widen it. Only what has no extent at all counts by its pivots.
        let bounds = (all().filter_map(extent).reduce(union)).unwrap_or_else(|| {
            let placed = all().filter(|object| has_place(object));
            Aabb::from_points(placed.map(|object| object.rest().translation.into()))
        });
        Self {
            objects,
            min: bounds.min[axis],
            size: bounds.size()[axis],
        }
    }

    fn at(&self, share: f32) -> f32 {
        self.min + self.size * share
    }
}

/// The least box around an object's own geometry, where the map puts it.
fn extent(object: &Object) -> Option<Aabb> {
    let to_rest = object.carry().unwrap_or_default().inverse();
    match object.triangles() {
        Some((mesh, world)) if !mesh.vertices.is_empty() => {
            let rest = to_rest * world;
            let corners = mesh.vertices.iter().map(|vertex| vertex.position);
            Some(Aabb::from_points(
                corners.map(|it| rest.transform_point3(it)),
            ))
        }
        // An instance's parts speak for themselves.
        _ if !object.parts().is_empty() => None,
        _ => Some(object.bounds()?.transformed(&to_rest)),
    }
}

fn needs(editor: &Editor, game: &Game, least: usize, reason: &'static str) -> Option<Obstacle> {
    let is_short = editor.selection.members().len() < least;
    changes_the_selection(editor, game).or(is_short.then_some(Obstacle::Idle(reason)))
}

/// A gesture's previews are taken back first, or they would be measured.
fn spans(editor: &mut Editor, game: &mut Game, axis: usize) -> Vec<Span> {
    tools::interrupt(editor, game);
    let units = super::units(game.scene(), &editor.selection).into_iter();
    let spans = units.map(|unit| Span::of(game.scene(), unit, axis));
    spans.collect()
}

fn align(editor: &mut Editor, game: &mut Game, axis: usize, share: f32) {
    let (mut spans, scene) = (spans(editor, game, axis), game.scene());
    let Some(active) = editor.selection.active() else {
        return;
    };
    let target = Span::of(scene, family::with_parts(scene, &[active]), axis).at(share);
    if !target.is_finite() {
        return game.notify(Notice::Refusal, "The active object stands nowhere");
    }
    spans.retain(|span| !span.objects.contains(&active));
    let moves = spans.iter().map(|span| (span, target - span.at(share)));
    perform(editor, game, ("Align", axis), moves);
}

fn distribute(editor: &mut Editor, game: &mut Game, axis: usize, by_gaps: bool) {
    let mut spans = spans(editor, game, axis);
    spans.sort_by(|one, other| one.at(CENTER).total_cmp(&other.at(CENTER)));
    let [first, inner @ .., last] = spans.as_slice() else {
        return perform(editor, game, ("Distribute", axis), []);
    };
    // Even centres are even gaps between things of no size.
    let size = |span: &Span| if by_gaps { span.size } else { 0.0 };
    let mut reached = first.at(CENTER) + size(first) / 2.0;
    let room = last.at(CENTER) - size(last) / 2.0 - reached;
    let gap = (room - inner.iter().map(size).sum::<f32>()) / (inner.len() + 1) as f32;
    let moves = inner.iter().map(|span| {
        reached += gap + size(span);
        (span, reached - size(span) / 2.0 - span.at(CENTER))
    });
    perform(editor, game, ("Distribute", axis), moves);
}

fn perform<'a>(
    editor: &mut Editor,
    game: &mut Game,
    (verb, axis): (&str, usize),
    moves: impl IntoIterator<Item = (&'a Span, f32)>,
) {
    let (scene, mut edits, mut moved) = (game.scene(), Vec::new(), Vec::new());
    for (span, metres) in moves.into_iter().filter(|(_, metres)| metres.abs() >= 1e-4) {
        let mut carry = Carry::about(scene, &span.objects, Vec3::ZERO);
        carry.shift(scene, Vec3::AXES[axis] * metres);
        edits.extend(carry.edits(scene));
        moved.push(span.objects[0]);
    }
    if edits.is_empty() {
        return game.notify(Notice::Info, "Nothing had to move");
    }
    let act = Act::named(history::of_act(verb, &moved, scene));
    editor.history.perform(act, edits, game);
}
