//! Physics placement: the selection falls, can be pushed about, and is left where it comes to rest.

use std::fmt;
use std::time::{Duration, Instant};

use dh_engine::{Game, Notice, Preference, preferences};
use dh_geometry::Ray;
use glam::Vec3;
use halcyon::{Chord, Key, Label, Ui, icons};
use serde_json::{Value, json};

use super::fall::Fall;
use crate::actions::{Action, Obstacle};
use crate::editing::changes_the_selection;
use crate::editor::Editor;
use crate::features::Feature;
use crate::history::{Act, objects};
use crate::viewport::tools::readout::rounded;
use crate::viewport::tools::{
    self, Claim, Context, Mode, Pen, Pointer, Rail, Slide, Stroke, Subtool, Tool,
};

preferences! {
    const PREFERENCES;
    /// Whether physics placement keeps every object's rotation, so that nothing tips over.
    UPRIGHT: bool = Preference::switch("client.editor.placement.upright", false);
}

pub(super) const FEATURE: Feature = Feature {
    preferences: &[PREFERENCES],
    actions: &[&SETTLE, &APPLY, &RESTART],
    modes: &[&MODE],
    tool_rows: &[&SETTLE],
    ..Feature::EMPTY
};

static MODE: Mode = Mode {
    name: "placement",
    icon: icons::ARROW_FAT_LINES_DOWN,
    action: Action {
        verb: "editor.place",
        label: "Physics Placement",
        help: "Lets the selection fall against everything else. Enter keeps the result.",
        shortcuts: &[Chord::new(Key::P)],
        ..tools::switch::<Placing>()
    },
    subtools: &[
        Subtool {
            label: "Slide",
            icon: icons::ARROWS_OUT_CARDINAL,
            hint: "Drag to slide. Enter applies, Esc cancels.",
        },
        Subtool {
            label: "Lift",
            icon: icons::ARROWS_DOWN_UP,
            hint: "Drag to lift. Enter applies, Esc cancels.",
        },
    ],
};

const SLIDE: usize = 0;
/// How long Drop and Settle may hold up a frame. A body that is wedged in a mesh can take minutes.
const LONGEST_HURRY: Duration = Duration::from_millis(200);
/// The radius of the disc under a held body, in metres.
const LANDING_RADIUS: f32 = 0.25;

const SETTLE: Action = Action {
    verb: "editor.settle",
    label: "Drop and Settle",
    help: "Leaves the selection where it would come to rest, with no fall to watch.",
    shortcuts: &[Chord::new(Key::P).shift()],
    obstacle: changes_the_selection,
    run: settle,
    ..Action::PLAIN
};

const APPLY: Action = Action {
    verb: "placement.apply",
    label: "Apply",
    help: "Ends the physics placement, and leaves everything where it is now.",
    obstacle: unless_placing,
    run: |editor, game| {
        tools::with(editor, game, Placing::apply);
    },
    ..Action::PLAIN
};

const RESTART: Action = Action {
    verb: "placement.restart",
    label: "Drop Again",
    help: "Starts the physics placement again from the first poses.",
    obstacle: unless_placing,
    run: |editor, game| {
        tools::with(editor, game, |it: &mut Placing, _| it.restart());
    },
    ..Action::PLAIN
};

/// The whole mode is one gesture.
struct Placing {
    fall: Fall,
    upright: bool,
    /// Whether it runs as fast as it can, and applies itself once it has settled.
    is_hurried: bool,
    hovered: Option<usize>,
    held: Option<Held>,
}

struct Held {
    body: usize,
    /// Where its pivot was at the press.
    from: Vec3,
    slide: Slide,
}

impl Placing {
    fn apply(&mut self, cx: &mut Context) {
        let edits = self.fall.finish(cx.game);
        cx.commit(edits, Vec::new());
        cx.leave();
    }

    fn restart(&mut self) {
        self.held = None;
        self.fall.physics.restart(self.upright);
    }

