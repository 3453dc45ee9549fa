//! A folder that is in hand in the asset browser: its path, and how much of each kind it holds.

use halcyon::{Label, Style, Text, Ui, icons};

use super::rows::{Card, Sheet, notes};
use crate::assets::browser::look;
use crate::assets::listing::{Entry, Folder, What};

pub(super) fn header(ui: &mut Ui, entry: &Entry) {
    let (icon, ink) = look::badge(entry, false, ui.theme());
    let word = match entry.what {
        What::Pallet => "Pallet",
        _ => "Folder",
    };
    super::header::header(ui, (icon, Some(ink)), &*entry.name, word);
}

pub(super) fn card(ui: &mut Ui, sheet: &mut Sheet, entry: &Entry, folder: &Folder) {
    let card = Card::new("folder", "Folder", icons::FOLDER, &[]);
    sheet.card(ui, card, |ui, sheet| {
        let path = entry.barcode.as_str();
        fact(
            ui,
            sheet,
            "Path",
            "Its pallet, and where it is in that.",
            path,
        );
        if let Some(fault) = &folder.fault {
            return notes::fault(ui, &**fault);
        }
        let (all, tooltip) = (
            folder.entries.len(),
            "In this folder itself, and not further down.",
        );
        fact(ui, sheet, "Entries", tooltip, format_args!("{all}"));
        let kinds = folder.kinds.iter();
        let kinds = kinds.map(|&(kind, count)| (look::plural(kind), count));
        for (label, count) in [("Folders", folder.folders)].into_iter().chain(kinds) {
            if count > 0 {
                fact(ui, sheet, label, tooltip, format_args!("{count}"));
            }
        }
    });
}

fn fact(ui: &mut Ui, sheet: &mut Sheet, label: &str, tooltip: &str, value: impl Text) {
    sheet.fact(ui, label, tooltip, |ui, _, _| {
        let value = Label::new(value).dim().selectable();
        ui.add(value.style(Style::new().grow(1.0)));
    });
}
