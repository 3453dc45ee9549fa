//! The open set of descriptions that files are read against.

use std::sync::Arc;

use glam::Vec3;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::description::check_member;
use crate::{Category, Component, Described, Description, Material, Value};

/// The descriptions of components, sections of settings and materials, by kind.
#[derive(Clone, Debug, Default)]
pub struct Registry {
    descriptions: IndexMap<Arc<str>, (Category, Description), FxBuildHasher>,
}

impl Registry {
    /// The engine's own descriptions.
    pub fn standard() -> Self {
        let mut registry = Self::default();
        crate::components::register(&mut registry);
        registry.add_as(Category::Asset, Material::description());
        registry
    }

    /// Adds a component, in place of any of the same kind.
    pub fn add(&mut self, description: Description) {
        self.add_as(Category::Component, description);
    }

    /// Adds a description of any category, in place of any of the same kind.
    pub fn add_as(&mut self, category: Category, description: Description) {
        let kind = description.kind.clone();
        self.descriptions.insert(kind, (category, description));
    }

    /// The description of `kind`, whatever its category.
    pub fn get(&self, kind: &str) -> Option<&Description> {
        Some(&self.descriptions.get(kind)?.1)
    }

    /// The description of `kind` in a category, or words that suggest the nearest one.
    pub fn find(&self, category: Category, kind: &str) -> Result<&Description, String> {
        match self.descriptions.get(kind) {
            Some((found, description)) if *found == category => Ok(description),
            _ => {
                let what = match category {
                    Category::Component => "component",
                    Category::Settings => "section of settings",
                    Category::Asset => "type of asset",
                };
                Err(unknown(
                    what,
                    kind,
                    self.all(category).map(|known| &*known.kind),
                ))
            }
        }
    }

    /// The descriptions of a category, in the order added.
    pub fn all(&self, category: Category) -> impl Iterator<Item = &Description> {
        let entries = self.descriptions.values();
        entries.filter_map(move |(found, description)| (*found == category).then_some(description))
    }

    /// Splits a setting's path into its section and the path of a field in that.
    pub(crate) fn setting<'a>(&self, path: &'a str) -> Result<(&Description, &'a str), String> {
        let mut sections = self.all(Category::Settings);
        let within = |section: &Description| path.strip_prefix(&*section.kind)?.strip_prefix('.');
        if let Some(found) = sections.find_map(|section| Some((section, within(section)?))) {
            return Ok(found);
        }
        let (section, key) = path.rsplit_once('.').unwrap_or((path, ""));
        Ok((self.find(Category::Settings, section)?, key))
    }

    /// Whether the field of `kind` at `path` may hold `value`.
    pub fn check_field(&self, kind: &str, path: &str, value: &Value) -> Result<(), String> {
        let description = match self.get(kind) {
            Some(description) => description,
            None => self.find(Category::Component, kind)?,
        };
        description.find(path)?.check(value)
    }

    /// Whether a record may carry `component`.
    pub fn check_component(&self, component: &Component) -> Result<(), String> {
        let description = self.find(Category::Component, &component.kind)?;
        let mut fields = component.fields.iter().filter(|_| !component.is_removal());
        fields.try_for_each(|(key, value)| check_member(&description.fields, key, value))
    }

    /// The description of the first of these components that makes its object a region.
    pub fn region_among(&self, components: &[Component]) -> Option<&Description> {
        let present = components.iter().filter(|it| !it.is_removal());
        (present.filter_map(|it| self.get(&it.kind))).find(|it| it.is_region())
    }

    /// Whether an object with these components may have this rotation.
    pub fn check_unturned(&self, rotation: Vec3, components: &[Component]) -> Result<(), String> {
        if rotation == Vec3::ZERO {
            return Ok(());
        }
        self.region_among(components).map_or(Ok(()), |region| {
            Err(format!(
                "a {} lies along the world's axes, so its rotation must be 0",
                region.label
            ))
        })
    }

    /// A component as JSON, with the defaults filled in for the fields that it does not state.
    pub fn resolved(&self, component: &Component) -> serde_json::Value {
        let description = self.get(&component.kind);
        let whole = description.map(|description| description.with_defaults(&component.fields));
        let mut members =
            serde_json::Map::from_iter([("$type".to_owned(), (*component.kind).into())]);
        for (key, value) in whole.as_ref().unwrap_or(&component.fields).iter() {
            members.insert(
                key.to_string(),
                value.to_string().parse().unwrap_or_default(),
            );
        }
        members.into()
    }
}

/// Says that `word` is not known, and suggests the nearest of those that are.
pub(crate) fn unknown<'a>(
    what: &str,
    word: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> String {
    let word: String = word.chars().take(80).collect();
    let lower = word.to_lowercase();
    let likeness = |other: &str| strsim::jaro_winkler(&lower, &other.to_lowercase());
    let rated = known.into_iter().map(|other| (likeness(other), other));
    match rated.max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((likeness, nearest)) if likeness > 0.75 => {
            format!("unknown {what} \"{word}\"; did you mean \"{nearest}\"?")
        }
        _ => format!("unknown {what} \"{word}\""),
    }
}
