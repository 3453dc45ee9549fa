//! Strokes, polygons, gradients, blurs and an application's own pixels, on a real adapter.

use std::f32::consts::TAU;

use halcyon::{Color, HudPlate, Image, ImageViewer, Picture, Rect, Style, Ui, Vec2, vec2};
use image::RgbaImage;

use crate::drawing::{host, on_black, picture};

const HALF_WHITE: Color = Color::WHITE.with_alpha(0.5);

/// Each pixel's centre, and its red in linear light.
fn lights(picture: &RgbaImage) -> impl Iterator<Item = (Vec2, f32)> {
    let pixels = picture.enumerate_pixels();
    pixels.map(|(x, y, pixel)| {
        (
            vec2(x as f32, y as f32) + 0.5,
            Color::srgb(pixel[0], 0, 0).red,
        )
    })
}

fn distance_to(line: &[Vec2], point: Vec2) -> f32 {
    let distances = line.windows(2).map(|ends| {
        let along = ends[1] - ends[0];
        let reach = (point - ends[0]).dot(along) / along.length_squared();
        point.distance(ends[0] + along * reach.clamp(0.0, 1.0))
    });
    distances.fold(f32::INFINITY, f32::min)
}

#[test]
fn a_translucent_polyline_has_no_seam_gap_or_dark_joint() {
    let square = [
        (20.0, 20.0),
        (70.0, 20.0),
        (70.0, 70.0),
        (20.0, 70.0),
        (20.0, 20.0),
    ];
    let zigzag = [
        (5.5, 80.0),
        (30.3, 10.0),
        (55.0, 85.1),
        (55.0, 85.1),
        (90.0, 60.0),
        (140.0, 60.0),
    ];
    let arc = (0..60).map(|step| vec2(75.0, 50.0) + Vec2::from_angle(step as f32 / 12.0) * 35.0);
    for line in [
        square.map(Vec2::from).to_vec(),
        zigzag.map(Vec2::from).to_vec(),
        arc.collect(),
    ] {
        for scale in [1.0, 1.25] {
            let drawn = picture(scale, |painter| painter.polyline(&line, 8.0, HALF_WHITE));
            for (point, light) in lights(&drawn) {
                let depth = (4.0 - distance_to(&line, point / scale)) * scale;
                let expected = 0.5 * (depth + 0.5).clamp(0.0, 1.0);
                assert!(
                    (light - expected).abs() < 0.03,
                    "{light} at {point} of {line:?}"
                );
            }
        }
    }
}

#[test]
fn a_convex_polygon_has_one_even_alpha() {
    let mut random = fastrand::Rng::with_seed(3);
    for corners in [3, 4, 5, 8, 17, 64] {
        let (start, way) = (random.f32(), if random.bool() { TAU } else { -TAU });
        let angles = (0..corners).map(|corner| start + way * corner as f32 / corners as f32);
        let points: Vec<_> = angles
            .map(|angle| vec2(75.0, 50.0) + Vec2::from_angle(angle) * vec2(65.0, 42.0))
            .collect();
        let outline = [&points[..], &points[..1]].concat();
        for given in [&points, &outline] {
            let drawn = picture(1.0, |painter| painter.polygon(given, HALF_WHITE));
            for (point, light) in lights(&drawn) {
                let side =
                    |ends: &[Vec2]| (ends[1] - ends[0]).perp_dot(point - ends[0]) * way > 0.0;
                let expected = 0.5 * f32::from(outline.windows(2).all(side));
                let is_right =
                    (light - expected).abs() < 0.01 || distance_to(&outline, point) < 1.5;
                assert!(
                    is_right && light < 0.51,
                    "{light} at {point}, {corners} corners"
                );
            }
        }
    }
}

#[test]
fn a_radial_gradient_follows_its_falloff() {
    let (center, whole) = (vec2(40.0, 25.0), Rect::new(0.0, 0.0, 75.0, 50.0));
    for falloff in [1.0, 2.5] {
        let drawn = picture(2.0, |painter| {
            painter.radial_gradient(whole, center, 30.0, falloff, Color::WHITE)
        });
        for (point, light) in lights(&drawn) {
            let expected = (1.0 - center.distance(point / 2.0) / 30.0)
                .max(0.0)
                .powf(falloff);
            assert!((light - expected).abs() < 0.01, "{light} at {point}");
        }
    }
}

