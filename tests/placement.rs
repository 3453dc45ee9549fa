//! Physics placement, and through it the lifecycle of every modal tool.

use glam::{Vec2, Vec3};
use serde_json::{Value, json};

use crate::frames::Stepped;
use crate::harness::{BALE, QUAY, Scratch, Session, assert_near};

const HIGH: Vec3 = Vec3::new(2.0, 2.5, -1.0);

/// The bale and its lid hang two metres up.
fn raised() -> Scratch {
    let map = QUAY.replace("[2,  0.5,  -1]", "[2, 2.5, -1]");
    Scratch::with_map(&map.replace("[2, 1.05, -1]", "[2, 3.05, -1]"))
}

fn placing(scratch: &Scratch) -> Session {
    let mut session = scratch.edit_with(&["--size", "1280x720"]);
    session.run("editor.select bale\ninput.key p");
    session
}

fn tool(session: &mut Session) -> Value {
    session.ask("editor.tool")
}

fn acts(session: &mut Session) -> Vec<String> {
    serde_json::from_value(session.ask::<Value>("editor.history")["done"].take()).unwrap()
}

#[test]
fn a_subtree_falls_live_and_enter_makes_one_entry() {
    let scratch = raised();
    let mut session = placing(&scratch);
    session.run("wait 0.3");
    let midway = session.position("bale").y;
    assert!(midway > 1.0 && midway < 2.4, "{midway}");
    assert!(session.pending().is_empty() && session.shows("Moving…"));
    session.run("wait 1.5");
    let state = json!({ "bodies": 1, "settled": true, "lost": 0 });
    let wanted = json!({
        "mode": "placement", "subtool": "slide", "gesture": "Place Bale", "pressed": false, "state": state,
    });
    assert_eq!(tool(&mut session), wanted);
    assert!(session.shows("Settled"));
    session.run("input.key enter");
    assert_eq!(tool(&mut session)["mode"], Value::Null);
    assert_eq!(session.position("bale"), BALE);
    assert_eq!(session.position("lid"), BALE.with_y(1.05));
    assert_eq!(acts(&mut session), ["Select Bale", "Place Bale"]);
    session.run("input.key ctrl+z");
    assert!(session.position("bale") == HIGH && session.pending().is_empty());
}

#[test]
fn everything_that_interrupts_it_restores_exactly() {
    let scratch = raised();
    let mut session = placing(&scratch);
    for (interruption, way_back) in [
        ("input.key escape", ""),
        ("input.key ctrl+z", ""),
        ("input.key p", ""),
        ("ui.click \"Leave the tool\"", ""),
        ("input.focus off", "input.focus on"),
        ("input.key f5", "input.key f5"),
        ("input.key f2", "input.key f2"),
        (
            "set client.editor.layout gameView+console\nui.click Console",
            "editor.resetLayout",
        ),
    ] {
        session.run("editor.tool placement\nwait 0.3");
        assert_ne!(session.position("bale"), HIGH, "{interruption}");
        session.run(interruption);
        assert_eq!(tool(&mut session)["mode"], Value::Null, "{interruption}");
        assert_eq!(session.position("bale"), HIGH, "{interruption}");
        session.run(way_back);
        assert_eq!(acts(&mut session), ["Select Bale"], "{interruption}");
    }
    assert!(session.pending().is_empty() && session.selection() == ["bale"]);
    session.run("input.key escape");
    assert!(session.selection().is_empty());
    assert!(!session.widget("Physics Placement").enabled);
    let button = session.widget("Physics Placement").centre();
    session.point(button);
    session.run("wait 1");
    assert!(session.shows("Physics Placement\nNothing is selected"));

    session.run("editor.select bale\neditor.place\nwait 0.3\neditor.saveCopy yard yard");
    assert_eq!(tool(&mut session)["mode"], Value::Null);
    assert_eq!(session.position("bale"), HIGH);
}

