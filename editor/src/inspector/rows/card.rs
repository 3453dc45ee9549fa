//! The one card: a heading with its switch and menu, parts that fold, and buttons at its foot.

use dh_content::{Property, Value};
use halcyon::{Button, Checkbox, Edges, Icon, IconButton, MenuItem, Role, Sense, Style, Ui, icons};

use super::{Fold, Sheet, look, notes};
use crate::actions::{Action, Obstacle};

/// A card's heading, and what its menu acts on.
#[derive(Clone, Copy)]
pub(crate) struct Card<'a> {
    /// What its fold is remembered by, and its copies are marked with. It has no spaces.
    pub key: &'a str,
    pub title: &'a str,
    pub icon: Icon,
    /// What Copy, Paste, Save and Revert act on. With none, it has no menu.
    pub properties: &'a [Property],
    /// The switch on its heading.
    pub switch: Option<&'a Property>,
    /// Whether it has a body to fold.
    pub folds: bool,
    pub fold: Fold,
    /// Whether its rows wear marks of their own.
    pub rows_are_marked: bool,
    /// Why none of its rows can be used.
    pub refusal: Option<&'a str>,
}

impl<'a> Card<'a> {
    pub(crate) fn new(
        key: &'a str,
        title: &'a str,
        icon: Icon,
        properties: &'a [Property],
    ) -> Self {
        Self {
            key,
            title,
            icon,
            properties,
            switch: None,
            folds: true,
            fold: Fold::StartsOpen,
            rows_are_marked: true,
            refusal: None,
        }
    }
}

