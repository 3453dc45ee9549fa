//! Which menus are open, how they open and shut, and the panel that they all share.

use crate::{
    Id, Key, Layer, Plate, Rect, Response, Role, ScrollArea, Sense, Side, Style, Ui, Vec2, vec2,
};

const PADDING: f32 = 4.0;
/// How long the pointer may cross other rows on its way into an open submenu.
const GRACE_SECONDS: f64 = 0.25;

/// What the outermost open menu hangs from.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Opener {
    #[default]
    Bar,
    Button,
    Point(Vec2),
}

/// The one chain of open menus in the window.
#[derive(Default)]
struct Menus {
    /// The widget that opened each, outermost first.
    path: Vec<Id>,
    opener: Opener,
    opened_frame: u64,
    shown_frame: u64,
    /// How many panels are around the row being described.
    depth: usize,
    /// The row that the pointer came to rest on, and when.
    rest: Option<(Id, f64)>,
}

fn menus(ui: &mut Ui) -> &mut Menus {
    let frame = ui.frame_number();
    let menus = ui.memory::<Menus>(Id::new("menus"));
    // A menu goes when the widget that it hangs from does.
    if menus.shown_frame + 1 < frame {
        menus.path.clear();
    }
    menus
}

fn open(ui: &mut Ui, owner: Id, opener: Opener) {
    let frame = ui.frame_number();
    let menus = menus(ui);
    menus.path.clear();
    menus.path.push(owner);
    (menus.opener, menus.opened_frame, menus.shown_frame) = (opener, frame, frame);
}

/// A menu under a widget, which opens and shuts it.
pub(super) fn pull_down<R>(
    ui: &mut Ui,
    owner: &Response,
    opener: Opener,
    rows: impl FnOnce(&mut Ui) -> R,
) -> Option<R> {
    let has_moved = ui.input().pointer_delta() != Vec2::ZERO;
    let state = menus(ui);
    let is_open = state.path.first() == Some(&owner.id);
    let bar_is_open = !state.path.is_empty() && state.opener == Opener::Bar;
    let slid_here = opener == Opener::Bar && bar_is_open && has_moved && owner.contains_pointer();
    let by_key = owner.clicked() && !owner.released();
    if is_open && owner.pressed() {
        ui.close_menu();
    } else if !is_open && (owner.pressed() || by_key || slid_here && owner.enabled()) {
        open(ui, owner.id, opener);
        if by_key {
            ui.focus_next();
        }
    }
    show_outermost(ui, owner, rows)
}

fn show_outermost<R>(ui: &mut Ui, owner: &Response, rows: impl FnOnce(&mut Ui) -> R) -> Option<R> {
    let frame = ui.frame_number();
    let pressed_outside =
        ui.input().any_button_pressed() && ui.hovered_layer() != Some(Layer::Popup);
    let state = menus(ui);
    if state.path.first() != Some(&owner.id) {
        return None;
    }
    // The press is not consumed, so it still reaches whatever it was aimed at.
    if pressed_outside && state.opened_frame != frame {
        state.path.clear();
        return None;
    }
    state.shown_frame = frame;
    let anchor = match state.opener {
        Opener::Bar => owner.rect,
        Opener::Button => Rect::from_min_max(
            owner.rect.min - Vec2::Y * 2.0,
            owner.rect.max + Vec2::Y * 2.0,
        ),
        Opener::Point(point) => Rect::from_min_max(point + 1.0, point + 1.0),
    };
    Some(show_panel(
        ui,
        owner.id,
        0,
        Style::column().beside(anchor, Side::Below),
        rows,
    ))
}

