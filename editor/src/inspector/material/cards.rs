//! Which of a material's fields stand on which card. The rows come from its description.

use std::sync::Arc;

use dh_content::{Described, Description, FieldDescription, FieldKind, Material, Property, Value};
use dh_world::FieldAddress;
use halcyon::{Checkbox, Edges, Icon, Style, Ui, icons};

use super::controls;
use crate::inspector::rows::{Card, Row, Sheet};

/// A card or a part: its title, its mark, and the paths of its fields. A group gives all its members.
type Grouping = (&'static str, Icon, &'static [&'static str]);

const IDENTITY: &[&str] = &["shader", "inherits"];

const CARDS: &[Grouping] = &[
    (
        "Surface",
        icons::SPHERE,
        &[
            "metallic",
            "roughness",
            "tint",
            "emissive",
            "emissiveIntensity",
            "alphaMode",
            "opacity",
            "alphaCutoff",
            "renderFace",
            "kind",
            "friction",
        ],
    ),
    (
        "Textures",
        icons::IMAGES,
        &["textures", "normalScale", "occlusionStrength"],
    ),
    (
        "UV",
        icons::GRID_FOUR,
        &["uvScale", "uvOffset", "uvRotation", "wrapU", "wrapV"],
    ),
    ("Water", icons::DROP, &["water"]),
    ("Parallax", icons::MOUNTAINS, &["parallax"]),
    ("Stochastic", icons::SHUFFLE, &["stochastic"]),
    ("Decals", icons::STICKER, &["decals"]),
];

/// Takes every field that no other card has.
const OTHER: Grouping = ("Other", icons::SLIDERS_HORIZONTAL, &[]);

/// What no part has stands above them all.
const WATER_PARTS: &[Grouping] = &[
    (
        "Clarity",
        icons::EYE,
        &[
            "water.transmittanceColor",
            "water.atDistance",
            "water.scatter",
            "water.scatterColor",
            "water.fogColor",
        ],
    ),
    ("Waves", icons::WAVES, &["water.waveScale"]),
    (
        "Ripples",
        icons::WAVE_SINE,
        &["water.chopScale", "water.chopWavelengthMeters"],
    ),
    (
        "Foam",
        icons::CLOUD,
        &["water.foamWidthMeters", "water.foamColor"],
    ),
    ("Current", icons::WIND, &["water.flow"]),
    (
        "Optics",
        icons::SPARKLE,
        &["water.ior", "water.dispersion", "water.causticStrength"],
    ),
    ("Physical", icons::SCALES, &["water.density"]),
];

const NO_AUTHORITY: &str = "Only somebody with authority over the map can change it.";

/// A grouping, with its groups opened into their members.
struct Section {
    key: String,
    title: &'static str,
    icon: Icon,
    properties: Vec<Property>,
}

struct Plan {
    identity: Section,
    cards: Vec<Section>,
    water_parts: Vec<Section>,
}

impl Section {
    fn new(description: &Description, (title, icon, paths): (&'static str, Icon, &[&str])) -> Self {
        let property = |path: &str| Property::Field(description.kind.clone(), path.into());
        let mut properties = Vec::new();
        for &path in paths {
            match description.field(path).map(|it| &it.kind) {
                Some(FieldKind::Group(members)) => {
                    properties.extend(
                        members
                            .iter()
                            .map(|it| property(&format!("{path}.{}", it.key))),
                    );
                }
                Some(_) => properties.push(property(path)),
                None => {}
            }
        }
        let key = format!("{}/{}", description.kind, title.to_lowercase());
        Self {
            key,
            title,
            icon,
            properties,
        }
    }

    fn card(&self) -> Card<'_> {
        Card::new(&self.key, self.title, self.icon, &self.properties)
    }
}

impl Plan {
    fn of(description: &Description) -> Self {
        let section = |grouping: &Grouping| Section::new(description, *grouping);
        let is_placed =
            |key: &str| IDENTITY.contains(&key) || CARDS.iter().any(|it| it.2.contains(&key));
        let keys = description.fields.iter().map(|it| &*it.key);
        let rest: Vec<_> = keys.filter(|key| !is_placed(key)).collect();
        let other = Section::new(description, (OTHER.0, OTHER.1, &rest));
        Self {
            identity: section(&("Identity", icons::TAG, IDENTITY)),
            cards: CARDS.iter().map(section).chain([other]).collect(),
            water_parts: WATER_PARTS.iter().map(section).collect(),
        }
    }
}

pub(super) fn show(ui: &mut Ui, sheet: &mut Sheet, may_edit: bool) {
    let Some(description) = sheet.scene.library().registry().get(Material::KIND) else {
        return;
    };
    let plan = sheet.derived(|_| Plan::of(description));
    let mut value = |path: &str| {
        let property = Property::Field(description.kind.clone(), sheet.word(path));
        sheet.summary(&property)
    };
    let is_water = value("shader").value.as_str() == Some("water");
    let is_flat = value("textures.height").value == Value::Null;
    let tile = controls::tile(value("kind").value.as_str());
    let refusal = (!may_edit).then_some(NO_AUTHORITY);

    ui.container(
        Style::column()
            .gap(0.0)
            .padding(Edges::new(3.0, 0.0, 8.0, 0.0)),
        |ui| {
            ui.enabled(may_edit, |ui| {
                rows(ui, sheet, description, &plan.identity.properties)
            });
        },
    );
    for section in &plan.cards {
        let mut card = Card {
            refusal,
            ..section.card()
        };
        match section.title {
            "Surface" => card.icon = tile,
            "Water" if !is_water => continue,
            "Parallax" if is_flat => card.refusal = refusal.or(Some("Needs a height texture.")),
            "Decals" => card.rows_are_marked = false,
            _ => {}
        }
        sheet.card(ui, card, |ui, sheet| match section.title {
            "Water" => water(ui, sheet, description, section, &plan.water_parts),
            "Decals" => decals(ui, sheet, description, section),
            _ => rows(ui, sheet, description, &section.properties),
        });
    }
}

fn rows<'a>(
    ui: &mut Ui,
    sheet: &mut Sheet,
    description: &Description,
    properties: impl IntoIterator<Item = &'a Property>,
) {
    for property in properties {
        let Property::Field(kind, path) = property else {
            continue;
        };
        let Some(field) = description.field(path) else {
            continue;
        };
        match &field.kind {
            FieldKind::Group(members) if field.default == Value::Null => {
                own_mapping(ui, sheet, (property, path), field, members);
            }
            _ => {
                let prefix = &path[..path.len() - field.key.len()];
                sheet.members(ui, kind, prefix, std::slice::from_ref(field));
            }
        }
    }
}

fn water(
    ui: &mut Ui,
    sheet: &mut Sheet,
    description: &Description,
    card: &Section,
    parts: &[Section],
) {
    let is_loose = |it: &&Property| parts.iter().all(|part| !part.properties.contains(it));
    rows(
        ui,
        sheet,
        description,
        card.properties.iter().filter(is_loose),
    );
    for part in parts {
        sheet.part_about(ui, part.card(), |ui, sheet| {
            rows(ui, sheet, description, &part.properties)
        });
    }
}

fn decals(ui: &mut Ui, sheet: &mut Sheet, description: &Description, card: &Section) {
    let (Some(field), [property]) = (description.field("decals"), &*card.properties) else {
        return;
    };
    if sheet
        .summary(property)
        .value
        .as_list()
        .is_none_or(<[_]>::is_empty)
    {
        sheet.note(ui, "No decals.");
    }
    if let FieldKind::List(decal) = &field.kind {
        let row = Row::new("Decal", &field.doc, property);
        sheet.entries(ui, row, &card.key, decal, Material::MOST_DECALS);
    }
}

/// A switch that gives one texture a mapping of its own, and that mapping's rows.
fn own_mapping(
    ui: &mut Ui,
    sheet: &mut Sheet,
    (property, path): (&Property, &Arc<str>),
    field: &FieldDescription,
    members: &[FieldDescription],
) {
    let label = sheet.word(format_args!(
        "{} UV",
        field.label.split(',').next().unwrap_or_default()
    ));
    let was_on = sheet.summary(property).value != Value::Null;
    let tooltip = "Whether this texture lies in a way of its own, and not as the UV card says.";
    sheet.row(
        ui,
        Row::new(&label, tooltip, property),
        |ui, sheet, _, _| {
            let mut on = was_on;
            let is_the_bases = was_on && sheet.summary(property).inherits;
            let switch = ui.add(
                Checkbox::new(&mut on, &*label)
                    .bare()
                    .enabled(!is_the_bases),
            );
            if is_the_bases {
                switch.tooltip(ui, "It comes from the material that this one inherits");
            }
            let (scene, Some(material)) =
                (sheet.scene, sheet.material().filter(|_| switch.changed()))
            else {
                return;
            };
            // It starts as the texture lay, and with a member, since an empty group states nothing.
            let start = members.iter().filter_map(|member| {
                match FieldAddress::of_material(material, &member.key).value(scene) {
                    Some(shared) => (shared != member.default).then_some(shared),
                    None => Some(member.default.clone()),
                }
                .map(|value| (&member.key, value))
            });
            let start = on.then(|| Value::Object(start.collect()));
            sheet.edit([FieldAddress::of_material(material, path).edit(scene, start)]);
        },
    );
    if was_on {
        let kind = sheet.word(Material::KIND);
        let key = sheet.word(format_args!("{kind}/{path}"));
        let prefix = sheet.word(format_args!("{path}."));
        let rows = |ui: &mut Ui, sheet: &mut Sheet| sheet.members(ui, &kind, &prefix, members);
        sheet.part(ui, (&key, &field.label), false, |_, _| {}, rows);
    }
}
