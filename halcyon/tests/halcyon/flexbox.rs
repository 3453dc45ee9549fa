//! Our layout agrees with taffy's on whole trees, but for the differences that are meant.

use fastrand::Rng;
use halcyon::{Fonts, Harness, Label, Rect, Role, Sense, Shaped, Style, TextStyle, Ui, Vec2, vec2};
use taffy::prelude::{AlignContent, AlignItems, AvailableSpace, TaffyTree, auto, length};

use crate::layout::Block;

const WINDOW: Vec2 = vec2(900.0, 700.0);
const STRETCH: usize = 3;
const PARAGRAPH: &str = "lorem ipsum dolor sit amet consectetur adipiscing elit";

impl Block {
    /// A leaf that wraps is a paragraph.
    fn is_paragraph(&self) -> bool {
        self.wraps && self.children.is_empty()
    }

    fn show(&self, ui: &mut Ui, rects: &mut Vec<Rect>) {
        let mut node = ui
            .keyed(self.key)
            .node(Role::Group, self.style(), Sense::NONE);
        if self.is_paragraph() {
            node.wrapped_text(PARAGRAPH, TextStyle::default());
        } else {
            node.set_content_size(self.content);
        }
        rects.push(node.response().rect);
        for child in &self.children {
            child.show(&mut node, rects);
        }
    }

    fn visit(&mut self, change: &mut impl FnMut(&mut Self)) {
        change(self);
        for child in &mut self.children {
            child.visit(change);
        }
    }

    /// Content is held to its limits before it flexes, and limits leave the margin out. taffy
    /// shrinks from beyond the limits, and counts the margin in when it measures what flexes.
    fn avoid_flexing_at_limits(&mut self) {
        let is_limited = self.min_width > 0.0 || self.max_width.is_some();
        self.shrinks &= !is_limited;
        if is_limited && self.grow > 0.0 {
            self.margin = 0.0;
        }
    }

    /// A parent that hugs its content makes room for a child that grows, and none beyond a child's
    /// greatest width. taffy does so only when the room outside is endless.
    fn avoid_flexing_in_hugging_parents(&mut self) {
        if self.size[usize::from(!self.is_row)].is_none() {
            for child in &mut self.children {
                child.grow = 0.0;
                child.max_width = child.max_width.filter(|_| !self.is_row);
            }
        }
    }

    fn in_taffy(&self, tree: &mut TaffyTree<Block>, in_row: bool) -> taffy::NodeId {
        let side = |side: Option<f32>| side.map_or(auto(), length);
        let style = taffy::Style {
            flex_direction: if self.is_row {
                taffy::FlexDirection::Row
            } else {
                taffy::FlexDirection::Column
            },
            flex_wrap: match self.wraps {
                true => taffy::FlexWrap::Wrap,
                false => taffy::FlexWrap::NoWrap,
            },
            align_content: match self.wraps {
                true => AlignContent::START,
                false => AlignContent::STRETCH,
            },
            size: taffy::Size {
                width: side(self.size[0]),
                height: side(self.size[1]),
            },
            min_size: taffy::Size {
                // Nothing is smaller than its padding, but taffy would squeeze a box past it.
                width: length(self.min_width.max(2.0 * self.padding)),
                height: length(2.0 * self.padding),
            },
            max_size: taffy::Size {
                width: self.max_width.map_or(auto(), length),
                height: auto(),
            },
            padding: length(self.padding),
            margin: length(self.margin),
            gap: length(self.gap),
            flex_grow: self.grow,
            flex_basis: if self.grow > 0.0 { length(0.0) } else { auto() },
            flex_shrink: f32::from(self.shrinks && in_row),
            align_items: [
                AlignItems::START,
                AlignItems::CENTER,
                AlignItems::END,
                AlignItems::STRETCH,
            ][self.align],
            justify_content: [
                AlignContent::START,
                AlignContent::SAFE_CENTER,
                AlignContent::SAFE_END,
                AlignContent::SPACE_BETWEEN,
            ][self.justify],
            ..Default::default()
        };
        let children: Vec<_> = self
            .children
            .iter()
            .map(|child| child.in_taffy(tree, self.is_row))
            .collect();
        let node = tree.new_with_children(style, &children).unwrap();
        tree.set_node_context(node, Some(self.clone())).unwrap();
        node
    }
}

fn taffy_rects(tree: &TaffyTree<Block>, node: taffy::NodeId, origin: Vec2, rects: &mut Vec<Rect>) {
    let layout = tree.layout(node).unwrap();
    let origin = origin + vec2(layout.location.x, layout.location.y);
    rects.push(Rect::from_min_size(
        origin,
        vec2(layout.size.width, layout.size.height),
    ));
    for child in tree.children(node).unwrap() {
        taffy_rects(tree, child, origin, rects);
    }
}

