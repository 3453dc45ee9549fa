//! The curve that is being drawn, and the settings that it is drawn with.

use dh_content::{Water, WaterBody, WaterKind, WaterPoint};
use dh_engine::{Preference, Preferences, preferences};
use dh_geometry::water::{Body, Kind};
use dh_geometry::{Aabb, Spline};
use glam::{Affine3A, Vec3, Vec3Swizzles};
use halcyon::{Color, Segmented, Style, Ui};

use super::carving::AT_ONCE;
use crate::adding::rounded;
use crate::viewport::tools::{Context, Pen, Pointer, Stroke};

preferences! {
    pub(super) const PREFERENCES;
    /// What the Water tool draws.
    KIND: str = Preference::choice("client.editor.water.kind", &["lake", "river", "ocean"]);
    /// Metres from the shore to the full depth of new water, which in a river is its middle.
    HALF_WIDTH: f32 = Preference::number("client.editor.water.halfWidth", 3.0, 0.25, 100.0);
    /// Metres from the surface of new water to its bed.
    DEPTH: f32 = Preference::number("client.editor.water.depth", 2.0, 0.1, 100.0);
    /// Metres beyond the shore of new water in which its carve returns to the ground.
    BANK: f32 = Preference::number("client.editor.water.bankWidth", 6.0, 0.5, 200.0);
    /// The Water tool's curves and handles.
    pub(super) COLOR: Color = Preference::color("client.editor.water.color", [120, 214, 255, 255]);
}

const KINDS: [(&str, &str); 3] = [("lake", "Lake"), ("river", "River"), ("ocean", "Ocean")];
/// Metres that a point stands over a surface that cannot be carved, which would hide the water.
const LIFT: f32 = 0.1;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Settings {
    pub kind: WaterKind,
    pub half_width: f32,
    pub depth: f32,
    pub bank: f32,
}

impl Settings {
    pub(super) fn of(preferences: &Preferences) -> Self {
        Self {
            kind: match preferences.text(&KIND) {
                "river" => WaterKind::River,
                "ocean" => WaterKind::Ocean,
                _ => WaterKind::Lake,
            },
            half_width: preferences.number(&HALF_WIDTH),
            depth: preferences.number(&DEPTH),
            bank: preferences.number(&BANK),
        }
    }

    pub(super) fn is_closed(&self) -> bool {
        self.kind != WaterKind::River
    }

    /// A body through points of the world, and with any, the place of its object. Level water lies
    /// at the lowest of them, so that no bank has to be raised to hold it.
    pub(super) fn body(&self, points: &[Vec3]) -> (Option<Vec3>, WaterBody) {
        let bounds = Aabb::from_points(points.iter().copied());
        let origin = rounded(rounded(bounds.center(), 1.0).with_y(bounds.min.y), 0.0);
        let point = |point: &Vec3| {
            let height = if self.is_closed() { origin.y } else { point.y };
            WaterPoint {
                position: rounded(point.with_y(height) - origin, 0.0),
                half_width: self.half_width,
                depth: self.depth,
            }
        };
        let mut body = WaterBody {
            kind: self.kind,
            bank_width: self.bank,
            points: points.iter().map(point).collect(),
            ..WaterBody::default()
        };
        if self.kind == WaterKind::Ocean && !points.is_empty() {
            body.extent = (body.extent).max((2.0 * bounds.size().xz().max_element()).ceil());
        }
        ((!points.is_empty()).then_some(origin), body)
    }
}

pub(super) fn options(ui: &mut Ui, cx: &mut Context) {
    let stated = cx.game.preferences.text(&KIND);
    let (mut kind, _) = *KINDS.iter().find(|it| it.0 == stated).unwrap_or(&KINDS[0]);
    let around = Style::column().padding(halcyon::Edges::new(8.0, 0.0, 0.0, 4.0));
    if (ui.container(around, |ui| {
        ui.add(Segmented::new(&mut kind, &KINDS).wide())
    }))
    .changed()
    {
        cx.game.preferences.set(&KIND, kind);
        ui.request_frame();
    }
    cx.preference(ui, "Half Width", &HALF_WIDTH);
    cx.preference(ui, "Depth", &DEPTH);
    cx.preference(ui, "Bank Width", &BANK);
    cx.preference(ui, "Carve at Once", &AT_ONCE);
}

/// What the next click would do.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Next {
    Lay(Vec3),
    Close,
}

#[derive(Default)]
pub(super) struct Draft {
    pub points: Vec<Vec3>,
    pub next: Option<Next>,
    /// The body as the next click would leave it, and what that was made from.
    sketch: Option<Body>,
    sketched: Option<(usize, Option<Next>, Settings)>,
}

