//! Which menus are open, how they open and shut, and the panel that they all share.

use super::popover::note_press;
use crate::{
    Chord, Id, Key, Layer, Plate, PointerButton, Rect, Response, Role, ScrollArea, Sense, Side,
    Style, Ui, Vec2, vec2,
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
    /// Who had the keyboard before, and gets it back.
    focus_before: Option<Id>,
    /// Whether a press on the opener or a row is still down, so that its release picks a row.
    sweeping: bool,
    /// Whether this frame's press landed on one of the panels.
    pressed_inside: bool,
    /// Whether the pointer, and not the keys, last moved the highlight.
    by_pointer: bool,
    /// Whether a key opened the menu, whose first row takes the focus once it is shown.
    wants_focus: bool,
    /// The live words of the bar being described, and how far along them a key has asked to go.
    words: Vec<Id>,
    travel: isize,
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

fn open(ui: &mut Ui, owner: Id, opener: Opener, by_key: bool) {
    let (frame, focus) = (ui.frame_number(), ui.focused());
    let held = ui.input().button_down(PointerButton::Primary);
    let menus = menus(ui);
    menus.path.clear();
    menus.path.push(owner);
    (menus.opener, menus.opened_frame, menus.shown_frame) = (opener, frame, frame);
    if opener != Opener::Bar {
        menus.focus_before = focus;
    }
    (menus.sweeping, menus.by_pointer, menus.wants_focus) = (held, !by_key, by_key);
}

/// Describes a bar's content, and then moves along its words as the keys ask.
pub(super) fn along_bar<R>(ui: &mut Ui, content: impl FnOnce(&mut Ui) -> R) -> R {
    menus(ui).words.clear();
    let result = content(ui);
    let focus = ui.focused();
    let state = menus(ui);
    let open_word = state.path.first().copied();
    let place = state
        .words
        .iter()
        .position(|&word| Some(word) == open_word.or(focus));
    let Some(place) = place else {
        if open_word.is_none() {
            state.focus_before = focus;
            if let Some(first) = state
                .words
                .first()
                .copied()
                .filter(|_| ui.shortcut(Key::F10))
            {
                open(ui, first, Opener::Bar, true);
            }
        }
        return result;
    };
    let mut travel = std::mem::take(&mut state.travel);
    if open_word.is_none() {
        state.focus_before = focus;
        travel = isize::from(ui.shortcut(Key::Right)) - isize::from(ui.shortcut(Key::Left));
    }
    if travel != 0 {
        let words = &menus(ui).words;
        let word = words[(place as isize + travel).rem_euclid(words.len() as isize) as usize];
        match open_word {
            Some(_) => open(ui, word, Opener::Bar, true),
            None => ui.focus(word),
        }
    }
    result
}

/// A menu under a widget, which opens and shuts it.
pub(super) fn pull_down<R>(
    ui: &mut Ui,
    owner: &Response,
    opener: Opener,
    rows: impl FnOnce(&mut Ui) -> R,
) -> Option<R> {
    let has_moved = ui.input().pointer_delta() != Vec2::ZERO;
    let by_key =
        owner.clicked() && !owner.released() || owner.focus_visible() && ui.shortcut(Key::Down);
    let state = menus(ui);
    if opener == Opener::Bar && owner.enabled() {
        state.words.push(owner.id);
    }
    let is_open = state.path.first() == Some(&owner.id);
    let bar_is_open = !state.path.is_empty() && state.opener == Opener::Bar;
    let slid_here = opener == Opener::Bar && bar_is_open && has_moved && owner.contains_pointer();
    if is_open && owner.pressed() {
        ui.close_menu();
    } else if !is_open && (owner.pressed() || by_key || slid_here && owner.enabled()) {
        open(ui, owner.id, opener, by_key);
    }
    show_outermost(ui, owner, rows)
}

fn show_outermost<R>(ui: &mut Ui, owner: &Response, rows: impl FnOnce(&mut Ui) -> R) -> Option<R> {
    let frame = ui.frame_number();
    let (pressed, held) = (
        ui.input().any_button_pressed(),
        ui.input().button_down(PointerButton::Primary),
    );
    let window = ui.window_rect();
    let state = menus(ui);
    if state.path.first() != Some(&owner.id) {
        return None;
    }
    (state.shown_frame, state.pressed_inside) = (frame, false);
    let wants_focus = std::mem::take(&mut state.wants_focus);
    let anchor = match state.opener {
        Opener::Bar => owner.rect,
        Opener::Button => Rect::from_min_max(
            owner.rect.min - Vec2::Y * 2.0,
            owner.rect.max + Vec2::Y * 2.0,
        ),
        Opener::Point(point) => Rect::from_min_max(point + 1.0, point + 1.0),
    };
    // It scrolls rather than cover what opened it, where letting go would pick a row.
    let room = match state.opener {
        Opener::Point(_) => window.height(),
        _ => anchor.min.y.max(window.max.y - anchor.max.y),
    };
    if wants_focus {
        ui.clear_focus();
        ui.focus_next();
    }
    let style = Style::column().beside(anchor, Side::Below);
    let result = show_panel(ui, owner.id, 0, (style, room), rows);
    let state = menus(ui);
    state.sweeping &= held;
    // The press is not consumed, so it still reaches whatever it was aimed at.
    if pressed && !state.pressed_inside && state.opened_frame != frame {
        state.path.clear();
    }
    Some(result)
}

fn show_panel<R>(
    ui: &mut Ui,
    owner: Id,
    level: usize,
    (style, room): (Style, f32),
    rows: impl FnOnce(&mut Ui) -> R,
) -> R {
    let plate = Plate::popup(ui.theme());
    let view = Style::column()
        .padding(PADDING)
        .min_width(160.0)
        .max_height(room);
    let mut panel =
        ui.identified(owner.with("menu"))
            .layer_node(Layer::Popup, Role::Menu, style, Sense::BLOCK);
    panel.plate(plate);
    panel.trap_keys();
    let response = panel.response();
    note_press(&mut panel, &response);
    menus(&mut panel).pressed_inside |= response.contains_pointer();

    let outer_depth = std::mem::replace(&mut menus(&mut panel).depth, level + 1);
    let result = ScrollArea::new().style(view).show(&mut panel, rows);
    menus(&mut panel).depth = outer_depth;

    take_keys(&mut panel, owner, level);
    result
}

/// Takes the keys that no row of the innermost panel wanted.
fn take_keys(ui: &mut Ui, owner: Id, level: usize) {
    let keys = [
        Key::Escape,
        Key::Left,
        Key::Right,
        Key::Up,
        Key::Down,
        Key::Home,
        Key::End,
    ];
    let Some(key) = keys.into_iter().find(|&key| ui.shortcut(key)) else {
        return;
    };
    let has_cursor = ui.focused().is_some_and(|id| id != owner);
    let state = menus(ui);
    state.by_pointer = false;
    let on_bar = state.opener == Opener::Bar;
    match key {
        Key::Escape if level == 0 => ui.close_menu(),
        Key::Escape | Key::Left if level > 0 => {
            state.path.truncate(level);
            ui.focus(owner);
        }
        Key::Right if level > 0 && !has_cursor => ui.focus_next(),
        Key::Left if on_bar => state.travel = -1,
        Key::Right if on_bar => state.travel = 1,
        Key::Down | Key::Home => ui.focus_next(),
        Key::Up | Key::End => ui.focus_previous(),
        _ => {}
    }
    if matches!(key, Key::Home | Key::End) {
        ui.clear_focus();
    }
}

/// Whether a row is picked other than by a click: by letting go of a sweep over it, or by Enter.
pub(super) fn picks(ui: &mut Ui, row: &Response) -> bool {
    let lets_go = ui.input().button_released(PointerButton::Primary) && row.contains_pointer();
    row.enabled() && (lets_go && menus(ui).sweeping || row.has_focus() && ui.shortcut(Key::Enter))
}

/// Says whether a row is the highlighted one. The keys go on from where the pointer left off.
pub(super) fn follow_cursor(ui: &mut Ui, row: &Response) -> bool {
    let is_under = row.contains_pointer() && row.enabled();
    let arrives = is_under && ui.input().pointer_delta() != Vec2::ZERO;
    let state = menus(ui);
    state.sweeping |= row.held();
    state.by_pointer = arrives || state.by_pointer && (is_under || !row.gained_focus());
    let highlighted = if state.by_pointer {
        is_under
    } else {
        row.has_focus()
    };
    if arrives && !state.path.is_empty() {
        ui.focus(row.id);
    }
    highlighted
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
    let by_key = row.clicked() && !row.released()
        || row.has_focus() && (ui.shortcut(Key::Right) || ui.shortcut(Key::Enter));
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
        state.by_pointer = false;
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
        (
            Style::column().beside(anchor, Side::Right),
            ui.window_rect().height(),
        ),
        rows,
    ))
}

