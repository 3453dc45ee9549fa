//! What letting go of a dragged tab would do at a point, and the share that it would take.

use crate::geometry::{Axis, Point, Rect, Side, Size};
use crate::layout::{Layout, MAX_DEPTH};
use crate::solver::Solution;

/// How far into a pane's body, as a fraction of it, a drop splits the pane rather than merging.
const SIDE_REACH: f32 = 0.25;
const LEAST_SHARE: f32 = 0.15;
const GREATEST_SHARE: f32 = 0.5;
/// The most of the area's width and height that a window takes when it is torn out to float.
const GREATEST_FLOAT: f32 = 0.6;

/// A place for a window. A pane is named by a window that it holds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Destination<'a> {
    /// As a tab of a pane.
    Tab {
        /// A window of that pane.
        neighbor: &'a str,
        /// The place among the tabs. Anything past the last is the end.
        position: usize,
    },
    /// On one side of one docked pane.
    Split {
        /// A window of that pane.
        neighbor: &'a str,
        /// The side that the window takes.
        side: Side,
        /// Its share of the pane.
        share: f32,
    },
    /// Along a whole edge of the area. In an empty dock, it fills the area.
    Edge {
        /// The edge.
        side: Side,
        /// Its share of the area.
        share: f32,
    },
    /// In a floating window of its own.
    Float(Rect),
}

/// What a drop would do, and how to show it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Offer<'a> {
    /// Where the window would go.
    pub destination: Destination<'a>,
    /// What to wash: the strip of a merge, or the room that the window would take.
    pub indicator: Rect,
}

impl Solution {
    /// What dropping `window` at `point` would do. `hold` is the pointer's offset from the corner
    /// of the tab, which a new floating window keeps.
    ///
    /// `None` means that the window would stay where it is: over its own strip when it is docked
    /// and has no other tab to pass, or when it is popped out or not in `layout`.
    pub fn offer<'a>(
        &self,
        layout: &'a Layout,
        window: &str,
        point: Point,
        hold: Point,
    ) -> Option<Offer<'a>> {
        let (home, tabs) = layout.pane_of(window)?;
        let source = self
            .panes()
            .get(home)
            .filter(|pane| !pane.is_popped_out())?;
        let alone = tabs.windows().len() == 1;
        let size = source.rect.size();
        let float = self.float_offer(size, source.is_floating(), point, hold);

        // A floating window that is being carried away whole hides nothing.
        let carried = |index| index == home && alone && source.is_floating();
        let mut panes = self.panes().iter().enumerate();
        let under = panes.rfind(|&(index, pane)| {
            pane.shown().contains(point) && !carried(index) && !pane.is_popped_out()
        });
        let over_float = under.is_some_and(|(_, pane)| pane.is_floating());
        let over_tabs = under.is_some_and(|(_, pane)| {
            // The top panes' strips lie in the rim's band. Its inner part is theirs.
            pane.strip.contains(point) && point.y - self.area.y >= self.metrics.edge_band / 2.0
        });
        let may_split = layout.depth() < MAX_DEPTH;
        let rim = self
            .rim_at(point)
            .filter(|&side| !(over_tabs && side == Side::Top));
        if let Some(side) = rim.filter(|_| may_split && !over_float) {
            let share = share_for(size, self.area, side, self.metrics.root_split);
            let docked = self
                .panes()
                .iter()
                .filter(|pane| !pane.is_floating())
                .count();
            let fills = docked == usize::from(alone && !source.is_floating());
            return Some(Offer {
                destination: Destination::Edge { side, share },
                indicator: if fills {
                    self.area
                } else {
                    self.area.band(side, share)
                },
            });
        }

        let Some((index, pane)) = under else {
            // A divider is too thin to aim at: passing over one must not flash a floating window.
            let mut dividers = self.dividers().iter();
            let Some(divider) = dividers.find(|divider| divider.rect.contains(point)) else {
                return Some(float);
            };
            let Rect {
                x,
                y,
                width,
                height,
            } = divider.rect;
            let beyond = match divider.axis {
                Axis::Horizontal => Point::new(x + width + 0.1, point.y),
                Axis::Vertical => Point::new(point.x, y + height + 0.1),
            };
            return self.offer(layout, window, beyond, hold);
        };
        let windows = layout.pane(index)?.windows();
        let on_strip = pane.strip.contains(point);
        let Some(neighbor) = windows.iter().find(|name| *name != window) else {
            return (!on_strip).then_some(float);
        };
        let side = side_at(pane.body, point).filter(|_| may_split && !over_float && !on_strip);
        if let Some(side) = side {
            let share = share_for(size, pane.rect, side, self.metrics.pane_split);
            return Some(Offer {
                destination: Destination::Split {
                    neighbor,
                    side,
                    share,
                },
                indicator: pane.rect.band(side, share),
            });
        }
        // Merging into the pane that it came from would do nothing, so there it floats. In a full
        // dock that is the one place with nothing to dock to.
        if index == home && !on_strip {
            return Some(float);
        }
        let others = windows
            .iter()
            .zip(self.tabs(pane))
            .filter(|(name, _)| *name != window);
        let position = others
            .filter(|(_, tab)| !on_strip || tab.center().x < point.x)
            .count();
        Some(Offer {
            destination: Destination::Tab { neighbor, position },
            indicator: pane.strip,
        })
    }

    fn float_offer(&self, size: Size, floats: bool, point: Point, hold: Point) -> Offer<'static> {
        let most = if floats { 1.0 } else { GREATEST_FLOAT };
        let width = size.width.min(self.area.width * most);
        let height = size.height.min(self.area.height * most);
        let rect = Rect::new(point.x - hold.x, point.y - hold.y, width, height);
        let rect = rect.kept_within(self.area, Size::default()).snapped(1.0);
        Offer {
            destination: Destination::Float(rect),
            indicator: rect,
        }
    }

    /// The side of the area whose band, which lies on both sides of the rim, holds `point`.
    fn rim_at(&self, point: Point) -> Option<Side> {
        let (side, inset) = nearest(|side| self.area.inset_of(point, side));
        (inset.abs() < self.metrics.edge_band).then_some(side)
    }
}

fn side_at(body: Rect, point: Point) -> Option<Side> {
    let (side, depth) = nearest(|side| body.inset_of(point, side) / body.length(side.axis()));
    (depth < SIDE_REACH).then_some(side)
}

fn nearest(distance: impl Fn(Side) -> f32) -> (Side, f32) {
    let sides = Side::ALL.into_iter().map(|side| (side, distance(side)));
    sides
        .min_by(|a, b| a.1.total_cmp(&b.1))
        .expect("there are four sides")
}

/// The share of `target` that lets a window arrive at the size it had.
///
/// A window that spans the whole target, as a column does a column's height, was stretched to that
/// length rather than given it, so its size says nothing and `fallback` holds.
fn share_for(size: Size, target: Rect, side: Side, fallback: f32) -> f32 {
    let share = size.along(side.axis()) / target.length(side.axis());
    if share > 0.0 && share < 1.0 {
        share.clamp(LEAST_SHARE, GREATEST_SHARE)
    } else {
        fallback
    }
}
