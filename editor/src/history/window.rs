//! The History window: the whole log as one list, in which a click walks to a row.

use dh_engine::Game;
use halcyon::{List, Row, Ui, icons};

use super::History;

impl History {
    pub(super) fn show(&mut self, ui: &mut Ui, game: &mut Game) {
        let position = (self.dropped, self.cursor, self.entries.len());
        let has_moved = self.shown.replace(position) != Some(position);
        let origin = if self.dropped == 0 {
            "Map as loaded"
        } else {
            "Oldest state kept"
        };
        let mut picked = None;
        let list = List::new("history", self.entries.len() + 1);
        list.scroll_to(has_moved.then_some(self.cursor))
            .show(ui, |ui, index| {
                let row = match index.checked_sub(1).map(|index| &self.entries[index]) {
                    None => Row::new(origin).icon(icons::MAP_TRIFOLD),
                    Some(entry) if entry.edits.is_empty() => {
                        Row::new(&*entry.label).icon(icons::SELECTION)
                    }
                    Some(entry) => Row::new(&*entry.label).icon(icons::PENCIL_SIMPLE),
                };
                let row = row
                    .selected(index == self.cursor)
                    .faint(index > self.cursor);
                if ui.add(row).clicked() && index != self.cursor {
                    picked = Some(index);
                }
            });
        if let Some(index) = picked {
            self.walk(index as isize - self.cursor as isize, game);
            ui.request_frame();
        }
    }
}