fn by_taffy(root: &Block, room: taffy::Size<AvailableSpace>, paragraph: &Shaped) -> Vec<Rect> {
    let mut tree = TaffyTree::new();
    tree.disable_rounding();
    let node = root.in_taffy(&mut tree, false);
    tree.compute_layout_with_measure(node, room, |input, _, block, style| {
        let block = block.unwrap();
        let measure = |_, room: taffy::Size<AvailableSpace>| {
            let mut size = block.content;
            if block.is_paragraph() {
                let room = room.width.unwrap_or(f32::INFINITY).max(0.0);
                // Text may overrun its box by a pixel.
                size = vec2(
                    paragraph.size().x.min(room),
                    paragraph.measure(room + 1.0).y,
                );
            }
            taffy::Size {
                width: size.x,
                height: size.y,
            }
        };
        taffy::compute_leaf_layout(input, style, |_, _| 0.0, measure)
    })
    .unwrap();
    let mut rects = Vec::new();
    taffy_rects(&tree, node, Vec2::ZERO, &mut rects);
    rects
}

/// Compares the first `boxes` rectangles of random trees, once `prepare` has been over them.
fn compare(room: taffy::Size<AvailableSpace>, boxes: usize, prepare: fn(&mut Block, &mut Rng)) {
    let mut paragraph = Shaped::default();
    Fonts::new().shape(PARAGRAPH, TextStyle::default(), 1.0, &mut paragraph);
    let mut ui = Ui::new();
    let mut faults = Vec::new();
    for seed in 0..3000 {
        let mut rng = Rng::with_seed(seed);
        let mut root = Block::random(&mut rng, 1 + seed as u32 % 4);
        (root.max_width, root.margin, root.grow) = (None, 0.0, 0.0);
        prepare(&mut root, &mut rng);
        let mut ours = Vec::new();
        // A response has the rectangle of the frame before.
        for _ in 0..2 {
            ours.clear();
            ui.frame(WINDOW, 1.0, 0.0, |ui| {
                let hugging = Style::column().align(halcyon::Align::Start);
                ui.container(hugging, |ui| root.show(ui, &mut ours));
            });
        }
        let theirs = by_taffy(&root, room, &paragraph);
        assert_eq!(ours.len(), theirs.len());
        let mut pairs = ours.iter().zip(&theirs).enumerate().take(boxes);
        let fault = pairs.find(|(_, (ours, theirs))| {
            !(ours.min.abs_diff_eq(theirs.min, 0.55) && ours.max.abs_diff_eq(theirs.max, 0.55))
        });
        if let Some((index, pair)) = fault {
            faults.push((
                ours.len(),
                format!("seed {seed}, box {index}: {pair:?} in {root:?}"),
            ));
        }
    }
    if let Some((_, smallest)) = faults.iter().min() {
        panic!("{} trees differ; the smallest is {smallest}", faults.len());
    }
}

fn compare_in_window(prepare: fn(&mut Block, &mut Rng)) {
    let room = taffy::Size {
        width: AvailableSpace::Definite(WINDOW.x),
        height: AvailableSpace::Definite(WINDOW.y),
    };
    compare(room, usize::MAX, prepare);
}

fn fit_for_taffy(root: &mut Block, rng: &mut Rng) {
    root.size = [rng.u32(100..900), rng.u32(30..700)].map(|side| Some(side as f32));
    root.visit(&mut Block::avoid_flexing_at_limits);
    root.visit(&mut Block::avoid_flexing_in_hugging_parents);
}

#[test]
fn nested_lines_are_placed_where_taffy_places_them() {
    compare_in_window(fit_for_taffy);
}

#[test]
fn nested_paragraphs_and_wrapping_rows_are_placed_where_taffy_places_them() {
    compare_in_window(|root, rng| {
        root.visit(&mut |block| {
            block.wraps = (block.is_row || block.children.is_empty()) && rng.u32(..3) == 0;
            // A row that wraps at its greatest width keeps that width. taffy trims it to its lines.
            if block.wraps && !block.children.is_empty() {
                block.max_width = None;
            }
            // taffy lets a container that is not stretched overflow, where we wrap its content.
            if !block.is_row {
                block.align = STRETCH;
            }
        });
        fit_for_taffy(root, rng);
    });
}

#[test]
fn a_tree_wants_the_size_that_taffy_gives_it_in_endless_room() {
    let room = taffy::Size {
        width: AvailableSpace::MaxContent,
        height: AvailableSpace::MaxContent,
    };
    compare(room, 1, |root, _| {
        root.visit(&mut Block::avoid_flexing_at_limits);
    });
}

#[test]
fn a_paragraph_does_not_collapse_what_grows_beside_it() {
    let harness = Harness::new(WINDOW, (), |ui, ()| {
        ui.container(Style::row().hug(), |ui| {
            ui.add(Label::new("Note").wrap());
            let mut node = ui.node(Role::Button, Style::new().grow(1.0), Sense::NONE);
            node.set_content_size(vec2(80.0, 20.0));
            node.set_label("Grows");
        });
    });
    assert!((harness.get("Grows").rect.width() - 80.0).abs() <= 1.0);
}
