//! What the monkey types: numbers and names, plain and awkward, and console lines made of them.

use crate::desk::Desk;
use crate::{fence, home};

const NUMBERS: &[&str] = &[
    "0",
    "0",
    "-0",
    "1",
    "-1",
    "90",
    "180",
    "0.001",
    "1e-9",
    "1e-45",
    "1000",
    "99999",
    "-1e6",
    "1e12",
    "1e30",
    "3.4e38",
    "1e999",
    "-1e999",
    "nan",
    "inf",
    "4294967296",
    "1,5",
    "1/0",
    "0/0",
    "2*(3+",
    "*=2",
    "+=0.5",
    "-",
    ".",
    "",
];

const TEXTS: &[&str] = &[
    "",
    " ",
    "a",
    "bale",
    "stone",
    "Rest",
    "go",
    "old-town",
    "light",
    "côté nord",
    "e\u{301}",
    "日本語",
    "שלום a",
    "👩‍🔬",
    "\"",
    "a\\b",
    "a/b",
    "../x",
    "a:b",
    "a.b",
    "#ff8000",
    "$type",
    "*/",
    "{[",
    "null",
    "two\nlines",
    "\t",
    "\u{0}",
    "\u{feff}",
];

const VALUES: &[&str] = &[
    "true",
    "false",
    "null",
    "[]",
    "{}",
    "[0,0,0]",
    "[1,2,3]",
    "[1e30,0,-1]",
    r#""\"stone\"""#,
];

const FIELDS: &[&str] = &[
    "position",
    "rotation",
    "scale",
    "name",
    "parent",
    "size",
    "enabled",
    "intensity",
    "range",
    "tint",
    "roughness",
    "material",
    "inherits",
    "lighting.sky.intensity",
    "lighting.sky.color",
];

pub(super) fn number(desk: &mut Desk) -> String {
    match desk.random.u32(..5) {
        0..2 => desk.pick(NUMBERS).to_owned(),
        2 => desk.random.u32(..12).to_string(),
        _ => format!("{:.2}", desk.random.f32() * 8.0 - 3.0),
    }
}

pub(super) fn text(desk: &mut Desk) -> String {
    let times = if desk.one_in(20) { 200 } else { 1 };
    desk.pick(TEXTS).repeat(times)
}

/// A verb, with a word for each in its usage.
pub(super) fn line(desk: &mut Desk) -> String {
    let (game, random) = (desk.client.game(), &mut desk.random);
    let verbs = game.verbs().iter();
    let verbs: Vec<_> =
        (verbs.filter(|it| !it.usage.is_empty() && !fence::reaches_out(it))).collect();
    let Some(&verb) = random.choice(verbs) else {
        return String::new();
    };
    let mut line = verb.name.to_owned();
    for usage in verb.usage.split(' ') {
        if usage.starts_with('[') && desk.one_in(3) {
            break;
        }
        line = line + " " + &word(desk, usage.trim_matches(['[', ']', '…']));
    }
    line
}

fn word(desk: &mut Desk, usage: &str) -> String {
    let (game, random) = (desk.client.game(), &mut desk.random);
    let scene = game.scene();
    let word = match usage {
        "OBJ" | "OTHER" | "CUTTER" | "PARENT" | "AFTER" | "BONE" | "NODE" => {
            let mut handles = game.view.outlined.selected.clone();
            if handles.is_empty() || random.bool() {
                handles = scene.objects().map(|(handle, _)| handle).collect();
            }
            let handle = random.choice(handles).filter(|it| scene.get(*it).is_some());
            handle.map_or(String::new(), |it| scene.id(it).to_string())
        }
        "COMPONENT" | "KIND" => {
            let registry = scene.library().registry();
            let all: Vec<_> = registry.all(dh_content::Category::Component).collect();
            (random.choice(all)).map_or(String::new(), |it| it.kind.to_string())
        }
        "KEY" => {
            let declaration = random.choice(game.preferences.declarations());
            declaration.map_or("", |it| it.key()).to_owned()
        }
        "BARCODE" | "ASSET" | "MATERIAL" | "MAP" | "PREFAB" | "FROM" | "TO" | "TAB" => {
            format!("park:{}", desk.pick(home::FILES).0)
        }
        "FIELD" | "PROPERTY" | "PATH" => desk.pick(FIELDS).to_owned(),
        "FACES" | "FACE" => desk.pick(&["all", "+y", "-x", "0", "99"]).to_owned(),
        "SLOT" => desk.pick(&["stone", "hedge", "new"]).to_owned(),
        "JSON" | "VALUE" if desk.random.bool() => return desk.pick(VALUES).to_owned(),
        "NAME" | "TEXT" | "ID" | "PALLET" | "LAYER" | "STATE" | "OLD" | "NEW" => text(desk),
        _ if usage.contains('|') => desk.pick(&usage.split('|').collect::<Vec<_>>()).to_owned(),
        _ => number(desk),
    };
    dh_world::line::quote(&word).to_string()
}
