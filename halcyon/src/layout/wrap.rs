//! Flexbox by taffy, run over our own elements.
//!
//! taffy sizes containers and places one level of children at a time; it never recurses to place.

use glam::{Vec2, vec2};
use taffy::{
    AlignContent, AlignItems, AvailableSpace, BoxGenerationMode, CoreStyle, Dimension,
    FlexDirection, FlexWrap, FlexboxContainerStyle, FlexboxItemStyle, Layout,
    LayoutFlexboxContainer, LayoutInput, LayoutOutput, LayoutPartialTree, LengthPercentage,
    LengthPercentageAuto, NodeId, RunMode, Size, SizingMode, TraversePartialTree,
};

use super::style::LONGEST;
use crate::tree::{Element, Index};
use crate::{Align, Edges, Justify, Style};

/// The tree's elements, as taffy sees them.
pub(super) struct Flex<'a>(pub(super) &'a mut [Element]);

impl Flex<'_> {
    /// Gives each child in the flow its offset and size.
    pub(super) fn arrange(&mut self, index: Index, size: Vec2) {
        let mut input = input(RunMode::PerformLayout, AvailableSpace::Definite(size.x));
        input.known_dimensions = to_size(size).map(Some);
        input.available_space = to_size(size).map(AvailableSpace::Definite);
        taffy::compute_flexbox_layout(self, index.into(), input);
    }

    /// The size that an element takes when it may be up to `room` wide.
    pub(super) fn fit(&mut self, index: Index, room: f32) -> Vec2 {
        let natural = self.natural(index);
        if !self.0[index].elastic {
            return natural;
        }
        let mut input = input(RunMode::ComputeSize, AvailableSpace::Definite(room));
        let style = &self.0[index].style;
        let width = style.fixed(0).unwrap_or(natural.x.min(room));
        input.known_dimensions.width = Some(style.limit(0, width));
        self.measure(index, input)
    }

    /// The size that an element takes with all the room it wants.
    #[inline]
    pub(super) fn natural(&mut self, index: Index) -> Vec2 {
        self.0[index]
            .natural
            .unwrap_or_else(|| self.measure_natural(index))
    }

    fn measure_natural(&mut self, index: Index) -> Vec2 {
        let element = &self.0[index];
        let style = element.style;
        let wanted = if element.has_flow {
            let input = input(RunMode::ComputeSize, AvailableSpace::MaxContent);
            to_vector(taffy::compute_flexbox_layout(self, index.into(), input).size)
        } else {
            element.content + style.padding.sum()
        };
        let on = |axis| style.limit(axis, style.fixed(axis).unwrap_or(wanted[axis]));
        *self.0[index].natural.insert(vec2(on(0), on(1)))
    }

    fn measure(&mut self, index: Index, mut input: LayoutInput) -> Vec2 {
        let style = &self.0[index].style;
        let fixed = |axis| style.fixed(axis).map(|size| style.limit(axis, size));
        let known = &mut input.known_dimensions;
        known.width = known.width.or(fixed(0));
        known.height = known.height.or(fixed(1));
        let known = *known;
        if let (Some(width), Some(height)) = (known.width, known.height) {
            return vec2(width, height);
        }
        let size = match &self.0[index] {
            element if !element.elastic => self.natural(index),
            element if !element.has_flow => measure_paragraph(element, &input),
            _ => self.measure_elastic(index, input),
        };
        vec2(
            known.width.unwrap_or(size.x),
            known.height.unwrap_or(size.y),
        )
    }

    fn measure_elastic(&mut self, index: Index, input: LayoutInput) -> Vec2 {
        if let Some(output) = self.0[index].cache.get_or_insert_default().get(&input) {
            return to_vector(output.size);
        }
        let output = taffy::compute_flexbox_layout(self, index.into(), input);
        let size = to_vector(output.size);
        self.0[index]
            .cache
            .get_or_insert_default()
            .store(&input, output);
        size
    }

    fn view(&self, node: NodeId) -> View<'_> {
        let element = &self.0[usize::from(node)];
        View {
            style: &element.style,
            parent: &self.0[element.parent.unwrap_or(node.into())].style,
        }
    }
}

fn measure_paragraph(element: &Element, input: &LayoutInput) -> Vec2 {
    let (style, text) = (&element.style, &element.texts[0].shaped);
    let padding = style.padding.sum();
    let widest = element.content.x + padding.x;
    let width = input.known_dimensions.width.unwrap_or_else(|| {
        let width = match input.available_space.width {
            AvailableSpace::Definite(room) => widest.min(room),
            AvailableSpace::MinContent => text.min_width() + padding.x,
            AvailableSpace::MaxContent => widest,
        };
        style.limit(0, width)
    });
    let height = text.measure(width - padding.x + super::TEXT_SLACK).y + padding.y;
    vec2(width, style.limit(1, height))
}

fn input(run_mode: RunMode, width: AvailableSpace) -> LayoutInput {
    LayoutInput {
        run_mode,
        sizing_mode: SizingMode::InherentSize,
        known_dimensions_are_definite: Size {
            width: true,
            height: true,
        },
        available_space: Size {
            width,
            height: AvailableSpace::MaxContent,
        },
        ..LayoutInput::HIDDEN
    }
}

fn to_size(vector: Vec2) -> Size<f32> {
    Size {
        width: vector.x,
        height: vector.y,
    }
}

fn to_vector(size: Size<f32>) -> Vec2 {
    vec2(size.width, size.height)
}

