//! The port beside the selected source, and the drag from it that wires something in the view.

use dh_content::wiring::{Signal, Wiring, inputs, outputs};
use dh_engine::{Game, Notice};
use dh_world::{Edit, Handle, Refusal, Scene};
use glam::Vec2;
use halcyon::{Color, Cursor, Key, Painter, Rect, Response, Role, Sense, Style, Ui, icons};

use super::{actions_of, call, diagram};
use crate::selection::Selection;
use crate::viewport::hiding::Hiding;
use crate::viewport::manipulators::SIZE as HANDLE_SIZE;
use crate::viewport::picking::Targets;

const RADIUS: f32 = 11.0;
/// The way from the pivot to the port, which stands clear of the handles.
const BESIDE: Vec2 = Vec2::new(-0.8, -0.6);
const TETHER_DOTS: u8 = 16;
/// How near a marker's dot counts as on it, in interface pixels.
const DOT_REACH: f32 = 8.0;
/// How many metres behind a surface a target may lie, such as a light inside its lamp.
const DEPTH: f32 = 0.5;
/// From the pointer's tip to the corner of the plate that speaks of the target.
const PLATE_OFFSET: Vec2 = Vec2::new(14.0, 18.0);
const PLATE_PADDING: Vec2 = Vec2::new(8.0, 4.0);

#[derive(Default)]
pub(crate) struct Port {
    stage: Stage,
    /// The source and the frame that it was last shown for. A gap in either ends the gesture.
    shown: Option<(Handle, u64)>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Stage {
    #[default]
    Resting,
    Dragging,
    /// The menu is open, for a wire to this target.
    Choosing(Handle),
}

/// What is under the pointer.
#[derive(Clone, Copy)]
enum Aim {
    Target(Handle),
    /// It has no inputs.
    Deaf(Handle),
}

impl Port {
    /// Shows the port and follows its drag. Returns the object that a wire would end at.
    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        game: &mut Game,
        selection: &Selection,
        (targets, hiding): (&mut Targets, &Hiding),
    ) -> Option<Handle> {
        let (source, pivot) = source_of(selection, game).filter(|it| !hiding.is_hidden(it.0))?;
        let frame = ui.frame_number();
        if self.shown.replace((source, frame)) != Some((source, frame.wrapping_sub(1))) {
            self.stage = Stage::Resting;
        }
        let view = game.view.rect();
        let wanted = pivot + BESIDE * (game.preferences.number(&HANDLE_SIZE) * 1.2 + 2.0 * RADIUS);
        let centre = wanted.min(view.max - RADIUS).max(view.min + RADIUS).round();
        let port = self.knob(ui, centre);
        if port.drag_started() {
            self.stage = Stage::Dragging;
        }
        let is_over = port.cancelled() || !(port.held() || port.released());
        if self.stage == Stage::Dragging && (is_over || ui.take_key(Key::Escape)) {
            self.stage = Stage::Resting;
        }
        let pointer = ui
            .input()
            .pointer()
            .filter(|_| self.stage == Stage::Dragging);
        let aim = (pointer.filter(|it| view.contains(*it)))
            .and_then(|pointer| aim(targets, game, hiding, pointer));
        let landed = self.stage == Stage::Dragging && port.released();
        if landed {
            self.stage = land(source, aim, game);
            ui.request_frame();
        }
        let end = match self.stage {
            Stage::Resting => None,
            Stage::Dragging => {
                let is_refused = matches!(aim, Some(Aim::Deaf(_)));
                ui.set_cursor(if is_refused {
                    Cursor::NotAllowed
                } else {
                    Cursor::Crosshair
                });
                pointer
            }
            Stage::Choosing(target) => {
                self.choose(ui, (&port, landed), [source, target], game);
                (game.scene().get(target)).and_then(|it| game.view.project(it.pivot()))
            }
        };
        let words = aim.map(|aim| words(aim, game.scene()));
        ui.keyed("new wire")
            .canvas(Style::new().at(view), |painter| {
                let theme = painter.theme();
                let is_refused = matches!(aim, Some(Aim::Deaf(_)));
                let ink = if is_refused {
                    theme.danger
                } else {
                    theme.accent
                };
                let rim = |toward: Vec2| centre + (toward - centre).normalize_or_zero() * RADIUS;
                // Dots, since a line would pass for a wire.
                for dot in 0..TETHER_DOTS {
                    let along = f32::from(dot) / f32::from(TETHER_DOTS);
                    painter.circle(rim(pivot).lerp(pivot, along), 1.0, theme.accent);
                }
                let Some(end) = end else { return };
                painter.line(rim(end), end, 4.0, theme.well.with_alpha(0.6));
                painter.line(rim(end), end, 2.0, ink);
                painter.circle(end, 4.0, ink);
                if let Some(words) = words.as_deref().filter(|_| !landed) {
                    plate(painter, words, end, ink);
                }
            });
        match (self.stage, aim) {
            (Stage::Choosing(target), _) | (Stage::Dragging, Some(Aim::Target(target))) => {
                Some(target)
            }
            _ => None,
        }
    }

