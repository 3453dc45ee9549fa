//! Subtract, Intersect, Merge, Hollow and Snap to Grid.

use dh_content::brush::Brush;
use dh_engine::{Preference, preferences};
use dh_geometry::Aabb;
use dh_geometry::solid::{Invalid, widen};
use dh_world::{Edit, Handle, ObjectKind};
use halcyon::{Chord, Key};
use rustc_hash::{FxHashMap, FxHashSet};

use super::acts::{Change, Subjects, needs_one, needs_two, perform, refusal};
use super::grid;
use crate::actions::Action;
use crate::editing::family;

preferences! {
    pub(super) const PREFERENCES;
    /// How thick Hollow leaves the walls, in metres.
    pub(super) THICKNESS: f32 = Preference::number("client.editor.brush.wallThickness", 0.25, 0.01, 16.0);
}

pub(super) const SUBTRACT: Action = Action {
    verb: "editor.subtract",
    label: "Subtract",
    help: "Cuts the selected solids out of every box and brush that they reach into, and deletes them.",
    shortcuts: &[Chord::ctrl(Key::K)],
    obstacle: needs_one,
    run: |editor, game| perform(editor, game, "Subtract", subtract),
    ..Action::PLAIN
};

pub(super) const INTERSECT: Action = Action {
    verb: "editor.intersect",
    label: "Intersect",
    help: "Leaves of the selected solids only what they all have in common.",
    shortcuts: &[Chord::ctrl(Key::L)],
    obstacle: needs_two,
    run: |editor, game| perform(editor, game, "Intersect", intersect),
    ..Action::PLAIN
};

pub(super) const MERGE: Action = Action {
    verb: "editor.merge",
    label: "Merge",
    help: "Makes of the selected solids the least convex one around them all.",
    shortcuts: &[Chord::ctrl(Key::J)],
    obstacle: needs_two,
    run: |editor, game| {
        perform(editor, game, "Merge", |it| {
            let all: Vec<Brush> = it.solids.iter().map(|(_, it)| it.clone()).collect();
            leave_one(it, Brush::merge(&all))
        });
    },
    ..Action::PLAIN
};

pub(super) const HOLLOW: Action = Action {
    verb: "editor.hollow",
    label: "Hollow",
    help: "Replaces each selected solid by its walls.",
    shortcuts: &[Chord::ctrl(Key::K).shift()],
    obstacle: needs_one,
    run: |editor, game| {
        let thickness = widen(game.preferences.number(&THICKNESS));
        perform(editor, game, "Hollow", |it| {
            each(it, |brush| brush.hollow(thickness))
        });
    },
    ..Action::PLAIN
};

pub(super) const SNAP: Action = Action {
    verb: "editor.snapVertices",
    label: "Snap Vertices to Grid",
    help: "Moves every vertex of the selected solids to the nearest point of the grid.",
    shortcuts: &[Chord::ctrl(Key::V).shift()],
    obstacle: needs_one,
    run: |editor, game| {
        let step = grid::step(game);
        perform(editor, game, "Snap", |it| {
            let mut change = each(it, |brush| Ok(vec![brush.snap(step)?]))?;
            change.selects.clear();
            Ok(change)
        });
    },
    ..Action::PLAIN
};

fn each(
    it: &Subjects,
    make: impl Fn(&Brush) -> Result<Vec<Brush>, Invalid>,
) -> Result<Change, String> {
    let mut change = Change::default();
    for (handle, brush) in &it.solids {
        change.become_many(it.scene, *handle, make(brush))?;
    }
    Ok(change)
}

/// The first solid becomes the outcome, and the others go.
fn leave_one(it: &Subjects, outcome: Result<Brush, Invalid>) -> Result<Change, String> {
    let mut change = Change::default();
    change.become_one(it.scene, it.solids[0].0, outcome)?;
    for (handle, _) in it.solids[1..].iter().rev() {
        change.replace(it.scene, *handle, &[])?;
    }
    change.touched = it.solids.iter().map(|(handle, _)| *handle).collect();
    Ok(change)
}

fn intersect(it: &Subjects) -> Result<Change, String> {
    let others = it.solids[1..].iter().map(|(_, brush)| brush);
    match it.solids[0].1.intersect_all(others) {
        Err(Invalid::Empty) => Err("The selected solids have nothing in common".to_owned()),
        outcome => leave_one(it, outcome),
    }
}

/// What is hidden, locked or not drawn is spared.
fn subtract(it: &Subjects) -> Result<Change, String> {
    let (scene, hiding) = (it.scene, &it.editor.viewport.hiding);
    let cutters: FxHashSet<Handle> = it.solids.iter().map(|(handle, _)| *handle).collect();
    let mut reached: FxHashMap<Handle, Vec<&Brush>> = FxHashMap::default();
    for (_, cutter) in &it.solids {
        let region = Aabb::from_points(cutter.bounds().map(|corner| corner.as_vec3()));
        scene.overlapping(&region, |handle, object| {
            let is_spared =
                !object.visible() || scene.is_locked(handle) || hiding.is_hidden(handle);
            if object.is_box_or_brush() && !is_spared && !cutters.contains(&handle) {
                reached.entry(handle).or_default().push(cutter);
            }
        });
    }
    let mut reached: Vec<_> = reached.into_iter().collect();
    reached.sort_by_key(|(handle, _)| handle.index());
    let mut change = Change::default();
    for (handle, cutters) in reached {
        let Ok(whole) = scene.brush(handle) else {
            continue;
        };
        let mut pieces = vec![whole.clone()];
        for cutter in cutters {
            let cut: Result<Vec<_>, _> = pieces.iter().map(|it| it.subtract(cutter)).collect();
            pieces = cut.map_err(|why| refusal(scene, handle, why))?.concat();
        }
        if pieces != [whole] {
            change.replace(scene, handle, &pieces)?;
        }
    }
    if change.edits.is_empty() {
        return Err("The selection reaches into no other box or brush".to_owned());
    }
    change.touched.clear();
    for (handle, _) in it.solids.iter().rev() {
        change.replace(scene, *handle, &[])?;
    }
    // An arch is a folder of cutters, and would leave that behind.
    let is_folder = |it: Handle| {
        scene
            .get(it)
            .is_some_and(|it| it.kind() == ObjectKind::Folder)
    };
    let is_spent = |it: Handle| is_folder(it) || cutters.contains(&it);
    let tops = family::tops(scene, it.editor.selection.members());
    for handle in family::subtrees(scene, &tops).into_iter().rev() {
        if is_folder(handle) && scene.subtree(handle).all(is_spent) {
            let object = scene.id(handle).clone();
            change.edits.push(Edit::Delete { object });
        }
    }
    Ok(change)
}