fn to_sides<T>(edges: Edges, length: fn(f32) -> T) -> taffy::Rect<T> {
    taffy::Rect {
        left: length(edges.left),
        right: length(edges.right),
        top: length(edges.top),
        bottom: length(edges.bottom),
    }
}

impl TraversePartialTree for Flex<'_> {
    type ChildIter<'a>
        = std::iter::Map<std::slice::Iter<'a, Index>, fn(&Index) -> NodeId>
    where
        Self: 'a;

    fn child_ids(&self, parent: NodeId) -> Self::ChildIter<'_> {
        self.0[usize::from(parent)]
            .children
            .iter()
            .map(|&child| child.into())
    }

    fn child_count(&self, parent: NodeId) -> usize {
        self.0[usize::from(parent)].children.len()
    }

    fn get_child_id(&self, parent: NodeId, position: usize) -> NodeId {
        self.0[usize::from(parent)].children[position].into()
    }
}

impl LayoutPartialTree for Flex<'_> {
    type CoreContainerStyle<'a>
        = View<'a>
    where
        Self: 'a;
    type CustomIdent = String;

    fn get_core_container_style(&self, node: NodeId) -> View<'_> {
        self.view(node)
    }

    fn set_unrounded_layout(&mut self, node: NodeId, layout: &Layout) {
        let element = &mut self.0[usize::from(node)];
        element.offset = vec2(layout.location.x, layout.location.y);
        element.size = to_vector(layout.size);
    }

    fn compute_child_layout(&mut self, node: NodeId, mut input: LayoutInput) -> LayoutOutput {
        if !self.0[usize::from(node)].style.in_flow() {
            return LayoutOutput::HIDDEN;
        }
        input.run_mode = RunMode::ComputeSize;
        input.sizing_mode = SizingMode::InherentSize;
        let padding = self.0[usize::from(node)].style.padding.sum();
        LayoutOutput::from_outer_size(to_size(self.measure(node.into(), input).max(padding)))
    }
}

impl LayoutFlexboxContainer for Flex<'_> {
    type FlexboxContainerStyle<'a>
        = View<'a>
    where
        Self: 'a;
    type FlexboxItemStyle<'a>
        = View<'a>
    where
        Self: 'a;

    fn get_flexbox_container_style(&self, node: NodeId) -> View<'_> {
        self.view(node)
    }

    fn get_flexbox_child_style(&self, node: NodeId) -> View<'_> {
        self.view(node)
    }
}

/// One of our styles in taffy's terms.
pub(super) struct View<'a> {
    style: &'a Style,
    parent: &'a Style,
}

impl CoreStyle for View<'_> {
    type CustomIdent = String;

    fn box_generation_mode(&self) -> BoxGenerationMode {
        if self.style.in_flow() {
            BoxGenerationMode::Normal
        } else {
            BoxGenerationMode::None
        }
    }

    fn size(&self) -> Size<Dimension> {
        let on = |axis| {
            self.style
                .fixed(axis)
                .map_or(Dimension::auto(), Dimension::length)
        };
        Size {
            width: on(0),
            height: on(1),
        }
    }

    fn min_size(&self) -> Size<LengthPercentageAuto> {
        to_size(self.style.min).map(LengthPercentageAuto::length)
    }

    fn max_size(&self) -> Size<LengthPercentageAuto> {
        to_size(self.style.max).map(|max| match max {
            ..LONGEST => LengthPercentageAuto::length(max),
            _ => LengthPercentageAuto::auto(),
        })
    }

    fn margin(&self) -> taffy::Rect<LengthPercentageAuto> {
        to_sides(self.style.margin, LengthPercentageAuto::length)
    }

    fn padding(&self) -> taffy::Rect<LengthPercentage> {
        to_sides(self.style.padding, LengthPercentage::length)
    }
}

impl FlexboxContainerStyle for View<'_> {
    fn flex_direction(&self) -> FlexDirection {
        if self.style.is_row {
            FlexDirection::Row
        } else {
            FlexDirection::Column
        }
    }

    fn flex_wrap(&self) -> FlexWrap {
        if self.style.wraps {
            FlexWrap::Wrap
        } else {
            FlexWrap::NoWrap
        }
    }

    fn gap(&self) -> Size<LengthPercentage> {
        to_size(Vec2::splat(self.style.gap)).map(LengthPercentage::length)
    }

    fn align_content(&self) -> AlignContent {
        if self.style.wraps {
            AlignContent::START
        } else {
            AlignContent::STRETCH
        }
    }

    fn justify_content(&self) -> AlignContent {
        match self.style.justify {
            Justify::Start => AlignContent::START,
            Justify::Center => AlignContent::SAFE_CENTER,
            Justify::End => AlignContent::SAFE_END,
            Justify::SpaceBetween => AlignContent::SPACE_BETWEEN,
        }
    }
}

impl FlexboxItemStyle for View<'_> {
    fn flex_basis(&self) -> Dimension {
        if self.style.grow > 0.0 {
            Dimension::length(0.0)
        } else {
            Dimension::auto()
        }
    }

    fn flex_grow(&self) -> f32 {
        self.style.grow
    }

    fn flex_shrink(&self) -> f32 {
        f32::from(self.style.shrinks && self.parent.is_row)
    }

    fn align_self(&self) -> Option<AlignItems> {
        Some(match self.style.align_in(self.parent) {
            Align::Start => AlignItems::START,
            Align::Center => AlignItems::CENTER,
            Align::End => AlignItems::END,
            Align::Stretch => AlignItems::STRETCH,
        })
    }
}
