//! Flexbox for a row or column that does not wrap, which is nearly every container.
//!
//! taffy allocates for each container, and dragging a divider rearranges every row of a pane in
//! each frame. A test holds this to taffy's answer on random trees.

use super::measure::Flex;
use crate::tree::Index;
use crate::{Justify, Style, Vec2};

impl Flex<'_> {
    /// Gives each child in the flow its offset and size.
    pub(super) fn arrange_line(&mut self, index: Index, size: Vec2) {
        let parent = self.0[index].style;
        let (main, cross) = if parent.is_row { (0, 1) } else { (1, 0) };
        let inner = (size - parent.padding.sum()).max(Vec2::ZERO);
        let (spare, count) = self.share_line(index, inner);
        let (lead, between) = match parent.justify {
            Justify::Start => (0.0, 0.0),
            Justify::Center => (spare / 2.0, 0.0),
            Justify::End => (spare, 0.0),
            Justify::SpaceBetween => (0.0, spare / f32::max(count - 1.0, 1.0)),
        };

        let mut cursor = parent.padding.top_left();
        cursor[main] += lead;
        self.for_each_child(index, |flex, child| {
            let length = flex.0[child].share.length;
            let breadth = match parent.is_row {
                true => flex.height_in_row(child, &parent, length, inner.y),
                false => flex.width_in_column(child, &parent, inner.x),
            };
            let child = &mut flex.0[child];
            (child.size[main], child.size[cross]) = (length, breadth);
            let style = &child.style;
            let outer = child.size + style.margin.sum();
            child.offset = cursor + style.margin.top_left();
            child.offset[cross] += (inner - outer)[cross] * style.align_in(&parent).fraction();
            cursor[main] += outer[main] + parent.gap + between;
        });
    }

    /// Gives each child its [`Share`] of a line. Returns the room left, and how many children there are.
    pub(super) fn share_line(&mut self, index: Index, inner: Vec2) -> (f32, f32) {
        let parent = self.0[index].style;
        let main = usize::from(!parent.is_row);
        let mut room = inner[main] + parent.gap;
        let (mut wanted, mut count) = (0.0, 0.0);
        let (mut any_grows, mut any_shrinks) = (false, false);
        self.for_each_child(index, |flex, child| {
            let base = flex.base(child, &parent, inner.x);
            let child = &mut flex.0[child];
            child.share.base = base;
            child.share.length = child.style.limit(main, base);
            wanted += child.share.length;
            room -= child.style.margin.sum()[main] + parent.gap;
            any_grows |= child.style.grow > 0.0;
            any_shrinks |= child.style.shrinks && parent.is_row;
            count += 1.0;
        });
        if (wanted < room && any_grows) || (wanted > room && any_shrinks) {
            wanted = self.flex(index, main, room, wanted < room);
        }
        ((room - wanted).max(0.0), count)
    }

    /// A child's length before it grows or shrinks.
    #[inline]
    fn base(&mut self, child: Index, parent: &Style, inner_width: f32) -> f32 {
        let style = &self.0[child].style;
        match (style.grow > 0.0, parent.is_row) {
            (true, is_row) => style.padding.sum()[usize::from(!is_row)],
            (false, true) => self.width(child),
            (false, false) => self.height_in_column(child, parent, inner_width),
        }
    }

    /// Grows or shrinks the children to fill `room`, and returns their total length.
    ///
    /// Those that run into a limit stop there, and the rest share again.
    fn flex(&mut self, index: Index, main: usize, room: f32, grows: bool) -> f32 {
        let (mut free, mut weights) = (room, 0.0);
        self.for_each_child(index, |flex, child| {
            let child = &mut flex.0[child];
            let (style, share) = (&child.style, &mut child.share);
            share.weight = match (grows, style.shrinks) {
                (true, _) => style.grow,
                (false, true) => share.base - style.padding.sum()[main],
                (false, false) => 0.0,
            };
            weights += share.weight;
            free -= share.taken();
        });

        let first_free = free;
        loop {
            // Weights that sum to less than one take only that fraction of the room.
            if grows && weights < 1.0 {
                free = free.min(first_free * weights);
            }
            let (mut total, mut excess) = (0.0, 0.0);
            let unit = free / weights;
            self.for_each_child(index, |flex, child| {
                let child = &mut flex.0[child];
                let share = &mut child.share;
                if share.weight > 0.0 {
                    share.length = child.style.limit(main, share.target(unit));
                    excess += share.length - share.target(unit);
                }
                total += share.length;
            });
            if excess == 0.0 || !excess.is_finite() {
                return total;
            }
            (free, weights) = (room, 0.0);
            self.for_each_child(index, |flex, child| {
                let share = &mut flex.0[child].share;
                let past = share.length - share.target(unit);
                if past != 0.0 && past.signum() == excess.signum() {
                    share.weight = 0.0;
                }
                weights += share.weight;
                free -= share.taken();
            });
        }
    }
}

/// A child's part of its parent's line, while that is worked out.
#[derive(Clone, Copy, Default)]
pub(crate) struct Share {
    pub(super) length: f32,
    base: f32,
    /// Zero once the length is settled.
    weight: f32,
}

impl Share {
    fn taken(self) -> f32 {
        if self.weight > 0.0 {
            self.base
        } else {
            self.length
        }
    }

    fn target(self, unit: f32) -> f32 {
        self.base + unit * self.weight
    }
}
