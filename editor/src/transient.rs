//! Windows that dock like any other while they are up, and that no stored layout names.

use std::cell::Cell;
use std::sync::atomic::{AtomicU64, Ordering};

use dh_engine::Game;
use glam::Vec2;
use halcyon::dock::{Destination, Dock};
use halcyon::{Key, Rect, Ui, WindowFrame};

use crate::editor::Editor;
use crate::features;

/// What the dock calls all of them.
pub(crate) const PATTERN: &str = "transient:*";

/// How many can open side by side and in steps, before one opens right on another.
const PLACES: usize = 30;

static ISSUED: AtomicU64 = AtomicU64::new(0);

/// One kind of them. Each function is told which of those that are up it is about, counted from 0.
pub(crate) struct Transient {
    pub name: &'static str,
    pub floor: Vec2,
    /// A question is asked in play too. It always opens in the middle, at the size it last had.
    pub is_question: bool,
    pub ticket: fn(&Editor, usize) -> Option<&Ticket>,
    pub show: fn(&mut Ui, usize, &mut Editor, &mut Game),
    pub close: fn(usize, &mut Editor),
}

/// What keeps a window in the dock. It goes when its owner no longer shows this.
#[derive(Clone)]
pub(crate) struct Ticket {
    pub title: String,
    window: String,
    size: Vec2,
    is_held_back: bool,
    is_to_rise: Cell<bool>,
    floats: Cell<bool>,
}

impl Ticket {
    /// What a floating window's header takes of its height.
    pub(crate) const HEADER: f32 = 26.0;

    /// For a window that opens floating, at this size.
    pub(crate) fn new(title: impl Into<String>, size: Vec2) -> Self {
        let serial = ISSUED.fetch_add(1, Ordering::Relaxed);
        Self {
            title: title.into(),
            window: PATTERN.replace('*', &serial.to_string()),
            size,
            is_held_back: false,
            is_to_rise: Cell::new(true),
            floats: Cell::new(true),
        }
    }

    pub(crate) fn raise(&self) {
        self.is_to_rise.set(true);
    }

    /// Keeps it off the screen for now, unless the user has docked it.
    pub(crate) fn hold_back(&mut self, is_held_back: bool) {
        if std::mem::replace(&mut self.is_held_back, is_held_back) != is_held_back {
            self.raise();
        }
    }

    /// Whether it lies over the editor or the game by itself, and so is no part of the workspace.
    pub(crate) fn floats(&self) -> bool {
        self.floats.get()
    }
}

/// A window that is up.
#[derive(Clone, Copy)]
pub(crate) struct Up<'a> {
    pub kind: &'static Transient,
    pub index: usize,
    pub ticket: &'a Ticket,
}

fn all(editor: &Editor) -> impl Iterator<Item = Up<'_>> {
    features::transients().flat_map(move |kind| {
        (0..).map_while(move |index| {
            let ticket = (kind.ticket)(editor, index)?;
            Some(Up {
                kind,
                index,
                ticket,
            })
        })
    })
}

fn is_transient(window: &str) -> bool {
    window.starts_with(PATTERN.trim_end_matches('*'))
}

pub(crate) fn find<'a>(editor: &'a Editor, window: &str) -> Option<Up<'a>> {
    is_transient(window).then(|| all(editor).find(|up| up.ticket.window == window))?
}

/// Closes one, and says whether the name was of one.
pub(crate) fn close(editor: &mut Editor, window: &str) -> bool {
    let found = find(editor, window).map(|up| (up.kind, up.index));
    found
        .map(|(kind, index)| (kind.close)(index, editor))
        .is_some()
}

/// Whether one has yet to come or go.
pub(crate) fn are_stirring(editor: &Editor) -> bool {
    all(editor).any(|up| up.ticket.is_to_rise.get() && (up.kind.is_question || editor.is_open()))
}

pub(crate) fn has_a_floating_question(editor: &Editor) -> bool {
    all(editor).any(|up| up.kind.is_question && up.ticket.floats())
}

