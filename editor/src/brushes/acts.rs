//! What the acts on the selected solids share: when they can run, and how they become one entry.

use dh_content::ObjectId;
use dh_content::brush::Brush;
use dh_engine::{Game, Notice};
use dh_geometry::solid::Invalid;
use dh_world::{Edit, Handle, PieceNames, Scene};

use super::solids;
use crate::actions::Obstacle;
use crate::editing::needs_authority;
use crate::editor::Editor;
use crate::history::{self, Act};
use crate::viewport::tools;

/// What an act is given.
pub(super) struct Subjects<'a> {
    pub editor: &'a Editor,
    pub game: &'a Game,
    pub scene: &'a Scene,
    /// In the order that they were selected. There is at least one.
    pub solids: Vec<(Handle, Brush)>,
}

/// The edits of an act, gathered a solid at a time.
#[derive(Default)]
pub(super) struct Change {
    pub edits: Vec<Edit>,
    /// What is left of the solids.
    pub selects: Vec<ObjectId>,
    /// The solids that it is named for.
    pub touched: Vec<Handle>,
    names: PieceNames,
}

impl Change {
    pub(super) fn replace(
        &mut self,
        scene: &Scene,
        handle: Handle,
        pieces: &[Brush],
    ) -> Result<(), String> {
        let edits = scene.replacing_among(handle, pieces, &mut self.names);
        let edits = edits.map_err(|why| why.to_string())?;
        let made = edits.iter().filter(|it| matches!(it, Edit::Insert { .. }));
        (self.selects).extend(pieces.first().map(|_| scene.id(handle).clone()));
        self.selects.extend(made.filter_map(Edit::object).cloned());
        self.add(handle, edits);
        Ok(())
    }

    pub(super) fn add(&mut self, handle: Handle, edits: Vec<Edit>) {
        self.touched.extend((!edits.is_empty()).then_some(handle));
        self.edits.extend(edits);
    }

    /// Replaces a solid by the outcome of an operation, or says why that has none.
    pub(super) fn become_many(
        &mut self,
        scene: &Scene,
        handle: Handle,
        pieces: Result<Vec<Brush>, Invalid>,
    ) -> Result<(), String> {
        self.replace(
            scene,
            handle,
            &pieces.map_err(|why| refusal(scene, handle, why))?,
        )
    }

    pub(super) fn become_one(
        &mut self,
        scene: &Scene,
        handle: Handle,
        brush: Result<Brush, Invalid>,
    ) -> Result<(), String> {
        self.become_many(scene, handle, brush.map(|it| vec![it]))
    }

    pub(super) fn label(&self, verb: &str, scene: &Scene) -> String {
        history::of_act(verb, &self.touched, scene)
    }
}

pub(super) fn refusal(scene: &Scene, handle: Handle, why: Invalid) -> String {
    format!("{} is unchanged, because {why}", scene.name(handle))
}

pub(super) fn needs_one(editor: &Editor, game: &Game) -> Option<Obstacle> {
    needs(editor, game, 1, "Select a box or a brush")
}

pub(super) fn needs_two(editor: &Editor, game: &Game) -> Option<Obstacle> {
    needs(editor, game, 2, "Select two boxes or brushes, or more")
}

fn needs(editor: &Editor, game: &Game, least: usize, reason: &'static str) -> Option<Obstacle> {
    let count = solids::among(game.scene(), &editor.selection).take(least);
    needs_authority(editor, game).or((count.count() < least).then_some(Obstacle::Idle(reason)))
}

/// Does an act whole, or not at all.
pub(super) fn perform(
    editor: &mut Editor,
    game: &mut Game,
    verb: &str,
    act: impl FnOnce(&Subjects) -> Result<Change, String>,
) {
    tools::interrupt(editor, game);
    let scene = game.scene();
    let handles = solids::listed(scene, &editor.selection).into_iter();
    let solids: Result<Vec<_>, dh_world::Refusal> =
        handles.map(|it| Ok((it, scene.brush(it)?))).collect();
    let change = (solids.map_err(|why| why.to_string())).and_then(|solids| match solids.len() {
        0 => Ok(Change::default()),
        _ => act(&Subjects {
            editor,
            game,
            scene,
            solids,
        }),
    });
    match change {
        Ok(change) if change.edits.is_empty() => game.notify(Notice::Info, "Nothing had to change"),
        Ok(change) => {
            let (label, selects) = (change.label(verb, scene), change.selects);
            (editor.history).perform(Act { label, selects }, change.edits, game);
        }
        Err(reason) => game.notify(Notice::Refusal, reason),
    }
}
