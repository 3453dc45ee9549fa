//! The scene as a bake sees it: what the map states, whatever play or a drag has made of it.

use dh_content::bake::{Lamp, Level, LightSet, ProbeGrid, Receiver, Zone};
use dh_content::{
    BakeZone, Button, Described, Light, LightDefaults, LightKind, LightMode, LightProbeVolume,
    Lightmap, Mover, PhysicsProp, ZoneSet,
};
use dh_geometry::Aabb;
use glam::{Affine3A, Vec3};

use super::{Handle, Object, Scene, Shape};

/// The most texels along a terrain's side, before its `lightmapScale`.
const TERRAIN_TEXELS: f32 = 1000.0;

impl Object {
    /// The box that its position and scale describe, if one of its components makes it a region.
    pub fn region(&self) -> Option<Aabb> {
        self.standing.is_region.then(|| box_of(self.world()))
    }
}

impl Scene {
    /// All that a bake reads, unsaved edits included. This walks the map.
    pub fn level(&self) -> Level {
        if !self.overlay.is_empty() {
            let mut uncovered = self.clone();
            uncovered.set_overlay(&[]);
            return uncovered.level();
        }
        let mut level = Level::default();
        (level.sky, level.settings) = (self.settings.section(), self.settings.section());
        let (mut has_sun, spacing) = (false, self.settings.section());
        let LightDefaults { falloff, .. } = self.settings.section();
        for (handle, object) in self.map_objects() {
            let (id, world) = (object.id(), self.stated_world(object));
            let light = object.component::<Light>();
            has_sun |= (light.iter()).any(|it| it.light == LightKind::Directional);
            if !object.active() || !world.is_finite() {
                continue;
            }
            let is_body = object.wet() == Some(super::Wet::Body);
            if object.standing.visible && !is_body && self.is_static(handle) {
                level.receivers.extend(self.receiver(object, world));
            }
            if let Some(light) = light.filter(|light| light.mode != LightMode::Realtime)
                && (level.settings.bake_sun || light.light != LightKind::Directional)
            {
                let mut lamp = Lamp::new(Some(id.clone()), light, world);
                lamp.light.falloff.get_or_insert(falloff);
                lamp.direct = lamp.light.mode == LightMode::Baked;
                level.lamps.push(lamp);
            }
            if let Some(zone) = object.component::<BakeZone>() {
                level.zones.push(Zone {
                    id: id.clone(),
                    name: object.name().into(),
                    bounds: box_of(world),
                    texel_density: zone.texel_density.unwrap_or(level.settings.texel_density),
                    sets: self.light_sets(zone.sets),
                });
            }
            if let Some(volume) = object.component::<LightProbeVolume>()
                && is_marked_static(object)
            {
                let grid = volume.grid(box_of(world), &spacing);
                level.volumes.push((id.clone(), grid));
            }
        }
        if level.settings.bake_sun && !has_sun {
            level.lamps.extend(Lamp::of_sky(&level.sky));
        }
        level
    }

    /// Where a light probe volume's probes stand now, during a drag too.
    pub fn probe_grid(&self, object: &Object) -> Option<ProbeGrid> {
        let volume = object.component::<LightProbeVolume>()?;
        Some(volume.grid(object.region()?, &self.settings.section()))
    }

    /// Whether an object stays where a bake finds it: it is marked static, as a part's instance must
    /// be too, and neither play nor its rig can move it.
    pub fn is_static(&self, handle: Handle) -> bool {
        self.get(handle).is_some_and(|object| {
            self.with_owners(object).all(is_marked_static)
                && !object.is_placeholder()
                && !self.is_lively(handle)
                && !object.spawned
                && self.moved_by(handle).is_none()
        })
    }

    /// The mover, prop or button that an object is, or rides on.
    pub fn moved_by(&self, handle: Handle) -> Option<Handle> {
        let moving = [Mover::KIND, PhysicsProp::KIND, Button::KIND];
        std::iter::successors(Some(handle), |&each| self.carrier(each)).find(|&each| {
            (self.slot(each).components().iter()).any(|it| moving.contains(&&*it.kind))
        })
    }

    fn stated_world(&self, object: &Object) -> Affine3A {
        let stated = |it: &Object| it.committed().pose;
        match &object.node {
            Some(node) => {
                stated(self.slot(node.instance)).matrix() * self.in_model(object, stated).0
            }
            None => stated(object).matrix(),
        }
    }

    fn receiver(&self, object: &Object, world: Affine3A) -> Option<Receiver> {
        let id = object.id().clone();
        let mut receiver = match object.shape()? {
            Shape::Box { size, material } => Receiver::of_box(id, *size, world, material.clone()),
            Shape::Mesh(mesh) => {
                let mut receiver = Receiver::of_mesh(id, mesh.clone(), world);
                for (surface, material) in receiver.materials.iter_mut().flatten().enumerate() {
                    let worn = self.material_of(object, surface);
                    *material = worn.unwrap_or(self.bound(material)).clone();
                }
                receiver
            }
            Shape::Voxels(_) => return None,
            Shape::Terrain(ground) => {
                let (mesh, layers) = ground.reduced();
                let mut receiver = Receiver::of_mesh(id, mesh.clone(), world);
                receiver.materials = layers
                    .iter()
                    .map(|&it| ground.materials[it].clone())
                    .collect();
                let metres = ground.terrain.size * world.x_axis.length().max(world.z_axis.length());
                let density = self.settings.section::<Lightmap>().texel_density;
                receiver.lightmap_scale = (TERRAIN_TEXELS / (metres * density)).min(1.0);
                receiver
            }
        };
        for each in self.with_owners(object) {
            let given = each.origin().map_or(1.0, |it| it.lightmap_scale);
            receiver.lightmap_scale *= each.committed().lightmap_scale * given;
        }
        Some(receiver)
    }

    /// A zone that states no set has one. To switch off an instance is to switch off its parts.
    fn light_sets(&self, mut stated: Vec<ZoneSet>) -> Vec<LightSet> {
        stated.resize(
            stated.len().clamp(1, BakeZone::MOST_SETS),
            ZoneSet::default(),
        );
        let light_set = |(index, set): (usize, ZoneSet)| {
            let named = set.off.iter().filter_map(|id| self.handle(id));
            let off = named.flat_map(|it| self.slot(it).parts().iter().copied().chain([it]));
            LightSet {
                off: off
                    .filter_map(|it| Some(self.get(it)?.id().clone()))
                    .collect(),
                name: match set.name.is_empty() {
                    true => index.to_string().into(),
                    false => set.name,
                },
            }
        };
        stated.into_iter().enumerate().map(light_set).collect()
    }
}

fn is_marked_static(object: &Object) -> bool {
    object.committed().is_static && object.origin().is_none_or(|it| it.is_static)
}

fn box_of(world: Affine3A) -> Aabb {
    let size = Vec3::from([0, 1, 2].map(|axis| world.matrix3.col(axis).length()));
    Aabb::from_center_size(world.translation.into(), size)
}
