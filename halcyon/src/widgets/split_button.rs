//! A button with a second segment that opens its options.

use super::button::Stance;
use crate::{Align, Painter, Response, Role, Sense, Style, Text, Ui, Widget, icons};

const CHEVRON_WIDTH: f32 = 20.0;

/// A button and a chevron on one plate. Each has its own hover, press and click.
///
/// ```
/// # fn panel(ui: &mut halcyon::Ui, shown: &mut bool, labelled: &mut bool) {
/// let button = ui.add(halcyon::SplitButton::new("Guides", "Guide options").selected(*shown));
/// *shown ^= button.body.clicked();
/// halcyon::Popover::new(&button.chevron, "Guides").show(ui, |ui| ui.toggle(labelled, "Labels"));
/// # }
/// ```
#[must_use = "show it with `ui.add`"]
pub struct SplitButton<T, L> {
    text: T,
    chevron_label: L,
    selected: Option<bool>,
}

/// What happened to each segment of a [`SplitButton`].
#[non_exhaustive]
pub struct SplitButtonResponse {
    /// The segment with the words.
    pub body: Response,
    /// The segment to hang a menu or a popover on.
    pub chevron: Response,
}

impl<T: Text, L: Text> SplitButton<T, L> {
    /// `chevron_label` names the chevron for screen readers and tests.
    pub fn new(text: T, chevron_label: L) -> Self {
        Self {
            text,
            chevron_label,
            selected: None,
        }
    }

    /// Makes the body a switch: it wears the accent while it is on, and is an outline while off.
    pub fn selected(mut self, selected: bool) -> Self {
        self.selected = Some(selected);
        self
    }
}

impl<T: Text, L: Text> Widget for SplitButton<T, L> {
    type Response = SplitButtonResponse;

    fn show(self, ui: &mut Ui) -> SplitButtonResponse {
        let (height, font) = (ui.theme().control_height, ui.theme().body);
        let segment = Style::new().height(height);
        let sense = Sense::CLICK | Sense::FOCUS;
        let hollow = self.selected == Some(false);
        let mut row = ui.node(Role::Group, Style::row().gap(1.0).hug(), Sense::NONE);

        let mut node = row.node(Role::Button, segment.padding((9.0, 0.0)), sense);
        let body = node.response();
        node.text(self.text, font);
        node.set_content_size(node.text_size(0));
        if let Some(selected) = self.selected {
            node.set_value(super::checkbox::spell(selected));
        }
        let stance = Stance::new(&body, self.selected == Some(true), hollow);
        node.paint((stance, hollow), |painter, &(stance, hollow)| {
            let corners = corners(painter, [1.0, 0.0, 0.0, 1.0]);
            if hollow {
                painter.border(painter.rect(), corners, 1.0, painter.theme().control_hover);
            }
            let ink = stance.paint_within(painter, corners);
            painter.text(0, painter.content(), Align::Center, ink);
        });
        drop(node);

        let mut node = row.node(Role::Button, segment.width(CHEVRON_WIDTH), sense);
        let chevron = node.response();
        node.set_label(self.chevron_label);
        node.paint(Stance::new(&chevron, false, false), |painter, stance| {
            let ink = stance.paint_within(painter, corners(painter, [0.0, 1.0, 1.0, 0.0]));
            painter.icon(icons::CARET_DOWN, painter.rect().center(), 11.0, ink);
        });
        SplitButtonResponse { body, chevron }
    }
}

fn corners(painter: &Painter, rounded: [f32; 4]) -> [f32; 4] {
    rounded.map(|share| share * painter.theme().radius)
}
