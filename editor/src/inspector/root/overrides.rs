//! The Overrides card: all that a prefab states over what it inherits or places, a row for each.

use std::fmt;
use std::sync::Arc;

use dh_content::{Properties, Property};
use dh_world::{Handle, Object, Scene};
use halcyon::{Edges, Label, Role, Sense, Style, Ui, icons};

use super::slots::few_rows;
use crate::editor::Editor;
use crate::inspector::rows::{Card, Fold, Sheet};
use crate::inspector::{identity, transform};
use crate::selection::Selection;

/// One stated member, and the card that shows it.
#[derive(Clone)]
pub(crate) struct Override {
    owner: Handle,
    /// The one that it is a part of, which tells it from the same part of another.
    instance: Option<Handle>,
    member: String,
    card: Arc<str>,
}

impl Override {
    /// Goes to its card. What is removed has none, and comes back from the Restore card.
    pub(crate) fn visit(self, editor: &mut Editor, scene: &Scene) {
        if scene.get(self.owner).is_some() {
            editor.selection = Selection::from_iter([self.owner]);
        }
        editor.inspector.focus_card(&self.card);
    }
}

/// Gives the row that was clicked.
pub(crate) fn card(ui: &mut Ui, sheet: &mut Sheet) -> Option<Override> {
    let (scene, rows) = (sheet.scene, sheet.derived(|sheet| stated(sheet.scene)));
    let mut clicked = None;
    let card = Card {
        fold: Fold::StartsShut,
        ..Card::new("overrides", "Overrides", icons::STACK, &[])
    };
    sheet.card(ui, card, |ui, sheet| {
        if rows.is_empty() {
            sheet.note(ui, "It changes nothing of what it inherits or places.");
        }
        few_rows(ui, ("Overridden", rows.len()), false, |ui, index| {
            let (row, height) = (&rows[index], ui.theme().row_height);
            let instance = row.instance.map(|it| scene.name(it));
            let within = fmt::from_fn(|out| instance.map_or(Ok(()), |it| write!(out, "{it}/")));
            let owner = format_args!("{within}{}", scene.name(row.owner));
            let style = Style::row().gap(8.0).height(height).clip();
            let style = style.padding(Edges::new(10.0, 0.0, 6.0, 0.0));
            let mut line = (ui.keyed(index)).node(Role::Button, style, Sense::CLICK | Sense::FOCUS);
            let (response, hover) = (line.response(), line.theme().hover);
            line.set_label(format_args!("{} of {owner}", row.member));
            if response.hovered() || response.focus_visible() {
                line.plate(hover.into());
            }
            line.add(Label::new(&row.member).style(Style::new().grow(1.0)));
            line.add(Label::new(owner).dim());
            if response.clicked() {
                clicked = Some(row.clone());
            }
        });
    });
    clicked
}

/// In the order of the file, and then the inherited records that it leaves out.
fn stated(scene: &Scene) -> Vec<Override> {
    let (blank, mut rows) = (Properties::default(), Vec::new());
    let removal = |owner, instance| Override {
        owner,
        instance,
        member: "Removed".to_owned(),
        card: "restore".into(),
    };
    for (owner, object) in scene.map_objects() {
        if let Some(base) = object.inherited().or(object.part().map(|_| &blank)) {
            let properties = object.committed().written_differences(base).into_iter();
            let properties = Vec::from_iter(properties.flat_map(|it| by_field(it, object)));
            rows.extend(properties.iter().map(|it| row(owner, object, it, scene)));
        }
        let parts = object.parts().iter().copied();
        rows.extend(
            parts
                .filter(|&it| scene.get(it).is_none())
                .map(|it| removal(it, Some(owner))),
        );
    }
    let inherited = scene.inherited().into_iter().flat_map(|map| &map.records);
    let inherited = inherited.filter_map(|record| scene.handle(&record.id));
    rows.extend(
        inherited
            .filter(|&it| scene.get(it).is_none())
            .map(|it| removal(it, None)),
    );
    rows
}

/// A component that is stated over a given one counts field by field.
fn by_field(property: Property, object: &Object) -> Vec<Property> {
    if let Property::Component(kind) = &property
        && object.is_given(kind)
        && let Some(stated) = object.committed().stated(kind)
    {
        let field = |(key, _): (&Arc<str>, _)| Property::Field(kind.clone(), key.clone());
        return stated.fields.iter().map(field).collect();
    }
    vec![property]
}

fn row(owner: Handle, object: &Object, property: &Property, scene: &Scene) -> Override {
    let title = |kind: &str| {
        let description = scene.library().registry().get(kind);
        description.map_or(kind.to_owned(), |it| it.label.to_string())
    };
    let (member, card) = match property {
        Property::Field(kind, path) => (format!("{} · {path}", title(kind)), kind.clone()),
        Property::Component(kind) if object.committed().removes(kind) => {
            (format!("{} · removed", title(kind)), identity::KEY.into())
        }
        Property::Component(kind) => (title(kind), kind.clone()),
        Property::Position | Property::Rotation | Property::Scale => {
            let member = format!("Transform · {}", property.key());
            (member, transform::KEY.into())
        }
        _ => (
            format!("Identity · {}", property.key()),
            identity::KEY.into(),
        ),
    };
    Override {
        owner,
        instance: object.instance(),
        member,
        card,
    }
}
