//! The rows of a menu.

use super::checkbox::spell;
use super::menu;
use crate::{
    Align, Chord, Edges, Icon, Node, Painter, Response, Role, Sense, Style, Text, Ui, Widget,
    icons, vec2,
};

/// The room for a check or an icon, which every row keeps so that the words line up.
const GUTTER: f32 = 26.0;
/// The least room between the words and what follows them.
const TRAIL_GAP: f32 = 24.0;

/// A row of a menu. Clicking it shuts the menu.
#[must_use = "show it with `ui.add`"]
pub struct MenuItem<'a, T> {
    text: T,
    icon: Option<Icon>,
    shortcut: Option<Chord>,
    checked: Option<bool>,
    enabled: bool,
    reason: Option<&'a str>,
}

#[derive(Clone, Copy, PartialEq)]
struct Look {
    icon: Option<Icon>,
    checked: bool,
    has_shortcut: bool,
    has_submenu: bool,
    enabled: bool,
    highlighted: bool,
}

impl<'a, T: Text> MenuItem<'a, T> {
    /// A row with these words.
    pub fn new(text: T) -> Self {
        Self {
            text,
            icon: None,
            shortcut: None,
            checked: None,
            enabled: true,
            reason: None,
        }
    }

    /// Puts an icon before the words.
    pub fn icon(mut self, icon: Icon) -> Self {
        self.icon = Some(icon);
        self
    }

    /// Spells a chord at the right. Listen for it with [`Ui::shortcut`], outside the menu.
    pub fn shortcut(mut self, chord: impl Into<Chord>) -> Self {
        self.shortcut = Some(chord.into());
        self
    }

    /// Makes it a switch, which is ticked and lit while it is on.
    pub fn checked(mut self, checked: bool) -> Self {
        self.checked = Some(checked);
        self
    }

    /// With `false`, it is drawn dead in place.
    pub fn enabled(mut self, enabled: bool) -> Self {
        self.enabled &= enabled;
        self
    }

    /// With a reason, it is drawn dead in place, and its tooltip gives the reason.
    pub fn dead(mut self, reason: Option<&'a str>) -> Self {
        self.reason = reason;
        self.enabled(reason.is_none())
    }

    /// Shows the row as the way into a submenu, and `rows` while that is open.
    #[track_caller]
    pub fn submenu<R>(self, ui: &mut Ui, rows: impl FnOnce(&mut Ui) -> R) -> Option<R> {
        let mut node = self.open(ui);
        let response = node.response();
        let shown = menu::fly_out(&mut node, &response, rows);
        self.finish(&mut node, response, Some(shown.is_some()));
        shown
    }

    #[track_caller]
    fn open<'u>(&self, ui: &'u mut Ui) -> Node<'u> {
        let style = Style::new()
            .height(ui.theme().row_height)
            .padding(Edges::new(GUTTER, 0.0, 8.0, 0.0));
        let mut node = ui.node(Role::MenuItem, style, Sense::CLICK | Sense::FOCUS);
        node.set_enabled(self.enabled);
        node
    }

    /// `submenu` says whether the row's submenu is open, if it has one.
    fn finish(self, node: &mut Node, response: Response, submenu: Option<bool>) {
        let font = node.theme().body;
        node.text(self.text, font);
        let mut size = node.text_size(0) + vec2(TRAIL_GAP, 0.0);
        if let Some(chord) = self.shortcut {
            node.text(chord, font);
            size.x += node.text_size(1).x;
        }
        node.set_content_size(size);
        if let Some(value) = self.reason.or(self.checked.map(spell)) {
            node.set_value(value);
        }
        let look = Look {
            icon: self.icon,
            checked: self.checked == Some(true),
            has_shortcut: self.shortcut.is_some(),
            has_submenu: submenu.is_some(),
            enabled: response.enabled(),
            highlighted: menu::follow_cursor(node, &response) || submenu == Some(true),
        };
        node.paint(look, paint);
        if let Some(reason) = self.reason {
            response.tooltip(node, reason);
        }
    }
}

impl<T: Text> Widget for MenuItem<'_, T> {
    type Response = Response;

    fn show(self, ui: &mut Ui) -> Response {
        let mut node = self.open(ui);
        let mut response = node.response();
        menu::rests_on(&mut node, &response);
        if menu::picks(&mut node, &response) {
            response.mark_clicked();
        }
        if response.clicked() {
            node.close_menu();
        }
        self.finish(&mut node, response, None);
        response
    }
}

fn paint(painter: &mut Painter, look: &Look) {
    let (theme, mut rect) = (painter.theme(), painter.rect());
    if look.highlighted {
        painter.fill(rect, theme.radius, theme.control_hover);
    }
    let (ink, quiet) = match look {
        Look { enabled: false, .. } => (theme.faint, theme.faint),
        Look { checked: true, .. } => (theme.accent, theme.accent),
        Look {
            highlighted: true, ..
        } => (theme.bright, theme.ink),
        _ => (theme.ink, theme.dim),
    };
    if let Some(icon) = look.checked.then_some(icons::CHECK).or(look.icon) {
        painter.icon(icon, rect.cut_left(GUTTER).center(), theme.icon_size, quiet);
    }
    let mut room = painter.content();
    if look.has_submenu {
        painter.icon(
            icons::CARET_RIGHT,
            room.cut_right(10.0).center(),
            12.0,
            quiet,
        );
    }
    if look.has_shortcut {
        let ink = if look.enabled { theme.dim } else { theme.faint };
        room.max.x = painter.text(1, room, Align::End, ink).min.x;
    }
    painter.text(0, room, Align::Start, ink);
}

impl Response {
    /// For a widget to report a click that came some other way, such as a drag that ended on it.
    pub(crate) fn mark_clicked(&mut self) {
        self.phases.clicked |= crate::PointerButton::Primary.bit();
    }
}

impl Ui {
    /// Shows a row of a menu. [`MenuItem`] has the options.
    #[track_caller]
    pub fn menu_item(&mut self, text: impl Text) -> Response {
        self.add(MenuItem::new(text))
    }

    /// Shows a row of a menu that opens `rows` beside it.
    #[track_caller]
    pub fn submenu<R>(&mut self, text: impl Text, rows: impl FnOnce(&mut Ui) -> R) -> Option<R> {
        MenuItem::new(text).submenu(self, rows)
    }
}
