//! What holds for every layout, tried on seeded random ones.

use fastrand::Rng;
use halcyon_dock::{Destination, Edges, Gesture, Grab, Layout, Placement, Point, Rect, Side};

use crate::desk::{Desk, measure};

fn random_layout(random: &mut Rng) -> Layout {
    let mut layout = Layout::default();
    for index in 0..random.usize(1..14) {
        let stem = random.choice(["", "", "", "wide", "é:", "h["]).unwrap();
        let neighbor = random
            .choice(layout.windows())
            .unwrap_or_default()
            .to_owned();
        let (neighbor, share) = (neighbor.as_str(), random.f32());
        let side = random.choice(Side::ALL).unwrap();
        let destination = match random.u8(..8) {
            0 => Destination::Float(random_rect(random)),
            1 | 2 => Destination::Tab {
                neighbor,
                position: random.usize(..3),
            },
            3 => Destination::Edge { side, share },
            _ => Destination::Split {
                neighbor,
                side,
                share,
            },
        };
        let window = format!("{stem}{index}");
        if !layout.place(&window, destination) {
            assert!(layout.place(&window, Destination::Edge { side, share }));
        }
        if random.u8(..3) == 0 {
            layout.pop_out(&window, random_placement(random));
        }
    }
    layout
}

fn random_placement(random: &mut Rng) -> Placement {
    let rect = random_rect(random);
    Placement {
        size: rect.size(),
        position: random
            .bool()
            .then_some(Point::new(rect.x * 20.0, rect.y * 1e4)),
    }
}

fn random_rect(random: &mut Rng) -> Rect {
    let [x, y] = [0; 2].map(|_| random.f32() * 400.0 - 200.0);
    let [width, height] = [0; 2].map(|_| random.f32().powi(2) * 3000.0);
    Rect::new(x, y, width, height)
}

fn random_desk(random: &mut Rng) -> Desk {
    let mut desk = Desk::new("-");
    desk.layout = random_layout(random);
    desk.metrics.divider = random.choice([0.0, 2.0, 5.0]).unwrap();
    desk.metrics.scale = random.choice([1.0, 1.25, 1.5, 2.0]).unwrap();
    desk.solve();
    desk
}

fn assert_round_trip(layout: &Layout) {
    assert_eq!(layout.to_string().parse().as_ref(), Ok(layout), "{layout}");
}

/// Counts in physical pixels, where the tiling is exact.
fn assert_tiles(desk: &Desk) {
    let pixels = |rect: Rect| {
        [rect.x, rect.y, rect.right(), rect.bottom()].map(|edge| {
            let edge = edge * desk.metrics.scale;
            assert!(
                (edge - edge.round()).abs() < 0.01,
                "{rect:?} is between pixels"
            );
            edge.round() as i64
        })
    };
    let overlap = |a: [i64; 4], b: [i64; 4]| {
        (a[2].min(b[2]) - a[0].max(b[0])).max(0) * (a[3].min(b[3]) - a[1].max(b[1])).max(0)
    };
    let docked = desk
        .solution
        .panes()
        .iter()
        .filter(|pane| !pane.is_floating());
    let dividers = desk.solution.dividers().iter().map(|divider| divider.rect);
    let tiles: Vec<_> = docked
        .map(|pane| pane.rect)
        .chain(dividers)
        .map(pixels)
        .collect();
    let area = pixels(desk.solution.area());
    for (index, &tile) in tiles.iter().enumerate() {
        assert_eq!(
            overlap(tile, area),
            overlap(tile, tile),
            "{} spills",
            desk.layout
        );
        assert!(
            tiles[..index]
                .iter()
                .all(|&other| overlap(tile, other) == 0),
            "{}",
            desk.layout
        );
    }
    let covered: i64 = tiles.iter().map(|&tile| overlap(tile, tile)).sum();
    assert!(
        tiles.is_empty() || covered == overlap(area, area),
        "{} has a gap",
        desk.layout
    );
}

#[test]
fn every_tree_spells_and_parses_back() {
    let mut random = Rng::with_seed(1);
    for _ in 0..2000 {
        assert_round_trip(&random_layout(&mut random));
    }
}

#[test]
fn solved_panes_tile_their_area() {
    let mut random = Rng::with_seed(2);
    for _ in 0..2000 {
        let mut desk = random_desk(&mut random);
        desk.area = random_rect(&mut random);
        desk.solve();
        assert_tiles(&desk);
    }
}