impl Sheet<'_> {
    pub(crate) fn card(&mut self, ui: &mut Ui, card: Card, body: impl FnOnce(&mut Ui, &mut Self)) {
        let revealed = (self.rows.revealing.take_if(|key| **key == *card.key)).is_some();
        let was_open = card.fold.is_open(&self.game.preferences, card.key);
        // A card that shows no rows answers for them.
        let hidden = if was_open && card.folds && card.rows_are_marked {
            &[]
        } else {
            card.properties
        };
        let marked = (hidden.iter().chain(card.switch)).any(|it| self.summary(it).pending);
        let persists = hidden.iter().any(|it| self.summary(it).persisted);
        self.take_paste(ui, &card);
        let frame = halcyon::Card::new(card.title)
            .icon(card.icon)
            .of_properties();
        let frame = frame
            .open(was_open || revealed)
            .folds(card.folds)
            .muted(card.refusal.is_some());
        let sheet = std::cell::RefCell::new(&mut *self);
        let shown = frame.marked(marked).focus(revealed).show_with_heading(
            ui.keyed(card.key),
            |ui| {
                if persists {
                    override_mark(ui, card.title);
                }
                sheet.borrow_mut().heading(ui, &card);
            },
            |ui| {
                let sheet = &mut sheet.borrow_mut();
                if let Some(why) = card.refusal {
                    sheet.note(ui, why);
                }
                ui.enabled(card.refusal.is_none(), |ui| body(ui, sheet));
            },
        );
        if card.folds && shown.is_some() != was_open {
            self.asked.fold = Some((card.fold, card.key.into(), !was_open));
        }
    }

    /// A part of a card, under a bar of its own that folds it. `key` is what its fold is remembered
    /// by. While it is folded, `marked` lights its bar.
    pub(crate) fn part(
        &mut self,
        ui: &mut Ui,
        words: (&str, &str),
        marked: bool,
        heading: impl FnOnce(&mut Ui, &mut Self),
        body: impl FnOnce(&mut Ui, &mut Self),
    ) {
        self.part_with(ui, (words, None, Fold::StartsOpen), marked, heading, body);
    }

    /// A part with nothing to mark, whose fold is not as most are.
    pub(crate) fn folding_part(
        &mut self,
        ui: &mut Ui,
        words: (&str, &str),
        fold: Fold,
        heading: impl FnOnce(&mut Ui, &mut Self),
        body: impl FnOnce(&mut Ui, &mut Self),
    ) {
        self.part_with(ui, (words, None, fold), false, heading, body);
    }

    /// A part with an icon, which answers for `properties` while it is folded.
    pub(crate) fn part_about(
        &mut self,
        ui: &mut Ui,
        card: Card,
        body: impl FnOnce(&mut Ui, &mut Self),
    ) {
        let is_open = card.fold.is_open(&self.game.preferences, card.key);
        let hidden = if is_open { &[] } else { card.properties };
        let marked = hidden.iter().any(|it| self.summary(it).pending);
        let persists = hidden.iter().any(|it| self.summary(it).persisted);
        let heading = |ui: &mut Ui, _: &mut Self| {
            if persists {
                override_mark(ui, card.title);
            }
        };
        self.part_with(
            ui,
            ((card.key, card.title), Some(card.icon), card.fold),
            marked,
            heading,
            body,
        );
    }

    fn part_with(
        &mut self,
        ui: &mut Ui,
        ((key, title), icon, fold): ((&str, &str), Option<Icon>, Fold),
        marked: bool,
        heading: impl FnOnce(&mut Ui, &mut Self),
        body: impl FnOnce(&mut Ui, &mut Self),
    ) {
        let preferences = &self.game.preferences;
        let was_open = fold.is_open(preferences, key);
        let inset = preferences.number(&look::GROUP_INSET);
        let gap = preferences.number(&look::GROUP_GAP);
        let frame = halcyon::Card::new(title).look(look::of_part(ui.theme(), preferences));
        let frame = icon.into_iter().fold(frame, halcyon::Card::icon);
        let frame = frame.body_style(Style::column().padding(Edges::new(0.0, 2.0, inset, 2.0)));
        let around = Style::column().padding(Edges::new(inset, gap, 0.0, gap));
        let split = self.split;
        self.split.label = (split.label - inset).max(0.0);
        self.split.controls -= inset;
        let sheet = std::cell::RefCell::new(&mut *self);
        let shown = ui.keyed(key).container(around, |ui| {
            frame.open(was_open).marked(marked).show_with_heading(
                ui,
                |ui| heading(ui, &mut sheet.borrow_mut()),
                |ui| body(ui, &mut sheet.borrow_mut()),
            )
        });
        self.split = split;
        if shown.is_some() != was_open {
            self.asked.fold = Some((fold, key.into(), !was_open));
        }
    }

    /// Buttons in equal shares of one line, to end a card with. One that is a switch is pressed in
    /// while it is on.
    pub(crate) fn foot(&mut self, ui: &mut Ui, actions: &[&'static Action]) {
        if !actions.is_empty() {
            ui.container(foot_line(), |ui| {
                for action in actions {
                    self.button(ui, action.label, action, None);
                }
            });
        }
    }

    /// One such button. `idle` is a reason of the card's own for it to be dead.
    pub(crate) fn button(
        &mut self,
        ui: &mut Ui,
        label: &str,
        action: &'static Action,
        idle: Option<&'static str>,
    ) {
        let (editor, game) = (self.editor, self.game);
        // An action is about the selection, which a locked Inspector need not be showing.
        let elsewhere =
            (self.rows.shown.members() != editor.selection.members()).then_some("Select it first");
        let dead = elsewhere
            .or_else(|| action.hindrance(editor, game).map(Obstacle::reason))
            .or(idle);
        let on = action.checked.is_some_and(|checked| checked(editor, game));
        let button = Button::new(label)
            .wide()
            .selected(on)
            .enabled(dead.is_none());
        let button = ui.keyed(action.verb).add(button);
        if button.tooltip(ui, dead.unwrap_or(action.help)).clicked() {
            self.invoke(action);
        }
    }

    /// A quiet sentence among a card's rows.
    pub(crate) fn note(&mut self, ui: &mut Ui, text: impl halcyon::Text) {
        notes::note(ui, text);
    }

    fn heading(&mut self, ui: &mut Ui, card: &Card) {
        if let Some(switch) = card.switch {
            let summary = self.summary(switch);
            let mut on = summary.value == Value::Bool(true);
            let label = format_args!("{} Enabled", card.title);
            let checkbox = Checkbox::new(&mut on, label).bare();
            let checkbox = checkbox.mixed(summary.is_mixed());
            if self.writing(ui, |ui, _| ui.add(checkbox)).changed() {
                self.state(switch, Some(on.into()));
            }
        }
        if !card.properties.is_empty() {
            let label = format_args!("{} Menu", card.title);
            let button = ui.add(IconButton::new(icons::DOTS_THREE_VERTICAL, label).size(20.0));
            button.menu(ui, |ui| self.card_menu(ui, card));
        }
    }

    fn card_menu(&mut self, ui: &mut Ui, card: &Card) {
        let title = card.title;
        self.clipboard_items(ui, card);
        ui.separator();
        self.save_item(ui, title, card.properties);
        self.discard_item(ui, format_args!("Revert {title}"), card.properties);
        match card.properties {
            [whole @ Property::Component(kind)] => self.component_items(ui, whole, kind),
            [_] | [Property::Field(..), ..] => {}
            several => several.iter().for_each(|property| {
                let name = self.titled(property.key());
                let properties = std::slice::from_ref(property);
                ui.scope(property, |ui| {
                    self.discard_item(ui, format_args!("Revert {name}"), properties);
                });
            }),
        }
    }

    fn component_items(&mut self, ui: &mut Ui, whole: &Property, kind: &str) {
        let summary = self.summary(whole);
        let of_objects = self.owners() != [None];
        if summary.inherits || of_objects {
            ui.separator();
        }
        if summary.inherits {
            let dead = self
                .read_only()
                .or((!summary.own).then_some("It is as it is inherited"));
            if (ui.add(MenuItem::new("Revert to Inherited").dead(dead))).clicked() {
                let scene = self.scene;
                // A member that has it of its own would lose it.
                let is_given = |owner: &super::Owner| {
                    (owner.and_then(|it| scene.get(it))).is_none_or(|it| it.is_given(kind))
                };
                let given = self.owners().iter().copied().filter(is_given).collect();
                self.among(&given, |sheet| sheet.reset(whole));
            }
        }
        if of_objects {
            self.remove_item(ui, kind);
        }
    }
}

/// The line that a card's buttons share.
pub(crate) fn foot_line() -> Style {
    Style::row()
        .gap(4.0)
        .padding(Edges::new(5.0, 4.0, 0.0, 4.0))
}

/// Says for rows that are out of sight that the material's file states one of them.
fn override_mark(ui: &mut Ui, title: &str) {
    let mut node = ui.node(
        Role::Image,
        Style::new().width(14.0).height(14.0),
        Sense::NONE,
    );
    node.set_label(format_args!("{title} Overrides"));
    node.paint((), |painter, ()| {
        let theme = painter.theme();
        painter.circle(
            painter.rect().center(),
            3.0,
            theme.heading.mix(theme.accent, 0.5),
        );
    });
    node.response()
        .tooltip(&mut node, "The material's own file states something here");
}
