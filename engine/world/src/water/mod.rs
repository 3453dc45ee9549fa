//! A scene's water: its bodies folded into its zones, its volumes, and the one query over both.

mod ground;
mod query;
mod ripples;

use std::collections::BTreeMap;
use std::sync::Arc;

use dh_content::{Barcode, SeaState, Shader, Water, WaterBody, WaterZone};
use dh_geometry::water::{Body, Field, Sea};

use self::ground::Grounds;
pub use self::query::{WaterColumn, WaterSample};
pub use self::ripples::Ripple;
pub(crate) use self::ripples::Ripples;
use crate::{Cursor, Delta, Handle, Object, Scene, Wet};

/// The enabled water of a scene. It follows the journal, so any reader may keep one of its own, and
/// all give the same answers.
#[derive(Default)]
pub struct Waters {
    cursor: Cursor,
    /// The versions of the assets and of the settings that the materials and the seas are from.
    dressed: (u64, u64),
    version: u64,
    /// The finest comes first, and answers where several overlap.
    zones: Vec<Zone>,
    refused: BTreeMap<Handle, String>,
    /// A body's number is one more than its place here, which it keeps while it is resolved.
    bodies: Vec<Option<Resolved>>,
    unresolved: BTreeMap<Handle, String>,
    volumes: BTreeMap<Handle, Volume>,
    grounds: Grounds,
    /// The waves of every volume, which are those of the default sea state.
    sheltered: Sea,
}

/// A zone that holds water.
#[non_exhaustive]
pub struct Zone {
    /// Its object.
    pub object: Handle,
    /// Its bodies, folded.
    pub field: Field,
    /// Its waves: the sea state's that it names, or else its own.
    pub sea: Sea,
    /// Whether it names a sea state that does not load.
    pub lacks_sea: bool,
}

/// A lake, a river or an ocean as it stands.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Resolved {
    /// Its object.
    pub object: Handle,
    /// Its curve and its profile, in the world.
    pub body: Arc<Body>,
    /// The material that it wears.
    pub material: Barcode,
    /// That material's numbers.
    pub water: Water,
}

/// A shape that is full of water.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Volume {
    /// The material of its first surface.
    pub material: Barcode,
    /// That material's numbers.
    pub water: Water,
}

/// How much water a map has, and how much of it is not as its author meant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct WaterCounts {
    /// Zones that hold water.
    pub zones: usize,
    /// Zones that [`WaterZone::validate`] refuses.
    pub refused_zones: usize,
    /// Zones that fall back to their own waves.
    pub missing_seas: usize,
    /// Bodies that are resolved.
    pub bodies: usize,
    /// Those of them that no zone holds.
    pub zoneless: usize,
    /// Bodies with too few points, or with no water material.
    pub unresolved: usize,
    /// Boxes, brushes and meshes that are water.
    pub volumes: usize,
}

impl Waters {
    /// The water of a scene as it stands.
    pub fn of(scene: &Scene) -> Self {
        let mut waters = Self::default();
        waters.follow(scene);
        waters
    }

    /// Takes in what has changed in the scene. No texel is folded until it is read.
    pub fn follow(&mut self, scene: &Scene) {
        let dressed = (scene.assets().version(), scene.settings_version());
        let mut changed = Vec::new();
        match scene.changes(&mut self.cursor) {
            Delta::Everything => {
                *self = Self {
                    cursor: self.cursor,
                    version: self.version + 1,
                    sheltered: Sea::new(SeaState::default().spectrum()),
                    ..Self::default()
                };
                let watery = scene.objects().filter(|(_, object)| is_watery(object));
                changed.extend(watery.map(|(handle, _)| handle));
            }
            Delta::Some(handles) => {
                let bears = |it: &Handle| scene.get(*it).is_some_and(is_watery) || self.knows(*it);
                changed.extend(handles.iter().copied().filter(bears));
            }
        }
        if std::mem::replace(&mut self.dressed, dressed) != dressed {
            changed.extend(self.known());
        }
        if changed.is_empty() {
            return;
        }
        changed.sort_unstable();
        changed.dedup();
        let moved = self.grounds.follow(scene, &changed);
        for zone in self.zones.iter_mut().filter(|_| !moved.is_empty()) {
            zone.field.set_ground(self.grounds.function(), &moved);
            self.version += 1;
        }
        let mut refolds = false;
        for handle in changed {
            let object = scene.get(handle).filter(|object| object.active());
            refolds |= self.follow_zone(scene, handle, object);
            refolds |= self.follow_body(scene, handle, object);
            self.follow_volume(scene, handle, object);
        }
        if refolds {
            self.refold(scene);
        }
    }

