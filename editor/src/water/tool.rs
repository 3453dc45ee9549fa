//! The Water tool: drawing a body, its profile, its points, and a look at the ground without the carve.

use std::fmt;

use dh_content::WaterKind;
use dh_engine::Notice;
use dh_geometry::water::Body;
use dh_world::Handle;
use glam::{Vec2, Vec3};
use halcyon::{Chord, Key, Label, Property, Ui, icons};
use serde_json::{Value, json};

use super::draft::{self, Draft, Next, Settings};
use super::grips::{self, Grip, Held};
use super::{adding, cards, carving, zones};
use crate::actions::{Action, Obstacle};
use crate::editor::Editor;
use crate::inspector::rows::notes;
use crate::viewport::tools::{
    self, Claim, Context, Mode, Pen, Pointer, Stroke, Subtool, Tool, readout,
};

pub(super) static MODE: Mode = Mode {
    name: "water",
    icon: icons::WAVES,
    action: Action {
        verb: "editor.water",
        label: "Water",
        help: "Draws lakes, rivers and oceans, and shapes their beds.",
        shortcuts: &[Chord::new(Key::O)],
        ..tools::switch::<Water>()
    },
    subtools: &[
        Subtool {
            label: "Draw",
            icon: icons::PEN_NIB,
            hint: "Click along the shore.",
        },
        Subtool {
            label: "Profile",
            icon: icons::ARROWS_HORIZONTAL,
            hint: "Drag a width or a depth. With Shift, those of every point.",
        },
        Subtool {
            label: "Points",
            icon: icons::BEZIER_CURVE,
            hint: "Drag a point, or with Shift lift it. A faint dot adds one, and Delete removes it.",
        },
        Subtool {
            label: "Preview",
            icon: icons::EYE,
            hint: "Switch Show Beds off to see the ground without the carve. Only you see that.",
        },
    ],
};

const DRAW: usize = 0;
const PROFILE: usize = 1;
const POINTS: usize = 2;
const PREVIEW: usize = 3;
const NOT_ON: Obstacle = Obstacle::Refused("The Water tool is not on");
const DASHES: Option<(f32, f32)> = Some((5.0, 5.0));

pub(super) const FINISH: Action = Action {
    verb: "water.finish",
    label: "Finish",
    help: "Makes water of the curve that is being drawn.",
    obstacle: |editor, game| {
        let Some(tool) = editor.tools.get::<Water>() else {
            return Some(NOT_ON);
        };
        let settings = Settings::of(&game.preferences);
        let few = match settings.is_closed() {
            true => "A shore needs three points",
            false => "A river needs two points",
        };
        let few = (!tool.draft.is_enough(&settings)).then_some(few);
        (crate::adding::why_not(editor, game).or(few)).map(Obstacle::Refused)
    },
    run: |editor, game| {
        tools::with(editor, game, Water::finish);
    },
    ..Action::PLAIN
};

pub(super) const TAKE_BACK: Action = Action {
    verb: "water.takeBack",
    label: "Take Back",
    help: "Takes the last point off the curve that is being drawn.",
    obstacle: |editor, _| match editor.tools.get::<Water>() {
        Some(tool) => (tool.draft.points.is_empty()).then_some(Obstacle::Idle("No point is laid")),
        None => Some(NOT_ON),
    },
    run: |editor, game| {
        tools::with(editor, game, Water::take_back);
    },
    ..Action::PLAIN
};

pub(super) const REMOVE_POINT: Action = Action {
    verb: "water.removePoint",
    label: "Remove Point",
    help: "Takes the point that was last touched out of its curve.",
    obstacle: |editor, _| match editor.tools.get::<Water>() {
        Some(tool) => (tool.picked.is_none()).then_some(Obstacle::Refused("Click a point first")),
        None => Some(NOT_ON),
    },
    run: |editor, game| {
        tools::with(editor, game, Water::remove_point);
    },
    ..Action::PLAIN
};

pub(super) const SHOW_BEDS: Action = Action {
    verb: "water.previewCarve",
    label: "Show Beds",
    help: "Shows the terrain with or without its Water layer, until the Water tool is left.",
    checked: Some(|editor, _| editor.tools.get::<Water>().is_none_or(|it| !it.hides_beds)),
    obstacle: |editor, _| (!is_on(editor)).then_some(NOT_ON),
    run: |editor, game| {
        tools::with(editor, game, |tool: &mut Water, cx| {
            tool.hides_beds ^= true;
            cx.game.hide_beds(tool.hides_beds);
        });
    },
    ..Action::PLAIN
};

pub(super) fn is_on(editor: &Editor) -> bool {
    editor.tools.get::<Water>().is_some()
}

#[derive(Default)]
struct Water {
    draft: Draft,
    hot: Option<Grip>,
    held: Option<Held>,
    /// A body, and the station of it that was last touched.
    picked: Option<(Handle, usize)>,
    hides_beds: bool,
}

