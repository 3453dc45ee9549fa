//! Layout agrees with taffy, and a retained tree always draws what a new one would.

use fastrand::Rng;
use halcyon::{
    Align, Color, Harness, Justify, Label, Layer, Primitive, Rect, Role, Sense, Side, Style, Ui,
    Vec2, vec2,
};
use taffy::prelude::{AlignContent, AlignItems, TaffyTree, auto, length};

const WINDOW: Vec2 = vec2(900.0, 700.0);

#[derive(Clone)]
struct Block {
    key: u32,
    is_row: bool,
    wraps: bool,
    size: [Option<f32>; 2],
    min_width: f32,
    max_width: Option<f32>,
    padding: f32,
    margin: f32,
    gap: f32,
    grow: f32,
    shrinks: bool,
    align: usize,
    justify: usize,
    content: Vec2,
    words: usize,
    children: Vec<Block>,
}

impl Block {
    fn random(rng: &mut Rng, depth: u32) -> Self {
        let mut sometimes =
            |odds: u32, most: u32| (rng.u32(..odds) == 0).then(|| rng.u32(1..most) as f32);
        Self {
            size: [sometimes(3, 300), sometimes(3, 120)],
            min_width: sometimes(8, 90).unwrap_or(0.0),
            max_width: sometimes(10, 200).map(|width| width + 90.0),
            padding: sometimes(2, 8).unwrap_or(0.0),
            margin: sometimes(4, 6).unwrap_or(0.0),
            gap: sometimes(2, 8).unwrap_or(0.0),
            grow: sometimes(3, 4).unwrap_or(0.0) / 2.0,
            key: rng.u32(..),
            is_row: rng.bool(),
            wraps: false,
            shrinks: rng.u32(..4) == 0,
            align: rng.usize(..4),
            justify: rng.usize(..4),
            content: vec2(rng.u32(..80) as f32, rng.u32(..30) as f32),
            words: rng.usize(..12),
            children: (0..rng.u32(..=depth.min(1) * 4))
                .map(|_| Self::random(rng, depth - 1))
                .collect(),
        }
    }

    fn style(&self) -> Style {
        let mut style = if self.is_row {
            Style::row()
        } else {
            Style::column()
        }
        .min_width(self.min_width)
        .max_width(self.max_width.unwrap_or(f32::INFINITY))
        .padding(self.padding)
        .margin(self.margin)
        .gap(self.gap)
        .grow(self.grow)
        .align([Align::Start, Align::Center, Align::End, Align::Stretch][self.align])
        .justify(
            [
                Justify::Start,
                Justify::Center,
                Justify::End,
                Justify::SpaceBetween,
            ][self.justify],
        );
        style = self.size[0].map_or(style, |width| style.width(width));
        style = self.size[1].map_or(style, |height| style.height(height));
        style = if self.wraps { style.wrap() } else { style };
        if self.shrinks { style.shrink() } else { style }
    }

    fn show(&self, ui: &mut Ui, rects: &mut Vec<Rect>) {
        let mut node = ui
            .keyed(self.key)
            .node(Role::Group, self.style(), Sense::NONE);
        node.set_content_size(self.content);
        rects.push(node.response().rect);
        for child in &self.children {
            child.show(&mut node, rects);
        }
    }

    fn show_with_text(&self, ui: &mut Ui) {
        let text = &"lorem ipsum dolor sit amet consectetur adipiscing elit"[..self.words * 4];
        if self.children.is_empty() {
            let label = Label::new(text).style(self.style());
            ui.keyed(self.key)
                .add(if self.wraps { label.wrap() } else { label });
            return;
        }
        let style = if self.words.is_multiple_of(2) {
            self.style().clip()
        } else {
            self.style()
        };
        ui.keyed(self.key)
            .panel(style, Color::hex(self.words as u32), |ui| {
                self.children
                    .iter()
                    .for_each(|child| child.show_with_text(ui));
            });
    }

