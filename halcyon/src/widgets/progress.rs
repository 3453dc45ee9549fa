//! A bar that shows how much is done, and the card that reports on a long job.

use crate::{Button, Key, Label, Plate, Rect, Response, Role, Sense, Style, Text, Ui, vec2};

const THICKNESS: f32 = 4.0;
const SWEEP_SECONDS: f64 = 1.4;
/// The share of the track that a sweep lights.
const SWEEP_LENGTH: f32 = 0.3;
const SWEEP_FRAME_SECONDS: f64 = 1.0 / 60.0;

/// A card for a long job: what it is, the stage that it is at, a bar, and a way to cancel.
///
/// From the press on Cancel until the card is no longer shown, it reads "Cancelling…" over a
/// sweep, since a bar that stands still while the job winds down looks like a hang.
#[must_use = "show it with `show`"]
pub struct ProgressCard<T, S> {
    title: T,
    stage: S,
    fraction: Option<f32>,
    cancellable: bool,
    escape_cancels: bool,
    style: Style,
}

#[derive(Default)]
struct Cancelling(bool);

impl<T: Text, S: Text> ProgressCard<T, S> {
    /// A card whose bar sweeps, for a job of unknown length.
    pub fn new(title: T, stage: S) -> Self {
        Self {
            title,
            stage,
            fraction: None,
            cancellable: true,
            escape_cancels: false,
            style: Style::column().width(320.0),
        }
    }

    /// Fills the bar to a fraction from 0 to 1. With `None`, it sweeps.
    pub fn fraction(mut self, fraction: impl Into<Option<f32>>) -> Self {
        self.fraction = fraction.into();
        self
    }

    /// With `false`, it has no Cancel button.
    pub fn cancellable(mut self, cancellable: bool) -> Self {
        self.cancellable = cancellable;
        self
    }

    /// Makes Escape press Cancel.
    pub fn escape_cancels(mut self) -> Self {
        self.escape_cancels = true;
        self
    }

    /// Sizes and places it, from [`Style::column`].
    pub fn style(mut self, style: Style) -> Self {
        self.style = style;
        self
    }

    /// Shows the card. Returns `true` in the one frame in which the user cancels.
    #[track_caller]
    pub fn show(self, ui: &mut Ui) -> bool {
        self.show_with_buttons(ui, |_| ())
    }

    /// As [`ProgressCard::show`], with `buttons` before Cancel.
    #[track_caller]
    pub fn show_with_buttons(self, ui: &mut Ui, buttons: impl FnOnce(&mut Ui)) -> bool {
        self.describe(ui, None::<fn(&mut Ui)>, buttons)
    }

    /// As [`ProgressCard::show_with_buttons`], with `heading` drawn in place of the title.
    #[track_caller]
    pub fn show_with(
        self,
        ui: &mut Ui,
        heading: impl FnOnce(&mut Ui),
        buttons: impl FnOnce(&mut Ui),
    ) -> bool {
        self.describe(ui, Some(heading), buttons)
    }

    #[track_caller]
    fn describe(
        self,
        ui: &mut Ui,
        heading: Option<impl FnOnce(&mut Ui)>,
        buttons: impl FnOnce(&mut Ui),
    ) -> bool {
        let (plate, bright) = (Plate::popup(ui.theme()), ui.theme().bright);
        let mut card = ui.node(
            Role::Status,
            self.style.padding(12.0).gap(4.0),
            Sense::BLOCK,
        );
        card.plate(plate);
        card.set_label(&self.title);
        let cancelling = card.state::<Cancelling>().0;
        let fraction = self.fraction.filter(|_| !cancelling);
        let stage: &dyn Text = if cancelling {
            &"Cancelling…"
        } else {
            &self.stage
        };
        card.set_value(stage);
        let line = Style::new().grow(1.0);
        card.row(|ui| {
            if let Some(heading) = heading {
                ui.container(Style::row().grow(1.0), heading);
            } else {
                ui.add(Label::new(&self.title).bold().color(bright).style(line));
            }
            if let Some(fraction) = fraction {
                ui.add(Label::new(format_args!("{}%", percent(fraction))).dim());
            }
        });
        card.progress(fraction);
        let cancels = card.row(|ui| {
            ui.add(Label::new(stage).dim().style(line));
            buttons(ui);
            self.cancellable
                && (ui.add(Button::new("Cancel").enabled(!cancelling)).clicked()
                    || self.escape_cancels && !cancelling && ui.shortcut(Key::Escape))
        });
        card.state::<Cancelling>().0 |= cancels;
        cancels
    }
}

fn percent(fraction: f32) -> u32 {
    ((fraction * 100.0) as u32).min(100)
}

impl Ui {
    /// Shows a bar across the width there is, filled to a fraction from 0 to 1. With `None`, it sweeps.
    #[track_caller]
    pub fn progress(&mut self, fraction: impl Into<Option<f32>>) -> Response {
        let style = Style::new().height(THICKNESS * 3.0).min_width(48.0);
        let style = style.grow(f32::from(self.is_in_row()));
        let mut node = self.node(Role::ProgressBar, style, Sense::NONE);
        node.set_label("Progress");
        let lit = if let Some(fraction) = fraction.into() {
            node.set_value(format_args!("{}%", percent(fraction)));
            (0.0, fraction.max(0.0))
        } else {
            node.request_frame_after(SWEEP_FRAME_SECONDS);
            let head = (node.time() / SWEEP_SECONDS).fract() as f32 * (1.0 + SWEEP_LENGTH);
            (head - SWEEP_LENGTH, head)
        };
        node.paint(lit, |painter, &(from, to)| {
            let (theme, rect) = (painter.theme(), painter.rect());
            let track = rect.align(vec2(0.0, 0.5), vec2(rect.width(), THICKNESS));
            painter.fill(track, THICKNESS, theme.control_hover);
            let (from, to) = (from.max(0.0) * rect.width(), to.min(1.0) * rect.width());
            painter.fill(
                Rect::new(from, track.min.y, to - from, THICKNESS),
                THICKNESS,
                theme.accent,
            );
        });
        node.response()
    }
}
