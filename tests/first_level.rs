//! Plays `docs/first-level.md` with keys and the pointer. Each step takes the page's next bold words,
//! so the page cannot say anything that is not done here, or say it in another order.

use std::collections::VecDeque;
use std::path::Path;
use std::sync::LazyLock;

use glam::{Vec2, Vec3, vec2, vec3};
use serde_json::{Value, json};

use crate::generated::{is_rewriting, read, repository};
use crate::harness::{Scratch, Session, assert_near};

static PAGE: LazyLock<String> = LazyLock::new(|| read("docs/first-level.md"));

/// Somebody who follows the page.
struct Reader {
    dh: Session,
    unread: VecDeque<&'static str>,
}

impl Reader {
    #[track_caller]
    fn read(&mut self, bold: &str) {
        assert_eq!(self.unread.pop_front(), Some(bold), "the page differs");
    }

    #[track_caller]
    fn press(&mut self, chord: &str) {
        self.read(chord);
        self.dh.run(&format!("input.key {}", chord.to_lowercase()));
    }

    #[track_caller]
    fn hold(&mut self, key: &str, seconds: f32) {
        self.read(key);
        self.held(&key.to_lowercase(), seconds);
    }

    fn held(&mut self, key: &str, seconds: f32) {
        (self.dh).run(&format!("input.down {key}\nwait {seconds}\ninput.up {key}"));
    }

    /// Clicks a label, or each of those on the way down a menu.
    #[track_caller]
    fn choose(&mut self, labels: &str) {
        self.read(labels);
        labels.split(" ▸ ").for_each(|label| self.click(label));
    }

    #[track_caller]
    fn click(&mut self, label: &str) {
        self.dh.run(&format!("ui.click {}", json!(label)));
    }

    /// Clicks the control of the row with that name.
    #[track_caller]
    fn open(&mut self, row: &str, control: &str) {
        self.read(row);
        assert!(self.dh.shows(row), "no row is called {row}");
        self.click(control);
    }

    /// Types into a field, and into those that Tab leads to.
    #[track_caller]
    fn enter(&mut self, values: &str) {
        self.read(values);
        let values = values.replace(", ", "\ninput.key tab\ninput.text ");
        (self.dh).run(&format!("input.text {values}\ninput.key enter"));
    }

    fn point_at(&mut self, place: Vec3) -> Vec2 {
        let pixel = self.dh.pixel(place);
        self.dh.point(pixel);
        pixel
    }

    /// Drags out a footprint, and moves the pointer up until the readout is right.
    #[track_caller]
    fn draw(&mut self, from: Vec3, to: Vec3, readout: &str) {
        self.read(readout);
        let (from, to) = (self.dh.pixel(from), self.dh.pixel(to));
        self.dh.drag(from, to);
        let is_reached = (1..200).any(|step| {
            self.dh.point(to - Vec2::Y * 2.0 * step as f32);
            self.dh.shows(readout)
        });
        assert!(is_reached, "the readout never said {readout}");
    }

    #[track_caller]
    fn drop_material(&mut self, name: &str, key: &str, place: Vec3) {
        self.read(name);
        self.read(key);
        self.click("Search assets");
        (self.dh).run(&format!("input.key ctrl+a\ninput.text {name}\nwait 0.5"));
        let mut rows = self.dh.widgets().into_iter();
        let first = rows.find(|it| it.role == "listItem" && it.label == name);
        let (from, to) = (first.unwrap().centre(), self.dh.pixel(place));
        let key = key.to_lowercase();
        self.dh.pull("left", from, to);
        (self.dh).run(&format!("input.down {key}\ninput.up left\ninput.up {key}"));
    }

    #[track_caller]
    fn picture(&mut self, name: &str) {
        let file = format!("screenshots/first-level-{name}.png");
        assert!(PAGE.contains(&file), "the page does not show {file}");
        if is_rewriting() {
            // The wait lets the toasts go.
            let file = repository().join(file);
            self.dh.run(&format!("wait 9\ncapture {}", json!(file)));
            let picture = image::open(&file).unwrap().into_rgb8();
            let smaller = image::imageops::resize(&picture, 1200, 675, image::imageops::Lanczos3);
            smaller.save(file).unwrap();
        }
    }

    fn feet(&mut self) -> Vec3 {
        serde_json::from_value(self.dh.ask::<Value>("pawn.get")["feet"].take()).unwrap()
    }

    fn logic(&mut self, object: &str) -> Value {
        self.dh.ask(&format!("logic.get {object}"))
    }

    fn hit(&mut self, ray: &str) -> Value {
        self.dh.ask(&format!("scene.pick {ray}"))
    }
}

fn fly_up(reader: &mut Reader) {
    reader.press("Ctrl+G");
    assert!(reader.dh.ask::<bool>("get client.editor.grid"));
    let middle = reader.dh.view().centre();
    reader.dh.pull("right", middle, middle);
    reader.hold("E", 0.2);
    reader.hold("S", 0.25);
    reader.dh.point(middle + vec2(0.0, 50.0));
    reader.dh.point(middle + vec2(0.0, 100.0));
    reader.dh.run("input.up right");
}

