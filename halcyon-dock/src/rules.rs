//! What the host says about its windows: which must exist, which are stored, where each opens.

use crate::drop::Destination;
use crate::geometry::{Rect, Side, Size};
use crate::layout::Layout;
use crate::spelling::ParseError;
use crate::tree::Node;

/// The size of a window that opens floating because nothing gives it a spot.
const UNPLACED_SIZE: Size = Size::new(360.0, 300.0);

/// Where a window opens when the layout does not hold it.
#[derive(Clone, Debug, PartialEq)]
pub struct Spot(Place);

#[derive(Clone, Debug, PartialEq)]
enum Place {
    Tab(String),
    Beside(String, Side, f32),
    Edge(Side, f32),
    Float(Size),
}

impl Spot {
    /// As the last tab of the pane that holds `neighbor`.
    pub fn tab(neighbor: &str) -> Self {
        Self(Place::Tab(neighbor.to_owned()))
    }

    /// On one side of the docked pane that holds `neighbor`, taking `share` of it.
    pub fn beside(neighbor: &str, side: Side, share: f32) -> Self {
        Self(Place::Beside(neighbor.to_owned(), side, share))
    }

    /// Along a whole edge, taking `share` of the area.
    pub fn edge(side: Side, share: f32) -> Self {
        Self(Place::Edge(side, share))
    }

    /// Floating in the middle of the area.
    pub fn float(width: f32, height: f32) -> Self {
        Self(Place::Float(Size::new(width, height)))
    }

    fn destination(&self, area: Rect) -> Destination<'_> {
        match self.0 {
            Place::Tab(ref neighbor) => Destination::Tab {
                neighbor,
                position: usize::MAX,
            },
            Place::Beside(ref neighbor, side, share) => Destination::Split {
                neighbor,
                side,
                share,
            },
            Place::Edge(side, share) => Destination::Edge { side, share },
            Place::Float(size) => Destination::Float(area.centered(size)),
        }
    }
}

/// A host's windows. Where a method takes a pattern, that is a window's name, or the start of a
/// family's names followed by `*`.
#[derive(Clone, Debug, Default)]
pub struct Rules {
    default: Layout,
    required: Vec<String>,
    transient: Vec<String>,
    spots: Vec<(String, Spot)>,
}

impl Rules {
    /// Rules whose default layout has this spelling.
    pub fn new(default_layout: &str) -> Result<Self, ParseError> {
        Ok(Self {
            default: default_layout.parse()?,
            ..Self::default()
        })
    }

    /// Names a window that cannot be closed, and without which a stored layout is refused.
    /// If the default layout lacks it, it joins that at the right edge.
    #[must_use]
    pub fn required(mut self, window: &str) -> Self {
        if !self.default.contains(window) {
            self.default.place(
                window,
                Destination::Edge {
                    side: Side::Right,
                    share: 0.5,
                },
            );
        }
        self.required.push(window.to_owned());
        self
    }

    /// Names windows that dock like any other but are never stored.
    #[must_use]
    pub fn transient(mut self, pattern: &str) -> Self {
        self.transient.push(pattern.to_owned());
        self
    }

    /// Adds a spot at which windows open. Spots are tried in the order given, until one's
    /// neighbour is there.
    #[must_use]
    pub fn spot(mut self, pattern: &str, spot: Spot) -> Self {
        self.spots.push((pattern.to_owned(), spot));
        self
    }

    /// The layout of a first launch, and of any whose stored spelling is refused.
    pub fn default_layout(&self) -> &Layout {
        &self.default
    }

    /// Whether `window` is left out of the stored spelling. A required window never is.
    pub fn is_transient(&self, window: &str) -> bool {
        self.can_close(window)
            && self
                .transient
                .iter()
                .any(|pattern| matches(pattern, window))
    }

    /// Whether a tab's Close row, a middle click and a close box act on `window`.
    pub fn can_close(&self, window: &str) -> bool {
        !self.required.iter().any(|required| required == window)
    }

