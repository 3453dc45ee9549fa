//! A material's line of bases, and what they state together.

use std::sync::Arc;

use crate::{Barcode, FieldType, Fields, LoadError, limits};

/// What a material states, then its base, and so on up.
pub(crate) fn of(
    barcode: &Barcode,
    stated: impl Fn(&Barcode) -> Result<Arc<Fields>, LoadError>,
) -> Result<Vec<Arc<Fields>>, LoadError> {
    let mut lineage = vec![stated(barcode)?];
    let base_of = |fields: &Fields| Barcode::from_value(fields.get("inherits")?);
    while let Some(base) = base_of(&lineage[lineage.len() - 1]) {
        if lineage.len() > limits::INHERITANCE_DEPTH {
            return Err(LoadError::EndlessInheritance(barcode.clone()));
        }
        lineage.push(stated(&base)?);
    }
    Ok(lineage)
}

/// Each value from the nearest that states it. A name is never inherited.
pub(crate) fn fold(lineage: &[Arc<Fields>]) -> Fields {
    let mut folded = Fields::new();
    for fields in lineage.iter().rev() {
        folded.set("name", None);
        folded.overlay(fields);
    }
    folded
}
