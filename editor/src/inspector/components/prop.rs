//! The Physics Prop card, whose Mass shows what the prop weighs whether or not that is stated.

use dh_content::{Described, FieldKind, PhysicsProp};
use halcyon::{Label, Response, ScalarCell, Style, Ui};

use super::Extension;
use crate::inspector::rows::{Field, Sheet};

pub(super) const CARD: Extension = Extension {
    kind: PhysicsProp::KIND,
    controls: &[("mass", mass)],
    ..Extension::PLAIN
};

/// Of a lone prop. Several would each need their hulls made.
struct NaturalMass(Option<f32>);

fn mass(ui: &mut Ui, sheet: &mut Sheet, field: &Field, name: &Response) {
    let description = sheet.scene.library().registry().get(PhysicsProp::KIND);
    let Some(FieldKind::Number { range }) =
        description.and_then(|it| Some(&it.field("mass")?.kind))
    else {
        return;
    };
    let stated = field.value.as_f64();
    let shown = stated.or_else(|| {
        let natural = sheet.derived(|sheet| {
            NaturalMass(match *sheet.owners() {
                [Some(only)] => Some(sheet.scene.natural_mass(only)),
                _ => None,
            })
        });
        natural.0.map(f64::from)
    });
    let cell = ScalarCell::new(shown.unwrap_or(0.0))
        .label(field.label)
        .handle(name);
    let cell = cell
        .range(range.clamp(f64::MIN)..=range.clamp(f64::MAX))
        .decimals(3);
    let cell = cell.mixed(field.is_mixed() || shown.is_none());
    let cell = ui.add(cell.style(Style::new().grow(1.0)));
    if let Some(kilograms) = sheet.follow(&cell) {
        sheet.set(field, kilograms);
    }
    if stated.is_none() && !field.is_mixed() {
        ui.add(Label::new("by volume").size(11.0).dim());
    }
}
