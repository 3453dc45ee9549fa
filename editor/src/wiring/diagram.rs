//! The wires as lines over the world, and the pulse that runs along one when it fires.

use dh_engine::Game;
use dh_world::{Handle, Scene};
use glam::{Vec2, Vec3};
use halcyon::{Color, Painter, Style, Ui};
use serde::Serialize;
use serde_json::{Value, json};

use super::graph::{Graph, Walk, bit, is_relay};
use super::{DIM, IN_PLAY, SHOWN, THICKNESS};
use crate::selection::Selection;
use crate::viewport::markers::{Lens, Lines, Markers, Reach, Stroke, settings};

/// The most sources in reach that are drawn, besides those of the active object's wires.
const MOST_SOURCES: usize = 2048;
const MOST_PULSES: usize = 256;
const PULSE_SECONDS: f64 = 0.6;
/// The share of its wire that a pulse's tail covers.
const PULSE_TAIL: f32 = 0.22;
const ARROW_LENGTH: f32 = 9.0;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "camelCase")]
enum Ink {
    Dim,
    Full,
    Accent,
}

struct Drawn {
    from: Handle,
    to: Handle,
    ink: Ink,
    /// Whether it only shows how a selected relay lies within longer lines.
    is_dashed: bool,
    /// How far along it the latest pulse is, from 0 to 1.
    pulse: Option<f32>,
}

struct Pulse {
    source: Handle,
    connections: u64,
    began: f64,
}

#[derive(Default)]
pub(crate) struct Diagram {
    pub(super) graph: Graph,
    pulses: Vec<Pulse>,
    drawn: Vec<Drawn>,
    near: Vec<Handle>,
    walk: Walk,
    /// The selection in play. Making one allocates.
    nothing: Selection,
}

pub(super) fn is_shown(game: &Game) -> bool {
    game.preferences.on(&settings::ENABLED) && game.preferences.on(&SHOWN)
}

impl Diagram {
    /// Takes in this frame's edits and firings. It comes before the cards and [`Self::draw`].
    pub(crate) fn follow(&mut self, ui: &Ui, game: &Game) {
        let (scene, now) = (game.scene(), ui.time());
        self.graph.follow(scene);
        self.drawn.clear();
        self.pulses.retain(|it| now - it.began < PULSE_SECONDS);
        for fired in game.fired() {
            let handle = scene.handle(&fired.object);
            let Some((source, wired)) = handle.and_then(|it| Some((it, self.graph.source(it)?)))
            else {
                continue;
            };
            let all = wired.wiring.connections.iter().enumerate();
            let firing = all.filter(|(_, connection)| fired.is(&connection.output));
            let connections = firing.fold(0, |set, (index, _)| set | bit(index));
            // A wire that fires on every tick would otherwise never leave its start.
            let is_running = |it: &Pulse| it.source == source && it.connections == connections;
            if self.pulses.len() < MOST_PULSES && !self.pulses.iter().any(is_running) {
                self.pulses.push(Pulse {
                    source,
                    connections,
                    began: now,
                });
            }
        }
    }

    pub(crate) fn draw(
        &mut self,
        ui: &mut Ui,
        game: &Game,
        selection: &Selection,
        hidden: &dyn Fn(Handle) -> bool,
    ) {
        self.drawn.clear();
        if is_shown(game) {
            self.gather(game, selection, hidden, ui.time());
        }
        if self.drawn.is_empty() {
            return;
        }
        if self.drawn.iter().any(|it| it.pulse.is_some()) {
            ui.request_frame();
        }
        let (camera, rect) = (game.view.camera, game.view.rect());
        ui.keyed("wires").canvas(Style::new().at(rect), |painter| {
            let mut lines = Lines::new(painter, Lens { camera, rect });
            (self.drawn.iter()).for_each(|wire| draw_wire(&mut lines, wire, game));
        });
    }

    /// Draws the wires and the markers over plain play, if the preference asks for them.
    pub(crate) fn draw_in_play(&mut self, ui: &mut Ui, game: &Game, markers: &mut Markers) {
        self.drawn.clear();
        if game.preferences.on(&IN_PLAY) {
            let nothing = self.nothing.clone();
            self.follow(ui, game);
            self.draw(ui, game, &nothing, &|_| false);
            markers.withhold(false);
            markers.draw(ui, game, &nothing, None, &|_| false);
        }
    }

