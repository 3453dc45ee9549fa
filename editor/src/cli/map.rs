//! `dh map`: edits a map's source with no session.

use std::process::ExitCode;

use clap::{Args, Subcommand};
use dh_content::{Category, save_map};
use dh_engine::Folders;
use dh_world::{Edit, fresh_record};
use glam::Vec3;

use super::{Status, print, session};

#[derive(Subcommand)]
pub(super) enum Map {
    /// Appends the record that the editor's Add makes, and prints its id
    Add(Add),
}

#[derive(Args)]
pub(super) struct Add {
    /// A .dh-map file or a barcode
    map: String,
    /// folder, object, trigger, or a component such as box, light, button or mover
    kind: String,
    /// Its name [default: its kind, numbered]
    #[arg(long)]
    name: Option<String>,
    /// Its position [default: the origin]
    #[arg(long, num_args = 3, value_names = ["X", "Y", "Z"], allow_negative_numbers = true)]
    #[arg(action = clap::ArgAction::Set, value_parser = parse_coordinate)]
    at: Option<Vec<f32>>,
    /// The id or name of the object to file it under
    #[arg(long, value_name = "OBJ")]
    parent: Option<String>,
}

impl Map {
    pub(super) fn run(self) -> Status {
        let Self::Add(add) = self;
        let workspace = session::workspace(&Folders::of_user()?);
        let (source, replica) = session::world(&workspace, &add.map)?;
        let Some(file) = &source.file else {
            return Err(format!("{}: this map is built in, and has no source", add.map).into());
        };
        let mut scene = replica.scene().clone();
        let library = scene.library().clone();
        let is_known = |kind: &str| library.registry().find(Category::Component, kind).is_ok();
        let ours = format!("dh.{}", add.kind);
        let short = !is_known(&add.kind) && is_known(&ours);
        let mut record = fresh_record(if short { &ours } else { &add.kind }, Vec3::ZERO, &scene)?;
        let properties = &mut record.properties;
        if let Some(at) = add.at {
            properties.pose.position = Vec3::from_slice(&at);
        }
        if let Some(name) = add.name {
            properties.name = Some(name.into());
        }
        if let Some(parent) = &add.parent {
            properties.parent = Some(scene.id(scene.find(parent)?).clone());
        }
        let (id, follows) = (record.id.clone(), scene.last_place());
        scene.apply(&Edit::Insert { record, follows })?;
        let changes = scene.changes_to_save();
        save_map(file, source.barcode.pallet(), library.registry(), &changes)?;
        print(id)?;
        Ok(ExitCode::SUCCESS)
    }
}

fn parse_coordinate(text: &str) -> Result<f32, &'static str> {
    let number = text.parse().ok().filter(|number: &f32| number.is_finite());
    number.ok_or("it must be a finite number")
}
