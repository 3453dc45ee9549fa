//! The sizes that elements want: first a width, and then the height at a width.

use super::TEXT_SLACK;
use crate::tree::{Element, Index};
use crate::{Align, Style, Vec2, vec2};

/// The tree's elements, being measured and arranged.
pub(super) struct Flex<'a>(pub(super) &'a mut [Element]);

impl Flex<'_> {
    /// The size that an element takes when it may be up to `room` wide.
    pub(super) fn fit(&mut self, index: Index, room: f32) -> Vec2 {
        let width = self.width_within(index, room);
        vec2(width, self.height(index, width))
    }

    /// The width that an element takes with all the room it wants.
    #[inline]
    pub(super) fn width(&mut self, index: Index) -> f32 {
        self.0[index]
            .natural_width
            .unwrap_or_else(|| self.measure_width(index))
    }

    /// Only what wraps gives up width to fit.
    pub(super) fn width_within(&mut self, index: Index, room: f32) -> f32 {
        let natural = self.width(index);
        let element = &self.0[index];
        match element.elastic && element.style.fixed(0).is_none() {
            true => element.style.limit(0, natural.min(room)),
            false => natural,
        }
    }

    /// The height that an element takes at a width.
    #[inline]
    pub(super) fn height(&mut self, index: Index, width: f32) -> f32 {
        let element = &self.0[index];
        match element.measured {
            Some(size) if !element.elastic || size.x == width => size.y,
            _ => self.measure_height(index, width),
        }
    }

    #[inline]
    pub(super) fn width_in_column(&mut self, child: Index, column: &Style, inner: f32) -> f32 {
        let style = &self.0[child].style;
        let room = inner - style.margin.sum().x;
        stretched(style, column, 0, room).unwrap_or_else(|| self.width_within(child, room))
    }

    #[inline]
    pub(super) fn height_in_column(&mut self, child: Index, column: &Style, inner: f32) -> f32 {
        let width = match self.0[child].elastic {
            true => self.width_in_column(child, column, inner),
            false => 0.0,
        };
        self.height(child, width)
    }

    #[inline]
    pub(super) fn height_in_row(
        &mut self,
        child: Index,
        row: &Style,
        width: f32,
        inner: f32,
    ) -> f32 {
        let style = &self.0[child].style;
        stretched(style, row, 1, inner - style.margin.sum().y)
            .unwrap_or_else(|| self.height(child, width))
    }

    /// Visits the children that are in the flow.
    #[inline]
    pub(super) fn for_each_child(&mut self, index: Index, mut visit: impl FnMut(&mut Self, Index)) {
        for position in 0..self.0[index].children.len() {
            let child = self.0[index].children[position];
            if self.0[child].style.in_flow() {
                visit(self, child);
            }
        }
    }

    fn measure_width(&mut self, index: Index) -> f32 {
        let element = &self.0[index];
        let style = element.style;
        let (has_flow, content) = (element.has_flow, element.content.x);
        let width = style.fixed(0).unwrap_or_else(|| {
            let inner = match has_flow {
                true => self.span(index, 0, Self::width),
                false => content,
            };
            inner + style.padding.sum().x
        });
        *self.0[index].natural_width.insert(style.limit(0, width))
    }

    fn measure_height(&mut self, index: Index, width: f32) -> f32 {
        let style = self.0[index].style;
        let height = style
            .fixed(1)
            .unwrap_or_else(|| self.content_height(index, width) + style.padding.sum().y);
        let height = style.limit(1, height);
        self.0[index].measured = Some(vec2(width, height));
        height
    }

    fn content_height(&mut self, index: Index, width: f32) -> f32 {
        let element = &self.0[index];
        let style = element.style;
        let inner = (width - style.padding.sum().x).max(0.0);
        match (element.has_flow, element.elastic) {
            (false, false) => element.content.y,
            (false, true) => element.texts[0].shaped.measure(inner + TEXT_SLACK).y,
            (true, false) => self.span(index, 1, |flex, child| flex.height(child, 0.0)),
            _ if style.wraps => self.wrapped_height(index, width) - style.padding.sum().y,
            _ if style.is_row => {
                self.share_line(index, vec2(inner, 0.0));
                self.span(index, 1, |flex, child| {
                    flex.height(child, flex.0[child].share.length)
                })
            }
            _ => self.span(index, 1, |flex, child| {
                flex.height_in_column(child, &style, inner)
            }),
        }
    }

    /// The room that children of these sizes need on an axis: end to end, or side by side.
    fn span(
        &mut self,
        index: Index,
        axis: usize,
        mut size: impl FnMut(&mut Self, Index) -> f32,
    ) -> f32 {
        let Style { is_row, gap, .. } = self.0[index].style;
        let (mut total, mut largest) = (-gap, 0.0_f32);
        self.for_each_child(index, |flex, child| {
            let outer = size(flex, child) + flex.0[child].style.margin.sum()[axis];
            total += outer + gap;
            largest = largest.max(outer);
        });
        if is_row == (axis == 0) {
            total
        } else {
            largest
        }
    }
}

/// The size across its parent's line of a child that stretches to `room`.
#[inline]
fn stretched(child: &Style, parent: &Style, axis: usize, room: f32) -> Option<f32> {
    let stretches = child.fixed(axis).is_none() && child.align_in(parent) == Align::Stretch;
    stretches.then(|| child.limit(axis, room))
}