fn show_panel<R>(
    ui: &mut Ui,
    owner: Id,
    level: usize,
    style: Style,
    rows: impl FnOnce(&mut Ui) -> R,
) -> R {
    let plate = Plate::popup(ui.theme());
    let view = Style::column()
        .padding(PADDING)
        .min_width(160.0)
        .max_height(ui.window_rect().height());
    let mut panel =
        ui.identified(owner.with("menu"))
            .layer_node(Layer::Popup, Role::Menu, style, Sense::BLOCK);
    panel.plate(plate);
    panel.trap_keys();

    let outer_depth = std::mem::replace(&mut menus(&mut panel).depth, level + 1);
    let result = ScrollArea::new().style(view).show(&mut panel, rows);
    menus(&mut panel).depth = outer_depth;

    if panel.shortcut(Key::Escape) || level > 0 && panel.shortcut(Key::Left) {
        menus(&mut panel).path.truncate(level);
        if level > 0 {
            panel.focus(owner);
        }
    } else if panel.shortcut(Key::Down) {
        panel.focus_next();
    } else if panel.shortcut(Key::Up) {
        panel.focus_previous();
    }
    result
}

/// Follows the pointer over a row. Once it has rested there, other submenus shut and this says so.
pub(super) fn rests_on(ui: &mut Ui, row: &Response) -> bool {
    let (now, has_moved) = (ui.time(), ui.input().pointer_delta() != Vec2::ZERO);
    let state = menus(ui);
    let open_here = state.path.get(state.depth).copied();
    let since = state
        .rest
        .take_if(|(id, _)| *id == row.id)
        .map(|(_, since)| since);
    let since = since.or(has_moved.then_some(now));
    let Some(since) = since.filter(|_| row.contains_pointer() && open_here != Some(row.id)) else {
        return false;
    };
    let remaining = since + GRACE_SECONDS - now;
    if open_here.is_some() && remaining > 0.0 {
        state.rest = Some((row.id, since));
        ui.request_frame_after(remaining);
        return false;
    }
    state.path.truncate(state.depth);
    ui.request_frame();
    true
}

/// A menu beside a row of another.
pub(super) fn fly_out<R>(
    ui: &mut Ui,
    row: &Response,
    rows: impl FnOnce(&mut Ui) -> R,
) -> Option<R> {
    let rested = rests_on(ui, row);
    let by_key = row.clicked() && !row.released() || row.has_focus() && ui.shortcut(Key::Right);
    let state = menus(ui);
    let level = state.depth;
    let opens = row.enabled() && (rested || row.pressed() || by_key);
    if opens && state.path.len() >= level && state.path.get(level) != Some(&row.id) {
        state.path.truncate(level);
        state.path.push(row.id);
    }
    if state.path.get(level) != Some(&row.id) {
        return None;
    }
    if by_key {
        ui.focus_next();
    }
    let anchor = Rect::from_min_max(
        row.rect.min - vec2(2.0, PADDING),
        row.rect.max + vec2(2.0, 0.0),
    );
    Some(show_panel(
        ui,
        row.id,
        level,
        Style::column().beside(anchor, Side::Right),
        rows,
    ))
}

impl Response {
    /// Opens `rows` at the pointer when the secondary button clicks the widget or anything in it.
    pub fn context_menu<R>(&self, ui: &mut Ui, rows: impl FnOnce(&mut Ui) -> R) -> Option<R> {
        self.menu_at_pointer(ui, self.context_clicked(), rows)
    }

    /// Opens `rows` at the pointer in a frame when `opens`, and shows them until they are shut.
    pub fn menu_at_pointer<R>(
        &self,
        ui: &mut Ui,
        opens: bool,
        rows: impl FnOnce(&mut Ui) -> R,
    ) -> Option<R> {
        // Of nested widgets, the inner asks first.
        if opens && menus(ui).opened_frame != ui.frame_number() {
            let point = ui.input().pointer().unwrap_or(self.rect.center());
            open(ui, self.id, Opener::Point(point));
        }
        show_outermost(ui, self, rows)
    }

    /// Makes the widget a switch for a menu of `rows` under it.
    pub fn menu<R>(&self, ui: &mut Ui, rows: impl FnOnce(&mut Ui) -> R) -> Option<R> {
        pull_down(ui, self, Opener::Button, rows)
    }
}

impl Ui {
    /// Shuts every open menu.
    pub fn close_menu(&mut self) {
        menus(self).path.clear();
        self.request_frame();
    }
}
