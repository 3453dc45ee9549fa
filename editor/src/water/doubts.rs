//! Where the carve may be wrong: what has changed since it was last known to fit the water.

use std::collections::BTreeMap;
use std::sync::Arc;

use dh_content::ObjectId;
use dh_content::terrain::{Ground, Plane, TileKey};
use dh_engine::Game;
use dh_geometry::heightfield::Grid;
use dh_geometry::water::Area;
use dh_world::terrain::{Channel, carving, channels};
use dh_world::{Cursor, Delta, Handle, Object, Scene, Wet};
use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};

use super::carving::{MOST_LIVE_SAMPLES, samples};

/// More areas than this are kept as the one around them.
const MOST_AREAS: usize = 512;

/// What the carve is made from, as that stood when the editor was last at rest.
#[derive(Default)]
pub(super) struct Doubts {
    cursor: Cursor,
    waters_version: u64,
    channels: Vec<Channel>,
    terrains: BTreeMap<Handle, Placed>,
    /// Outside these, the carve is known to be right.
    doubted: Vec<Area>,
    /// Whether the doubts have changed since `is_stale` was found.
    is_undecided: bool,
    is_stale: bool,
}

struct Placed {
    id: ObjectId,
    ground: Arc<Ground>,
    world: Affine3A,
}

impl Doubts {
    /// Whether Carve Terrain would change the ground, as that was last decided.
    pub(super) fn is_stale(&self) -> bool {
        self.is_stale
    }

    pub(super) fn is_undecided(&self) -> bool {
        self.is_undecided
    }

    /// Hands the doubted areas to a carve that is about to mend them.
    pub(super) fn take(&mut self) -> Vec<Area> {
        self.is_stale = false;
        std::mem::take(&mut self.doubted)
    }

    /// Doubts again what a carve has not mended after all.
    pub(super) fn restore(&mut self, areas: Vec<Area>) {
        self.doubted.extend(areas);
        self.is_undecided = true;
    }

    /// Takes in what has changed, and gives the objects whose change asks for another carve.
    pub(super) fn catch_up(&mut self, game: &Game) -> Vec<ObjectId> {
        let (scene, waters) = (game.scene(), game.waters());
        let bears = |it: &Handle| scene.get(*it).is_some_and(bears_on_carve);
        let mut changed = match scene.changes(&mut self.cursor) {
            Delta::Everything => {
                let known = self.terrains.keys().copied();
                Vec::from_iter(known.chain(scene.objects().map(|it| it.0).filter(bears)))
            }
            Delta::Some(handles) => {
                let matters = |it: &Handle| bears(it) || self.terrains.contains_key(it);
                Vec::from_iter(handles.iter().copied().filter(matters))
            }
        };
        let version = std::mem::replace(&mut self.waters_version, waters.version());
        if changed.is_empty() && version == waters.version() {
            return Vec::new();
        }
        changed.sort_unstable();
        changed.dedup();
        let mut causes = self.take_channels(channels(scene, waters));
        for handle in changed {
            causes.extend(self.take_terrain(handle, scene.get(handle).and_then(Placed::of)));
        }
        if self.channels.is_empty() && !self.terrains.values().any(Placed::is_carved) {
            self.doubted.clear();
        } else if self.doubted.len() > MOST_AREAS {
            let corners = self.doubted.iter().flat_map(|it| [it.min, it.max]);
            self.doubted = vec![Area::around(corners)];
        }
        self.is_undecided = self.is_stale || !self.doubted.is_empty();
        causes
    }

    fn take_channels(&mut self, new: Vec<Channel>) -> Vec<ObjectId> {
        let mut old = std::mem::replace(&mut self.channels, new);
        let whole = |it: &Channel| it.body.area().grown(it.body.bank());
        let mut causes = Vec::new();
        for new in &self.channels {
            let place = old.iter().position(|it| it.id == new.id);
            let areas = match place.map(|it| old.swap_remove(it)) {
                Some(old) if old.bed == new.bed => {
                    (new.body).changes_from(&old.body, new.body.bank().max(old.body.bank()))
                }
                old => old.iter().chain([new]).map(whole).collect(),
            };
            causes.extend((!areas.is_empty()).then(|| new.id.clone()));
            self.doubted.extend(areas);
        }
        self.doubted.extend(old.iter().map(whole));
        causes.extend(old.into_iter().map(|it| it.id));
        causes
    }

