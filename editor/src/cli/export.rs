//! `dh export`: the map as one GLB file, with its lightmap beside it.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use clap::Args;
use dh_compiler::{ExportNode, ExportPlot, ExportShape, Undescribed};
use dh_content::bake::{Layout, Level};
use dh_content::{Diagnostic, ModelMesh};
use dh_engine::Folders;
use dh_world::{Handle, Scene, Shape};
use rustc_hash::FxHashMap;

use super::{Status, print, session};

#[derive(Args)]
pub(super) struct Export {
    /// A .dh-map file or a barcode
    map: String,
    /// The GLB file to write
    #[arg(long, value_name = "FILE.glb")]
    out: PathBuf,
}

impl Export {
    pub(super) fn run(self) -> Status {
        let (_, replica) = session::world(&session::workspace(&Folders::of_user()?), &self.map)?;
        let scene = replica.scene();
        let undescribed = Undescribed::of(scene.library(), scene.barcode())
            .map_err(|cause| Diagnostic::error(&self.map, cause))?;
        let (mut nodes, level) = (nodes(scene, &undescribed)?, scene.level());
        match scene.lightmap() {
            Some(lightmap) => give_plots(&mut nodes, &lightmap.layout),
            None if level.settings.enabled => give_plots(&mut nodes, &self.pack(&level)?),
            None => {}
        }
        dh_compiler::export(&nodes, scene.library(), &self.out)?;
        print(self.out.display())?;
        if let Some(lightmap) = scene.lightmap() {
            for page in dh_compiler::export_lightmap(lightmap, &level.zones, &self.out)? {
                print(page.display())?;
            }
        }
        Ok(ExitCode::SUCCESS)
    }

    fn pack(&self, level: &Level) -> Result<Layout, Diagnostic> {
        let layout = Layout::pack(level).map_err(|cause| Diagnostic::error(&self.map, cause))?;
        for warning in layout.warnings(level) {
            eprintln!("{}", Diagnostic::warning(&self.map, warning));
        }
        Ok(layout)
    }
}

fn give_plots(nodes: &mut [ExportNode], layout: &Layout) {
    let plots: FxHashMap<&str, _> = layout.plots.iter().map(|it| (it.id.as_str(), it)).collect();
    for node in nodes {
        node.plot = plots.get(&*node.id).map(|plot| ExportPlot {
            side: layout.side,
            rects: layout.rects_of(plot).to_vec(),
        });
    }
}

/// Every enabled object, as filed. What is under a disabled one moves up a level.
fn nodes(scene: &Scene, undescribed: &Undescribed) -> Result<Vec<ExportNode>, String> {
    let mut nodes: Vec<ExportNode> = Vec::new();
    let mut dressed = FxHashMap::default();
    let mut waiting: Vec<(Handle, Option<usize>)> =
        scene.roots().rev().map(|root| (root, None)).collect();
    while let Some((handle, mut parent)) = waiting.pop() {
        if let Some(object) = scene.get(handle).filter(|object| object.active()) {
            let mut node = ExportNode::default();
            node.id = object.id().to_string();
            node.name = object.name().to_owned();
            node.parent = parent.replace(nodes.len());
            node.world = object.world();
            node.components = object.components().to_vec();
            let record = scene.id(object.instance().unwrap_or(handle));
            node.undescribed = undescribed.of_object(record, object.part());
            node.shape = object
                .shape()
                .filter(|_| object.visible() && !object.is_placeholder())
                .map(|shape| {
                    Ok::<_, String>(match shape {
                        Shape::Voxels(volume) => ExportShape::Mesh(Arc::new(volume.exported()?)),
                        Shape::Box { size, material } => ExportShape::Box(*size, material.clone()),
                        Shape::Terrain(ground) => ExportShape::Mesh(ground.exported()),
                        Shape::Mesh(rest) => {
                            let mesh = object.posed_mesh().unwrap_or(rest);
                            let known = dressed.entry((Arc::as_ptr(mesh), object.worn()));
                            ExportShape::Mesh(
                                known.or_insert_with(|| dress(scene, object, mesh)).clone(),
                            )
                        }
                    })
                })
                .transpose()
                .map_err(|why| format!("{}: {why}", object.name()))?;
            nodes.push(node);
        }
        waiting.extend(scene.children(handle).rev().map(|child| (child, parent)));
    }
    Ok(nodes)
}

/// A mesh in the materials that its object and the map's slots give it.
fn dress(scene: &Scene, object: &dh_world::Object, mesh: &Arc<ModelMesh>) -> Arc<ModelMesh> {
    let mut surfaces = mesh.surfaces.clone();
    for (index, surface) in surfaces.iter_mut().enumerate() {
        let worn = scene.material_of(object, index);
        surface.material = worn.unwrap_or(scene.bound(&surface.material)).clone();
    }
    match surfaces == mesh.surfaces {
        true => mesh.clone(),
        false => Arc::new(ModelMesh::new(mesh.mesh.clone(), surfaces)),
    }
}