    fn knob(&self, ui: &mut Ui, centre: Vec2) -> Response {
        let rect = Rect::from_min_size(centre - RADIUS, Vec2::splat(2.0 * RADIUS));
        let mut node = (ui.keyed("port")).node(Role::Button, Style::new().at(rect), Sense::DRAG);
        node.set_label("Wire Port");
        let port = node.response();
        let is_lit = port.hovered() || self.stage != Stage::Resting;
        node.paint(is_lit, |painter, &is_lit| {
            let (theme, centre) = (painter.theme(), painter.rect().center());
            let (fill, ink) = match is_lit {
                true => (theme.accent, theme.on_accent),
                false => (theme.panel, theme.accent),
            };
            painter.circle(centre, RADIUS, theme.accent);
            painter.circle(centre, RADIUS - 1.5, fill);
            painter.icon(icons::LIGHTNING, centre, 14.0, ink);
        });
        if self.stage == Stage::Resting && port.hovered() {
            node.set_cursor(Cursor::Grab);
            port.tooltip(&mut node, "Drag to an object to wire it");
        }
        port
    }

    fn choose(
        &mut self,
        ui: &mut Ui,
        (port, opens): (&Response, bool),
        [source, target]: [Handle; 2],
        game: &mut Game,
    ) {
        let (scene, mut chosen) = (game.scene(), None);
        let shown = port.menu_at_pointer(ui, opens, |ui| {
            let mut above = None;
            for (index, (output, input)) in pairs(source, target, scene).enumerate() {
                ui.scope(index, |ui| {
                    if above.replace(output).is_some_and(|above| above != output) {
                        ui.separator();
                    }
                    if ui.menu_item(format_args!("{output} → {input}")).clicked() {
                        chosen = Some(wire((source, output), (target, input), scene));
                    }
                });
            }
        });
        if shown.is_none() || chosen.is_some() {
            self.stage = Stage::Resting;
            ui.request_frame();
        }
        if let Some(outcome) = chosen {
            send(outcome, game);
        }
    }
}

/// The one selected object, if it can be wired from here, and its pivot in the view.
fn source_of(selection: &Selection, game: &Game) -> Option<(Handle, Vec2)> {
    let (&[source], scene) = (selection.members(), game.scene()) else {
        return None;
    };
    let (object, camera) = (scene.get(source)?, &game.view.camera);
    let is_offered = diagram::is_shown(game)
        && game.authority().may_edit().is_ok()
        && !outputs(object.components(), scene.library().registry()).is_empty()
        && (object.pivot() - camera.eye).dot(camera.forward()) > 0.0;
    let pivot = game.view.project(object.pivot())?;
    (is_offered && game.view.rect().contains(pivot)).then_some((source, pivot))
}

