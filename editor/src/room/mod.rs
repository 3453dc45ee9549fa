//! The editor among others: what it shows of itself, and what it shows of them.

pub(crate) mod list;

use std::sync::Arc;

use dh_content::ObjectId;
use dh_engine::{Game, Verb};
use dh_world::Handle;
use dh_world::together::{MOST_SHOWN, Member};
use glam::Vec3;
use halcyon::Color;
use rustc_hash::FxHashMap;

use crate::editor::Editor;
use crate::features::{Feature, Phase};
use crate::inspector::Inspector;
use crate::selection::Selection;

pub(crate) const FEATURE: Feature = Feature {
    verbs: &[Verb {
        name: "room.visit",
        usage: "NAME",
        help: "Takes the camera to where a colleague looks from.",
        run: |editor, game, arguments| {
            let member = game.member(arguments.word()?)?;
            if !game.is_editing() {
                return Err("enter the editor first".to_owned());
            }
            visit(editor, member).map(|()| None)
        },
    }],
    frame: &[
        (Phase::Begin, |_, editor, game| follow(editor, game)),
        (Phase::End, |_, editor, game| present(editor, game)),
    ],
    ..Feature::EMPTY
};

/// How far ahead of a colleague's eye a visit ends, in metres. Their body would be in the picture.
const CLEAR_OF_BODY: f32 = 0.5;

pub(crate) fn color_of(member: &Member) -> Color {
    Color::hex(member.color())
}

/// What is worked out from the room, and again only when that changes.
#[derive(Default)]
pub(crate) struct Colleagues {
    /// The colour of the first colleague who has each object selected.
    selected: FxHashMap<Handle, Color>,
    /// The room's version and the scene's structure that it was made from.
    selected_at: Option<(u64, u64)>,
    /// This editor's selection, and the same as the others are told it.
    told: Option<(Selection, Arc<[ObjectId]>)>,
    structure: u64,
    had_authority: bool,
}

impl Colleagues {
    pub(crate) fn color_on(&self, handle: Handle) -> Option<Color> {
        self.selected.get(&handle).copied()
    }
}

/// Follows what the others have done to this editor. Call it before the panels.
pub(crate) fn follow(editor: &mut Editor, game: &mut Game) {
    let may_edit = game.authority().may_edit().is_ok();
    if std::mem::replace(&mut editor.colleagues.had_authority, may_edit) && !may_edit {
        editor.viewport.manipulator.cancel(game);
        Inspector::cancel(editor, game);
    }
    if game.is_editing() {
        game.declare_source(editor.map.has_source());
    }
    let (colleagues, scene, room) = (&mut editor.colleagues, game.scene(), game.room());
    let structure = scene.structure_version();
    // Until then it may be this editor's own delete, whose entry needs the selection as it was.
    if game.is_settled() && std::mem::replace(&mut colleagues.structure, structure) != structure {
        editor.selection = editor.selection.surviving(scene);
        editor.history.forget_deleted(scene);
    }
    let now = Some((room.version(), structure));
    if std::mem::replace(&mut colleagues.selected_at, now) != now {
        colleagues.selected.clear();
        for member in room.others() {
            for handle in member.selection.iter().filter_map(|id| scene.handle(id)) {
                colleagues
                    .selected
                    .entry(handle)
                    .or_insert(color_of(member));
            }
        }
    }
}

/// Shows the others this frame's camera and selection.
pub(crate) fn present(editor: &mut Editor, game: &mut Game) {
    if !game.is_editing() || game.room().is_alone() {
        return;
    }
    let (selection, told) = (&editor.selection, &mut editor.colleagues.told);
    told.take_if(|(known, _)| known != selection);
    let (_, ids) = told.get_or_insert_with(|| {
        // The active member comes first, and so is never among those left out.
        let members = selection.members().iter().rev().take(MOST_SHOWN);
        let ids = members.map(|it| game.scene().id(*it).clone());
        (selection.clone(), ids.collect())
    });
    game.show_presence(ids.clone());
}

fn visit(editor: &mut Editor, member: &Member) -> Result<(), String> {
    let view = (member.view).ok_or_else(|| format!("{} has no view to go to", member.name))?;
    let camera = &mut editor.viewport.navigation.camera;
    camera.glide_to(
        view.eye + view.rotation * Vec3::NEG_Z * CLEAR_OF_BODY,
        view.rotation,
    );
    Ok(())
}
