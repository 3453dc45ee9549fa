//! The docked tree: tab groups, splits and their shares.
//!
//! A tree is always in one normal form. No group is empty, a split has two or more children,
//! none of them a split of the same axis, and its shares add up to exactly one.

use crate::geometry::{Axis, Side, bounded};

/// Shares are counted in ten-thousandths, so that they spell in four decimals and add up exactly.
pub(crate) const WHOLE: u32 = 10_000;

/// One or more windows that share a pane.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tabs {
    pub(crate) windows: Vec<String>,
    pub(crate) front: usize,
}

impl Tabs {
    pub(crate) fn one(window: &str) -> Self {
        Self {
            windows: vec![window.to_owned()],
            front: 0,
        }
    }

    /// The windows in the order of their tabs. Never empty.
    pub fn windows(&self) -> &[String] {
        &self.windows
    }

    /// The window whose body shows.
    pub fn front(&self) -> &str {
        &self.windows[self.front]
    }

    /// The place of `window` among the tabs.
    pub fn position(&self, window: &str) -> Option<usize> {
        self.windows.iter().position(|name| name == window)
    }

    pub(crate) fn holds(&self, window: &str) -> bool {
        self.position(window).is_some()
    }

    /// Returns whether any window is left. A lost front tab gives way to the one after it.
    pub(crate) fn retain(&mut self, keep: &mut dyn FnMut(&str) -> bool) -> bool {
        let (front, mut index) = (self.front, 0);
        self.windows.retain(|window| {
            let kept = keep(window);
            self.front -= usize::from(!kept && index < front);
            index += 1;
            kept
        });
        self.front = self.front.min(self.windows.len().saturating_sub(1));
        !self.windows.is_empty()
    }
}

/// A part of the docked tree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Node {
    /// A pane.
    Tabs(Tabs),
    /// Columns or rows.
    Split(Split),
}

/// Two or more nodes side by side, each with a share of the length.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Split {
    pub(crate) axis: Axis,
    pub(crate) children: Vec<Child>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Child {
    pub(crate) parts: u32,
    pub(crate) node: Node,
}

impl Child {
    pub(crate) fn share(&self) -> f32 {
        self.parts as f32 / WHOLE as f32
    }
}

impl Split {
    /// The direction in which the children follow one another.
    pub fn axis(&self) -> Axis {
        self.axis
    }

    /// Each child with its share. The shares add up to one.
    pub fn children(&self) -> impl ExactSizeIterator<Item = (f32, &Node)> {
        self.children
            .iter()
            .map(|child| (child.share(), &child.node))
    }

    /// Sets the shares from where each child ends, as a fraction of the whole length.
    /// `end_of` is given the child's index and its present end.
    pub(crate) fn set_ends(&mut self, mut end_of: impl FnMut(usize, f64) -> f64) {
        let count = self.children.len();
        let (mut old_end, mut start) = (0, 0);
        for (index, child) in self.children.iter_mut().enumerate() {
            old_end += child.parts;
            let wanted = end_of(index, f64::from(old_end) / f64::from(WHOLE));
            let followers = (count - 1 - index) as u32;
            let end = match followers {
                0 => WHOLE,
                _ => {
                    ((wanted * f64::from(WHOLE)).round() as u32).clamp(start + 1, WHOLE - followers)
                }
            };
            child.parts = end - start;
            start = end;
        }
    }
}

impl Node {
    /// The normal form of `children` along `axis`, each with a positive weight.
    pub(crate) fn join(axis: Axis, children: Vec<(f64, Node)>) -> Option<Node> {
        if children.len() < 2 {
            return children.into_iter().next().map(|(_, node)| node);
        }
        let mut flat = Vec::new();
        for (weight, node) in children {
            match node {
                Node::Split(inner) if inner.axis == axis => {
                    for child in inner.children {
                        let share = f64::from(child.parts) / f64::from(WHOLE);
                        flat.push((weight * share, child.node));
                    }
                }
                node => flat.push((weight, node)),
            }
        }
        let (weights, nodes): (Vec<f64>, Vec<Node>) = flat.into_iter().unzip();
        let children = nodes
            .into_iter()
            .map(|node| Child { parts: 0, node })
            .collect();
        let mut split = Split { axis, children };
        let (total, mut end) = (weights.iter().sum::<f64>(), 0.0);
        split.set_ends(|index, _| {
            end += weights[index];
            end / total
        });
        Some(Node::Split(split))
    }

