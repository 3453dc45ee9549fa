//! What may end the word that is being typed, as the verb's usage says.

use dh_content::{Category, Description, FieldDescription, FieldKind};
use dh_world::{Handle, Scene, line};

use super::Verb;
use super::rows::find;
use crate::Preferences;

/// No more than this many candidates are gathered of each kind of match.
const MOST: usize = 100;
/// How many of the scene's slots one frame searches.
const SLICE: usize = 4096;
const PROPERTIES: [&str; 9] = [
    "name",
    "parent",
    "enabled",
    "static",
    "lightmapScale",
    "locked",
    "position",
    "rotation",
    "scale",
];

/// All that a line can name.
pub(super) struct Vocabulary<'a> {
    pub verbs: &'a [Verb<()>],
    pub preferences: &'a Preferences,
    pub scene: &'a Scene,
}

pub(super) struct Candidate {
    /// As it is written in the line.
    pub word: String,
    pub hint: String,
}

/// The ways to go on from a line.
#[derive(Default)]
pub(super) struct Completion {
    /// The line before its last word.
    pub stem: String,
    /// Those that begin with the word, then those that hold it.
    pub(crate) candidates: Vec<Candidate>,
    /// How many begin with it.
    leading: usize,
    /// The line's verb, once that is written out.
    pub verb: Option<Verb<()>>,
    word: String,
    /// The first slot of the scene that has not been searched, while the search goes on.
    next_slot: Option<usize>,
}

impl Completion {
    pub(super) fn of(text: &str, vocabulary: &Vocabulary) -> Self {
        let (stem, word) = text.split_at(last_word(text));
        let mut completion = Self {
            stem: stem.to_owned(),
            word: word.trim_matches('"').to_owned(),
            ..Self::default()
        };
        match line::split(stem).as_deref() {
            Ok([]) if !word.is_empty() => completion.offer_verbs(vocabulary),
            Ok([name, before @ ..]) => {
                let verb = vocabulary.verbs.iter().find(|verb| verb.name == name);
                completion.verb = verb.copied();
                if let Some(wanted) = verb.and_then(|verb| parameter(verb.usage, before.len())) {
                    completion.offer_argument(wanted, before, vocabulary);
                }
            }
            _ => {}
        }
        completion
    }

    /// The line with a candidate as its last word.
    pub(super) fn line_with(&self, index: usize) -> String {
        format!("{}{}", self.stem, self.candidates[index].word)
    }

    /// The line as far as all that begin with the word agree, if that is further than it goes.
    pub(super) fn agreed(&self) -> Option<String> {
        let (first, others) = self.candidates[..self.leading].split_first()?;
        let agrees = |length: &usize| {
            let start = &first.word[..*length];
            others.iter().all(|other| other.word.starts_with(start))
        };
        let ends = first.word.char_indices().map(|(at, it)| at + it.len_utf8());
        let start = &first.word[..ends.take_while(agrees).last()?];
        let is_further = start.trim_matches('"').len() > self.word.len();
        is_further.then(|| format!("{}{start}", self.stem))
    }

    /// Whether the first candidate is the only one that can be meant.
    pub(super) fn is_certain(&self) -> bool {
        self.leading == 1 || self.candidates.len() == 1
    }

    fn wants(&self, word: &str) -> Option<bool> {
        let leads = find(word, &self.word)? == 0;
        let gathered = match leads {
            true => self.leading,
            false => self.candidates.len() - self.leading,
        };
        (gathered < MOST).then_some(leads)
    }

    fn offer(&mut self, word: &str, hint: &str) {
        if let Some(leads) = self.wants(word) {
            self.insert(leads, line::quote(word).into_owned(), hint);
        }
    }

    /// Offers a JSON value, which is written as it is.
    fn offer_value(&mut self, json: String, hint: &str) {
        if let Some(leads) = self.wants(json.trim_matches('"'))
            && self.candidates.iter().all(|known| known.word != json)
        {
            self.insert(leads, json, hint);
        }
    }

    fn insert(&mut self, leads: bool, word: String, hint: &str) {
        let place = if leads {
            self.leading
        } else {
            self.candidates.len()
        };
        let hint = hint.lines().next().unwrap_or_default().to_owned();
        self.candidates.insert(place, Candidate { word, hint });
        self.leading += usize::from(leads);
    }

    fn offer_verbs(&mut self, vocabulary: &Vocabulary) {
        for verb in vocabulary.verbs {
            self.offer(verb.name, verb.help);
        }
    }

