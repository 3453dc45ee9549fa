//! `dh tour`: the main job, played with real input on a copy of the sample level.

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use dh_engine::{Folders, Preferences, Script};
use dh_world::line::quote;
use glam::{UVec2, Vec2, Vec3};
use serde::de::DeserializeOwned;

use super::{Status, print, sample, session};

#[derive(Args)]
pub(super) struct Tour {
    /// A new folder for the copy and the picture [default: one in the cache]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

#[derive(serde::Deserialize)]
struct Placed {
    position: Vec3,
}

impl Tour {
    pub(super) fn run(self) -> Status {
        let folders = Folders::of_user()?;
        let folder = match self.out {
            Some(folder) if folder.join("sample").exists() => {
                return Err(
                    format!("{}: there is a `sample` in it already", folder.display()).into(),
                );
            }
            Some(folder) => folder,
            None => {
                let folder = folders.cache.join("tour");
                if folder.exists() {
                    std::fs::remove_dir_all(&folder)
                        .map_err(|error| format!("{}: {error}", folder.display()))?;
                }
                folder
            }
        };
        let (map, picture) = (sample::install(&folder)?, folder.join("editor.png"));
        let client = session::client(
            &folders,
            session::text_of(&map)?,
            Preferences::default(),
            &session::Reloading::default(),
            session::Failure::Ends,
        )?;
        play(
            &mut Script::new(client, UVec2::new(1600, 900), 1.0),
            session::text_of(&picture)?,
        )?;
        print(picture.display())?;
        print(map.display())?;
        Ok(ExitCode::SUCCESS)
    }
}

fn play(script: &mut Script, picture: &str) -> Result<(), Box<dyn Error>> {
    log::info!("Pressing F2, and clicking the crate");
    lines(
        script,
        &[
            "wait 0.2",
            "input.key f2",
            "camera.look 3.2 2 7.9 -0.9 2.6 -1.6",
        ],
    )?;
    let Placed { position } = ask(script, "scene.get crate")?;
    let mut pixel = |point: Vec3| {
        ask::<Vec2>(
            script,
            &format!("camera.project {} {} {}", point.x, point.y, point.z),
        )
    };
    let pivot = pixel(position)?;
    let along = (pixel(position + Vec3::X)? - pivot).normalize();
    let to = |reach: f32| {
        let point = pivot + along * reach;
        format!("input.move {} {}", point.x, point.y)
    };
    lines(script, &[&to(0.0), "input.down left", "input.up left"])?;

    log::info!("Dragging it along X, then undoing and redoing that");
    lines(
        script,
        &[
            &to(60.0),
            "input.down left",
            &to(100.0),
            &to(140.0),
            "input.up left",
        ],
    )?;
    lines(
        script,
        &[
            "input.key ctrl+z",
            "input.key ctrl+y",
            "input.move 1450 800",
        ],
    )?;
    lines(script, &["wait 8", &format!("capture {}", quote(picture))])?;

    log::info!("Saving and building");
    lines(script, &["input.key ctrl+s", "editor.build"])?;
    Ok(())
}

fn lines(script: &mut Script, lines: &[&str]) -> Result<(), String> {
    lines.iter().try_for_each(|line| script.run(line).map(drop))
}

fn ask<T: DeserializeOwned>(script: &mut Script, query: &str) -> Result<T, Box<dyn Error>> {
    Ok(serde_json::from_str(
        &script.run(query)?.unwrap_or_default(),
    )?)
}
