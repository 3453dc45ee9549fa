//! The asset in the hand: the one payload that every row, tile and thumbnail lifts.

use dh_content::Barcode;
use halcyon::{Ghost, Response, Ui};

use super::Kind;
use crate::editor::Editor;

pub(crate) struct Carried(pub Barcode);

impl Carried {
    pub(crate) fn is(&self, kind: Kind) -> bool {
        Kind::of(&self.0) == kind
    }
}

/// Makes a widget that senses drags a handle of an asset. Without authority, only what may be
/// spawned lifts.
pub(crate) fn lift(ui: &mut Ui, editor: &Editor, handle: &Response, barcode: &Barcode) {
    let drops = &editor.assets.drops;
    let assets = drops.permitted();
    if assets.is_none() && !(drops.may_spawn && crate::open_map::is_prefab(barcode)) {
        return;
    }
    // What lies inside a model has only a number in its barcode.
    let is_inside = Kind::of(barcode) == Kind::Material && barcode.path().contains('#');
    let slot =
        (assets.filter(|_| is_inside && handle.drag_started())).map(|it| it.slot_of(barcode));
    let ghost = Ghost::new(slot.as_deref().unwrap_or(barcode.name()));
    let ghost = ghost.icon(Kind::of(barcode).icon());
    handle.drag_source(ui, ghost, || Carried(barcode.clone()));
}