fn block_out(reader: &mut Reader) {
    reader.press("B");
    reader.open("Material", "Current Material");
    reader.choose("wall");
    reader.draw(vec3(-3.0, 0.0, 0.0), vec3(3.0, 0.0, -6.0), "6 × 4.5 × 6 m");
    reader.dh.run("input.down left\ninput.up left");
    reader.press("Ctrl+Shift+K");
    assert_eq!(reader.dh.selection().len(), 6);
    assert_eq!(reader.hit("0 1 2 0 0 -1")["distance"], 2.0);

    reader.press("[");
    reader.draw(vec3(-0.5, 0.25, 0.0), vec3(0.5, 2.25, 0.0), "1 × 2 × 1 m");
    reader.picture("doorway");
    reader.dh.run("input.down left\ninput.up left");
    reader.press("Ctrl+K");
    reader.press("B");
    assert_eq!(reader.hit("0 1 2 0 0 -1")["distance"], 7.75);
}

fn wire(reader: &mut Reader) {
    let door = vec3(0.3, 0.7, -0.075);
    reader.choose("Add ▸ Logic ▸ Door");
    reader.open("Position", "Position X");
    reader.enter("0, 1.25, -0.125");
    reader.drop_material("planks", "Ctrl", door);
    reader.point_at(vec3(1.0, 1.65, 0.0));
    reader.dh.run("input.down right\ninput.up right");
    reader.choose("Add ▸ Logic ▸ Button");
    let (port, door) = (reader.dh.widget("Wire Port"), reader.dh.pixel(door));
    reader.dh.drag(port.centre(), door);
    reader.picture("wire");
    reader.choose("onPressed → toggle");
}

fn light(reader: &mut Reader) {
    reader.choose("Add ▸ Lights ▸ Point Light");
    reader.open("Position", "Position X");
    reader.enter("0, 3, -3");
    reader.choose("Baked");
    reader.choose("Floor");
    reader.choose("Lightmap Scale");
    reader.enter("0.25");
    if !is_rewriting() {
        // Only the picture needs the rest of the samples.
        reader.dh.run("map.set lighting.lightmap.samples 8");
    }
    reader.choose("Map ▸ Lighting…");
    reader.choose("Render Bake");
    reader.click("Close Lighting");
}

fn play(reader: &mut Reader) {
    reader.press("Ctrl+S");
    reader.press("Ctrl+B");
    reader.choose("Close");
    reader.press("Shift+F");
    reader.dh.run("wait 1");
    reader.press("F5");
    reader.hold("W", 0.6);
    reader.read("D");
    let steps = (1..100).find(|_| {
        reader.held("d", 0.01);
        reader.dh.run("wait 0.1");
        reader.logic("button")["highlighted"] == true
    });
    let steps = steps.expect("the button never wore its ring");
    reader.press("E");
    for _ in 0..steps {
        reader.held("a", 0.01);
        reader.dh.run("wait 0.1");
    }
    reader.dh.run("wait 2");
    assert_eq!(reader.logic("door")["state"], "open");
    reader.held("w", 0.4);
    reader.dh.run("wait 0.5");
    let feet = reader.feet();
    assert!(feet.z < -0.25 && (feet.y - 0.25).abs() < 0.01, "{feet}");
    reader.picture("inside");
    reader.press("F5");
    assert_eq!(
        reader.hit("0 1 2 0 0 -1")["id"],
        reader.dh.field::<Value>("door", "id")
    );
    assert_eq!(reader.dh.pending(), [""; 0]);
}

#[test]
fn the_tutorial_makes_the_level_that_it_describes() {
    let scratch = Scratch::empty();
    let made = scratch.command(&["new", "my-game"]);
    let map = made.out.trim().replace('\\', "/");
    assert!(PAGE.contains("dh new my-game") && PAGE.contains(&format!("dh {map} --edit")));
    let mut reader = Reader {
        dh: Session::start(&scratch, Path::new(&map), &[]),
        unread: PAGE.split("**").skip(1).step_by(2).collect(),
    };
    reader.dh.run("editor\nwait 0.5");
    fly_up(&mut reader);
    block_out(&mut reader);
    reader.drop_material("brick", "Shift", vec3(2.0, 1.5, 0.0));
    reader.drop_material("grass", "Ctrl", vec3(4.0, 0.0, 0.0));
    wire(&mut reader);
    light(&mut reader);
    play(&mut reader);
    assert!(reader.unread.is_empty(), "not done: {:?}", reader.unread);
    drop(reader);

    let source = std::fs::read_to_string(scratch.path(&map)).unwrap();
    for (slot, material) in [("wall", "brick"), ("grass", "grass"), ("planks", "planks")] {
        let binding = format!("\"{slot}\": \"core:materials/starter/{material}.dh-mat\"");
        assert!(source.contains(&binding), "{source}");
    }
    let mut game = Session::start(&scratch, Path::new(&map), &[]);
    assert_near(game.position("door"), vec3(0.0, 1.25, -0.125), 0.0);
    let lamplight: Vec3 = game.ask("lightmap.sample 0 0.25 -3 0 1 0");
    assert!(lamplight.x > 10.0 / (2.75 * 2.75), "{lamplight}");
}
