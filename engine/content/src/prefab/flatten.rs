//! Makes one table of parts of a file's records, and of the parts of all that they place.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Origin, Prefab};
use crate::terrain::Tiles;
use crate::{
    Assets, Barcode, Component, FieldKind, LoadError, Model, ModelMesh, ObjectId, Part, Properties,
    Record, Registry, Rig, Settings, limits,
};

/// The file's [`Nesting`](super::Nesting) must be known to end.
pub(crate) fn flatten(assets: &Assets, document: &Barcode) -> Result<Model, LoadError> {
    let map = assets.map(document)?;
    let lineage = assets.map_lineage(document)?;
    let mut table = Table {
        assets,
        registry: assets.library().registry(),
        settings: &map.settings,
        rows: Vec::with_capacity(map.records.len()),
        meshes: Vec::new(),
        mesh_indices: FxHashMap::default(),
        rigs: Vec::new(),
        prefab: Prefab::default(),
    };
    (table.prefab.sources).extend(lineage.into_iter().map(|(file, _)| file));
    for record in &map.records {
        table.add_record(record)?;
    }
    table.finish().ok_or_else(|| {
        let most = limits::PLACED_PATH_BYTES >> 20;
        let why = format!("the paths of its parts take more than {most} MiB");
        LoadError::TooLarge(document.clone(), why)
    })
}

/// A part whose path and place are not known yet. Until then it names others by their addresses.
struct Row {
    part: Part,
    origin: Origin,
    parent: Option<ObjectId>,
}

struct Table<'a> {
    assets: &'a Assets,
    registry: &'a Registry,
    settings: &'a Settings,
    rows: Vec<Row>,
    meshes: Vec<Arc<ModelMesh>>,
    /// Where each mesh of a nested model went, so that all its instances share it.
    mesh_indices: FxHashMap<*const ModelMesh, u32>,
    /// Each nested rig, with its instance's row and its parts' rows.
    rigs: Vec<(Arc<Rig>, u32, Vec<Option<u32>>)>,
    prefab: Prefab,
}

