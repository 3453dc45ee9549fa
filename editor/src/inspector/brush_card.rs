//! The Brush card: its slot and its measures. Its faces are edited in the view, not as a list.

use dh_content::{BrushShape, Described, Description, FieldKind, Property};
use halcyon::{Label, Number, Style, Ui};

use super::components::Extension;
use super::rows::{Row, Sheet};

pub(super) const CARD: Extension = Extension {
    kind: BrushShape::KIND,
    body: Some(body),
    ..Extension::PLAIN
};

/// Of all the members together.
#[derive(Default)]
struct Measures {
    faces: usize,
    volume: f64,
    /// Why one of them is no solid.
    fault: Option<String>,
}

impl Measures {
    fn of(sheet: &Sheet) -> Self {
        let mut measures = Self::default();
        for &handle in sheet.owners().iter().flatten() {
            match sheet.scene.brush(handle) {
                Ok(brush) => {
                    measures.faces += brush.faces().len();
                    measures.volume += brush.volume();
                }
                Err(refusal) => measures.fault = Some(refusal.to_string()),
            }
        }
        measures
    }
}

fn body(ui: &mut Ui, sheet: &mut Sheet, description: &Description) {
    for field in (description.fields.iter()).filter(|it| it.kind == FieldKind::Slot) {
        let property = Property::Field(description.kind.clone(), field.key.clone());
        let row = Row::new(&field.label, &field.doc, &property);
        super::box_card::material(ui.keyed(&property), sheet, row);
    }
    let measures = sheet.derived(Measures::of);
    if let Some(fault) = &measures.fault {
        return sheet.note(ui, fault.as_str());
    }
    let tooltip = "The faces and the volume of all that is selected.";
    sheet.fact(ui, "Solid", tooltip, |ui, _, _| {
        let (faces, volume) = (measures.faces, Number::new(measures.volume as f32, 3));
        let words = format_args!("{faces} faces, {volume} m³");
        ui.add(Label::new(words).dim().style(Style::new().grow(1.0)));
    });
}
