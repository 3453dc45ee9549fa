//! Which rows of a pane are selected. One is the active row, and any others go along with it.

use dh_content::Barcode;
use halcyon::{Chord, Key, Modifiers, Ui};
use rustc_hash::FxHashSet;

use super::pane::Pane;
use crate::assets::listing::Entry;

impl Pane {
    /// Selects one row alone, or none.
    pub(super) fn select(&mut self, row: Option<usize>) {
        self.marked.clear();
        row.inspect(|&row| self.marked.select(row));
        self.read_marks();
    }

    /// Does what a click on a row does with these keys held.
    pub(super) fn pick(&mut self, row: usize, keys: Modifiers) {
        self.marked.pick(row, keys);
        self.read_marks();
    }

    /// Notes the marked rows by their barcodes, which outlast a change of the listing.
    pub(super) fn read_marks(&mut self) {
        let cursor = self
            .marked
            .cursor()
            .filter(|&row| self.marked.contains(row));
        self.current = cursor.or_else(|| self.marked.iter().next());
        let entry = self.current.and_then(|row| self.rows.get(row));
        self.selected = entry.map(|it| it.barcode.clone());
        self.several.clear();
        if self.marked.len() > 1 {
            let entries = self.marked.iter().filter_map(|row| self.rows.get(row));
            self.several.extend(entries.map(|it| it.barcode.clone()));
        }
        self.holds_folder = self.several.is_empty() && entry.is_some_and(Entry::is_folder);
    }

    /// Finds the selection among rows that are others now.
    pub(super) fn mark_anew(&mut self) {
        self.current = self.selected.as_ref().and_then(|it| self.rows.row_of(it));
        self.marked.clear();
        let several = FxHashSet::<Barcode>::from_iter(self.several.drain(..));
        let is_other = |&row: &usize| {
            Some(row) != self.current
                && self
                    .rows
                    .get(row)
                    .is_some_and(|it| several.contains(&it.barcode))
        };
        let others = (0..self.rows.len())
            .take_while(|_| !several.is_empty())
            .filter(is_other);
        for row in others.chain(self.current) {
            self.marked.toggle(row);
        }
        // A lone selection that is not listed may yet be, once its folder has been read.
        if !self.marked.is_empty() {
            self.read_marks();
        }
    }

    /// The keys that widen a list's selection. A grid has them itself.
    pub(super) fn widening_keys(&mut self, ui: &mut Ui) {
        let Some(last) = self.rows.len().checked_sub(1) else {
            return;
        };
        let at = self.current.unwrap_or(0);
        let steps = [
            (Key::Up, at.saturating_sub(1)),
            (Key::Down, last.min(at + 1)),
            (Key::Home, 0),
            (Key::End, last),
        ];
        if let Some((_, row)) = steps
            .into_iter()
            .find(|(key, _)| ui.take_key(Chord::new(*key).shift()))
        {
            self.pick(row, Modifiers::SHIFT);
            self.scrolls = true;
            ui.request_frame();
        } else if !self.is_picking() && ui.take_key(Chord::ctrl(Key::A)) {
            self.marked.select(0);
            self.pick(last, Modifiers::SHIFT);
            ui.request_frame();
        }
    }
}
