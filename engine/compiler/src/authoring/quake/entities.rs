//! Turns entities into records: folders, lights, spawn points, and objects that keep their keys.

use dh_content::brush::Brush;
use dh_content::{
    BrushShape, Component, Described, EntityKey, ObjectId, Record, RecordKind, SpawnPoint,
};
use glam::{DVec3, Vec3};
use rustc_hash::FxHashMap;

use super::materials::Materials;
use super::syntax::Entity;
use super::{UNITS, Warnings, faces, lights, place, roles};

/// Units from a player's origin down to the feet.
const ORIGIN_HEIGHT: f64 = 24.0;
const FOLDER: &str = "func_group";
const STARTS: [&str; 3] = [
    "info_player_start",
    "info_player_deathmatch",
    "info_player_coop",
];

pub(super) fn records(
    entities: &[Entity],
    materials: &mut Materials,
    warnings: &mut Warnings,
) -> Vec<Record> {
    let parents = parents(entities, warnings);
    let omitted = omitted(entities, &parents);
    let named = entities
        .iter()
        .rev()
        .filter_map(|it| Some((it.get("targetname")?, origin(it)?)));
    let targets: FxHashMap<&str, DVec3> = named.collect();
    // The player begins at the first spawn point, so the single player's goes ahead of the others.
    let mut order: Vec<usize> = (0..entities.len()).collect();
    order.sort_by_cached_key(|&index| entities[index].class() != STARTS[0]);
    let mut records = Vec::new();
    for index in order {
        let (entity, id) = (&entities[index], id_of(index));
        let mut brushes = brushes_of(entity, &id, materials, warnings);
        let mut record = record_of(entity, id, &brushes, &targets);
        record.properties.parent = parents[index].map(id_of);
        if omitted[index] {
            for each in brushes.iter_mut().chain([&mut record]) {
                each.properties.enabled = false;
            }
        }
        records.push(record);
        if let Some((light, rotation)) =
            (index == 0).then(|| lights::sun_of_world(entity)).flatten()
        {
            let mut sun = Record::new("sun", RecordKind::Object);
            (sun.properties.name, sun.properties.pose.rotation) = (Some("Sun".into()), rotation);
            sun.properties.components.push(light.to_component());
            records.push(sun);
        }
        records.append(&mut brushes);
    }
    records
}

fn brushes_of(
    entity: &Entity,
    id: &ObjectId,
    materials: &mut Materials,
    warnings: &mut Warnings,
) -> Vec<Record> {
    let mut made = Vec::new();
    for brush in &entity.brushes {
        let number = brush.number;
        let outcome = faces::solid(brush, materials).and_then(|(solid, roles)| {
            let record = Record::of_brush(format!("{id}-brush{number}"), &solid)?;
            Ok((number, record, solid, roles))
        });
        made.extend(outcome.map_err(|why| warnings.skip_brush(brush.line, why)));
    }
    let class = entity.class();
    // Nothing here opens a door, so one would end the walk. One that lies flat is a floor.
    let is_open_door = class.starts_with("func_door") && is_upright(made.iter().map(|it| &it.2));
    let records = made.into_iter().map(|(number, mut record, _, roles)| {
        let properties = &mut record.properties;
        let worn = properties
            .component::<BrushShape>()
            .and_then(|it| it.material);
        let worn = worn.as_ref().map_or("brush", |slot| &slot.0);
        properties.name = Some(format!("{worn} {number}").into());
        properties.parent = Some(id.clone());
        properties
            .components
            .extend(roles::behaviour(class, &roles, is_open_door));
        record
    });
    records.collect()
}

fn is_upright<'a>(solids: impl Iterator<Item = &'a Brush>) -> bool {
    let around = solids
        .map(Brush::bounds)
        .reduce(|[a, b], [c, d]| [a.min(c), b.max(d)]);
    around.is_some_and(|[min, max]| max.y - min.y > (max.x - min.x).min(max.z - min.z))
}

/// Entities are numbered as compilers and TrenchBroom's comments number them.
fn id_of(index: usize) -> ObjectId {
    format!("entity{index}").into()
}

fn origin(entity: &Entity) -> Option<DVec3> {
    entity.vector("origin").map(place)
}

