//! Add Component: a button, and under it a list of components to search.

use std::sync::Arc;

use dh_content::wiring::Wiring;
use dh_content::{Category, Collider, Described, Fields, Property, Value, Visibility};
use dh_world::{Edit, Object, ObjectKind, Scene};
use halcyon::{Button, Key, Label, List, Popover, Row, Style, TextField, Ui, icons};

use super::{card_of, cards_of, collider};
use crate::any_case::contains;
use crate::dialog::is_escaped;
use crate::inspector::rows::Sheet;

const WIDTH: f32 = 240.0;
const ROW_HEIGHT: f32 = 24.0;
const MOST_ROWS: usize = 9;

#[derive(Default)]
struct Search {
    text: String,
    /// The places, among the offered kinds, of those that match.
    matches: Vec<usize>,
    current: usize,
    last_frame: u64,
}

pub(super) fn takes_components(object: &Object) -> bool {
    object.kind() != ObjectKind::Folder
}

/// By title. A Renderer comes with a shape, and would do nothing without one. Wiring has a card
/// wherever it can be had.
pub(super) fn kinds(scene: &Scene, shared: &[Arc<str>]) -> Vec<Arc<str>> {
    let all = scene.library().registry().all(Category::Component);
    let mut offered: Vec<_> = all
        .filter(|it| !shared.contains(&it.kind) && &*it.kind != Visibility::KIND)
        .filter(|it| &*it.kind != Wiring::KIND)
        .collect();
    offered.sort_by_key(|description| card_of(&description.kind, scene).title);
    offered.iter().map(|it| it.kind.clone()).collect()
}

pub(super) fn button(ui: &mut Ui, sheet: &mut Sheet, kinds: &[Arc<str>]) {
    if kinds.is_empty() {
        return;
    }
    let height = ui.theme().row_height;
    let button = ui.add(
        Button::new("Add Component")
            .wide()
            .height(height)
            .enabled(sheet.read_only().is_none()),
    );
    let style = Style::column().width(WIDTH.max(button.rect.width()));
    let popover = Popover::new(&button, "Components").style(style.padding(6.0).gap(6.0));
    let chosen = popover.show(ui, |ui| {
        let escapes = is_escaped(ui);
        let mut search = std::mem::take(ui.memory::<Search>(button.id));
        let chosen = search.show(ui, sheet.scene, kinds);
        *ui.memory(button.id) = search;
        if escapes {
            ui.close_popover(&button);
        }
        chosen
    });
    if let Some(kind) = chosen.flatten() {
        ui.close_popover(&button);
        add(sheet, kind);
    }
}

impl Search {
    fn show<'a>(
        &mut self,
        ui: &mut Ui,
        scene: &Scene,
        kinds: &'a [Arc<str>],
    ) -> Option<&'a Arc<str>> {
        let frame = ui.frame_number();
        if std::mem::replace(&mut self.last_frame, frame) + 1 != frame {
            self.text.clear();
            self.current = 0;
        }
        let before = self.current;
        self.current += usize::from(ui.take_key(Key::Down));
        self.current = self.current.saturating_sub(ui.take_key(Key::Up).into());
        let field = TextField::bound(&mut self.text).label("Search components");
        let field = field.placeholder("Search").icon(icons::MAGNIFYING_GLASS);
        let field = ui.add(field.focus(true).keep_focus());
        let (edited, submitted) = (field.changed().is_some(), field.submitted().is_some());
        if edited {
            self.current = 0;
        }
        self.matches.clear();
        self.matches.extend((0..kinds.len()).filter(|&index| {
            let card = card_of(&kinds[index], scene);
            let found = |word| contains(card.title, word) || contains(card.kind, word);
            self.text.split_whitespace().all(found)
        }));
        let Some(last) = self.matches.len().checked_sub(1) else {
            let around = Style::column().padding(6.0);
            ui.container(around, |ui| {
                ui.add(Label::new("No component matches").dim())
            });
            return None;
        };
        self.current = self.current.min(last);
        let mut chosen = submitted.then_some(self.current);
        let height = ROW_HEIGHT * self.matches.len().min(MOST_ROWS) as f32;
        let list = List::new("components", self.matches.len()).row_height(ROW_HEIGHT);
        let list = list.scroll_to((edited || before != self.current).then_some(self.current));
        list.style(Style::column().height(height))
            .show(ui, |ui, index| {
                let card = card_of(&kinds[self.matches[index]], scene);
                let row = Row::new(card.title).icon(card.icon).height(ROW_HEIGHT);
                let row = ui.add(row.selected(index == self.current));
                let description = scene.library().registry().get(card.kind);
                if let Some(described) = description.filter(|it| !it.doc.is_empty()) {
                    row.tooltip(ui, described.doc.as_str());
                }
                if row.clicked() {
                    chosen = Some(index);
                }
            });
        chosen.map(|index| &kinds[self.matches[index]])
    }
}

/// Gives it to the members that lack it. One that this map took away comes back as it was given.
fn add(sheet: &mut Sheet, kind: &Arc<str>) {
    let scene = sheet.scene;
    let objects = sheet.owners().iter().filter_map(|&owner| scene.get(owner?));
    let lacks = |object: &&Object| cards_of(object, scene).all(|card| *card.kind != **kind);
    let lacking = objects.filter(|it| takes_components(it)).filter(lacks);
    let edits: Vec<_> = lacking
        .map(|object| Edit::Set {
            object: object.id().clone(),
            property: Property::Component(kind.clone()),
            value: (!object.is_given(kind)).then(|| match &**kind {
                Collider::KIND => collider::first_value(object),
                _ => Value::Object(Fields::new()),
            }),
        })
        .collect();
    sheet.edit(edits);
    sheet.rows.reveal(kind);
}
