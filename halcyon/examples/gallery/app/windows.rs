//! The dock, and a free-standing window.

use halcyon::dock::{Dock, Rules};
use halcyon::{Label, Rect, Style, Ui, WindowFrame, vec2};

const LAYOUT: &str = "h[0.25:Files+Search,0.75:v[0.7:Document,0.3:Output+Problems]]";

pub(super) struct Page {
    dock: Dock,
    options_open: bool,
    autosave: bool,
}

impl Default for Page {
    fn default() -> Self {
        let rules = Rules::new(LAYOUT).expect("the layout is well spelled");
        Self {
            dock: Dock::new(rules.required("Document")),
            options_open: false,
            autosave: true,
        }
    }
}

impl Page {
    pub(super) fn show(&mut self, ui: &mut Ui) {
        let mut area = ui.window_rect().inset(16.0);
        area.cut_left(super::RAIL_WIDTH);
        area.cut_top(32.0);
        ui.row(|ui| {
            self.options_open |= ui.button("Options…").clicked();
            if ui.button("Reset Layout").clicked() {
                self.dock.load(LAYOUT).expect("the layout is well spelled");
            }
            ui.add(
                Label::new(self.dock.spelling().as_str())
                    .mono()
                    .dim()
                    .style(Style::new().grow(1.0)),
            );
        });
        self.dock
            .show(ui, area, &mut |ui: &mut Ui, window: &str, _: Rect| {
                ui.container(Style::column().padding(12.0), |ui| {
                    ui.add(
                        Label::new(format_args!("Drag the {window} tab to move this window."))
                            .dim()
                            .wrap(),
                    );
                });
            });
        let options = WindowFrame::new("options", "Options").size(vec2(260.0, 120.0));
        options
            .resizable()
            .collapsible()
            .show(ui, &mut self.options_open, |ui| {
                ui.checkbox(&mut self.autosave, "Save when idle");
            });
    }
}
