//! Studio composes a poster out of polygons. This is its frame: the theme, the bar and the dock.

mod dial;
mod easel;
mod panels;
mod poster;

use halcyon::dock::{Dock, Rules};
use halcyon::{App, Chord, Color, Key, Label, MenuItem, Scheme, Theme, Toast, Ui};

use panels::{Panels, WINDOWS};
use poster::Poster;

const LAYOUT: &str = "h[0.19:Layers,0.55:Poster,0.26:v[0.46:Shape,0.54:Ink+Source]]";
const DUPLICATE: Chord = Chord::ctrl(Key::D);
const DELETE: Chord = Chord::new(Key::Delete);

pub(crate) struct Studio {
    poster: Poster,
    dock: Dock,
    /// The theme, until the first frame hands it to the interface.
    theme: Option<Theme>,
}

impl Default for Studio {
    fn default() -> Self {
        let rules = Rules::new(LAYOUT).expect("the layout is well spelled");
        Self {
            poster: Poster::default(),
            dock: Dock::new(rules.required("Poster")),
            theme: Some(paper()),
        }
    }
}

/// A theme is plain data: start from a scheme and a seed, and change what you like.
fn paper() -> Theme {
    let mut theme = Scheme::Light.with_seed(Color::hex(0xc8452c));
    theme.panel = Color::hex(0xf6f0e6);
    theme.bar = Color::hex(0xe9dfcf);
    theme.line = Color::hex(0xdccfba);
    theme.control = Color::hex(0xe9dfcf);
    theme.radius = 8.0;
    theme.control_height = 22.0;
    theme.row_height = 28.0;
    theme.list_row_height = 26.0;
    theme
}

impl App for Studio {
    fn frame(&mut self, ui: &mut Ui) {
        if let Some(theme) = self.theme.take() {
            ui.set_theme(theme);
        }
        self.bar(ui);
        let mut area = ui.window_rect();
        area.cut_top(ui.theme().bar_height);
        self.dock.show(ui, area, &mut Panels(&mut self.poster));
        if ui.shortcut(DUPLICATE) {
            self.poster.duplicate();
            ui.request_frame();
        }
        if ui.shortcut(DELETE) {
            self.poster.delete();
            ui.request_frame();
        }
    }
}

impl Studio {
    fn bar(&mut self, ui: &mut Ui) {
        ui.bar(|ui| {
            ui.space(12.0);
            ui.add(Label::new("Studio").bold().color(ui.theme().accent));
            ui.space(8.0);
            ui.menu("File", |ui| {
                if ui.menu_item("Copy as SVG").clicked() {
                    ui.copy(format_args!("{}", self.poster));
                    ui.toast(Toast::success("The poster is on the clipboard"));
                }
                if ui.menu_item("Quit").clicked() {
                    ui.quit();
                }
            });
            ui.menu("Edit", |ui| {
                let idle = self
                    .poster
                    .selected
                    .is_none()
                    .then_some("Nothing is selected");
                if ui
                    .add(MenuItem::new("Duplicate").shortcut(DUPLICATE).dead(idle))
                    .clicked()
                {
                    self.poster.duplicate();
                }
                if ui
                    .add(MenuItem::new("Delete").shortcut(DELETE).dead(idle))
                    .clicked()
                {
                    self.poster.delete();
                }
            });
            ui.menu("Window", |ui| {
                for window in WINDOWS {
                    let open = self.dock.is_open(window);
                    if ui.add(MenuItem::new(window).checked(open)).clicked() {
                        self.dock.set_open(window, !open);
                    }
                }
            });
        });
    }
}
