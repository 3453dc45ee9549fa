//! Turns a layout's shares into rectangles that honour each window's floor.

use crate::geometry::{Axis, FARTHEST, Rect, Size, bounded, snap};
use crate::layout::Layout;
use crate::metrics::Metrics;
use crate::pop_out::Placement;
use crate::tree::{Node, Split, Tabs};

/// What the host measures of one window.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct WindowSize {
    /// The smallest body in which it works.
    pub floor: Size,
    /// The width of its tab, padding included.
    pub tab_width: f32,
}

/// The rectangles of one tab group.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pane {
    /// The strip and the body together.
    pub rect: Rect,
    /// The header, which holds the tabs.
    pub strip: Rect,
    /// The room of the front window.
    pub body: Rect,
    /// The room for the boxes at the end of the strip. Only a floating window has it.
    pub close_box: Option<Rect>,
    /// The least size of `rect` that honours its windows' floors.
    pub floor: Size,
    popped_out: bool,
    folded: bool,
    first_tab: usize,
    tab_count: usize,
}

impl Pane {
    /// Whether this is a floating window.
    pub fn is_floating(&self) -> bool {
        self.close_box.is_some()
    }

    /// Whether it is in a window of the operating system. If so, its rectangles are in that
    /// window's coordinates, and it takes no part in drags and drops.
    pub fn is_popped_out(&self) -> bool {
        self.popped_out
    }

    /// Whether only its strip shows. Its rectangles are still those that it unfolds to.
    pub fn is_folded(&self) -> bool {
        self.folded
    }

    /// What it covers: `rect`, or the strip while it is folded.
    pub fn shown(&self) -> Rect {
        if self.folded { self.strip } else { self.rect }
    }
}

/// The gap between two children of a split.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Divider {
    /// The gap itself.
    pub rect: Rect,
    /// The direction in which it drags.
    pub axis: Axis,
    split: usize,
    before: usize,
}

/// One node of the tree. Parents stand before their children.
#[derive(Clone, Copy, Debug, Default)]
struct Slot {
    floor: Size,
    rect: Rect,
    /// The slot after this node's whole subtree: its next sibling, if it has one.
    next: usize,
}

/// A layout's rectangles in one area. Keep it and solve into it again: that allocates nothing.
#[derive(Clone, Debug, Default)]
pub struct Solution {
    pub(crate) area: Rect,
    pub(crate) metrics: Metrics,
    panes: Vec<Pane>,
    dividers: Vec<Divider>,
    tabs: Vec<Rect>,
    slots: Vec<Slot>,
}

impl Solution {
    /// Lays `layout` out in `area`, asking `measure` once about each window.
    ///
    /// A pane gets its share or its floor, whichever is more. Where the floors do not all fit they
    /// shrink in proportion. Floating windows are brought inside the area. None of this changes the
    /// layout, so it all comes back when the area grows again.
    pub fn solve(
        &mut self,
        layout: &Layout,
        area: Rect,
        metrics: &Metrics,
        mut measure: impl FnMut(&str) -> WindowSize,
    ) {
        self.metrics = metrics.checked();
        self.area = area.snapped(self.metrics.scale);
        self.panes.clear();
        self.dividers.clear();
        self.tabs.clear();
        self.slots.clear();
        if let Some(root) = &layout.root {
            self.measure_node(root, &mut measure);
            self.place_node(root, 0, self.area, &mut 0);
        }
        for float in &layout.floats {
            let floor = self.measure_pane(&float.tabs, true, &mut measure);
            let rect = match float.placement {
                Some(Placement { size, .. }) => {
                    let width = size.width.max(floor.width);
                    Rect::new(0.0, 0.0, width, size.height.max(floor.height))
                }
                None => {
                    let rect = float.rect.snapped(self.metrics.scale);
                    rect.kept_within(self.area, floor)
                }
            };
            let index = self.panes.len() - 1;
            self.panes[index].popped_out = float.placement.is_some();
            self.panes[index].folded = float.folded;
            self.place_pane(index, rect, self.metrics);
        }
    }

    /// Fits a popped-out pane to the size and scale that its system window has now.
    pub fn fit_popped_out(&mut self, pane: usize, size: Size, scale: f32) {
        if self.panes.get(pane).is_some_and(Pane::is_popped_out) {
            let metrics = Metrics {
                scale,
                ..self.metrics
            }
            .checked();
            let rect = Rect::new(0.0, 0.0, size.width, size.height);
            self.place_pane(pane, rect.snapped(metrics.scale), metrics);
        }
    }

