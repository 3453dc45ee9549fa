//! The console's prompt: its line, the keys that recall and complete one, and the candidates.

use std::path::Path;

use halcyon::{
    Color, Id, Key, Label, Layer, Plate, PointerButton, Rect, Role, Sense, Side, Style, TextField,
    Ui, icons,
};

use super::completion::{Completion, Vocabulary};
use super::history::History;

const CANDIDATES_SHOWN: usize = 8;
const WIDEST_POPUP: f32 = 720.0;
/// The hints line up after the longest word, unless that has more characters than this.
const WIDEST_COLUMN: usize = 48;
/// A monospaced character's width, in ems.
const MONO_ADVANCE: f32 = 0.6;

#[derive(Default)]
pub(super) struct Prompt {
    text: String,
    history: History,
    completion: Completion,
    /// The candidate that Tab has stepped to.
    stepped: Option<usize>,
    pub(crate) wants_focus: bool,
    /// Whether the text came from elsewhere, and has no candidates yet.
    prefilled: bool,
    /// The last frame in which it had the caret.
    focused_in: Option<u64>,
    /// Whether a flight has the keyboard, and will give it back.
    lent: bool,
    popup_has_pointer: bool,
}

pub(super) fn id() -> Id {
    Id::new("console prompt")
}

impl Prompt {
    pub(super) fn new(folder: Option<&Path>) -> Self {
        Self {
            history: History::open(folder),
            ..Self::default()
        }
    }

    pub(super) fn prefill(&mut self, text: &str) {
        text.clone_into(&mut self.text);
        self.history.leave();
        self.wants_focus = true;
        self.prefilled = true;
    }

    /// Returns the line that Enter sent.
    pub(super) fn show(&mut self, ui: &mut Ui, vocabulary: &Vocabulary) -> Option<String> {
        self.follow_flight(ui);
        if std::mem::take(&mut self.prefilled) {
            self.suggest(vocabulary);
        }
        if ui.focused() == Some(id()) && !ui.input().is_composing() {
            self.keys(ui, vocabulary);
        }
        let field = TextField::bound(&mut self.text)
            .label("Console prompt")
            .placeholder("Type a command, or help")
            .icon(icons::CARET_RIGHT)
            .mono()
            .keep_focus()
            .keep_tab()
            .focus(std::mem::take(&mut self.wants_focus));
        let strip = Style::column().padding((6.0, 4.0));
        let field = ui.container(strip, |ui| ui.identified(id()).add(field));
        if field.has_focus() {
            self.focused_in = Some(ui.frame_number());
        }
        if field.submitted().is_some() {
            return self.submit();
        }
        if field.changed().is_some() {
            self.history.leave();
            self.suggest(vocabulary);
        }
        self.completion.advance(vocabulary.scene);
        if self.completion.is_searching() {
            ui.request_frame();
        }
        // A press takes the caret a frame before it lands on a candidate.
        if field.has_focus() || self.popup_has_pointer {
            self.popup(ui, field.rect, vocabulary);
        }
        None
    }

    fn submit(&mut self) -> Option<String> {
        let line = std::mem::take(&mut self.text).trim().to_owned();
        self.stop_suggesting();
        (!line.is_empty()).then(|| {
            self.history.add(&line);
            line
        })
    }

    fn follow_flight(&mut self, ui: &mut Ui) {
        let (input, now) = (ui.input(), ui.frame_number());
        // The press waits a frame, in which the field gives up the caret.
        let had_caret = self.focused_in.is_some_and(|frame| now <= frame + 2);
        self.lent |= had_caret && input.button_pressed(PointerButton::Secondary);
        if self.lent && !input.button_down(PointerButton::Secondary) {
            self.lent = false;
            self.wants_focus = ui.keys_reach_here();
        }
    }

    fn keys(&mut self, ui: &mut Ui, vocabulary: &Vocabulary) {
        if ui.take_key(Key::Up) {
            self.history.earlier(&mut self.text);
            self.stop_suggesting();
        }
        if ui.take_key(Key::Down) {
            self.history.later(&mut self.text);
            self.stop_suggesting();
        }
        if ui.take_key(Key::Tab) {
            self.complete(vocabulary);
        }
        if !self.text.is_empty() && ui.take_key(Key::Escape) {
            self.text.clear();
            self.history.leave();
            self.stop_suggesting();
        }
    }

