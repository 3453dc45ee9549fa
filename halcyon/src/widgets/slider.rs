//! A number chosen along a track.

use std::ops::RangeInclusive;

use super::edit::{Drag, take_arrow};
use super::tooltip::show_readout;
use crate::{
    EditResponse, Key, Number, Painter, Rect, Role, ScalarCell, Sense, Style, Ui, Widget, vec2,
};

const KNOB_RADIUS: f32 = 5.0;
/// The room at each end of the track, into which the knob and its ring reach.
const END: f32 = 7.0;
const THICKNESS: f32 = 3.0;
const NATURAL_WIDTH: f32 = 120.0;
const FIELD_WIDTH: f32 = 48.0;

/// A number chosen along a track, which shows under the pointer what a click there would give.
///
/// Arrows step it, ten times as far with Shift. Home and End go to the ends, and Escape cancels a
/// drag.
///
/// ```
/// # fn panel(ui: &mut halcyon::Ui, roughness: &mut f64) {
/// let slider = halcyon::Slider::new("Roughness", *roughness, 0.0..=1.0);
/// if let Some(value) = ui.add(slider.ghost(0.5).with_field()).changed() {
///     *roughness = value;
/// }
/// # }
/// ```
#[must_use = "show it with `ui.add`"]
pub struct Slider<'a> {
    label: &'a str,
    value: f64,
    ends: (f64, f64),
    decimals: u8,
    step: Option<f64>,
    ghost: Option<f64>,
    logarithmic: bool,
    readout: bool,
    field: bool,
    style: Option<Style>,
}

#[derive(PartialEq)]
struct Look {
    fraction: f32,
    ghost: Option<f32>,
    enabled: bool,
    hot: bool,
    ring: bool,
}

impl<'a> Slider<'a> {
    /// A slider that gives two decimals. `label` names it for screen readers and tests.
    pub fn new(label: &'a str, value: impl Into<f64>, range: RangeInclusive<f64>) -> Self {
        Self {
            label,
            value: value.into(),
            ends: range.into_inner(),
            decimals: 2,
            step: None,
            ghost: None,
            logarithmic: false,
            readout: true,
            field: false,
            style: None,
        }
    }

    /// Sets the decimals that it shows and gives.
    pub fn decimals(mut self, decimals: u8) -> Self {
        self.decimals = decimals;
        self
    }

    /// Stops only at whole steps from the start of the range, and at its end.
    pub fn step(mut self, step: f64) -> Self {
        self.step = (step > 0.0 && step.is_finite()).then_some(step);
        self
    }

    /// Stands a tick at a default or inherited value.
    pub fn ghost(mut self, value: impl Into<Option<f64>>) -> Self {
        self.ghost = value.into();
        self
    }

    /// Gives equal lengths of track to equal ratios, if the whole range is above zero.
    pub fn logarithmic(mut self) -> Self {
        self.logarithmic = self.ends.0 > 0.0 && self.ends.1 > 0.0;
        self
    }

    /// Shows no number under the pointer, for a value that nobody reads as one.
    pub fn without_readout(mut self) -> Self {
        self.readout = false;
        self
    }

    /// Adds a box to type the number in. In a short row the track gives way, never the box.
    pub fn with_field(mut self) -> Self {
        self.field = true;
        self
    }

    /// Sizes and places it, from [`Style::row`]. By default it takes the width there is.
    pub fn style(mut self, style: Style) -> Self {
        self.style = Some(style);
        self
    }

    fn bounds(&self) -> RangeInclusive<f64> {
        self.ends.0.min(self.ends.1)..=self.ends.0.max(self.ends.1)
    }

    fn fraction_of(&self, value: f64) -> f64 {
        let (start, end) = self.ends;
        let fraction = match self.logarithmic {
            true => (value / start).ln() / (end / start).ln(),
            false => (value - start) / (end - start),
        };
        if fraction > 0.0 {
            fraction.min(1.0)
        } else {
            0.0
        }
    }

    fn value_at(&self, fraction: f64) -> f64 {
        let (start, end) = self.ends;
        let value = match fraction {
            ..=0.0 => start,
            1.0.. => end,
            _ if self.logarithmic => self.snap(start * (end / start).powf(fraction)),
            _ => self.snap(start + (end - start) * fraction),
        };
        if value.is_finite() { value } else { self.value }
    }

    fn snap(&self, value: f64) -> f64 {
        let (start, bounds) = (self.ends.0, self.bounds());
        let stepped = |step: f64| start + ((value - start) / step).round() * step;
        let rounded = Number::new(self.step.map_or(value, stepped), self.decimals).rounded();
        rounded.max(*bounds.start()).min(*bounds.end())
    }

