//! Clicks, drags and typing, aimed at the widgets of the accessibility tree.

use glam::Vec2;
use halcyon::{Chord, Event, Ime, Key, PointerButton, Role, Sense, WidgetInfo};

use super::{modify, nudge, pull, words};
use crate::desk::Desk;
use crate::fault::Checked;

/// How many widgets are drawn by lot, of which the least used wins.
const CANDIDATES: usize = 3;

/// A point in a wanted widget of the topmost menu or dialog, or else of the whole window.
pub(super) fn aim(desk: &mut Desk, is_wanted: impl Fn(&WidgetInfo) -> bool) -> Option<Vec2> {
    let mut random = desk.random.fork();
    let all: Vec<WidgetInfo> = desk.ui().widgets().collect();
    let top = all.iter().rposition(|it| is_over_the_rest(it.role));
    let top = top.filter(|_| random.u32(..10) > 0).unwrap_or(0);
    let wanted: Vec<_> = all[top..].iter().filter(|it| is_wanted(it)).collect();
    let drawn = (0..CANDIDATES).filter_map(|_| random.choice(&wanted));
    let widget = drawn.min_by_key(|it| desk.tally.uses_of(it.label))?;
    let share = Vec2::new(random.f32(), random.f32()) * 0.9 + 0.05;
    let point = widget.rect.min + widget.rect.size() * share;
    let (role, label) = (widget.role.name(), widget.label.to_owned());
    desk.trail.add(format!("{role} {label:?}"));
    desk.tally.note_use(&label);
    Some(point)
}

fn is_over_the_rest(role: Role) -> bool {
    matches!(role, Role::Dialog | Role::Menu)
}

pub(super) fn takes_clicks(widget: &WidgetInfo) -> bool {
    widget.enabled && widget.sense.contains(Sense::CLICK)
}

pub(super) fn click(desk: &mut Desk) -> Checked {
    let is_anything = desk.one_in(20);
    let Some(point) = aim(desk, |it| is_anything || takes_clicks(it)) else {
        return desk.press(Key::Escape);
    };
    modify(desk, 8);
    let button = match desk.random.u32(..24) {
        0 => desk.pick(&[PointerButton::Middle, PointerButton::Back]),
        1..5 => PointerButton::Secondary,
        _ => PointerButton::Primary,
    };
    let clicks = if desk.one_in(7) { 2 } else { 1 };
    desk.trail.add(format!("{button:?} × {clicks}"));
    (0..clicks).try_for_each(|_| desk.click(point, button))?;
    follow_menus(desk)
}

/// Picks rows for as long as a menu is up.
pub(super) fn follow_menus(desk: &mut Desk) -> Checked {
    for _ in 0..3 {
        if !desk.ui().widgets().any(|it| it.role == Role::Menu) || desk.one_in(12) {
            break;
        }
        match aim(desk, takes_clicks) {
            Some(row) => desk.click(row, PointerButton::Primary)?,
            None => desk.press(Key::Escape)?,
        }
    }
    Ok(())
}

pub(super) fn menu(desk: &mut Desk) -> Checked {
    open_menu(desk, |it| it.role == Role::MenuItem)
}

pub(super) fn add(desk: &mut Desk) -> Checked {
    open_menu(desk, |it| it.role == Role::MenuItem && it.label == "Add")
}

fn open_menu(desk: &mut Desk, is_heading: fn(&WidgetInfo) -> bool) -> Checked {
    if let Some(heading) = aim(desk, is_heading) {
        desk.click(heading, PointerButton::Primary)?;
    }
    follow_menus(desk)
}

pub(super) fn fill(desk: &mut Desk) -> Checked {
    let Some(point) = aim(desk, |it| it.enabled && it.role == Role::TextInput) else {
        return click(desk);
    };
    desk.click(point, PointerButton::Primary)?;
    if !desk.one_in(5) {
        desk.press(Chord::ctrl(Key::A))?;
    }
    let focused = desk.ui().widgets().find(|it| it.focused);
    let holds_a_number = focused.is_some_and(|it| it.value.parse::<f64>().is_ok());
    let text = match holds_a_number != desk.one_in(8) {
        true => words::number(desk),
        false => words::text(desk),
    };
    match desk.random.u32(..10) {
        _ if text.is_empty() => desk.press(Key::Backspace)?,
        0 => {
            desk.trail.add(format!("paste {text:?}"));
            desk.send(Event::Paste(text))?;
        }
        1 => compose(desk, text)?,
        _ => desk.write(&text)?,
    }
    match desk.random.u32(..12) {
        0 => Ok(()),
        1 => desk.press(Key::Escape),
        2 => desk.press(Key::Tab),
        3 => desk.press(Chord::ctrl(Key::S)),
        _ => desk.press(Key::Enter),
    }
}

fn compose(desk: &mut Desk, text: String) -> Checked {
    desk.trail.add(format!("compose {text:?}"));
    let cursor = desk.random.bool().then_some((0, text.len()));
    let shown = text.clone();
    desk.send(Event::Ime(Ime::Preedit {
        text: shown,
        cursor,
    }))?;
    desk.send(Event::Ime(Ime::Commit(text)))
}

/// Scrubs a number, slides a divider, or carries a row, a tab or an asset to somewhere else.
pub(super) fn drag(desk: &mut Desk) -> Checked {
    let Some(from) = aim(desk, |it| it.enabled && it.sense.contains(Sense::DRAG)) else {
        return click(desk);
    };
    let to = match desk.random.u32(..10) {
        0 => Some(from + nudge(desk, 4000.0)),
        1..3 => Some(super::view::spot(desk)),
        3..6 => aim(desk, |_| true),
        _ => Some(from + nudge(desk, 200.0)),
    };
    modify(desk, 6);
    pull(desk, PointerButton::Primary, from, to.unwrap_or(from))?;
    follow_menus(desk)
}

pub(super) fn scroll(desk: &mut Desk) -> Checked {
    let is_anything = desk.one_in(4);
    let point = aim(desk, |it| is_anything || it.sense.contains(Sense::WHEEL));
    desk.point(point.unwrap_or_default())?;
    modify(desk, 6);
    let notches = nudge(desk, 30.0) * Vec2::new(0.1, 1.0);
    desk.trail.add(format!("by {notches:.1}"));
    match desk.random.bool() {
        true => desk.send(Event::Wheel(notches.round()))?,
        false => desk.send(Event::Scroll(notches * 40.0))?,
    }
    desk.frame(0.5)
}
