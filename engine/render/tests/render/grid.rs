//! The grid.

use dh_geometry::Projection;
use dh_render::{Grid, View};
use dh_world::Scene;
use glam::Vec3;

use crate::studio::*;

fn void() -> Scene {
    Set::new().under_dome(0.0)
}

fn gridded(scene: &Scene, mut view: View) -> Photograph {
    view.grid = Some(Grid::for_camera(&view.camera));
    photograph(scene, &view)
}

fn flat(eye: [f32; 3], target: [f32; 3], height: f32) -> View<'static> {
    let mut view = looking(eye, target);
    view.camera.projection = Projection::Orthographic { height };
    view
}

fn largest_difference(first: &Photograph, second: &Photograph) -> f32 {
    let pixels = (0..SIZE.y).flat_map(|y| (0..SIZE.x).map(move |x| (x, y)));
    pixels
        .map(|(x, y)| (first.pixel(x, y) - second.pixel(x, y)).abs().max_element())
        .fold(0.0, f32::max)
}

#[test]
fn a_flat_view_has_the_grid_of_the_plane_that_it_faces() {
    // Half a pixel aside, so that each line falls on one row or column. The last is past its plane.
    let aside = 1.0 / 32.0;
    let sights = [
        (Vec3::Y, 0, 2, 9.0),
        (Vec3::Z, 0, 1, 9.0),
        (Vec3::X, 1, 2, -9.0),
    ];
    for (normal, first, second, distance) in sights {
        let eye = normal * distance + (Vec3::ONE - normal) * aside;
        let picture = gridded(&void(), flat(eye.into(), (eye - normal).into(), 8.0));
        let at =
            |a: f32, b: f32| picture.at((Vec3::AXES[first] * a + Vec3::AXES[second] * b).into());
        assert_eq!(at(2.5, 0.0).max_position(), first);
        assert_eq!(at(0.0, 2.5).max_position(), second);
        assert!(at(2.5, 0.0).max_element() > 0.5 && at(0.0, 2.5).max_element() > 0.5);
        assert!(at(2.0, 1.5).x > 0.04 && at(1.5, -3.0).x > 0.04);
        assert_shows(at(2.5, 1.5), Vec3::ZERO);
    }
}

#[test]
fn no_step_of_the_zoom_makes_lines_jump() {
    let scene = void();
    let at = |height| {
        gridded(
            &scene,
            flat([500.0, 9.0, 500.0], [500.0, 0.0, 500.0], height),
        )
    };
    // The finest decade is exchanged where a metre is five pixels.
    let jump = largest_difference(&at(25.59), &at(25.61));
    assert!(jump < 0.02, "{jump}");
    assert!(largest_difference(&at(8.0), &at(80.0)) < 0.15);
    assert!(largest_difference(&at(8.0), &at(25.6)) > 0.03);
}

#[test]
fn a_floor_in_the_plane_hides_none_of_it_and_a_crate_hides_all() {
    let mut set = Set::new();
    set.floor(unlit(Vec3::ZERO));
    let floor = set.under_dome(0.0);
    let mut set = Set::new();
    set.material("black", unlit(Vec3::ZERO));
    set.block("lid", [0.0, 0.1, 0.0], [900.0, 0.2, 900.0], "black");
    let covered = set.under_dome(0.0);
    let views = [
        looking([3.0, 1.7, 4.0], [0.0; 3]),
        looking([9.0, 0.6, 2.0], [6.0, -1.0, 0.0]),
        flat([3.0, 5.0, 4.0], [0.0; 3], 6.0),
        from_above(),
    ];
    for view in views {
        let (alone, none) = (gridded(&void(), view.clone()), photograph(&void(), &view));
        assert!(largest_difference(&alone, &none) > 0.1);
        assert!(largest_difference(&alone, &gridded(&floor, view.clone())) < 0.002);
        let hidden = gridded(&covered, view);
        assert!((64..128).all(|y| (0..128).all(|x| hidden.pixel(x, y) == Vec3::ZERO)));
    }
}

#[test]
fn the_grid_is_the_same_ten_kilometres_out() {
    let scene = void();
    // Each is exactly as far within its cell of 100 m, and sees no axis.
    let [near, far] = [200.0, 10_000.0].map(|out| {
        let eye = [out + 3.0625, 0.1, out + 3.125];
        gridded(
            &scene,
            looking(eye, [eye[0] - 0.0625, -0.15, eye[2] - 0.125]),
        )
    });
    assert!(near.bytes.chunks(4).any(|pixel| pixel[0] > 60));
    assert!(largest_difference(&near, &far) < 0.002);
}
