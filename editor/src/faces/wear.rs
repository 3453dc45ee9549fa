//! What a face can be told to wear, and the current material, which new brushes get.

use std::sync::Arc;

use dh_content::Barcode;
use dh_content::brush::Finish;
use dh_world::{Edit, Scene};

use crate::assets::drops::binding;
use crate::editor::Editor;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Wear {
    Slot(Arc<str>),
    /// It is worn through a slot, which the map may not have yet.
    Material(Barcode),
}

impl Wear {
    /// Its slot, and the edits that make that. Send them first, in the same message.
    pub(crate) fn slot(&self, scene: &Scene) -> (Arc<str>, Vec<Edit>) {
        match self {
            Self::Slot(slot) => (slot.clone(), Vec::new()),
            Self::Material(material) => binding::slot_for(scene, material),
        }
    }

    /// The material that it comes to.
    pub(crate) fn material<'a>(&'a self, scene: &'a Scene) -> Option<&'a Barcode> {
        match self {
            Self::Slot(slot) => scene.settings().slot(slot),
            Self::Material(material) => Some(material),
        }
    }

    pub(crate) fn name(&self) -> &str {
        match self {
            Self::Slot(slot) => slot,
            Self::Material(material) => material.name(),
        }
    }
}

/// What new brushes wear: the last choice, or else the map's first slot.
pub(super) fn chosen(editor: &Editor, scene: &Scene) -> Option<Wear> {
    let settings = scene.settings();
    let is_gone = |wear: &Wear| matches!(wear, Wear::Slot(slot) if settings.slot(slot).is_none());
    let first = || Some(Wear::Slot(settings.slots().next()?.0.clone()));
    (editor.faces.chosen.clone().filter(|it| !is_gone(it))).or_else(first)
}

/// The finish of a new brush's faces, and the edits to send ahead of the brush.
pub(crate) fn current(editor: &Editor, scene: &Scene) -> (Finish, Vec<Edit>) {
    let (slot, edits) = chosen(editor, scene).map(|it| it.slot(scene)).unzip();
    (Finish::of(slot), edits.unwrap_or_default())
}
