//! A collider's shapes, met by the pawn and by props.

use dh_world::{Replica, hull_edges};
use glam::Vec3;

use crate::fixtures::*;
use crate::props::{among, assert_rests, bounds, prop, wait, walk};

#[track_caller]
fn shape(replica: &mut Replica, id: &str, shapes: &str) {
    say(
        replica,
        &format!(r#"scene.put {id} dh.collider {{"shapes":[{shapes}]}}"#),
    )
    .unwrap();
}

#[test]
fn a_plain_object_stops_the_pawn_with_each_shape() {
    let corners = "[[-2,-1,1],[2,-1,1],[-2,2,1],[2,2,1],[0,0,-1]]";
    for (shapes, depth) in [
        (r#"{"halfExtents":[1,1,0.25],"center":[0,0,1]}"#, 1.25),
        (r#"{"halfExtents":[2,1,0.25],"rotation":[0,90,0]}"#, 2.0),
        (r#"{"type":"sphere","radius":0.75}"#, 0.75),
        (r#"{"type":"capsule","radius":0.2}"#, 0.2),
        (&format!(r#"{{"type":"hull","points":{corners}}}"#), 1.0),
    ] {
        let mut replica = replica(among(vec![holding(
            "post",
            [0.0, 1.0, -4.0],
            "dh.collider",
        )]));
        shape(&mut replica, "post", shapes);
        assert_near(
            walk(&mut replica, 1.0, 0.95),
            [0.0, 0.0, depth - 3.69],
            0.05,
        );
        assert!(object(replica.scene(), "post").shape().is_none());
        say(&mut replica, "scene.set post dh.collider state trigger").unwrap();
        assert!(walk(&mut replica, 1.0, 1.5).z < -6.0, "{shapes}");
    }
}

#[test]
fn shapes_replace_the_geometry_of_a_box_and_of_a_model() {
    let mut model = instance("model");
    model.properties.pose.position = Vec3::new(-10.0, 1.0, -2.0);
    let mut replica = replica(among(vec![model, prop("crate", [3.0, 2.0, 0.0])]));
    shape(&mut replica, "crate", r#"{"type":"sphere","radius":1}"#);
    assert_rests(&mut replica, "crate", 0.75);
    assert!(walk(&mut replica, 1.0, 1.0).z > -1.5);
    shape(&mut replica, "model", r#"{"center":[10,0,-3]}"#);
    assert_near(walk(&mut replica, 1.0, 1.5), [0.0, 0.0, -4.19], 0.05);
}

#[test]
fn the_pawn_slides_on_the_surface_that_a_collider_names() {
    let mut replica = replica(among(Vec::new()));
    say(&mut replica, "scene.set floor dh.collider material ice").unwrap();
    let released = walk(&mut replica, 1.0, 1.2);
    assert!(walk(&mut replica, 0.0, 1.2).distance(released) > 1.9);
}

#[test]
fn a_hull_has_the_edges_of_its_faces_however_many_points_it_is_given() {
    let cube = dh_geometry::Aabb::new(Vec3::ZERO, Vec3::ONE).corners();
    let mut random = fastrand::Rng::with_seed(7);
    let inside = std::iter::repeat_with(|| Vec3::new(random.f32(), random.f32(), random.f32()));
    assert_eq!(hull_edges(inside.take(900).chain(cube)).len(), 12);
    assert_eq!(hull_edges([Vec3::ZERO, Vec3::X]).len(), 12);
    assert!(hull_edges([Vec3::ONE; 5]).is_empty());
    for round in 0..300 {
        let mut axis = || [0.0, 1e-6, 1e-2, 1.0, 1e4][random.usize(..5)];
        let size = Vec3::new(axis(), axis(), axis());
        let turn = glam::Quat::from_scaled_axis(Vec3::new(1.0, 2.0, 3.0) * (round % 3) as f32);
        let mut step = || random.u8(..4) as f32;
        let points = (0..round % 40).map(|_| turn * (size * Vec3::new(step(), step(), step())));
        assert!(
            hull_edges(points)
                .iter()
                .flatten()
                .all(|end| end.is_finite())
        );
    }
}

#[test]
fn bodies_with_no_size_or_far_away_harm_nothing() {
    let shapes = [
        r#"{"type":"sphere","radius":0}"#,
        r#"{"type":"capsule","radius":0,"halfHeight":0}"#,
        r#"{"halfExtents":[0,0,0]}"#,
        r#"{"halfExtents":[1,0,1]}"#,
        r#"{"halfExtents":[1e30,1e30,1e30]}"#,
        r#"{"type":"hull","points":[[0,0,0]]}"#,
        r#"{"type":"hull","points":[[0,0,0],[1,1,1],[2,2,2]]}"#,
        r#"{"type":"mesh"}"#,
    ];
    let scales = ["1 1 1", "0 0 0", "1 0 1", "-1 1 1"];
    for (shapes, scale) in shapes.iter().flat_map(|it| scales.map(|scale| (it, scale))) {
        let post = brush("post", [0.0; 3], [1.0; 3]);
        let mut replica = replica(among(vec![post, prop("crate", [0.0; 3])]));
        for id in ["post", "crate"] {
            shape(&mut replica, id, shapes);
            say(
                &mut replica,
                &format!("scene.transform {id} 0 1 -1 0 0 0 {scale}"),
            )
            .unwrap();
        }
        assert!(
            walk(&mut replica, 1.0, 0.7).is_finite(),
            "{shapes} at {scale}"
        );
        assert!(
            object(replica.scene(), "crate").world().is_finite(),
            "{shapes} at {scale}"
        );
    }
    let far = brush("far", [1e4, -0.5, 1e4], [9.0, 1.0, 9.0]);
    let mut replica = replica(among(vec![far, prop("crate", [1e4, 2.0, 1e4])]));
    wait(&mut replica, 3.0);
    assert_near(bounds(&replica, "crate").center(), [1e4, 0.25, 1e4], 0.05);
}
