//! The Terrain tool: a press on the ground is a stroke that sculpts or paints it.

use std::fmt;

use dh_content::Property;
use dh_engine::Notice;
use dh_geometry::heightfield::{Heightfield, Sculpt};
use dh_world::terrain::Stroke;
use dh_world::{Edit, Handle, Refusal};
use glam::{Vec2, Vec3};
use halcyon::{Chord, Key, Ui, icons};
use rustc_hash::FxHashSet;
use serde_json::{Value, json};

use super::brush::{Brush, Dial};
use super::choice::{layer_name, material_name};
use super::trail::Trail;
use super::{ground_of, plate};
use crate::actions::Action;
use crate::history::of_act;
use crate::viewport::tools::readout::rounded;
use crate::viewport::tools::{self, Claim, Context, Mode, Pen, Pointer, Subtool, Tool};

pub(super) static MODE: Mode = Mode {
    name: "terrain",
    icon: icons::MOUNTAINS,
    action: Action {
        verb: "editor.terrain",
        label: "Sculpt Terrain",
        help: "Raises, lowers, smooths, flattens and paints the ground.",
        shortcuts: &[Chord::new(Key::L)],
        ..tools::switch::<Sculpting>()
    },
    subtools: &[
        Subtool {
            label: "Raise",
            icon: icons::ARROW_FAT_UP,
            hint: "Drag or hold to raise. Shift lowers.",
        },
        Subtool {
            label: "Lower",
            icon: icons::ARROW_FAT_DOWN,
            hint: "Drag or hold to lower. Shift raises.",
        },
        Subtool {
            label: "Smooth",
            icon: icons::WAVE_SINE,
            hint: "Drag or hold to even out bumps.",
        },
        Subtool {
            label: "Flatten",
            icon: icons::EQUALS,
            hint: "Drag to level. Shift+click picks a height.",
        },
        Subtool {
            label: "Paint",
            icon: icons::PAINT_BRUSH,
            hint: "Drag to paint. Shift paints the first material.",
        },
    ],
};

const RAISE: usize = 0;
const LOWER: usize = 1;
const SMOOTH: usize = 2;
pub(super) const FLATTEN: usize = 3;
pub(super) const PAINT: usize = 4;

/// At full strength, the ground under the brush moves this many radii a second.
const LIFT: f32 = 0.5;
/// At full strength, what is left to smooth, flatten or paint shrinks by e this many times a second.
const FLOW: f32 = 16.0;

#[derive(Default)]
pub(super) struct Sculpting {
    /// The terrain that the plate is about.
    subject: Option<Handle>,
    /// The scene's edit version when the map was last found to have none.
    searched: Option<u64>,
    /// The terrain and the point that the ring lies about.
    aimed: Option<(Handle, Vec3)>,
    is_inverted: bool,
    pixel: Vec2,
    /// The setting that a key has just turned, which shows until the pointer moves.
    turned: Option<Dial>,
    held: Option<Held>,
}

struct Held {
    terrain: Handle,
    stroke: Stroke,
    trail: Trail,
    /// The ground as it was at the press. Aiming at the new one would make a hill creep toward the eye.
    field: Heightfield,
}

impl Sculpting {
    /// The selected terrain, or else the last one, or else the map's first.
    fn find_subject(&mut self, cx: &Context) {
        let scene = cx.scene();
        let is_terrain = |handle: &Handle| ground_of(scene, *handle).is_some();
        let selected = cx.editor.selection.active().filter(is_terrain);
        self.subject = selected.or(self.subject.filter(is_terrain));
        let version = Some(scene.edit_version());
        if self.subject.is_none() && std::mem::replace(&mut self.searched, version) != version {
            self.subject = scene.objects().map(|(handle, _)| handle).find(is_terrain);
        }
    }

    /// The stroke that a press begins, and the verb that the history has for it.
    fn stroke(
        &self,
        cx: &Context,
        (handle, point): (Handle, Vec3),
    ) -> Option<(Result<Stroke, Refusal>, &'static str)> {
        let (scene, state) = (cx.scene(), &cx.editor.terrains);
        let terrain = &ground_of(scene, handle)?.terrain;
        let (how, verb) = match (cx.subtool(), self.is_inverted) {
            (RAISE, false) | (LOWER, true) => (Sculpt::Raise, "Raise"),
            (RAISE, true) | (LOWER, false) => (Sculpt::Lower, "Lower"),
            (SMOOTH, _) => (Sculpt::Smooth, "Smooth"),
            (FLATTEN, _) => (Sculpt::Flatten(state.level.unwrap_or(point.y)), "Flatten"),
            (_, true) => return Some((Stroke::painting(scene, handle, 0), "Paint")),
            (_, false) => {
                let material = state.material(handle, terrain);
                return Some((Stroke::painting(scene, handle, material), "Paint"));
            }
        };
        let layer = state.layer(handle, terrain);
        Some((Stroke::sculpting(scene, handle, layer, how), verb))
    }

