//! Objects that a view leaves out, and objects that come and go between frames.

use dh_content::{LightKind, Property};
use dh_render::{Hidden, View};
use dh_world::{Edit, Handle, Scene};
use glam::Vec3;

use crate::studio::*;

fn without<'a>(view: &View<'a>, objects: &'a [Handle], version: u64) -> View<'a> {
    let mut view = View::new(view.camera, view.size);
    view.hidden = Hidden { objects, version };
    view
}

#[test]
fn a_hidden_object_leaves_no_pixel_no_shadow_and_no_outline() {
    let mut set = Set::new();
    set.floor(matt(grey(0.5)));
    set.block("crate", [0.0, 1.0, 0.0], [1.0; 3], "floor");
    set.light("lamp", [1.5, 3.0, 0.0], light(LightKind::Point, 5.0));
    let mut scene = set.in_daylight();
    let hidden = [scene.handle("crate").unwrap()];
    let view = looking([0.0, 4.0, 5.0], [0.0; 3]);
    let mut renderer = renderer();
    let mut bytes = |scene: &Scene, view: &View| photograph_with(&mut renderer, scene, view).bytes;

    let whole = bytes(&scene, &view);
    let mut hiding = without(&view, &hidden, 1);
    hiding.outlines.selected = &hidden;
    let left_out = bytes(&scene, &hiding);
    assert!(left_out != whole);
    assert!(bytes(&scene, &without(&view, &[], 2)) == whole);

    bytes(&scene, &hiding);
    let moved = Edit::set("crate", Property::Position, Vec3::ONE);
    scene.apply(&moved).unwrap();
    assert!(
        bytes(&scene, &hiding) == left_out,
        "an edit does not show it"
    );

    let object = "crate".into();
    scene.apply(&Edit::Delete { object }).unwrap();
    assert!(bytes(&scene.clone(), &view) == left_out);
}

#[test]
fn any_run_of_hiding_and_restyling_shows_each_object_as_it_is() {
    const SIDE: usize = 7;
    let mut glass = unlit(grey(0.4));
    glass.alpha_mode = dh_content::AlphaMode::Blend;
    let paints = [("dark", 0.1), ("pale", 0.25), ("glass", 0.4)];
    let mut set = Set::new();
    set.material("dark", unlit(grey(0.1)));
    set.material("pale", unlit(grey(0.25)));
    set.material("glass", glass);
    let place = |index: usize| {
        [
            (index % SIDE) as f32 - 3.0,
            0.0,
            (index / SIDE) as f32 - 3.0,
        ]
    };
    let ids: Vec<String> = (0..SIDE * SIDE)
        .map(|index| format!("crate{index}"))
        .collect();
    for (index, id) in ids.iter().enumerate() {
        set.block(id, place(index), [0.5; 3], "dark");
    }
    let mut scene = set.under_dome(0.0);
    let mut renderer = renderer();
    let mut random = fastrand::Rng::with_seed(5);
    let mut shown = vec![0.1; ids.len()];
    for version in 1..20 {
        for _ in 0..4 {
            let (index, (paint, value)) = (random.usize(..ids.len()), paints[random.usize(..3)]);
            let material = Property::Field("dh.box".into(), "material".into());
            scene
                .apply(&Edit::set(ids[index].as_str(), material, paint))
                .unwrap();
            shown[index] = value;
        }
        let share = [0, 10, 100][random.usize(..3)];
        let away: Vec<bool> = ids.iter().map(|_| random.u32(..100) < share).collect();
        let hidden = ids.iter().zip(&away).filter(|(_, away)| **away);
        let hidden: Vec<Handle> = hidden.filter_map(|(id, _)| scene.handle(id)).collect();
        let view = without(&from_above(), &hidden, version);
        let picture = photograph_with(&mut renderer, &scene, &view);
        for (index, away) in away.into_iter().enumerate() {
            let expected = if away { 0.0 } else { shown[index] };
            assert_shows(picture.at(place(index)), grey(expected));
        }
        let triangles = 12 * (ids.len() - hidden.len()) as u64;
        assert_eq!(renderer.stats().triangles, triangles);
        assert_eq!(renderer.read_triangles_in_view().unwrap(), triangles);
    }
}
