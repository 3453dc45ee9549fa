//! A timeline: console lines, among those that open a subject, change its files and take pictures.

use std::path::Path;

use dh_engine::{Outcome, Script};
use dh_world::line::{quote, split};
use image::RgbaImage;

use crate::subjects::Subject;
use crate::{Result, files};

const UNOPENED: &str = "begin with `open SUBJECT WIDTH HEIGHT [SCALE] [--ask]`";
const USAGES: [&str; 7] = [
    "restart",
    "write FILE TEXT",
    "replace FILE OLD NEW",
    "frame NAME",
    "keep NAME",
    "during NAME LABEL LINE",
    "refused LINE",
];

/// A named picture from a timeline.
pub(crate) struct Frame {
    pub name: String,
    pub picture: RgbaImage,
    /// Whether it is committed, for the manual to show and `--check` to compare.
    pub kept: bool,
}

struct Player<'a> {
    out: &'a Path,
    subject: Option<Subject>,
    /// It ends before its files are removed.
    script: Option<Script>,
    scratch: tempfile::TempDir,
    frames: Vec<Frame>,
}

/// Plays a timeline, writing each frame into `out`.
pub(crate) fn play(file: &Path, out: &Path) -> Result<Vec<Frame>> {
    let mut player = Player {
        out,
        scratch: tempfile::tempdir()?,
        subject: None,
        script: None,
        frames: Vec::new(),
    };
    let text =
        std::fs::read_to_string(file).map_err(|error| format!("{}: {error}", file.display()))?;
    for (index, line) in text
        .trim_start_matches('\u{feff}')
        .lines()
        .map(str::trim)
        .enumerate()
    {
        if !line.is_empty() && !line.starts_with('#') {
            player
                .run(line)
                .map_err(|error| format!("{}({}): {error}", file.display(), index + 1))?;
        }
    }
    Ok(player.frames)
}

impl Player<'_> {
    fn run(&mut self, line: &str) -> Result<()> {
        let words = split(line)?;
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        let workspace = self.scratch.path();
        match words[..] {
            ["open", ref rest @ ..] => {
                let subject = Subject::parse(rest)?;
                self.script = None;
                subject.lay_out(workspace)?;
                self.subject = Some(subject);
                self.restart()
            }
            ["restart"] => self.restart(),
            ["write", file, text] => files::write(workspace, file, text),
            ["replace", file, old, new] => files::replace(workspace, file, old, new),
            [verb @ ("frame" | "keep"), name] => self.take(name, verb == "keep", |script, file| {
                script.run(&format!("capture {}", quote(file)))
            }),
            ["during", name, label, line] => self.take(name, false, |script, file| {
                script.run_capturing(line, label, file)
            }),
            ["refused", line] => match self.script()?.run(line) {
                Ok(_) => Err(format!("`{line}` was not refused").into()),
                Err(_) => Ok(()),
            },
            _ => match USAGES
                .iter()
                .find(|it| it.split(' ').next() == words.first().copied())
            {
                Some(usage) => Err(format!("usage: {usage}").into()),
                None => Ok(self.script()?.run(line).map(drop)?),
            },
        }
    }

    fn script(&mut self) -> Result<&mut Script> {
        Ok(self.script.as_mut().ok_or(UNOPENED)?)
    }

    /// The session that is running ends unasked, as in a crash.
    fn restart(&mut self) -> Result<()> {
        let subject = self.subject.as_ref().ok_or(UNOPENED)?;
        self.script = None;
        self.script = Some(subject.start(self.scratch.path())?);
        Ok(())
    }

    fn take(
        &mut self,
        name: &str,
        kept: bool,
        capture: impl FnOnce(&mut Script, &str) -> Outcome,
    ) -> Result<()> {
        if !name
            .chars()
            .all(|letter| letter.is_alphanumeric() || letter == '-')
        {
            return Err("a frame's name is made of letters, digits and dashes".into());
        }
        let file = self.out.join(format!("{name}.png"));
        capture(self.script()?, &file.to_string_lossy())?;
        self.frames.push(Frame {
            name: name.to_owned(),
            picture: image::open(file)?.into_rgba8(),
            kept,
        });
        Ok(())
    }
}