    /// The area that was solved, on whole physical pixels.
    pub fn area(&self) -> Rect {
        self.area
    }

    /// The panes, in the order of [`Layout::for_each_pane`], which is the order to paint them in.
    pub fn panes(&self) -> &[Pane] {
        &self.panes
    }

    /// The dividers. With the docked panes, they tile the area.
    pub fn dividers(&self) -> &[Divider] {
        &self.dividers
    }

    /// The rectangles of a pane's tabs, in the order of its windows.
    pub fn tabs(&self, pane: &Pane) -> &[Rect] {
        let range = pane.first_tab..pane.first_tab + pane.tab_count;
        self.tabs.get(range).unwrap_or_default()
    }

    /// Changes the shares of `layout` so that `divider` starts at `position` along its axis, or as
    /// near as the floors of its two neighbours let it. `layout` is the one that was solved.
    pub fn move_divider(&self, layout: &mut Layout, divider: usize, position: f32) {
        let Some(&Divider {
            rect,
            axis,
            split: slot,
            before,
        }) = self.dividers.get(divider)
        else {
            return;
        };
        let root = layout.root.as_mut();
        let Some(split) = root.and_then(|root| root.split_at_mut(&mut { slot })) else {
            return;
        };
        let (first, second) = (self.slots[before], self.slots[self.slots[before].next]);
        let least = first.rect.start(axis) + first.floor.along(axis);
        let most = second.rect.end(axis) - second.floor.along(axis) - rect.length(axis);
        let wanted = bounded(snap(position, self.metrics.scale), least, most);
        let travel = wanted - rect.start(axis);
        let half_pixel = 0.5 / self.metrics.scale;
        if least > most || travel.abs() < half_pixel {
            return;
        }

        let length: f32 = self
            .children(slot)
            .map(|child| self.slots[child].rect.length(axis))
            .sum();
        let mut children = self.children(slot);
        let mut end = 0.0;
        split.set_ends(|_, stored| {
            let Some(child) = children.next() else {
                return stored;
            };
            end += self.slots[child].rect.length(axis);
            let shown = if child == before { end + travel } else { end };
            // A divider that a floor holds away from its share must not jump as this one moves.
            let agrees = (stored as f32 * length - shown).abs() <= half_pixel;
            if agrees {
                stored
            } else {
                f64::from(shown / length)
            }
        });
    }

    fn children(&self, slot: usize) -> impl Iterator<Item = usize> {
        let end = self.slots[slot].next;
        std::iter::successors(Some(slot + 1), move |&child| {
            Some(self.slots[child].next).filter(|&next| next < end)
        })
    }

    fn measure_node(&mut self, node: &Node, measure: &mut dyn FnMut(&str) -> WindowSize) -> Size {
        let slot = self.slots.len();
        self.slots.push(Slot::default());
        let floor = match node {
            Node::Tabs(tabs) => self.measure_pane(tabs, false, measure),
            Node::Split(split) => {
                let gaps = self.metrics.divider * (split.children.len() - 1) as f32;
                let (mut sum, mut most) = (Size::new(gaps, gaps), Size::default());
                for child in &split.children {
                    let floor = self.measure_node(&child.node, measure);
                    sum = Size::new(sum.width + floor.width, sum.height + floor.height);
                    most = Size::new(most.width.max(floor.width), most.height.max(floor.height));
                }
                match split.axis {
                    Axis::Horizontal => Size::new(sum.width, most.height),
                    Axis::Vertical => Size::new(most.width, sum.height),
                }
            }
        };
        self.slots[slot].floor = floor;
        self.slots[slot].next = self.slots.len();
        floor
    }

    /// Adds a pane that is not yet placed, and returns its floor.
    fn measure_pane(
        &mut self,
        tabs: &Tabs,
        floating: bool,
        measure: &mut dyn FnMut(&str) -> WindowSize,
    ) -> Size {
        let Metrics {
            scale,
            strip_height,
            close_box,
            ..
        } = self.metrics;
        let whole_pixels = |length| (bounded(length, 0.0, FARTHEST) * scale).ceil() / scale;
        let first_tab = self.tabs.len();
        let mut floor = Size::default();
        // A floating window keeps some blank strip too, since that is what moves it.
        let mut strip_width = if floating {
            close_box + strip_height
        } else {
            0.0
        };
        for window in &tabs.windows {
            let size = measure(window);
            floor.width = floor.width.max(whole_pixels(size.floor.width));
            floor.height = floor.height.max(whole_pixels(size.floor.height));
            let tab_width = whole_pixels(size.tab_width);
            strip_width += tab_width;
            self.tabs.push(Rect::new(0.0, 0.0, tab_width, 0.0));
        }
        let floor = Size::new(floor.width.max(strip_width), floor.height + strip_height);
        self.panes.push(Pane {
            rect: Rect::default(),
            strip: Rect::default(),
            body: Rect::default(),
            close_box: floating.then(Rect::default),
            floor,
            popped_out: false,
            folded: false,
            first_tab,
            tab_count: tabs.windows.len(),
        });
        floor
    }