impl Draft {
    pub(super) fn is_enough(&self, settings: &Settings) -> bool {
        self.points.len() >= 2 + usize::from(settings.is_closed())
    }

    pub(super) fn aim(&mut self, cx: &Context, pointer: Option<&Pointer>) {
        let settings = Settings::of(&cx.game.preferences);
        let may_close = settings.is_closed() && self.is_enough(&settings);
        self.next = pointer.and_then(|pointer| {
            let first = self.points.first().filter(|_| may_close);
            (pointer.nearest(first.map(|it| (Next::Close, *it))))
                .or_else(|| Some(Next::Lay(landing(cx, pointer)?)))
        });
        let key = Some((self.points.len(), self.next, settings));
        if std::mem::replace(&mut self.sketched, key) != key {
            self.sketch = None;
            if !self.points.is_empty() {
                let points = self.points.iter().copied().chain(self.to_lay());
                let (origin, body) = settings.body(&Vec::from_iter(points));
                let world = Affine3A::from_translation(origin.unwrap_or_default());
                self.sketch = body.resolve(world, &Water::default()).ok();
            }
        }
    }

    /// The point that a click adds. One over or under a neighbour would give the curve no direction.
    pub(super) fn to_lay(&self) -> Option<Vec3> {
        let Some(Next::Lay(point)) = self.next else {
            return None;
        };
        let mut ends = self.points.first().into_iter().chain(self.points.last());
        let is_apart = ends.all(|it| it.xz().distance(point.xz()) > 1.1 * Spline::LEAST_SPACING);
        (is_apart && self.points.len() < Body::MOST_POINTS).then_some(point)
    }

    pub(super) fn draw(&self, pen: &mut Pen, color: Color) {
        let stroke = Stroke::new(2.0, color);
        match &self.sketch {
            Some(body) => trace(pen, body, stroke),
            None => pen.path(self.points.iter().copied().chain(self.to_lay()), stroke),
        }
        let level = (self.sketch.as_ref()).filter(|it| it.kind() != Kind::River);
        for (index, &point) in self.points.iter().enumerate() {
            if let Some(body) = level {
                pen.line(point, point.with_y(body.levels()[0]), stroke.faded(0.4));
            }
            pen.dot(point, color, index == 0 && self.next == Some(Next::Close));
        }
        if let Some(point) = self.to_lay() {
            pen.dot(point, color.with_alpha(0.6), false);
        }
    }
}

fn landing(cx: &Context, pointer: &Pointer) -> Option<Vec3> {
    let spot = cx.spot(pointer, |_, object| !object.is_transient())?;
    let object = spot.hit.and_then(|hit| cx.scene().get(hit.object));
    let is_hard = object.is_some_and(|it| it.ground().is_none() && it.wet().is_none());
    let mut point = spot.point + Vec3::Y * LIFT * f32::from(is_hard);
    // Rounding moves a point along one facet's plane, and the ground may bend before it is there.
    if let Some(ground) = object.and_then(|it| it.ground_at(point.xz())) {
        point = ground;
    }
    Some(rounded(point, 0.0))
}

/// A body's curve, and a river's banks.
pub(super) fn trace(pen: &mut Pen, body: &Body, stroke: Stroke) {
    pen.path(beside(body, |_| 0.0), stroke);
    if body.kind() == Kind::River {
        for way in [-1.0, 1.0] {
            let bank = Stroke {
                width: 1.0,
                ..stroke
            };
            pen.path(beside(body, |half_width| half_width * way), bank);
        }
    }
}

/// The points of a line that keeps to the right of a body's curve, by a function of its half-width.
pub(super) fn beside(body: &Body, offset: impl Fn(f32) -> f32) -> impl Iterator<Item = Vec3> {
    let steps = body.spline().into_iter();
    let steps = steps.flat_map(|spline| spline.steps().map(move |step| (spline, step)));
    steps.map(move |(spline, step)| {
        let ([from, to], share) = spline.span_at(step);
        let [from, to] = [from, to].map(|it| body.stations()[it].half_width);
        let half_width = from + (to - from) * share * share * (3.0 - 2.0 * share);
        let frame = spline.frame(step);
        on_surface(body, frame.position) + frame.side * offset(half_width)
    })
}

/// A point of a body's curve, at the height of its water.
pub(super) fn on_surface(body: &Body, point: Vec3) -> Vec3 {
    match body.kind() {
        Kind::River => point,
        _ => point.with_y(body.levels()[0]),
    }
}
