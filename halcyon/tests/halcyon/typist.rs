//! Drives an application offscreen with the events that a hand on the keyboard and mouse makes.

use halcyon::{App, Chord, Event, Key, Modifiers, Offscreen, PointerButton, Rect, Vec2, vec2};

pub(crate) struct Typist<A> {
    pub(crate) host: Offscreen,
    pub(crate) app: A,
}

impl<A: App> Typist<A> {
    pub(crate) fn new(app: A) -> Self {
        let host = Offscreen::new([300, 200], 1.0);
        let mut typist = Self { host, app };
        typist.settle();
        typist
    }

    pub(crate) fn settle(&mut self) {
        let mut wait = || self.host.frame(&mut self.app, 0.01).next_frame;
        let idle = (0..10).any(|_| wait().is_none_or(|wait| !wait.is_zero()));
        assert!(idle, "the interface never came to rest");
    }

    pub(crate) fn send(&mut self, events: impl IntoIterator<Item = Event>) {
        events.into_iter().for_each(|event| self.host.send(event));
        self.settle();
    }

    /// Presses each of the chords, which are separated by spaces, with no frame between them.
    pub(crate) fn press(&mut self, chords: &str) {
        self.send(chords.split(' ').flat_map(|chord| {
            let Chord { modifiers, key } = chord.parse().unwrap();
            let key = |pressed| Event::Key {
                key,
                pressed,
                repeat: false,
            };
            [
                Event::Modifiers(modifiers),
                key(true),
                key(false),
                Event::Modifiers(Modifiers::NONE),
            ]
        }));
    }

    /// Presses Ctrl+C, and returns what that put on the clipboard.
    pub(crate) fn copy(&mut self) -> Option<String> {
        self.host.send(Event::Modifiers(Modifiers::CTRL));
        let key = |pressed| Event::Key {
            key: Key::C,
            pressed,
            repeat: false,
        };
        self.host.send(key(true));
        let copied = self.host.frame(&mut self.app, 0.01).copied.clone();
        self.send([key(false), Event::Modifiers(Modifiers::NONE)]);
        copied
    }

    pub(crate) fn write(&mut self, text: &str) {
        self.send(text.chars().map(|character| Event::Text(character.into())));
    }

    pub(crate) fn move_to(&mut self, point: Vec2) {
        self.send([Event::PointerMoved(point)]);
    }

    pub(crate) fn button(&mut self, pressed: bool) {
        let button = PointerButton::Primary;
        self.send([Event::Button { button, pressed }]);
    }

    pub(crate) fn click_at(&mut self, point: Vec2) {
        self.move_to(point);
        self.button(true);
        self.button(false);
    }

    /// Clicks a widget near its right end, too late to make a double click.
    pub(crate) fn click(&mut self, label: &str) {
        self.host.frame(&mut self.app, 1.0);
        let rect = self.rect(label);
        self.click_at(vec2(rect.max.x - 3.0, rect.center().y));
    }

    pub(crate) fn rect(&self, label: &str) -> Rect {
        self.host.ui().find(label).unwrap().rect
    }

    pub(crate) fn value(&self, label: &str) -> &str {
        self.host.ui().find(label).unwrap().value
    }
}
