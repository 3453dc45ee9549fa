//! A column of pages or categories, of which one is open.

use super::edit::take_choice_key;
use crate::{Align, Icon, Painter, Response, Role, Sense, Style, Text, Ui};

const ICON_ROOM: f32 = 22.0;

/// A column of pages or categories. A press opens one, and sliding on opens each that it crosses.
///
/// It is one stop for Tab, and arrows move along it.
///
/// ```
/// # fn panel(ui: &mut halcyon::Ui, page: &mut usize) {
/// halcyon::NavigationRail::new("Settings", page).show(ui, |rail| {
///     rail.item(0, None, "General");
///     rail.separator();
///     rail.counted_item(1, Some(halcyon::icons::WARNING), "Problems", 3);
/// });
/// # }
/// ```
#[must_use = "show it with `show`"]
pub struct NavigationRail<'a, V> {
    label: &'a str,
    value: &'a mut V,
    style: Style,
}

/// Takes the entries of a [`NavigationRail`].
pub struct RailItems<'a, V> {
    ui: &'a mut Ui,
    value: &'a V,
    state: &'a mut State,
    chosen: Option<V>,
    count: usize,
    lit: Option<usize>,
    has_focus: bool,
}

#[derive(Default)]
struct State {
    /// Whether the button went down on an item and is still down.
    sliding: bool,
    /// The item that a key asked for in the last frame.
    wanted: Option<usize>,
    /// The item at which Tab stops.
    stop: usize,
}

#[derive(PartialEq)]
struct Look {
    icon: Option<Icon>,
    counted: bool,
    lit: bool,
    enabled: bool,
    hovered: bool,
    ring: bool,
}

impl<'a, V: PartialEq> NavigationRail<'a, V> {
    /// A rail that sets `value`. `label` names it for screen readers and tests.
    pub fn new(label: &'a str, value: &'a mut V) -> Self {
        Self {
            label,
            value,
            style: Style::column().width(150.0).gap(2.0),
        }
    }

    /// Sizes and places it, from [`Style::column`].
    pub fn style(mut self, style: Style) -> Self {
        self.style = style;
        self
    }

    /// Shows the rail. The response says whether the value changed.
    #[track_caller]
    pub fn show(self, ui: &mut Ui, items: impl FnOnce(&mut RailItems<V>)) -> Response {
        let mut node = ui.node(Role::TabList, self.style, Sense::NONE);
        node.set_label(self.label);
        let mut response = node.response();
        let chosen = node.with_state(|ui, state: &mut State| {
            state.sliding &= ui.input().any_button_down();
            let mut rail = RailItems {
                ui,
                value: self.value,
                state,
                chosen: None,
                count: 0,
                lit: None,
                has_focus: false,
            };
            items(&mut rail);
            rail.state.stop = rail.state.wanted.or(rail.lit).unwrap_or(0);
            rail.state.wanted = rail
                .has_focus
                .then(|| take_choice_key(rail.ui, rail.state.stop, rail.count))
                .flatten();
            rail.chosen
        });
        if let Some(chosen) = chosen.filter(|chosen| chosen != self.value) {
            *self.value = chosen;
            response.mark_changed();
            node.request_frame();
        }
        response
    }
}

impl<V: PartialEq> RailItems<'_, V> {
    /// Shows the entry for `value`.
    pub fn item(&mut self, value: V, icon: Option<Icon>, text: impl Text) -> Response {
        self.show_item(value, icon, text, None)
    }

    /// Shows the entry for `value`, with how many things it holds.
    pub fn counted_item(
        &mut self,
        value: V,
        icon: Option<Icon>,
        text: impl Text,
        count: usize,
    ) -> Response {
        self.show_item(value, icon, text, Some(count))
    }

    /// Shows a rule between groups of entries.
    pub fn separator(&mut self) {
        self.ui.separator();
    }

    /// The interface inside the rail, for a caption, a tooltip or a menu.
    pub fn ui(&mut self) -> &mut Ui {
        self.ui
    }

    fn show_item(
        &mut self,
        value: V,
        icon: Option<Icon>,
        text: impl Text,
        count: Option<usize>,
    ) -> Response {
        let (index, lit) = (self.count, value == *self.value);
        self.count += 1;
        let (font, height) = (self.ui.theme().body, self.ui.theme().row_height);
        let wanted = self.state.wanted == Some(index);
        let is_stop = lit || wanted || index == self.state.stop;
        let sense = if is_stop {
            Sense::CLICK | Sense::FOCUS
        } else {
            Sense::CLICK
        };
        let mut node = self.ui.node(
            Role::Tab,
            Style::new().height(height).padding((8.0, 0.0)),
            sense,
        );
        let response = node.response();
        self.state.sliding |= response.held();
        let slid_here = self.state.sliding && response.contains_pointer() && response.enabled();
        if response.pressed() || response.clicked() || slid_here || wanted {
            self.chosen = Some(value);
            node.set_sense(Sense::CLICK | Sense::FOCUS);
            node.focus(response.id);
        }
        self.lit = self.lit.or(lit.then_some(index));
        self.has_focus |= response.has_focus();
        node.text(text, font);
        if let Some(count) = count {
            node.text(format_args!("{count}"), font);
        }
        node.set_value(if lit { "selected" } else { "" });
        let look = Look {
            icon,
            counted: count.is_some(),
            lit,
            enabled: response.enabled(),
            hovered: response.hovered(),
            ring: response.focus_visible(),
        };
        node.paint(look, paint);
        response
    }
}

fn paint(painter: &mut Painter, look: &Look) {
    let (theme, rect, mut room) = (painter.theme(), painter.rect(), painter.content());
    if look.lit || look.hovered {
        painter.fill(
            rect,
            theme.radius,
            if look.lit {
                theme.selection
            } else {
                theme.hover
            },
        );
    }
    let (ink, mark) = match (look.enabled, look.lit) {
        (false, _) => (theme.faint, theme.faint),
        (true, true) => (theme.bright, theme.accent),
        (true, false) => (theme.ink, theme.dim),
    };
    if let Some(icon) = look.icon {
        let center = room.cut_left(ICON_ROOM).cut_left(theme.icon_size).center();
        painter.icon(icon, center, theme.icon_size, mark);
    }
    if look.counted {
        room.max.x = painter.text(1, room, Align::End, mark).min.x - 6.0;
    }
    painter.text(0, room, Align::Start, ink);
    if look.ring {
        painter.focus_ring(rect, theme.radius);
    }
}