    fn note(&mut self, pointer: &Pointer) {
        if std::mem::replace(&mut self.pixel, pointer.pixel) != pointer.pixel {
            self.turned = None;
        }
    }
}

impl Held {
    /// The edits of one frame. Each tile is stated once, however many dabs it had.
    fn follow(&mut self, cx: &Context, pixel: Vec2) -> Result<Vec<Edit>, String> {
        let (scene, view) = (cx.scene(), &cx.game.view);
        let object = scene.get(self.terrain).filter(|it| {
            (it.ground()).is_some_and(|ground| ground.field.grid() == self.field.grid())
        });
        let object = object.ok_or("the stroke was canceled: its terrain has changed")?;
        let brush = Brush::on(object, &self.field, &cx.game.preferences);
        let (world, inverse) = (object.world(), object.world().inverse());
        let ground_under = |pixel| {
            let ray = view.ray(pixel).transformed(&inverse);
            let point = world.transform_point3(ray.at(self.field.hit(&ray, f32::INFINITY)?.0));
            let size = view.rect().size().max(Vec2::ONE);
            Some((point, view.camera.metres_per_pixel(point, size)))
        };
        let dabs = (self.trail).follow((pixel, cx.game.frame_seconds()), &brush, ground_under);
        let mut edits = Vec::new();
        for (point, seconds) in dabs {
            let strength = match cx.subtool() {
                RAISE | LOWER => LIFT * brush.radius * brush.strength * seconds,
                _ => 1.0 - (-FLOW * brush.strength * seconds).exp(),
            };
            let dab = (self.stroke).dab(scene, point, brush.radius, strength, brush.falloff);
            edits.extend(dab.map_err(|refusal| refusal.to_string())?);
        }
        let mut stated = FxHashSet::default();
        edits.reverse();
        edits.retain(|edit| match edit {
            Edit::Set {
                property: Property::Tile(key),
                ..
            } => stated.insert(*key),
            _ => true,
        });
        edits.reverse();
        Ok(edits)
    }
}

