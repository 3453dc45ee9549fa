//! Markers, their labels and figures, collider wireframes, and the Gizmos menu.

use glam::{Vec2, Vec3};
use image::RgbImage;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::harness::{BALE, QUAY, Scratch, Session, imported_shed};

#[derive(Debug, Deserialize)]
struct Drawn {
    markers: Vec<Marker>,
    lines: usize,
}

#[derive(Debug, Deserialize)]
struct Marker {
    id: String,
    dot: Option<Vec2>,
    opacity: f32,
    ring: Option<String>,
    label: Option<[Vec2; 2]>,
}

const NO_PIVOT: &str = "set client.editor.gizmos.selectionPivot.shape false";

fn after(session: &mut Session, lines: &str) -> Drawn {
    session.run(&format!("{lines}\nwait 0.05"));
    session.ask("editor.markers")
}

impl Drawn {
    fn ids(&self) -> Vec<&str> {
        self.markers.iter().map(|marker| &*marker.id).collect()
    }

    fn labelled(&self) -> Vec<&str> {
        let named = self.markers.iter().filter(|marker| marker.label.is_some());
        named.map(|marker| &*marker.id).collect()
    }

    fn rings(&self) -> Vec<Option<&str>> {
        self.markers.iter().map(|it| it.ring.as_deref()).collect()
    }
}

fn object(id: &str, at: Vec3, component: Value) -> Value {
    json!({ "$type": "object", "id": id, "position": at, "components": [component] })
}

fn lamp(id: &str, at: Vec3) -> Value {
    object(id, at, json!({ "$type": "dh.light", "range": 1 }))
}

fn map(objects: impl IntoIterator<Item = Value>) -> Scratch {
    let objects: Vec<Value> = objects.into_iter().collect();
    Scratch::with_map(&json!({ "$type": "dh.map", "version": 1, "objects": objects }).to_string())
}

/// The editor, looking along -Z from the origin.
fn edit(scratch: &Scratch) -> Session {
    let mut session = scratch.edit();
    session.run("camera.look 0 0 0 0 0 -1");
    session
}

fn capture(session: &mut Session, scratch: &Scratch) -> RgbImage {
    session.run("capture shot.png");
    image::open(scratch.path("shot.png")).unwrap().into_rgb8()
}

/// Whether a pixel within two of `at` passes.
fn has_near(picture: &RgbImage, at: Vec2, passes: impl Fn([u8; 3]) -> bool) -> bool {
    let corner = at.as_uvec2() - 2;
    (0..25).any(|step| {
        passes(
            picture
                .get_pixel(corner.x + step % 5, corner.y + step / 5)
                .0,
        )
    })
}

fn is_magenta([red, green, blue]: [u8; 3]) -> bool {
    red.min(blue) > green.saturating_add(50)
}

#[test]
fn a_dot_reaches_farther_than_its_name_and_both_fade() {
    let scratch = map([
        lamp("near", Vec3::new(0.0, 3.0, -10.0)),
        lamp("far", Vec3::new(0.0, 0.0, -52.5)),
        lamp("beyond", Vec3::new(9.0, 0.0, -61.0)),
        lamp("behind", Vec3::new(0.0, 0.0, 10.0)),
    ]);
    let mut session = edit(&scratch);
    let drawn = after(&mut session, "");
    assert_eq!(
        (drawn.ids(), drawn.labelled()),
        (vec!["near", "far"], vec!["near"])
    );
    assert!((drawn.markers[1].opacity - 0.5).abs() < 0.01, "{drawn:?}");
    let pixel = session.pixel(Vec3::new(0.0, 3.0, -10.0));
    assert!(drawn.markers[0].dot.unwrap().distance(pixel) < 0.01);

    let drawn = after(&mut session, "set client.editor.gizmos.fade false");
    assert_eq!(drawn.markers[1].opacity, 1.0);
    let drawn = after(&mut session, "editor.select beyond");
    assert_eq!(drawn.labelled(), ["beyond", "near"]);
    let drawn = after(
        &mut session,
        "editor.select\nscene.transform beyond 1 0 -5\nscene.delete far",
    );
    assert_eq!(drawn.ids(), ["beyond", "near"]);
    assert_eq!(after(&mut session, "scene.disable near").ids(), ["beyond"]);
}

