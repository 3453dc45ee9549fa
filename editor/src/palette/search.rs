//! What the palette can find, and the ranking of it. Objects are searched a slice in each frame.

use std::cmp::Reverse;

use dh_engine::{Game, Verb};
use dh_world::Scene;

use super::score::Query;
use crate::actions::{Action, index};
use crate::features;
use crate::options::{catalog, general};

/// How many of the scene's slots one frame searches.
const SLICE: usize = 8192;

/// How many objects are listed, of however many match.
const MOST_OBJECTS: usize = 50;

#[derive(Clone, Copy)]
pub(super) enum Target {
    Action(&'static Action),
    Verb(Verb<()>),
    Preference(&'static str),
}

pub(super) struct Entry {
    pub target: Target,
    pub name: String,
    /// Where it is found, or what it does.
    pub place: String,
    /// Further words that find it.
    context: String,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Found {
    Entry(usize),
    Object(usize),
}

pub(super) struct Search {
    pub entries: Vec<Entry>,
    /// Best first.
    pub found: Vec<(Reverse<i32>, Found)>,
    query: Query,
    /// The first slot of the scene that has not been searched, until all have.
    next_slot: Option<usize>,
}

impl Target {
    /// What the list of recent picks calls it.
    pub(super) fn key(self) -> &'static str {
        match self {
            Self::Action(action) => action.verb,
            Self::Verb(verb) => verb.name,
            Self::Preference(key) => key,
        }
    }

    /// Of two equal matches, a menu's row comes before a preference, and that before a verb.
    fn bonus(self) -> i32 {
        match self {
            Self::Action(_) => 12,
            Self::Preference(_) => -4,
            Self::Verb(_) => -8,
        }
    }
}

impl Search {
    pub(super) fn new(game: &Game) -> Self {
        let actions = index::all().into_iter().map(|listed| Entry {
            target: Target::Action(listed.action),
            context: format!("{} {}", listed.menu, listed.action.verb),
            place: if listed.menu.is_empty() {
                listed.action.help
            } else {
                listed.menu
            }
            .to_owned(),
            name: listed.name,
        });
        let is_plain =
            |verb: &&Verb<()>| features::actions().all(|action| action.verb != verb.name);
        let verbs = game.verbs().iter().filter(is_plain).map(|verb| Entry {
            target: Target::Verb(*verb),
            name: verb.name.to_owned(),
            place: verb.help.to_owned(),
            context: String::new(),
        });
        let preferences = catalog::entries(&game.preferences)
            .into_iter()
            .map(|entry| {
                let key = entry.declaration.key();
                Entry {
                    target: Target::Preference(key),
                    name: general::name_of(key).map_or(entry.name, str::to_owned),
                    place: format!("Options › {}", catalog::SECTIONS[entry.section].title),
                    context: key.to_owned(),
                }
            });
        Self {
            entries: actions.chain(preferences).chain(verbs).collect(),
            found: Vec::new(),
            query: Query::default(),
            next_slot: None,
        }
    }

    /// Starts over. `recent` holds the keys of the last picks, newest first.
    pub(super) fn ask(&mut self, text: &str, recent: &str) {
        self.query = Query::new(text);
        self.next_slot = (!self.query.is_empty()).then_some(0);
        self.found.clear();
        for (index, entry) in self.entries.iter().enumerate() {
            let age = recent
                .split_whitespace()
                .position(|key| key == entry.target.key());
            let recency = age.map_or(0, |age| 40 - age.min(20) as i32);
            let score = match self.query.is_empty() {
                true => Some(0),
                false => self
                    .query
                    .score(&entry.name, &entry.context)
                    .map(|score| score + entry.target.bonus()),
            };
            self.found
                .extend(score.map(|score| (Reverse(score + recency), Found::Entry(index))));
        }
        self.found.sort_unstable();
    }

    pub(super) fn is_finished(&self) -> bool {
        self.next_slot.is_none()
    }

    /// Searches the next slice of the scene, by name and by id.
    pub(super) fn advance(&mut self, scene: &Scene) {
        let Some(start) = self.next_slot else {
            return;
        };
        let end = scene.capacity().min(start + SLICE);
        self.next_slot = (end < scene.capacity()).then_some(end);
        for slot in start..end {
            let object = scene.handle_at(slot).and_then(|handle| scene.get(handle));
            let score =
                object.and_then(|object| self.query.score(object.name(), object.id().as_str()));
            self.found
                .extend(score.map(|score| (Reverse(score), Found::Object(slot))));
        }
        self.found.sort_unstable();
        let mut objects = 0;
        self.found.retain(|(_, found)| {
            objects += usize::from(matches!(found, Found::Object(_)));
            objects <= MOST_OBJECTS || matches!(found, Found::Entry(_))
        });
    }
}
