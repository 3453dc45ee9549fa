//! The Camera card: the generated rows, with chips for Aspect and a list for Role.

use dh_content::{CameraLens, Described, Description, Value};
use glam::{Vec2, vec2};
use halcyon::{Dropdown, Label, Number, Response, Segmented, Style, Ui};

use super::{CAPTURE, MATCH_VIEWPORT, preview};
use crate::inspector::components::Extension;
use crate::inspector::rows::{Field, Sheet};

pub(super) const CARD: Extension = Extension {
    kind: CameraLens::KIND,
    body: Some(body),
    controls: &[("aspect", aspect), ("role", role)],
    ..Extension::PLAIN
};

const SHAPES: [(Option<Vec2>, &str); 4] = [
    (None, "View"),
    (Some(vec2(16.0, 9.0)), "16:9"),
    (Some(vec2(4.0, 3.0)), "4:3"),
    (Some(vec2(1.0, 1.0)), "1:1"),
];

const ROLES: [(&str, &str); 2] = [("none", "None"), ("mapThumbnail", "Map Thumbnail")];

fn body(ui: &mut Ui, sheet: &mut Sheet, description: &Description) {
    sheet.fields(ui, description);
    sheet.foot(ui, &[&MATCH_VIEWPORT, &CAPTURE]);
    preview::section(ui, sheet);
}

fn aspect(ui: &mut Ui, sheet: &mut Sheet, field: &Field, _: &Response) {
    let scene = sheet.scene;
    let lens = match *sheet.owners() {
        [Some(only)] => scene.get(only).and_then(|it| it.component::<CameraLens>()),
        _ => None,
    };
    if let Some(lens) = lens.filter(CameraLens::takes_thumbnail) {
        let ratio = Number::new(lens.ratio(Vec2::ONE), 3);
        let words = format_args!("{ratio}, by the thumbnail's size");
        ui.add(Label::new(words).dim().style(Style::new().grow(1.0)));
        return;
    }
    let stated = field.value.as_vec2();
    let known = SHAPES.iter().position(|(shape, _)| *shape == stated);
    let other = stated.filter(|_| known.is_none() && !field.is_mixed());
    let other = other.map(|it| sheet.word(format_args!("{}:{}", it.x, it.y)));
    let chips: [(Option<usize>, &str); 5] = std::array::from_fn(|index| {
        let offered = SHAPES.get(index).map(|(_, words)| *words);
        (Some(index), offered.or(other.as_deref()).unwrap_or(""))
    });
    let current = (!field.is_mixed()).then(|| known.unwrap_or(SHAPES.len()));
    let mut chosen = current;
    let count = SHAPES.len() + other.iter().len();
    ui.add(Segmented::new(&mut chosen, &chips[..count]).wide());
    if let Some((shape, _)) = chosen
        .filter(|_| chosen != current)
        .and_then(|it| SHAPES.get(it))
    {
        sheet.set(field, shape.map_or(Value::Null, Value::from));
    }
}

fn role(ui: &mut Ui, sheet: &mut Sheet, field: &Field, _: &Response) {
    let stated = field.value.as_str().filter(|_| !field.is_mixed());
    let current = ROLES.iter().position(|(word, _)| Some(*word) == stated);
    let list = Dropdown::new(field.label, ROLES.len(), current).placeholder("Mixed");
    let list = list.style(Style::new().grow(1.0));
    if let Some(index) = list.show(ui, |index| ROLES[index].1).changed() {
        sheet.set(field, ROLES[index].0);
    }
}
