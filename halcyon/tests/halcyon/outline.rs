//! A host for the tests of trees: its data, selection and history.

use std::cell::Cell;

use halcyon::{TreeIntent, TreeSource};

#[derive(Clone, Default)]
pub(crate) struct Entry {
    pub(crate) name: String,
    pub(crate) parent: Option<usize>,
    pub(crate) children: Vec<usize>,
}

/// Names that start with a capital are containers. Those that start with `#` cannot be selected.
#[derive(Clone, Default)]
pub(crate) struct Outline {
    pub(crate) entries: Vec<Entry>,
    top: Vec<usize>,
    /// What came, went or moved, and their parents. Its length is the revision.
    changes: Vec<usize>,
    pub(crate) keeps_no_list: bool,
    pub(crate) selected: Vec<usize>,
    /// Every intent that edited the data.
    pub(crate) history: Vec<TreeIntent<usize>>,
    pub(crate) activated: Vec<usize>,
    pub(crate) calls: Cell<usize>,
}

impl Outline {
    /// From a spelling such as `A(b c) d`.
    pub(crate) fn parse(text: &str) -> Self {
        let (mut outline, mut parents) = (Self::default(), Vec::new());
        for word in text
            .replace('(', " ( ")
            .replace(')', " ) ")
            .split_whitespace()
        {
            match word {
                "(" => parents.push(outline.entries.len() - 1),
                ")" => _ = parents.pop(),
                name => _ = outline.add(parents.last().copied(), name),
            }
        }
        outline
    }

    pub(crate) fn spell(&self) -> String {
        self.spell_all(&self.top)
    }

    fn spell_all(&self, ids: &[usize]) -> String {
        let words = ids.iter().map(|&id| match &self.entries[id] {
            entry if entry.children.is_empty() => entry.name.clone(),
            entry => format!("{}({})", entry.name, self.spell_all(&entry.children)),
        });
        words.collect::<Vec<_>>().join(" ")
    }

    pub(crate) fn add(&mut self, parent: Option<usize>, name: &str) -> usize {
        let id = self.entries.len();
        self.entries.push(Entry {
            name: name.into(),
            parent,
            children: Vec::new(),
        });
        self.changes.push(id);
        self.children_mut(parent).push(id);
        id
    }

    pub(crate) fn unlink(&mut self, id: usize) {
        self.changes.push(id);
        self.children_mut(self.entries[id].parent)
            .retain(|&child| child != id);
    }

    pub(crate) fn id(&self, name: &str) -> usize {
        self.entries
            .iter()
            .position(|entry| entry.name == name)
            .unwrap()
    }

    pub(crate) fn selected_names(&self) -> String {
        let names = self
            .selected
            .iter()
            .map(|&id| self.entries[id].name.as_str());
        names.collect::<Vec<_>>().join(" ")
    }

    pub(crate) fn apply(&mut self, intents: impl IntoIterator<Item = TreeIntent<usize>>) {
        for intent in intents {
            match &intent {
                TreeIntent::Select(ids) => self.selected.clone_from(ids),
                TreeIntent::Toggle(id) if self.selected.contains(id) => {
                    self.selected.retain(|other| other != id);
                }
                TreeIntent::Toggle(id) => self.selected.push(*id),
                TreeIntent::Activate(id) => self.activated.push(*id),
                TreeIntent::Move { ids, parent, index } => {
                    for &id in ids {
                        self.unlink(id);
                        self.entries[id].parent = *parent;
                    }
                    self.children_mut(*parent)
                        .splice(*index..*index, ids.iter().copied());
                    self.history.push(intent);
                }
                TreeIntent::Rename { id, name } => {
                    self.entries[*id].name.clone_from(name);
                    self.history.push(intent);
                }
                _ => unreachable!(),
            }
        }
    }

    fn children_mut(&mut self, parent: Option<usize>) -> &mut Vec<usize> {
        self.changes.extend(parent);
        parent.map_or(&mut self.top, |id| &mut self.entries[id].children)
    }

    fn read(&self) -> &[Entry] {
        self.calls.set(self.calls.get() + 1);
        &self.entries
    }

    fn children(&self, parent: Option<&usize>) -> &[usize] {
        let entries = self.read();
        parent.map_or(&self.top, |&id| &entries[id].children)
    }
}

impl TreeSource for Outline {
    type Id = usize;

    fn revision(&self) -> u64 {
        self.changes.len() as u64
    }

    fn changes_since(&self, revision: u64) -> Option<&[usize]> {
        (!self.keeps_no_list).then(|| &self.changes[revision as usize..])
    }

    fn child_count(&self, parent: Option<&usize>) -> usize {
        self.children(parent).len()
    }

    fn child(&self, parent: Option<&usize>, index: usize) -> usize {
        self.children(parent)[index]
    }

    fn parent(&self, &id: &usize) -> Option<usize> {
        self.read()[id].parent
    }

    fn place(&self, id: &usize) -> Option<usize> {
        let siblings = self.children(self.entries[*id].parent.as_ref());
        siblings.iter().position(|sibling| sibling == id)
    }

    fn name(&self, &id: &usize) -> &str {
        &self.read()[id].name
    }

    fn is_selected(&self, id: &usize) -> bool {
        self.read();
        self.selected.contains(id)
    }

    fn selection(&self) -> Vec<usize> {
        self.selected.clone()
    }

    fn can_select(&self, id: &usize) -> bool {
        !self.name(id).starts_with('#')
    }

    fn can_rename(&self, id: &usize) -> bool {
        self.can_select(id)
    }

    fn can_drag(&self, id: &usize) -> bool {
        self.can_select(id)
    }

    fn accepts(&self, parent: Option<&usize>, _: &usize) -> bool {
        parent.is_none_or(|id| self.name(id).starts_with(char::is_uppercase))
    }
}