    /// A number that grows when the water may have changed.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// Whether nothing anywhere is wet.
    pub fn is_empty(&self) -> bool {
        self.volumes.is_empty() && (self.zones.is_empty() || self.bodies().next().is_none())
    }

    /// The zones that hold water. Where several have water, the first counts.
    pub fn zones(&self) -> &[Zone] {
        &self.zones
    }

    /// The zones that hold none, each with the reason.
    pub fn refused_zones(&self) -> impl Iterator<Item = (Handle, &str)> {
        (self.refused.iter()).map(|(handle, why)| (*handle, why.as_str()))
    }

    /// The resolved bodies, each with the number that texels know it by.
    pub fn bodies(&self) -> impl Iterator<Item = (u16, &Resolved)> {
        let numbered = (1..=u16::MAX).zip(&self.bodies);
        numbered.filter_map(|(number, it)| Some((number, it.as_ref()?)))
    }

    /// The body that a texel names.
    pub fn body(&self, number: u16) -> Option<&Resolved> {
        self.bodies
            .get(usize::from(number).checked_sub(1)?)?
            .as_ref()
    }

    /// An object's body, if it is resolved.
    pub fn body_of(&self, object: Handle) -> Option<&Resolved> {
        self.bodies.iter().flatten().find(|it| it.object == object)
    }

    /// The bodies that are kept in the map and are no water, each with the reason.
    pub fn unresolved(&self) -> impl Iterator<Item = (Handle, &str)> {
        (self.unresolved.iter()).map(|(handle, why)| (*handle, why.as_str()))
    }

    /// The resolved bodies that no zone holds any of.
    pub fn zoneless(&self) -> impl Iterator<Item = Handle> {
        let is_held = |body: &Body| self.zones.iter().any(|it| it.field.grid().holds(body));
        let bodies = self.bodies.iter().flatten();
        (bodies.filter(move |it| !is_held(&it.body))).map(|it| it.object)
    }

    /// The shapes that are full of water.
    pub fn volumes(&self) -> impl Iterator<Item = (Handle, &Volume)> {
        self.volumes.iter().map(|(handle, it)| (*handle, it))
    }

    /// How many terrains it takes notice of: those that are enabled and upright.
    pub fn terrains(&self) -> usize {
        self.grounds.count()
    }

    /// Counts them all.
    pub fn counts(&self) -> WaterCounts {
        WaterCounts {
            zones: self.zones.len(),
            refused_zones: self.refused.len(),
            missing_seas: self.zones.iter().filter(|it| it.lacks_sea).count(),
            bodies: self.bodies().count(),
            zoneless: self.zoneless().count(),
            unresolved: self.unresolved.len(),
            volumes: self.volumes.len(),
        }
    }

    fn known(&self) -> impl Iterator<Item = Handle> {
        let listed = self.refused.keys().chain(self.unresolved.keys());
        (listed.chain(self.volumes.keys()).copied())
            .chain(self.zones.iter().map(|it| it.object))
            .chain(self.bodies.iter().flatten().map(|it| it.object))
    }

    fn knows(&self, handle: Handle) -> bool {
        self.volumes.contains_key(&handle)
            || self.refused.contains_key(&handle)
            || self.unresolved.contains_key(&handle)
            || self.zones.iter().any(|it| it.object == handle)
            || self.body_of(handle).is_some()
            || self.grounds.knows(handle)
    }

