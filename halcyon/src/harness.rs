//! Drives an interface with real events, without a window or a GPU.

use std::time::Duration;

use crate::{
    Chord, Event, HostedWindow, Id, Modifiers, PointerButton, Touch, TouchPhase, Ui, Vec2,
    WidgetInfo,
};

const FRAME_SECONDS: f64 = 1.0 / 60.0;
/// An interface that still wants frames after this many is animating, and is left to it.
const MOST_SETTLING_FRAMES: usize = 16;

type Describe<'a, State> = Box<dyn FnMut(&mut Ui, &mut State) + 'a>;

/// Runs an interface on a clock of its own, finds widgets by label and sends them real events.
///
/// Each action runs frames until the interface has settled.
pub struct Harness<'a, State = ()> {
    /// The interface under test.
    pub ui: Ui,
    /// The application's state.
    pub state: State,
    describe: Describe<'a, State>,
    size: Vec2,
    scale: f32,
    time: f64,
    /// The further window that actions are aimed at.
    entered: Option<Id>,
}

impl<'a, State> Harness<'a, State> {
    /// Shows `describe` in a window of this logical size.
    pub fn new(size: Vec2, state: State, describe: impl FnMut(&mut Ui, &mut State) + 'a) -> Self {
        let describe = Box::new(describe);
        let mut harness = Self {
            ui: Ui::new(),
            state,
            describe,
            size,
            scale: 1.0,
            time: 0.0,
            entered: None,
        };
        harness.ui.set_supports_system_windows(true);
        harness.settle();
        harness
    }

    /// The middle of a widget, where the host sees it.
    #[track_caller]
    fn middle_of(&self, label: &str) -> Vec2 {
        self.get(label).rect.center() * self.ui.zoom()
    }

    /// Gives the window a new logical size and scale, from the next frame.
    pub fn resize(&mut self, size: Vec2, scale: f32) {
        (self.size, self.scale) = (size, scale);
    }

    /// Aims actions and searches at the [`SystemWindow`](crate::SystemWindow) with this title, until
    /// it closes or [`Harness::leave`]. Returns it, to resize, move or close.
    ///
    /// # Panics
    /// If there is none.
    #[track_caller]
    pub fn enter(&mut self, title: &str) -> &mut HostedWindow {
        let mut windows = self.ui.system_windows().iter();
        self.entered = windows
            .find(|window| window.title() == title)
            .map(HostedWindow::id);
        let Some(window) = self.entered.and_then(|id| self.ui.system_window_mut(id)) else {
            panic!("no window is titled {title:?}");
        };
        window
    }

    /// Aims actions and searches at the main window again.
    pub fn leave(&mut self) {
        self.entered = None;
    }

    fn aimed_at(&self) -> &Ui {
        let entered = self.entered.and_then(|id| self.ui.system_window(id));
        entered.map_or(&self.ui, HostedWindow::ui)
    }

    /// Queues an event and runs no frame.
    pub fn send(&mut self, event: Event) {
        match self.entered.and_then(|id| self.ui.system_window_mut(id)) {
            Some(window) => window.ui_mut().send(event),
            None => self.ui.send(event),
        }
    }

    /// Runs one frame.
    pub fn frame(&mut self) {
        self.time += FRAME_SECONDS;
        let size = (self.size * self.scale).round();
        self.ui.frame(size, self.scale, self.time, |ui| {
            (self.describe)(ui, &mut self.state)
        });
        self.entered
            .take_if(|id| self.ui.system_window(*id).is_none());
    }

    /// Runs frames until the input is spent and no frame is wanted at once.
    pub fn settle(&mut self) {
        while self.ui.has_pending_input() {
            self.frame();
        }
        for _ in 0..MOST_SETTLING_FRAMES {
            self.frame();
            if self.ui.output().next_frame != Some(Duration::ZERO) {
                return;
            }
        }
    }

    /// Lets time pass.
    pub fn wait(&mut self, seconds: f64) {
        self.time += seconds;
        self.settle();
    }

