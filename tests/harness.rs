//! A scratch workspace, and `dh run` driven a line at a time.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Output, Stdio};
use std::time::{Duration, Instant};

use glam::{Vec2, Vec3, Vec4};
use serde::de::DeserializeOwned;
use serde_json::Value;
use tempfile::TempDir;

/// A map as a person writes one.
pub(crate) const QUAY: &str = r#"// Le quai, côté nord.
{
  "$type": "dh.map",
  "version": 1,
  "materials": { "stone": "materials/stone.dh-mat", },
  "objects": [
    { "$type": "boxBrush", "id": "ground", "position": [0.0, -0.50, 0.0], "size": [30, 1, 30], "material": "stone" },
    { "$type": "folder", "id": "cargo", "name": "Cargo" },
    // The one that gets moved.
    { "$type": "boxBrush", "id": "bale", "name": "Bale", "parent": "cargo",
      "position": [2,  0.5,  -1], "size": [1, 1, 1], "material": "stone" },
    { "$type": "boxBrush", "id": "lid", "parent": "bale", "position": [2, 1.05, -1], "size": [0.4, 0.1, 0.4], "material": "stone" },
    { "$type": "boxBrush", "id": "post", "position": [-3, 1, -2], "size": [0.5, 2, 0.5], "material": "stone" }, /* tall */
    { "$type": "object", "id": "lamp", "position": [-1, 3, -1], "components": [{ "$type": "dh.light", "intensity": 20 }] },
    { "$type": "object", "id": "start", "position": [0, 0, 6], "components": [{ "$type": "dh.spawnPoint" }] },
  ],
}
"#;

pub(crate) const BALE: Vec3 = Vec3::new(2.0, 0.5, -1.0);

/// A pallet and a home of their own, under a path with a space and an accent in it.
pub(crate) struct Scratch {
    root: TempDir,
}

impl Scratch {
    pub(crate) fn empty() -> Self {
        let root = tempfile::Builder::new().prefix("dh ü ").tempdir().unwrap();
        Self { root }
    }

    pub(crate) fn with_map(text: &str) -> Self {
        let scratch = Self::empty();
        scratch.write("port/pallet.dh", r#"{ "id": "port" }"#);
        scratch.write(
            "port/materials/stone.dh-mat",
            r#"{ "$type": "dh.material", "tint": [0.6, 0.55, 0.5] }"#,
        );
        scratch.write("port/maps/quay.dh-map", text);
        scratch
    }

    pub(crate) fn path(&self, relative: &str) -> PathBuf {
        self.root.path().join(relative)
    }

    pub(crate) fn map(&self) -> PathBuf {
        self.path("port/maps/quay.dh-map")
    }

    pub(crate) fn source(&self) -> String {
        fs::read_to_string(self.map()).unwrap()
    }

    pub(crate) fn write(&self, relative: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub(crate) fn dh(&self) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_dh"));
        command
            .env("DH_HOME", self.path("home"))
            .current_dir(self.root.path());
        command
    }

    /// `dh` under `losing_layer.rs`, whose folder is `layer`.
    #[cfg(target_os = "linux")]
    pub(crate) fn dh_with_losing_layer(&self) -> Command {
        self.write("layer/layer.rs", include_str!("losing_layer.rs"));
        let manifest = r#"{"file_format_version": "1.0.0", "layer": {
        "name": "VK_LAYER_DH_losing", "type": "GLOBAL", "library_path": "./liblayer.so",
        "api_version": "1.3.0", "implementation_version": "1", "description": "Loses things"}}"#;
        self.write("layer/layer.json", manifest);
        let built = Command::new("rustc")
            .args(["--edition=2024", "--crate-type=cdylib", "--out-dir"])
            .args([self.path("layer"), self.path("layer/layer.rs")])
            .status();
        assert!(built.expect("rustc is needed").success());

