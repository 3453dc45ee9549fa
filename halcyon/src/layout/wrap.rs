//! Containers that wrap their children into several lines, laid out by taffy over our elements.
//!
//! taffy sees one container at a time, and asks us for the sizes of its children.

use glam::{Vec2, vec2};
use taffy::{
    AlignContent, AlignItems, AvailableSpace, BoxGenerationMode, CoreStyle, Dimension,
    FlexDirection, FlexWrap, FlexboxContainerStyle, FlexboxItemStyle, Layout,
    LayoutFlexboxContainer, LayoutInput, LayoutOutput, LayoutPartialTree, LengthPercentage,
    LengthPercentageAuto, NodeId, RunMode, Size, SizingMode, TraversePartialTree,
};

use super::measure::Flex;
use super::style::LONGEST;
use crate::tree::Index;
use crate::{Align, Edges, Justify, Style};

impl Flex<'_> {
    /// Gives each child in the flow its offset and size.
    pub(super) fn arrange_wrapped(&mut self, index: Index, size: Vec2) {
        let mut input = input(RunMode::PerformLayout, size.x);
        input.known_dimensions.height = Some(size.y);
        input.available_space.height = AvailableSpace::Definite(size.y);
        taffy::compute_flexbox_layout(self, index.into(), input);
    }

    /// The container's height at a width, with its padding.
    pub(super) fn wrapped_height(&mut self, index: Index, width: f32) -> f32 {
        let input = input(RunMode::ComputeSize, width);
        let output = taffy::compute_flexbox_layout(self, index.into(), input);
        output.size.height
    }

    fn measure_child(&mut self, index: Index, input: &LayoutInput) -> Vec2 {
        let known = input.known_dimensions;
        let room = input.available_space.width.unwrap_or(f32::INFINITY);
        let width = (known.width).unwrap_or_else(|| self.width_within(index, room));
        let height = known.height.unwrap_or_else(|| self.height(index, width));
        vec2(width, height).max(self.0[index].style.padding.sum())
    }

    fn view(&self, node: NodeId) -> View<'_> {
        let element = &self.0[usize::from(node)];
        View {
            style: &element.style,
            parent: &self.0[element.parent.unwrap_or(node.into())].style,
        }
    }
}

fn input(run_mode: RunMode, width: f32) -> LayoutInput {
    LayoutInput {
        run_mode,
        sizing_mode: SizingMode::InherentSize,
        known_dimensions_are_definite: Size {
            width: true,
            height: true,
        },
        known_dimensions: Size {
            width: Some(width),
            height: None,
        },
        available_space: Size {
            width: AvailableSpace::Definite(width),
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

    fn compute_child_layout(&mut self, node: NodeId, input: LayoutInput) -> LayoutOutput {
        if !self.0[usize::from(node)].style.in_flow() {
            return LayoutOutput::HIDDEN;
        }
        LayoutOutput::from_outer_size(to_size(self.measure_child(node.into(), &input)))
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
        FlexWrap::Wrap
    }

    fn gap(&self) -> Size<LengthPercentage> {
        to_size(Vec2::splat(self.style.gap)).map(LengthPercentage::length)
    }

    fn align_content(&self) -> AlignContent {
        AlignContent::START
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
