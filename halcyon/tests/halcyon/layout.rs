//! A retained tree always draws what a new one would, and layout survives odd sizes.

use fastrand::Rng;
use halcyon::{
    Align, Color, Harness, Justify, Label, Layer, Primitive, Rect, Role, Sense, Side, Style, Ui,
    Vec2, vec2,
};

const WINDOW: Vec2 = vec2(900.0, 700.0);

#[derive(Clone, Debug)]
pub(crate) struct Block {
    pub(crate) key: u32,
    pub(crate) is_row: bool,
    pub(crate) wraps: bool,
    pub(crate) size: [Option<f32>; 2],
    pub(crate) min_width: f32,
    pub(crate) max_width: Option<f32>,
    pub(crate) padding: f32,
    pub(crate) margin: f32,
    pub(crate) gap: f32,
    pub(crate) grow: f32,
    pub(crate) shrinks: bool,
    pub(crate) align: usize,
    pub(crate) justify: usize,
    pub(crate) content: Vec2,
    pub(crate) words: usize,
    pub(crate) children: Vec<Block>,
}

impl Block {
    pub(crate) fn random(rng: &mut Rng, depth: u32) -> Self {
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

    pub(crate) fn style(&self) -> Style {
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
            5 => self.min_width = rng.u32(..150) as f32,
            _ => self.words = rng.usize(..12),
        }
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
fn one_frame_after_any_change_draws_what_a_new_tree_would() {
    for seed in 0..150 {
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
