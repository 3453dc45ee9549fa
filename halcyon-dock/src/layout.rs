//! The whole arrangement, docked and floating, and the edits that keep each window in it once.

use crate::drop::Destination;
use crate::geometry::Rect;
use crate::pop_out::Placement;
use crate::tree::{Node, Tabs};

/// How deep splits may nest. A deeper spelling is refused, and so is a drop that would pass it.
pub const MAX_DEPTH: usize = 32;

/// How many windows a layout may hold.
pub const MAX_WINDOWS: usize = 1024;

/// A floating window.
#[derive(Clone, Debug, PartialEq)]
pub struct Float {
    pub(crate) rect: Rect,
    pub(crate) tabs: Tabs,
    pub(crate) placement: Option<Placement>,
    pub(crate) folded: bool,
}

impl Float {
    pub(crate) fn new(rect: Rect, tabs: Tabs) -> Self {
        Self {
            rect: stored(rect),
            tabs,
            placement: None,
            folded: false,
        }
    }

    /// Where the user left it, in whole logical pixels. The solver keeps it within the area.
    pub fn rect(&self) -> Rect {
        self.rect
    }

    /// Where it stands on the desktop, while it is popped out.
    pub fn placement(&self) -> Option<Placement> {
        self.placement
    }

    /// Its windows.
    pub fn tabs(&self) -> &Tabs {
        &self.tabs
    }
}

fn stored(rect: Rect) -> Rect {
    let rect = rect.snapped(1.0);
    Rect::new(rect.x, rect.y, rect.width.max(1.0), rect.height.max(1.0))
}

/// An arrangement of windows, each named by a string and present once.
///
/// It holds shares rather than rectangles, so it fits an area of any size. It prints (`Display`)
/// and parses (`FromStr`) as one line, such as `h[0.2:files,0.8:a+b!1];560,220,340,300:search`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layout {
    pub(crate) root: Option<Node>,
    pub(crate) floats: Vec<Float>,
}

impl Layout {
    /// The docked tree, unless every window floats.
    pub fn root(&self) -> Option<&Node> {
        self.root.as_ref()
    }

    /// The floating windows, back to front.
    pub fn floats(&self) -> &[Float] {
        &self.floats
    }

    /// Calls `visit` with each pane: the docked ones in reading order, then the floating ones
    /// back to front. A pane's place in this order is its index, in a `Solution` too.
    pub fn for_each_pane<'a>(&'a self, mut visit: impl FnMut(&'a Tabs)) {
        self.find(|tabs| {
            visit(tabs);
            false
        });
    }

    /// The tabs of the pane at `index`.
    pub fn pane(&self, index: usize) -> Option<&Tabs> {
        let mut indices = 0..;
        self.find(|_| indices.next() == Some(index))
    }

    /// The index of the pane that holds `window`, and its tabs.
    pub fn pane_of(&self, window: &str) -> Option<(usize, &Tabs)> {
        let mut seen = 0;
        let tabs = self.find(|tabs| {
            seen += 1;
            tabs.holds(window)
        })?;
        Some((seen - 1, tabs))
    }

    /// Every window, pane by pane.
    pub fn windows(&self) -> Vec<&str> {
        let mut windows = Vec::new();
        self.for_each_pane(|tabs| windows.extend(tabs.windows.iter().map(String::as_str)));
        windows
    }

    /// Whether `window` is anywhere in the layout.
    pub fn contains(&self, window: &str) -> bool {
        self.pane_of(window).is_some()
    }

    /// Whether `window` is the front tab of its pane, and so shows.
    pub fn is_front(&self, window: &str) -> bool {
        self.find(|tabs| tabs.front() == window).is_some()
    }

    /// Whether `window` is in a floating window.
    pub fn is_floating(&self, window: &str) -> bool {
        self.float_of(window).is_some()
    }

    /// Makes `window` its pane's front tab, and raises the pane if it floats.
    /// Returns whether that changed anything.
    pub fn focus(&mut self, window: &str) -> bool {
        let mut changed = false;
        if let Some(tabs) = self.tabs_of_mut(window)
            && let Some(position) = tabs.position(window)
        {
            changed = tabs.front != position;
            tabs.front = position;
        }
        if let Some(index) = self.float_of(window) {
            changed |= index + 1 != self.floats.len();
            self.floats[index..].rotate_left(1);
        }
        changed
    }

