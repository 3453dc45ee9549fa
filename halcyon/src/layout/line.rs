//! A shortcut past taffy for the commonest container: one line in which everything fits.
//!
//! Dragging a divider rearranges every row of a pane each frame, and taffy allocates for each.
//! A test holds this to taffy's answer on random lines.

use super::flex::Flex;
use crate::tree::Index;
use crate::{Align, Justify, Vec2};

impl Flex<'_> {
    /// Arranges the children, unless something wraps, shrinks or grows into a limit.
    pub(super) fn arrange_line(&mut self, index: Index, size: Vec2) -> bool {
        if self.0[index].elastic {
            return false;
        }
        let children = std::mem::take(&mut self.0[index].children);
        let arranged = self.try_line(index, &children, size).is_some();
        self.0[index].children = children;
        arranged
    }

    fn try_line(&mut self, index: Index, children: &[Index], size: Vec2) -> Option<()> {
        let parent = self.0[index].style;
        let (main, cross) = if parent.is_row { (0, 1) } else { (1, 0) };
        let inner = (size - parent.padding.sum()).max(Vec2::ZERO);

        let mut spare = inner[main] + parent.gap;
        let (mut weights, mut count, mut shrinkable) = (0.0, 0.0, false);
        for &child in children {
            let style = &self.0[child].style;
            if !style.in_flow() {
                continue;
            }
            let margin = style.margin.sum();
            let given = |axis| style.fixed(axis).map(|size| style.limit(axis, size));
            let along = match style.grow {
                0.0 => given(main),
                _ => Some(style.padding.sum()[main]),
            };
            let across = given(cross).or_else(|| {
                let stretches = style.align_in(&parent) == Align::Stretch;
                stretches.then(|| style.limit(cross, inner[cross] - margin[cross]))
            });
            weights += style.grow;
            shrinkable |= style.shrinks && parent.is_row;
            count += 1.0;

            let mut size = Vec2::ZERO;
            size[main] = along.unwrap_or_else(|| self.natural(child)[main]);
            size[cross] = across.unwrap_or_else(|| self.natural(child)[cross]);
            self.0[child].size = size;
            spare -= size[main] + margin[main] + parent.gap;
        }
        if spare < 0.0 && shrinkable {
            return None;
        }

        // Weights that sum to less than one take only that fraction of the room.
        let share = spare.max(0.0) / f32::max(weights, 1.0);
        let left_over = spare.max(0.0) - share * weights;
        let (lead, between) = match parent.justify {
            Justify::Start => (0.0, 0.0),
            Justify::Center => (left_over / 2.0, 0.0),
            Justify::End => (left_over, 0.0),
            Justify::SpaceBetween => (0.0, left_over / f32::max(count - 1.0, 1.0)),
        };

        let mut cursor = parent.padding.top_left();
        cursor[main] += lead;
        for &child in children {
            let child = &mut self.0[child];
            let style = &child.style;
            if !style.in_flow() {
                continue;
            }
            if style.grow > 0.0 {
                let grown = child.size[main] + share * style.grow;
                if style.limit(main, grown) != grown {
                    return None;
                }
                child.size[main] = grown;
            }
            let outer = child.size + style.margin.sum();
            child.offset = cursor + style.margin.top_left();
            child.offset[cross] += (inner - outer)[cross] * style.align_in(&parent).fraction();
            cursor[main] += outer[main] + parent.gap + between;
        }
        Some(())
    }
}