impl Water {
    fn finish(&mut self, cx: &mut Context) {
        let (origin, stated) = Settings::of(&cx.game.preferences).body(&self.draft.points);
        match adding::making(cx.game, "Draw", origin.unwrap_or_default(), &stated) {
            Ok((act, edits)) => {
                cx.begin(act.label);
                cx.commit(edits, act.selects);
                self.draft = Draft::default();
            }
            Err(why) => cx.game.notify(Notice::Refusal, why),
        }
    }

    fn lay(&mut self, cx: &mut Context, pointer: &Pointer) {
        let is_enough = self.draft.is_enough(&Settings::of(&cx.game.preferences));
        if self.draft.next == Some(Next::Close) || (pointer.click_count > 1 && is_enough) {
            cx.invoke(&FINISH);
        } else if let Some(why) = crate::adding::why_not(cx.editor, cx.game) {
            cx.game.notify(Notice::Refusal, why);
        } else if let Some(point) = self.draft.to_lay().filter(|_| pointer.click_count <= 1) {
            cx.begin("Draw Water");
            self.draft.points.push(point);
        }
    }

    fn take_back(&mut self, cx: &mut Context) {
        self.draft.points.pop();
        if self.draft.points.is_empty() {
            cx.cancel();
        }
    }

    fn remove_point(&mut self, cx: &mut Context) {
        cx.cancel();
        let picked = self.picked.take();
        match picked.and_then(|(object, station)| grips::removing(cx.game, object, station)) {
            Some(Ok(edit)) => {
                cx.begin("Remove Water Point");
                cx.commit(vec![edit], Vec::new());
            }
            Some(Err(why)) => {
                self.picked = picked;
                cx.game.notify(Notice::Warning, why);
            }
            None => {}
        }
    }
}

