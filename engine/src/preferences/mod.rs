//! The live values of the preferences, and the file that keeps them.

mod declaration;
pub mod interface;
mod setting;

use std::io;
use std::path::{Path, PathBuf};

use halcyon::Color;
use rustc_hash::FxHashMap;
use serde_json::{Map, Value};

use crate::console::suggestion;
use declaration::Kind;
pub use declaration::{Declaration, Preference};
pub use setting::Setting;

const FORMAT_VERSION: u64 = 1;

/// Every declared preference and what it holds. A change applies on the next frame.
#[derive(Debug, Default)]
pub struct Preferences {
    declared: FxHashMap<&'static str, Declaration>,
    /// What the user has set, with the keys that this build does not know.
    stored: Map<String, Value>,
    file: Option<PathBuf>,
    unwritten: bool,
    revision: u64,
}

impl Preferences {
    /// Reads the preferences kept in `folder`. A damaged file is set aside, and one that a newer
    /// program wrote is left alone. Neither is overwritten.
    pub fn open(folder: &Path) -> Self {
        let file = folder.join("preferences.json");
        let (stored, writable) = match read(&file) {
            Ok(stored) if is_newer(&file, &stored) => (Map::new(), false),
            Ok(stored) => (stored, true),
            Err(cause) => (Map::new(), set_aside(&file, &cause)),
        };
        Self {
            declared: FxHashMap::default(),
            stored,
            file: writable.then_some(file),
            unwritten: false,
            revision: 0,
        }
    }

    /// The folder that they are kept in.
    pub(crate) fn folder(&self) -> Option<&Path> {
        self.file.as_deref()?.parent()
    }

    /// Makes preferences known to `set` and `get`, and brings their stored values into range.
    pub fn declare(&mut self, declarations: &[Declaration]) {
        for declaration in declarations {
            self.declared.insert(declaration.key(), *declaration);
            if let Some(stored) = self.stored.get_mut(declaration.key()) {
                *stored = declaration.admit(stored.take()).unwrap_or_else(|cause| {
                    log::warn!("{cause}; it is back at its default");
                    declaration.default_value()
                });
            }
        }
    }

    /// Every declared preference, sorted by key.
    pub fn declarations(&self) -> Vec<Declaration> {
        let mut all: Vec<Declaration> = self.declared.values().copied().collect();
        all.sort_by_key(Declaration::key);
        all
    }

    /// A number that changes whenever any preference does.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Whether a switch is on.
    pub fn on(&self, preference: &Preference<bool>) -> bool {
        let declaration = preference.declaration();
        let stored = self.stored.get(declaration.key()).and_then(Value::as_bool);
        stored.unwrap_or(matches!(declaration.kind, Kind::Switch(true)))
    }

    /// What a number holds.
    pub fn number(&self, preference: &Preference<f32>) -> f32 {
        let declaration = preference.declaration();
        let Kind::Number { default, .. } = declaration.kind else {
            unreachable!("only `Preference::number` makes a `Preference<f32>`");
        };
        let stored = self.stored.get(declaration.key()).and_then(Value::as_f64);
        stored.unwrap_or(default) as f32
    }

    /// What a colour holds.
    pub fn color(&self, preference: &Preference<Color>) -> Color {
        let declaration = preference.declaration();
        let Kind::Color(default) = declaration.kind else {
            unreachable!("only `Preference::color` makes a `Preference<Color>`");
        };
        let stored = self.stored.get(declaration.key());
        let [red, green, blue, alpha] = stored.and_then(declaration::channels).unwrap_or(default);
        Color::srgb(red, green, blue).with_alpha(f32::from(alpha) / 255.0)
    }

    /// What a text or a choice holds.
    pub fn text(&self, preference: &Preference<str>) -> &str {
        let declaration = preference.declaration();
        let default = match declaration.kind {
            Kind::Text(default) => default,
            Kind::Choice(words) => words[0],
            _ => unreachable!("only a text or a choice is a `Preference<str>`"),
        };
        let stored = self.stored.get(declaration.key()).and_then(Value::as_str);
        stored.unwrap_or(default)
    }

    /// Stores a value, clamped to the preference's range. One of another type is logged and dropped.
    pub fn set<T: ?Sized>(&mut self, preference: &Preference<T>, value: impl Into<Value>) {
        self.put(&preference.declaration(), value.into());
    }