impl Response {
    /// Opens `rows` at the pointer when the secondary button clicks the widget or anything in it.
    ///
    /// While the widget has the focus, Shift+F10 opens them under it.
    pub fn context_menu<R>(&self, ui: &mut Ui, rows: impl FnOnce(&mut Ui) -> R) -> Option<R> {
        if self.has_focus() && ui.shortcut(Chord::new(Key::F10).shift()) {
            let point = self.rect.min + self.rect.size().min(vec2(8.0, ui.theme().row_height));
            open(ui, self.id, Opener::Point(point), true);
        }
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
            open(ui, self.id, Opener::Point(point), false);
        }
        show_outermost(ui, self, rows)
    }

    /// Makes the widget a switch for a menu of `rows` under it.
    pub fn menu<R>(&self, ui: &mut Ui, rows: impl FnOnce(&mut Ui) -> R) -> Option<R> {
        pull_down(ui, self, Opener::Button, rows)
    }
}

impl Ui {
    /// Shuts every open menu, and gives the focus back to where it was.
    pub fn close_menu(&mut self) {
        let state = menus(self);
        if state.path.is_empty() {
            return;
        }
        state.path.clear();
        match state.focus_before {
            Some(id) => self.focus(id),
            None => self.clear_focus(),
        }
        self.request_frame();
    }
}