    fn gather(
        &mut self,
        game: &Game,
        selection: &Selection,
        hidden: &dyn Fn(Handle) -> bool,
        now: f64,
    ) {
        let (scene, graph, near) = (game.scene(), &self.graph, &mut self.near);
        near.clear();
        let region = Reach::new(game.view.camera, game).region();
        graph.crossing(&region, scene, |source| {
            near.extend((near.len() < MOST_SOURCES).then_some(source));
        });
        graph.upstream(selection.active().as_slice(), scene, &mut self.walk, near);
        near.sort_unstable();
        near.dedup();
        for &from in near.iter().filter(|it| !hidden(**it)) {
            let (Some(source), Some(object)) = (graph.source(from), scene.get(from)) else {
                continue;
            };
            let is_selected = selection.contains(from);
            let is_passed = is_relay(object) && !graph.callers(object.id()).is_empty();
            for line in source.lines.iter().filter(|it| !hidden(it.to)) {
                let ends_at_selection = selection.contains(line.to);
                let is_wanted = match (is_passed, line.is_first_leg) {
                    (false, false) => true,
                    (true, false) => is_selected,
                    (false, true) => ends_at_selection,
                    (true, true) => is_selected || ends_at_selection,
                };
                let ink = match selection.members() {
                    [] => Ink::Full,
                    _ if is_selected || ends_at_selection => Ink::Accent,
                    _ => Ink::Dim,
                };
                let is_on_it =
                    |it: &&Pulse| it.source == from && it.connections & line.connections != 0;
                let pulse = self.pulses.iter().rfind(is_on_it);
                self.drawn.extend(is_wanted.then_some(Drawn {
                    from,
                    to: line.to,
                    ink,
                    is_dashed: is_passed || line.is_first_leg,
                    pulse: pulse.map(|it| ((now - it.began) / PULSE_SECONDS) as f32),
                }));
            }
        }
        (self.drawn).sort_unstable_by_key(|it| (it.ink, it.from, it.to));
    }

    pub(super) fn report(&self, scene: &Scene) -> Value {
        let wire = |it: &Drawn| {
            json!({
                "from": scene.id(it.from).as_str(),
                "to": scene.id(it.to).as_str(),
                "ink": it.ink,
                "pulse": it.pulse,
            })
        };
        self.drawn.iter().map(wire).collect()
    }
}

fn draw_wire(lines: &mut Lines, wire: &Drawn, game: &Game) {
    let place = |handle| game.scene().get(handle).map(|it| it.pivot());
    let (Some(from), Some(to)) = (place(wire.from), place(wire.to)) else {
        return;
    };
    let theme = lines.painter.theme();
    let width = game.preferences.number(&THICKNESS) / lines.painter.scale();
    let (color, opacity) = match wire.ink {
        Ink::Accent => (theme.accent, 1.0),
        Ink::Full => (theme.ink, 1.0),
        Ink::Dim => (theme.ink, game.preferences.number(&DIM)),
    };
    // An edge in the panels' colour keeps the line legible over sky and shadow alike.
    for (width, color) in [(width + 1.5, theme.well.with_alpha(0.6)), (width, color)] {
        lines.stroke = Stroke::new(width, color).faded(opacity);
        lines.stroke.dashes = wire.is_dashed.then_some((6.0, 5.0));
        lines.line(from, to);
        // Past the middle, so that a wire each way shows two heads.
        if let Some([behind, tip]) = lines.seen(from.lerp(to, 0.45), from.lerp(to, 0.6))
            && behind.distance(tip) > ARROW_LENGTH / 2.0
        {
            arrowhead(lines.painter, behind, tip, width, lines.stroke.color);
        }
    }
    if let Some(along) = wire.pulse {
        draw_pulse(lines, [from, to], along, width);
    }
}

fn arrowhead(painter: &mut Painter, behind: Vec2, tip: Vec2, width: f32, color: Color) {
    let back = (behind - tip).normalize_or_zero() * ARROW_LENGTH;
    let side = back.perp() * 0.5;
    painter.polyline(&[tip + back + side, tip, tip + back - side], width, color);
}

fn draw_pulse(lines: &mut Lines, [from, to]: [Vec3; 2], along: f32, width: f32) {
    let theme = lines.painter.theme();
    let (glow, core) = (theme.warning, Color::WHITE);
    let head = from.lerp(to, along);
    for (share, opacity) in [(1.0, 0.35), (0.6, 0.6), (0.3, 1.0)] {
        lines.stroke = Stroke::new(width + 2.0, glow).faded(opacity);
        lines.line(from.lerp(to, (along - PULSE_TAIL * share).max(0.0)), head);
    }
    if let Some([head, _]) = lines.seen(head, head) {
        lines
            .painter
            .circle(head, width + 5.0, glow.with_alpha(0.6));
        lines.painter.circle(head, width + 2.0, core);
    }
}
