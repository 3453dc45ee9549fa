//! Splines, waves, the fold and the carve.

use std::sync::Arc;

use dh_geometry::Spline;
use dh_geometry::water::*;
use glam::{Affine3A, UVec2, Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use crate::point;

const SWELL: Spectrum = Spectrum {
    height: 1.5,
    wavelength: 20.0,
    direction: 90.0,
    choppiness: 1.0,
};
const GRID: Grid = Grid {
    center: Vec3::ZERO,
    extent: vec3(256.0, 128.0, 256.0),
    resolution: 256,
};

fn plan(kind: Kind, points: &[Vec3]) -> Plan {
    let station = |&position: &Vec3| Station {
        position,
        half_width: 3.0,
        depth: 2.0,
    };
    Plan {
        kind,
        stations: points.iter().map(station).collect(),
        extent: 200.0,
        bank: 6.0,
        carve: 1.0,
        heading: Vec2::X,
        speed: if kind == Kind::River { 2.0 } else { 0.0 },
        wave_scale: 1.0,
    }
}

fn stand(plan: Plan) -> Body {
    Body::new(plan, Affine3A::IDENTITY).unwrap()
}

fn ring(kind: Kind, radius: f32) -> Body {
    let ways = (0..8).map(|it| Vec2::from_angle(it as f32 * std::f32::consts::FRAC_PI_4) * radius);
    stand(plan(
        kind,
        &Vec::from_iter(ways.map(|it| vec3(it.x, 0.0, it.y))),
    ))
}

fn field(bodies: &[Body]) -> Field {
    let mut field = Field::new(GRID, Arc::new(|_| None));
    field.set_bodies(numbered(bodies));
    field
}

fn numbered(bodies: &[Body]) -> Vec<(u16, Arc<Body>)> {
    (1..).zip(bodies.iter().cloned().map(Arc::new)).collect()
}

fn tiles() -> impl Iterator<Item = UVec2> {
    (0..64).map(|index| UVec2::new(index % 8, index / 8))
}

#[test]
fn a_spline_passes_its_points_and_never_rises_between_falling_ones() {
    let points = [
        vec3(0.0, 30.0, 0.0),
        vec3(1.0, 10.0, 0.0),
        vec3(20.0, 9.9, 9.0),
        vec3(22.0, 0.0, 30.0),
    ];
    let spline = Spline::new(points, false).unwrap();
    for (index, point) in points.into_iter().enumerate() {
        assert!(spline.frame(index as f32).position.abs_diff_eq(point, 1e-4));
    }
    let heights = Vec::from_iter((0..=300).map(|it| spline.frame(it as f32 / 100.0).position.y));
    assert!(heights.windows(2).all(|pair| pair[1] <= pair[0] + 1e-5));
    assert!(spline.frame(0.0).side.abs_diff_eq(Vec3::Z, 1e-5));
}

#[test]
fn points_over_one_another_are_one_and_too_few_are_a_fault() {
    let (a, above, b) = (Vec3::ZERO, Vec3::Y * 20.0, Vec3::X);
    let fault = |kind, points: &[Vec3]| Body::new(plan(kind, points), Affine3A::IDENTITY).err();
    assert_eq!(
        fault(Kind::River, &[a, above]),
        Some(Fault::TooFewPoints(2))
    );
    assert_eq!(
        fault(Kind::Lake, &[a, b, above]),
        Some(Fault::TooFewPoints(3))
    );
    assert_eq!(fault(Kind::River, &[a, Vec3::NAN]), Some(Fault::OutOfReach));
    assert_eq!(fault(Kind::Ocean, &[]), None);
    assert_eq!(Spline::new([a, above, b], false).unwrap().sources(), [0, 2]);
}

#[test]
fn a_sea_has_its_stated_height_and_a_zeroed_one_is_flat() {
    let (mut chance, waves) = (fastrand::Rng::with_seed(1), Sea::new(SWELL).at(1e7));
    let mut height = || {
        waves
            .surface(point(&mut chance, 500.0).xz(), 1.0)
            .displacement
            .y
    };
    let deviation = ((0..4000).map(|_| height().powi(2)).sum::<f32>() / 4000.0).sqrt();
    assert!((4.0 * deviation - SWELL.height).abs() < 0.1, "{deviation}");
    let still = Sea::new(Spectrum::default())
        .at(3.0)
        .over(Vec2::ONE, |_| 1.0);
    assert_eq!((still.displacement, still.normal), (Vec3::ZERO, Vec3::Y));
}

#[test]
fn the_normal_and_the_velocity_are_those_of_the_displaced_surface() {
    let (mut chance, sea) = (fastrand::Rng::with_seed(2), Sea::new(SWELL));
    for _ in 0..200 {
        let (rest, time) = (point(&mut chance, 30.0).xz(), chance.f64() * 100.0);
        let at = |rest: Vec2, time| {
            vec3(rest.x, 0.0, rest.y) + sea.at(time).surface(rest, 1.0).displacement
        };
        let surface = sea.at(time).surface(rest, 1.0);
        let velocity = (at(rest, time + 0.01) - at(rest, time - 0.01)) / 0.02;
        assert!(surface.velocity.abs_diff_eq(velocity, 0.01));
        for way in [Vec2::X * 0.02, Vec2::Y * 0.02] {
            let along = (at(rest + way, time) - at(rest - way, time)).normalize();
            assert!(along.dot(surface.normal).abs() < 0.01);
        }
        let found = sea.at(time).over(at(rest, time).xz(), |_| 1.0);
        assert!(found.displacement.abs_diff_eq(surface.displacement, 0.005));
    }
}

#[test]
fn a_river_runs_downhill_whichever_way_it_is_drawn_and_gives_way_to_a_lake() {
    let mut points = [
        vec3(-90.0, 6.0, 0.0),
        vec3(-40.0, 0.4, 0.0),
        vec3(-10.0, 0.0, 0.0),
    ];
    for _ in 0..2 {
        points.reverse();
        let field = field(&[stand(plan(Kind::River, &points)), ring(Kind::Lake, 25.0)]);
        let along = |step| field.at(vec2(-88.0 + step as f32 / 4.0, 0.0)).unwrap();
        let course = Vec::from_iter((0..350).map(along));
        assert!(
            course[0].flow.x > 1.8 && course[0].body == 1,
            "{:?}",
            course[0]
        );
        assert_eq!(
            (course[349].flow, course[349].body, course[349].level),
            (Vec2::ZERO, 2, 0.0)
        );
        for pair in course.windows(2) {
            assert!(pair[1].is_wet() && pair[1].level <= pair[0].level + 0.002);
            assert!(pair[1].flow.distance(pair[0].flow) < 0.15, "{pair:?}");
        }
        assert!(field.at(vec2(-60.0, 3.3)).is_some_and(|it| !it.is_wet()));
    }
}

#[test]
fn an_ocean_lies_outside_its_coast_and_its_waves_die_at_the_shore_and_on_a_shoal() {
    let mut field = field(&[ring(Kind::Ocean, 30.0)]);
    let swell = |field: &Field, x| {
        field
            .at(vec2(x, 0.0))
            .filter(Rest::is_wet)
            .map(|it| it.swell)
    };
    assert_eq!(
        [0.0, 60.0, 110.0].map(|x| swell(&field, x)),
        [None, Some(1.0), None]
    );
    assert!(swell(&field, 30.3).unwrap() < 0.2);
    field.set_ground(Arc::new(|place| Some(place.x - 61.0)), &[Area::ALL]);
    assert!((swell(&field, 60.0).unwrap() - 0.5).abs() < 0.01);
    assert_eq!(swell(&field, 62.0), None);
}

#[test]
fn a_sheet_covers_the_water_and_faces_up() {
    let area = |body: Body| {
        let sheet = body.sheet();
        let areas = sheet
            .triangles()
            .map(|[a, b, c]| (b - a).cross(c - a).y / 2.0);
        areas.inspect(|it| assert!(*it > -1e-3)).sum::<f32>()
    };
    let lake = area(ring(Kind::Lake, 10.0));
    assert!((lake - 314.0).abs() < 5.0, "{lake}");
    assert!((area(ring(Kind::Ocean, 10.0)) + lake - 40_000.0).abs() < 0.5);
    assert!((area(stand(plan(Kind::River, &[Vec3::ZERO, Vec3::X * 10.0]))) - 60.0).abs() < 0.01);
}

#[test]
fn an_edited_field_equals_a_fresh_one() {
    let mut chance = fastrand::Rng::with_seed(3);
    let mut plans = [Kind::River, Kind::Lake, Kind::Ocean, Kind::River].map(|kind| {
        plan(
            kind,
            &Vec::from_iter((0..7).map(|_| point(&mut chance, 110.0) * vec3(1.0, 0.01, 1.0))),
        )
    });
    let mut kept = field(&plans.clone().map(stand));
    for round in 0..24 {
        let station = &mut plans[chance.usize(..4)].stations[chance.usize(..7)];
        match round < 16 {
            true => station.position += point(&mut chance, 20.0).with_y(0.0),
            false => {
                (station.half_width, station.depth) = (chance.f32() * 20.0, chance.f32() * 5.0)
            }
        }
        let bodies = plans.clone().map(stand);
        kept.set_bodies(numbered(&bodies[..4 - round % 5 / 4]));
        let fresh = field(&bodies[..4 - round % 5 / 4]);
        assert!(
            tiles().all(|tile| kept.tile(tile) == fresh.tile(tile)),
            "round {round}"
        );
    }
}

#[test]
fn widening_one_point_of_a_river_redoes_only_the_tiles_beside_it() {
    let points = Vec::from_iter((0..24).map(|it| vec3(it as f32 * 10.0 - 115.0, 0.0, 16.0)));
    let mut river = plan(Kind::River, &points);
    let mut field = field(&[stand(river.clone())]);
    let before = Vec::from_iter(tiles().map(|tile| field.stamp(tile)));
    river.stations[12].half_width = 8.0;
    field.set_bodies(numbered(&[stand(river)]));
    let redone = tiles()
        .zip(before)
        .filter(|(tile, stamp)| field.stamp(*tile) != *stamp);
    assert_eq!(redone.count(), 2);
}

#[test]
fn a_carve_is_smooth_holds_its_water_and_is_nothing_outside_its_areas() {
    let river = [
        vec3(-70.0, 4.0, 30.0),
        vec3(-45.0, 2.0, -5.0),
        vec3(-10.0, 0.0, 0.0),
    ];
    let bodies = [stand(plan(Kind::River, &river)), ring(Kind::Lake, 20.0)];
    let ground = |place: Vec2| 2.0 + 4.0 * (place.x / 15.0).sin() * (place.y / 11.0).cos();
    let carved = |place: Vec2| ground(place) + carve(&bodies, place, ground(place)).delta;
    let areas = Vec::from_iter(bodies.iter().flat_map(Body::carved_areas));
    let (mut chance, whole) = (
        fastrand::Rng::with_seed(4),
        Carver::new(&bodies, GRID.area()),
    );
    for _ in 0..5000 {
        let place = point(&mut chance, 60.0).xz() - Vec2::X * 25.0;
        let bed = carve(&bodies, place, ground(place));
        assert_eq!(bed, whole.at(place, ground(place)));
        assert!(areas.iter().any(|it| it.contains(place)) || bed == Bed::default());
        assert!(
            (carved(place + 0.01) - carved(place)).abs() < 0.06,
            "a step at {place}"
        );
    }
    assert!((carved(Vec2::ZERO) + 2.0).abs() < 1e-4 && carved(vec2(20.0, 0.0)).abs() < 1e-3);
    let course = bodies[0].spline().unwrap();
    for middle in course.steps().map(|it| course.frame(it).position) {
        assert!(carved(middle.xz()) < middle.y - 1.9, "dammed at {middle}");
    }
    assert_eq!(carve(&bodies, Vec2::ZERO, 9.0).owner, Some((1, 1.0)));
}

#[test]
fn a_river_banks_nothing_up_under_the_open_sea_that_it_joins() {
    let sea = stand(plan(Kind::Ocean, &[]));
    let lifted = |level: f32, ground: f32| {
        let course = [vec3(-20.0, level, 0.0), vec3(20.0, level, 0.0)];
        let river = stand(plan(Kind::River, &course));
        carve([&river, &sea], vec2(0.0, 3.0), ground).delta
    };
    assert_eq!(lifted(0.1, -1.5), 0.0);
    assert!((lifted(0.4, 0.1) - 0.3).abs() < 1e-4, "on the beach");
    assert!((lifted(3.0, -1.5) - 4.5).abs() < 1e-4, "on a causeway");
}
