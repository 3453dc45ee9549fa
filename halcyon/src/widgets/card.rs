//! A titled card that folds shut.

use super::checkbox::spell;
use crate::{Edges, Icon, Key, Label, Painter, Plate, Role, Sense, Style, Text, Ui, icons, vec2};

const HEADING_HEIGHT: f32 = 28.0;
const CHEVRON_ROOM: f32 = 24.0;
const ICON_ROOM: f32 = 21.0;

/// A heading over a body that a click on the heading folds away. The fold follows the card's id.
#[must_use = "show it with `show`"]
pub struct Card<T> {
    title: T,
    icon: Option<Icon>,
    starts_open: bool,
    body: Style,
}

/// Whether the user has turned a card from the way that it starts.
#[derive(Default)]
struct Flipped(bool);

#[derive(Clone, Copy, PartialEq)]
struct Look {
    icon: Option<Icon>,
    open: bool,
    hovered: bool,
    ring: bool,
}

impl<T: Text> Card<T> {
    /// A card that starts open.
    pub fn new(title: T) -> Self {
        let body = Style::column()
            .padding(Edges::new(12.0, 6.0, 8.0, 6.0))
            .gap(4.0);
        Self {
            title,
            icon: None,
            starts_open: true,
            body,
        }
    }

    /// Puts an icon before the title.
    pub fn icon(mut self, icon: Icon) -> Self {
        self.icon = Some(icon);
        self
    }

    /// Starts folded shut.
    pub fn folded(mut self) -> Self {
        self.starts_open = false;
        self
    }

    /// Fits the body to [`Property`](crate::Property) rows, which bring their own spacing.
    pub fn of_properties(self) -> Self {
        self.body_style(Style::column().padding(Edges::new(3.0, 4.0, 8.0, 4.0)))
    }

    /// Arranges the body, in place of a padded column.
    pub fn body_style(mut self, style: Style) -> Self {
        self.body = style;
        self
    }

    /// Shows the card, and its body unless it is folded.
    #[track_caller]
    pub fn show<R>(self, ui: &mut Ui, body: impl FnOnce(&mut Ui) -> R) -> Option<R> {
        self.show_with_heading(ui, |_| (), body)
    }

    /// As [`Card::show`], with `controls` at the right of the heading.
    #[track_caller]
    pub fn show_with_heading<R>(
        self,
        ui: &mut Ui,
        controls: impl FnOnce(&mut Ui),
        body: impl FnOnce(&mut Ui) -> R,
    ) -> Option<R> {
        let plate = Plate::new(ui.theme().card).radius(ui.theme().card_radius);
        let mut card = ui.node(Role::Group, Style::column(), Sense::NONE);
        card.plate(plate);
        let style = self.body;
        let open = self.show_heading(&mut card, controls);
        open.then(|| card.container(style, body))
    }

    fn show_heading(self, ui: &mut Ui, controls: impl FnOnce(&mut Ui)) -> bool {
        let left = CHEVRON_ROOM + self.icon.map_or(2.0, |_| ICON_ROOM);
        let style = Style::row()
            .height(HEADING_HEIGHT)
            .padding(Edges::new(left, 0.0, 4.0, 0.0))
            .gap(4.0);
        let mut node = ui.node(Role::Heading, style, Sense::CLICK | Sense::FOCUS);
        let response = node.response();
        let mut open = self.starts_open
            != node
                .recall(response.id)
                .is_some_and(|Flipped(flipped)| *flipped);
        let turning_key = if open { Key::Left } else { Key::Right };
        if response.clicked() || response.focus_visible() && node.shortcut(turning_key) {
            node.memory::<Flipped>(response.id).0 ^= true;
            open = !open;
        }
        node.set_label(&self.title);
        node.set_value(spell(open));
        node.paint(
            Look {
                icon: self.icon,
                open,
                hovered: response.hovered(),
                ring: response.focus_visible(),
            },
            paint,
        );
        node.add(Label::new(self.title).bold().style(Style::new().grow(1.0)));
        controls(&mut node);
        open
    }
}

fn paint(painter: &mut Painter, look: &Look) {
    let (theme, rect) = (painter.theme(), painter.rect());
    let (top, bottom) = (
        theme.card_radius,
        if look.open { 0.0 } else { theme.card_radius },
    );
    let corners = [top, top, bottom, bottom];
    painter.fill(
        rect,
        corners,
        if look.hovered {
            theme.line
        } else {
            theme.heading
        },
    );
    let chevron = if look.open {
        icons::CARET_DOWN
    } else {
        icons::CARET_RIGHT
    };
    painter.icon(chevron, vec2(14.0, rect.center().y), 12.0, theme.dim);
    if let Some(icon) = look.icon {
        let center = vec2(CHEVRON_ROOM + theme.icon_size / 2.0, rect.center().y);
        painter.icon(icon, center, theme.icon_size, theme.dim);
    }
    if look.ring {
        painter.focus_ring(rect, corners);
    }
}