impl Tool for Water {
    fn mode() -> &'static Mode {
        &MODE
    }

    fn enter(_: &mut Context) -> Result<Self, String> {
        Ok(Self::default())
    }

    fn leave(&mut self, cx: &mut Context) {
        cx.game.hide_beds(false);
    }

    fn chosen(&mut self, cx: &mut Context) {
        cx.cancel();
        *self = Self::default();
        cx.game.hide_beds(false);
    }

    fn cancelled(&mut self, _: &mut Context) {
        (self.draft, self.held) = (Draft::default(), None);
    }

    fn frame(&mut self, _: &mut Ui, cx: &mut Context) {
        // A new build brings a scene that has not heard of it.
        cx.game.hide_beds(self.hides_beds);
        if self.held.is_none() && cx.game.is_settled() {
            let selected = grips::selected(cx.editor, cx.game);
            self.picked = self.picked.filter(|&(object, station)| {
                selected.is_some_and(|it| it.object == object && station < it.body.stations().len())
            });
        }
    }

    fn aim(&mut self, cx: &mut Context, pointer: Option<&Pointer>) -> Claim {
        let selected = grips::selected(cx.editor, cx.game);
        self.hot = match cx.subtool() {
            DRAW => {
                self.draft.aim(cx, pointer);
                return Claim::Press;
            }
            PREVIEW => None,
            subtool => (pointer.zip(selected))
                .and_then(|(pointer, it)| grips::under(pointer, &it.body, subtool == PROFILE)),
        };
        self.hot.map_or(Claim::Nothing, |_| Claim::Press)
    }

    fn press(&mut self, cx: &mut Context, pointer: &Pointer) {
        if cx.subtool() == DRAW {
            return self.lay(cx, pointer);
        }
        self.held = (self.hot.take()).and_then(|grip| Held::take(cx, grip, pointer));
        if let Some(Grip::Point(station)) = self.held.as_ref().map(|it| it.grip) {
            self.picked = cx.editor.selection.active().zip(Some(station));
        }
    }

    fn drag(&mut self, cx: &mut Context, pointer: &Pointer) {
        if let Some(held) = &mut self.held {
            held.follow(cx, pointer);
        }
    }

    fn release(&mut self, cx: &mut Context, _: &Pointer) {
        if let Some(held) = self.held.take() {
            held.let_go(cx);
        }
    }

    fn shows_handles(&self, cx: &Context) -> bool {
        cx.subtool() == PREVIEW
    }

    fn draw(&mut self, pen: &mut Pen, cx: &Context) {
        let (ink, waters) = (cx.game.preferences.color(&draft::COLOR), cx.game.waters());
        let dashed = |color| Stroke {
            dashes: DASHES,
            ..Stroke::new(1.0, color)
        };
        for grid in waters.zones().iter().map(|it| it.field.grid()) {
            let corners = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(|it| it + it.perp());
            let corner = |it: Vec2| grid.center + Vec3::new(it.x, 0.0, it.y) * grid.extent / 2.0;
            pen.outline(corners.map(corner), dashed(ink).faded(0.6));
        }
        for zoneless in waters.zoneless().filter_map(|it| waters.body_of(it)) {
            draft::trace(pen, &zoneless.body, Stroke::new(3.0, pen.theme().danger));
        }
        match (cx.subtool(), grips::selected(cx.editor, cx.game)) {
            (DRAW, _) => self.draft.draw(pen, ink),
            (PREVIEW, _) => (waters.bodies()).for_each(|(_, it)| banks(pen, &it.body, dashed(ink))),
            (subtool, Some(selected)) => {
                let picked = self.picked.map(|(_, station)| Grip::Point(station));
                let lit = [self.held.as_ref().map(|it| it.grip).or(self.hot), picked];
                grips::draw(pen, &selected.body, subtool == PROFILE, lit, ink);
            }
            (_, None) => {}
        }
    }

    fn readout(&self, _: &Context, out: &mut fmt::Formatter) -> fmt::Result {
        match (&self.held, self.draft.next, self.draft.points.last()) {
            (Some(held), ..) => held.readout(out),
            (_, Some(Next::Close), _) => out.write_str("Close the shore"),
            (_, Some(Next::Lay(point)), Some(_)) => {
                write!(out, "Height {} m", readout::rounded(point.y))
            }
            _ => Ok(()),
        }
    }

    fn options(&mut self, ui: &mut Ui, cx: &mut Context) {
        match cx.subtool() {
            DRAW => draft::options(ui, cx),
            PREVIEW => {
                let count = cx.game.waters().terrains();
                let row = Property::new("Terrains to carve").name_width(128.0);
                row.show(ui, |ui, _| {
                    ui.add(Label::new(format_args!("{count}")).dim())
                });
            }
            _ => cx.preference(ui, "Carve at Once", &carving::AT_ONCE),
        }
        let zoneless = cx.game.waters().zoneless().count();
        if zoneless > 0 {
            let words = format_args!("No zone holds the red water ({zoneless})");
            notes::fault(ui, words);
        }
        cards::stale_carve(ui, cx.editor);
    }

    fn buttons(&self, cx: &Context) -> &'static [&'static Action] {
        match cx.subtool() {
            DRAW => &[&FINISH, &TAKE_BACK, &zones::CREATE, &carving::CARVE],
            PROFILE => &[&zones::CREATE, &carving::CARVE],
            POINTS => &[&REMOVE_POINT, &carving::CARVE],
            _ => &[&SHOW_BEDS, &carving::CARVE],
        }
    }

    fn hint(&self, cx: &Context, out: &mut fmt::Formatter) -> fmt::Result {
        let settings = Settings::of(&cx.game.preferences);
        let is_enough = self.draft.is_enough(&settings);
        out.write_str(match (cx.subtool(), settings.kind) {
            (DRAW, WaterKind::River) if is_enough => {
                "Enter finishes. Backspace takes a point back."
            }
            (DRAW, _) if is_enough => "Click the first point, or press Enter, to finish.",
            (DRAW, WaterKind::River) => "Click along the river. Each point keeps its height.",
            (DRAW, WaterKind::Ocean) => "Click along the coast. The water lies outside it.",
            (PROFILE | POINTS, _) => match grips::selected(cx.editor, cx.game) {
                Some(it) if it.body.spline().is_none() => "This ocean has no coast to edit.",
                Some(_) => cx.hint(),
                None => "Click a lake, a river or an ocean.",
            },
            _ => cx.hint(),
        })
    }

    fn keys(&mut self, ui: &mut Ui, cx: &mut Context) {
        if cx.is_pressed() {
            return;
        }
        if !self.draft.points.is_empty() {
            if ui.shortcut(Key::Enter) {
                if self.draft.is_enough(&Settings::of(&cx.game.preferences)) {
                    cx.invoke(&FINISH);
                }
            } else if ui.shortcut(Key::Backspace) || ui.shortcut(Key::Delete) {
                self.take_back(cx);
            }
        } else if self.picked.is_some() && (ui.shortcut(Key::Delete) || ui.shortcut(Key::Backspace))
        {
            self.remove_point(cx);
        }
    }

    fn state(&self, _: &Context) -> Value {
        json!({
            "points": self.draft.points,
            "picked": self.picked.map(|(_, station)| station),
            "showsBeds": !self.hides_beds,
        })
    }
}

/// A body's shore, and the line beyond which its carve leaves the ground alone.
fn banks(pen: &mut Pen, body: &Body, stroke: Stroke) {
    let solid = Stroke::new(stroke.width, stroke.color);
    draft::trace(pen, body, solid);
    match grips::wet_side(body) {
        Some(way) => pen.path(draft::beside(body, |_| -way * body.bank()), stroke),
        None => {
            for way in [-1.0, 1.0] {
                pen.path(draft::beside(body, |it| way * (it + body.bank())), stroke);
            }
        }
    }
}
