//! Windows of which there can be many. The dock knows them as `inspector`, `inspector:2` and so on.

use dh_engine::Game;
use halcyon::dock::{Destination, Dock};
use halcyon::{Rect, Ui};

use crate::editor::Editor;
use crate::features;

/// What a [`Window`](crate::panels::Window) adds so that it can have siblings. Each function is
/// told which of them it is about. The further ones are open for as long as the layout holds them.
pub(crate) struct Family {
    /// The window that has no serial, and that gives all of them their title and floor.
    pub first: &'static str,
    pub show: fn(&mut Ui, Rect, &str, &mut Editor, &mut Game),
    pub strip_tools: fn(&mut Ui, &str, &mut Editor),
    pub tab_menu: fn(&mut Ui, &str, &mut Editor),
    pub closed: fn(&str, &mut Editor),
}

pub(crate) fn family_of(window: &str) -> Option<&'static Family> {
    let first = parts(window).map_or(window, |(first, _)| first);
    features::families().find(|family| family.first == first)
}

fn parts(window: &str) -> Option<(&str, u32)> {
    let (first, serial) = window.split_once(':')?;
    Some((first, serial.parse().ok()?))
}

/// The highest serial so far. It only climbs, so a new window never takes over a closed one's state.
#[derive(Default)]
pub(crate) struct Serials(u32);

impl Serials {
    /// Climbs above every window that a stored layout has brought back.
    pub(crate) fn pass(&mut self, dock: &Dock) {
        let serials = dock
            .layout()
            .windows()
            .into_iter()
            .filter_map(|it| Some(parts(it)?.1));
        self.0 = serials.fold(self.0, u32::max);
    }

    /// Opens one more of a window's family, as the last tab beside it.
    pub(crate) fn multiply(&mut self, dock: &mut Dock, neighbor: &str) {
        let Some(family) = family_of(neighbor) else {
            return;
        };
        self.0 = self.0.max(1).saturating_add(1);
        let (window, position) = (format!("{}:{}", family.first, self.0), usize::MAX);
        dock.place(&window, Destination::Tab { neighbor, position });
        dock.focus(&window);
    }
}