    fn place_node(&mut self, node: &Node, slot: usize, rect: Rect, next_pane: &mut usize) {
        self.slots[slot].rect = rect;
        let Node::Split(split) = node else {
            self.place_pane(*next_pane, rect, self.metrics);
            *next_pane += 1;
            return;
        };
        let (axis, scale) = (split.axis, self.metrics.scale);
        let gaps = (split.children.len() - 1) as f32;
        // In an area too small even for the dividers, they give way.
        let fits = self.metrics.divider * gaps <= rect.length(axis);
        let gap = if fits { self.metrics.divider } else { 0.0 };
        let (per_share, per_floor) = self.rates(split, slot, rect.length(axis) - gap * gaps);

        let mut child_slot = slot + 1;
        let mut start = rect.start(axis);
        let mut exact_end = f64::from(start);
        for (index, child) in split.children.iter().enumerate() {
            let floor = self.slots[child_slot].floor.along(axis);
            exact_end += f64::from((child.share() * per_share).max(floor * per_floor));
            let is_last = index + 1 == split.children.len();
            // The bias keeps edges that all fall on half pixels from rounding different ways.
            let snapped = snap(exact_end as f32 + 0.01 / scale, scale);
            let end = if is_last {
                rect.end(axis)
            } else {
                snapped.max(start)
            };
            self.place_node(
                &child.node,
                child_slot,
                rect.with_span(axis, start, end),
                next_pane,
            );
            if !is_last {
                let rect = rect.with_span(axis, end, end + gap);
                self.dividers.push(Divider {
                    rect,
                    axis,
                    split: slot,
                    before: child_slot,
                });
            }
            start = end + gap;
            exact_end += f64::from(gap);
            child_slot = self.slots[child_slot].next;
        }
    }

    /// Two rates such that the children fill `length`, when each takes the greater of its share
    /// times the first and its floor times the second.
    fn rates(&self, split: &Split, slot: usize, length: f32) -> (f32, f32) {
        let floors = || {
            self.children(slot)
                .map(|child| self.slots[child].floor.along(split.axis))
        };
        let all_floors: f32 = floors().sum();
        if all_floors >= length {
            return (
                0.0,
                if all_floors > 0.0 {
                    length / all_floors
                } else {
                    0.0
                },
            );
        }
        // Holding a child at its floor leaves less for the rest, which may bring another to its own.
        let mut per_share = length;
        for _ in &split.children {
            let (mut free_length, mut free_shares) = (length, 0.0);
            for (child, floor) in split.children.iter().zip(floors()) {
                if child.share() * per_share < floor {
                    free_length -= floor;
                } else {
                    free_shares += child.share();
                }
            }
            if free_shares == 0.0 || free_length / free_shares >= per_share {
                break;
            }
            per_share = free_length / free_shares;
        }
        (per_share, 1.0)
    }

    fn place_pane(&mut self, index: usize, rect: Rect, metrics: Metrics) {
        let Metrics {
            scale,
            strip_height,
            close_box,
            ..
        } = metrics;
        let pane = &mut self.panes[index];
        pane.rect = rect;
        pane.strip = Rect {
            height: strip_height.min(rect.height),
            ..rect
        };
        pane.body = rect.with_span(Axis::Vertical, pane.strip.bottom(), rect.bottom());
        let mut room = rect.width;
        if let Some(close) = &mut pane.close_box {
            room = (room - close_box).max(0.0);
            *close = pane
                .strip
                .with_span(Axis::Horizontal, rect.x + room, rect.right());
        }

        let tabs = &mut self.tabs[pane.first_tab..][..pane.tab_count];
        let wanted: f32 = tabs.iter().map(|tab| tab.width).sum();
        let squeeze = if wanted > room { room / wanted } else { 1.0 };
        let mut end = rect.x;
        for tab in tabs {
            let start = snap(end, scale);
            end += tab.width * squeeze;
            *tab = pane
                .strip
                .with_span(Axis::Horizontal, start, snap(end, scale));
        }
    }
}