    fn in_taffy(&self, tree: &mut TaffyTree<Vec2>, in_row: bool) -> taffy::NodeId {
        let side = |side: Option<f32>| side.map_or(auto(), length);
        let style = taffy::Style {
            flex_direction: if self.is_row {
                taffy::FlexDirection::Row
            } else {
                taffy::FlexDirection::Column
            },
            size: taffy::Size {
                width: side(self.size[0]),
                height: side(self.size[1]),
            },
            min_size: taffy::Size {
                width: length(self.min_width),
                height: length(0.0),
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
        tree.set_node_context(node, Some(self.content)).unwrap();
        node
    }

    fn mutate(&mut self, rng: &mut Rng) {
        if !self.children.is_empty() && rng.u32(..4) > 0 {
            let child = rng.usize(..self.children.len());
            return self.children[child].mutate(rng);
        }
        match rng.u32(..9) {
            0 => rng.shuffle(&mut self.children),
            1 => drop(self.children.pop()),
            2 => self.children.insert(0, Self::random(rng, 1)),
            3 => self.wraps ^= true,
            4 => {
                *self = Self {
                    key: self.key,
                    children: self.children.clone(),
                    ..Self::random(rng, 0)
                }
            }
            _ => self.words = rng.usize(..12),
        }
    }
}

fn taffy_rects(tree: &TaffyTree<Vec2>, node: taffy::NodeId, origin: Vec2, rects: &mut Vec<Rect>) {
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

fn drawn(ui: &Ui) -> Vec<(Rect, [f32; 4], [i16; 4])> {
    let primitives = ui
        .paint_list()
        .primitives
        .iter()
        .filter(|&primitive| *primitive != Primitive::EMPTY);
    primitives
        .map(|primitive| (primitive.bounds, primitive.color, primitive.clip))
        .collect()
}

#[test]
fn random_lines_are_placed_where_taffy_places_them() {
    for seed in 0..1500 {
        let mut rng = Rng::with_seed(seed);
        let mut root = Block {
            size: [
                Some(rng.u32(100..900) as f32),
                Some(rng.u32(30..700) as f32),
            ],
            children: (0..rng.u32(1..7))
                .map(|_| Block::random(&mut rng, 0))
                .collect(),
            max_width: None,
            margin: 0.0,
            grow: 0.0,
            ..Block::random(&mut rng, 0)
        };
        // We hold content to its limits before flexing it, where taffy alone shrinks from beyond them.
        for child in &mut root.children {
            child.shrinks &= child.min_width == 0.0 && child.max_width.is_none();
        }
        let harness = Harness::new(WINDOW, Vec::new(), |ui, rects| {
            rects.clear();
            root.show(ui, rects);
        });

        let mut tree = TaffyTree::new();
        tree.disable_rounding();
        let node = root.in_taffy(&mut tree, false);
        let room = taffy::Size {
            width: WINDOW.x,
            height: WINDOW.y,
        }
        .map(taffy::AvailableSpace::Definite);
        tree.compute_layout_with_measure(node, room, |input, _, content, style| {
            let content = content.copied().unwrap_or_default();
            taffy::compute_leaf_layout(
                input,
                style,
                |_, _| 0.0,
                |_, _| taffy::Size {
                    width: content.x,
                    height: content.y,
                },
            )
        })
        .unwrap();
        let mut expected = Vec::new();
        taffy_rects(&tree, node, Vec2::ZERO, &mut expected);

        assert_eq!(harness.state.len(), expected.len());
        for (index, (ours, theirs)) in harness.state.iter().zip(expected).enumerate() {
            let agrees =
                ours.min.abs_diff_eq(theirs.min, 0.55) && ours.max.abs_diff_eq(theirs.max, 0.55);
            assert!(
                agrees,
                "seed {seed}, box {index}: {ours:?} is not {theirs:?}"
            );
        }
    }
}

#[test]
fn one_frame_after_any_change_draws_what_a_new_tree_would() {
    for seed in 0..40 {
        let mut rng = Rng::with_seed(seed);
        let mut kept = Harness::new(WINDOW, Block::random(&mut rng, 3), |ui, root| {
            root.show_with_text(ui)
        });
        let (mut size, mut scale) = (WINDOW, 1.0);
        for step in 0..25 {
            kept.state.mutate(&mut rng);
            if rng.u32(..6) == 0 {
                size = vec2(rng.u32(50..200) as f32, rng.u32(50..200) as f32) * 4.0;
                scale = [1.0, 1.25, 2.0][rng.usize(..3)];
                kept.resize(size, scale);
            }
            kept.frame();
            let mut new = Ui::new();
            new.frame(size * scale, scale, 0.0, |ui| kept.state.show_with_text(ui));
            assert!(drawn(&kept.ui) == drawn(&new), "seed {seed}, step {step}");
        }
    }
}

#[test]
fn a_popup_flips_and_stays_inside_the_window() {
    let anchor = Rect::new(280.0, 170.0, 20.0, 20.0);
    let harness = Harness::new(vec2(300.0, 200.0), (), |ui, ()| {
        for (label, side) in [("below", Side::Below), ("right", Side::Right)] {
            let style = Style::new().size(vec2(100.0, 50.0)).beside(anchor, side);
            ui.layer_node(Layer::Popup, Role::Menu, style, Sense::BLOCK)
                .set_label(label);
        }
    });
    assert_eq!(
        harness.get("below").rect,
        Rect::new(200.0, 120.0, 100.0, 50.0)
    );
    assert_eq!(
        harness.get("right").rect,
        Rect::new(180.0, 150.0, 100.0, 50.0)
    );
}

#[test]
fn a_wrapping_label_pushes_down_what_follows() {
    let mut harness = Harness::new(vec2(400.0, 300.0), (), |ui, ()| {
        ui.column(|ui| ui.add(Label::new("one two three four five six seven").wrap()));
        ui.button("After");
    });
    assert_eq!(harness.get("After").rect.min.y, 16.0);
    harness.resize(vec2(110.0, 300.0), 1.0);
    harness.frame();
    assert_eq!(harness.get("After").rect.min.y, 32.0);
}

#[test]
fn nan_sizes_and_an_empty_window_do_no_harm() {
    let mut harness = Harness::new(vec2(200.0, 100.0), (), |ui, ()| {
        let nan = Style::row()
            .size(Vec2::NAN)
            .padding(f32::NAN)
            .margin(f32::NAN)
            .gap(f32::NAN)
            .grow(f32::NAN);
        ui.panel(nan, Color::WHITE, |ui| ui.label("lost"));
        ui.panel(
            Style::new().at(Rect::from_min_max(Vec2::NAN, Vec2::NAN)),
            Color::WHITE,
            |_| (),
        );
        ui.button("Fine");
    });
    assert_eq!(harness.ui.output().next_frame, None);
    let before = drawn(&harness.ui);
    assert!(
        before
            .iter()
            .all(|(bounds, ..)| bounds.min.is_finite() && bounds.max.is_finite())
    );

    for (size, scale) in [(Vec2::ZERO, 1.0), (Vec2::NAN, f32::NAN)] {
        harness.resize(size, scale);
        harness.frame();
        assert_eq!(harness.ui.output().next_frame, None);
        assert_eq!(drawn(&harness.ui), []);
    }
    harness.resize(vec2(200.0, 100.0), 1.0);
    harness.frame();
    assert_eq!(drawn(&harness.ui), before);
}