        let mut command = self.dh();
        command
            .env("VK_LAYER_PATH", self.path("layer"))
            .env("VK_INSTANCE_LAYERS", "VK_LAYER_DH_losing")
            .env("LOSING_LAYER_FOLDER", self.path("layer"));
        command
    }

    /// Runs a whole script against the map.
    pub(crate) fn script(&self, text: impl AsRef<[u8]>, options: &[&str]) -> Finished {
        self.write("script.txt", text);
        self.dh()
            .arg("run")
            .arg(self.map())
            .arg("script.txt")
            .args(options)
            .output()
            .unwrap()
            .into()
    }

    pub(crate) fn command(&self, arguments: &[&str]) -> Finished {
        self.dh().args(arguments).output().unwrap().into()
    }

    pub(crate) fn play(&self) -> Session {
        Session::start(self, &self.map(), &[])
    }

    /// The editor, looking at the bale from the front.
    pub(crate) fn edit(&self) -> Session {
        self.edit_with(&[])
    }

    pub(crate) fn edit_with(&self, options: &[&str]) -> Session {
        let mut session = Session::start(self, &self.map(), options);
        session.run("editor\ncamera.look 4 4 7 2 0.5 -1");
        session
    }
}

#[derive(Debug)]
pub(crate) struct Finished {
    pub status: i32,
    pub out: String,
    pub said: String,
}

