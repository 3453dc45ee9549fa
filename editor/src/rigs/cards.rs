//! The Bones, Rig, Armature Link, Spring Bones and Spring Colliders cards.

use std::fmt::Display;

use dh_content::{
    ArmatureLink, Described, Description, FieldType, HumanBone, Skeleton, SpringBone,
    SpringCollider,
};
use dh_world::{Handle, Scene};
use halcyon::{Checkbox, Label, Ui, icons};

use super::actions::{
    self, END_VIEW_POSITION, LOOK_FROM_EYE, RESET_POSE, SET_VIEW_POSITION, SHOW_BONES,
};
use crate::actions::file::SAVE;
use crate::inspector::components::Extension;
use crate::inspector::rows::{Card, Sheet, notes};
use crate::viewport::markers::SHOWS_BONES;

pub(super) const SKELETON: Extension = Extension {
    kind: Skeleton::KIND,
    title: Some("Rig"),
    icon: Some(icons::PERSON_SIMPLE),
    body: Some(skeleton),
    ..Extension::PLAIN
};

pub(super) const LINK: Extension = Extension {
    kind: ArmatureLink::KIND,
    icon: Some(icons::T_SHIRT),
    body: Some(link),
    ..Extension::PLAIN
};

pub(super) const SPRINGS: Extension = Extension {
    kind: SpringBone::KIND,
    title: Some("Spring Bones"),
    icon: Some(icons::SPIRAL),
    body: Some(springs),
    ..Extension::PLAIN
};

pub(super) const COLLIDERS: Extension = Extension {
    kind: SpringCollider::KIND,
    title: Some("Spring Colliders"),
    icon: Some(icons::CIRCLE_DASHED),
    body: Some(colliders),
    ..Extension::PLAIN
};

/// What a card says of a lone object. The number keeps each card's apart in the sheet.
#[derive(Default)]
struct Findings<const CARD: u8> {
    /// Each with its label and its tooltip.
    facts: Vec<(&'static str, &'static str, String)>,
    warnings: Vec<String>,
}

/// How many bones the active object's rig has.
struct BoneCount(usize);

/// The card of anything that raises a rig's dots.
pub(crate) fn bones(ui: &mut Ui, sheet: &mut Sheet, active: Handle) {
    let count = sheet.derived(|sheet| {
        let scene = sheet.scene;
        let joints = (scene.armature(active)).map_or(Vec::new(), |it| scene.joints(it));
        let objects = joints.into_iter().filter_map(|it| scene.get(it));
        BoneCount(objects.filter(|it| it.is_bone()).count())
    });
    if count.0 == 0 {
        return;
    }
    sheet.card(
        ui,
        Card::new("bones", "Bones", icons::BONE, &[]),
        |ui, sheet| {
            sheet.fact(ui, "Show bones", SHOW_BONES.help, |ui, sheet, _| {
                let mut on = sheet.game.preferences.on(&SHOWS_BONES);
                if ui
                    .add(Checkbox::new(&mut on, SHOW_BONES.label).bare())
                    .changed()
                {
                    sheet.invoke(&SHOW_BONES);
                }
                ui.add(Label::new(format_args!("{} bones", count.0)).dim());
            });
            sheet.foot(ui, &[&RESET_POSE]);
        },
    );
}

/// A role as files spell it.
pub(super) fn word(role: HumanBone) -> String {
    role.to_value().as_str().unwrap_or_default().to_owned()
}

fn skeleton(ui: &mut Ui, sheet: &mut Sheet, description: &Description) {
    sheet.fields(ui, description);
    Findings::<0>::show(ui, sheet, |found, scene, rig| {
        let humanoid = scene.humanoid(rig);
        let count = format!("{} of {}", humanoid.mapped().count(), humanoid.bones.len());
        let help = "The roles that have a bone, by its name or as stated.";
        found.facts.push(("Mapped Bones", help, count));
        found.list("Missing bones", humanoid.missing().map(word));
        found.unknown(&humanoid.unknown);
    });
    sheet.foot(ui, &[&LOOK_FROM_EYE]);
    if sheet.editor.map.is_prefab() {
        let switch = match actions::is_setting_view(sheet.editor) {
            true => &END_VIEW_POSITION,
            false => &SET_VIEW_POSITION,
        };
        sheet.foot(ui, &[switch, &SAVE]);
    }
}

fn link(ui: &mut Ui, sheet: &mut Sheet, description: &Description) {
    sheet.fields(ui, description);
    Findings::<1>::show(ui, sheet, |found, scene, garment| {
        let Some(fit) = scene.fit(garment) else {
            let why = "It has no wearer. Name a rig that does not wear it, or file it under one.";
            return found.warnings.push(why.to_owned());
        };
        let wearer = scene.name(fit.wearer).to_owned();
        (found.facts).push(("Follows", "The rig that wears it.", wearer));
        let count = format!("{} of {}", fit.pairs.len(), fit.pairs.len() + fit.loose);
        let help = "Its bones that follow the wearer's. The others go with their parents.";
        found.facts.push(("Linked Bones", help, count));
        if fit.pairs.is_empty() {
            let why = "None of its bones has the name or the role of one of the wearer's.";
            found.warnings.push(why.to_owned());
        }
    });
}

fn springs(ui: &mut Ui, sheet: &mut Sheet, description: &Description) {
    sheet.fields(ui, description);
    Findings::<2>::show(ui, sheet, |found, scene, holder| {
        found.unknown(&scene.spring_chains(holder).unknown);
    });
}

fn colliders(ui: &mut Ui, sheet: &mut Sheet, description: &Description) {
    sheet.fields(ui, description);
    Findings::<3>::show(ui, sheet, |found, scene, holder| {
        found.unknown(&scene.spring_shapes(holder).unknown);
    });
}

impl<const CARD: u8> Findings<CARD> {
    fn show(ui: &mut Ui, sheet: &mut Sheet, find: impl FnOnce(&mut Self, &Scene, Handle)) {
        let found = sheet.derived(|sheet| {
            let mut found = Self::default();
            match *sheet.owners() {
                [Some(only)] if sheet.scene.armature(only).is_some() => {
                    find(&mut found, sheet.scene, only)
                }
                [_] => (found.warnings)
                    .push("It has no bones. This belongs on a rigged instance.".to_owned()),
                _ => {}
            }
            found
        });
        for (label, help, words) in &found.facts {
            sheet.figure(ui, label, help, words.as_str());
        }
        for (index, warning) in found.warnings.iter().enumerate() {
            notes::warning(ui.keyed(index), warning.as_str());
        }
    }

    fn unknown(&mut self, names: &[String]) {
        if names.iter().any(|it| it.trim().is_empty()) {
            self.warnings.push("An entry names no bone.".to_owned());
        }
        self.list(
            "No such bone",
            names.iter().filter(|it| !it.trim().is_empty()),
        );
    }

    fn list(&mut self, heading: &str, items: impl Iterator<Item = impl Display>) {
        let items = Vec::from_iter(items.map(|it| it.to_string()));
        if !items.is_empty() {
            (self.warnings).push(format!("{heading}: {}", items.join(", ")));
        }
    }
}
