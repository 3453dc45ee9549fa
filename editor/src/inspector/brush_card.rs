//! The Brush card: what its faces wear, and its measures. Single faces are edited in the view.

use std::sync::Arc;

use dh_content::brush::{self, Brush, TextureLock};
use dh_content::{BrushShape, Described, Description};
use dh_geometry::solid::{tidy, widen};
use dh_world::{Edit, Handle, Scene};
use glam::{DAffine3, DVec3};
use halcyon::{Number, ScalarCell, Ui};

use super::components::Extension;
use super::rows::Sheet;
use crate::dialog::counting;
use crate::faces::chooser::{self, Worn};
use crate::faces::{self, Face, Wear};

pub(super) const CARD: Extension = Extension {
    kind: BrushShape::KIND,
    body: Some(body),
    foot: &[&faces::EDIT, &faces::lock::SWITCH],
    ..Extension::PLAIN
};

/// More slots than this get no rows of their own.
const MOST_SLOTS: usize = 12;

/// Of all the members together.
#[derive(Default)]
struct Measures {
    /// The faces that wear each slot, in the order that they are met.
    slots: Vec<(Option<Arc<str>>, Vec<Face>)>,
    faces: usize,
    volume: f64,
    /// The active member's, along its own axes, and where another's differs.
    size: Option<DVec3>,
    is_size_mixed: [bool; 3],
    /// Why one of them is no solid.
    fault: Option<String>,
}

impl Measures {
    fn of(sheet: &Sheet) -> Self {
        let mut measures = Self::default();
        for &handle in sheet.owners().iter().flatten() {
            match sheet.scene.brush(handle) {
                Ok(brush) => measures.add(sheet.scene, handle, &brush),
                Err(refusal) => measures.fault = Some(refusal.to_string()),
            }
        }
        measures
    }

    fn add(&mut self, scene: &Scene, object: Handle, brush: &Brush) {
        self.faces += brush.faces().len();
        self.volume += brush.volume();
        let [min, max] = extent(brush, turn_of(scene, object));
        let size = (max - min).map(tidy);
        let other = self.size.replace(size).unwrap_or(size);
        for (axis, is_mixed) in self.is_size_mixed.iter_mut().enumerate() {
            *is_mixed |= (size[axis] - other[axis]).abs() > 1e-6;
        }
        for (index, face) in brush.faces().iter().enumerate() {
            let (slot, face) = (&face.data.material, Face { object, index });
            match self.slots.iter_mut().find(|it| it.0 == *slot) {
                Some((_, wearers)) => wearers.push(face),
                None => self.slots.push((slot.clone(), vec![face])),
            }
        }
    }
}

fn body(ui: &mut Ui, sheet: &mut Sheet, _: &Description) {
    let measures = sheet.derived(Measures::of);
    if let Some(fault) = &measures.fault {
        return sheet.note(ui, fault.as_str());
    }
    let tooltip = "Dresses every face. A material can be dropped here.";
    sheet.fact(ui, "Material", tooltip, |ui, sheet, _| {
        material(ui, sheet, "Brush Material", &measures.slots);
    });
    if (2..=MOST_SLOTS).contains(&measures.slots.len()) {
        for (place, wearers) in measures.slots.chunks(1).enumerate() {
            let (slot, count) = (wearers[0].0.as_deref(), wearers[0].1.len());

            let name = sheet.word(format_args!("    {}", counting(count, "face")));
            let label = sheet.word(format_args!("Faces in {}", slot.unwrap_or("no slot")));
            let tooltip = "Dresses the faces that wear this slot, and no others.";
            ui.scope(place, |ui| {
                sheet.fact(ui, &*name, tooltip, |ui, sheet, _| {
                    material(ui, sheet, &label, wearers);
                });
            });
        }
    }
    let tooltip = "Metres along its own axes. Its least corner stays, and no texture is stretched.";
    sheet.fact(ui, "Size", tooltip, |ui, sheet, _| {
        sheet.writing(ui, |ui, sheet| {
            (0..3).for_each(|axis| length(ui.keyed(axis), sheet, &measures, axis));
        });
    });
    let tooltip = "The faces and the volume of all that is selected.";
    let (faces, volume) = (measures.faces, Number::new(measures.volume as f32, 3));
    sheet.figure(
        ui,
        "Solid",
        tooltip,
        format_args!("{faces} faces, {volume} m³"),
    );
}

fn material(ui: &mut Ui, sheet: &mut Sheet, label: &str, slots: &[(Option<Arc<str>>, Vec<Face>)]) {
    let first = slots.first().and_then(|it| it.0.clone()).map(Wear::Slot);
    let worn = match slots.len() {
        ..=1 => first.as_ref().map_or(Worn::Nothing, Worn::All),
        _ => Worn::Mixed,
    };
    let lent = (sheet.editor, sheet.game);
    let chosen = sheet.writing(ui, |ui, _| chooser::show(ui, lent, label, worn));
    if let Some(wear) = chosen.filter(|_| sheet.read_only().is_none()) {
        let wearers: Vec<Face> = slots.iter().flat_map(|it| &it.1).copied().collect();
        sheet.edit(faces::dressing(sheet.scene, &wearers, &wear));
    }
}

fn length(ui: &mut Ui, sheet: &mut Sheet, measures: &Measures, axis: usize) {
    let cell = ScalarCell::new(measures.size.unwrap_or_default()[axis]).axis(axis);
    let cell = cell
        .range(0.01..=16_384.0)
        .mixed(measures.is_size_mixed[axis]);
    let cell = ui.add(cell.label(["Size X", "Size Y", "Size Z"][axis]));
    let Some(metres) = sheet.follow(&cell) else {
        return;
    };
    let members = sheet.owners().iter().flatten();
    let resized = members.map(|it| resizing(sheet.scene, *it, axis, metres));
    match resized.collect::<Result<Vec<_>, _>>() {
        Ok(edits) => sheet.edit(edits.concat()),
        Err(why) => sheet.warn(format!("The size was not changed: {why}")),
    }
}

fn resizing(scene: &Scene, handle: Handle, axis: usize, metres: f64) -> Result<Vec<Edit>, String> {
    let brush = scene.brush(handle).map_err(|why| why.to_string())?;
    let turn = turn_of(scene, handle);
    let [min, max] = extent(&brush, turn);
    let mut factors = DVec3::ONE;
    factors[axis] = widen(metres as f32) / (max - min)[axis];
    let corner = turn * DAffine3::from_translation(min);
    let stretch = corner * DAffine3::from_scale(factors) * corner.inverse();
    let resized = brush::transform(&brush, &stretch, TextureLock::Off);
    let resized = resized.map_err(|why| why.to_string())?;
    (scene.reshaping(handle, &resized)).map_err(|why| why.to_string())
}

fn turn_of(scene: &Scene, handle: Handle) -> DAffine3 {
    let rotation =
        (scene.get(handle)).map_or_else(Default::default, |it| it.committed().pose.rotation);
    let pose = dh_geometry::Pose {
        rotation,
        ..Default::default()
    };
    pose.precise_matrix()
}

/// The least box around it in a turned frame.
fn extent(brush: &Brush, turn: DAffine3) -> [DVec3; 2] {
    let back = turn.inverse();
    let corners = brush.vertices().iter().map(|it| back.transform_point3(*it));
    corners.fold([DVec3::MAX, DVec3::MIN], |[min, max], it| {
        [min.min(it), max.max(it)]
    })
}