#[test]
fn a_crowd_keeps_the_nearest_names_and_every_dot() {
    let mut random = fastrand::Rng::with_seed(7);
    let scratch = map((0..60).map(|count| {
        let across = Vec2::new(random.f32(), random.f32()) * 4.0 - 2.0;
        lamp(
            &format!("lamp{count}"),
            across.extend(-8.0 - count as f32 / 4.0),
        )
    }));
    let mut session = edit(&scratch);
    let drawn = after(&mut session, "set client.editor.gizmoLabelGap 5");
    let plates: Vec<[Vec2; 2]> = drawn.markers.iter().filter_map(|it| it.label).collect();
    assert_eq!(drawn.markers.len(), 60);
    assert!(drawn.markers[0].label.is_some() && (2..60).contains(&plates.len()));
    for (index, one) in plates.iter().enumerate() {
        for other in &plates[..index] {
            assert!((one[0] - other[1]).max(other[0] - one[1]).max_element() >= 4.99);
        }
    }
    let drawn = after(&mut session, "set client.editor.gizmoLabelDeclutter false");
    assert_eq!(drawn.labelled().len(), 60);
}

#[test]
fn of_too_many_markers_the_nearest_are_shown() {
    let scratch = map((0..1100).map(|count| {
        lamp(
            &format!("lamp{count}"),
            Vec3::NEG_Z * (55.0 - count as f32 / 25.0),
        )
    }));
    let drawn = after(&mut edit(&scratch), "");
    let ids = drawn.ids();
    assert_eq!((ids.len(), ids[0], ids[1023]), (1024, "lamp1099", "lamp76"));
}

#[test]
fn the_menu_and_the_console_make_the_same_writes() {
    let at = Vec3::new(-3.0, 0.0, -10.0);
    let scratch = map([lamp("lamp", at)]);
    let mut session = edit(&scratch);
    assert!(after(&mut session, "ui.click Gizmos").markers.is_empty());
    assert!(!session.ask::<bool>("get client.editor.gizmos.enabled"));
    assert!(!session.shows("Gizmo menu"));
    let pixel = session.pixel(at);
    session.click(pixel);
    assert!(session.selection().is_empty());

    let drawn = after(
        &mut session,
        "ui.click Gizmos\nui.click \"Gizmo options\"\nui.click \"Lights label\"",
    );
    assert_eq!((drawn.ids(), drawn.labelled()), (vec!["lamp"], vec![]));
    assert!(
        after(&mut session, "ui.click \"Lights shape\"")
            .markers
            .is_empty()
    );
    for (row, key, now) in [
        ("All colliders shape", "client.debug.colliderGizmo", true),
        ("Fade with distance", "client.editor.gizmos.fade", false),
        (
            "Declutter labels",
            "client.editor.gizmoLabelDeclutter",
            false,
        ),
        (
            "Selection outline",
            "client.editor.gizmos.selectionOutline",
            false,
        ),
    ] {
        session.run(&format!("ui.click \"{row}\""));
        assert_eq!(session.ask::<bool>(&format!("get {key}")), now, "{row}");
    }
    let widgets = session.widgets();
    let slider = widgets
        .iter()
        .rfind(|it| it.label == "Show within" && it.role == "slider");
    let named = widgets.iter().filter(|it| it.label == "Show within");
    for part in named {
        let drop = part.centre().y - slider.unwrap().centre().y;
        assert!(drop.abs() <= 1.0, "the row's {} is out of line", part.role);
    }
    session.click(slider.unwrap().centre());
    assert!(session.ask::<f32>("get client.editor.gizmos.showWithin") > 100.0);
}

#[test]
fn the_menu_scrolls_on_a_short_screen() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit_with(&["--size", "1400x300"]);
    session.run("ui.click \"Gizmo options\"");
    let menu = session.widget("Gizmo menu");
    assert!(menu.rect[1] + menu.rect[3] <= 300.0);
    assert!(!session.shows("Selection pivot shape"));
    session.point(menu.centre());
    session.run("input.wheel -20\nwait 1\nui.click \"Selection pivot shape\"");
    assert!(!session.ask::<bool>("get client.editor.gizmos.selectionPivot.shape"));
}

#[test]
fn rings_tell_hovered_selected_and_active_apart() {
    let places = [-1.0, 0.5, 2.0].map(|x| Vec3::new(x * 2.0, 0.0, -10.0));
    let scratch = map([
        lamp("a", places[0]),
        lamp("b", places[1]),
        lamp("c", places[2]),
    ]);
    let mut session = edit(&scratch);
    session.run("editor.select a b");
    let pixel = session.pixel(places[2]);
    session.point(pixel);
    let drawn = after(&mut session, "");
    assert_eq!(drawn.ids(), ["b", "a", "c"]);
    assert_eq!(drawn.rings(), ["active", "selected", "hovered"].map(Some));
    let bare = after(
        &mut session,
        "set client.editor.gizmos.selectionOutline false",
    );
    assert!(bare.lines < drawn.lines && bare.rings()[2] == Some("hovered"));
}

