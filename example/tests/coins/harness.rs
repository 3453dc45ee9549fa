//! A scratch copy of the game's pallet, and `coins-editor run` driven a line at a time.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use glam::{Vec2, Vec3};
use serde::de::DeserializeOwned;
use serde_json::Value;
use tempfile::{NamedTempFile, TempDir};

pub(crate) const EXAMPLE: &str = env!("CARGO_MANIFEST_DIR");
pub(crate) const MAP: &str = "pallet/maps/garden.dh-map";

pub(crate) struct Scratch(TempDir);

impl Scratch {
    pub(crate) fn new() -> Self {
        let root = tempfile::Builder::new().prefix("coins ü ").tempdir();
        let scratch = Self(root.unwrap());
        copy(&Path::new(EXAMPLE).join("pallet"), &scratch.path("pallet"));
        scratch
    }

    pub(crate) fn path(&self, relative: &str) -> PathBuf {
        self.0.path().join(relative)
    }

    pub(crate) fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative)).unwrap()
    }

    pub(crate) fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .env("DH_HOME", self.path("home"))
            .env("COINS_PALLET", self.path("pallet"))
            .env("COINS_GAMEPLAY", self.path("gameplay.library"))
            .current_dir(self.0.path());
        command
    }

    pub(crate) fn editor(&self) -> Command {
        self.command(env!("CARGO_BIN_EXE_coins-editor"))
    }

    pub(crate) fn start(&self, arguments: &[&str]) -> Session {
        let log = NamedTempFile::new().unwrap();
        let mut command = self.editor();
        command.args(arguments).stderr(log.reopen().unwrap());
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        Session { child, output, log }
    }

    pub(crate) fn play(&self) -> Session {
        self.start(&["run", MAP])
    }

    /// The editor, looking down at the lawn east of the path.
    pub(crate) fn edit(&self) -> Session {
        let mut session = self.play();
        session.run("input.key f2\ncamera.look 4 7 11 4 0 3");
        session
    }
}

pub(crate) fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        match entry.path().is_dir() {
            true => copy(&entry.path(), &to.join(entry.file_name())),
            false => drop(fs::copy(entry.path(), to.join(entry.file_name())).unwrap()),
        }
    }
}

pub(crate) struct Session {
    child: Child,
    output: BufReader<ChildStdout>,
    log: NamedTempFile,
}

impl Session {
    pub(crate) fn said(&self) -> String {
        fs::read_to_string(self.log.path()).unwrap()
    }

    #[track_caller]
    pub(crate) fn answer<T: DeserializeOwned>(&mut self) -> T {
        let mut line = String::new();
        self.output.read_line(&mut line).unwrap();
        assert!(!line.is_empty(), "the game ended: {}", self.said());
        serde_json::from_str(&line).unwrap()
    }

    #[track_caller]
    pub(crate) fn ask<T: DeserializeOwned>(&mut self, query: &str) -> T {
        writeln!(self.child.stdin.as_mut().unwrap(), "{query}").ok();
        self.answer()
    }

    /// Runs lines that print nothing.
    #[track_caller]
    pub(crate) fn run(&mut self, lines: &str) {
        assert_eq!(self.ask::<String>(&format!("{lines}\necho done")), "done");
    }

    /// The topmost widget with that label.
    pub(crate) fn widget(&mut self, label: &str) -> Option<Value> {
        let all: Vec<Value> = self.ask("ui.tree");
        all.into_iter().rfind(|widget| widget["label"] == label)
    }

    pub(crate) fn shows(&mut self, label: &str) -> bool {
        self.widget(label).is_some()
    }

    pub(crate) fn ids(&mut self, query: &str) -> Vec<String> {
        self.ask(query)
    }

    /// The middle of an object, where it stands now.
    pub(crate) fn place(&mut self, object: &str) -> Vec3 {
        let object: Value = self.ask(&format!("scene.get {object}"));
        let corner = |key| serde_json::from_value::<Vec3>(object["bounds"][key].clone()).unwrap();
        corner("min").midpoint(corner("max"))
    }

    pub(crate) fn point_at(&mut self, [x, y, z]: [f32; 3]) {
        let pixel: Vec2 = self.ask(&format!("camera.project {x} {y} {z}"));
        self.run(&format!("input.move {} {}", pixel.x, pixel.y));
    }

    /// Runs frames until something has happened on another thread, or in another program.
    #[track_caller]
    pub(crate) fn until(&mut self, mut happened: impl FnMut(&mut Self) -> bool) {
        let began = Instant::now();
        while !happened(self) {
            assert!(began.elapsed() < Duration::from_secs(60), "{}", self.said());
            std::thread::sleep(Duration::from_millis(30));
            self.run("wait 0.02");
        }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}
