//! The Shortcuts page, and the dialog that listens for a new chord.

use std::fmt;

use dh_engine::{Game, Notice, Preferences};
use halcyon::{
    Button, Chord, Event, IconButton, Justify, Key, Label, Modal, Modifiers, Property, Style, Ui,
    icons,
};

use crate::actions::Action;
use crate::actions::index::{self, Listed};
use crate::shortcuts;

#[derive(Default)]
pub(super) struct Keys {
    rows: Vec<Listed>,
    listening: Option<Listening>,
}

struct Listening {
    action: &'static Action,
    title: String,
    /// Whether the chord joins those that the action has, instead of replacing them.
    adds: bool,
    /// A chord that was pressed but is not free, and why.
    refused: Option<(Chord, String)>,
}

impl Keys {
    /// Lists the actions whose words `wanted` accepts.
    pub(super) fn list(&mut self, preferences: &Preferences, wanted: impl Fn(&str) -> bool) {
        self.rows = index::all();
        self.rows.retain(|Listed { action, menu, name }| {
            let chords = spelled(action, preferences);
            wanted(&format!("{menu} {name} {} {chords}", action.verb))
        });
    }

    pub(super) fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    pub(super) fn is_listening(&self) -> bool {
        self.listening.is_some()
    }

    pub(super) fn stop_listening(&mut self) {
        self.listening = None;
    }

    pub(super) fn show(&mut self, ui: &mut Ui, game: &mut Game) {
        let mut menu = None;
        for listed in &self.rows {
            if menu.replace(listed.menu) != Some(listed.menu) {
                let title = if listed.menu.is_empty() {
                    "Tools and others"
                } else {
                    listed.menu
                };
                ui.scope("menus", |ui| super::heading(ui, title));
            }
            if let Some(adds) = row(ui, listed, game) {
                self.listening = Some(Listening {
                    action: listed.action,
                    title: format!("Shortcut for {}", listed.name),
                    adds,
                    refused: None,
                });
                ui.clear_focus();
            }
        }
    }

    /// Shows the dialog, while a chord is wanted.
    pub(super) fn listen(&mut self, ui: &mut Ui, game: &mut Game) {
        let Some(listening) = &mut self.listening else {
            return;
        };
        let title = std::mem::take(&mut listening.title);
        let dialog = Modal::new(title.as_str());
        let dialog = dialog.show(ui, |ui| listening.show(ui, &mut game.preferences));
        listening.title = title;
        if dialog.inner || dialog.dismissed {
            self.listening = None;
            ui.request_frame();
        }
    }
}

impl Listening {
    /// Returns whether it is over.
    fn show(&mut self, ui: &mut Ui, preferences: &mut Preferences) -> bool {
        let mut chosen = None;
        if let Some(chord) = take_chord(ui) {
            match shortcuts::conflict(self.action, chord, preferences) {
                Some(reason) => self.refused = Some((chord, reason)),
                None => chosen = Some(chord),
            }
        }
        ui.add(Label::new("Press the keys together. Escape cancels.").dim());
        let reason = self.refused.as_ref().map_or("", |(_, reason)| reason);
        let (warning, height) = (ui.theme().warning, ui.theme().row_height);
        ui.add(
            Label::new(reason)
                .color(warning)
                .wrap()
                .style(Style::new().min_height(height)),
        );
        let taken = self.refused.as_ref().map(|(chord, _)| *chord);
        let taken = taken.filter(|chord| !shortcuts::is_reserved(*chord));
        let mut cancelled = false;
        ui.container(Style::row().gap(6.0).justify(Justify::End), |ui| {
            let reassign = Button::new("Reassign").primary().enabled(taken.is_some());
            if ui.add(reassign).clicked() || ui.shortcut(Key::Enter) {
                chosen = taken;
            }
            cancelled = ui.button("Cancel").clicked();
        });
        if let Some(chord) = chosen {
            if !self.adds {
                shortcuts::assign(self.action, &[], preferences);
            }
            shortcuts::add(self.action, chord, preferences);
        }
        cancelled || chosen.is_some()
    }
}

/// Takes the chord that was pressed in this frame. Escape and Enter alone answer the dialog.
fn take_chord(ui: &mut Ui) -> Option<Chord> {
    let chord = ui
        .input()
        .events()
        .iter()
        .find_map(|(event, modifiers)| match *event {
            Event::Key {
                key,
                pressed: true,
                repeat: false,
            } if key.modifier().is_none() => Some(Chord {
                key,
                modifiers: *modifiers,
            }),
            _ => None,
        })?;
    let answers =
        chord.modifiers == Modifiers::NONE && matches!(chord.key, Key::Escape | Key::Enter);
    (!answers && ui.take_key(chord)).then_some(chord)
}

/// Returns whether a chord is wanted, and if so whether as a further one.
fn row(ui: &mut Ui, listed: &Listed, game: &mut Game) -> Option<bool> {
    let Listed { action, name, .. } = listed;
    let preferences = &mut game.preferences;
    let changed = !action
        .chords(preferences)
        .eq(action.shortcuts.iter().copied());
    let (is_bound, is_free) = (
        action.chord(preferences).is_some(),
        !shortcuts::is_fixed(action),
    );
    let property = Property::new(name.as_str())
        .tooltip(action.help)
        .marked(changed);
    let property = property.name_width(super::row::name_width(ui));
    let (mut wanted, mut robbed) = (None, None);
    property.show(ui.keyed(action.verb), |ui, _| {
        let tool = |ui: &mut Ui, icon, word: &str, enabled: bool| {
            let label = format_args!("{word} shortcut for {name}");
            let button = ui
                .keyed(word)
                .add(IconButton::new(icon, label).enabled(enabled && is_free));
            button
                .tooltip(
                    ui,
                    if is_free {
                        word
                    } else {
                        "This key is the game's"
                    },
                )
                .clicked()
        };
        let ink = if is_bound {
            ui.theme().ink
        } else {
            ui.theme().faint
        };
        let rest = Style::new().grow(1.0).min_width(0.0);
        ui.add(
            Label::new(format_args!("{}", spelled(action, preferences)))
                .color(ink)
                .style(rest),
        );
        if tool(ui, icons::PENCIL_SIMPLE, "Change", true) {
            wanted = Some(false);
        }
        if tool(ui, icons::PLUS, "Add", is_bound) {
            wanted = Some(true);
        }
        if tool(ui, icons::X, "Clear", is_bound) {
            shortcuts::assign(action, &[], preferences);
        }
        if tool(ui, icons::ARROW_COUNTER_CLOCKWISE, "Reset", changed) {
            let mut own = action.shortcuts.iter();
            robbed = own.find_map(|chord| {
                let holder = shortcuts::holder(*chord, preferences);
                Some((*chord, holder.filter(|holder| holder.verb != action.verb)?))
            });
            shortcuts::assign(action, action.shortcuts, preferences);
        }
    });
    if let Some((chord, holder)) = robbed {
        game.notify(
            Notice::Warning,
            format!("{} no longer has {chord}", holder.label),
        );
    }
    wanted
}

/// `W, 1`, or `None`.
fn spelled(action: &Action, preferences: &Preferences) -> impl fmt::Display {
    fmt::from_fn(move |out| {
        let mut chords = action.chords(preferences);
        match chords.next() {
            Some(first) => write!(out, "{first}")?,
            None => out.write_str("None")?,
        }
        chords.try_for_each(|chord| write!(out, ",  {chord}"))
    })
}