    /// How many splits enclose the deepest pane.
    pub(crate) fn depth(&self) -> usize {
        let depths = self.children().iter().map(|child| child.node.depth() + 1);
        depths.max().unwrap_or(0)
    }

    pub(crate) fn children(&self) -> &[Child] {
        match self {
            Node::Tabs(_) => &[],
            Node::Split(split) => &split.children,
        }
    }

    /// The first pane, in reading order, that `wanted` accepts.
    pub(crate) fn find<'a>(&'a self, wanted: &mut dyn FnMut(&'a Tabs) -> bool) -> Option<&'a Tabs> {
        match self {
            Node::Tabs(tabs) => wanted(tabs).then_some(tabs),
            Node::Split(split) => split
                .children
                .iter()
                .find_map(|child| child.node.find(wanted)),
        }
    }

    pub(crate) fn holds(&self, window: &str) -> bool {
        self.find(&mut |tabs| tabs.holds(window)).is_some()
    }

    pub(crate) fn tabs_of_mut(&mut self, window: &str) -> Option<&mut Tabs> {
        match self {
            Node::Tabs(tabs) => tabs.holds(window).then_some(tabs),
            Node::Split(split) => {
                let mut children = split.children.iter_mut();
                children.find_map(|child| child.node.tabs_of_mut(window))
            }
        }
    }

    /// The split that stands `skip` nodes on from this one, parents before their children.
    pub(crate) fn split_at_mut(&mut self, skip: &mut usize) -> Option<&mut Split> {
        let here = *skip == 0;
        *skip = skip.wrapping_sub(1);
        let Node::Split(split) = self else {
            return None;
        };
        if here {
            return Some(split);
        }
        let mut children = split.children.iter_mut();
        children.find_map(|child| child.node.split_at_mut(skip))
    }

    /// This tree without the windows that `keep` refuses.
    pub(crate) fn retain(self, keep: &mut dyn FnMut(&str) -> bool) -> Option<Node> {
        let split = match self {
            Node::Tabs(mut tabs) => return tabs.retain(keep).then_some(Node::Tabs(tabs)),
            Node::Split(split) => split,
        };
        // A lost child's share goes to its larger neighbour, so the other dividers stand still.
        let mut kept: Vec<(f64, Node)> = Vec::new();
        let mut freed = 0.0;
        for child in split.children {
            let mut weight = f64::from(child.parts);
            let Some(node) = child.node.retain(keep) else {
                freed += weight;
                continue;
            };
            match kept.last_mut() {
                Some((before, _)) if *before >= weight => *before += freed,
                _ => weight += freed,
            }
            freed = 0.0;
            kept.push((weight, node));
        }
        if let Some((last, _)) = kept.last_mut() {
            *last += freed;
        }
        Node::join(split.axis, kept)
    }

    /// This tree with a new pane along the whole of `side`.
    pub(crate) fn with_edge(self, window: &str, side: Side, share: f32) -> Node {
        let share = f64::from(bounded(share, 0.01, 0.99));
        let mut children = match self {
            Node::Split(split) if split.axis == side.axis() => split.into_weighted(),
            node => vec![(1.0, node)],
        };
        // The largest child makes room alone if it can, so that side columns keep their widths.
        let weights = children.iter_mut().map(|(weight, _)| weight);
        match weights.max_by(|a, b| a.total_cmp(b)) {
            Some(largest) if *largest >= 2.0 * share => *largest -= share,
            _ => children
                .iter_mut()
                .for_each(|(weight, _)| *weight *= 1.0 - share),
        }
        let place = if side.is_leading() { 0 } else { children.len() };
        children.insert(place, (share, Node::Tabs(Tabs::one(window))));
        Node::join(side.axis(), children).expect("the new pane is a child")
    }

    /// This tree with the pane of `neighbor` split to hold `window` on `side`.
    pub(crate) fn with_split(self, window: &str, neighbor: &str, side: Side, share: f32) -> Node {
        match self {
            node if !node.holds(neighbor) => node,
            Node::Tabs(_) => self.with_edge(window, side, share),
            Node::Split(split) => {
                let axis = split.axis;
                let children = split
                    .into_weighted()
                    .into_iter()
                    .map(|(weight, node)| (weight, node.with_split(window, neighbor, side, share)));
                Node::join(axis, children.collect()).expect("a split has children")
            }
        }
    }
}

impl Split {
    fn into_weighted(self) -> Vec<(f64, Node)> {
        let weighted = |child: Child| (f64::from(child.parts) / f64::from(WHOLE), child.node);
        self.children.into_iter().map(weighted).collect()
    }
}