#[test]
fn with_room_enough_every_window_has_its_floor_at_every_scale() {
    let mut random = Rng::with_seed(3);
    for _ in 0..1000 {
        let mut desk = random_desk(&mut random);
        desk.area = Rect::new(0.0, 0.0, 4200.0, 800.0);
        desk.solve();
        for window in desk.layout.windows() {
            let (body, size) = (desk.pane(window).body, measure(window));
            assert!(
                body.width > size.floor.width - 0.01,
                "{window} in {}",
                desk.layout
            );
            assert!(
                body.height > size.floor.height - 0.01,
                "{window} in {}",
                desk.layout
            );
            assert!(desk.tab(window).width > size.tab_width - 0.01);
        }
    }
}

#[test]
fn any_run_of_gestures_keeps_each_window_exactly_once() {
    let mut random = Rng::with_seed(4);
    let sorted = |layout: &Layout| {
        let mut windows: Vec<_> = layout.windows().into_iter().map(str::to_owned).collect();
        windows.sort();
        windows
    };
    for _ in 0..200 {
        let mut desk = random_desk(&mut random);
        let windows = sorted(&desk.layout);
        for _ in 0..40 {
            let window = random.choice(&windows).unwrap();
            match random.u8(..12) {
                0 => assert!(desk.layout.pop_out_tab(window, random_rect(&mut random))),
                1 => _ = desk.layout.pop_out(window, random_placement(&mut random)),
                2..6 => _ = desk.layout.bring_back(window),
                _ => {}
            }
            desk.solve();
            assert_round_trip(&desk.layout);
            if desk.layout.placement(window).is_some() {
                let (grab, point) = (Grab::Tab(window), Point::default());
                assert!(Gesture::begin(&mut desk.layout, &desk.solution, grab, point).is_none());
                continue;
            }
            let dividers = desk.solution.dividers().len();
            let grab = match (random.u8(..6), desk.layout.is_floating(window)) {
                (0, true) => Grab::Move(window),
                (1, true) => Grab::Resize(window, random.choice(Edges::ALL).unwrap()),
                (2, _) if dividers > 0 => Grab::Divider(random.usize(..dividers)),
                _ => Grab::Tab(window),
            };
            let path = [0; 3].map(|_| (random.f32() * 1060.0 - 30.0, random.f32() * 660.0 - 30.0));
            let from: Point = desk.tab(window).center();
            let before = desk.layout.clone();
            let changed = desk.drag(grab, from, &path);
            assert_eq!(changed, desk.layout != before);
            assert_eq!(
                desk.layout.placement(window),
                None,
                "it was dropped into another system window"
            );
            assert_eq!(sorted(&desk.layout), windows);
            assert_round_trip(&desk.layout);
            assert_tiles(&desk);
        }
    }
}

#[test]
fn popping_out_and_coming_back_changes_nothing() {
    let mut random = Rng::with_seed(6);
    for _ in 0..1000 {
        let before = random_layout(&mut random);
        for float in before
            .floats()
            .iter()
            .filter(|float| float.placement().is_none())
        {
            let (mut layout, window) = (before.clone(), float.tabs().front());
            assert!(layout.pop_out(window, random_placement(&mut random)));
            let mut layout: Layout = layout.to_string().parse().unwrap();
            assert!(layout.bring_back(window));
            assert_eq!(layout, before);
        }
    }
}

#[test]
fn no_text_makes_the_parser_panic_and_what_it_accepts_is_sound() {
    let mut random = Rng::with_seed(5);
    let alphabet: Vec<char> = "hv[],:;+!%-.019eEaf \n木".chars().collect();
    let mut accepted = 0;
    for _ in 0..1000 {
        let spelling = random_layout(&mut random).to_string();
        for _ in 0..20 {
            let mut letters: Vec<char> = spelling.chars().collect();
            for _ in 0..random.usize(1..4) {
                let at = random.usize(..=letters.len());
                let end = (at + random.usize(..3)).min(letters.len());
                let letter = random.choice(&alphabet).copied().filter(|_| random.bool());
                letters.splice(at..end, letter);
            }
            if let Ok(layout) = letters.into_iter().collect::<String>().parse::<Layout>() {
                accepted += 1;
                assert_round_trip(&layout);
            }
        }
    }
    assert!(
        (1000..19_000).contains(&accepted),
        "{accepted} were accepted"
    );
}
