//! Components that nothing describes. The world does not hold them, but the file keeps them.

use std::sync::{Arc, Weak};

use dh_compiler::Undescribed;
use dh_content::{Component, Library};
use dh_world::{Object, Scene};
use halcyon::{Ui, icons};

use crate::inspector::rows::{Card, Sheet};

/// What the map's file states that nothing describes, read once for each build.
#[derive(Default)]
pub(crate) struct Kept(Option<(Weak<Library>, Undescribed)>);

impl Kept {
    pub(super) fn of(&mut self, scene: &Scene, object: &Object) -> Vec<Component> {
        let library = scene.library();
        self.0
            .take_if(|(build, _)| build.as_ptr() != Arc::as_ptr(library));
        let (_, all) = self.0.get_or_insert_with(|| {
            let all = Undescribed::of(library, scene.barcode());
            let all = all
                .inspect_err(|why| log::warn!("{why}"))
                .unwrap_or_default();
            (Arc::downgrade(library), all)
        });
        let record = object.instance().map_or(object.id(), |it| scene.id(it));
        all.of_object(record, object.part()).components()
    }
}

pub(super) fn card(ui: &mut Ui, sheet: &mut Sheet, component: &Component) {
    let card = Card::new(&component.kind, &component.kind, icons::QUESTION, &[]);
    sheet.card(ui, card, |ui, sheet| {
        sheet.note(ui, "No pallet here describes it. Save keeps it as it is.");
        for (key, value) in component.fields.iter() {
            let text = sheet.word(value);
            sheet.figure(ui, key, "", &*text);
        }
    });
}
