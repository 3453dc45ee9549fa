//! The layout pass: gives every element its rectangle, rearranging only what changed.

mod line;
mod measure;
mod style;
mod wrap;

pub(crate) use line::Share;
use measure::Flex;
pub(crate) use style::Placement;
pub use style::{Align, Justify, Side, Style};

use crate::rect::snap;
use crate::tree::{Hit, Index, Tree};
use crate::{Rect, Sense, Vec2, vec2};

/// Text may overrun its box by this much, since snapping can take up to a pixel from the box.
pub(crate) const TEXT_SLACK: f32 = 1.0;

/// Places the whole tree in the window, and lists it in paint order.
pub(crate) fn lay_out(tree: &mut Tree, window: Rect, scale: f32) {
    tree.order.clear();
    tree.hits.clear();
    for rank in 0..tree.roots.len() {
        let (_, root) = tree.roots[rank];
        let mut pass = Pass {
            tree,
            window,
            scale,
            rank,
        };
        let rect = pass.free_rect(root, window);
        pass.place(root, rect.min, rect.size(), window);
    }
}

struct Pass<'a> {
    tree: &'a mut Tree,
    window: Rect,
    scale: f32,
    rank: usize,
}

impl Pass<'_> {
    /// `origin` is not snapped, so that rounding never adds up along a row.
    fn place(&mut self, index: Index, origin: Vec2, size: Vec2, clip: Rect) {
        let origin = origin + self.tree.elements[index].effect.shift;
        let exact = Rect::from_min_size(origin, size);
        let pixels = exact.scale(self.scale).snapped();
        if self.tree.elements[index].pixels.size() != pixels.size() {
            self.tree.repaint(index);
        }
        self.tree.order.push(index);

        let element = &mut self.tree.elements[index];
        element.pixels = pixels;
        element.rect = pixels.unscale(self.scale);
        element.visible = element.rect.intersect(clip);
        element.clip = if element.style.clips {
            element.visible
        } else {
            clip
        };
        element.rank = self.rank;
        if element.sense.contains(Sense::BLOCK) && !element.visible.is_empty() {
            self.tree.hits.push(Hit {
                rect: element.visible,
                index,
            });
        }
        if element.stale || element.arranged != size {
            self.arrange(index, size);
        }

        let element = &self.tree.elements[index];
        let (clip, count) = (element.clip, element.children.len());
        let scroll = element.scroll.min(element.extent - size).max(Vec2::ZERO);
        let content = origin - (scroll * self.scale).map(snap) / self.scale;
        for position in 0..count {
            let index = self.tree.elements[index].children[position];
            let child = &self.tree.elements[index];
            if child.style.in_flow() {
                self.place(index, content + child.offset, child.size, clip);
            } else {
                let rect = self.free_rect(index, exact);
                self.place(index, rect.min, rect.size(), clip);
            }
        }
    }

    fn arrange(&mut self, index: Index, size: Vec2) {
        let elements = &mut self.tree.elements;
        let mut extent = Vec2::ZERO;
        if elements[index].has_flow {
            if elements[index].style.wraps {
                Flex(elements).arrange_wrapped(index, size);
            } else {
                Flex(elements).arrange_line(index, size);
            }
            let children = elements[index]
                .children
                .iter()
                .map(|&child| &elements[child]);
            for child in children.filter(|child| child.style.in_flow()) {
                let margin = vec2(child.style.margin.right, child.style.margin.bottom);
                extent = extent.max(child.offset + child.size + margin);
            }
        }
        let element = &mut elements[index];
        element.extent = extent + vec2(element.style.padding.right, element.style.padding.bottom);
        element.arranged = size;
        element.stale = false;
    }

    /// The rectangle of an element that is out of the flow, or is the root of a layer.
    fn free_rect(&mut self, index: Index, parent: Rect) -> Rect {
        let style = self.tree.elements[index].style;
        if let Some(rect) = style.known_rect(parent) {
            return rect;
        }
        let mut flex = Flex(&mut self.tree.elements);
        if let Placement::Flow | Placement::Pin = style.placement {
            let room = parent.inset(style.margin);
            return style.pinned(room, flex.fit(index, room.width()));
        }

        let (window, anchor) = (self.window, style.place);
        let size = flex.fit(index, window.width()).min(window.size());
        let axis = usize::from(style.placement != Placement::Right);
        let (before, after) = (anchor.min[axis] - size[axis], anchor.max[axis]);
        let fits_before = before >= window.min[axis];
        let fits_after = after + size[axis] <= window.max[axis];
        let goes_before = fits_before && (style.placement == Placement::Above || !fits_after);
        let mut origin = anchor.min;
        origin[axis] = if goes_before { before } else { after };
        Rect::from_min_size(origin.min(window.max - size).max(window.min), size)
    }
}

impl Style {
    /// The rectangle, if it follows from the parent's without measuring anything.
    #[inline]
    pub(crate) fn known_rect(&self, parent: Rect) -> Option<Rect> {
        let Rect { min, max } = self.place;
        match self.placement {
            Placement::At => Some(Rect::from_min_max(min, max.max(min))),
            Placement::Cover => {
                let room = parent.inset(self.margin);
                let on = |axis| self.limit(axis, self.fixed(axis).unwrap_or(room.size()[axis]));
                Some(self.pinned(room, vec2(on(0), on(1))))
            }
            _ => None,
        }
    }

    fn pinned(&self, room: Rect, size: Vec2) -> Rect {
        room.align(self.place.min, size).translate(self.place.max)
    }
}
