//! A material that is held over a face of a brush or a box.

use dh_content::Barcode;
use dh_engine::Game;
use dh_render::Wearer;
use dh_world::{Hit, Scene};
use halcyon::{Modifiers, Response, Ui};

use super::PREVIEW;
use crate::assets::carried::Carried;
use crate::editor::Editor;
use crate::faces::{self, Face, Wear};
use crate::history::Act;

/// The faces that a drop here is for, unless it is for their slot or for a whole box. A brush takes
/// it by the face, and so does a box in the Faces tool. Shift asks for the other way.
pub(super) fn meant(
    editor: &Editor,
    scene: &Scene,
    hit: &Hit,
    keys: Modifiers,
) -> Option<Vec<Face>> {
    let (object, index) = (hit.object, hit.face?);
    let owner = scene.get(object)?;
    if keys.ctrl() {
        let count = scene
            .brush(object)
            .ok()
            .filter(|_| owner.is_brush())?
            .faces()
            .len();
        return Some((0..count).map(|index| Face { object, index }).collect());
    }
    let face = Face { object, index };
    let in_tool = faces::along_with(editor, face);
    let is_by_face = (in_tool.is_some() || owner.is_brush()) != keys.shift();
    let has_no_slot = owner.is_brush() && scene.slot_of(owner, hit.surface).is_none();
    (is_by_face || has_no_slot).then(|| in_tool.unwrap_or_else(|| vec![face]))
}

pub(super) fn dress(
    ui: &mut Ui,
    view: &Response,
    (editor, game): (&mut Editor, &mut Game),
    material: &Barcode,
    faces: Vec<Face>,
) {
    let (drops, keys) = (&mut editor.assets.drops, ui.input().modifiers());
    match faces.len() {
        1 => drops.say("Dresses this face"),
        count if keys.ctrl() => drops.say(format_args!("Dresses all {count} faces")),
        count => drops.say(format_args!("Dresses the {count} selected faces")),
    }
    if !keys.ctrl() && !keys.shift() {
        drops.say("\nHold Ctrl for the whole brush, or Shift for its slot");
    }
    let is_dropped = view.drop_area::<Carried>(ui, true).is_some();
    if game.preferences.on(&PREVIEW) {
        let wearers = faces.iter().map(|it| (it.object, it.index)).collect();
        (drops.fitting).try_on(Wearer::Faces(wearers), material, is_dropped);
    }
    if is_dropped {
        let wear = Wear::Material(material.clone());
        let edits = faces::dressing(game.scene(), &faces, &wear);
        let act = Act::named("Dress Faces");
        editor.history.perform(act, edits, game);
        editor.faces.chosen = Some(wear);
    }
}
