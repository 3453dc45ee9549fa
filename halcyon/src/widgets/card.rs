//! A titled card that folds shut.

use super::checkbox::spell;
use crate::{
    Color, Edges, Icon, Key, Label, Painter, Plate, Rect, Role, Sense, Style, Text, Ui, icons, vec2,
};

const HEADING_HEIGHT: f32 = 28.0;
const CHEVRON_ROOM: f32 = 24.0;
const ICON_ROOM: f32 = 21.0;

/// A heading over a body that a click on the heading folds away. The fold follows the card's id.
#[must_use = "show it with `show`"]
pub struct Card<T> {
    title: T,
    icon: Option<Icon>,
    starts_open: bool,
    /// The fold, where the caller keeps it.
    open: Option<bool>,
    folds: bool,
    marked: bool,
    muted: bool,
    focus: bool,
    look: Option<CardLook>,
    body: Style,
}

/// The measures and fills of a [`Card`], such as one that is a part of another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CardLook {
    /// The heading's height.
    pub height: f32,
    /// The radius of the corners.
    pub radius: f32,
    /// The heading's fill.
    pub heading: Color,
    /// The body's fill.
    pub body: Color,
}

/// Whether the user has turned a card from the way that it starts.
#[derive(Default)]
struct Flipped(bool);

#[derive(Clone, Copy, PartialEq)]
struct Look {
    icon: Option<Icon>,
    card: CardLook,
    open: bool,
    folds: bool,
    marked: bool,
    muted: bool,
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
            open: None,
            folds: true,
            marked: false,
            muted: false,
            focus: false,
            look: None,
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

    /// Leaves the fold to the caller, who learns of a click by whether the body was shown.
    pub fn open(mut self, open: bool) -> Self {
        self.open = Some(open);
        self
    }

    /// With `false`, the card is its heading alone, and that is no control.
    pub fn folds(mut self, folds: bool) -> Self {
        self.folds = folds;
        self
    }

    /// With `true`, lights a bar at the head of the heading, as on a [`Property`](crate::Property).
    pub fn marked(mut self, marked: bool) -> Self {
        self.marked = marked;
        self
    }

    /// With `true`, the heading has the ink of what cannot be used. It still folds.
    pub fn muted(mut self, muted: bool) -> Self {
        self.muted = muted;
        self
    }

    /// With `true`, the heading takes the focus, which scrolls it into view.
    pub fn focus(mut self, focus: bool) -> Self {
        self.focus = focus;
        self
    }

    /// Sets the measures and fills, in place of the theme's.
    pub fn look(mut self, look: CardLook) -> Self {
        self.look = Some(look);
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
        let look = self.look.unwrap_or(CardLook {
            height: HEADING_HEIGHT,
            radius: ui.theme().card_radius,
            heading: ui.theme().heading,
            body: ui.theme().card,
        });
        let plate = Plate::new(look.body).radius(look.radius);
        let mut card = ui.node(Role::Group, Style::column(), Sense::NONE);
        card.plate(plate);
        let style = self.body;
        let open = self.show_heading(&mut card, look, controls);
        open.then(|| card.container(style, body))
    }

    fn show_heading(self, ui: &mut Ui, card: CardLook, controls: impl FnOnce(&mut Ui)) -> bool {
        let left = CHEVRON_ROOM + self.icon.map_or(2.0, |_| ICON_ROOM);
        let style = Style::row()
            .height(card.height)
            .padding(Edges::new(left, 0.0, 4.0, 0.0))
            .gap(4.0);
        let sense = match self.folds {
            true => Sense::CLICK | Sense::FOCUS,
            false => Sense::NONE,
        };
        let mut node = ui.node(Role::Heading, style, sense);
        let response = node.response();
        if self.focus && self.folds {
            node.focus(response.id);
        }
        let flipped = (node.recall(response.id)).is_some_and(|Flipped(flipped)| *flipped);
        let mut open = self.folds && self.open.unwrap_or(self.starts_open != flipped);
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
                card,
                open,
                folds: self.folds,
                marked: self.marked,
                muted: self.muted,
                hovered: self.folds && response.hovered(),
                ring: response.focus_visible(),
            },
            paint,
        );
        let title = Label::new(self.title).bold().style(Style::new().grow(1.0));
        let faint = node.theme().faint;
        node.add(if self.muted {
            title.color(faint)
        } else {
            title
        });
        controls(&mut node);
        open
    }
}

fn paint(painter: &mut Painter, look: &Look) {
    let (theme, rect) = (painter.theme(), painter.rect());
    let (top, bottom) = (
        look.card.radius,
        if look.open { 0.0 } else { look.card.radius },
    );
    let corners = [top, top, bottom, bottom];
    painter.fill(
        rect,
        corners,
        if look.hovered {
            theme.line
        } else {
            look.card.heading
        },
    );
    let chevron = if look.open {
        icons::CARET_DOWN
    } else {
        icons::CARET_RIGHT
    };
    if look.folds {
        painter.icon(chevron, vec2(14.0, rect.center().y), 12.0, theme.dim);
    }
    if look.marked {
        let bar = Rect::new(3.0, 6.0, 2.0, rect.height() - 12.0);
        painter.fill(bar, 1.0, theme.accent);
    }
    if let Some(icon) = look.icon {
        let center = vec2(CHEVRON_ROOM + theme.icon_size / 2.0, rect.center().y);
        let ink = if look.muted { theme.faint } else { theme.dim };
        painter.icon(icon, center, theme.icon_size, ink);
    }
    if look.ring {
        painter.focus_ring(rect, corners);
    }
}