    /// As [`Self::set`], for a preference of any type.
    pub fn put(&mut self, declaration: &Declaration, value: Value) {
        if let Err(cause) = self.store(*declaration, value) {
            log::error!("{cause}");
        }
    }

    /// What a preference of any type holds.
    pub fn setting(&self, declaration: &Declaration) -> Setting<'_> {
        Setting::of(declaration.kind, self.stored.get(declaration.key()))
    }

    /// Whether a preference holds anything but its default.
    pub fn is_changed(&self, declaration: &Declaration) -> bool {
        self.setting(declaration) != Setting::of(declaration.kind, None)
    }

    /// Forgets what was set, so that the preference follows its default in later versions too.
    pub fn reset(&mut self, declaration: &Declaration) {
        self.unwritten |= self.stored.remove(declaration.key()).is_some();
    }

    /// What the preference named `key` holds.
    pub(crate) fn value(&self, key: &str) -> Result<Value, String> {
        let declaration = self.find(key)?;
        let stored = self.stored.get(key).cloned();
        Ok(stored.unwrap_or_else(|| declaration.default_value()))
    }

    /// Stores a value as it is typed in the console.
    pub(crate) fn set_typed(&mut self, key: &str, word: &str) -> Result<(), String> {
        let declaration = self.find(key)?;
        self.store(declaration, declaration.parse(word))
    }

    /// Writes the file if anything changed.
    pub(crate) fn flush(&mut self) {
        if std::mem::take(&mut self.unwritten)
            && let Some(file) = &self.file
            && let Err(cause) = write(file, &self.stored)
        {
            log::warn!(
                "{}: the preferences were not saved: {cause}",
                file.display()
            );
        }
    }

    fn store(&mut self, declaration: Declaration, value: Value) -> Result<(), String> {
        let value = declaration.admit(value)?;
        if self.stored.get(declaration.key()) != Some(&value) {
            self.stored.insert(declaration.key().to_owned(), value);
            self.unwritten = true;
            self.revision += 1;
        }
        Ok(())
    }

    /// The preference named `key`, or a sentence that names the nearest.
    pub fn find(&self, key: &str) -> Result<Declaration, String> {
        self.declared.get(key).copied().ok_or_else(|| {
            let hint = suggestion(key, self.declared.keys().copied());
            format!("there is no preference `{key}`{hint}")
        })
    }
}

impl Drop for Preferences {
    fn drop(&mut self) {
        self.flush();
    }
}

fn read(file: &Path) -> io::Result<Map<String, Value>> {
    let bytes = match std::fs::read(file) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Map::new()),
        bytes => bytes?,
    };
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let settings = json_spanned_value::Settings {
        allow_comments: true,
        allow_trailing_comma: true,
        ..Default::default()
    };
    Ok(json_spanned_value::from_str_with_settings(
        &text, &settings,
    )?)
}

/// Whether a newer program wrote the file, in which case the user is told.
fn is_newer(file: &Path, stored: &Map<String, Value>) -> bool {
    let version = stored.get("version").and_then(Value::as_u64);
    let newer = version.filter(|version| *version > FORMAT_VERSION);
    if let Some(version) = newer {
        log::warn!(
            "{}: version {version} is newer than this program, which reads version \
             {FORMAT_VERSION}; the defaults are used, and preferences will not be saved",
            file.display()
        );
    }
    newer.is_some()
}

/// Whether the path is free for a new file afterwards.
fn set_aside(file: &Path, cause: &io::Error) -> bool {
    let aside = (1..)
        .map(|count| file.with_extension(format!("damaged-{count}.json")))
        .find(|aside| !aside.exists())
        .expect("some number is not taken");
    let moved = std::fs::rename(file, &aside).is_ok();
    if moved {
        log::warn!(
            "{}: {cause}; it is kept as {}",
            file.display(),
            aside.display()
        );
    } else {
        log::warn!("{}: {cause}; preferences will not be saved", file.display());
    }
    moved
}

fn write(file: &Path, stored: &Map<String, Value>) -> io::Result<()> {
    let mut document = Map::from_iter([("version".to_owned(), FORMAT_VERSION.into())]);
    document.extend(stored.clone());
    if let Some(folder) = file.parent() {
        std::fs::create_dir_all(folder)?;
    }
    let text = serde_json::to_string_pretty(&document)? + "\n";
    dh_content::write_atomically(file, text.as_bytes())
        .map_err(|problem| io::Error::other(problem.message))
}