impl Tool for Sculpting {
    fn mode() -> &'static Mode {
        &MODE
    }

    fn enter(cx: &mut Context) -> Result<Self, String> {
        let mut tool = Self::default();
        tool.find_subject(cx);
        // A click on the ground is a stroke from now on, and could not bring up its card.
        if let Some(subject) = tool.subject.filter(|it| !cx.editor.selection.contains(*it)) {
            cx.editor.selection = [subject].into_iter().collect();
        }
        Ok(tool)
    }

    fn cancelled(&mut self, _: &mut Context) {
        (self.held, self.aimed) = (None, None);
    }

    fn frame(&mut self, ui: &mut Ui, cx: &mut Context) {
        self.find_subject(cx);
        if self.held.is_some() {
            ui.request_frame();
        }
    }

    fn aim(&mut self, cx: &mut Context, pointer: Option<&Pointer>) -> Claim {
        self.aimed = pointer.and_then(|pointer| {
            self.note(pointer);
            self.is_inverted = pointer.modifiers.shift();
            let hit = cx.surface(pointer, |_, object| object.ground().is_some())?;
            Some((hit.object, hit.point))
        });
        self.aimed.map_or(Claim::Nothing, |_| Claim::Press)
    }

    fn press(&mut self, cx: &mut Context, pointer: &Pointer) {
        let Some((terrain, point)) = self.aimed else {
            return;
        };
        if cx.subtool() == FLATTEN && self.is_inverted {
            cx.editor.terrains.level = Some(rounded(point.y) as f32);
            return;
        }
        if cx.scene().is_locked(terrain) {
            let message = format!("{} is locked", cx.scene().name(terrain));
            return cx.game.notify(Notice::Refusal, message);
        }
        let field = ground_of(cx.scene(), terrain).map(|it| it.field.clone());
        match self.stroke(cx, (terrain, point)).zip(field) {
            Some(((Ok(stroke), verb), field)) => {
                cx.begin(of_act(verb, &[terrain], cx.scene()));
                self.held = Some(Held {
                    terrain,
                    stroke,
                    trail: Trail::begin(pointer.pixel),
                    field,
                });
            }
            Some(((Err(refusal), _), _)) => cx.game.notify(Notice::Refusal, refusal.to_string()),
            None => {}
        }
    }

    fn drag(&mut self, cx: &mut Context, pointer: &Pointer) {
        self.note(pointer);
        let Some(held) = &mut self.held else {
            return;
        };
        match held.follow(cx, pointer.pixel) {
            Ok(edits) => {
                self.aimed = held.trail.point().map(|point| (held.terrain, point));
                cx.preview(edits);
            }
            Err(reason) => {
                cx.game.notify(Notice::Refusal, reason);
                cx.cancel();
            }
        }
    }

    fn release(&mut self, cx: &mut Context, _: &Pointer) {
        if let Some(held) = self.held.take() {
            // The plate turns to the terrain that was last worked on.
            let other = (self.subject != Some(held.terrain)).then(|| cx.scene().id(held.terrain));
            cx.commit(Vec::new(), Vec::from_iter(other.cloned()));
        }
    }

    fn draw(&mut self, pen: &mut Pen, cx: &Context) {
        let Some((handle, point)) = self.aimed else {
            return;
        };
        let (scene, theme) = (cx.scene(), pen.theme());
        let Some((object, ground)) = scene.get(handle).zip(ground_of(scene, handle)) else {
            return;
        };
        let color = if scene.is_locked(handle) {
            theme.dim
        } else if self.is_inverted && cx.subtool() != SMOOTH {
            theme.warning
        } else {
            theme.accent
        };
        let brush = Brush::on(object, &ground.field, &cx.game.preferences);
        brush.draw(pen, (object, &ground.field), point, color);
        // A disc shows the height that the ground is drawn to.
        if let Some(level) = cx.editor.terrains.level.filter(|_| cx.subtool() == FLATTEN) {
            let (top, stroke) = (point.with_y(level), tools::Stroke::new(1.0, color));
            let disc = Pen::circle(top, Vec3::Y, brush.radius);
            pen.polygon(disc, color.with_alpha(0.15));
            pen.line(point, top, stroke);
        }
    }

    fn readout(&self, cx: &Context, out: &mut fmt::Formatter) -> fmt::Result {
        if let Some(dial) = self.turned {
            return dial.write(&cx.game.preferences, out);
        }
        let tells = cx.subtool() == FLATTEN || (self.held.is_some() && cx.subtool() != PAINT);
        let under = self.aimed.filter(|_| tells).and_then(|(handle, point)| {
            (cx.scene().get(handle)?).ground_at(Vec2::new(point.x, point.z))
        });
        under.map_or(Ok(()), |it| write!(out, "Height {:.2} m", rounded(it.y)))
    }

    fn options(&mut self, ui: &mut Ui, cx: &mut Context) {
        plate::rows(ui, cx, self.subject);
    }

    fn buttons(&self, _: &Context) -> &'static [&'static Action] {
        match self.subject {
            Some(_) => &[],
            None => &[&plate::CREATE],
        }
    }

    fn hint(&self, cx: &Context, out: &mut fmt::Formatter) -> fmt::Result {
        let Some(ground) = self.subject.and_then(|it| ground_of(cx.scene(), it)) else {
            return out.write_str("This map has no terrain yet.");
        };
        if cx.subtool() == PAINT && ground.terrain.materials.len() < 2 {
            return out
                .write_str("Add a second material to paint with, or drop one on the ground.");
        }
        write!(
            out,
            "{}\n[ and ] size the brush, - and = its strength.",
            cx.hint()
        )
    }

    fn keys(&mut self, ui: &mut Ui, cx: &mut Context) {
        self.turned = Dial::take_keys(ui, &mut cx.game.preferences).or(self.turned);
    }

    fn state(&self, cx: &Context) -> Value {
        let (scene, state) = (cx.scene(), &cx.editor.terrains);
        let Some((handle, ground)) = self
            .subject
            .and_then(|it| Some((it, ground_of(scene, it)?)))
        else {
            return Value::Null;
        };
        let terrain = &ground.terrain;
        json!({
            "terrain": scene.id(handle),
            "layer": layer_name(terrain, state.layer(handle, terrain)),
            "material": material_name(terrain, state.material(handle, terrain)),
            "height": state.level,
            "brush": self.aimed.map(|(_, point)| point.to_array().map(rounded)),
        })
    }
}
