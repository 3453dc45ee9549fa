//! One drag, from press to release: a tab, a divider, or a floating window's strip or edge.

use crate::drop::Offer;
use crate::geometry::{Edges, Point, Rect};
use crate::layout::Layout;
use crate::solver::Solution;

/// What was pressed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Grab<'a> {
    /// A window's tab: it reorders within its strip, and tears off outside it.
    Tab(&'a str),
    /// The divider at this index of [`Solution::dividers`].
    Divider(usize),
    /// The blank strip of the floating window that holds this window. It moves, and never docks.
    Move(&'a str),
    /// An edge or corner of the floating window that holds this window.
    Resize(&'a str, Edges),
}

/// A tab that has left its strip.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Torn<'a> {
    /// Its window.
    pub window: &'a str,
    /// The tab's rectangle, riding the pointer.
    pub ghost: Rect,
    /// What letting go would do, if anything.
    pub offer: Option<Offer<'a>>,
}

#[derive(Clone, Copy, Debug)]
enum Kind {
    Tab { torn: bool },
    Divider(usize),
    Move,
    Resize(Edges),
}

/// A drag in progress.
///
/// Each call takes the layout with its present solution: solve again after [`Gesture::drag`].
/// A torn tab stays in the layout until it is dropped.
#[derive(Clone, Debug)]
pub struct Gesture {
    kind: Kind,
    window: String,
    /// The rectangle of the thing that was pressed, at the press.
    grabbed: Rect,
    pressed: Point,
    pointer: Point,
    before: Layout,
}

impl Gesture {
    /// Starts a drag at `point`, bringing the pressed window to the front.
    /// Returns `None` if `layout` has no such thing to grab, or it is popped out.
    pub fn begin(
        layout: &mut Layout,
        solution: &Solution,
        grab: Grab<'_>,
        point: Point,
    ) -> Option<Self> {
        let pane_of = |window| {
            let pane = solution.panes().get(layout.pane_of(window)?.0);
            pane.filter(|pane| !pane.is_popped_out())
        };
        let float_of = |window| pane_of(window).filter(|pane| pane.is_floating());
        let (kind, window, grabbed) = match grab {
            Grab::Tab(window) => {
                let position = layout.pane_of(window)?.1.position(window)?;
                let tab = solution.tabs(pane_of(window)?).get(position)?;
                (Kind::Tab { torn: false }, window, *tab)
            }
            Grab::Divider(index) => (
                Kind::Divider(index),
                "",
                solution.dividers().get(index)?.rect,
            ),
            Grab::Move(window) => (Kind::Move, window, float_of(window)?.rect),
            Grab::Resize(window, edges) => (Kind::Resize(edges), window, float_of(window)?.rect),
        };
        let before = layout.clone();
        layout.focus(window);
        let window = window.to_owned();
        Some(Self {
            kind,
            window,
            grabbed,
            pressed: point,
            pointer: point,
            before,
        })
    }

    /// Follows the pointer to `point`. This allocates nothing.
    pub fn drag(&mut self, layout: &mut Layout, solution: &Solution, point: Point) {
        if point == self.pointer || !(point.x.is_finite() && point.y.is_finite()) {
            return;
        }
        self.pointer = point;
        let travel = self.travel();
        let pane = layout
            .pane_of(&self.window)
            .and_then(|(index, _)| solution.panes().get(index));
        match (self.kind, pane) {
            (Kind::Divider(index), _) => {
                if let Some(divider) = solution.dividers().get(index) {
                    solution.move_divider(layout, index, self.carried().start(divider.axis));
                }
            }
            (_, None) => {}
            (Kind::Move, Some(pane)) => {
                let rect = self.carried().kept_within(solution.area, pane.floor);
                layout.set_float_rect(&self.window, rect);
            }
            (Kind::Resize(edges), Some(pane)) => {
                let travel = Point::new(travel.x.round(), travel.y.round());
                let rect = self
                    .grabbed
                    .resized(edges, travel, pane.floor, solution.area);
                layout.set_float_rect(&self.window, rect);
            }
            (Kind::Tab { torn: true }, _) => {}
            (Kind::Tab { torn: false }, Some(pane)) if pane.strip.contains(point) => {
                self.reorder(layout, solution.tabs(pane));
            }
            (Kind::Tab { torn: false }, _) => {
                let torn = travel.x.hypot(travel.y) >= solution.metrics.tear_threshold;
                self.kind = Kind::Tab { torn };
            }
        }
    }

    /// The ghost and the offer, once a tab has torn off.
    pub fn torn<'a>(&'a self, layout: &'a Layout, solution: &Solution) -> Option<Torn<'a>> {
        matches!(self.kind, Kind::Tab { torn: true }).then(|| {
            let hold = Point::new(
                self.pressed.x - self.grabbed.x,
                self.pressed.y - self.grabbed.y,
            );
            Torn {
                window: &self.window,
                ghost: self.carried(),
                offer: solution.offer(layout, &self.window, self.pointer, hold),
            }
        })
    }

    /// Lets go. Returns whether the layout differs from the one at the press, and so wants storing.
    pub fn end(self, layout: &mut Layout, solution: &Solution) -> bool {
        let solved = layout.clone();
        let offer = self.torn(&solved, solution).and_then(|torn| torn.offer);
        if let Some(destination) = offer.map(|offer| offer.destination) {
            layout.place(&self.window, destination);
        }
        *layout != self.before
    }

    /// Gives up, and puts back the layout as it was at the press.
    pub fn cancel(self, layout: &mut Layout) {
        *layout = self.before;
    }

    fn travel(&self) -> Point {
        Point::new(
            self.pointer.x - self.pressed.x,
            self.pointer.y - self.pressed.y,
        )
    }

    fn carried(&self) -> Rect {
        let travel = self.travel();
        Rect {
            x: self.grabbed.x + travel.x,
            y: self.grabbed.y + travel.y,
            ..self.grabbed
        }
    }

    /// Gives the tab the place nearest to where it is carried. The places are measured with the
    /// tab lifted out, so tabs of unequal widths do not swap back and forth.
    fn reorder(&self, layout: &mut Layout, tabs: &[Rect]) {
        let own = layout
            .pane_of(&self.window)
            .and_then(|(_, tabs)| tabs.position(&self.window));
        let mut start = tabs.first().map_or(0.0, |tab| tab.x);
        let mut position = 0;
        for (_, tab) in tabs
            .iter()
            .enumerate()
            .filter(|&(index, _)| Some(index) != own)
        {
            position += usize::from(self.carried().x > start + tab.width / 2.0);
            start += tab.width;
        }
        layout.reorder(&self.window, position);
    }
}
