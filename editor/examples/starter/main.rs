//! Makes the starter set of core: tiling materials and their pictures.
//!
//! `cargo run --example starter [FOLDER]` writes them into the folder, by default core's.
//! Everything is seeded, so running it again changes no file.

mod built;
mod ground;
#[path = "../sample/noise.rs"]
mod noise;
mod recipe;
#[path = "../sample/texel.rs"]
mod texel;

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use recipe::Recipe;

const GLASS: &[&str] = &[
    r#""tint": [0.72, 0.86, 0.88]"#,
    r#""opacity": 0.3"#,
    r#""alphaMode": "blend""#,
];
const METAL: &str = r#""metallic": 1"#;
const GRATE: &[&str] = &[METAL, r#""alphaMode": "cutout""#, r#""renderFace": "both""#];
const SHUFFLED: &[&str] = &[r#""stochastic": true"#];

const ALL: &[Recipe] = &[
    Recipe::new("brick", "stone", 1.8, built::brick).deep(),
    Recipe::new("plaster", "stone", 2.0, built::plaster),
    Recipe::new("concrete", "stone", 2.4, built::concrete),
    Recipe::new("planks", "wood", 2.0, built::planks),
    Recipe::new("tiles", "glass", 1.2, built::tiles),
    Recipe::new("metal-plate", "metal", 1.0, built::plate).with(&[METAL]),
    Recipe::new("grate", "metal", 1.0, built::grate)
        .small()
        .with(GRATE),
    Recipe::new("glass", "glass", 2.0, built::glass)
        .small()
        .with(GLASS),
    Recipe::new("cobbles", "stone", 1.6, ground::cobbles).deep(),
    Recipe::new("rock", "stone", 3.0, ground::rock).deep(),
    Recipe::new("grass", "grass", 1.6, ground::grass).with(SHUFFLED),
    Recipe::new("dirt", "dirt", 2.0, ground::dirt).with(SHUFFLED),
    Recipe::new("sand", "sand", 2.0, ground::sand),
    Recipe::new("grid-metre", "default", 2.0, built::metre_grid).flat(),
    Recipe::new("grid-four-metre", "default", 4.0, built::coarse_grid).flat(),
];

fn main() -> Result<(), Box<dyn Error>> {
    let core = match std::env::args_os().nth(1) {
        Some(folder) => PathBuf::from(folder),
        None => Path::new(env!("CARGO_MANIFEST_DIR")).join("../engine/compiler/core"),
    };
    for recipe in ALL {
        for (path, bytes) in recipe.files()? {
            let file = core.join(path);
            (file.parent().map_or(Ok(()), fs::create_dir_all))
                .and_then(|()| fs::write(&file, bytes))
                .map_err(|error| format!("{}: {error}", file.display()))?;
        }
    }
    Ok(())
}
