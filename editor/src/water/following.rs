//! Keeps the carve in step: it follows this editor's acts, and is otherwise known to be out of date.

use std::collections::BTreeMap;
use std::sync::Arc;

use dh_content::ObjectId;
use dh_content::terrain::{Ground, Plane, TileKey};
use dh_engine::{Game, Notice};
use dh_geometry::heightfield::Grid;
use dh_geometry::water::Area;
use dh_world::terrain::{Channel, carving, channels};
use dh_world::{Cursor, Delta, Edit, Handle, Object, Scene, Wet};
use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};
use halcyon::Ui;

use super::carving::{AT_ONCE, MOST_LIVE_SAMPLES, samples};
use crate::editor::Editor;

/// More areas than this are kept as the one around them.
const MOST_AREAS: usize = 512;

/// What the carve is made from, as that stood when the editor was last at rest.
#[derive(Default)]
pub(crate) struct Following {
    cursor: Cursor,
    waters_version: u64,
    channels: Vec<Channel>,
    terrains: BTreeMap<Handle, Placed>,
    /// Outside these, the carve is known to be right.
    doubted: Vec<Area>,
    /// Whether the doubts have grown since `is_stale` was found.
    is_undecided: bool,
    is_stale: bool,
    is_checking: bool,
}

struct Placed {
    id: ObjectId,
    ground: Arc<Ground>,
    world: Affine3A,
}

/// Carves for this editor's last act, as a part of that act.
pub(crate) fn follow(editor: &mut Editor, game: &mut Game) {
    if !is_at_rest(editor, game) {
        return;
    }
    let (own, scene) = (&mut editor.carve, game.scene());
    let causes = own.catch_up(game);
    let Some((act, edits)) = editor.history.take_newest() else {
        return;
    };
    // A colleague's change is theirs to carve for.
    let is_cause = |edit: &Edit| causes.iter().any(|it| reaches(edit, it, scene));
    if !game.preferences.on(&AT_ONCE) || !edits.iter().any(is_cause) {
        return;
    }
    match carving(scene, &own.channels, Some(&own.doubted)) {
        Ok(edits) => {
            own.doubted.clear();
            editor.history.amend(act, edits, game);
        }
        Err(why) => game.notify(Notice::Warning, format!("nothing was carved: {why}")),
    }
}

/// Finds out whether the carve is out of date, a frame's worth at a time, while anything would say so.
pub(crate) fn check(ui: &mut Ui, editor: &mut Editor, game: &Game) {
    let is_said = editor.carve.is_undecided && {
        let active = (editor.selection.active()).and_then(|it| game.scene().get(it));
        super::tool::is_on(editor) || active.is_some_and(bears_on_carve)
    };
    editor.carve.is_checking = is_said && is_at_rest(editor, game);
    if editor.carve.is_checking {
        editor.carve.check_some(game.scene());
        ui.request_frame();
    }
}

impl Following {
    /// Whether Carve Terrain would change the ground.
    pub(super) fn is_stale(&self) -> bool {
        self.is_stale
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.is_checking
    }

    /// Takes in what has changed, and gives the objects whose change asks for another carve.
    fn catch_up(&mut self, game: &Game) -> Vec<ObjectId> {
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

    fn check_some(&mut self, scene: &Scene) {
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

/// Whether the scene holds all that this editor has done, and nothing that is only being tried.
fn is_at_rest(editor: &Editor, game: &Game) -> bool {
    game.is_editing() && game.is_settled() && !editor.is_carrying() && !editor.history.has_gesture()
}

fn bears_on_carve(object: &Object) -> bool {
    object.ground().is_some() || object.wet() == Some(Wet::Body)
}

/// Whether an edit is of an object, of its instance, or of something that it is filed under.
fn reaches(edit: &Edit, id: &ObjectId, scene: &Scene) -> bool {
    edit.object().is_some_and(|edited| {
        let rest = id.as_str().strip_prefix(edited.as_str());
        let holds = |top| scene.subtree(top).any(|it| scene.id(it) == id);
        rest.is_some_and(|it| it.is_empty() || it.starts_with('/'))
            || scene.handle(edited).is_some_and(holds)
    })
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