    /// The topmost visible widget with this label.
    ///
    /// # Panics
    /// If there is none, naming those that there are. The same goes for every action by label.
    #[track_caller]
    pub fn get(&self, label: &str) -> WidgetInfo<'_> {
        let Some(widget) = self.aimed_at().find(label) else {
            let labels: Vec<_> = self
                .aimed_at()
                .widgets()
                .map(|widget| widget.label)
                .collect();
            panic!("no visible widget is labelled {label:?}; there are {labels:?}");
        };
        widget
    }

    /// Whether a visible widget has this label.
    pub fn shows(&self, label: &str) -> bool {
        self.aimed_at().find(label).is_some()
    }

    /// Moves the pointer.
    pub fn move_to(&mut self, position: Vec2) {
        self.send(Event::PointerMoved(position));
        self.settle();
    }

    /// Moves the pointer to the middle of a widget.
    #[track_caller]
    pub fn hover(&mut self, label: &str) {
        self.move_to(self.middle_of(label));
    }

    /// Presses or releases a button where the pointer is.
    pub fn set_button(&mut self, button: PointerButton, pressed: bool) {
        self.send(Event::Button { button, pressed });
        self.settle();
    }

    /// Presses and releases a button at a position.
    pub fn click_at(&mut self, position: Vec2, button: PointerButton) {
        self.move_to(position);
        self.set_button(button, true);
        self.set_button(button, false);
    }

    /// Clicks the middle of a widget.
    #[track_caller]
    pub fn click(&mut self, label: &str) {
        self.click_at(self.middle_of(label), PointerButton::Primary);
    }

    /// Clicks the middle of a widget with the secondary button.
    #[track_caller]
    pub fn secondary_click(&mut self, label: &str) {
        self.click_at(self.middle_of(label), PointerButton::Secondary);
    }

    /// Drags with the primary button, in a few steps.
    pub fn drag(&mut self, from: Vec2, to: Vec2) {
        self.move_to(from);
        self.set_button(PointerButton::Primary, true);
        for step in [0.25, 0.5, 0.75, 1.0] {
            self.move_to(from.lerp(to, step));
        }
        self.set_button(PointerButton::Primary, false);
    }

    /// Reports one finger, and runs frames only until that is taken, so that it keeps its speed.
    pub fn touch(&mut self, finger: u64, phase: TouchPhase, position: Vec2) {
        self.send(Event::Touch(Touch {
            finger,
            phase,
            position,
        }));
        while self.ui.has_pending_input() {
            self.frame();
        }
    }

    /// Touches a position and lifts.
    pub fn tap_at(&mut self, position: Vec2) {
        self.hold_at(position, 0.0);
    }

    /// Taps the middle of a widget.
    #[track_caller]
    pub fn tap(&mut self, label: &str) {
        self.tap_at(self.middle_of(label));
    }

    /// Rests a finger on a position for a time, and lifts.
    pub fn hold_at(&mut self, position: Vec2, seconds: f64) {
        self.touch(0, TouchPhase::Started, position);
        self.wait(seconds);
        self.touch(0, TouchPhase::Ended, position);
        self.settle();
    }

    /// Slides a finger, and lets it come to rest before it lifts, so that nothing is flung.
    pub fn swipe(&mut self, from: Vec2, to: Vec2) {
        self.slide_fingers(&[(from, to)]);
    }

    /// Slides two fingers at once, each from its first position to its second.
    pub fn pinch(&mut self, one: (Vec2, Vec2), other: (Vec2, Vec2)) {
        self.slide_fingers(&[one, other]);
    }

    fn slide_fingers(&mut self, paths: &[(Vec2, Vec2)]) {
        use TouchPhase::{Ended, Moved, Started};
        let moves = [0.25, 0.5, 0.75, 1.0].map(|along| (Moved, along));
        for (phase, along) in [(Started, 0.0)]
            .into_iter()
            .chain(moves)
            .chain([(Ended, 1.0)])
        {
            if phase == Ended {
                self.wait(0.2);
            }
            for (finger, (from, to)) in (0..).zip(paths) {
                self.touch(finger, phase, from.lerp(*to, along));
            }
        }
        self.settle();
    }

    /// Turns the wheel where the pointer is. Negative notches scroll down.
    pub fn wheel(&mut self, notches: f32) {
        self.send(Event::Wheel(Vec2::Y * notches));
        self.settle();
    }

    /// Presses and releases a chord such as `ctrl+shift+z`.
    ///
    /// # Panics
    /// If the text spells no chord.
    #[track_caller]
    pub fn press(&mut self, chord: &str) {
        let Chord { modifiers, key } = chord.parse().expect("the test spells a chord");
        self.send(Event::Modifiers(modifiers));
        for pressed in [true, false] {
            self.send(Event::Key {
                key,
                pressed,
                repeat: false,
            });
        }
        self.send(Event::Modifiers(Modifiers::NONE));
        self.settle();
    }

    /// Types text.
    pub fn type_text(&mut self, text: &str) {
        self.send(Event::Text(text.to_owned()));
        self.settle();
    }
}