impl From<Output> for Finished {
    fn from(output: Output) -> Self {
        Self {
            status: output.status.code().unwrap(),
            out: String::from_utf8(output.stdout).unwrap(),
            said: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

pub(crate) struct Session {
    child: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    log: tempfile::NamedTempFile,
    /// The folder of its session file, until [`Session::kill`] leaves that behind.
    recovery: Option<PathBuf>,
}

#[derive(Debug, serde::Deserialize)]
pub(crate) struct Widget {
    pub role: String,
    pub label: String,
    pub value: String,
    pub rect: Vec4,
    pub enabled: bool,
}

impl Widget {
    pub(crate) fn centre(&self) -> Vec2 {
        Vec2::new(
            self.rect.x + self.rect.z / 2.0,
            self.rect.y + self.rect.w / 2.0,
        )
    }
}

impl Session {
    pub(crate) fn start(scratch: &Scratch, map: &Path, options: &[&str]) -> Self {
        Self::start_as(scratch.dh(), scratch, map, options)
    }

    /// The same for a command with an environment of its own.
    pub(crate) fn start_as(
        mut command: Command,
        scratch: &Scratch,
        map: &Path,
        options: &[&str],
    ) -> Self {
        let log = tempfile::NamedTempFile::new().unwrap();
        command.arg("run").arg(map).args(options);
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(log.reopen().unwrap());
        let mut child = command.spawn().unwrap();
        let (input, output) = (
            child.stdin.take().unwrap(),
            BufReader::new(child.stdout.take().unwrap()),
        );
        Self {
            child,
            input,
            output,
            log,
            recovery: Some(scratch.path("home/recovery")),
        }
    }

    /// Kills it so that the next start knows, and offers to resume. Dropping it leaves only snapshots.
    pub(crate) fn kill(mut self) {
        self.recovery = None;
    }

    pub(crate) fn said(&self) -> String {
        fs::read_to_string(self.log.path()).unwrap()
    }

    #[track_caller]
    pub(crate) fn ask<T: DeserializeOwned>(&mut self, query: &str) -> T {
        let mut line = String::new();
        if writeln!(self.input, "{query}").is_ok() {
            self.output.read_line(&mut line).unwrap();
        }
        assert!(!line.is_empty(), "dh ended at `{query}`: {}", self.said());
        serde_json::from_str(&line).unwrap()
    }

    /// Runs lines that print nothing.
    #[track_caller]
    pub(crate) fn run(&mut self, lines: &str) {
        assert_eq!(self.ask::<String>(&format!("{lines}\necho done")), "done");
    }

    #[track_caller]
    pub(crate) fn field<T: DeserializeOwned>(&mut self, object: &str, key: &str) -> T {
        serde_json::from_value(self.ask::<Value>(&format!("scene.get {object}"))[key].take())
            .unwrap()
    }

    pub(crate) fn position(&mut self, object: &str) -> Vec3 {
        self.field(object, "position")
    }

    pub(crate) fn pending(&mut self) -> Vec<String> {
        self.ask("editor.pending")
    }

    pub(crate) fn selection(&mut self) -> Vec<String> {
        self.ask("editor.selection")
    }

    #[track_caller]
    pub(crate) fn pixel(&mut self, point: Vec3) -> Vec2 {
        self.ask(&format!(
            "camera.project {} {} {}",
            point.x, point.y, point.z
        ))
    }

    /// The pixel that lies `reach` from a pivot, the way that an axis points on the screen.
    pub(crate) fn along(&mut self, pivot: Vec3, axis: Vec3, reach: f32) -> Vec2 {
        let from = self.pixel(pivot);
        from + (self.pixel(pivot + axis * 0.1) - from).normalize() * reach
    }

    pub(crate) fn widgets(&mut self) -> Vec<Widget> {
        self.ask("ui.tree")
    }

    pub(crate) fn shows(&mut self, label: &str) -> bool {
        self.widgets().iter().any(|widget| widget.label == label)
    }

    /// The topmost widget with that label.
    #[track_caller]
    pub(crate) fn widget(&mut self, label: &str) -> Widget {
        let found = self
            .widgets()
            .into_iter()
            .rfind(|widget| widget.label == label);
        found.unwrap_or_else(|| panic!("nothing is labelled {label}"))
    }

    pub(crate) fn view(&mut self) -> Widget {
        self.widgets()
            .into_iter()
            .find(|widget| widget.role == "gameView")
            .unwrap()
    }

    pub(crate) fn point(&mut self, pixel: Vec2) {
        self.run(&format!("input.move {} {}", pixel.x, pixel.y));
    }

    pub(crate) fn click(&mut self, pixel: Vec2) {
        self.point(pixel);
        self.run("input.down left\ninput.up left");
    }

    /// Presses a button and drags, without letting go.
    pub(crate) fn pull(&mut self, button: &str, from: Vec2, to: Vec2) {
        self.point(from);
        self.run(&format!("input.down {button}"));
        for step in 1..=4 {
            self.point(from.lerp(to, step as f32 / 4.0));
        }
    }

    pub(crate) fn drag(&mut self, from: Vec2, to: Vec2) {
        self.pull("left", from, to);
        self.run("input.up left");
    }

    /// Whether the session has ended by itself.
    pub(crate) fn has_ended_after(&mut self, line: &str) -> bool {
        writeln!(self.input, "{line}\necho alive").unwrap();
        self.output.read_line(&mut String::new()).unwrap() == 0
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
        let own = format!("session-{}-", self.child.id());
        for file in self
            .recovery
            .iter()
            .flat_map(fs::read_dir)
            .flatten()
            .flatten()
        {
            if file.file_name().to_string_lossy().starts_with(&own) {
                fs::remove_file(file.path()).ok();
            }
        }
    }
}

#[track_caller]
pub(crate) fn assert_near(got: Vec3, want: Vec3, within: f32) {
    assert!(
        got.abs_diff_eq(want, within),
        "got {got}, want {want} within {within}"
    );
}

/// A glTF with the nodes `shed/wall` and `shed/wall/sign`, each a square that faces +Z.
pub(crate) fn write_shed(scratch: &Scratch) {
    let corners = [
        [-1.0_f32, -1.0],
        [1.0, -1.0],
        [1.0, 1.0],
        [-1.0, -1.0],
        [1.0, 1.0],
        [-1.0, 1.0],
    ];
    let bytes: Vec<u8> = corners
        .iter()
        .flat_map(|[x, y]| [*x, *y, 0.0])
        .flat_map(f32::to_le_bytes)
        .collect();
    scratch.write("shed data.bin", bytes);
    scratch.write(
        "shed.gltf",
        r#"{ "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }],
          "nodes": [
            { "name": "shed", "children": [1] },
            { "name": "wall", "mesh": 0, "translation": [0, 1, 0], "children": [2] },
            { "name": "sign", "mesh": 0, "translation": [0, 2, 0], "scale": [0.3, 0.3, 0.3] }],
          "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
          "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 6, "type": "VEC3", "min": [-1, -1, 0], "max": [1, 1, 0] }],
          "bufferViews": [{ "buffer": 0, "byteLength": 72 }],
          "buffers": [{ "uri": "shed%20data.bin", "byteLength": 72 }] }"#,
    );
}

/// A scratch workspace whose map places the shed.
pub(crate) fn imported_shed() -> Scratch {
    let scratch = Scratch::empty();
    write_shed(&scratch);
    let done = scratch.command(&["import", "shed.gltf", "--into", "port", "--name", "quay"]);
    assert_eq!(done.status, 0, "{done:?}");
    scratch
}

#[track_caller]
pub(crate) fn eventually(what: &str, mut happened: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !happened() {
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(50));
    }
}
