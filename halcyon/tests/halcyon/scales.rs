//! At a fractional scale, a widget is hit on the very pixels where it is drawn.

use halcyon::{Harness, PointerButton, Role, Sense, Style, vec2};

#[test]
fn the_first_and_last_pixel_of_each_widget_are_its_own() {
    for scale in [1.0, 1.25, 1.5, 1.75, 2.0] {
        let mut harness = Harness::new(vec2(100.0, 200.0), None, |ui, clicked| {
            for index in 0..7 {
                let mut node = ui.node(Role::Button, Style::new().height(21.0), Sense::CLICK);
                node.plate(halcyon::Color::WHITE.into());
                if node.response().clicked() {
                    *clicked = Some(index);
                }
            }
        });
        harness.resize(vec2(100.0, 200.0), scale);
        harness.settle();
        let primitives = harness.ui.paint_list().primitives.iter();
        let drawn = primitives.map(|primitive| primitive.bounds);
        let drawn: Vec<_> = drawn.filter(|bounds| !bounds.is_empty()).collect();
        assert_eq!(drawn.len(), 7);
        for (index, bounds) in drawn.into_iter().enumerate() {
            for pixel in [bounds.min + 0.5, bounds.max - 0.5] {
                harness.click_at(pixel / scale, PointerButton::Primary);
                assert_eq!(harness.state.take(), Some(index), "{pixel} at {scale}");
            }
        }
    }
}
