//! A dock between frames: its layout, and the ways in which a program changes it.

use halcyon_dock::{Destination, Gesture, Layout, Metrics, ParseError, Rules, Solution};

use super::titles::Titles;
use crate::{Id, Rect};

/// An arrangement of windows. Keep it, and [`show`](Self::show) it every frame.
///
/// A change that the program makes while the user is dragging ends the drag where it is.
pub struct Dock {
    /// Sizes and thresholds. The scale is taken from the interface.
    pub metrics: Metrics,
    /// The opacity of the wash that shows where a dragged tab would go.
    pub indicator_alpha: f32,
    pub(super) id: Id,
    pub(super) rules: Rules,
    pub(super) layout: Layout,
    pub(super) solution: Solution,
    pub(super) titles: Titles,
    pub(super) drag: Option<Drag>,
    /// Whether the next response should say that the layout wants storing.
    pub(super) changed: bool,
    /// Windows opened while there was no area to centre them in.
    pub(super) uncentered: Vec<String>,
    /// The windows that showed last, and where.
    pub(super) bodies: Vec<(String, Rect)>,
    /// The bodies that have shown in system windows, and in which.
    pub(super) homes: Vec<(String, Id)>,
    /// The popped-out window that the program asked to see.
    pub(super) raised: Option<String>,
    /// When a system window last moved, until the layout is stored.
    pub(super) moved_at: Option<f64>,
    pub(super) window_title: String,
}

pub(super) struct Drag {
    pub(super) gesture: Gesture,
    pub(super) cursor: crate::Cursor,
}

impl Dock {
    /// A dock that shows the default layout of `rules`.
    pub fn new(rules: Rules) -> Self {
        Self {
            metrics: Metrics::default(),
            indicator_alpha: 0.35,
            id: Id::new("dock"),
            layout: rules.default_layout().clone(),
            rules,
            solution: Solution::default(),
            titles: Titles::default(),
            drag: None,
            changed: false,
            uncentered: Vec::new(),
            bodies: Vec::new(),
            homes: Vec::new(),
            raised: None,
            moved_at: None,
            window_title: String::new(),
        }
    }

    /// Tells this dock from another in the same interface.
    #[must_use]
    pub fn with_id(self, id: Id) -> Self {
        Self { id, ..self }
    }

    /// The arrangement.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The line to store: the arrangement without its transient windows.
    pub fn spelling(&self) -> String {
        self.rules.write(&self.layout)
    }

    /// Takes up a stored line. Transient windows that are open stay open.
    ///
    /// A blank line gives the default layout. So does one that is refused, and the error says why.
    pub fn load(&mut self, spelling: &str) -> Result<(), ParseError> {
        if spelling == self.spelling() {
            return Ok(());
        }
        let (layout, result) = match self.rules.read(spelling) {
            Ok(layout) => (layout, Ok(())),
            Err(error) => (self.rules.default_layout().clone(), Err(error)),
        };
        let old = std::mem::replace(&mut self.layout, layout);
        let changed = self.changed;
        for window in old.windows() {
            if self.rules.is_transient(window) {
                self.open(window);
            }
        }
        self.changed = changed;
        self.drag = None;
        result
    }

    /// Whether the layout holds `window`, in front or not.
    pub fn is_open(&self, window: &str) -> bool {
        self.layout.contains(window)
    }

    /// Adds `window` at its default spot, unless it is open.
    pub fn open(&mut self, window: &str) {
        let area = self.solution.area();
        let opened = self.rules.open(&mut self.layout, window, area);
        if opened && Rect::from(area).is_empty() && !self.rules.default_layout().is_floating(window)
        {
            self.uncentered.push(window.to_owned());
        }
        self.note(opened);
    }

    /// Takes `window` out, unless it is required. The host is not asked.
    pub fn close(&mut self, window: &str) {
        let closed = self.rules.close(&mut self.layout, window);
        self.note(closed);
    }

    /// Opens or closes `window`. When it already is so, this is cheap enough for every frame.
    pub fn set_open(&mut self, window: &str, open: bool) {
        if open {
            self.open(window)
        } else {
            self.close(window)
        }
    }

    /// Brings `window` to the front, opening or unfolding it if need be.
    pub fn focus(&mut self, window: &str) {
        self.open(window);
        self.layout.fold(window, false);
        let raised = self.layout.focus(window);
        self.note(raised);
        if self.is_popped_out(window) {
            self.raised = Some(window.to_owned());
        }
    }

    /// Moves or opens `window` at `destination`. Returns false if there is no such place.
    pub fn place(&mut self, window: &str, destination: Destination<'_>) -> bool {
        let placed = self.layout.place(window, destination);
        self.note(placed);
        placed
    }

    /// Closes the windows that `keep` refuses, such as those of another version of the program.
    pub fn retain(&mut self, mut keep: impl FnMut(&str) -> bool) {
        let mut refused = Vec::new();
        self.layout.for_each_pane(|tabs| {
            refused.extend(
                tabs.windows()
                    .iter()
                    .filter(|window| !keep(window))
                    .cloned(),
            );
        });
        for window in refused {
            self.close(&window);
        }
    }

    /// Where the body of `window` was last shown. `None` if it was closed, folded or behind another tab.
    pub fn body_rect(&self, window: &str) -> Option<Rect> {
        let body = self.bodies.iter().find(|(name, _)| name == window);
        body.map(|&(_, rect)| rect)
    }

    /// Whether a tab, divider or floating window is being dragged.
    pub fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    pub(super) fn note(&mut self, changed: bool) {
        if changed {
            self.changed = true;
            self.drag = None;
        }
    }
}
