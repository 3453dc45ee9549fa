//! The Brush tool under a hand that aims at points of the world.

use dh_content::brush::Brush;
use glam::{DVec3, Vec2};
use halcyon::{Chord, Event, Modifiers, PointerButton};
use serde_json::Value;

use crate::frames::Stepped;
use crate::harness::Scratch;

/// The ground's top is at 0, and `block` spans 0 to 2 on each axis.
pub(crate) const YARD: &str = r#"{
  "$type": "dh.map",
  "version": 1,
  "materials": { "stone": "materials/stone.dh-mat" },
  "objects": [
    { "$type": "boxBrush", "id": "ground", "position": [0, -0.5, 0], "size": [40, 1, 40], "material": "stone" },
    { "$type": "boxBrush", "id": "block", "position": [1, 1, 1], "size": [2, 2, 2], "material": "stone" },
  ],
}
"#;

pub(crate) type Point = [f64; 3];

pub(crate) struct Desk {
    pub game: Stepped,
    pub scratch: Scratch,
}

impl Desk {
    pub(crate) fn new() -> Self {
        Self::with("")
    }

    /// The yard, with some more records.
    pub(crate) fn with(records: &str) -> Self {
        let scratch = Scratch::with_map(&YARD.replace("  ],", &format!("{records}\n  ],")));
        Self::at(Stepped::edit(&scratch), scratch)
    }

    pub(crate) fn at(mut game: Stepped, scratch: Scratch) -> Self {
        game.host.resize([1280, 720], 1.0);
        let mut desk = Self { game, scratch };
        desk.run("set client.editor.layout gameView\nset client.editor.undoSelection false");
        desk.run("set client.softwareDraftRows 0\ncamera.look 6 6 9 1 1 1");
        desk.key("b");
        desk
    }

    pub(crate) fn run(&mut self, lines: &str) {
        lines.lines().for_each(|line| self.game.run(line));
    }

    pub(crate) fn ask(&mut self, query: &str) -> Value {
        serde_json::from_str(&self.game.client.run(query).unwrap().unwrap()).unwrap()
    }

    pub(crate) fn send(&mut self, event: Event) {
        self.game.host.send(event);
        self.game.frames(2);
    }

    pub(crate) fn key(&mut self, chord: &str) {
        let Chord { key, modifiers } = chord.parse().unwrap();
        let (held, repeat) = (self.game.host.ui().input().modifiers(), false);
        self.game.host.send(Event::Modifiers(held | modifiers));
        for pressed in [true, false] {
            self.send(Event::Key {
                key,
                pressed,
                repeat,
            });
        }
        self.send(Event::Modifiers(held));
    }

    /// Holds `shift`, `ctrl+shift`, or with an empty text nothing.
    pub(crate) fn hold_keys(&mut self, keys: &str) {
        let chord = format!("{keys}+a").parse::<Chord>();
        self.send(Event::Modifiers(
            chord.map_or(Modifiers::default(), |it| it.modifiers),
        ));
    }

    pub(crate) fn pixel(&mut self, [x, y, z]: Point) -> Vec2 {
        serde_json::from_value(self.ask(&format!("camera.project {x} {y} {z}"))).unwrap()
    }

    pub(crate) fn aim(&mut self, point: Point) {
        let pixel = self.pixel(point);
        self.send(Event::PointerMoved(pixel));
    }

    pub(crate) fn button(&mut self, pressed: bool) {
        let button = PointerButton::Primary;
        self.send(Event::Button { button, pressed });
    }

    pub(crate) fn click(&mut self, point: Point) {
        self.aim(point);
        self.button(true);
        self.button(false);
    }

    /// Presses and drags, without letting go.
    pub(crate) fn pull(&mut self, from: Point, to: Point) {
        self.aim(from);
        self.button(true);
        self.aim(DVec3::from(from).midpoint(to.into()).into());
        self.aim(to);
    }

    pub(crate) fn drag(&mut self, from: Point, to: Point) {
        self.pull(from, to);
        self.button(false);
    }

    /// Glides to an orthographic view.
    pub(crate) fn look_from(&mut self, side: &str) {
        self.run(&format!("camera.{side}"));
        self.game.frames(60);
    }

    pub(crate) fn shows(&self, words: &str) -> bool {
        (self.game.host.ui().widgets()).any(|widget| widget.label.contains(words))
    }

    pub(crate) fn was_told(&mut self, words: &str) -> bool {
        self.ask("console.lines").to_string().contains(words)
    }

    pub(crate) fn acts(&mut self) -> Vec<String> {
        serde_json::from_value(self.ask("editor.history")["done"].take()).unwrap()
    }

    pub(crate) fn pending(&mut self) -> usize {
        self.game.client.game().scene().pending_count()
    }

    #[track_caller]
    pub(crate) fn solid(&mut self, name: &str) -> Brush {
        let scene = self.game.client.game().scene();
        scene.brush(scene.find(name).unwrap()).unwrap()
    }

    #[track_caller]
    pub(crate) fn bounds(&mut self, name: &str) -> [Point; 2] {
        self.solid(name).bounds().map(Into::into)
    }

    pub(crate) fn has_vertex(&mut self, name: &str, point: Point) -> bool {
        self.solid(name).vertices().contains(&point.into())
    }

    pub(crate) fn is_brush(&mut self, name: &str) -> bool {
        let scene = self.game.client.game().scene();
        scene.get(scene.find(name).unwrap()).unwrap().is_brush()
    }

    /// Every solid but the ground.
    pub(crate) fn solids(&mut self) -> Vec<Brush> {
        let scene = self.game.client.game().scene();
        let built = scene.objects().filter(|(_, it)| it.name() != "ground");
        built.filter_map(|(it, _)| scene.brush(it).ok()).collect()
    }

    #[track_caller]
    pub(crate) fn assert_volume(&mut self, wanted: f64) {
        let volume: f64 = self.solids().iter().map(Brush::volume).sum();
        assert!((volume - wanted).abs() < 1e-9, "{volume} is not {wanted}");
    }

    #[track_caller]
    pub(crate) fn assert_on_grid(&mut self) {
        for vertex in self.solids().iter().flat_map(Brush::vertices) {
            assert_eq!((*vertex * 2.0).round() / 2.0, *vertex);
        }
    }
}
