//! A choice among a few words, side by side.

use super::checkbox::spell;
use crate::{Align, Color, Plate, Response, Role, Sense, Style, Ui, Widget};

/// A choice among a few words, of which one is lit.
#[must_use = "show it with `ui.add`"]
pub struct Segmented<'a, V> {
    value: &'a mut V,
    choices: &'a [(V, &'a str)],
    height: Option<f32>,
    wide: bool,
}

impl<'a, V: PartialEq + Clone> Segmented<'a, V> {
    /// A choice that sets `value`. If `value` is none of them, none is lit.
    pub fn new(value: &'a mut V, choices: &'a [(V, &'a str)]) -> Self {
        Self {
            value,
            choices,
            height: None,
            wide: false,
        }
    }

    /// Takes all the width there is, in equal parts.
    pub fn wide(mut self) -> Self {
        self.wide = true;
        self
    }

    /// Sets the height, in place of the theme's.
    pub fn height(mut self, height: f32) -> Self {
        self.height = Some(height);
        self
    }
}

impl<V: PartialEq + Clone> Widget for Segmented<'_, V> {
    type Response = Response;

    fn show(self, ui: &mut Ui) -> Response {
        let theme = ui.theme();
        let (font, plate) = (
            theme.strong,
            Plate::new(theme.well)
                .radius(theme.radius)
                .border(theme.line),
        );
        let style = Style::row()
            .align(Align::Stretch)
            .height(self.height.unwrap_or(theme.control_height));
        let (style, segment_style) = match self.wide {
            true if ui.is_in_row() => (style.grow(1.0), Style::new().grow(1.0)),
            true => (style, Style::new().grow(1.0)),
            false => (style.hug(), Style::new().padding((10.0, 0.0))),
        };
        let mut group = ui.node(Role::RadioGroup, style, Sense::NONE);
        group.plate(plate);
        let mut response = group.response();
        let mut chosen = None;
        for (choice, label) in self.choices {
            let lit = choice == self.value;
            if lit {
                group.set_value(label);
            }
            let mut node = group.node(
                Role::RadioButton,
                segment_style,
                Sense::CLICK | Sense::FOCUS,
            );
            let segment = node.response();
            if segment.clicked() && !lit {
                chosen = Some(choice);
            }
            node.text(label, font);
            node.set_value(spell(lit));
            let look = (
                lit,
                segment.enabled(),
                segment.hovered(),
                segment.focus_visible(),
            );
            node.paint(look, |painter, &(lit, enabled, hovered, ring)| {
                let theme = painter.theme();
                let (fill, ink) = match (lit, enabled) {
                    (true, true) => (theme.accent, theme.on_accent),
                    (true, false) => (theme.control_hover, theme.dim),
                    (false, true) if hovered => (theme.control, theme.ink),
                    (false, true) => (Color::TRANSPARENT, theme.dim),
                    (false, false) => (Color::TRANSPARENT, theme.faint),
                };
                painter.fill(painter.rect(), theme.radius, fill);
                painter.text(0, painter.rect().inset((2.0, 0.0)), Align::Center, ink);
                if ring {
                    painter.focus_ring(painter.rect(), theme.radius);
                }
            });
        }
        if let Some(choice) = chosen {
            self.value.clone_from(choice);
            response.mark_changed();
        }
        response
    }
}

impl Ui {
    /// Shows a choice among a few words. [`Segmented`] has the options.
    #[track_caller]
    pub fn segmented<V: PartialEq + Clone>(
        &mut self,
        value: &mut V,
        choices: &[(V, &str)],
    ) -> Response {
        self.add(Segmented::new(value, choices))
    }
}
