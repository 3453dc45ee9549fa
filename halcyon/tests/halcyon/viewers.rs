//! The image viewer and the plot, through real input.

use halcyon::{
    Event, Harness, ImageViewer, ImageViewerResponse, Picture, Plot, PrimitiveKind, Rect, Series,
    Ui, vec2,
};

use crate::steady::allocations;

type Viewer<'a> = Harness<'a, Option<ImageViewerResponse>>;

fn viewer() -> Viewer<'static> {
    let picture = Picture::from_fn([100, 100], |_, _| [255; 4]).unwrap();
    Harness::new(vec2(400.0, 230.0), None, move |ui, shown| {
        *shown = Some(ui.add(ImageViewer::new("Atlas", &picture)));
    })
}

const FITTED: Rect = Rect::new(100.0, 0.0, 200.0, 200.0);

fn shown(harness: &Viewer) -> ImageViewerResponse {
    harness.state.unwrap()
}

#[test]
fn the_wheel_keeps_the_texel_under_the_pointer() {
    let mut harness = viewer();
    assert_eq!(shown(&harness).image_rect, FITTED);
    assert_eq!(harness.get("Atlas").value, "200%");
    harness.move_to(vec2(140.0, 60.0));
    for (notches, zoom) in [(1.0, 2.24), (500.0, 128.0), (-500.0, 0.5)] {
        harness.wheel(notches);
        assert!((shown(&harness).zoom - zoom).abs() < 1e-3);
        assert!(shown(&harness).texel.unwrap().distance(vec2(20.0, 30.0)) < 0.01);
    }
    assert_eq!(allocations(|| harness.frame()), 0);
}

#[test]
fn drags_keys_and_buttons_move_the_picture_but_never_lose_it() {
    let mut harness = viewer();
    harness.drag(vec2(200.0, 100.0), vec2(230.0, 80.0));
    assert_eq!(
        shown(&harness).image_rect,
        FITTED.translate(vec2(30.0, -20.0))
    );
    harness.click("1:1");
    assert_eq!(
        shown(&harness).image_rect,
        Rect::new(150.0, 50.0, 100.0, 100.0)
    );
    harness.click("Atlas");
    (0..20).for_each(|_| harness.press("left"));
    assert_eq!(shown(&harness).image_rect.min.x, 368.0);
    for (key, zoom) in [("=", 1.5), ("f", 2.0), ("1", 1.0), ("-", 1.0 / 1.5)] {
        harness.press(key);
        assert_eq!(shown(&harness).zoom, zoom);
    }
    harness.wait(1.0);
    harness.click("Atlas");
    harness.click("Atlas");
    assert_eq!(shown(&harness).image_rect, FITTED);
    harness.resize(vec2(400.0, 330.0), 1.0);
    harness.settle();
    assert_eq!(shown(&harness).zoom, 3.0);
}

#[test]
fn a_pinch_magnifies() {
    let mut harness = viewer();
    let finger = |way: f32| {
        (
            vec2(200.0 + 30.0 * way, 99.0),
            vec2(200.0 + 60.0 * way, 99.0),
        )
    };
    harness.pinch(finger(-1.0), finger(1.0));
    let zoom = shown(&harness).zoom;
    assert!((zoom - 4.0).abs() < 0.01, "{zoom}");
}

fn plot(values: Vec<f32>) -> Harness<'static, Vec<f32>> {
    Harness::new(vec2(400.0, 200.0), values, |ui, values| {
        ui.add(Plot::new("Load", &[Series::new("CPU", values)]));
    })
}

/// The bounds of the plot's segments.
fn segments(ui: &Ui) -> Vec<Rect> {
    let all = ui.paint_list().primitives.iter();
    let lines = all.filter(|line| line.kind == PrimitiveKind::Line && line.extra[0] == 1.5);
    lines.map(|line| line.bounds).collect()
}

#[test]
fn a_hundred_thousand_points_keep_their_peak_and_their_gap() {
    let mut values: Vec<_> = (0..=100_000)
        .map(|index| (index % 7) as f32 / 7.0)
        .collect();
    values[25_000] = 10.0;
    values[70_000..80_000].fill(f32::NAN);
    let mut harness = plot(values);
    let segments = segments(&harness.ui);
    assert!(
        (300..=4 * 400).contains(&segments.len()),
        "{}",
        segments.len()
    );
    let whole = segments.iter().copied().reduce(Rect::union).unwrap();
    let at = |fraction| {
        let x = whole.min.x + whole.width() * fraction;
        let crossing = segments
            .iter()
            .filter(|bounds| (bounds.min.x..bounds.max.x).contains(&x));
        crossing.map(|bounds| bounds.height()).reduce(f32::max)
    };
    assert!(at(0.253).unwrap() > 100.0 && at(0.5).unwrap() < 20.0);
    assert_eq!(at(0.75), None);

    let mut sweep = || {
        for x in [100.0, 200.0, 300.0] {
            harness.send(Event::PointerMoved(vec2(x, 100.0)));
            harness.frame();
        }
    };
    sweep();
    assert_eq!(allocations(sweep), 0);
}

#[test]
fn the_pointer_and_the_keys_read_the_nearest_point() {
    let mut harness = plot(vec![2.0, f32::NAN, 7.25, 4.0, 3.0]);
    assert_eq!(harness.get("Load").value, "");
    harness.move_to(vec2(215.0, 100.0));
    assert_eq!(harness.get("Load").value, "at 2.00, CPU: 7.25");
    harness.move_to(vec2(120.0, 100.0));
    assert_eq!(harness.get("Load").value, "at 1.00, CPU: no value");
    harness.press("tab");
    harness.press("end");
    assert_eq!(harness.get("Load").value, "at 4.00, CPU: 3.00");
}

#[test]
fn odd_data_and_odd_sizes_draw_nothing_wild() {
    let cases: [&[[f64; 2]]; 6] = [
        &[],
        &[[1.0, 5.0]],
        &[[0.0, f64::NAN], [f64::INFINITY, 1.0]],
        &[[f64::MIN, f64::MAX], [f64::MAX, f64::MIN]],
        &[[0.0, 1e-320], [1e-320, 0.0]],
        &[[1e15, 1.0], [1e15 + 0.125, 1.0 + 1e-15]],
    ];
    for points in cases {
        let mut harness = Harness::new(vec2(400.0, 200.0), (), |ui, _| {
            let series = [Series::points("Odd", points)];
            ui.add(Plot::new("Fitted", &series));
            ui.add(
                Plot::new("Fixed", &series)
                    .x_range(f64::NAN..=1.0)
                    .y_range(3.0..=3.0),
            );
        });
        for size in [vec2(400.0, 400.0), vec2(30.0, 0.0)] {
            harness.resize(size, 1.0);
            harness.move_to(vec2(200.0, 100.0));
            let primitives = &harness.ui.paint_list().primitives;
            assert!(primitives.len() < 600);
            assert!(
                primitives
                    .iter()
                    .all(|primitive| primitive.bounds.size().is_finite())
            );
            assert_eq!(harness.ui.output().next_frame, None, "{points:?}");
        }
    }
}
