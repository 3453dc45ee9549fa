//! What a timeline can open: Halcyon's examples, and the game in the sample level or a built-in map.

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

pub(crate) fn open(subject: &str, size: UVec2, scale: f32, scratch: &Path) -> Result<Script> {
    Ok(match subject {
        "gallery" => Script::of_app(gallery::Gallery::default(), size, scale),
        "studio" => Script::of_app(studio::Studio::default(), size, scale),
        "sample" => Script::new(sample(scratch)?, size, scale),
        _ if subject.starts_with("core:") => Script::new(game(subject, scratch)?, size, scale),
        _ => {
            return Err(
                format!("`{subject}` is not gallery, studio, sample or a core: map").into(),
            );
        }
    })
}

/// The game in a fresh copy of the sample, which a timeline may save, with default preferences.
fn sample(scratch: &Path) -> Result<Client> {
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
    game("sample:maps/courtyard", scratch)
}

fn game(map: &str, scratch: &Path) -> Result<Client> {
    let workspace = Workspace::new(scratch.join("cache"), scratch.to_owned());
    let source = workspace.locate(map)?;
    let library = workspace.load(&source, &Progress::new())?.library;
    let replica = Replica::local(source.barcode.clone(), Arc::new(library))?;
    Ok(
        Client::new(replica, Preferences::default())
            .with_module(dh_editor::plug(workspace, source)),
    )
}