    /// Goes as far as is certain, and from there steps through the candidates.
    fn complete(&mut self, vocabulary: &Vocabulary) {
        if self.stepped.is_none() {
            self.suggest(vocabulary);
        }
        // Only the whole scene can say what is certain.
        while self.completion.is_searching() {
            self.completion.advance(vocabulary.scene);
        }
        let count = self.completion.candidates.len();
        let agreed = self.completion.agreed().filter(|_| self.stepped.is_none());
        if self.completion.is_certain() {
            self.accept(0, vocabulary);
        } else if let Some(agreed) = agreed {
            self.text = agreed;
            self.suggest(vocabulary);
        } else if count > 0 {
            let next = self.stepped.map_or(0, |index| (index + 1) % count);
            self.text = self.completion.line_with(next);
            self.stepped = Some(next);
        }
    }

    fn accept(&mut self, index: usize, vocabulary: &Vocabulary) {
        self.text = self.completion.line_with(index) + " ";
        self.suggest(vocabulary);
    }

    fn suggest(&mut self, vocabulary: &Vocabulary) {
        self.completion = Completion::of(&self.text, vocabulary);
        self.stepped = None;
    }

    fn stop_suggesting(&mut self) {
        self.completion = Completion::default();
        self.stepped = None;
    }

    fn popup(&mut self, ui: &mut Ui, field: Rect, vocabulary: &Vocabulary) {
        self.popup_has_pointer = false;
        if self.completion.candidates.is_empty() && self.completion.verb.is_none() {
            return;
        }
        let style = Style::column()
            .width(field.width().min(WIDEST_POPUP))
            .padding(4.0)
            .clip()
            .beside(field, Side::Above);
        let mut popup = ui.layer_node(Layer::Popup, Role::List, style, Sense::BLOCK);
        let plate = Plate::popup(popup.theme());
        popup.plate(plate);
        popup.set_label("Completions");
        self.popup_has_pointer = popup.response().contains_pointer();
        if let Some(index) = self.candidates(&mut popup) {
            self.accept(index, vocabulary);
            self.wants_focus = true;
        }
    }

    /// Returns the one that was clicked.
    fn candidates(&self, ui: &mut Ui) -> Option<usize> {
        let all = &self.completion.candidates;
        let first = (self.stepped).map_or(0, |it| (it + 1).saturating_sub(CANDIDATES_SHOWN));
        let shown = all.iter().enumerate().skip(first).take(CANDIDATES_SHOWN);
        let lengths = shown.clone().map(|(_, it)| it.word.chars().count());
        let widest = lengths.max().unwrap_or(0).min(WIDEST_COLUMN) as f32;
        let column = Style::new().min_width(widest * ui.theme().mono.size * MONO_ADVANCE);
        let mut clicked = None;
        for (index, candidate) in shown {
            let mut row = ui.node(Role::ListItem, row_style(), Sense::CLICK);
            let response = row.response();
            let theme = row.theme();
            let fill = match (self.stepped == Some(index), response.hovered()) {
                (true, _) => theme.selection,
                (false, true) => theme.hover,
                (false, false) => Color::TRANSPARENT,
            };
            let plate = Plate::new(fill).radius(theme.radius);
            row.plate(plate);
            row.add(Label::new(candidate.word.as_str()).mono().style(column));
            hint(&mut row, &candidate.hint);
            clicked = clicked.or(response.clicked().then_some(index));
        }
        if let more @ 1.. = all.len().saturating_sub(first + CANDIDATES_SHOWN) {
            ui.container(row_style(), |ui| {
                let faint = ui.theme().faint;
                ui.add(Label::new(format_args!("{more} more; Tab steps on")).color(faint));
            });
        }
        if let Some(verb) = self.completion.verb {
            if !all.is_empty() {
                ui.separator();
            }
            ui.container(row_style(), |ui| {
                let accent = ui.theme().accent;
                let usage = format_args!("{} {}", verb.name, verb.usage);
                ui.add(Label::new(usage).mono().color(accent));
                hint(ui, verb.help);
            });
        }
        clicked
    }
}

fn row_style() -> Style {
    Style::row().height(20.0).padding((8.0, 0.0)).gap(12.0)
}

fn hint(ui: &mut Ui, text: &str) {
    ui.add(
        Label::new(text)
            .dim()
            .style(Style::new().width(0.0).grow(1.0)),
    );
}