#[test]
fn a_drag_is_the_tools_and_every_other_press_is_as_before() {
    let scratch = raised();
    let mut session = placing(&scratch);
    session.run("wait 2\ninput.key 2");
    assert_eq!(tool(&mut session)["subtool"], "lift");
    let (from, to) = (session.pixel(BALE), session.pixel(BALE + Vec3::Y));
    session.pull("left", from, to);
    session.run("wait 1\ninput.key delete");
    assert_near(session.position("bale"), BALE + Vec3::Y, 0.03);
    assert!(tool(&mut session)["pressed"] == true && session.pending().is_empty());
    session.run("input.up left\nui.click Slide\nwait 2");

    let aside = BALE + Vec3::X;
    let to = session.pixel(aside);
    session.drag(from, to);
    session.run("wait 2");
    let slid = session.position("bale");
    assert!(slid.x > 2.2 && (slid.y - 0.5).abs() < 0.01, "{slid}");

    let ground = session.pixel(Vec3::new(5.0, 0.0, 1.0));
    session.click(ground);
    assert_eq!(session.selection(), ["ground"]);
    let body = session.pixel(slid);
    session.click(body);
    assert_eq!(session.selection(), ["bale"]);

    session.pull("right", ground, ground + Vec2::X * 40.0);
    session.run("input.key 2\ninput.key enter\ninput.up right");
    assert_ne!(session.pixel(slid), body);
    assert_eq!(tool(&mut session)["subtool"], "slide");
    session.run("ui.click Apply");
    assert_eq!(session.position("bale"), slid);
    assert_eq!(session.pending(), ["bale", "lid"]);
}

#[test]
fn a_field_keeps_its_keys_and_escape_ends_a_press() {
    let scratch = raised();
    let mut session = placing(&scratch);
    session.run("wait 2");
    let is_name = |it: &crate::harness::Widget| it.role == "textInput" && it.value == "Bale";
    let name = session.widgets().into_iter().find(is_name).unwrap();
    session.click(name.centre());
    session.run("input.key 2\ninput.key enter");
    assert_eq!(tool(&mut session)["subtool"], "slide");
    let from = session.pixel(BALE);
    session.pull("left", from, from + Vec2::X * 90.0);
    session.run("input.key escape\ninput.up left");
    assert_eq!(tool(&mut session)["mode"], Value::Null);
    assert!(session.position("bale") == HIGH && session.selection() == ["bale"]);
}

#[test]
fn the_verb_settles_at_once_and_upright_keeps_the_rotation() {
    let scratch = raised();
    let mut session = scratch.edit();
    let tilted = Vec3::new(0.0, 0.0, 25.0);
    session.run("scene.put post rotation [0,0,25]\nscene.put post position [-3,3,-2]");
    session.run("editor.select post\neditor.settle");
    assert_near(session.position("post") * Vec3::Y, Vec3::Y * 0.25, 0.003);
    session.run("editor.undo\nset client.editor.placement.upright true\ninput.key shift+p");
    assert_eq!(session.field::<Vec3>("post", "rotation"), tilted);
    assert_near(session.position("post"), Vec3::new(-3.0, 1.012, -2.0), 0.01);

    session.run("scene.transform post 40 3 0\neditor.settle");
    assert_eq!(session.position("post"), Vec3::new(40.0, 3.0, 0.0));
    assert!(session.shows("Put back 1 object that fell out of the world"));
    for (script, reason) in [
        (
            "editor\neditor.select lamp\neditor.place",
            "a shape to fall",
        ),
        ("editor\neditor.tool placement", "Nothing is selected"),
        ("editor\neditor.tool chisel", "placement"),
        ("editor\neditor.tool placement up", "slide, lift"),
    ] {
        let done = scratch.script(script, &[]);
        assert!(done.status != 0 && done.said.contains(reason), "{done:?}");
    }
}

#[test]
fn the_toolbox_keeps_to_one_row_at_1280() {
    let scratch = raised();
    let mut session = placing(&scratch);
    assert_eq!(
        session.widget("Move").rect.y,
        session.widget("Eject").rect.y
    );
    let plate = session.widget("Physics Placement options");
    session.click(Vec2::new(
        plate.centre().x,
        plate.rect.y + plate.rect.w - 3.0,
    ));
    assert_eq!(session.selection(), ["bale"], "the plate stops a click");
}

#[test]
fn a_fall_that_is_slow_to_work_out_goes_on_in_the_tool() {
    // Each figure is wedged in the next, which makes every step of the fall dear.
    let figure = |number| {
        format!(
            r#"{{ "$type": "instance", "id": "f{number}", "source": "core:avatars/figure.dh-avatar" }},
            {{ "$type": "folder", "id": "cargo""#
        )
    };
    let map = (0..12).fold(QUAY.to_owned(), |map, number| {
        map.replace(r#"{ "$type": "folder", "id": "cargo""#, &figure(number))
    });
    let scratch = Scratch::with_map(&map);
    let mut game = Stepped::edit(&scratch);
    game.run("editor.select f0 f1 f2");
    let tool = |game: &mut Stepped| game.client.run("editor.tool").unwrap().unwrap();
    game.client.run("editor.settle").unwrap();
    assert!(tool(&mut game).contains("placement"));
    game.run("placement.apply");
    assert!(!tool(&mut game).contains("placement"));
}
