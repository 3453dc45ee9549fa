//! What a timeline can open: Halcyon's examples, and the game in the sample level or another map.

#[path = "../../halcyon/examples/gallery/app/mod.rs"]
mod gallery;
#[path = "../../halcyon/examples/studio/app/mod.rs"]
mod studio;

use std::fs;
use std::path::Path;
use std::sync::Arc;

use dh_compiler::{Progress, Workspace};
use dh_engine::{Client, Preferences, Script};
use dh_world::Replica;
use glam::UVec2;

use crate::Result;

const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../editor/sample");

/// What an `open` line says.
pub(crate) struct Subject {
    name: String,
    size: UVec2,
    scale: f32,
    /// Whether the game asks its questions and follows its files, as in a window.
    asks: bool,
}

impl Subject {
    pub(crate) fn parse(words: &[&str]) -> Result<Self> {
        let plain = words.strip_suffix(&["--ask"]);
        let (name, width, height, scale) = match plain.unwrap_or(words) {
            [name, width, height] => (name, width, height, 1.0),
            [name, width, height, scale] => (name, width, height, scale.parse()?),
            _ => return Err("usage: open SUBJECT WIDTH HEIGHT [SCALE] [--ask]".into()),
        };
        Ok(Self {
            name: (*name).to_owned(),
            size: UVec2::new(width.parse()?, height.parse()?),
            scale,
            asks: plain.is_some(),
        })
    }

    /// Gives the sample a fresh copy in `scratch`, which a timeline may change.
    pub(crate) fn lay_out(&self, scratch: &Path) -> Result<()> {
        if self.name.split(':').next() != Some("sample") {
            return Ok(());
        }
        for entry in walkdir::WalkDir::new(SAMPLE) {
            let entry = entry?;
            let copy = scratch
                .join("sample")
                .join(entry.path().strip_prefix(SAMPLE)?);
            if entry.file_type().is_dir() {
                fs::create_dir_all(copy)?;
            } else {
                fs::copy(entry.path(), copy)?;
            }
        }
        Ok(())
    }

    /// Starts it on the files as they are, with default preferences.
    pub(crate) fn start(&self, scratch: &Path) -> Result<Script> {
        let (size, scale) = (self.size, self.scale);
        match self.name.as_str() {
            "gallery" => Ok(Script::of_app(gallery::Gallery::default(), size, scale)),
            "studio" => Ok(Script::of_app(studio::Studio::default(), size, scale)),
            "sample" => self.game("sample:maps/courtyard", scratch),
            map if map.contains(':') => self.game(map, scratch),
            other => Err(format!("`{other}` is not gallery, studio, sample or a barcode").into()),
        }
    }

    fn game(&self, map: &str, scratch: &Path) -> Result<Script> {
        let workspace = Workspace::new(scratch.join("cache"), scratch.to_owned());
        let source = workspace.locate(map)?;
        let library = workspace.load(&source, &Progress::new())?.library;
        let replica = Replica::local(source.barcode.clone(), Arc::new(library))?;
        let mut options = dh_editor::Options::default();
        options.recovery = Some(scratch.join("recovery"));
        let client = Client::new(replica, Preferences::default())
            .with_module(dh_editor::plug_with(workspace, source, options));
        Ok(match self.asks {
            true => Script::answering(client, self.size, self.scale),
            false => Script::new(client, self.size, self.scale),
        })
    }
}
