//! The shapes that can be drawn or added: their options, and the records that they become.

use dh_content::brush::Brush;
use dh_content::{ObjectId, Place, Record, RecordKind};
use dh_engine::{Game, Notice, Preference, Preferences, preferences};
use dh_geometry::solid::{Axis, Primitive, widen};
use dh_world::{Edit, Scene};
use glam::DVec3;
use halcyon::Ui;

use super::grid::{self, onto};
use crate::actions::Action;
use crate::adding;
use crate::editor::Editor;
use crate::history::Act;
use crate::viewport::tools::{self, Context};

preferences! {
    pub(super) const PREFERENCES;
    /// What the Brush tool draws.
    pub(super) SHAPE: str = Preference::choice("client.editor.brush.shape", SHAPES);
    /// How many sides a new cylinder or cone has.
    SIDES: f32 = Preference::number("client.editor.brush.sides", 12.0, 3.0, 128.0);
    /// The most that a step of new stairs rises, in metres. Their height decides how many there are.
    RISE: f32 = Preference::number("client.editor.brush.stepRise", 0.25, 0.05, 2.0);
    /// How many brushes make a new arch.
    SEGMENTS: f32 = Preference::number("client.editor.brush.archSegments", 8.0, 2.0, 64.0);
    /// From the inside of a new arch to its outside, in metres.
    THICKNESS: f32 = Preference::number("client.editor.brush.archThickness", 0.25, 0.01, 8.0);
}

pub(super) const SHAPES: &[&str] = &["box", "wedge", "cylinder", "cone", "stairs", "arch"];
pub(super) const AXES: [Axis; 3] = [Axis::X, Axis::Y, Axis::Z];

macro_rules! adding {
    ($name:literal, $shape:literal, $axis:ident, $size:expr) => {
        &Action {
            verb: concat!("editor.add", $name, "Brush"),
            label: concat!($name, " Brush"),
            help: concat!(
                "Adds the shape \"",
                $shape,
                "\" on the grid, in the current material."
            ),
            run: |editor, game| add(editor, game, $shape, Axis::$axis, $size),
            ..adding::ROW
        }
    };
}

pub(super) const ADDS: &[&Action] = &[
    adding!("Box", "box", Y, [2.0, 2.0, 2.0]),
    adding!("Wedge", "wedge", Z, [2.0, 1.0, 2.0]),
    adding!("Cylinder", "cylinder", Y, [2.0, 2.0, 2.0]),
    adding!("Cone", "cone", Y, [2.0, 2.0, 2.0]),
    adding!("Stairs", "stairs", Z, [2.0, 2.0, 4.0]),
    adding!("Arch", "arch", Z, [4.0, 2.0, 1.0]),
];

/// The shape that a word of [`SHAPES`] names, with its options, in a box of some height.
pub(super) fn primitive(shape: &str, height: f64, preferences: &Preferences) -> Primitive {
    let sides = preferences.number(&SIDES).round() as u32;
    match shape {
        "wedge" => Primitive::Wedge,
        "cylinder" => Primitive::Cylinder { sides },
        "cone" => Primitive::Cone { sides },
        "stairs" => {
            let steps = (height / widen(preferences.number(&RISE)) - 1e-6).ceil() as u32;
            let steps = steps.clamp(1, Primitive::MOST_PARTS);
            Primitive::Stairs { steps }
        }
        "arch" => Primitive::Arch {
            segments: preferences.number(&SEGMENTS).round() as u32,
            thickness: widen(preferences.number(&THICKNESS)),
        },
        _ => Primitive::Box,
    }
}

pub(super) fn options(ui: &mut Ui, cx: &mut Context) {
    cx.preference(ui, "Shape", &SHAPE);
    match primitive(cx.game.preferences.text(&SHAPE), 1.0, &cx.game.preferences) {
        Primitive::Cylinder { .. } | Primitive::Cone { .. } => cx.preference(ui, "Sides", &SIDES),
        Primitive::Stairs { .. } => cx.preference(ui, "Step rise", &RISE),
        Primitive::Arch { .. } => {
            cx.preference(ui, "Segments", &SEGMENTS);
            cx.preference(ui, "Thickness", &THICKNESS);
        }
        _ => {}
    }
}

/// The act that adds a shape's solids after `edits`. Several go into a folder, which stands for them all.
pub(super) fn inserting(
    scene: &Scene,
    (verb, shape): (&str, &str),
    pieces: &[Brush],
    edits: &mut Vec<Edit>,
) -> Result<Act, String> {
    let name = scene.unused_name(if shape == "box" { "brush" } else { shape });
    let record = |piece| Record::of_brush(ObjectId::mint(), piece).map_err(|why| why.to_string());
    let (mut top, members) = match pieces {
        [only] => (record(only)?, &[][..]),
        many => (Record::new(ObjectId::mint(), RecordKind::Folder), many),
    };
    top.properties.name = Some(name.as_str().into());
    let id = top.id.clone();
    let mut records = vec![top];
    let names = (1..).map(|number| format!("{name}-{number}"));
    for (piece, name) in (members.iter()).zip(names.filter(|it| !scene.is_name_taken(it))) {
        let mut member = record(piece)?;
        member.properties.name = Some(name.into());
        member.properties.parent = Some(id.clone());
        records.push(member);
    }
    let mut follows = scene.last_place();
    for record in records {
        let follows = std::mem::replace(&mut follows, Place::After(record.id.clone()));
        edits.push(Edit::Insert { record, follows });
    }
    Ok(Act {
        label: format!("{verb} {name}"),
        selects: vec![id],
    })
}

/// Stands a shape where Add puts things, with the corners of its footprint on the grid.
fn add(editor: &mut Editor, game: &mut Game, shape: &str, axis: Axis, size: [f64; 3]) {
    tools::interrupt(editor, game);
    let (size, step) = (DVec3::from(size), grid::step(game));
    let place = grid::steadied(adding::place(editor, game));
    let min = (place - size.with_y(0.0) / 2.0).map(|at| onto(at, step));
    let min = min.with_y(place.y);
    let (finish, mut edits) = crate::faces::current(editor, game.scene());
    let primitive = primitive(shape, size.y, &game.preferences);
    // It rises away from a camera that looks down -Z.
    let pieces = primitive.fill([min, min + size], axis, axis == Axis::Z, finish);
    let act = (pieces.map_err(|why| why.to_string()))
        .and_then(|pieces| inserting(game.scene(), ("Add", shape), &pieces, &mut edits));
    match act {
        Ok(act) => editor.history.perform(act, edits, game),
        Err(why) => game.notify(Notice::Refusal, format!("Nothing was added, because {why}")),
    }
}
