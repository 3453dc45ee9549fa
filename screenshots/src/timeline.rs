//! A timeline: `open SUBJECT WIDTH HEIGHT [SCALE]`, then console lines, `frame NAME` and `keep NAME`.

use std::path::Path;

use dh_engine::Script;
use dh_world::line::{quote, split};
use glam::UVec2;
use image::RgbaImage;

use crate::{Result, subjects};

/// A named picture from a timeline.
pub(crate) struct Frame {
    pub name: String,
    pub picture: RgbaImage,
    /// Whether it is committed, for the manual to show and `--check` to compare.
    pub kept: bool,
}

struct Player<'a> {
    out: &'a Path,
    scratch: tempfile::TempDir,
    script: Option<Script>,
    frames: Vec<Frame>,
}

/// Plays a timeline, writing each frame into `out`.
pub(crate) fn play(file: &Path, out: &Path) -> Result<Vec<Frame>> {
    let mut player = Player {
        out,
        scratch: tempfile::tempdir()?,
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
        if let ["open", subject, width, height, scale @ ..] = &words[..] {
            let size = UVec2::new(width.parse()?, height.parse()?);
            let scale = scale.first().map_or(Ok(1.0), |scale| scale.parse())?;
            self.script = Some(subjects::open(subject, size, scale, self.scratch.path())?);
            return Ok(());
        }
        let script = self
            .script
            .as_mut()
            .ok_or("begin with `open SUBJECT WIDTH HEIGHT [SCALE]`")?;
        let [verb @ ("frame" | "keep"), name] = words[..] else {
            return Ok(script.run(line).map(drop)?);
        };
        if !name
            .chars()
            .all(|letter| letter.is_alphanumeric() || letter == '-')
        {
            return Err("a frame's name is made of letters, digits and dashes".into());
        }
        let file = self.out.join(format!("{name}.png"));
        script.run(&format!("capture {}", quote(&file.to_string_lossy())))?;
        self.frames.push(Frame {
            name: name.to_owned(),
            picture: image::open(file)?.into_rgba8(),
            kept: verb == "keep",
        });
        Ok(())
    }
}
