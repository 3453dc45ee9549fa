//! A line plot: its frame, legend and readout.

mod axis;
mod series;

use std::fmt;
use std::ops::RangeInclusive;

use axis::Axis;
pub use series::Series;

use crate::{
    Align, Color, Key, Node, Painter, Plate, Rect, Response, Role, Sense, Style, Theme, Ui, Vec2,
    Widget, vec2,
};

/// The room for one tick's number along each axis.
const TICK_ROOM: Vec2 = vec2(70.0, 24.0);
const PADDING: f32 = 8.0;
const LINE_WIDTH: f32 = 1.5;
/// How many presses of an arrow key cross the plot.
const KEY_STEPS: f32 = 50.0;
/// How many of its own sizes outside the plot a point may be placed.
const FARTHEST: f64 = 1000.0;

/// Lines against two axes, with a readout under the pointer. The arrow keys move the readout too.
///
/// ```
/// # use halcyon::{Plot, Series};
/// # fn describe(ui: &mut halcyon::Ui, cpu: &[f32], gpu: &[f32]) {
/// ui.add(Plot::new("Frame time", &[Series::new("CPU", cpu), Series::new("GPU", gpu)]));
/// # }
/// ```
#[must_use = "show it with `ui.add`"]
pub struct Plot<'a> {
    label: &'a str,
    series: &'a [Series<'a>],
    ranges: [Option<[f64; 2]>; 2],
    style: Style,
}

#[derive(Default)]
struct State {
    line: Vec<Vec2>,
    /// Each series' point at the readout.
    readings: Vec<[f64; 2]>,
    /// How far across the keys have moved the readout.
    keyed: Option<f32>,
    /// The area inside the axes, as last drawn.
    area: Rect,
}