#[test]
fn a_plate_blurs_what_is_behind_it_and_nothing_else() {
    let mut app = |ui: &mut Ui| {
        on_black(ui, |painter| {
            painter.fill(Rect::new(75.0, 0.0, 80.0, 101.0), 0.0, Color::WHITE)
        });
        let place = |rect| {
            HudPlate::new("Speed")
                .opacity(0.0)
                .style(Style::row().at(rect))
        };
        place(Rect::new(30.0, 10.0, 90.0, 40.0)).show(ui, |ui| {
            ui.panel(
                Style::new().at(Rect::new(100.0, 20.0, 4.0, 20.0)),
                Color::BLACK,
                |_| (),
            );
        });
        place(Rect::new(60.0, 80.0, 200.0, 200.0)).show(ui, |_| ());
        place(Rect::new(-90.0, -90.0, 95.0, 95.0)).show(ui, |_| ());
    };
    let drawn = host(151, 101, 1.0).capture(&mut app).unwrap();
    let light = |x, y| Color::srgb(drawn[(x, y)][0], 0, 0).red;
    // An edge under a Gaussian of deviation 8 is the normal distribution's integral.
    for (x, expected) in [(45, 0.0), (66, 0.144), (74, 0.475), (83, 0.856)] {
        assert!(
            (light(x, 30) - expected).abs() < 0.02,
            "{} at {x}",
            light(x, 30)
        );
    }
    assert!((light(74, 95) - 0.475).abs() < 0.02);
    assert_eq!((light(74, 60), light(75, 60)), (0.0, 1.0));
    assert!(light(100, 30) == 0.0 && light(104, 30) > 0.98);
}

#[test]
fn own_pixels_are_shown_changed_shrunk_and_let_go() {
    let mut host = host(40, 40, 1.0);
    let stripes = |x, _| if x % 8 == 0 { [255; 4] } else { [0, 0, 0, 255] };
    let mut own = Picture::from_fn([32, 32], stripes).unwrap();
    let mut capture = |own: &Picture| {
        let mut app = |ui: &mut Ui| {
            ui.picture(own, "Stripes");
            let small = Style::new().size(vec2(4.0, 4.0));
            let texture = ui.texture(own);
            ui.add(Image::new(texture).style(small));
        };
        host.frame(&mut app, 0.1);
        host.capture(&mut app).unwrap()
    };
    let drawn = capture(&own);
    assert_eq!(
        (drawn[(8, 5)].0, drawn[(9, 5)].0),
        ([255; 4], [0, 0, 0, 255])
    );
    let eighth = Color::linear(0.125, 0.0, 0.0, 1.0).to_srgb()[0];
    assert!(
        drawn[(1, 33)][0].abs_diff(eighth) <= 2,
        "{:?}",
        drawn[(1, 33)]
    );
    own.rgba_mut()[..4].copy_from_slice(&[10, 200, 30, 255]);
    assert_eq!(capture(&own)[(0, 0)].0, [10, 200, 30, 255]);
    drop(own);
    host.frame(&mut |_: &mut Ui| (), 0.1);
    assert!(host.ui().paint_list().pictures.is_empty());

    assert!(Picture::new([2, 2], [0; 15]).is_err());
    assert!(Picture::from_fn([0, 2], stripes).is_err());
    assert!(Picture::from_fn([u32::MAX; 2], stripes).is_err());
}

#[test]
fn the_viewer_shows_square_texels_over_a_chequerboard() {
    let own = Picture::new([2, 1], [255, 0, 0, 255, 0, 255, 0, 0]).unwrap();
    let mut app = |ui: &mut Ui| _ = ui.add(ImageViewer::new("Texels", &own));
    let mut host = host(200, 130, 1.0);
    let drawn = host.capture(&mut app).unwrap();
    let theme = host.ui().theme();
    assert_eq!(drawn[(99, 50)].0, [255, 0, 0, 255]);
    for (x, square) in [
        (100, theme.card),
        (108, theme.control_hover),
        (116, theme.card),
    ] {
        assert!(drawn[(x, 4)][1].abs_diff(square.to_srgb()[1]) <= 1, "{x}");
    }
}
