//! One object's blendshapes: their weights, and the edit that drives one.

use dh_content::{Blendshape, Blendshapes, Described, Property, ShapeWeight, Value};

use super::object::read;
use super::{Object, Shape};
use crate::Edit;

impl Object {
    /// Its mesh's blendshapes, each with the weight that it was authored at.
    pub fn blendshapes(&self) -> &[Blendshape] {
        match self.shape() {
            Some(Shape::Mesh(mesh)) => mesh.deformer.as_ref().map_or(&[], |it| &it.shapes),
            _ => &[],
        }
    }

    /// The edit that gives one of them a weight, or with `None` its authored one again.
    pub fn weighing(&self, shape: &Blendshape, weight: Option<f32>) -> Edit {
        let mut stated = self.component::<Blendshapes>().unwrap_or_default();
        stated.weights.retain(|it| it.name != shape.name);
        let driven = weight.filter(|it| *it != shape.weight);
        stated.weights.extend(driven.map(|weight| ShapeWeight {
            name: shape.name.clone(),
            weight,
        }));
        stated.weights.sort_by(|a, b| a.name.cmp(&b.name));
        // Unstated, the list would be its source's again.
        let given = read::<Blendshapes>(self.modelled()).unwrap_or_default();
        let list = stated.to_fields().get("weights").cloned();
        let kind = Blendshapes::KIND.into();
        let (property, value) = match given == stated && self.inherited.is_none() {
            true => (Property::Component(kind), None),
            false => (
                Property::Field(kind, "weights".into()),
                Some(list.unwrap_or(Value::List(Vec::new()))),
            ),
        };
        let object = self.id.clone();
        Edit::Set {
            object,
            property,
            value,
        }
    }
}