impl<'a> Plot<'a> {
    /// A plot under this title, with ranges that fit its series.
    pub fn new(label: &'a str, series: &'a [Series<'a>]) -> Self {
        Self {
            label,
            series,
            ranges: [None; 2],
            style: Style::new()
                .height(180.0)
                .min_width(200.0)
                .align_self(Align::Stretch),
        }
    }

    /// Fixes the range from left to right.
    pub fn x_range(mut self, range: RangeInclusive<f64>) -> Self {
        self.ranges[0] = Some(range.into_inner().into());
        self
    }

    /// Fixes the range from bottom to top.
    pub fn y_range(mut self, range: RangeInclusive<f64>) -> Self {
        self.ranges[1] = Some(range.into_inner().into());
        self
    }

    /// Sizes and places its box.
    pub fn style(mut self, style: Style) -> Self {
        self.style = style;
        self
    }

    fn axes(&self, size: Vec2) -> [Axis; 2] {
        let [mut across, mut up] = [[f64::INFINITY, f64::NEG_INFINITY]; 2];
        let [left, right] = self.ranges[0].unwrap_or([f64::MIN, f64::MAX]);
        for series in self.series.iter().filter(|_| self.ranges.contains(&None)) {
            series.each(|x, y| {
                if (left..=right).contains(&x) {
                    across = [across[0].min(x), across[1].max(x)];
                    if y.is_finite() {
                        up = [up[0].min(y), up[1].max(y)];
                    }
                }
            });
        }
        let counts = (size - 60.0) / TICK_ROOM;
        let fitted = || Axis::new(up, counts.y).rounded();
        [
            Axis::new(self.ranges[0].unwrap_or(across), counts.x),
            self.ranges[1].map_or_else(fitted, |range| Axis::new(range, counts.y)),
        ]
    }

    fn color(&self, index: usize, theme: &Theme) -> Color {
        let own = self.series[index].color;
        own.unwrap_or(theme.series[index % theme.series.len()])
    }

    fn draw_heading(&self, painter: &mut Painter, row: Rect) {
        let theme = painter.theme();
        let (start, anchor) = (vec2(row.min.x, row.center().y), vec2(0.0, 0.5));
        let mut last = painter.label(self.label, theme.strong, start, anchor, theme.ink);
        for (index, series) in self.series.iter().enumerate() {
            let dot = vec2(last.max.x + 16.0, start.y);
            painter.circle(dot, 3.0, self.color(index, theme));
            last = painter.label(
                series.label,
                theme.small,
                dot + 7.0 * Vec2::X,
                anchor,
                theme.dim,
            );
        }
    }

    fn draw(&self, painter: &mut Painter, axes: [Axis; 2], state: &mut State) {
        let theme = painter.theme();
        let plate = Plate::new(theme.well)
            .radius(theme.radius)
            .border(theme.line);
        painter.plate(painter.rect(), plate);
        let mut room = painter.rect().inset(PADDING);
        self.draw_heading(painter, room.cut_top(theme.strong.size + 2.0));
        room.cut_top(PADDING + 4.0);
        let area = draw_grid(painter, room, axes);
        state.area = area;
        if area.is_empty() {
            return;
        }
        let place = |x, y| place(area, axes, [x, y]);
        painter.clipped(area.expand(LINE_WIDTH), |painter| {
            for (index, series) in self.series.iter().enumerate() {
                series.decimate(place, painter.scale(), &mut state.line);
                painter.polyline(&state.line, LINE_WIDTH, self.color(index, theme));
            }
        });
    }

    fn draw_readout(&self, painter: &mut Painter, readout: &Readout, area: Rect) {
        let (theme, axes) = (painter.theme(), readout.axes);
        let x = place(area, axes, [readout.x, 0.0])
            .x
            .clamp(area.min.x, area.max.x);
        let rule = Rect::new(x, area.min.y, painter.hairline(), area.height());
        painter.fill(rule, 0.0, theme.faint);

        let heading = format_args!("{}", axes[0].figure(readout.x, 2));
        let mut size = painter.measure(heading, theme.small);
        let row = Vec2::Y * (size.y + 2.0);
        for (index, &point) in readout.points.iter().enumerate() {
            let words = painter.measure(format_args!("{}", readout.row(index)), theme.small);
            size = vec2(size.x.max(words.x + 12.0), size.y + row.y);
            let dot = place(area, axes, point);
            if area.expand(1.0).contains(dot) {
                painter.circle(dot, 4.5, theme.well);
                painter.circle(dot, 3.0, self.color(index, theme));
            }
        }
        size += 12.0;
        let fits_right = x + PADDING + size.x <= area.max.x;
        let left = if fits_right {
            x + PADDING
        } else {
            x - PADDING - size.x
        };
        let card = Rect::from_min_size(vec2(left.max(painter.rect().min.x), area.min.y), size);
        painter.plate(card, Plate::popup(theme).shadow(0.0));
        let mut corner = card.min + 6.0;
        painter.label(heading, theme.small, corner, Vec2::ZERO, theme.dim);
        for index in 0..readout.points.len() {
            corner += row;
            let words = format_args!("{}", readout.row(index));
            let rect = painter.label(
                words,
                theme.small,
                corner + 12.0 * Vec2::X,
                Vec2::ZERO,
                theme.ink,
            );
            painter.circle(
                vec2(corner.x + 3.0, rect.center().y),
                3.0,
                self.color(index, theme),
            );
        }
    }
}

impl Widget for Plot<'_> {
    type Response = Response;

    fn show(self, ui: &mut Ui) -> Response {
        let role = Role::Custom("plot");
        let mut node = ui.node(role, self.style.clip(), Sense::CLICK | Sense::FOCUS);
        let response = node.response();
        node.set_label(self.label);
        let axes = self.axes(response.rect.size());
        node.with_state(|node, state: &mut State| {
            let target = state.cursor(node).map(|fraction| axes[0].value(fraction));
            let mut points = std::mem::take(&mut state.readings);
            points.clear();
            let readout = target.and_then(|target| {
                points.extend(self.series.iter().map(|series| series.nearest(target)));
                let places = points
                    .iter()
                    .map(|point| point[0])
                    .filter(|x| x.is_finite());
                let x = places.min_by(|a, b| (a - target).abs().total_cmp(&(b - target).abs()))?;
                Some(Readout {
                    series: self.series,
                    axes,
                    x,
                    points: &points,
                })
            });
            if let Some(readout) = &readout {
                node.set_value(format_args!("{readout}"));
            }
            node.draw(|painter| {
                self.draw(painter, axes, state);
                if let Some(readout) = readout.filter(|_| !state.area.is_empty()) {
                    self.draw_readout(painter, &readout, state.area);
                }
                if response.focus_visible() {
                    painter.focus_ring(painter.rect(), painter.theme().radius);
                }
            });
            state.readings = points;
        });
        response
    }
}