#[test]
fn a_selected_light_shows_what_it_reaches_even_ten_kilometres_out() {
    let at = Vec3::new(10_000.0, 0.0, -10.0);
    let scratch = map([lamp("lamp", at)]);
    let mut session = scratch.edit_with(&["--size", "900x500"]);
    session.run(
        "set client.editor.gizmo.enabled false\nset client.editor.lightMarkerColor [255,0,255,255]",
    );
    assert_eq!(
        after(&mut session, "camera.look 10000 0 0 10000 0 -1").lines,
        0
    );
    session.run("editor.select lamp\nscene.set lamp dh.light range 4");
    let rim = session.pixel(at + Vec3::new(-1.0, 1.0, 0.0).normalize() * 4.0);
    assert!(has_near(&capture(&mut session, &scratch), rim, is_magenta));

    session.run("scene.set lamp dh.light light \"spot\"\nscene.set lamp dh.light outerAngle 60");
    let picture = capture(&mut session, &scratch);
    assert!(!has_near(&picture, rim, is_magenta));
    for degrees in [25.0_f32, 60.0] {
        let (sine, cosine) = degrees.to_radians().sin_cos();
        let edge = (Vec2::from_angle(2.3) * sine).extend(-cosine) * 4.0;
        assert!(
            has_near(&picture, session.pixel(at + edge), is_magenta),
            "{degrees}"
        );
    }
}

const ZONES: &str = r#"{ "id": "port", "components": {
  "port.zone": { "marker": { "icon": "wind", "color": [1, 0, 1], "volume": "size" },
    "fields": { "size": { "type": "vector", "length": 3, "default": [2, 2, 2] } } },
  "port.room": { "marker": { "icon": "wind", "volume": true } },
} }"#;

#[test]
fn a_cage_that_passes_the_eye_is_cut_there_and_stays_in_the_picture() {
    let zone = json!({ "$type": "port.zone", "size": [2, 2, 20000] });
    let scratch = map([object("zone", Vec3::Z * 9000.0, zone)]);
    scratch.write("port/pallet.dh", ZONES);
    let mut session = scratch.edit_with(&["--size", "900x500"]);
    let drawn = after(&mut session, "camera.look 0 0 0 0 0 -1");
    assert_eq!((drawn.lines, drawn.markers[0].dot), (8, None));
    let picture = capture(&mut session, &scratch);
    assert!(has_near(
        &picture,
        session.pixel(Vec3::new(1.0, -1.0, -3.0)),
        is_magenta
    ));
    let [left, top, width, height] = session.view().rect.to_array();
    for (x, y, pixel) in picture.enumerate_pixels() {
        let inside =
            (left..left + width).contains(&(x as f32)) && (top..top + height).contains(&(y as f32));
        // The Hierarchy's icon has the same colour.
        assert!(inside || x < 80 || !is_magenta(pixel.0), "{x}, {y}");
    }
}

#[test]
fn a_volume_takes_its_scale_and_survives_a_flat_one() {
    let scratch = map([object(
        "room",
        Vec3::NEG_Z * 10.0,
        json!({ "$type": "port.room" }),
    )]);
    scratch.write("port/pallet.dh", ZONES);
    let mut session = edit(&scratch);
    let corner = session.pixel(Vec3::new(-2.5, -2.5, -10.0));
    for (scale, taken) in [("1 1 1", 0), ("6 6 6", 1), ("6 6 0", 1), ("0 0 0", 0)] {
        let lines = format!("editor.select\nscene.transform room 0 0 -10 0 0 0 {scale}");
        session.point(Vec2::ZERO);
        assert_eq!(after(&mut session, &lines).lines, 12, "{scale}");
        session.click(corner);
        assert_eq!(session.selection().len(), taken, "{scale}");
    }
}

#[test]
fn a_volume_that_names_no_size_is_an_error_at_its_line() {
    let scratch = Scratch::with_map(QUAY);
    scratch.write(
        "port/pallet.dh",
        ZONES.replace("\"length\": 3, \"default\": [2, 2, 2]", "\"length\": 2"),
    );
    let done = scratch.script("echo", &[]);
    assert!(
        done.said.contains("pallet.dh(2") && done.said.contains("vectors of length 3"),
        "{done:?}"
    );
}