    /// The body under the pointer, by its dot or by its surface, and the point that is met.
    fn under(&self, cx: &Context, pointer: &Pointer) -> Option<(usize, Vec3)> {
        let dots = self.fall.bodies().map(|it| (it, self.fall.position(it)));
        let by_dot = pointer.nearest(dots).map(|it| (it, self.fall.position(it)));
        by_dot.or_else(|| {
            let hit = cx.surface(pointer, |_, _| true)?;
            Some((self.fall.body_of(hit.object)?, hit.point))
        })
    }
}

impl Tool for Placing {
    fn mode() -> &'static Mode {
        &MODE
    }

    fn obstacle(editor: &Editor, game: &Game) -> Option<Obstacle> {
        changes_the_selection(editor, game)
    }

    fn enter(cx: &mut Context) -> Result<Self, String> {
        let upright = cx.game.preferences.on(&UPRIGHT);
        let fall = Fall::begin(cx.game, &cx.editor.selection, upright)?;
        cx.begin(&fall.label);
        Ok(Self {
            fall,
            upright,
            is_hurried: false,
            hovered: None,
            held: None,
        })
    }

    fn chosen(&mut self, _: &mut Context) {}

    fn cancelled(&mut self, cx: &mut Context) {
        cx.leave();
    }

    fn frame(&mut self, ui: &mut Ui, cx: &mut Context) {
        // The Inspector's scrub shows its poses in the same way, and would take these away.
        if !self.fall.still_stands(cx.game) || cx.editor.inspector.is_scrubbing() {
            let message = "the placement was canceled: something else is moving objects";
            cx.game.notify(Notice::Warning, message);
            return cx.cancel();
        }
        let upright = cx.game.preferences.on(&UPRIGHT);
        if std::mem::replace(&mut self.upright, upright) != upright {
            self.restart();
        }
        if !self.is_hurried {
            (self.fall.physics).advance(cx.game.scene(), cx.game.frame_seconds());
        } else if hurry(&mut self.fall, cx.game) {
            return self.apply(cx);
        }
        self.fall.preview(cx.game);
        if !self.fall.physics.is_settled() {
            ui.request_frame();
        }
    }

    fn aim(&mut self, cx: &mut Context, pointer: Option<&Pointer>) -> Claim {
        let under = pointer.and_then(|pointer| self.under(cx, pointer));
        self.hovered = under.map(|(body, _)| body);
        self.hovered.map_or(Claim::Nothing, |_| Claim::Drag)
    }

    fn press(&mut self, cx: &mut Context, pointer: &Pointer) {
        let Some(body) = self.hovered else {
            return;
        };
        let from = self.fall.position(body);
        // It may have fallen away since the button went down.
        let taken = self.under(cx, pointer).filter(|(under, _)| *under == body);
        let rail = match cx.subtool() {
            SLIDE => Rail::Plane(Vec3::Y),
            _ => Rail::Axis(Vec3::Y),
        };
        let slide = Slide::begin(taken.map_or(from, |(_, point)| point), rail, pointer);
        (self.held, self.is_hurried) = (Some(Held { body, from, slide }), false);
    }

    fn drag(&mut self, _: &mut Context, pointer: &Pointer) {
        if let Some(Held { body, from, slide }) = &mut self.held {
            self.fall.physics.hold(*body, *from + slide.follow(pointer));
        }
    }

    fn release(&mut self, _: &mut Context, _: &Pointer) {
        self.held = None;
        self.fall.physics.let_go();
    }

    fn draw(&mut self, pen: &mut Pen, cx: &Context) {
        let accent = pen.theme().accent;
        if let Some(held) = &self.held {
            let top = self.fall.position(held.body);
            let is_under = |handle, object: &dh_world::Object| {
                object.solid() && self.fall.body_of(handle) != Some(held.body)
            };
            let down = Ray::new(top, Vec3::NEG_Y);
            if let Some(hit) = cx.scene().cast(&down, f32::INFINITY, is_under) {
                let (stroke, dashes) = (Stroke::new(1.5, accent), Some((5.0, 4.0)));
                let disc = Pen::circle(hit.point, hit.normal, LANDING_RADIUS);
                pen.polygon(disc.clone(), accent.with_alpha(0.3));
                pen.outline(disc, stroke);
                pen.line(top, hit.point, Stroke { dashes, ..stroke });
            }
        }
        for body in self.fall.bodies() {
            pen.dot(self.fall.position(body), accent, self.hovered == Some(body));
        }
    }

    fn readout(&self, _: &Context, out: &mut fmt::Formatter) -> fmt::Result {
        let Some(held) = &self.held else {
            return Ok(());
        };
        let [x, y, z] = (self.fall.position(held.body).to_array()).map(rounded);
        write!(out, "X {x:.2}  Y {y:.2}  Z {z:.2}")
    }

    fn options(&mut self, ui: &mut Ui, cx: &mut Context) {
        let (physics, count) = (&self.fall.physics, self.fall.bodies().count());
        cx.rows(ui, |ui, sheet| {
            sheet.fact(ui, "State", "Whether anything still moves.", |ui, _, _| {
                match physics.is_settled() {
                    true => ui.add(Label::new("Settled").bold().color(ui.theme().accent)),
                    false => ui.add(Label::new("Moving…")),
                };
            });
            let help = "An object falls as one with all that is filed under it.";
            sheet.fact(ui, "Bodies", help, |ui, _, _| {
                ui.label(format_args!("{count}"));
                let (lost, amber) = (physics.lost(), ui.theme().warning);
                if lost > 0 {
                    let words = format_args!("({lost} put back)");
                    let help = "What falls out of the world stays where it began.";
                    ui.add(Label::new(words).color(amber)).tooltip(ui, help);
                }
            });
        });
        cx.preference(ui, "Keep upright", &UPRIGHT);
    }

    fn buttons(&self, _: &Context) -> &'static [&'static Action] {
        &[&APPLY, &RESTART]
    }

    fn keys(&mut self, ui: &mut Ui, cx: &mut Context) {
        if ui.shortcut(Key::Enter) {
            self.apply(cx);
        }
    }

    fn state(&self, _: &Context) -> Value {
        let physics = &self.fall.physics;
        let bodies = self.fall.bodies().count();
        json!({ "bodies": bodies, "settled": physics.is_settled(), "lost": physics.lost() })
    }
}

