//! Shares and floors become rectangles.

use halcyon_dock::{Grab, Point, Rect, Size, WindowSize};

use crate::desk::{AREA, Desk};

#[test]
fn panes_take_their_shares() {
    let desk = Desk::new("h[0.2:a,0.55:v[0.75:b,0.25:c],0.25:d]");
    assert_eq!(desk.widths(), [200.0, 550.0, 550.0, 250.0]);
    assert_eq!(desk.pane("c").strip, Rect::new(200.0, 450.0, 550.0, 26.0));
    assert_eq!(desk.pane("c").body, Rect::new(200.0, 476.0, 550.0, 124.0));
}

#[test]
fn a_floor_is_paid_for_by_the_other_panes_in_proportion() {
    assert_eq!(
        Desk::new("h[0.1:wide,0.3:a,0.6:b]").widths(),
        [300.0, 233.0, 467.0]
    );
    assert_eq!(
        Desk::new("h[0.1:wide,0.31:wide2,0.59:b]").widths(),
        [300.0, 300.0, 400.0]
    );
}

#[test]
fn a_hidden_tab_and_the_strip_count_towards_the_floor() {
    assert_eq!(Desk::new("h[0.01:a+wide,0.99:b]").widths()[0], 300.0);
    assert_eq!(Desk::new("h[0.01:a+b+c,0.99:d]").widths()[0], 120.0);
}

#[test]
fn shrinking_below_the_floors_and_growing_again_loses_nothing() {
    let spelling = "h[0.2:a,0.45:v[0.75:b,0.25:c],0.35:wide];700,300,200,200:e";
    let mut desk = Desk::new(spelling);
    let before = desk.solution.panes().to_vec();
    desk.area = Rect::new(0.0, 0.0, 200.0, 60.0);
    desk.solve();
    assert_eq!(desk.widths(), [25.0, 25.0, 25.0, 150.0, 200.0]);
    assert!(!desk.drag(Grab::Divider(0), Point::new(25.0, 9.0), &[(90.0, 9.0)]));
    desk.area = AREA;
    desk.solve();
    assert_eq!(desk.solution.panes(), before);
    assert_eq!(desk.layout.to_string(), spelling);
}

#[test]
fn a_floating_window_off_screen_or_too_small_is_made_usable() {
    let desk = Desk::new("a;5000,-900,200,100:b;10,10,1,1:wide;0,0,9000,9000:c");
    assert_eq!(desk.pane("b").rect, Rect::new(800.0, 0.0, 200.0, 100.0));
    assert_eq!(desk.pane("wide").rect, Rect::new(10.0, 10.0, 300.0, 50.0));
    assert_eq!(desk.pane("c").rect, AREA);
}

#[test]
fn only_a_floating_window_has_a_close_box() {
    let desk = Desk::new("a;100,100,200,100:b");
    assert_eq!(desk.pane("a").close_box, None);
    assert_eq!(
        desk.pane("b").close_box,
        Some(Rect::new(256.0, 100.0, 44.0, 26.0))
    );
}

#[test]
fn numbers_that_are_not_numbers_give_finite_rectangles() {
    let mut desk = Desk::new("h[0.2:a,0.8:v[0.5:b,0.5:c]];1,1,50,50:d");
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, -5.0, 0.0] {
        (
            desk.metrics.scale,
            desk.metrics.divider,
            desk.metrics.strip_height,
        ) = (bad, bad, bad);
        for area in [AREA, Rect::new(bad, bad, bad, bad)] {
            let size = WindowSize {
                floor: Size::new(bad, bad),
                tab_width: bad,
            };
            desk.solution
                .solve(&desk.layout, area, &desk.metrics, |_| size);
            assert_eq!(desk.solution.panes().len(), 4);
            for pane in desk.solution.panes() {
                for rect in [pane.rect, pane.body, desk.solution.tabs(pane)[0]] {
                    assert!(
                        rect.right().is_finite() && rect.bottom().is_finite(),
                        "{rect:?}"
                    );
                    assert!(rect.width >= 0.0 && rect.height >= 0.0, "{rect:?}");
                }
            }
        }
    }
}