    fn offer_argument(&mut self, wanted: &str, before: &[String], vocabulary: &Vocabulary) {
        let (scene, preferences) = (vocabulary.scene, vocabulary.preferences);
        let registry = scene.library().registry();
        let described = |back: usize| registry.get(before.iter().nth_back(back)?);
        match wanted {
            "VERB" => self.offer_verbs(vocabulary),
            "KEY" => {
                for declaration in preferences.declarations() {
                    self.offer(declaration.key(), declaration.doc());
                }
            }
            "VALUE" => self.offer_preference_values(before, preferences),
            "OBJ" | "CUTTER" | "PARENT" | "AFTER" => self.next_slot = Some(0),
            "COMPONENT" | "KIND" | "PROPERTY" => {
                if wanted == "PROPERTY" {
                    PROPERTIES.iter().for_each(|name| self.offer(name, ""));
                }
                let owner = before.first().and_then(|name| found(scene, name));
                let carried = owner.and_then(|owner| scene.get(owner));
                let carried = carried.map_or(&[][..], |object| object.components());
                let mut all: Vec<&Description> = registry.all(Category::Component).collect();
                all.sort_by_key(|it| !carried.iter().any(|own| own.kind == it.kind));
                all.iter().for_each(|it| self.offer(&it.kind, &it.doc));
            }
            "FIELD" => self.offer_fields("", described(0).map_or(&[], |it| &it.fields)),
            "PATH" => {
                for section in registry.all(Category::Settings) {
                    self.offer_fields(&format!("{}.", section.kind), &section.fields);
                }
            }
            "JSON" => {
                let field = described(1).and_then(|it| it.field(before.last()?));
                match field.map(|field| &field.kind) {
                    Some(FieldKind::Bool) => self.offer_booleans(),
                    Some(FieldKind::OneOf(numbers)) => {
                        for number in numbers {
                            self.offer_value(number.to_string(), "");
                        }
                    }
                    Some(FieldKind::Choice(words)) => {
                        for word in words {
                            self.offer_value(serde_json::json!(word).to_string(), "");
                        }
                    }
                    _ => {}
                }
            }
            choices if choices.contains('|') => {
                choices.split('|').for_each(|word| self.offer(word, ""));
            }
            _ => {}
        }
    }

    fn offer_preference_values(&mut self, before: &[String], preferences: &Preferences) {
        let [key] = before else { return };
        let Ok(value) = preferences.value(key) else {
            return;
        };
        self.offer_value(value.to_string(), "What it holds now");
        let declarations = preferences.declarations();
        if let Some(declaration) = declarations.iter().find(|it| it.key() == key) {
            self.offer_value(declaration.default_value().to_string(), "Its default");
        }
        if value.is_boolean() {
            self.offer_booleans();
        }
    }

    fn offer_booleans(&mut self) {
        self.offer_value("true".to_owned(), "");
        self.offer_value("false".to_owned(), "");
    }

    fn offer_fields(&mut self, prefix: &str, fields: &[FieldDescription]) {
        for field in fields {
            let path = format!("{prefix}{}", field.key);
            match &field.kind {
                FieldKind::Group(inner) => self.offer_fields(&format!("{path}."), inner),
                _ => self.offer(&path, &field.doc),
            }
        }
    }

    /// Whether objects are left to search.
    pub(super) fn is_searching(&self) -> bool {
        self.next_slot.is_some()
    }

    /// Searches the next slice of the scene. An object is offered by its name, or by its id where
    /// the name would not find it.
    pub(super) fn advance(&mut self, scene: &Scene) {
        let Some(start) = self.next_slot else { return };
        let end = scene.capacity().min(start + SLICE);
        self.next_slot = (end < scene.capacity()).then_some(end);
        let handles = (start..end).filter_map(|slot| scene.handle_at(slot));
        for (handle, object) in handles.filter_map(|it| Some((it, scene.get(it)?))) {
            let (name, id) = (object.name(), object.id().as_str());
            match self.wants(name) {
                Some(leads) if found(scene, name) == Some(handle) => {
                    self.insert(leads, line::quote(name).into_owned(), id);
                }
                Some(leads) => self.insert(leads, line::quote(id).into_owned(), name),
                None => self.offer(id, name),
            }
            if self.leading == MOST {
                self.next_slot = None;
                break;
            }
        }
    }
}

/// Finding a name that nothing has would search the whole scene for the nearest spelling.
fn found(scene: &Scene, name: &str) -> Option<Handle> {
    scene.is_name_taken(name).then(|| scene.find(name).ok())?
}

/// Where the last word begins. A space inside quotes does not end one.
fn last_word(text: &str) -> usize {
    let (mut start, mut quoted, mut escaped) = (0, false, false);
    for (byte, character) in text.char_indices() {
        if character.is_whitespace() && !quoted {
            start = byte + character.len_utf8();
        }
        quoted ^= character == '"' && !escaped;
        escaped = character == '\\' && !escaped;
    }
    start
}

/// What the usage calls the argument at `index`.
fn parameter(usage: &str, index: usize) -> Option<&str> {
    let mut names = usage.split_whitespace();
    let repeated = names.clone().next_back().filter(|last| last.contains('…'));
    let name = names.nth(index).or(repeated)?;
    Some(name.trim_matches(['[', ']', '…']))
}
