//! Themes from a seed, easing curves and transitions.

use halcyon::{
    Align, Button, Card, Color, Easing, Id, Label, Motion, Plate, Scheme, Style, Transition, Ui,
    Vec2, vec2,
};

const SEEDS: &[(Option<u32>, &str)] = &[
    (None, "Own"),
    (Some(0x3d7bf5), "Blue"),
    (Some(0xa05cf0), "Violet"),
    (Some(0xf0623c), "Coral"),
    (Some(0x808080), "Grey"),
];

const EASINGS: &[(Easing, &str)] = &[
    (Easing::Linear, "Linear"),
    (Easing::In, "In"),
    (Easing::Out, "Out"),
    (Easing::InOut, "In and out"),
    (Easing::Snap, "Snap"),
];

#[derive(Default)]
pub(super) struct Page {
    scheme: Scheme,
    seed: Option<u32>,
    sent: bool,
    /// The bar, the panel and the drawer.
    hidden: [bool; 3],
}

impl Page {
    pub(super) fn show(&mut self, ui: &mut Ui) {
        Card::new("Theme").show(ui, |ui| self.show_themes(ui));
        Card::new("Easing").show(ui, |ui| self.show_easings(ui));
        Card::new("Transitions").show(ui, |ui| self.show_transitions(ui));
    }

    fn show_themes(&mut self, ui: &mut Ui) {
        let schemes = [Scheme::Dark, Scheme::Light, Scheme::HighContrast];
        let schemes = schemes.map(|scheme| (scheme, scheme.label()));
        let changed = ui.container(Style::row().gap(16.0), |ui| {
            ui.segmented(&mut self.scheme, &schemes).changed()
                | ui.segmented(&mut self.seed, SEEDS).changed()
        });
        if changed {
            ui.set_theme(match self.seed {
                Some(seed) => self.scheme.with_seed(Color::hex(seed)),
                None => self.scheme.theme(),
            });
        }
    }

    fn show_easings(&mut self, ui: &mut Ui) {
        ui.container(Style::row().gap(16.0), |ui| {
            self.sent ^= ui.add(Button::new("Race").primary()).clicked();
            let mut reduced = ui.reduced_motion();
            ui.checkbox(&mut reduced, "Reduce motion");
            ui.set_reduced_motion(reduced);
        });
        for &(easing, name) in EASINGS {
            let way = ui.animate(Id::new(name), self.sent.into(), Motion::new(0.9, easing));
            ui.row(|ui| {
                ui.add(Label::new(name).dim().style(Style::new().width(80.0)));
                ui.canvas(Style::new().grow(1.0).height(18.0), |painter| {
                    let (track, theme) = (painter.rect().inset(9.0), painter.theme());
                    let runner = track.min.lerp(track.max, way);
                    painter.line(track.min, track.max, 2.0, theme.line);
                    painter.circle(runner, 6.0, theme.accent);
                });
            });
        }
    }

    fn show_transitions(&mut self, ui: &mut Ui) {
        ui.row(|ui| {
            for (hidden, name) in self.hidden.iter_mut().zip(["Bar", "Panel", "Drawer"]) {
                *hidden ^= ui.add(Button::new(name).selected(!*hidden)).clicked();
            }
        });
        let [bar, panel, drawer] = self.hidden.map(|hidden| !hidden);
        let (plate, heading) = (Plate::popup(ui.theme()), ui.theme().heading);
        let padded = Style::column().padding(10.0).gap(4.0);
        ui.panel(
            Style::column().height(170.0).clip(),
            ui.theme().well,
            |ui| {
                Transition::chrome("bar", bar).show(ui, |ui| {
                    ui.panel(padded, heading, |ui| {
                        ui.label("A change of mode takes 240 ms")
                    });
                });
                let middle = Style::column().pin(vec2(0.35, 0.65), Vec2::ZERO);
                Transition::panel("panel", panel)
                    .style(middle)
                    .show(ui, |ui| {
                        ui.panel(padded, plate, |ui| {
                            ui.add(Label::new("A panel snaps into place").bold());
                            let close = Style::row().align_self(Align::End);
                            self.hidden[1] |=
                                ui.container(close, |ui| ui.button("Close").clicked());
                        });
                    });
                let side = Style::column().pin(vec2(1.0, 0.65), Vec2::ZERO);
                let sliding = Transition::chrome("drawer", drawer).slide_by_size(Vec2::X);
                sliding.fade(false).style(side).show(ui, |ui| {
                    let plate = Plate::new(heading).radius([6.0, 0.0, 0.0, 6.0]);
                    ui.panel(padded.height(80.0), plate, |ui| {
                        ui.label("A drawer only slides")
                    });
                });
            },
        );
    }
}
