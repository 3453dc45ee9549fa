//! A list as a part of a card: a row for each element, a cross for each, and Add at the foot.

use dh_content::{FieldDescription, FieldKind, Property, Value};
use halcyon::{Button, Edges, IconButton, Label, Style, Ui, icons};

use super::controls::MIXED;
use super::row::caption;
use super::{Field, Row, Sheet};
use crate::inspector::components::{Control, extension};

/// A longer list is shown a page at a time, so that it costs a frame no more.
const PAGE: usize = 32;
const CROSS_ROOM: f32 = 24.0;

#[derive(Default)]
struct Page(usize);

impl Sheet<'_> {
    pub(super) fn list(&mut self, ui: &mut Ui, row: Row, key: &str, kind: &FieldKind) {
        let summary = self.summary(row.property);
        let mut field = Field::new(row.label, row.property, &summary);
        field.takes = row.takes;
        let heading = |ui: &mut Ui, sheet: &mut Self| {
            count(ui, &field);
            if let Some(ghost) = field.ghost {
                sheet.way_back(ui, row, ghost);
            }
            let label = format_args!("{} Menu", row.label);
            let button = ui.add(IconButton::new(icons::DOTS_THREE_VERTICAL, label).size(20.0));
            button.menu(ui, |ui| sheet.field_menu(ui, row.label, row.property));
        };
        self.part(
            ui,
            (key, row.label),
            summary.pending,
            heading,
            |ui, sheet| {
                sheet.elements(ui, &field, key, kind, row.tooltip);
            },
        );
    }

    /// A short list that is the whole of a card. The row's label names one element.
    pub(crate) fn entries(
        &mut self,
        ui: &mut Ui,
        row: Row,
        key: &str,
        kind: &FieldKind,
        most: usize,
    ) {
        let summary = self.summary(row.property);
        let list = Field::new(row.label, row.property, &summary);
        let length = list.value.as_list().map_or(0, <[Value]>::len);
        (0..length).for_each(|index| self.entry(ui, &list, index, (key, row.tooltip), kind));
        let label = format_args!("Add {}", row.label);
        let add = Button::new(label)
            .icon(icons::PLUS)
            .wide()
            .enabled(length < most && self.read_only().is_none());
        let add = ui.container(super::foot_line(), |ui| ui.add(add));
        if length >= most {
            add.tooltip(ui, format_args!("There can be no more than {most}"));
        }
        if add.clicked() {
            self.push(&list, &kind.plainest());
        }
    }

    fn entry(
        &mut self,
        ui: &mut Ui,
        list: &Field,
        index: usize,
        (key, tooltip): (&str, &str),
        kind: &FieldKind,
    ) {
        let length = list.shared.as_list().map_or(0, <[Value]>::len);
        let label = self.word(format_args!("{} {}", list.label, index + 1));
        let key = self.word(format_args!("{key}.{index}"));
        let end = |ui: &mut Ui, sheet: &mut Self| {
            let moves = [
                (icons::ARROW_UP, "Up", index.checked_sub(1)),
                (
                    icons::ARROW_DOWN,
                    "Down",
                    Some(index + 1).filter(|&it| it < length),
                ),
            ];
            // Only a group's bar has the room for them.
            for (icon, way, to) in moves
                .into_iter()
                .filter(|_| matches!(kind, FieldKind::Group(_)))
            {
                let name = format_args!("Move {label} {way}");
                let arrow = IconButton::new(icon, name)
                    .size(20.0)
                    .enabled(to.is_some() && sheet.read_only().is_none());
                if ui.keyed(way).add(arrow).clicked()
                    && let Some(to) = to
                {
                    sheet.change(list, |value| match value {
                        Value::List(all) if index.max(to) < all.len() => all.swap(index, to),
                        _ => {}
                    });
                }
            }
            let label = format_args!("Remove {label}");
            let cross = IconButton::new(icons::X, label).size(20.0);
            if ui.add(cross.enabled(sheet.read_only().is_none())).clicked() {
                sheet.change(list, |value| match value {
                    Value::List(all) if index < all.len() => drop(all.remove(index)),
                    _ => {}
                });
            }
        };
        let element = list.element(index, &label);
        self.inside(ui, &element, (&key, tooltip), kind, None, end);
    }

    fn push(&mut self, list: &Field, new: &Value) {
        self.change(list, |value| match value {
            Value::List(all) => all.push(new.clone()),
            _ => *value = Value::List(vec![new.clone()]),
        });
    }

    fn elements(&mut self, ui: &mut Ui, list: &Field, key: &str, kind: &FieldKind, tooltip: &str) {
        let length = list.shared.as_list().map_or(0, <[Value]>::len);
        let pages = length.div_ceil(PAGE).max(1);
        let memory = ui.id_for("page");
        let page = (ui.recall(memory)).map_or(0, |Page(page)| (*page).min(pages - 1));
        for index in page * PAGE..length.min((page + 1) * PAGE) {
            self.entry(ui, list, index, (key, tooltip), kind);
        }
        let foot = Style::row()
            .gap(4.0)
            .padding(Edges::new(10.0, 2.0, 0.0, 2.0));
        ui.container(foot, |ui| {
            let mut turned = page;
            if pages > 1 {
                let back = IconButton::new(icons::CARET_LEFT, "Previous page");
                turned -= usize::from(ui.add(back.enabled(page > 0)).clicked());
                let on = IconButton::new(icons::CARET_RIGHT, "Next page");
                turned += usize::from(ui.add(on.enabled(page + 1 < pages)).clicked());
            }
            if let Some(new) = self.new_element(ui, list, kind) {
                turned = length / PAGE;
                self.push(list, &new);
            }
            if turned != page {
                ui.memory::<Page>(memory).0 = turned;
                ui.request_frame();
            }
        });
    }

    fn new_element(&mut self, ui: &mut Ui, list: &Field, kind: &FieldKind) -> Option<Value> {
        let label = self.word(format_args!("Add to {}", list.label));
        if *kind == FieldKind::Asset {
            // There is no empty barcode to start from.
            return self.writing(ui, |ui, sheet| sheet.new_asset(ui, &label, list.takes));
        }
        let added = ui
            .add(
                Button::new(&*label)
                    .icon(icons::PLUS)
                    .wide()
                    .enabled(self.read_only().is_none()),
            )
            .clicked();
        added.then(|| match kind.plainest() {
            Value::Null => "".into(),
            value => value,
        })
    }

    /// An element, or a member of one. `end` describes what stands at the end of its line.
    fn inside(
        &mut self,
        ui: &mut Ui,
        field: &Field,
        (key, tooltip): (&str, &str),
        kind: &FieldKind,
        described: Option<&FieldDescription>,
        end: impl FnOnce(&mut Ui, &mut Self),
    ) {
        let words = (key, field.label);
        match kind {
            FieldKind::Group(members) => self.part(ui, words, false, end, |ui, sheet| {
                sheet.group_inside(ui, field, key, members);
            }),
            FieldKind::List(element) => self.part(ui, words, false, end, |ui, sheet| {
                sheet.elements(ui, field, key, element, tooltip);
            }),
            _ => {
                let unit = described.and_then(|it| it.hints.unit.as_deref());
                let name = self.word(caption(field.label, unit));
                ui.scope(key, |ui| {
                    self.fact(ui, &*name, tooltip, |ui, sheet, name| {
                        let split = sheet.split;
                        sheet.split.controls -= CROSS_ROOM * f32::from(described.is_none());
                        sheet.controls_of(ui, field, name, |ui, sheet, name| {
                            match described.is_some_and(|it| it.default == Value::Null) {
                                true => sheet.optional(ui, field, name, kind),
                                false => sheet.control(ui, field, name, kind),
                            }
                        });
                        sheet.split = split;
                        end(ui, sheet);
                    });
                });
            }
        }
    }

    fn group_inside(
        &mut self,
        ui: &mut Ui,
        group: &Field,
        key: &str,
        members: &[FieldDescription],
    ) {
        for member in members {
            let applies = member.hints.when.as_ref().is_none_or(|(key, values)| {
                let decider = group.member(key, "");
                decider.is_mixed() || values.contains(decider.value)
            });
            if applies {
                let key = self.word(format_args!("{key}.{}", member.key));
                let mut field = group.member(&member.key, &member.label);
                field.takes = &member.hints.takes;
                if let Some(control) = control_of(group.property, &member.key) {
                    self.fact(ui, field.label, &member.doc, |ui, sheet, name| {
                        control(ui, sheet, &field, name);
                    });
                    continue;
                }
                self.inside(
                    ui,
                    &field,
                    (&key, &member.doc),
                    &member.kind,
                    Some(member),
                    nothing,
                );
            }
        }
    }
}

/// The control that a card has in place of the usual one for a member of a list's elements.
fn control_of(list: &Property, member: &str) -> Option<Control> {
    let Property::Field(kind, path) = list else {
        return None;
    };
    let mut controls = extension(kind)?.controls.iter();
    let found = controls.find(|(its, _)| its.rsplit_once('.') == Some((path, member)));
    found.map(|(_, control)| *control)
}

fn nothing(_: &mut Ui, _: &mut Sheet) {}

fn count(ui: &mut Ui, list: &Field) {
    let length = list.value.as_list().map_or(0, <[Value]>::len);
    match list.is_mixed() {
        true => ui.add(Label::new(MIXED).dim()),
        false => ui.add(Label::new(format_args!("{length}")).dim()),
    };
}
