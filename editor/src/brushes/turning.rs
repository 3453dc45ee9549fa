//! Mirrors and quarter turns of the selection, as a whole and without leaving the grid.

use dh_content::Mover;
use dh_content::brush::{self, TextureLock};
use dh_engine::Game;
use dh_geometry::solid::{self, Axis};
use dh_world::{Edit, Handle, Object, Refusal};
use glam::{DAffine3, DVec3};
use halcyon::{Chord, Key};

use super::acts::{Change, Subjects, needs_one, perform, refusal};
use super::grid::{self, onto};
use super::solids;
use crate::actions::Action;
use crate::editor::Editor;
use crate::faces::lock;
use crate::kinds::has_place;

macro_rules! mirroring {
    ($axis:ident) => {
        &Action {
            verb: concat!("editor.mirror", stringify!($axis)),
            label: concat!("Mirror ", stringify!($axis)),
            help: concat!(
                "Reverses the selected solids along ",
                stringify!($axis),
                ", about their middle."
            ),
            shortcuts: &[Chord::new(Key::$axis).shift()],
            obstacle: needs_one,
            run: |editor, game| mirror(editor, game, Axis::$axis),
            ..Action::PLAIN
        }
    };
}

macro_rules! turning {
    ($verb:literal, $label:literal, $how:literal, $axis:ident, $count:literal, $chord:expr) => {
        &Action {
            verb: $verb,
            label: $label,
            help: concat!("Turns the selected solids by 90° ", $how, "."),
            shortcuts: &[$chord],
            obstacle: needs_one,
            run: |editor, game| turn(editor, game, Axis::$axis, $count),
            ..Action::PLAIN
        }
    };
}

pub(super) const MIRRORS: &[&Action] = &[mirroring!(X), mirroring!(Y), mirroring!(Z)];

#[rustfmt::skip]
pub(super) const TURNS: &[&Action] = &[
    turning!("editor.turnLeft", "Turn Left", "anticlockwise, seen from above", Y, 1, Chord::new(Key::Comma)),
    turning!("editor.turnRight", "Turn Right", "clockwise, seen from above", Y, -1, Chord::new(Key::Period)),
    turning!("editor.turnAboutX", "Turn About X", "about X", X, 1, Chord::new(Key::Comma).shift()),
    turning!("editor.turnAboutZ", "Turn About Z", "about Z", Z, 1, Chord::new(Key::Period).shift()),
];

fn mirror(editor: &mut Editor, game: &mut Game, axis: Axis) {
    perform(editor, game, "Mirror", |it| {
        let at = middle(it)[axis as usize];
        let motion = solid::mirror(axis, at);
        swing(it, &motion, |handle| it.scene.mirroring(handle, axis, at))
    });
}

fn turn(editor: &mut Editor, game: &mut Game, axis: Axis, count: i32) {
    perform(editor, game, "Turn", |it| {
        let pivot = pivot(middle(it), axis, grid::step(it.game));
        let motion = solid::quarter_turns(axis, count, pivot);
        swing(it, &motion, |handle| {
            it.scene.turning(handle, axis, count, pivot)
        })
    });
}

/// Moves the selection and all that is filed under it. `locked` moves a solid with its textures.
fn swing(
    it: &Subjects,
    motion: &DAffine3,
    locked: impl Fn(Handle) -> Result<Vec<Edit>, Refusal>,
) -> Result<Change, String> {
    let (scene, mut change) = (it.scene, Change::default());
    for handle in it.editor.selection.with_subtrees(scene) {
        let edits = match scene.get(handle) {
            Some(object)
                if rides(object) && object.is_landscape() && motion.matrix3.y_axis.y < 0.5 =>
            {
                let name = object.name();
                return Err(format!(
                    "{name} has to stay upright; leave it out of the selection"
                ));
            }
            Some(object) if rides(object) => Ok(object.riding(motion)),
            Some(object) if object.is_box_or_brush() => match lock::of(it.game) {
                // A door's hinge goes by its pose, so that has to move.
                TextureLock::Off if object.component::<Mover>().is_none() => {
                    let before = scene.brush(handle).map_err(|why| why.to_string())?;
                    let after = brush::transform(&before, motion, TextureLock::Off);
                    scene.reshaping(handle, &after.map_err(|why| refusal(scene, handle, why))?)
                }
                _ => locked(handle),
            },
            _ => continue,
        };
        change.add(handle, edits.map_err(|why| why.to_string())?);
    }
    Ok(change)
}

/// Whether it goes along with the solids. Parts follow their instance.
fn rides(object: &Object) -> bool {
    has_place(object) && object.instance().is_none() && !object.is_box_or_brush()
}

fn middle(it: &Subjects) -> DVec3 {
    solid::middle(solids::bounds(it.solids.iter().map(|(_, it)| it)).unwrap_or_default())
}

/// A quarter turn keeps the grid only about a grid point or the middle of a cell. A middle that is
/// halfway along a cell's side moves to one of its ends: the one on the black squares of a
/// chessboard, which is the same end after every turn.
fn pivot(mut middle: DVec3, axis: Axis, step: f64) -> DVec3 {
    let sides = [1, 2].map(|next| (axis as usize + next) % 3);
    let halves = sides.map(|side| middle[side] / step * 2.0);
    if halves.iter().any(|it| (it - it.round()).abs() > 1e-6) {
        return middle;
    }
    let [one, other] = halves.map(|it| it.round() as i64);
    if (one + other) % 2 != 0 {
        let side = sides[usize::from(one % 2 == 0)];
        let way = if (one + other + 1) % 4 == 0 {
            0.5
        } else {
            -0.5
        };
        middle[side] = onto(middle[side] + way * step, step);
    }
    middle
}