impl State {
    /// How far across the readout is, if the keys or the pointer call for one.
    fn cursor(&mut self, node: &mut Node) -> Option<f32> {
        let response = node.response();
        if !response.has_focus() || node.input().pointer_delta() != Vec2::ZERO {
            self.keyed = None;
        }
        let pointer = node.input().pointer();
        let pointer = pointer.filter(|&point| response.hovered() && self.area.contains(point));
        let pointed = pointer.map(|point| (point.x - self.area.min.x) / self.area.width());
        for (key, steps) in [
            (Key::Left, -1.0),
            (Key::Right, 1.0),
            (Key::Home, -KEY_STEPS),
            (Key::End, KEY_STEPS),
        ] {
            if response.has_focus() && node.shortcut(key) {
                let from = self.keyed.or(pointed).unwrap_or(0.0);
                self.keyed = Some((from + steps / KEY_STEPS).clamp(0.0, 1.0));
            }
        }
        self.keyed.or(pointed)
    }
}

/// Each series' value at one place along the plot.
struct Readout<'a> {
    series: &'a [Series<'a>],
    axes: [Axis; 2],
    x: f64,
    points: &'a [[f64; 2]],
}

impl Readout<'_> {
    fn row(&self, index: usize) -> impl fmt::Display {
        let figure = self.axes[1].figure(self.points[index][1], 2);
        fmt::from_fn(move |formatter| write!(formatter, "{}: {figure}", self.series[index].label))
    }
}

impl fmt::Display for Readout<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "at {}", self.axes[0].figure(self.x, 2))?;
        (0..self.points.len()).try_for_each(|index| write!(formatter, ", {}", self.row(index)))
    }
}

#[inline]
fn place(area: Rect, axes: [Axis; 2], point: [f64; 2]) -> Vec2 {
    let [across, up] =
        [0, 1].map(|axis| axes[axis].fraction(point[axis]).clamp(-FARTHEST, FARTHEST));
    area.min + area.size() * vec2(across as f32, 1.0 - up as f32)
}

/// Draws the ticks' numbers and rules, and returns the area that is left inside them.
fn draw_grid(painter: &mut Painter, mut area: Rect, axes: [Axis; 2]) -> Rect {
    let (theme, hairline) = (painter.theme(), painter.hairline());
    let widths = axes[1]
        .ticks()
        .map(|tick| painter.measure(format_args!("{tick}"), theme.small).x);
    area.cut_left(widths.fold(20.0, f32::max) + 6.0);
    area.cut_bottom(theme.small.size + 6.0);
    area.cut_right(4.0);
    if area.is_empty() {
        return area;
    }
    let rule = theme.well.mix(theme.line, 0.6);
    for tick in axes[1].ticks() {
        let y = place(area, axes, [0.0, tick.value]).y;
        painter.fill(Rect::new(area.min.x, y, area.width(), hairline), 0.0, rule);
        let end = vec2(area.min.x - 6.0, y);
        painter.label(
            format_args!("{tick}"),
            theme.small,
            end,
            vec2(1.0, 0.5),
            theme.dim,
        );
    }
    let mut free = painter.rect().min.x;
    for tick in axes[0].ticks() {
        let x = place(area, axes, [tick.value, 0.0]).x;
        painter.fill(Rect::new(x, area.min.y, hairline, area.height()), 0.0, rule);
        let words = format_args!("{tick}");
        let width = painter.measure(words, theme.small).x;
        let left = (x - width / 2.0).min(painter.rect().max.x - 4.0 - width);
        if left >= free {
            painter.label(
                words,
                theme.small,
                vec2(left, area.max.y + 5.0),
                Vec2::ZERO,
                theme.dim,
            );
            free = left + width + PADDING;
        }
    }
    area
}
