//! What the Collider card has beyond its generated rows.

use std::sync::LazyLock;

use dh_content::{
    Collider, ColliderShapeKind, ColliderState, Described, Description, FieldKind, FieldType,
    NumberRange, Property, Value,
};
use dh_engine::Game;
use dh_world::{Edit, Object, Scene};
use halcyon::{Label, MenuItem, Response, Ui, icons};

use super::Extension;
use crate::actions::{Action, Obstacle};
use crate::editor::Editor;
use crate::inspector::rows::{Field, Sheet};

pub(super) const CARD: Extension = Extension {
    kind: Collider::KIND,
    icon: Some(icons::BOUNDING_BOX),
    body: Some(body),
    controls: &[("shapes.type", shape_type), ("shapes.points", points)],
    foot: &[&SWITCH],
    ..Extension::PLAIN
};

pub(super) const SWITCH: Action = Action {
    verb: "editor.toggleCollider",
    label: "Collides",
    help: "Switches the selected colliders off, or back on as what each was: solid or a trigger.",
    obstacle: |editor, game| {
        let is_none = selected(editor, game).next().is_none();
        crate::editing::needs_authority(editor, game)
            .or(is_none.then_some(Obstacle::Refused("Select something with a collider")))
    },
    checked: Some(is_on),
    run: |editor, game| {
        let was_on = is_on(editor, game);
        let mut edits = Vec::new();
        for (object, collider) in selected(editor, game) {
            if let Some(edit) = unstating(game.scene(), object).filter(|_| !was_on) {
                edits.push(edit);
                continue;
            }
            let mut set = |key: &str, value: Option<Value>| {
                edits.push(Edit::Set {
                    object: object.id().clone(),
                    property: field(key),
                    value,
                });
            };
            let (state, was_trigger) = match (was_on, collider.state) {
                (true, ColliderState::Off) => continue,
                (true, state) => (ColliderState::Off, state == ColliderState::Trigger),
                (false, ColliderState::Off) if collider.was_trigger => {
                    (ColliderState::Trigger, false)
                }
                (false, ColliderState::Off) => (ColliderState::Solid, false),
                (false, _) => continue,
            };
            // What a model or a parent map says has to be overruled in so many words.
            let is_given = object.is_given(Collider::KIND);
            set(
                "state",
                (is_given || state != ColliderState::Solid).then(|| state.to_value()),
            );
            if was_trigger != collider.was_trigger {
                set(
                    "wasTrigger",
                    (is_given || was_trigger).then(|| was_trigger.into()),
                );
            }
        }
        game.edit(edits);
    },
    ..Action::PLAIN
};

/// The edit that takes away a collider which says only that it is off, where the file has none.
fn unstating(scene: &Scene, object: &Object) -> Option<Edit> {
    let whole = Property::Component(Collider::KIND.into());
    let stated = object.shape().and(object.committed().get(&whole))?;
    let is_alone = (stated.as_object()?.iter())
        .all(|(key, value)| &**key == "state" && value.as_str() == Some("off"));
    let edit = scene.discarding(scene.handle(object.id())?, &whole).ok();
    edit.filter(|edit| is_alone && matches!(edit, Edit::Set { value: None, .. }))
}

fn field(key: &str) -> Property {
    Property::Field(Collider::KIND.into(), key.into())
}

/// From the active member back.
fn selected<'a>(
    editor: &'a Editor,
    game: &'a Game,
) -> impl Iterator<Item = (&'a Object, Collider)> {
    let members = editor.selection.members().iter().rev();
    members.filter_map(|&member| {
        let object = game.scene().get(member).filter(|it| !it.is_transient())?;
        let stated = (object.components().iter()).find(|it| &*it.kind == Collider::KIND);
        object.shape().map(drop).or(stated.map(drop))?;
        // Its shapes are left unread, since this is asked in every frame.
        let read = |key| stated?.fields.get(key);
        let collider = Collider {
            state: (read("state").and_then(ColliderState::from_value))
                .unwrap_or(ColliderState::Solid),
            was_trigger: read("wasTrigger") == Some(&Value::Bool(true)),
            ..Collider::default()
        };
        Some((object, collider))
    })
}

fn is_on(editor: &Editor, game: &Game) -> bool {
    (selected(editor, game).next())
        .is_some_and(|(_, collider)| collider.state != ColliderState::Off)
}

fn body(ui: &mut Ui, sheet: &mut Sheet, description: &Description) {
    sheet.fields(ui, description);
    let scene = sheet.scene;
    let Some(active) = sheet.owners().last().and_then(|&owner| scene.get(owner?)) else {
        return;
    };
    let note = match active.shape() {
        Some(_) => "Removing it reverts to the map's version.",
        None if active.parts().is_empty() && !active.has_collider() => {
            "It has no geometry of its own: give it a box, a sphere or a capsule."
        }
        None => "Removing it removes the component from this object.",
    };
    sheet.note(ui, note);
}

/// A shape of another type starts from that type's defaults, where it stood.
fn shape_type(ui: &mut Ui, sheet: &mut Sheet, field: &Field, _: &Response) {
    const KEPT: [&str; 3] = ["center", "rotation", "material"];
    static TYPES: LazyLock<FieldKind> =
        LazyLock::new(|| ColliderShapeKind::kind(NumberRange::default()));
    let FieldKind::Choice(words) = &*TYPES else {
        return;
    };
    let Some(word) = sheet.writing(ui, |ui, sheet| sheet.choice(ui, field, words)) else {
        return;
    };
    sheet.change_group(field, |shape| {
        if shape.get("type").and_then(Value::as_str) != Some(word) {
            let kept = KEPT
                .into_iter()
                .filter_map(|key| Some((key, shape.get(key)?.clone())));
            *shape = [("type", word.into())].into_iter().chain(kept).collect();
        }
    });
}

/// A hull's corners are counted, and never typed.
fn points(ui: &mut Ui, _: &mut Sheet, field: &Field, _: &Response) {
    match field.value.as_list().map_or(0, <[Value]>::len) {
        0 => ui.add(Label::new("Its own geometry").dim()),
        count => ui.add(Label::new(format_args!("{count}")).dim()),
    };
}

/// What Add Component gives an object: a unit box, unless it has geometry to use.
pub(super) fn first_value(object: &Object) -> Value {
    let group = |key: &str, value| Value::Object([(key.to_owned(), value)].into_iter().collect());
    match object.shape().is_none() && object.parts().is_empty() {
        true => group("shapes", Value::List(vec![group("type", "box".into())])),
        false => Value::Object(dh_content::Fields::new()),
    }
}

/// The menu's last row for what always has a collider. It leaves the state alone.
pub(super) fn revert_item(ui: &mut Ui, sheet: &mut Sheet) {
    let scene = sheet.scene;
    let fields = ["shapes", "material"].map(field);
    let is_stated = |property: &Property| {
        let mut objects = sheet.owners().iter().filter_map(|&owner| scene.get(owner?));
        objects.any(|object| object.committed().get(property).is_some())
    };
    let stated = fields.each_ref().map(is_stated);
    let idle = (stated == [false; 2]).then_some("It has the map's shapes and surface");
    let dead = sheet.read_only().or(idle);
    if ui
        .add(MenuItem::new("Revert to Map Default").dead(dead))
        .clicked()
    {
        for (property, _) in fields.iter().zip(stated).filter(|(_, stated)| *stated) {
            sheet.state(property, None);
        }
    }
}
