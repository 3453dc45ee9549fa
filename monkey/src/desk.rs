//! One session of the editor, made as `dh` makes it, with the monkey's keyboard and pointer.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use dh_compiler::{Progress, Workspace};
use dh_editor::{Options, Whereabouts};
use dh_engine::{Client, Folders, Game, Preferences};
use dh_world::Replica;
use fastrand::Rng;
use glam::{UVec2, Vec2};
use halcyon::{Chord, Event, HostError, Id, Key, Modifiers, Offscreen, PointerButton, Ui};
use serde_json::Value;

use crate::fault::{self, Checked, Trail};
use crate::tally::Tally;
use crate::{fence, home, numbers};

pub(crate) const SIZE: UVec2 = UVec2::new(1100, 700);
const FRAME: f64 = 1.0 / 60.0;

pub(crate) struct Desk {
    pub client: Client,
    pub host: Offscreen,
    pub workspace: Workspace,
    /// The popped-out window that has the input, if it is not the main one.
    pub window: Option<Id>,
    pub random: Rng,
    pub tally: Tally,
    pub trail: Trail,
    /// How many more frames run before one is drawn.
    pub picture_in: Option<u32>,
    pub root: PathBuf,
    whereabouts: Whereabouts,
}

impl Desk {
    pub(crate) fn open(root: &Path) -> Checked<Self> {
        let folders = Folders::under(&root.join("system/home"));
        home::lay_out(&folders.workspace)?;
        let workspace = Workspace::new(folders.cache, folders.workspace);
        let source = workspace.locate(home::MAPS[0])?;
        let library = workspace.open(&source, &Progress::new())?.library;
        let replica = Replica::local(source.barcode.clone(), Arc::new(library))?;
        let mut options = Options::default();
        options.recovery = Some(folders.recovery);
        let whereabouts = options.whereabouts.clone();
        whereabouts.set(&source);
        let follows = whereabouts.clone();
        let client = Client::new(replica, Preferences::open(&folders.config))
            .with_deltas(folders.config.join("deltas"), move |_| follows.file())
            .with_module(dh_editor::plug_with(workspace.clone(), source, options));
        Ok(Self {
            client,
            host: Offscreen::new(SIZE, 1.0),
            workspace,
            window: None,
            random: Rng::new(),
            tally: Tally::default(),
            trail: Trail::open(root)?,
            picture_in: None,
            root: root.to_owned(),
            whereabouts,
        })
    }

    pub(crate) fn game(&mut self) -> &mut Game {
        self.client.game()
    }

    /// The interface that has the input.
    pub(crate) fn ui(&self) -> &Ui {
        ui_of(&self.host, self.window)
    }

    /// True once in so many times.
    pub(crate) fn one_in(&mut self, times: u32) -> bool {
        self.random.u32(..times) == 0
    }

    pub(crate) fn pick<T: Copy>(&mut self, among: &[T]) -> T {
        among[self.random.usize(..among.len())]
    }

    /// Runs a console line as the program would. A refusal, like no answer, is null.
    pub(crate) fn ask(&mut self, line: &str) -> Value {
        let answer = self.client.run(line).ok().flatten();
        (answer.and_then(|text| serde_json::from_str(&text).ok())).unwrap_or_default()
    }

    pub(crate) fn frame(&mut self, seconds: f64) -> Checked {
        // A real session would end here. This one goes on as if it had been refused.
        self.tally.quits += u64::from(self.host.frame(&mut self.client, seconds).quit);
        self.tally.frames += 1;
        (self.window).take_if(|id| self.host.ui().system_window(*id).is_none());
        fault::note_progress();
        fault::take_panic()?;
        let file = self.whereabouts.file();
        fence::check(self.client.game(), file.as_deref(), &self.root)?;
        if self.tally.frames.is_multiple_of(4) {
            self.check_numbers()?;
        }
        let is_due = self.picture_in == Some(0);
        self.picture_in = self.picture_in.and_then(|frames| frames.checked_sub(1));
        if is_due { self.draw() } else { Ok(()) }
    }

    pub(crate) fn frames(&mut self, count: u32) -> Checked {
        (0..count).try_for_each(|_| self.frame(FRAME))
    }

    /// Runs a frame, and leaves the processor to the editor's other threads for a moment.
    pub(crate) fn idle(&mut self) -> Checked {
        std::thread::sleep(Duration::from_millis(4));
        self.frames(1)
    }

    pub(crate) fn check_numbers(&mut self) -> Checked {
        numbers::check_world(self.client.game())?;
        numbers::check_interface(self.ui())
    }

    /// A validation error panics, as it does in `dh`.
    fn draw(&mut self) -> Checked {
        self.trail.add("draw");
        let drawn = match self.window {
            Some(window) => self.host.capture_window(&mut self.client, window).map(drop),
            None => self.host.draw(&mut self.client),
        };
        match drawn {
            Ok(()) => self.tally.pictures += 1,
            // A window of no size is not drawn either.
            Err(HostError::Size { .. }) => {}
            Err(error) => return Err(error.into()),
        }
        fault::take_panic()
    }

    /// Queues an event that can do nothing by itself, so that the fence need not see it.
    pub(crate) fn queue(&mut self, event: Event) {
        match self.window {
            Some(window) => self.host.send_to(window, event),
            None => self.host.send(event),
        }
    }

    /// Sends an event and runs a frame. What the fence holds back becomes an Escape.
    pub(crate) fn send(&mut self, event: Event) -> Checked {
        let ui = ui_of(&self.host, self.window);
        if fence::allows(&event, ui, self.client.game()) {
            self.queue(event);
        } else {
            self.trail.add("fenced");
            self.queue(Event::PointerCancelled);
            self.queue(key(Key::Escape, true));
            self.queue(key(Key::Escape, false));
        }
        self.frames(1)
    }

    /// Moves the pointer to a point of the interface, as a mouse does.
    pub(crate) fn point(&mut self, to: Vec2) -> Checked {
        let (from, zoom) = (self.ui().input().pointer(), self.ui().zoom());
        let travel = from.map_or(Vec2::ZERO, |from| (to - from) * zoom);
        self.queue(Event::RawMotion(travel));
        self.send(Event::PointerMoved(to * zoom))
    }

    pub(crate) fn button(&mut self, button: PointerButton, pressed: bool) -> Checked {
        self.send(Event::Button { button, pressed })
    }

    pub(crate) fn click(&mut self, at: Vec2, button: PointerButton) -> Checked {
        self.point(at)?;
        self.button(button, true)?;
        self.button(button, false)?;
        self.frames(1)
    }

    /// Holds these modifiers and no others.
    pub(crate) fn hold(&mut self, modifiers: Modifiers) {
        self.queue(Event::Modifiers(modifiers));
    }

    pub(crate) fn press(&mut self, chord: impl Into<Chord>) -> Checked {
        let chord = chord.into();
        self.trail.add(chord);
        let held = self.ui().input().modifiers();
        self.hold(held | chord.modifiers);
        self.send(key(chord.key, true))?;
        self.queue(key(chord.key, false));
        self.hold(held);
        self.frames(1)
    }

    pub(crate) fn write(&mut self, text: &str) -> Checked {
        self.trail.add(format!("type {text:?}"));
        self.send(Event::Text(text.to_owned()))
    }
}

pub(crate) fn key(key: Key, pressed: bool) -> Event {
    Event::Key {
        key,
        pressed,
        repeat: false,
    }
}

fn ui_of(host: &Offscreen, window: Option<Id>) -> &Ui {
    let window = window.and_then(|id| host.ui().system_window(id));
    window.map_or(host.ui(), |window| window.ui())
}