    /// An edit of the Water layer itself is no cause, or it could not be cleared.
    fn take_terrain(&mut self, handle: Handle, new: Option<Placed>) -> Option<ObjectId> {
        let (old, new) = (self.terrains.remove(&handle), new?);
        let is_cause = match old.as_ref().filter(|it| it.lies_like(&new)) {
            Some(old) => {
                let bodies = self.channels.iter().map(|it| &it.body);
                let beds = Vec::from_iter(bodies.flat_map(|it| it.carved_areas()));
                let mut is_cause = false;
                for key in old.ground.tiles.differences(&new.ground.tiles) {
                    let (plane, area) = (key.sheet().plane, new.area_of(key));
                    let moves_a_bed = matches!(plane, Plane::Base | Plane::Layer(_))
                        && beds.iter().any(|it| it.intersects(&area));
                    (self.doubted).extend((moves_a_bed || plane.is_carved()).then_some(area));
                    is_cause |= moves_a_bed;
                }
                let is_redressed = old.ground.terrain.materials != new.ground.terrain.materials;
                if is_redressed && self.channels.iter().any(|it| it.bed.is_some()) {
                    self.doubted.push(new.area());
                }
                is_cause
            }
            None => {
                self.doubted.push(new.area());
                new.is_carved() || !self.channels.is_empty()
            }
        };
        let cause = is_cause.then(|| new.id.clone());
        self.terrains.insert(handle, new);
        cause
    }

    /// Looks into a frame's worth of the doubts.
    pub(super) fn check_some(&mut self, scene: &Scene) {
        let (mut taken, mut room) = (Vec::new(), MOST_LIVE_SAMPLES);
        while let Some(area) = self.doubted.pop() {
            let grounds = self.terrains.keys().filter_map(|it| scene.get(*it));
            let cost = samples(grounds, &[area]);
            if cost > MOST_LIVE_SAMPLES
                && let Some(halves) = halves(area)
            {
                self.doubted.extend(halves);
            } else if cost > room && !taken.is_empty() {
                self.doubted.push(area);
                break;
            } else {
                taken.push(area);
                room -= cost;
            }
        }
        let is_right = taken.is_empty()
            || carving(scene, &self.channels, Some(&taken)).is_ok_and(|it| it.is_empty());
        if !is_right {
            self.doubted.append(&mut taken);
        }
        if !is_right || self.doubted.is_empty() {
            (self.is_stale, self.is_undecided) = (!is_right, false);
        }
    }
}

impl Placed {
    fn of(object: &Object) -> Option<Self> {
        Some(Self {
            ground: object.ground()?.clone(),
            id: object.id().clone(),
            world: object.world(),
        })
    }

    fn is_carved(&self) -> bool {
        (self.ground.tiles.sheets().iter()).any(|it| it.plane.is_carved())
    }

    /// Whether the bare ground of the two differs only where their tiles do.
    fn lies_like(&self, other: &Self) -> bool {
        let (own, others) = (&self.ground.terrain, &other.ground.terrain);
        let counts_alike =
            |plane: Plane| plane.is_carved() || own.strength_of(plane) == others.strength_of(plane);
        (self.world, own.grid()) == (other.world, others.grid())
            && (self.ground.tiles.sheets().iter()).all(|it| counts_alike(it.plane))
    }

    fn area(&self) -> Area {
        let half = Vec2::splat(self.ground.terrain.size / 2.0);
        self.in_world(-half, half)
    }

    /// With a margin for the cells that it shares with its neighbours.
    fn area_of(&self, key: TileKey) -> Area {
        let (grid, region) = (
            Grid::new(key.sheet().side, self.ground.terrain.size),
            key.region(),
        );
        let [min, max] = [region.start, region.end - 1].map(|it| grid.place(it));
        self.in_world(min - grid.spacing(), max + grid.spacing())
    }

    fn in_world(&self, min: Vec2, max: Vec2) -> Area {
        let corners = [min, max, min.with_x(max.x), max.with_x(min.x)];
        let placed = |it: Vec2| self.world.transform_point3(Vec3::new(it.x, 0.0, it.y));
        Area::around(corners.map(|it| placed(it).xz()))
    }
}

pub(super) fn bears_on_carve(object: &Object) -> bool {
    object.ground().is_some() || object.wet() == Some(Wet::Body)
}

/// An area cut across its longer side, unless it is too small to be.
fn halves(Area { min, max }: Area) -> Option<[Area; 2]> {
    let (size, middle) = (max - min, min.midpoint(max));
    let [end, start] = match size.x > size.y {
        true => [max, min].map(|it| it.with_x(middle.x)),
        false => [max, min].map(|it| it.with_y(middle.y)),
    };
    (end != max && start != min).then_some([Area { min, max: end }, Area { min: start, max }])
}
