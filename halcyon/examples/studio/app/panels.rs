//! What is in each docked window, and the tabs that Studio paints for itself.

use halcyon::dock::{DockHost, Tab};
use halcyon::{
    Align, Color, ColorPicker, Label, Mark, Node, Plate, Rect, Row, ScrollArea, Slider, Style,
    TextField, Ui, Vec2, icons, vec2,
};

use super::dial::Dial;
use super::easel;
use super::poster::{Poster, Shape};

/// The windows that can be closed.
pub(super) const WINDOWS: [&str; 4] = ["Layers", "Shape", "Ink", "Source"];

pub(super) struct Panels<'a>(pub(super) &'a mut Poster);

impl DockHost for Panels<'_> {
    fn body(&mut self, ui: &mut Ui, window: &str, rect: Rect) {
        let poster = &mut *self.0;
        match window {
            "Poster" => easel::show(ui, rect, poster),
            "Layers" => layers(ui, poster),
            _ => {
                let padded = Style::column().grow(1.0).padding(10.0).gap(4.0);
                ScrollArea::new().style(padded).show(ui, |ui| {
                    match (window, poster.selected_mut()) {
                        ("Shape", Some(shape)) => properties(ui, shape),
                        ("Ink", Some(shape)) => ink(ui, &mut shape.ink),
                        ("Source", _) => {
                            ui.add(Label::new(format_args!("{poster}")).mono().wrap());
                        }
                        _ => {
                            ui.add(Label::new("Pick a shape.").dim());
                        }
                    }
                });
            }
        }
    }

    fn floor(&self, window: &str) -> Vec2 {
        if window == "Layers" {
            vec2(120.0, 80.0)
        } else {
            vec2(250.0, 120.0)
        }
    }

    fn paint_strip(&mut self, strip: &mut Node<'_>) {
        let color = strip.theme().panel;
        strip.plate(Plate::new(color));
    }

    fn paint_tab(&mut self, node: &mut Node<'_>, tab: Tab<'_>) {
        let font = node.theme().body;
        node.text(tab.title, font);
        node.paint((tab.front, tab.hovered), |painter, &(front, hovered)| {
            let (theme, pill) = (painter.theme(), painter.rect().inset((3.0, 3.0)));
            if front || hovered {
                painter.fill(
                    pill,
                    pill.height() / 2.0,
                    if front { theme.ink } else { theme.control },
                );
            }
            painter.text(
                0,
                pill,
                Align::Center,
                if front { theme.panel } else { theme.dim },
            );
        });
    }
}

/// The front shape comes first.
fn layers(ui: &mut Ui, poster: &mut Poster) {
    let count = poster.shapes.len();
    ui.list("layers", count, |ui, row| {
        let index = count - 1 - row;
        let shape = &mut poster.shapes[index];
        let eye = [match shape.shown {
            true => Mark::new(icons::EYE).button("Hide"),
            false => Mark::new(icons::EYE_SLASH).button("Show"),
        }];
        let row = Row::new(&shape.name)
            .icon(icons::CIRCLE.filled())
            .icon_color(shape.ink);
        let row = ui.add(
            row.marks(&eye)
                .faint(!shape.shown)
                .selected(poster.selected == Some(index)),
        );
        if row.mark.is_some() {
            shape.shown = !shape.shown;
        } else if row.clicked() {
            poster.selected = Some(index);
        }
    });
}

fn properties(ui: &mut Ui, shape: &mut Shape) {
    ui.property("Name", |ui| {
        let field = ui.add(
            TextField::new(&shape.name)
                .label("Name")
                .style(Style::new().grow(1.0)),
        );
        if let Some(name) = field.changed() {
            shape.name = name.to_owned();
        }
    });
    ui.property("Center", |ui| ui.vector("Center", shape.center.as_mut()));
    ui.property("Radius", |ui| {
        ui.slider("Radius", &mut shape.radius, 8.0..=300.0)
    });
    ui.property("Sides", |ui| {
        let slider = Slider::new("Sides", shape.sides, 3.0..=64.0)
            .step(1.0)
            .logarithmic();
        if let Some(sides) = ui.add(slider.with_field()).changed() {
            shape.sides = sides.round() as f32;
        }
    });
    ui.property("Turn", |ui| {
        ui.add(Dial {
            label: "Turn",
            degrees: &mut shape.degrees,
        });
        ui.label(format_args!("{}°", shape.degrees));
    });
    ui.property("Shown", |ui| {
        ui.add(halcyon::Toggle::new(&mut shape.shown, "Shown").bare())
    });
}

fn ink(ui: &mut Ui, ink: &mut Color) {
    if let Some(picked) = ui.add(ColorPicker::new(*ink)).changed() {
        *ink = picked;
    }
}
