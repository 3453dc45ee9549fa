//! A rectangle's frustum holds what the camera shows in that rectangle.

use dh_geometry::{Aabb, Camera, Projection};
use fastrand::Rng;
use glam::{Affine3A, Vec2, Vec3};

const SIZE: Vec2 = Vec2::new(800.0, 500.0);

fn point(random: &mut Rng) -> Vec3 {
    Vec3::from_array([(); 3].map(|()| random.f32() * 20.0 - 10.0))
}

#[test]
fn a_point_is_inside_when_its_pixel_is_in_either_projection() {
    let mut random = Rng::with_seed(7);
    let mut inside = 0;
    for round in 0..4000 {
        let mut camera = Camera::looking(point(&mut random) * 3.0, Vec3::ZERO);
        if round % 2 == 0 {
            camera.projection = Projection::Orthographic { height: 25.0 };
        }
        let [one, other] = [(); 2].map(|()| Vec2::new(random.f32(), random.f32()) * SIZE);
        let frustum = camera.frustum(one, other, SIZE).unwrap();
        let probe = point(&mut random);
        let ahead = (probe - camera.eye).dot(camera.forward()) > Camera::NEAR;
        let margin = (camera.project(probe, SIZE).filter(|_| ahead)).map_or(-1.0, |pixel| {
            (pixel - one.min(other))
                .min(one.max(other) - pixel)
                .min_element()
        });
        if margin.abs() > 0.01 {
            assert_eq!(frustum.touches_ball(probe, 0.0), margin > 0.0);
            assert_eq!(frustum.touches_triangle([probe; 3]), margin > 0.0);
            assert_eq!(frustum.may_touch(&Aabb::new(probe, probe)), margin > 0.0);
            let mirror = Affine3A::from_translation(probe) * Affine3A::from_scale(Vec3::NEG_X);
            assert_eq!(
                frustum.within(&mirror).touches_ball(Vec3::Y, 0.0),
                margin > 0.0
            );
            inside += u32::from(margin > 0.0);
        }
    }
    assert!(inside > 200, "{inside}");
}

#[test]
fn a_triangle_counts_by_its_surface_and_not_by_its_corners_or_its_box() {
    let camera = Camera::looking(Vec3::Z * 10.0, Vec3::ZERO);
    let frustum = camera
        .frustum(SIZE / 2.0 - 5.0, SIZE / 2.0 + 5.0, SIZE)
        .unwrap();
    let flat = |corners: [(f32, f32); 3]| corners.map(|(x, y)| Vec3::new(x, y, 0.0));
    assert!(frustum.touches_triangle(flat([(-5.0, -5.0), (5.0, -5.0), (0.0, 5.0)])));
    assert!(!frustum.touches_triangle(flat([(-3.0, 5.0), (5.0, -3.0), (5.0, 5.0)])));
    assert!(!frustum.touches_triangle([Vec3::NAN; 3]));
}

#[test]
fn a_rectangle_or_a_picture_with_no_area_has_no_frustum() {
    let camera = Camera::looking(Vec3::Z, Vec3::ZERO);
    assert_eq!(camera.frustum(Vec2::ONE, Vec2::ONE, SIZE), None);
    assert_eq!(camera.frustum(Vec2::ZERO, Vec2::ONE, Vec2::ZERO), None);
}