    fn take_key(&self, ui: &mut Ui) -> Option<f64> {
        for (key, fraction) in [(Key::Home, 0.0), (Key::End, 1.0)] {
            if ui.shortcut(key) {
                return Some(self.value_at(fraction));
            }
        }
        let steps = f64::from(take_arrow(ui)?.element_sum());
        let along = self.value_at(self.fraction_of(self.value) + steps / 100.0);
        if self.step.is_none() && along != self.value {
            return Some(along);
        }
        // A hundredth of the track may be less than the last decimal.
        let step = self.step.unwrap_or(0.1_f64.powi(self.decimals.into()));
        Some(self.snap(self.value + steps * step.copysign(self.ends.1 - self.ends.0)))
    }

    #[track_caller]
    fn show_track(&self, ui: &mut Ui, style: Style) -> EditResponse<f64> {
        let mut node = ui.node(Role::Slider, style, Sense::DRAG | Sense::FOCUS);
        node.set_content_size(vec2(NATURAL_WIDTH, node.theme().control_height));
        node.set_label(self.label);
        let response = node.response();
        let track = response.rect.inset((END, 0.0));
        let under = |x: f32| self.value_at(((x - track.min.x) / track.width().max(1.0)).into());
        let mut edit = node.with_state(|node, drag: &mut Drag<f64>| {
            drag.follow(node, response, self.value, |pointer| under(pointer.x))
        });
        if response.has_focus()
            && !response.held()
            && let Some(value) = self.take_key(&mut node).filter(|&to| to != self.value)
        {
            edit.set(value);
        }
        let step = self
            .step
            .unwrap_or((self.ends.1 - self.ends.0).abs() / 100.0);
        if let Some(value) = node.offer_number(self.value, self.bounds(), step) {
            edit.set(self.snap(value));
        }
        let value = edit.changed().unwrap_or(self.value);
        node.set_value(Number::new(value, self.decimals));

        let resting = node
            .input()
            .pointer()
            .filter(|_| response.hovered() && !response.held());
        edit.offered = resting.map(|pointer| under(pointer.x));
        let hot = response.hovered() || response.held();
        if let Some(pointer) = node.input().pointer().filter(|_| hot && self.readout) {
            let x = pointer.x.min(track.max.x).max(track.min.x);
            let number = Number::new(under(x), self.decimals);
            show_readout(
                &mut node,
                vec2(x, pointer.y.min(track.max.y).max(track.min.y)),
                number,
            );
        }
        let look = Look {
            fraction: self.fraction_of(value) as f32,
            ghost: self.ghost.map(|ghost| self.fraction_of(ghost) as f32),
            enabled: response.enabled(),
            hot,
            ring: response.focus_visible(),
        };
        node.paint(look, paint);
        edit
    }
}

impl Widget for Slider<'_> {
    type Response = EditResponse<f64>;

    fn show(self, ui: &mut Ui) -> EditResponse<f64> {
        let wide = Style::row().grow(f32::from(ui.is_in_row()));
        let style = self.style.unwrap_or(wide);
        if !self.field {
            return self.show_track(ui, style);
        }
        ui.container(style.gap(4.0), |ui| {
            let mut edit = self.show_track(ui, Style::new().grow(1.0));
            let cell = ScalarCell::new(edit.changed().unwrap_or(self.value))
                .label(self.label)
                .decimals(self.decimals)
                .range(self.bounds())
                .style(Style::new().width(FIELD_WIDTH));
            edit.adopt(ui.add(cell), |value: f64| value);
            edit
        })
    }
}

fn paint(painter: &mut Painter, look: &Look) {
    let (theme, rect) = (painter.theme(), painter.rect().inset((END, 0.0)));
    let mut track = rect.align(vec2(0.0, 0.5), vec2(rect.width(), THICKNESS));
    let point = |fraction: f32| vec2(rect.min.x + rect.width() * fraction, rect.center().y);
    let (fill, knob) = match (look.enabled, look.hot) {
        (false, _) => (theme.faint, theme.faint),
        (true, false) => (theme.dim, theme.ink),
        (true, true) => (theme.accent, theme.bright),
    };
    painter.fill(track, THICKNESS, theme.control_hover);
    painter.fill(
        track.cut_left(rect.width() * look.fraction),
        THICKNESS,
        fill,
    );
    if let Some(ghost) = look.ghost {
        painter.fill(
            Rect::from_center_size(point(ghost), vec2(2.0, 10.0)),
            1.0,
            theme.faint,
        );
    }
    let center = point(look.fraction);
    painter.circle(center, KNOB_RADIUS + f32::from(look.hot), knob);
    if look.ring {
        painter.focus_ring(
            Rect::from_min_max(center, center).expand(END + 1.0),
            END + 1.0,
        );
    }
}

impl Ui {
    /// A [`Slider`] that edits `value` in place.
    #[track_caller]
    pub fn slider(
        &mut self,
        label: &str,
        value: &mut f32,
        range: RangeInclusive<f64>,
    ) -> EditResponse<f64> {
        let edit = self.add(Slider::new(label, Number::new(*value, 6).rounded(), range));
        *value = edit.changed().map_or(*value, |changed| changed as f32);
        edit
    }
}
