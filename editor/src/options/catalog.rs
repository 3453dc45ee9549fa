//! The declared preferences as people look for them: by a name in words, in sections.

use dh_engine::{Declaration, Preferences};
use halcyon::{Icon, icons};

/// A page of preferences, which holds those that are declared in some modules.
pub(crate) struct Section {
    pub title: &'static str,
    pub icon: Icon,
    modules: &'static [&'static str],
}

const fn section(title: &'static str, icon: Icon, modules: &'static [&'static str]) -> Section {
    Section {
        title,
        icon,
        modules,
    }
}

/// The last takes whatever no other does.
pub(crate) const SECTIONS: &[Section] = &[
    section("Interface", icons::PALETTE, &["interface", "touch"]),
    section(
        "Camera",
        icons::VIDEO_CAMERA,
        &["navigation", "camera", "cameras"],
    ),
    section("Selecting", icons::CURSOR, &["picking", "outline"]),
    section("Handles", icons::ARROWS_OUT_CARDINAL, &["manipulators"]),
    section("Modal Tools", icons::WRENCH, &["tools", "arranging"]),
    section("Brushes", icons::CUBE, &["brushes"]),
    section("Terrain", icons::MOUNTAINS, &["terrain"]),
    section("Water", icons::WAVES, &["water"]),
    section("Markers", icons::LIGHTBULB, &["markers"]),
    section(
        "Picture",
        icons::MONITOR,
        &["viewport", "view", "draft", "debug_view", "voxels"],
    ),
    section(
        "Editing",
        icons::PENCIL_SIMPLE,
        &["adding", "editing", "history", "faces"],
    ),
    section("Hierarchy", icons::TREE_STRUCTURE, &["hierarchy"]),
    section("Inspector", icons::LIST_BULLETS, &["inspector"]),
    section(
        "Bar and Console",
        icons::TERMINAL_WINDOW,
        &["bar", "barcode_label", "console", "overlay", "readouts"],
    ),
    section(
        "Maps",
        icons::MAP_TRIFOLD,
        &["maps", "building", "saving", "tabs"],
    ),
    section("Lighting", icons::SUN, &["lighting", "reflections"]),
    section("Windows", icons::LAYOUT, &["panels", "animator"]),
    section("Player", icons::PERSON, &["player", "body", "spawning"]),
    section("Other", icons::DOTS_THREE, &[]),
];

pub(crate) struct Entry {
    pub declaration: Declaration,
    /// An index of [`SECTIONS`].
    pub section: usize,
    pub name: String,
    /// The name, the key and the meaning.
    pub tooltip: String,
}

/// Every declared preference, by section and then by key.
pub(crate) fn entries(preferences: &Preferences) -> Vec<Entry> {
    let entry = |declaration: Declaration| {
        let name = name_of(declaration.key());
        Entry {
            section: section_of(declaration.module()),
            tooltip: format!("{name}\n{}\n{}", declaration.doc(), declaration.key()),
            name,
            declaration,
        }
    };
    let mut all: Vec<Entry> = preferences.declarations().into_iter().map(entry).collect();
    all.sort_by_key(|entry| entry.section);
    all
}

/// The innermost module that a section names decides.
fn section_of(path: &str) -> usize {
    let claim = |module| {
        SECTIONS
            .iter()
            .position(|section| section.modules.contains(&module))
    };
    path.rsplit("::")
        .find_map(claim)
        .unwrap_or(SECTIONS.len() - 1)
}

/// `client.editor.gizmo.sizePx` is "Gizmo Size Px".
fn name_of(key: &str) -> String {
    let prefixes = ["client.editor.", "client.ui.", "client."];
    let short = prefixes.iter().find_map(|prefix| key.strip_prefix(prefix));
    let mut name = String::new();
    for part in short.unwrap_or(key).split('.') {
        for (index, letter) in part.chars().enumerate() {
            if index == 0 || letter.is_uppercase() {
                name.extend((!name.is_empty()).then_some(' '));
                name.extend(letter.to_uppercase());
            } else {
                name.push(letter);
            }
        }
    }
    name
}

/// The manual's page of every preference.
pub(crate) fn markdown(preferences: &Preferences) -> String {
    let mut page = String::from(
        "# Every preference\n\n\
         This page is generated from the declarations.\n\
         [Preferences](preferences.md) says how to set them.\n",
    );
    for entries in entries(preferences).chunk_by(|one, other| one.section == other.section) {
        page += &format!(
            "\n## {}\n\n| Key | Default | Takes | Meaning |\n| --- | --- | --- | --- |\n",
            SECTIONS[entries[0].section].title
        );
        for Entry { declaration, .. } in entries {
            page += &format!(
                "| `{}` | `{}` | {} | {} |\n",
                declaration.key(),
                declaration.default_value(),
                declaration.takes(),
                declaration.doc().replace('|', "\\|")
            );
        }
    }
    page
}
