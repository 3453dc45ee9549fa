//! Makes the sample pallet's textures, materials, models and voxels. Its maps are not made here.
//!
//! `cargo run --example sample [FOLDER]` writes them into the folder, by default `editor/sample`.
//! Everything is seeded, so running it again changes no file.

mod arcade;
mod automaton;
mod courtyard;
mod fittings;
mod fountain;
mod garden;
mod glb;
mod hamlet;
mod leaves;
mod materials;
mod mesh;
mod node;
mod noise;
mod patterns;
mod plants;
mod props;
mod rig;
mod roof;
mod shapes;
mod stairs;
mod texel;
mod textures;
mod tower;
mod wall;
mod weather;

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

fn main() -> Result<(), Box<dyn Error>> {
    let pallet = match std::env::args_os().nth(1) {
        Some(folder) => PathBuf::from(folder),
        None => Path::new(env!("CARGO_MANIFEST_DIR")).join("sample"),
    };
    write(&pallet.join("voxels/hamlet.dh-vox"), &hamlet::container()?)?;
    for texture in textures::ALL {
        for (path, bytes) in texture.files()? {
            write(&pallet.join(path), &bytes)?;
        }
    }
    for material in materials::ALL {
        let path = format!("materials/{}.dh-mat", material.name);
        write(&pallet.join(path), material.source().as_bytes())?;
    }
    let mut models = props::models();
    models.push(("courtyard", courtyard::nodes()));
    for (name, nodes) in models {
        let path = format!("models/{name}.glb");
        write(&pallet.join(&path), &glb::encode(&nodes, None))?;
        let triangles: usize = nodes.iter().map(node::Node::triangles).sum();
        println!("{path:<28}{triangles:>6} triangles");
    }
    let automaton = glb::encode(&automaton::nodes(), Some(&automaton::RIG));
    write(&pallet.join("models/automaton.glb"), &automaton)?;
    Ok(())
}

fn write(path: &Path, bytes: &[u8]) -> Result<(), String> {
    path.parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| fs::write(path, bytes))
        .map_err(|error| format!("{}: {error}", path.display()))
}
