//! Menus, dialogs, popovers, toasts and the progress card.

use halcyon::{
    Button, Card, Chord, Key, Label, MenuItem, Modal, Popover, ProgressCard, Toast, Ui, icons,
};

const SAVE: Chord = Chord::ctrl(Key::S);
const STAGES: [&str; 4] = [
    "Reading sources",
    "Encoding textures",
    "Cooking collision",
    "Packing",
];
const BUILD_SECONDS: f64 = 8.0;

#[derive(Default)]
pub(super) struct Page {
    edits: u32,
    grid: bool,
    grid_size: f32,
    asking: bool,
    /// When the pretended build began, and when it ends.
    build: Option<(f64, f64)>,
}

impl Page {
    pub(super) fn show(&mut self, ui: &mut Ui) {
        ui.bar(|ui| self.menus(ui));
        if ui.shortcut(SAVE) {
            self.save(ui);
        }
        Card::new("Menus and dialogs")
            .icon(icons::LIST)
            .show(ui, |ui| {
                let hint =
                    "Press a word on the bar and let go on a row, or press F10 and use the arrows.";
                ui.add(Label::new(hint).dim().wrap());
                ui.row(|ui| {
                    let edit = ui
                        .button("Make an edit")
                        .tooltip(ui, "Right-click for more.");
                    self.edits += u32::from(edit.clicked());
                    edit.context_menu(ui, |ui| {
                        self.edits += 10 * u32::from(ui.menu_item("Make ten").clicked())
                    });
                    self.asking |= ui.button("Leave…").clicked();
                    let grid = ui.add(Button::new("Grid").icon(icons::GRID_FOUR));
                    Popover::new(&grid, "Grid options").show(ui, |ui| {
                        ui.toggle(&mut self.grid, "Show the grid");
                        ui.slider("Grid size", &mut self.grid_size, 0.0..=4.0);
                    });
                    ui.add(Label::new(format_args!("{} unsaved", self.edits)).dim());
                });
            });
        Card::new("Toasts")
            .icon(icons::BELL)
            .show(ui, |ui| ui.row(toasts));
        Card::new("Progress")
            .icon(icons::HAMMER)
            .show(ui, |ui| self.progress(ui));
        if self.asking {
            self.ask(ui);
        }
    }

    fn menus(&mut self, ui: &mut Ui) {
        ui.menu("File", |ui| {
            ui.submenu("Open Recent", |ui| {
                for number in 1..=60 {
                    if ui.menu_item(format_args!("courtyard-{number}")).clicked() {
                        ui.toast(Toast::info(format_args!("You chose courtyard-{number}")));
                    }
                }
            });
            let dead = (self.edits == 0).then_some("There is nothing to save.");
            let save = MenuItem::new("Save")
                .icon(icons::FLOPPY_DISK)
                .shortcut(SAVE);
            if ui.add(save.dead(dead)).clicked() {
                self.save(ui);
            }
            ui.separator();
            self.asking |= ui.menu_item("Leave…").clicked();
        });
        ui.menu("View", |ui| {
            self.grid ^= ui.add(MenuItem::new("Grid").checked(self.grid)).clicked()
        });
    }

    fn save(&mut self, ui: &mut Ui) {
        let count = std::mem::take(&mut self.edits);
        ui.toast(Toast::success(format_args!("Saved {count} edits")));
    }

    fn progress(&mut self, ui: &mut Ui) {
        let now = ui.time();
        self.build.take_if(|(_, end)| *end <= now);
        let Some((start, end)) = &mut self.build else {
            self.build = ui
                .button("Build")
                .clicked()
                .then_some((now, now + BUILD_SECONDS));
            return;
        };
        let fraction = ((now - *start) / BUILD_SECONDS).min(0.99) as f32;
        let card = ProgressCard::new("Building courtyard", STAGES[(fraction * 4.0) as usize]);
        if card.fraction(fraction).escape_cancels().show(ui) {
            *end = now + 1.5;
        }
        ui.request_frame();
    }

    fn ask(&mut self, ui: &mut Ui) {
        let mut saves = false;
        let dialog = Modal::new("Leave this map?").show(ui, |ui| {
            ui.add(
                Label::new(format_args!(
                    "Leaving drops the unsaved edits: {}.",
                    self.edits
                ))
                .wrap(),
            );
            ui.row(|ui| {
                ui.spacer();
                self.asking &= !ui.button("Cancel").clicked();
                if ui.button("Discard").clicked() {
                    (self.edits, self.asking) = (0, false);
                }
                saves = ui.add(Button::new("Save").primary()).clicked();
            });
        });
        if saves || dialog.accepted {
            self.save(ui);
        }
        self.asking &= !(saves || dialog.accepted || dialog.dismissed);
    }
}

fn toasts(ui: &mut Ui) {
    if ui.button("Info").clicked() {
        ui.toast(Toast::info("The map was reloaded from disk"));
    }
    if ui.button("Warning").clicked() {
        ui.toast(Toast::warning("The lightmap is older than the map"));
    }
    if ui.button("Error").clicked() {
        ui.toast(Toast::error("courtyard.dh-map(12): expected a comma"));
    }
}
