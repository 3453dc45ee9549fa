//! A session with no window, driven by console lines on a clock of its own.

mod input;

use std::time::{Duration, Instant};

use dh_world::line;
use glam::UVec2;
use halcyon::{App, Event, Offscreen};

use crate::console::unknown_verb;
use crate::{Arguments, Client, Outcome, Verb};

/// The length of a frame that `wait` or an input runs.
const FRAME: f64 = 1.0 / 60.0;

/// Runs console lines against a [`Client`], each to its end. No GPU is opened until something needs a picture.
pub struct Script {
    host: Offscreen,
    subject: Subject,
    verbs: Vec<Verb<()>>,
    quit: bool,
    /// The label that the next picture waits for, and that picture's file.
    awaited: Option<(String, String)>,
    /// What came of that picture.
    captured: Option<Outcome>,
    last_frame: Instant,
}

enum Subject {
    Game(Box<Client>),
    App(Box<dyn App>),
}

impl Script {
    /// A session whose window would be `size` pixels, at an interface scale.
    pub fn new(mut client: Client, size: UVec2, scale: f32) -> Self {
        client.game().refusals = Some(Vec::new());
        client.game().view.forbid_drafts();
        client.game().view.streaming.waits = true;
        Self::start(Subject::Game(Box::new(client)), size, scale)
    }

    /// The same, but the script stands in for a person: see [`Game::is_scripted`](crate::Game::is_scripted).
    pub fn answering(mut client: Client, size: UVec2, scale: f32) -> Self {
        client.game().script_answers = true;
        Self::new(client, size, scale)
    }

    /// The same for any Halcyon app, which knows only the lines for input, time and pictures.
    pub fn of_app(app: impl App + 'static, size: UVec2, scale: f32) -> Self {
        Self::start(Subject::App(Box::new(app)), size, scale)
    }

    /// Runs a line, and returns once the server has answered and any save or build has ended.
    pub fn run(&mut self, text: &str) -> Outcome {
        if text.trim_start().starts_with('#') {
            return Ok(None);
        }
        let words = line::split(text)?;
        let Some(name) = words.first() else {
            return Ok(None);
        };
        if self.is_networked() {
            self.idle();
        }
        let answer = match (
            input::VERBS.iter().find(|verb| verb.name == name),
            &mut self.subject,
        ) {
            (Some(verb), _) => {
                (verb.run)(self, &mut Arguments::new(verb.described(), &words[1..])?)
            }
            (None, Subject::Game(client)) => client.dispatch(&words, &self.verbs),
            (None, Subject::App(_)) => Err(unknown_verb(name, &self.verbs)),
        };
        if answer == Ok(None) || self.subject.is_busy() {
            self.settle();
        }
        match self.subject.take_refusals().join("\n") {
            refusals if refusals.is_empty() => answer,
            refusals => Err(refusals),
        }
    }

    /// Runs a line, and writes a picture of the first of its frames that shows a widget with `label`.
    /// It catches what is gone again before the line ends, such as a build's progress.
    pub fn run_capturing(&mut self, text: &str, label: &str, file: &str) -> Outcome {
        self.awaited = Some((label.to_owned(), file.to_owned()));
        let answer = self.run(text);
        self.awaited = None;
        let captured = self.captured.take();
        let answer = answer?;
        captured.ok_or_else(|| format!("no frame showed a widget labelled `{label}`"))??;
        Ok(answer)
    }

    /// Whether it is in a room with other machines. Its time is then real, and it wants
    /// [`Self::idle`] between lines.
    pub fn is_networked(&self) -> bool {
        matches!(&self.subject, Subject::Game(client) if client.is_networked())
    }

    /// Runs a frame, in which it takes in what the room has said and serves it.
    pub fn idle(&mut self) {
        self.frame(0.0);
    }

    /// Whether the session has been asked to end, and has agreed.
    pub fn has_quit(&self) -> bool {
        self.quit
    }

    fn start(subject: Subject, size: UVec2, scale: f32) -> Self {
        let mut script = Self {
            host: Offscreen::new(size, scale),
            subject,
            verbs: input::VERBS.iter().map(Verb::described).collect(),
            quit: false,
            awaited: None,
            captured: None,
            last_frame: Instant::now(),
        };
        script.settle();
        script
    }

    fn send(&mut self, event: Event) {
        self.host.send(event);
        self.frame(FRAME);
    }

    fn frame(&mut self, mut seconds: f64) {
        if self.is_networked() {
            let due = self.last_frame + Duration::from_secs_f64(seconds);
            std::thread::sleep(due.saturating_duration_since(Instant::now()));
            seconds = self.last_frame.elapsed().as_secs_f64();
        }
        self.last_frame = Instant::now();
        self.quit |= self.host.frame(self.subject.app(), seconds).quit;
        let ui = self.host.ui();
        if let Some((_, file)) = self.awaited.take_if(|(label, _)| ui.find(label).is_some()) {
            self.captured = Some(input::capture(self, &file));
        }
    }

    /// A script draws nothing unasked, but a reflection cube is made of frames.
    fn draw_for_a_cube(&mut self) {
        if let Subject::Game(client) = &mut self.subject
            && client.game().view.cube.is_wanted()
            && let Err(error) = self.host.draw(client.as_mut())
        {
            client.game().view.cube.finish(Err(error.to_string()));
        }
    }

    /// Runs frames, with the clock stopped, until nothing is left to finish.
    fn settle(&mut self) {
        for round in 0_u64.. {
            self.frame(0.0);
            if !self.subject.is_busy() && !self.host.ui().has_pending_input() {
                return;
            }
            self.draw_for_a_cube();
            if round > 8 {
                // By now it is a job on another thread, which needs the core more than we do.
                std::thread::sleep(Duration::from_millis(1));
            }
        }
    }
}

impl Subject {
    fn app(&mut self) -> &mut dyn App {
        match self {
            Self::Game(client) => client.as_mut(),
            Self::App(app) => app.as_mut(),
        }
    }

    fn is_busy(&self) -> bool {
        matches!(self, Self::Game(client) if client.is_busy())
    }

    fn awaits_render(&self) -> bool {
        matches!(self, Self::Game(client) if client.awaits_render())
    }

    fn take_refusals(&mut self) -> Vec<String> {
        match self {
            Self::Game(client) => client
                .game()
                .refusals
                .replace(Vec::new())
                .unwrap_or_default(),
            Self::App(_) => Vec::new(),
        }
    }
}