/// The size at which each question last floated.
#[derive(Default)]
pub(crate) struct Sizes(Vec<(&'static str, Vec2)>);

impl Sizes {
    fn of(&mut self, up: Up) -> &mut Vec2 {
        let known = self.0.iter().position(|it| it.0 == up.kind.name);
        let index = known.unwrap_or_else(|| {
            self.0.push((up.kind.name, up.ticket.size));
            self.0.len() - 1
        });
        &mut self.0[index].1
    }
}

/// Gives the dock each window that is up, and no other. Call it before the dock is shown.
pub(crate) fn furnish(dock: &mut Dock, area: Rect, editor: &Editor, sizes: &mut Sizes) {
    dock.retain(|window| !is_transient(window) || find(editor, window).is_some());
    for up in all(editor) {
        let (ticket, window) = (up.ticket, up.ticket.window.as_str());
        let mut floats = dock.layout().floats().iter();
        let alone = floats.find(|it| it.placement().is_none() && it.tabs().windows() == [window]);
        if let Some(float) = alone.filter(|_| up.kind.is_question) {
            *sizes.of(up) = Rect::from(float.rect()).size();
        }
        ticket.floats.set(alone.is_some() || !dock.is_open(window));
        let rises = ticket.is_to_rise.take();
        if ticket.is_held_back && ticket.floats() {
            dock.close(window);
        } else if !dock.is_open(window) {
            let rect = match up.kind.is_question {
                true => Rect::from_center_size(area.center(), *sizes.of(up)),
                false => free_place(dock, area, ticket.size),
            };
            dock.place(window, Destination::Float(rect.into()));
        } else if rises {
            dock.focus(window);
        }
    }
}

/// The middle, or else beside the windows that opened there.
fn free_place(dock: &Dock, area: Rect, size: Vec2) -> Rect {
    let at = |place: usize| {
        let aside = [0.0, 1.0, -1.0][place % 3] * (size.x + 8.0);
        let offset = Vec2::X * aside + 28.0 * (place / 3) as f32;
        Rect::from_center_size(area.center() + offset, size)
    };
    let is_free = |rect: &Rect| {
        let mut taken = dock.layout().floats().iter();
        taken.all(|float| Rect::from(float.rect()).min.distance(rect.min) > 2.0)
    };
    (0..PLACES).map(at).find(is_free).unwrap_or_else(|| at(0))
}

/// Escape closes the topmost that floats by itself. One that was docked is part of the workspace.
pub(crate) fn follow_escape(ui: &mut Ui, editor: &mut Editor) {
    let floats = editor
        .layout
        .iter()
        .flat_map(|it| it.dock.layout().floats());
    let ups = floats.filter_map(|float| find(editor, float.tabs().front()));
    let top = ups.filter(|up| up.ticket.floats()).last();
    if let Some(Up { kind, index, .. }) = top
        && ui.shortcut(Key::Escape)
    {
        (kind.close)(index, editor);
        ui.request_frame();
    }
}

/// Shows the questions over the game, where there is no dock.
pub(crate) fn show_in_play(ui: &mut Ui, editor: &mut Editor, game: &mut Game) {
    let mut room = ui.window_rect();
    room.cut_top(ui.theme().bar_height);
    for kind in features::transients().filter(|kind| kind.is_question) {
        let Some(ticket) = (kind.ticket)(editor, 0) else {
            continue;
        };
        ticket.floats.set(true);
        let rises = ticket.is_to_rise.take();
        if ticket.is_held_back {
            continue;
        }
        let (title, mut is_open) = (ticket.title.clone(), true);
        let frame = WindowFrame::new(kind.name, &title).within(room).flush();
        let frame = frame.size(ticket.size).min_size(kind.floor).raise(rises);
        (frame.resizable().collapsible()).show(ui, &mut is_open, |ui| {
            (kind.show)(ui, 0, editor, game);
        });
        if !is_open {
            (kind.close)(0, editor);
            ui.request_frame();
        }
    }
}