    /// Says whether a field is new or gone.
    fn follow_zone(&mut self, scene: &Scene, handle: Handle, object: Option<&Object>) -> bool {
        self.refused.remove(&handle);
        let place = self.zones.iter().position(|it| it.object == handle);
        let stated = object.and_then(|it| Some((it.component::<WaterZone>()?, it.pivot())));
        let sound = stated.filter(|(zone, _)| {
            let refusal = zone.validate().err();
            self.refused.extend(refusal.map(|why| (handle, why)));
            !self.refused.contains_key(&handle)
        });
        let Some((stated, center)) = sound else {
            return place.map(|place| self.zones.remove(place)).is_some();
        };
        let named = stated.sea.as_ref().map(|it| scene.assets().sea(it));
        let lacks_sea = matches!(named, Some(Err(_)));
        let state = named.and_then(Result::ok).unwrap_or(stated.waves.clone());
        let (grid, sea) = (stated.grid(center), Sea::new(state.spectrum()));
        if let Some(zone) = place.map(|place| &mut self.zones[place])
            && zone.field.grid() == grid
        {
            self.version += u64::from((zone.sea, zone.lacks_sea) != (sea, lacks_sea));
            (zone.sea, zone.lacks_sea) = (sea, lacks_sea);
            return false;
        }
        self.zones.retain(|it| it.object != handle);
        self.zones.push(Zone {
            object: handle,
            field: Field::new(grid, self.grounds.function()),
            sea,
            lacks_sea,
        });
        true
    }

    /// Says whether it changed.
    fn follow_body(&mut self, scene: &Scene, handle: Handle, object: Option<&Object>) -> bool {
        self.unresolved.remove(&handle);
        let outcome = object.and_then(|it| Some(resolve(scene, handle, it, &it.component()?)));
        let new = outcome.and_then(|it| it.map_err(|why| self.unresolved.insert(handle, why)).ok());
        if self.body_of(handle) == new.as_ref() {
            return false;
        }
        let is_its = |it: &Option<Resolved>| it.as_ref().is_some_and(|it| it.object == handle);
        let own = self.bodies.iter().position(is_its);
        match own.or_else(|| self.bodies.iter().position(Option::is_none)) {
            Some(place) => self.bodies[place] = new,
            None => self.bodies.push(new),
        }
        true
    }

    fn follow_volume(&mut self, scene: &Scene, handle: Handle, object: Option<&Object>) {
        let filled = object.filter(|it| it.wet() == Some(Wet::Volume));
        let volume = filled.and_then(|object| {
            let material = scene.material_of(object, 0)?.clone();
            let water = scene.assets().material(&material).ok()?.water;
            Some(Volume { material, water })
        });
        let was_one = self.volumes.remove(&handle).is_some();
        self.version += u64::from(was_one || volume.is_some());
        self.volumes.extend(volume.map(|it| (handle, it)));
    }

    /// Ids give the order, since handles and numbers differ from one session to another.
    fn refold(&mut self, scene: &Scene) {
        self.version += 1;
        let mut bodies = Vec::from_iter(self.bodies());
        bodies.sort_by_key(|(_, it)| scene.id(it.object).as_str());
        let bodies = Vec::from_iter(bodies.iter().map(|(number, it)| (*number, it.body.clone())));
        self.zones.sort_by_key(|zone| {
            let texel = zone.field.grid().metres_per_texel();
            (texel.to_bits(), scene.id(zone.object).as_str())
        });
        for zone in &mut self.zones {
            zone.field.set_bodies(bodies.clone());
        }
    }
}

fn is_watery(object: &Object) -> bool {
    object.wet().is_some()
        || object.carries::<WaterZone>()
        || object.carries::<WaterBody>()
        || ground::is_ground(object)
}

fn resolve(
    scene: &Scene,
    handle: Handle,
    object: &Object,
    stated: &WaterBody,
) -> Result<Resolved, String> {
    if object.wet() != Some(Wet::Body) {
        return Err("its object has another shape; give the body one of its own".into());
    }
    let material = scene.bound(&stated.worn()).clone();
    let water = match scene.assets().material(&material) {
        Ok(worn) if worn.shader == Shader::Water => worn.water,
        Ok(_) => return Err(format!("{material} is not water")),
        // A dedicated game may ship without core.
        Err(_) if stated.material.is_none() => stated.kind.preset().numbers(),
        Err(why) => return Err(why.to_string()),
    };
    let body = stated.resolve(object.world(), &water);
    Ok(Resolved {
        object: handle,
        body: Arc::new(body.map_err(|fault| fault.to_string())?),
        material,
        water,
    })
}
