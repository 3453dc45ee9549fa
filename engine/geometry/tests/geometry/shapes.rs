//! Poses, cameras, boxes and meshes.

use dh_geometry::{Aabb, Camera, Mesh, Pose, Projection, Ray};
use glam::{Quat, Vec2, Vec3};

use crate::point;

fn turned(rotation: Vec3) -> Pose {
    Pose {
        rotation,
        ..Pose::IDENTITY
    }
}

#[test]
fn a_rotation_is_x_then_y_then_z() {
    let [x, y, z] = [20.0_f32, -130.0, 250.0];
    let want = Quat::from_rotation_z(z.to_radians())
        * Quat::from_rotation_y(y.to_radians())
        * Quat::from_rotation_x(x.to_radians());
    assert!(turned(Vec3::new(x, y, z)).quat().dot(want).abs() > 0.999_999);
}

#[test]
fn quarter_turns_are_exact() {
    let matrix = turned(Vec3::new(90.0, -270.0, 540.0)).matrix();
    let moved = matrix.transform_point3(Vec3::new(0.1, 0.2, 0.3));
    assert_eq!(moved, Vec3::new(-0.2, 0.3, -0.1));
}

#[test]
fn angles_come_back_from_their_quaternion() {
    let mut chance = fastrand::Rng::with_seed(1);
    for round in 0..2000 {
        let mut angles = point(&mut chance, 400.0).round();
        if round % 4 == 0 {
            angles.y = [90.0, -90.0, 270.0][round % 3];
        }
        let back = Pose::euler_of(turned(angles).quat(), angles);
        assert!(back.abs_diff_eq(angles, 0.01), "{angles} became {back}");
    }
}

#[test]
fn pixels_rays_and_clip_space_agree() {
    let size = Vec2::new(1600.0, 900.0);
    let pixel = Vec2::new(200.0, 700.0);
    let mut camera = Camera::looking(Vec3::new(3.0, 4.0, 9.0), Vec3::X);
    assert!(camera.project(Vec3::X, size).unwrap().distance(size / 2.0) < 0.01);
    assert_eq!(camera.project(camera.eye - camera.forward(), size), None);

    for projection in [camera.projection, Projection::Orthographic { height: 7.0 }] {
        camera.projection = projection;
        let ray = camera.ray(pixel, size);
        assert!(camera.project(ray.at(12.0), size).unwrap().distance(pixel) < 0.01);
        let beside = ray.at(12.0) + camera.right() * camera.metres_per_pixel(ray.at(12.0), size);
        assert!(
            camera
                .project(beside, size)
                .unwrap()
                .distance(pixel + Vec2::X)
                < 0.01
        );

        let matrix = camera.clip(size.x / size.y) * camera.view();
        let [near, far] = [12.0, 90.0].map(|t| matrix.project_point3(ray.at(t)));
        assert!((Vec2::new(1.0 + near.x, 1.0 - near.y) * size / 2.0).distance(pixel) < 0.01);
        assert!(0.0 < far.z && far.z < near.z && near.z < 1.0);
    }
}

#[test]
fn a_ray_in_the_plane_of_a_face_meets_the_box() {
    let bounds = Aabb::new(Vec3::ZERO, Vec3::ONE);
    let along = |y| bounds.hit(&Ray::new(Vec3::new(-2.0, y, 0.0), Vec3::X));
    assert_eq!([0.0, 1.0, 1.1].map(along), [Some(2.0), Some(2.0), None]);
    assert_eq!(Aabb::EMPTY.hit(&Ray::new(Vec3::ZERO, Vec3::ONE)), None);
}

#[test]
fn a_transformed_box_is_the_box_of_its_corners() {
    let bounds = Aabb::new(Vec3::new(-1.0, 2.0, 3.0), Vec3::new(4.0, 5.0, 9.0));
    let matrix = turned(Vec3::new(10.0, 200.0, 75.0)).matrix();
    let want = Aabb::from_points(bounds.corners().map(|it| matrix.transform_point3(it)));
    let got = bounds.transformed(&matrix);
    assert!(got.min.abs_diff_eq(want.min, 1e-5) && got.max.abs_diff_eq(want.max, 1e-5));
}

#[test]
fn computed_normals_and_tangents_match_the_unit_box() {
    let mut mesh = Mesh::unit_box();
    for vertex in &mut mesh.vertices {
        (vertex.normal, vertex.tangent) = (Vec3::ZERO, [0.0; 4]);
    }
    mesh.compute_normals();
    mesh.compute_tangents();
    assert_eq!(mesh, Mesh::unit_box());
}
