//! One row's marks and inks.

use dh_world::{Handle, Object, ObjectKind, Scene};
use halcyon::{Mark, Row, RowResponse, Ui, icons};

use super::entry::Entry;
use super::settings::{Look, MOST_CHIPS};
use crate::inspector::components::cards_of;
use crate::kinds::{Kind, kind_of};
use crate::selection::Selection;
use crate::viewport::hiding::Hiding;

/// A colleague's mark, the hidden mark, the lock, the chips and the count of the rest.
const MOST_MARKS: usize = MOST_CHIPS + 4;

/// What all the rows of one frame are dressed from.
pub(super) struct Dresser<'a> {
    pub scene: &'a Scene,
    pub hiding: &'a Hiding,
    pub look: &'a Look,
    pub colleagues: &'a crate::room::Colleagues,
    pub selection: &'a Selection,
    /// The row of what the pointer is over in the world.
    pub lit: Option<Entry>,
}

impl<'a> Dresser<'a> {
    /// Adds the row. With it comes the component whose chip was clicked.
    pub(super) fn add(
        &self,
        ui: &mut Ui,
        entry: Entry,
        row: Row<'_, &str>,
    ) -> (RowResponse, Option<&'a str>) {
        let row = (row.text_size(self.look.text_size).wash(self.look.wash))
            .color(self.look.text)
            .lit(self.lit == Some(entry));
        let row = match entry {
            Entry::Root if crate::open_map::is_prefab(self.scene.barcode()) => {
                row.icon(icons::CUBE)
            }
            Entry::Root => row.icon(icons::MAP_TRIFOLD),
            Entry::Heading(heading) => row.icon(heading.look().1).color(ui.theme().dim),
            Entry::Object(handle) => match self.scene.get(handle) {
                Some(object) => return self.add_object(ui, handle, object, row),
                None => row,
            },
        };
        (ui.add(row), None)
    }

    fn add_object(
        &self,
        ui: &mut Ui,
        handle: Handle,
        object: &'a Object,
        mut row: Row<'_, &str>,
    ) -> (RowResponse, Option<&'a str>) {
        let Kind { icon, color, .. } = kind_of(object, self.scene);
        let (icon, color) = match is_linked(object) {
            true => (icon.filled(), Some(self.look.linked)),
            false => (icon, color),
        };
        if !object.active() {
            row = row.color(self.look.disabled).icon_color(self.look.disabled);
        } else if let Some(color) = color {
            row = row.icon_color(color);
        }
        if object.active() && self.selection.active() == Some(handle) {
            row = row.color(self.look.active);
        }

        let is_locked = self.scene.is_locked(handle);
        let ink = ui.theme().ink;
        // The faint ink would vanish in the selection's wash.
        let faint = match self.selection.contains(handle) {
            true => ink.with_alpha(0.6),
            false => ui.theme().faint,
        };
        let states = [
            (self.colleagues.color_on(handle)).map(|color| {
                let mark = Mark::new(icons::USER.filled()).color(color);
                mark.spoken("Selected by a colleague")
            }),
            (self.hiding.is_hidden(handle))
                .then(|| Mark::new(icons::EYE_SLASH).color(ink).spoken("Hidden mark")),
            is_locked.then(|| {
                let ink = if object.locked() { ink } else { faint };
                Mark::new(icons::LOCK_SIMPLE)
                    .color(ink)
                    .spoken("Locked mark")
            }),
        ];
        let cards = || cards_of(object, self.scene);
        let chips = cards().take(self.look.chips);
        let chips = chips.map(|card| {
            Mark::new(card.icon)
                .color(faint)
                .button(card.title)
                .spoken("Show")
        });
        let left_out = cards().count().saturating_sub(self.look.chips);
        let more =
            (left_out > 0).then(|| Mark::more(left_out).color(faint).spoken("More components"));

        let (mut marks, mut count) = ([Mark::more(0); MOST_MARKS], 0);
        for mark in states.into_iter().flatten().chain(chips).chain(more) {
            marks[count] = mark;
            count += 1;
        }
        let mut row = row.icon(icon);
        if object.is_spawn() || object.is_transient() {
            row = row
                .detail(format_args!("Spawned"))
                .detail_color(ui.theme().warning);
        }
        let row = ui.add(row.marks(&marks[..count]));
        let chip = row
            .mark
            .and_then(|mark| mark.checked_sub(states.iter().flatten().count()));
        (row, chip.and_then(|chip| Some(cards().nth(chip)?.kind)))
    }
}

/// Whether it stands on a model: an instance, or a part that the map says something about.
fn is_linked(object: &Object) -> bool {
    match object.kind() {
        ObjectKind::Part => object.placed().is_some() || *object.committed() != Default::default(),
        kind => kind == ObjectKind::Instance,
    }
}