fn unless_placing(editor: &Editor, _: &Game) -> Option<Obstacle> {
    let reason = "No physics placement is under way";
    (editor.tools.get::<Placing>().is_none()).then_some(Obstacle::Refused(reason))
}

/// Runs the fall for as long as a frame may take, and says whether it has settled. A script waits it out.
fn hurry(fall: &mut Fall, game: &Game) -> bool {
    let began = Instant::now();
    let goes_on = || game.is_scripted() || began.elapsed() < LONGEST_HURRY;
    fall.physics.settle_while(game.scene(), goes_on);
    fall.physics.is_settled()
}

fn settle(editor: &mut Editor, game: &mut Game) {
    let finish = |it: &mut Placing, cx: &mut Context| {
        (it.held, it.is_hurried) = (None, true);
        if hurry(&mut it.fall, cx.game) {
            it.apply(cx);
        }
    };
    if tools::with(editor, game, finish).is_some() {
        return;
    }
    tools::interrupt(editor, game);
    let mut fall = match Fall::begin(game, &editor.selection, game.preferences.on(&UPRIGHT)) {
        Ok(fall) => fall,
        Err(reason) => return game.notify(Notice::Refusal, reason),
    };
    if !hurry(&mut fall, game) {
        // The tool takes it over, where it can be watched, and ended with Enter or Escape.
        MODE.action.invoke(editor, game);
        tools::with(editor, game, finish);
        return;
    }
    let edits = fall.finish(game);
    if edits.is_empty() && fall.physics.lost() == 0 {
        let resting = objects(fall.bodies().count());
        game.notify(Notice::Info, format!("Nothing moved: {resting} at rest"));
    }
    let act = Act::named(fall.label);
    editor.history.perform(act, edits, game);
    game.end_preview_once_settled();
}
