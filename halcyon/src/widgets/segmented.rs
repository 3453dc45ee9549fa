//! A choice among a few words, side by side.

use super::button::paint_ring;
use super::checkbox::spell;
use super::edit::take_choice_key;
use crate::{Align, Color, Plate, Response, Role, Sense, Style, Ui, Widget};

/// A choice among a few words, of which one is lit. It is one stop for Tab, and arrows choose.
#[must_use = "show it with `ui.add`"]
pub struct Segmented<'a, V> {
    value: &'a mut V,
    choices: &'a [(V, &'a str)],
    height: Option<f32>,
    wide: bool,
    quiet: bool,
}

impl<'a, V: PartialEq + Clone> Segmented<'a, V> {
    /// A choice that sets `value`. If `value` is none of them, none is lit.
    pub fn new(value: &'a mut V, choices: &'a [(V, &'a str)]) -> Self {
        Self {
            value,
            choices,
            height: None,
            wide: false,
            quiet: false,
        }
    }

    /// Takes all the width there is, in equal parts.
    pub fn wide(mut self) -> Self {
        self.wide = true;
        self
    }

    /// With `true`, the lit word has no accent, for a value that nobody chose.
    pub fn quiet(mut self, quiet: bool) -> Self {
        self.quiet = quiet;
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
        let lit_index = self
            .choices
            .iter()
            .position(|(choice, _)| choice == self.value);
        let mut has_focus = false;
        for (index, (choice, label)) in self.choices.iter().enumerate() {
            let lit = lit_index == Some(index);
            if lit {
                group.set_value(label);
            }
            let id = response.id.with(index);
            let is_stop = index == lit_index.unwrap_or(0) || group.focused() == Some(id);
            let sense = if is_stop {
                Sense::CLICK | Sense::FOCUS
            } else {
                Sense::CLICK
            };
            let mut node = group
                .identified(id)
                .node(Role::RadioButton, segment_style, sense);
            let segment = node.response();
            has_focus |= segment.has_focus();
            if segment.pressed() {
                node.focus(id);
            }
            if segment.clicked() && !lit {
                chosen = Some(choice);
            }
            node.text(label, font);
            node.set_value(spell(lit));
            let look = (
                lit,
                segment.enabled() && !(lit && self.quiet),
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
                    paint_ring(painter, lit);
                }
            });
        }
        if has_focus
            && let Some(index) =
                take_choice_key(&mut group, lit_index.unwrap_or(0), self.choices.len())
        {
            group.focus(response.id.with(index));
            chosen = (lit_index != Some(index)).then_some(&self.choices[index].0);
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
