//! Notices that show for a few seconds at the foot of the window.

use crate::{
    Align, Edges, Id, Justify, Layer, Painter, Plate, Rect, Role, Sense, Style, Text, Ui, icons,
    vec2,
};

/// When more arrive, the oldest go early.
const MOST_AT_ONCE: usize = 4;

/// A passing notice. It lets the pointer through, and stays while the pointer is on it.
#[derive(Clone, Debug)]
#[must_use = "raise it with `ui.toast`"]
pub struct Toast {
    kind: Kind,
    text: String,
    seconds: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Info,
    Success,
    Warning,
    Error,
}

#[derive(Default)]
struct Toasts {
    shown: Vec<Shown>,
    raised: u64,
    area: Option<Rect>,
}

struct Shown {
    toast: Toast,
    serial: u64,
    /// Set by the first frame that shows it with the pointer elsewhere.
    until: Option<f64>,
}

impl Toast {
    /// Something worth knowing.
    pub fn info(text: impl Text) -> Self {
        Self::new(Kind::Info, text, 4.0)
    }

    /// Something was done.
    pub fn success(text: impl Text) -> Self {
        Self::new(Kind::Success, text, 4.0)
    }

    /// Something was refused, or done only in part.
    pub fn warning(text: impl Text) -> Self {
        Self::new(Kind::Warning, text, 6.0)
    }

    /// Something failed.
    pub fn error(text: impl Text) -> Self {
        Self::new(Kind::Error, text, 8.0)
    }

    /// Sets how long it stays.
    pub fn seconds(mut self, seconds: f64) -> Self {
        self.seconds = seconds;
        self
    }

    fn replaces(&self, other: &Self) -> bool {
        let [ours, theirs] =
            [self, other].map(|it| it.text.chars().filter(|it| !it.is_ascii_digit()));
        self.text == other.text
            || (self.kind, other.kind) == (Kind::Info, Kind::Info) && ours.eq(theirs)
    }

    fn new(kind: Kind, words: impl Text, seconds: f64) -> Self {
        let mut text = String::new();
        words.write(&mut text);
        Self {
            kind,
            text,
            seconds,
        }
    }
}

impl Ui {
    /// Raises a toast. One with the same words as another takes its place, and so does an
    /// [`info`](Toast::info) that differs from another only in its digits.
    pub fn toast(&mut self, toast: Toast) {
        let toasts = self.memory::<Toasts>(key());
        toasts.shown.retain(|shown| !toast.replaces(&shown.toast));
        if toasts.shown.len() == MOST_AT_ONCE {
            toasts.shown.remove(0);
        }
        toasts.raised += 1;
        toasts.shown.push(Shown {
            toast,
            serial: toasts.raised,
            until: None,
        });
    }

    /// Shows this frame's toasts at the foot of `area` instead of the window's.
    pub fn set_toast_area(&mut self, area: Rect) {
        self.memory::<Toasts>(key()).area = Some(area);
    }
}

fn key() -> Id {
    Id::new("toasts")
}

pub(super) fn show_toasts(ui: &mut Ui) {
    let (now, window) = (ui.time(), ui.window_rect());
    let toasts = ui.memory::<Toasts>(key());
    let area = toasts.area.take().unwrap_or(window);
    toasts
        .shown
        .retain(|shown| shown.until.is_none_or(|until| until > now));
    if toasts.shown.is_empty() {
        return;
    }
    let mut list = std::mem::take(&mut toasts.shown);
    let style = Style::column()
        .at(area)
        .padding(16.0)
        .gap(6.0)
        .align(Align::Center)
        .justify(Justify::End);
    ui.identified(key()).layer(Layer::Toast, style, |ui| {
        for shown in &mut list {
            if show_one(ui.keyed(shown.serial), &shown.toast) {
                shown.until = None;
            } else {
                let until = *shown.until.get_or_insert(now + shown.toast.seconds);
                ui.request_frame_after(until - now);
            }
        }
    });
    ui.memory::<Toasts>(key()).shown = list;
}

/// Says whether the pointer is on it.
fn show_one(ui: &mut Ui, toast: &Toast) -> bool {
    let font = ui.theme().body;
    let style = Style::new()
        .max_width(560.0)
        .padding(Edges::new(34.0, 8.0, 14.0, 8.0));
    let mut node = ui.node(Role::Status, style, Sense::NONE);
    node.wrapped_text(&toast.text, font);
    node.paint(toast.kind, paint);
    node.response().contains_pointer()
}

fn paint(painter: &mut Painter, kind: &Kind) {
    let (theme, rect) = (painter.theme(), painter.rect());
    let (icon, color) = match kind {
        Kind::Info => (icons::INFO, theme.dim),
        Kind::Success => (icons::CHECK, theme.accent),
        Kind::Warning => (icons::WARNING, theme.warning),
        Kind::Error => (icons::WARNING_OCTAGON, theme.danger),
    };
    painter.plate(rect, Plate::popup(theme));
    painter.icon(icon, rect.min + vec2(19.0, 16.0), theme.icon_size, color);
    painter.text(0, painter.content(), Align::Start, theme.ink);
}