    /// Reads a stored spelling. A blank one is the default layout. One that is malformed or lacks
    /// a required window is an error, for which the host shows [`Rules::default_layout`].
    pub fn read(&self, spelling: &str) -> Result<Layout, ParseError> {
        if spelling.trim().is_empty() {
            return Ok(self.default.clone());
        }
        let mut layout: Layout = spelling.parse()?;
        if let Some(missing) = self.required.iter().find(|window| !layout.contains(window)) {
            let message = format!("`{missing}` is missing");
            return Err(ParseError {
                offset: spelling.len(),
                message,
            });
        }
        layout.retain(|window| !self.is_transient(window));
        Ok(layout)
    }

    /// The spelling to store: `layout` without its transient windows.
    pub fn write(&self, layout: &Layout) -> String {
        let mut stored = layout.clone();
        stored.retain(|window| !self.is_transient(window));
        stored.to_string()
    }

    /// Adds `window` unless it is there, and returns whether it did.
    ///
    /// It takes the first of its own spots that works, else the place that the default layout
    /// gives it, else it floats in the middle of `area`.
    pub fn open(&self, layout: &mut Layout, window: &str, area: Rect) -> bool {
        if layout.contains(window) {
            return false;
        }
        let named = self
            .spots
            .iter()
            .filter(|(pattern, _)| matches(pattern, window));
        let named = named.map(|(_, spot)| spot.destination(area));
        let last = Destination::Float(area.centered(UNPLACED_SIZE));
        let mut destinations = named.chain(self.default_places(window)).chain([last]);
        destinations.any(|destination| layout.place(window, destination))
    }

    /// Takes `window` out unless it is required, and returns whether it did.
    pub fn close(&self, layout: &mut Layout, window: &str) -> bool {
        let closes = self.can_close(window) && layout.contains(window);
        if closes {
            layout.retain(|name| name != window);
        }
        closes
    }

    /// Ways to put `window` back where the default layout has it, the most faithful first.
    fn default_places(&self, window: &str) -> Vec<Destination<'_>> {
        let Some((_, tabs)) = self.default.pane_of(window) else {
            return Vec::new();
        };
        let position = tabs.position(window).unwrap_or_default();
        let mates = tabs.windows().iter();
        let mut places: Vec<_> = mates
            .map(|neighbor| Destination::Tab { neighbor, position })
            .collect();
        match (self.default.float_of(window), &self.default.root) {
            (Some(index), _) => places.push(Destination::Float(self.default.floats[index].rect)),
            (None, Some(root)) => docked_places(root, window, true, &mut places),
            (None, None) => {}
        }
        places
    }
}

/// Adds the places that the splits around `window` suggest, from the innermost outwards.
fn docked_places<'a>(
    node: &'a Node,
    window: &str,
    is_root: bool,
    places: &mut Vec<Destination<'a>>,
) {
    let Node::Split(split) = node else {
        if is_root {
            places.push(Destination::Edge {
                side: Side::Right,
                share: 0.5,
            });
        }
        return;
    };
    let children = &split.children;
    let Some(own) = children.iter().position(|child| child.node.holds(window)) else {
        return;
    };
    docked_places(&children[own].node, window, false, places);

    let share = children[own].share();
    let at_an_end = own == 0 || own + 1 == children.len();
    if !(is_root && at_an_end) {
        let mut siblings: Vec<usize> = (0..children.len()).filter(|&index| index != own).collect();
        siblings.sort_by_key(|index| index.abs_diff(own));
        for sibling in siblings {
            let side = Side::of(split.axis, own < sibling);
            let share = share / (share + children[sibling].share());
            children[sibling].node.find(&mut |tabs| {
                let neighbors = tabs.windows().iter();
                places.extend(neighbors.map(|neighbor| Destination::Split {
                    neighbor,
                    side,
                    share,
                }));
                false
            });
        }
    }
    if is_root || at_an_end {
        let side = Side::of(split.axis, own == 0);
        // An inner split's edge comes after its siblings, for when none of them is docked.
        places.push(Destination::Edge { side, share });
    }
}

fn matches(pattern: &str, window: &str) -> bool {
    match pattern.strip_suffix('*') {
        Some(prefix) => window.starts_with(prefix),
        None => pattern == window,
    }
}
