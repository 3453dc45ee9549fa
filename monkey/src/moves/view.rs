//! The pointer in the picture of the world: selecting, handles, tools and the camera.

use glam::{Vec2, Vec3};
use halcyon::{Chord, Event, Key, Modifiers, PointerButton, Role};

use super::{modify, nudge, pull, widgets};
use crate::desk::{Desk, key};
use crate::fault::Checked;

const TOOLS: [Key; 8] = {
    use Key::{B, L, O, P, U};
    [B, B, B, U, U, L, O, P]
};
const SUBTOOLS: [Key; 6] = {
    use Key::{Digit1, Digit2, Digit3, Digit4, Digit5, Digit6};
    [Digit1, Digit2, Digit3, Digit4, Digit5, Digit6]
};
const IN_A_TOOL: [Key; 11] = {
    use Key::{Backspace, Delete, Enter, Escape, Left, PageUp, Tab, Up};
    [
        Enter, Enter, Enter, Escape, Escape, Delete, Backspace, Tab, Left, Up, PageUp,
    ]
};

/// Where an object is shown: its pivot, or a corner, an edge or a face of its box. Tools have their
/// grips there.
fn landmark(desk: &mut Desk, is_selected: bool) -> Option<Vec2> {
    let (game, random) = (desk.client.game(), &mut desk.random);
    let handles = match is_selected {
        true => game.view.outlined.selected.clone(),
        false => game.scene().objects().map(|(it, _)| it).collect(),
    };
    (0..6).find_map(|_| {
        let object = game.scene().get(*random.choice(&handles)?)?;
        let share = Vec3::from([(); 3].map(|()| random.u32(..3) as f32 / 2.0));
        let bounds = object.bounds().filter(|_| random.u32(..4) > 0);
        let point = bounds.map_or(object.pivot(), |it| it.min + it.size() * share);
        (game.view.project(point)).filter(|it| game.view.rect().contains(*it))
    })
}

/// Any point of the picture, and most often one that has something at it.
pub(super) fn spot(desk: &mut Desk) -> Vec2 {
    let lot = desk.random.u32(..8);
    let found = (lot < 4).then(|| landmark(desk, true)).flatten();
    let found = found.or_else(|| (lot < 6).then(|| landmark(desk, false)).flatten());
    let rect = desk.game().view.rect();
    let share = Vec2::new(desk.random.f32(), desk.random.f32());
    found.unwrap_or(rect.min + rect.size() * share)
}

pub(super) fn select(desk: &mut Desk) -> Checked {
    let Some(point) = landmark(desk, false) else {
        return find_the_map(desk);
    };
    modify(desk, 4);
    desk.trail.add(format!("at {point:.0}"));
    match desk.random.u32(..8) {
        0 => {
            let [from, to] = [spot(desk), spot(desk)];
            pull(desk, PointerButton::Primary, from, to)
        }
        1 => {
            desk.click(point, PointerButton::Secondary)?;
            widgets::follow_menus(desk)
        }
        _ => desk.click(point, PointerButton::Primary),
    }
}

fn find_the_map(desk: &mut Desk) -> Checked {
    if let Some(row) = widgets::aim(desk, |it| it.role == Role::Custom("treeItem")) {
        desk.click(row, PointerButton::Primary)?;
    }
    let middle = desk.game().view.rect().center();
    desk.click(middle, PointerButton::Middle)?;
    let chord = desk.pick(&[Chord::new(Key::F), Chord::new(Key::F).shift()]);
    desk.press(chord)?;
    (0..3).try_for_each(|_| desk.frame(0.25))
}

pub(super) fn drag_handle(desk: &mut Desk) -> Checked {
    if desk.game().view.outlined.selected.is_empty() {
        select(desk)?;
        desk.hold(Modifiers::NONE);
    }
    if desk.one_in(2) {
        let handles = desk.pick(&[Key::W, Key::W, Key::E, Key::R]);
        desk.press(handles)?;
    }
    let axis = desk.pick(&Vec3::AXES);
    let game = desk.game();
    let selected = game.view.outlined.selected.first();
    let pivot = selected.and_then(|it| Some(game.scene().get(*it)?.pivot()));
    let shown = pivot.and_then(|it| {
        game.view
            .project(it)
            .zip(game.view.project(it + axis * 0.1))
    });
    let Some((pivot, along)) = shown.filter(|it| game.view.rect().contains(it.0)) else {
        return find_the_map(desk);
    };
    let from = match desk.one_in(3) {
        true => pivot + nudge(desk, 110.0),
        false => pivot + (along - pivot).normalize_or_zero() * desk.random.f32() * 100.0,
    };
    let reach = desk.pick(&[60.0, 150.0, 150.0, 3000.0]);
    // On the pivot, a scale is nothing and a turn has no angle.
    let to = match desk.one_in(8) {
        true => pivot,
        false => from + nudge(desk, reach),
    };
    modify(desk, 4);
    pull(desk, PointerButton::Primary, from, to)
}

pub(super) fn use_tool(desk: &mut Desk) -> Checked {
    let start = spot(desk);
    desk.point(start)?;
    if desk.ui().is_typing() {
        desk.press(Key::Escape)?;
    }
    for keys in [&TOOLS[..], &SUBTOOLS] {
        if !desk.one_in(3) {
            let key = desk.pick(keys);
            desk.press(key)?;
        }
    }
    for _ in 0..desk.random.u32(1..5) {
        let from = spot(desk);
        modify(desk, 5);
        match desk.random.u32(..5) {
            0..2 => {
                desk.trail.add(format!("click {from:.0}"));
                desk.click(from, PointerButton::Primary)?;
            }
            lot => {
                let to = match lot {
                    2 => spot(desk),
                    _ => from + nudge(desk, 150.0),
                };
                pull(desk, PointerButton::Primary, from, to)?;
            }
        }
        desk.hold(Modifiers::NONE);
        if desk.one_in(3) {
            let key = desk.pick(&IN_A_TOOL);
            desk.press(key)?;
        }
    }
    Ok(())
}

pub(super) fn steer(desk: &mut Desk) -> Checked {
    let from = spot(desk);
    let reach = desk.pick(&[100.0, 300.0, 2000.0]);
    let to = from + nudge(desk, reach);
    match desk.random.u32(..5) {
        0 => pull(desk, PointerButton::Middle, from, to),
        1 => {
            desk.hold(Modifiers::ALT);
            pull(desk, PointerButton::Primary, from, to)
        }
        2 => {
            desk.point(from)?;
            desk.send(Event::Wheel((to - from) / 10.0))
        }
        3 => find_the_map(desk),
        _ => {
            let way = desk.pick(&[Key::W, Key::A, Key::S, Key::D, Key::Q, Key::E]);
            desk.trail.add(format!("fly {way:?}"));
            desk.point(from)?;
            desk.button(PointerButton::Secondary, true)?;
            desk.send(key(way, true))?;
            desk.point(to)?;
            desk.frame(0.2)?;
            desk.send(key(way, false))?;
            desk.button(PointerButton::Secondary, false)
        }
    }
}