#[test]
fn a_spawn_point_is_taken_by_its_body_and_is_not_drawn_from_inside() {
    let feet = Vec3::new(1.0, -1.0, -5.0);
    let scratch = map([object("start", feet, json!({ "$type": "dh.spawnPoint" }))]);
    let mut session = edit(&scratch);
    let chest = session.pixel(feet + Vec3::Y * 1.4);
    session.click(chest);
    assert_eq!(session.selection(), ["start"]);
    assert!(
        after(&mut session, "camera.look 1 0.6 -5 1 -1 -6")
            .markers
            .is_empty()
    );
}

#[test]
fn a_frustum_opens_by_its_cameras_angle_and_the_views_shape() {
    let at = Vec3::NEG_Z * 4.0;
    let scratch = map([object(
        "shot",
        at,
        json!({ "$type": "dh.camera", "fov": 90 }),
    )]);
    let mut session = scratch.edit_with(&["--size", "900x500"]);
    session.run("camera.look 0 0 0 0 0 -1\nset client.editor.cameraMarkerColor [255,0,255,255]");
    let [_, _, width, height] = session.view().rect.to_array();
    let side = session.pixel(at + Vec3::new(-width / height, 0.3, -1.0) * 1.5);
    assert!(has_near(&capture(&mut session, &scratch), side, is_magenta));

    session.run("scene.set shot dh.camera aspect [1, 1]");
    let square = session.pixel(at + Vec3::new(-1.0, 0.3, -1.0) * 1.5);
    let picture = capture(&mut session, &scratch);
    assert!(has_near(&picture, square, is_magenta) && !has_near(&picture, side, is_magenta));
}

#[test]
fn colliders_are_drawn_for_the_selection_and_on_request_for_all() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("set client.editor.outline.enabled false\nscene.delete start\nscene.delete ground");
    session.run(&format!("{NO_PIVOT}\ncamera.look 0 3 12 {} 0 0", BALE.x));
    assert_eq!(after(&mut session, "").lines, 0);
    assert_eq!(after(&mut session, "editor.select post").lines, 12);
    assert_eq!(
        after(&mut session, "set client.debug.colliderGizmo true").lines,
        36
    );
    let off = r#"scene.put lid dh.collider {"state":"off"}"#;
    assert_eq!(after(&mut session, off).lines, 24);
    assert_eq!(after(&mut session, "editor.select lid").lines, 36);
}

#[test]
fn a_rectangle_shows_no_colliders_until_it_is_let_go() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("scene.delete start\nscene.delete ground\nscene.delete post");
    session.run(&format!("{NO_PIVOT}\ncamera.look 0 3 12 {} 0 0", BALE.x));
    let bale = session.pixel(BALE);
    session.pull("left", bale - 90.0, bale + 90.0);
    assert_eq!(after(&mut session, "").lines, 0);
    assert_eq!(after(&mut session, "input.up left").lines, 24);
}

#[test]
fn a_mesh_past_the_edge_budget_is_drawn_as_its_bounds() {
    let scratch = imported_shed();
    let mut session = scratch.edit();
    let all = "camera.look 0 2 12 0 2 0\nset client.debug.colliderGizmo true\nset client.editor.gizmos.spawnPoints.shape false";
    assert_eq!(after(&mut session, all).lines, 5 + 5);
    let budget = "set client.editor.collider.meshEdgeBudget 9";
    assert_eq!(after(&mut session, budget).lines, 5 + 12);
}

#[test]
fn a_hidden_object_has_no_marker() {
    let scratch = map([lamp("lamp", Vec3::NEG_Z * 5.0)]);
    let mut session = edit(&scratch);
    assert_eq!(after(&mut session, "editor.select lamp").ids(), ["lamp"]);
    let view = session.view().centre();
    session.point(view);
    let drawn = after(&mut session, "input.key H");
    assert_eq!((drawn.markers.len(), drawn.lines), (0, 0));
}

#[test]
fn an_orthographic_view_measures_reach_across_the_picture() {
    let deep = Vec3::new(1.0, -300.0, -2.0);
    let scratch = map([lamp("deep", deep)]);
    let mut session = scratch.edit();
    session.run("camera.look 0 10 10 0 0 0\ncamera.view top\nwait 1");
    let drawn = after(&mut session, "");
    assert_eq!(drawn.labelled(), ["deep"]);
    let pixel = session.pixel(deep);
    assert!(drawn.markers[0].dot.unwrap().distance(pixel) < 0.1);
    session.click(pixel);
    assert_eq!(session.selection(), ["deep"]);
    assert!(after(&mut session, "").lines > 64);
}
