//! Has Blender's Cycles bake a level, exported as `dh export` does it, into our atlas coordinates.

use std::f32::consts::PI;
use std::fs;
use std::io::ErrorKind;
use std::path::Path;
use std::process::Command;

use dh_compiler::{ExportNode, ExportPlot, ExportShape};
use dh_content::bake::{Layout, Level};
use dh_content::{Light, ModelMesh};
use dh_world::{Scene, Shape};
use glam::Vec3;
use serde_json::json;

use crate::Outcome;
use crate::converge::{Picture, SEEDS};

/// A picture for each seed, or none if Blender is not installed.
pub(crate) fn bake(scene: &Scene, level: &Level, layout: &Layout) -> Outcome<Option<Vec<Picture>>> {
    let root = tempfile::tempdir()?;
    let folder = root.path();
    dh_compiler::export(
        &nodes(scene, level, layout),
        scene.library(),
        &folder.join("level.glb"),
    )?;
    let sky = level.sky.color.ok_or("the level's sky is not one colour")?;
    let job = json!({
        "side": layout.side,
        "samples": level.settings.samples,
        "bounces": level.settings.bounces,
        "threads": rayon::current_num_threads(),
        "seeds": SEEDS,
        "sky": (sky.linear() * level.sky.intensity).to_array(),
        "lamp_radius": Light::default().radius,
        "sun_angle": Light::default().angular_size.to_radians(),
    });
    fs::write(folder.join("job.json"), job.to_string())?;
    fs::write(folder.join("cycles.py"), include_str!("cycles.py"))?;

    let mut blender = Command::new("blender");
    blender.args([
        "--background",
        "--factory-startup",
        "--python-exit-code",
        "1",
    ]);
    blender.arg("--python").arg(folder.join("cycles.py"));
    let output = match blender.arg("--").arg(folder).output() {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        output => output?,
    };
    if !output.status.success() {
        eprintln!("{}", String::from_utf8_lossy(&output.stderr));
        return Err(format!("Blender failed ({})", output.status).into());
    }
    let pictures = SEEDS.iter().map(|seed| read(folder, *seed, layout.side));
    pictures.map(|picture| picture.map(Some)).collect()
}

fn read(folder: &Path, seed: u32, side: u32) -> Outcome<Picture> {
    let bytes = fs::read(folder.join(format!("{seed}.pixels")))?;
    let pixels: Vec<[f32; 4]> = bytemuck::pod_collect_to_vec(&bytes);
    // Cycles stores what a white surface would show.
    let irradiance = |pixel: &[f32; 4]| Vec3::from_slice(pixel) * PI;
    let rows = pixels.chunks(side as usize).rev();
    Ok(Picture {
        irradiance: rows.flatten().map(irradiance).collect(),
        seconds: fs::read_to_string(folder.join(format!("{seed}.seconds")))?.parse()?,
    })
}

fn nodes(scene: &Scene, level: &Level, layout: &Layout) -> Vec<ExportNode> {
    let mut nodes = Vec::new();
    for (_, object) in scene.objects() {
        let mut node = ExportNode::default();
        (node.id, node.name) = (object.id().to_string(), object.id().to_string());
        node.world = object.world();
        if (level.lamps.iter()).any(|lamp| lamp.id.as_ref() == Some(object.id())) {
            node.components = object.components().to_vec();
        }
        node.shape = object.shape().map(|shape| match shape {
            Shape::Box { size, material } => ExportShape::Box(*size, material.clone()),
            Shape::Voxels(_) => unreachable!("the levels have no voxels"),
            Shape::Terrain(ground) => ExportShape::Mesh(ground.exported()),
            Shape::Mesh(model) => {
                let mut surfaces = model.surfaces.clone();
                for surface in &mut surfaces {
                    surface.material = scene.bound(&surface.material).clone();
                }
                ExportShape::Mesh(ModelMesh::new(model.mesh.clone(), surfaces).into())
            }
        });
        let plot = layout.plots.iter().find(|plot| plot.id == *object.id());
        node.plot = plot.map(|plot| ExportPlot {
            side: layout.side,
            rects: layout.rects_of(plot).to_vec(),
        });
        nodes.push(node);
    }
    nodes
}