impl Table<'_> {
    fn add_record(&mut self, record: &Record) -> Result<(), LoadError> {
        let properties = &record.properties;
        let model = record.source.as_ref().map(|it| self.model_of(it));
        let model = model.transpose()?.flatten();
        let id: Arc<str> = record.id.as_str().into();
        self.add(Row {
            part: Part {
                name: properties.name.clone().unwrap_or_else(|| id.clone()),
                path: id.clone(),
                id,
                parent: None,
                transform: properties.pose.matrix(),
                mesh: None,
                components: properties.components.clone(),
            },
            origin: Origin {
                kind: Some(record.kind),
                source: record.source.clone(),
                is_placeholder: record.source.is_some() && model.is_none(),
                enabled: properties.enabled,
                is_static: properties.is_static,
                lightmap_scale: properties.lightmap_scale,
                tiles: properties.tiles.clone(),
                ..plain(record.id.clone())
            },
            parent: properties.parent.clone(),
        });
        if let Some(model) = model {
            self.add_parts(record, &model);
        }
        Ok(())
    }

    fn model_of(&mut self, source: &Barcode) -> Result<Option<Arc<Model>>, LoadError> {
        let model = match self.assets.document(source) {
            Some(document) => self.assets.flatten(&document),
            None => self.assets.model(source),
        };
        let is_new = self.prefab.sources.insert(source.clone());
        match model {
            Ok(model) => {
                let inner = model.prefab.iter().filter(|_| is_new);
                (self.prefab.sources).extend(inner.flat_map(|it| &it.sources).cloned());
                Ok(Some(model))
            }
            Err(error) if error.is_absence() => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// Adds the parts of the instance that was just added, under its overrides.
    fn add_parts(&mut self, record: &Record, model: &Arc<Model>) {
        let (blank, instance) = (Properties::default(), self.rows.len() as u32 - 1);
        let mut overrides = vec![&blank; model.parts.len()];
        for (entry, found) in record.overrides.iter().zip(model.find(&record.overrides)) {
            if let Some(index) = found {
                overrides[index] = &entry.properties;
            }
        }
        let address = |path: &str| format!("{}/{path}", record.id);
        let frame = record.properties.pose.matrix();
        let places = model.stated_places(|part| overrides[part].pose.matrix());
        let mut rows: Vec<Option<u32>> = Vec::with_capacity(model.parts.len());
        for (index, (inner, stated)) in model.parts.iter().zip(overrides).enumerate() {
            let mut origin = model.origin(index).cloned().unwrap_or_else(|| Origin {
                node: Some((model.clone(), index as u32)),
                ..plain(record.id.clone())
            });
            origin.owner = origin.owner.map_or(Some(instance), |it| rows[it as usize]);
            let is_kept = !stated.removed && origin.owner.is_some();
            rows.push(is_kept.then_some(self.rows.len() as u32));
            if !is_kept {
                continue;
            }
            origin.address = address(&inner.path).into();
            origin.members.clear();
            origin.enabled = stated.is_on_over(origin.enabled);
            origin.is_static &= stated.is_static;
            origin.lightmap_scale *= stated.lightmap_scale;

            let mut part = inner.clone();
            part.id = address(&inner.id).into();
            part.name = stated.name.clone().unwrap_or(part.name);
            part.transform = frame * places[index];
            part.mesh = inner.mesh.map(|it| self.mesh(&model.meshes[it as usize]));
            let scope = &mut |path: &mut Arc<str>| *path = address(path).into();
            (self.registry).visit_texts(&mut part.components, &FieldKind::Object, scope);
            Component::overlay(&mut part.components, &stated.components);
            let above = inner
                .parent
                .map(|it| address(&model.parts[it as usize].path).into());
            self.add(Row {
                part,
                origin,
                parent: stated.parent.clone().or(above),
            });
        }
        (self.rigs).extend(model.rig.clone().map(|rig| (rig, instance, rows)));
    }

    /// Gives each slot the name of its material, by which a model's surface goes too. This file's
    /// names for its slots then mean nothing to the map that places it.
    fn add(&mut self, mut row: Row) {
        row.part.components.retain(|it| !it.is_removal());
        let mut materials: Vec<(Arc<str>, Barcode)> = Vec::new();
        let rename = &mut |slot: &mut Arc<str>| {
            let Some(worn) = self.settings.slot(slot).or(row.origin.material(slot)) else {
                return;
            };
            if let Some((name, _)) = materials.iter().find(|(_, known)| known == worn) {
                return *slot = name.clone();
            }
            *slot = self.assets.slot_of(worn);
            while materials.iter().any(|(name, _)| name == slot) {
                *slot = format!("{slot}~").into();
            }
            materials.push((slot.clone(), worn.clone()));
        };
        (self.registry).visit_texts(&mut row.part.components, &FieldKind::Slot, rename);
        row.origin.materials = materials;
        self.rows.push(row);
    }

    /// The index of a nested mesh, as this file's slots dress it.
    fn mesh(&mut self, mesh: &Arc<ModelMesh>) -> u32 {
        *self
            .mesh_indices
            .entry(Arc::as_ptr(mesh))
            .or_insert_with(|| {
                let mut surfaces = mesh.surfaces.clone();
                for surface in &mut surfaces {
                    if let Some(bound) = self.settings.slot(&self.assets.slot_of(&surface.material))
                    {
                        surface.material = bound.clone();
                    }
                }
                self.meshes.push(match surfaces == mesh.surfaces {
                    true => mesh.clone(),
                    false => {
                        let mut dressed = ModelMesh::new(mesh.mesh.clone(), surfaces);
                        dressed.deformer = mesh.deformer.clone();
                        Arc::new(dressed)
                    }
                });
                self.meshes.len() as u32 - 1
            })
    }

    /// There is nothing if the paths are too long.
    fn finish(mut self) -> Option<Model> {
        let addresses = self.rows.iter().map(|row| row.origin.address.clone());
        let indices: FxHashMap<ObjectId, u32> = addresses.zip(0..).collect();
        for row in &mut self.rows {
            let stated = row.parent.as_ref().and_then(|it| indices.get(it)).copied();
            row.part.parent = stated.or(row.origin.owner);
        }
        let order = parents_first(&mut self.rows);
        let mut places = vec![0; order.len()];
        let (mut taken, mut bytes) = (FxHashSet::default(), 0);
        let mut paths: Vec<Arc<str>> = vec!["".into(); order.len()];
        for (place, &index) in (0..).zip(&order) {
            let Part {
                id, name, parent, ..
            } = &self.rows[index].part;
            let mut path = match parent {
                Some(parent) => format!("{}/{name}", paths[*parent as usize]),
                None => name.to_string(),
            };
            while taken.contains(path.as_str()) {
                path = format!("{path}~{id}");
            }
            bytes += path.len();
            if bytes > limits::PLACED_PATH_BYTES {
                return None;
            }
            (places[index], paths[index]) = (place, path.into());
            taken.insert(paths[index].clone());
        }

        let mut rows: Vec<_> = self.rows.into_iter().enumerate().collect();
        rows.sort_by_key(|(index, _)| places[*index]);
        let mut parts = Vec::with_capacity(rows.len());
        for (
            index,
            Row {
                mut part,
                mut origin,
                ..
            },
        ) in rows
        {
            part.path = paths[index].clone();
            part.parent = part.parent.map(|it| places[it as usize]);
            origin.owner = origin.owner.map(|it| places[it as usize]);
            origin.names_parts = false;
            (self.registry).visit_texts(&mut part.components, &FieldKind::Object, &mut |named| {
                origin.names_parts = true;
                if let Some(&found) = indices.get(&**named) {
                    *named = paths[found as usize].clone();
                }
            });
            if let Some(owner) = origin.owner {
                (self.prefab.origins[owner as usize].members).push(places[index]);
            }
            parts.push(part);
            self.prefab.origins.push(origin);
        }
        let mut rig = Rig::default();
        for (nested, instance, rows) in &self.rigs {
            let index_of = |part: u32| Some(places[rows[part as usize]? as usize]);
            let owner = places[*instance as usize];
            rig.graft(nested, owner, &parts[owner as usize].path, index_of);
        }
        Some(Model {
            rig: rig.fitted(&parts),
            parts,
            meshes: self.meshes,
            prefab: Some(self.prefab),
        })
    }
}

/// What a node of a model has.
fn plain(address: ObjectId) -> Origin {
    Origin {
        address,
        kind: None,
        source: None,
        is_placeholder: false,
        owner: None,
        members: Vec::new(),
        node: None,
        enabled: true,
        is_static: true,
        lightmap_scale: 1.0,
        tiles: Tiles::default(),
        materials: Vec::new(),
        names_parts: false,
    }
}

/// The rows as they were written, but with each after its parent and its owner. A row whose parent
/// would close a loop is filed under its owner.
fn parents_first(rows: &mut [Row]) -> Vec<usize> {
    let (mut is_listed, mut is_waiting) = (vec![false; rows.len()], vec![false; rows.len()]);
    let (mut order, mut waiting) = (Vec::with_capacity(rows.len()), Vec::new());
    for start in 0..rows.len() {
        waiting.extend((!is_listed[start]).then_some(start));
        while let Some(&index) = waiting.last() {
            is_waiting[index] = true;
            let above = [rows[index].origin.owner, rows[index].part.parent];
            let mut above = above.into_iter().flatten().map(|it| it as usize);
            match above.find(|&it| !is_listed[it]) {
                None => {
                    is_listed[index] = true;
                    order.extend(waiting.pop());
                }
                Some(next) if !is_waiting[next] => waiting.push(next),
                // Owners form no loop by themselves, so one of those that wait has a parent to give up.
                Some(_) => {
                    while let Some(&last) = waiting.last() {
                        let Row { part, origin, .. } = &mut rows[last];
                        let is_late = |it: u32| !is_listed[it as usize];
                        if part.parent != origin.owner && part.parent.is_some_and(is_late) {
                            part.parent = origin.owner;
                            break;
                        }
                        is_waiting[last] = false;
                        waiting.pop();
                    }
                }
            }
        }
    }
    order
}