    /// Moves the tab of `window` to `position` in its own strip. The same window stays in front.
    pub fn reorder(&mut self, window: &str, position: usize) {
        let Some(tabs) = self.tabs_of_mut(window) else {
            return;
        };
        let Some(from) = tabs.position(window) else {
            return;
        };
        let to = position.min(tabs.windows.len() - 1);
        let name = tabs.windows.remove(from);
        tabs.windows.insert(to, name);
        tabs.front = if tabs.front == from {
            to
        } else {
            let without = tabs.front - usize::from(from < tabs.front);
            without + usize::from(to <= without)
        };
    }

    /// Moves and sizes the floating window that holds `window`.
    pub fn set_float_rect(&mut self, window: &str, rect: Rect) {
        if let Some(index) = self.float_of(window) {
            self.floats[index].rect = stored(rect);
        }
    }

    /// Folds the floating window that holds `window` to its strip, or unfolds it. A fold is not
    /// spelled, and ends when a tab joins or the window pops out.
    pub fn fold(&mut self, window: &str, folded: bool) {
        if let Some(index) = self.float_of(window) {
            let float = &mut self.floats[index];
            float.folded = folded && float.placement.is_none();
        }
    }

    /// Takes out every window that `keep` refuses. Panes left empty go, and their room goes to
    /// a neighbour.
    pub fn retain(&mut self, mut keep: impl FnMut(&str) -> bool) {
        self.root = self.root.take().and_then(|root| root.retain(&mut keep));
        self.floats.retain_mut(|float| float.tabs.retain(&mut keep));
    }

    /// Puts `window` at `destination`, in front, taking it from wherever it was.
    ///
    /// Returns false, and changes nothing, if the name is empty, if the destination's neighbour is
    /// missing or is the window itself, if a floating window would be split, or if the result
    /// would pass [`MAX_DEPTH`] or [`MAX_WINDOWS`].
    pub fn place(&mut self, window: &str, destination: Destination<'_>) -> bool {
        let mut next = self.clone();
        next.retain(|name| name != window);
        let placed = !window.is_empty()
            && next.windows().len() < MAX_WINDOWS
            && next.insert(window, destination).is_some()
            && next.depth() <= MAX_DEPTH;
        if placed {
            next.focus(window);
            next.fold(window, false);
            *self = next;
        }
        placed
    }

    fn insert(&mut self, window: &str, destination: Destination<'_>) -> Option<()> {
        match destination {
            Destination::Tab { neighbor, position } => {
                let tabs = self.tabs_of_mut(neighbor)?;
                tabs.windows
                    .insert(position.min(tabs.windows.len()), window.to_owned());
            }
            Destination::Split {
                neighbor,
                side,
                share,
            } => {
                let root = self.root.take_if(|root| root.holds(neighbor))?;
                self.root = Some(root.with_split(window, neighbor, side, share));
            }
            Destination::Edge { side, share } => {
                self.root = Some(match self.root.take() {
                    Some(root) => root.with_edge(window, side, share),
                    None => Node::Tabs(Tabs::one(window)),
                });
            }
            Destination::Float(rect) => self.floats.push(Float::new(rect, Tabs::one(window))),
        }
        Some(())
    }

    pub(crate) fn depth(&self) -> usize {
        self.root.as_ref().map_or(0, Node::depth)
    }

    pub(crate) fn float_of(&self, window: &str) -> Option<usize> {
        self.floats
            .iter()
            .position(|float| float.tabs.holds(window))
    }

    fn find<'a>(&'a self, mut wanted: impl FnMut(&'a Tabs) -> bool) -> Option<&'a Tabs> {
        let docked = self.root.as_ref().and_then(|root| root.find(&mut wanted));
        let mut floating = self.floats.iter().map(|float| &float.tabs);
        docked.or_else(|| floating.find(|tabs| wanted(tabs)))
    }

    fn tabs_of_mut(&mut self, window: &str) -> Option<&mut Tabs> {
        match self.float_of(window) {
            Some(index) => Some(&mut self.floats[index].tabs),
            None => self.root.as_mut()?.tabs_of_mut(window),
        }
    }
}