/// The layer or group that each entity is in.
fn parents(entities: &[Entity], warnings: &mut Warnings) -> Vec<Option<usize>> {
    let folders = entities
        .iter()
        .enumerate()
        .rev()
        .filter(|(_, it)| it.class() == FOLDER);
    let folders = folders.filter_map(|(index, it)| Some((it.get("_tb_id")?, index)));
    let folders: FxHashMap<&str, usize> = folders.collect();
    let parent = |it: &Entity| {
        let mut named = ["_tb_group", "_tb_layer"]
            .into_iter()
            .filter_map(|key| it.get(key));
        named.find_map(|id| folders.get(id).copied())
    };
    let mut parents: Vec<Option<usize>> = entities.iter().map(parent).collect();
    let mut reached_from = vec![usize::MAX; entities.len()];
    for start in 0..entities.len() {
        let mut at = start;
        while reached_from[at] == usize::MAX {
            reached_from[at] = start;
            match parents[at] {
                Some(next) if reached_from[next] == start => {
                    warnings.add(
                        entities[at].line,
                        "this group is inside itself, so it goes to the top".into(),
                    );
                    parents[at] = None;
                }
                next => at = next.unwrap_or(at),
            }
        }
    }
    parents
}

/// Whether each entity is in a layer that TrenchBroom keeps from the compiler. The world is the
/// default layer.
fn omitted(entities: &[Entity], parents: &[Option<usize>]) -> Vec<bool> {
    let says_so = |it: &Entity| it.get("_tb_layer_omit_from_export") == Some("1");
    let by_default = entities.first().is_some_and(says_so);
    let of_top = |(entity, parent): (&Entity, &Option<usize>)| {
        parent.is_none().then(|| match entity.get("_tb_type") {
            Some("_tb_layer") => says_so(entity),
            _ => by_default,
        })
    };
    let mut known: Vec<Option<bool>> = entities.iter().zip(parents).map(of_top).collect();
    for start in 0..entities.len() {
        let line = std::iter::successors(Some(start), |at| parents[*at]);
        let unknown: Vec<usize> = line.clone().take_while(|at| known[*at].is_none()).collect();
        let answer = line.skip(unknown.len()).find_map(|at| known[at]);
        unknown.into_iter().for_each(|at| known[at] = answer);
    }
    known.into_iter().map(Option::unwrap_or_default).collect()
}

fn record_of(
    entity: &Entity,
    id: ObjectId,
    brushes: &[Record],
    targets: &FxHashMap<&str, DVec3>,
) -> Record {
    let class = entity.class();
    let is_folder = class == FOLDER;
    let mut record = Record::new(
        id,
        if is_folder {
            RecordKind::Folder
        } else {
            RecordKind::Object
        },
    );
    let properties = &mut record.properties;
    let own_name = entity.get("_tb_name").map(str::to_owned);
    let own_name = own_name.or_else(|| Some(format!("{class} {}", entity.get("targetname")?)));
    let name = own_name.unwrap_or_else(|| class.to_owned());
    properties.name = (!name.is_empty()).then(|| name.into());
    properties.locked = entity.get("_tb_layer_locked") == Some("1");
    if is_folder {
        return record;
    }

    let middle = || {
        let sum: Vec3 = brushes.iter().map(|it| it.properties.pose.position).sum();
        (sum / brushes.len().max(1) as f32 * 16.0).round() / 16.0
    };
    let at = origin(entity);
    if class != "worldspawn" {
        properties.pose.position = at.map_or_else(middle, |at| at.as_vec3());
    }
    // Quake's angle 0 looks along +X. On a brush entity it is the way that it moves, and -1 and -2 are up and down.
    let yaw = entity
        .vector("angles")
        .map(|it| it.y)
        .or(entity.number("angle"));
    let yaw = yaw.filter(|it| entity.brushes.is_empty() && ![-1.0, -2.0].contains(it));
    let facing = |yaw: f64| Vec3::Y * (yaw - 90.0) as f32 + 0.0;
    let aim = entity
        .get("target")
        .and_then(|name| Some(*targets.get(name)? - at?));
    if let Some((light, rotation)) = lights::lamp(entity, aim.filter(|it| *it != DVec3::ZERO)) {
        properties.pose.rotation = rotation;
        properties.components.push(light.to_component());
    } else if STARTS.contains(&class) {
        properties.pose.position.y -= (ORIGIN_HEIGHT / UNITS) as f32;
        properties.pose.rotation = facing(yaw.unwrap_or(0.0));
        properties.components.push(Component::new(SpawnPoint::KIND));
    } else {
        properties.pose.rotation = yaw.map_or(Vec3::ZERO, facing);
    }
    let is_kept = |key: &str| !matches!(key, "classname" | "origin") && !key.starts_with("_tb_");
    let keys = entity.keys.iter().filter(|(key, _)| is_kept(key));
    let keys = keys.map(|(key, value)| EntityKey {
        key: key.as_str().into(),
        value: value.as_str().into(),
    });
    let kept = dh_content::Entity {
        classname: class.into(),
        keys: keys.collect(),
    };
    properties.components.push(kept.to_component());
    record
}
