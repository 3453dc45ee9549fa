//! The reference page: every key of every source file, in Markdown.

use super::grammar::{self, TYPES};
use crate::{
    Category, Described, Description, FieldDescription, FieldKind, Material, RecordKind, Registry,
    SeaState, Value,
};

const OPENING: &str = "# Reference

`dh schema --markdown` generates this page from the descriptions that the readers use.
";

impl Registry {
    /// A Markdown page with a table for each description.
    pub fn reference(&self) -> String {
        let mut page = format!("{OPENING}\n## Records\n\n| `$type` | Is |\n| --- | --- |\n");
        for kind in RecordKind::ALL {
            page += &row(&[&code(kind.as_str()), grammar::record_doc(kind)]);
        }
        page += "\nA record has an `id`, and an override an `id` or a `path`. ";
        page += "Either may have `components`, and these keys.\n";
        page += &table(&grammar::properties());
        for (heading, category) in [
            ("Components", Category::Component),
            ("A map's settings", Category::Settings),
        ] {
            page += &format!("\n## {heading}\n");
            page.extend(self.all(category).map(section));
        }
        page += &format!("\n## Materials\n{}", section(&Material::description()));
        page += &format!("\n## Sea states\n{}", section(&SeaState::description()));
        page += "\n## Types of a declared field\n\n";
        page += "| `type` | Its own keys | Holds | Without a `default` |\n";
        page += "| --- | --- | --- | --- |\n";
        for entry in TYPES {
            let keys = codes(entry.keys);
            page += &row(&[&code(entry.word), &keys, entry.holds, entry.plainest]);
        }
        page
    }
}

fn section(description: &Description) -> String {
    let mut text = format!("\n### `{}`\n", description.kind);
    if !description.doc.is_empty() {
        text += &format!("\n{}\n", description.doc);
    }
    if !description.fields.is_empty() {
        text += &table(&description.fields);
    }
    for (heading, signals) in [
        ("Inputs", &description.inputs),
        ("Outputs", &description.outputs),
    ] {
        if !signals.is_empty() {
            text += &format!("\n{heading}: {}.\n", codes(signals));
        }
    }
    text
}

fn table(fields: &[FieldDescription]) -> String {
    let heading = "\n| Key | Holds | Default | Meaning |\n| --- | --- | --- | --- |\n";
    heading.to_owned() + &rows("", fields)
}

/// A row for each field, and below it those of its members.
fn rows(prefix: &str, fields: &[FieldDescription]) -> String {
    let mut text = String::new();
    for field in fields {
        let mut key = format!("{prefix}{}", field.key);
        let default = match &field.default {
            Value::Null | Value::Object(_) => String::new(),
            value => code(&value.to_string()),
        };
        text += &row(&[&code(&key), &field.kind.words(), &default, &field.doc]);
        let mut kind = &field.kind;
        while let FieldKind::List(element) = kind {
            key += "[]";
            kind = element;
        }
        if let FieldKind::Group(members) = kind {
            text += &rows(&format!("{key}."), members);
        }
    }
    text
}

fn row(cells: &[&str]) -> String {
    let cell = |text: &&str| text.replace('|', "\\|").replace(['\r', '\n'], " ");
    let cells: Vec<_> = cells.iter().map(cell).collect();
    format!("| {} |\n", cells.join(" | "))
}

fn code(text: &str) -> String {
    format!("`{text}`")
}

fn codes(words: &[impl AsRef<str>]) -> String {
    let codes: Vec<_> = words.iter().map(|word| code(word.as_ref())).collect();
    codes.join(", ")
}
