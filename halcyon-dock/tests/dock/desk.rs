//! A layout in an area, with a pointer to work it.

use halcyon_dock::{Gesture, Grab, Layout, Metrics, Pane, Point, Rect, Size, Solution, WindowSize};

pub(crate) const AREA: Rect = Rect::new(0.0, 0.0, 1000.0, 600.0);

/// A window whose name starts with `wide` has a larger floor. Tabs widen with their names.
pub(crate) fn measure(window: &str) -> WindowSize {
    let width = if window.starts_with("wide") {
        300.0
    } else {
        50.0
    };
    WindowSize {
        floor: Size::new(width, 24.0),
        tab_width: 30.0 + 10.0 * window.len() as f32,
    }
}

pub(crate) struct Desk {
    pub(crate) layout: Layout,
    pub(crate) solution: Solution,
    pub(crate) metrics: Metrics,
    pub(crate) area: Rect,
}

impl Desk {
    /// Dividers have no width here, so that shares give round numbers.
    pub(crate) fn new(spelling: &str) -> Self {
        let mut metrics = Metrics::default();
        metrics.divider = 0.0;
        let layout = spelling.parse().unwrap();
        let mut desk = Self {
            layout,
            solution: Solution::default(),
            metrics,
            area: AREA,
        };
        desk.solve();
        desk
    }

    pub(crate) fn solve(&mut self) {
        self.solution
            .solve(&self.layout, self.area, &self.metrics, measure);
    }

    pub(crate) fn pane(&self, window: &str) -> Pane {
        self.solution.panes()[self.layout.pane_of(window).unwrap().0]
    }

    pub(crate) fn tab(&self, window: &str) -> Rect {
        let position = self
            .layout
            .pane_of(window)
            .unwrap()
            .1
            .position(window)
            .unwrap();
        self.solution.tabs(&self.pane(window))[position]
    }

    pub(crate) fn widths(&self) -> Vec<f32> {
        self.solution
            .panes()
            .iter()
            .map(|pane| pane.rect.width)
            .collect()
    }

    /// Presses at `from` and moves through `path`, without letting go.
    pub(crate) fn hold(&mut self, grab: Grab<'_>, from: Point, path: &[(f32, f32)]) -> Gesture {
        let mut gesture = Gesture::begin(&mut self.layout, &self.solution, grab, from).unwrap();
        self.solve();
        for &(x, y) in path {
            gesture.drag(&mut self.layout, &self.solution, Point::new(x, y));
            self.solve();
        }
        gesture
    }

    pub(crate) fn drag(&mut self, grab: Grab<'_>, from: Point, path: &[(f32, f32)]) -> bool {
        let changed = self
            .hold(grab, from, path)
            .end(&mut self.layout, &self.solution);
        self.solve();
        changed
    }

    pub(crate) fn drag_tab(&mut self, window: &str, path: &[(f32, f32)]) -> bool {
        self.drag(Grab::Tab(window), self.tab(window).center(), path)
    }
}