/// A part or a child with no inputs stands for the nearest object above it that has some.
fn aim(targets: &mut Targets, game: &Game, hiding: &Hiding, pointer: Vec2) -> Option<Aim> {
    let (scene, under) = (game.scene(), targets.under(game, hiding, pointer));
    let front = under.first()?;
    let above = |&handle: &Handle| {
        scene
            .get(handle)
            .and_then(|it| it.parent().or(it.instance()))
    };
    let listens = |&handle: &Handle| {
        let object = scene.get(handle);
        object.is_some_and(|it| !inputs(it.components(), scene.library().registry()).is_empty())
    };
    let close = under
        .iter()
        .take_while(|it| it.distance <= front.distance + DEPTH);
    // A marker's dot shows through walls, so a wire that is let go on one means it.
    let dotted = under.iter().filter(|it| {
        let dot = (scene.get(it.object)).and_then(|it| game.view.project(it.pivot()));
        listens(&it.object) && dot.is_some_and(|dot| dot.distance(pointer) <= DOT_REACH)
    });
    let mut candidates = dotted
        .chain(close)
        .flat_map(|it| std::iter::successors(Some(it.object), above));
    Some(
        candidates
            .find(listens)
            .map_or(Aim::Deaf(front.object), Aim::Target),
    )
}

fn words(aim: Aim, scene: &Scene) -> String {
    match aim {
        Aim::Target(target) => format!("Wire to {}", scene.name(target)),
        Aim::Deaf(object) => {
            let none = inputs(&[], scene.library().registry());
            none.resolve(scene.name(object), "")
                .err()
                .unwrap_or_default()
        }
    }
}

/// Ends a drag. With one way to wire the two, it needs no menu.
fn land(source: Handle, aim: Option<Aim>, game: &mut Game) -> Stage {
    let scene = game.scene();
    match aim {
        Some(Aim::Target(target)) => {
            let [(output, input)] = pairs(source, target, scene).collect::<Vec<_>>()[..] else {
                return Stage::Choosing(target);
            };
            send(wire((source, output), (target, input), scene), game);
        }
        Some(deaf) => game.notify(Notice::Warning, words(deaf, scene)),
        None => {}
    }
    Stage::Resting
}

/// Each output of the source, with each input of the target.
fn pairs(
    source: Handle,
    target: Handle,
    scene: &Scene,
) -> impl Iterator<Item = (Signal<'_>, Signal<'_>)> {
    let registry = scene.library().registry();
    let components = |handle| scene.get(handle).map_or(&[][..], |it| it.components());
    let taken = inputs(components(target), registry);
    (outputs(components(source), registry).iter())
        .flat_map(move |output| taken.iter().map(move |input| (output, input)))
}

fn wire(
    (source, output): (Handle, Signal),
    (target, input): (Handle, Signal),
    scene: &Scene,
) -> Result<Edit, Refusal> {
    let wiring = scene.get(source).and_then(|it| it.component::<Wiring>());
    let mut wiring = wiring.unwrap_or_default();
    actions_of(&mut wiring, output).push(call(scene.id(target), input, None));
    scene.wire(source, &wiring)
}

fn send(outcome: Result<Edit, Refusal>, game: &mut Game) {
    match outcome {
        Ok(edit) => game.edit(vec![edit]),
        Err(refusal) => game.notify(Notice::Warning, refusal.to_string()),
    }
}

fn plate(painter: &mut Painter, words: &str, pointer: Vec2, edge: Color) {
    let (theme, view) = (painter.theme(), painter.rect());
    let size = painter.measure(words, theme.body) + 2.0 * PLATE_PADDING;
    let corner = (pointer + PLATE_OFFSET).min(view.max - size).max(view.min);
    let plate = Rect::from_min_size(corner.round(), size);
    painter.fill(plate, theme.card_radius, theme.panel);
    painter.border(plate, theme.card_radius, 1.0, edge);
    painter.label(
        words,
        theme.body,
        plate.center(),
        Vec2::splat(0.5),
        theme.bright,
    );
}
