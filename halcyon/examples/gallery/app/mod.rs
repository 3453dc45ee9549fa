//! The gallery's frame: a list of pages beside the one that is open.

mod collections;
mod controls;
mod graph;
mod motion;
mod overlays;
mod pictures;
mod text;
mod windows;

use halcyon::{App, Label, Plate, Row, ScrollArea, Style, Ui};

const RAIL_WIDTH: f32 = 150.0;

type Show = fn(&mut Gallery, &mut Ui);

const PAGES: &[(&str, Show)] = &[
    ("Controls", |gallery, ui| {
        scrolling(ui, |ui| gallery.controls.show(ui))
    }),
    ("Overlays", |gallery, ui| {
        scrolling(ui, |ui| gallery.overlays.show(ui))
    }),
    ("Text", |gallery, ui| {
        scrolling(ui, |ui| gallery.text.show(ui))
    }),
    ("Collections", |gallery, ui| gallery.collections.show(ui)),
    ("Graph", |gallery, ui| gallery.graph.show(ui)),
    ("Windows", |gallery, ui| gallery.windows.show(ui)),
    ("Pictures", |gallery, ui| gallery.pictures.show(ui)),
    ("Themes and motion", |gallery, ui| gallery.motion.show(ui)),
];

/// Every page's state, and which one is open.
#[derive(Default)]
pub(crate) struct Gallery {
    open: usize,
    controls: controls::Page,
    overlays: overlays::Page,
    text: text::Page,
    collections: collections::Page,
    graph: graph::Page,
    windows: windows::Page,
    pictures: pictures::Page,
    motion: motion::Page,
}

impl App for Gallery {
    fn frame(&mut self, ui: &mut Ui) {
        let whole = Style::row()
            .at(ui.window_rect())
            .align(halcyon::Align::Stretch);
        ui.panel(whole, Plate::new(ui.theme().panel), |ui| {
            let side = Style::column().width(RAIL_WIDTH).padding(8.0).gap(2.0);
            ui.panel(side, Plate::new(ui.theme().well), |ui| {
                ui.add(Label::new("Halcyon").bold().size(15.0));
                ui.space(8.0);
                ui.list("pages", PAGES.len(), |ui, index| {
                    if ui
                        .add(Row::new(PAGES[index].0).selected(index == self.open))
                        .clicked()
                    {
                        self.open = index;
                    }
                });
            });
            let (name, show) = PAGES[self.open];
            let page = Style::column().grow(1.0).padding(16.0).gap(8.0).clip();
            ui.keyed(name).container(page, |ui| show(self, ui));
        });
    }
}

fn scrolling(ui: &mut Ui, page: impl FnOnce(&mut Ui)) {
    ScrollArea::new()
        .style(Style::column().grow(1.0).gap(8.0))
        .show(ui, page);
}
