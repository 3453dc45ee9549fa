//! Small maps, compiled into real pallets.

use std::sync::Arc;

use dh_content::{
    Asset, Barcode, BoxShape, Component, Described, Library, Map, Material, Model, ModelMesh,
    Pallet, PalletWriter, Part, Record, RecordKind, Slot, Surface,
};
use dh_geometry::Mesh;
use dh_world::{Applied, Handle, Object, Refusal, Replica, Request, Scene, line};
use glam::{Affine3A, Quat, Vec3};

pub(crate) fn barcode() -> Barcode {
    Barcode::new("demo", "maps/yard.dh-map")
}

pub(crate) fn brush(id: &str, position: [f32; 3], size: [f32; 3]) -> Record {
    let mut record = Record::new(id, RecordKind::BoxBrush);
    let shape = BoxShape {
        size: size.into(),
        material: Some(Slot("wall".into())),
    };
    record.properties.pose.position = position.into();
    record.properties.components.push(shape.to_component());
    record
}

pub(crate) fn floor() -> Record {
    brush("floor", [0.0, -0.1, 0.0], [40.0, 0.2, 40.0])
}

pub(crate) fn holding(id: &str, position: [f32; 3], component: &str) -> Record {
    let mut record = Record::new(id, RecordKind::Object);
    record.properties.pose.position = position.into();
    record.properties.components.push(Component::new(component));
    record
}

pub(crate) fn folder(id: &str, parent: Option<&str>) -> Record {
    let mut record = Record::new(id, RecordKind::Folder);
    record.properties.parent = parent.map(Into::into);
    record
}

pub(crate) fn instance(id: &str) -> Record {
    Record {
        source: Some(Barcode::new("demo", "models/town.glb")),
        ..Record::new(id, RecordKind::Instance)
    }
}

pub(crate) fn part(id: &str, path: &str, parent: Option<u32>, transform: Affine3A) -> Part {
    Part {
        id: id.into(),
        name: path.rsplit('/').next().unwrap().into(),
        path: path.into(),
        parent,
        transform,
        mesh: Some(0),
        components: Vec::new(),
    }
}

pub(crate) fn model(parts: Vec<Part>, mesh: Mesh) -> Model {
    let surface = Surface {
        indices: 0..mesh.indices.len() as u32,
        material: Barcode::new("demo", "materials/plaster.dh-mat"),
    };
    Model {
        parts,
        meshes: vec![Arc::new(ModelMesh::new(mesh, vec![surface]))],
        ..Model::default()
    }
}

/// A group that holds a turned wall at x = 10 and a tower at x = 20, and a lamp. Both are unit cubes.
pub(crate) fn town() -> Model {
    let turned = Affine3A::from_rotation_translation(
        Quat::from_rotation_y(std::f32::consts::FRAC_PI_2),
        Vec3::X * 10.0,
    );
    let far = Affine3A::from_translation(Vec3::X * 20.0);
    let light = Component::new("dh.light").with("intensity", 5.0);
    let parts = vec![
        Part {
            mesh: None,
            ..part("d", "district", None, Affine3A::IDENTITY)
        },
        part("w", "district/wall", Some(0), turned),
        part("t", "district/tower", Some(0), far),
        Part {
            mesh: None,
            components: vec![light.with("range", 7.0)],
            ..part("l", "lantern", None, far)
        },
    ];
    model(parts, Mesh::unit_box())
}

pub(crate) fn yard() -> Vec<Record> {
    vec![
        floor(),
        brush("crate", [1.0, 0.5, 2.0], [1.0; 3]),
        brush("pillar", [-4.0, 1.5, -3.0], [1.0, 3.0, 1.0]),
        holding("lamp", [6.0, 4.0, -6.0], "dh.light"),
        instance("world"),
    ]
}

pub(crate) fn map(records: Vec<Record>) -> Map {
    let mut map = Map {
        records,
        ..Map::default()
    };
    let plaster = Barcode::new("demo", "materials/plaster.dh-mat");
    map.settings.bind("wall", plaster);
    map
}

pub(crate) fn build(map: Map, model: Model) -> Arc<Library> {
    let mut writer = PalletWriter::new("demo", Vec::new());
    writer.add(barcode().path(), Asset::Map(map));
    writer.add("models/town.glb", Asset::Model(model));
    for path in ["materials/plaster.dh-mat", "materials/brick.dh-mat"] {
        writer.add(path, Asset::from(Material::default()));
    }
    let pallet = Pallet::from_bytes(writer.finish()).unwrap();
    Arc::new(Library::new(vec![pallet]))
}

pub(crate) fn library(records: Vec<Record>) -> Arc<Library> {
    build(map(records), town())
}

pub(crate) fn scene(records: Vec<Record>) -> Scene {
    Scene::new(barcode(), library(records)).unwrap()
}

pub(crate) fn replica(records: Vec<Record>) -> Replica {
    Replica::local(barcode(), library(records)).unwrap()
}

/// Applies a console line.
#[track_caller]
pub(crate) fn run(scene: &mut Scene, text: &str) -> Applied {
    let edits = line::parse(text, scene).unwrap();
    scene.apply_all(edits).unwrap()
}

/// Sends a request and waits for its answer.
#[track_caller]
pub(crate) fn ask(replica: &mut Replica, request: Request) -> Result<Applied, Refusal> {
    let ticket = replica.send(request);
    replica.update(0.0);
    let answer = replica.take_answers().pop().unwrap();
    assert_eq!(answer.ticket, ticket);
    answer.result
}

/// Sends a console line and waits for its answer.
#[track_caller]
pub(crate) fn say(replica: &mut Replica, text: &str) -> Result<Applied, Refusal> {
    let edits = line::parse(text, replica.scene()).unwrap();
    ask(replica, Request::edit(edits))
}

#[track_caller]
pub(crate) fn object<'a>(scene: &'a Scene, id: &str) -> &'a Object {
    scene.get(scene.find(id).unwrap()).unwrap()
}

pub(crate) fn ids(scene: &Scene, handles: impl Iterator<Item = Handle>) -> Vec<String> {
    handles.map(|each| scene.id(each).to_string()).collect()
}

pub(crate) fn pending(scene: &Scene) -> Vec<String> {
    scene.pending().iter().map(ToString::to_string).collect()
}

/// Every record as the file would hold it.
pub(crate) fn records(scene: &Scene) -> Vec<Record> {
    let handles = scene.objects().map(|(handle, _)| handle);
    handles.filter_map(|each| scene.record(each)).collect()
}

/// The Hierarchy's rows from top to bottom, each as `parent>id`.
pub(crate) fn tree(scene: &Scene) -> Vec<String> {
    let row = |handle: Handle| match scene.get(handle).unwrap().parent() {
        Some(parent) => format!("{}>{}", scene.id(parent), scene.id(handle)),
        None => scene.id(handle).to_string(),
    };
    let rows = scene.roots().flat_map(|root| scene.subtree(root));
    rows.map(row).collect()
}

#[track_caller]
pub(crate) fn assert_near(found: Vec3, wanted: [f32; 3], within: f32) {
    assert!(
        found.abs_diff_eq(wanted.into(), within),
        "{found} is not {wanted:?}"
    );
}
