//! Finds the lines of a map's source that clashes are about.

use rustc_hash::FxHashMap;

use super::Clash;
use crate::Property;
use crate::jsonc::{Node, Scanner};

/// The line of each clash in a map's `text`. What the file no longer states is given the line of
/// whatever held it.
pub fn clash_lines(text: &str, clashes: &[Clash]) -> Vec<u32> {
    let mut scanner = Scanner::new(text);
    scanner.peek();
    let root = Node::parse(text, scanner.offset()..text.len()).unwrap_or_default();
    let list = root.member("objects").unwrap_or(&root);
    let records: FxHashMap<_, _> = (list.children.iter())
        .filter_map(|record| Some((stated(text, record, "id")?, record)))
        .collect();
    let line_ends: Vec<usize> = text.match_indices('\n').map(|(end, _)| end).collect();
    let node_of = |clash: &Clash| {
        let subject = clash.subject.as_str();
        let part = |(end, _)| {
            let (instance, name) = (*records.get(&subject[..end])?, &subject[end + 1..]);
            let entry = entry(text, instance, "children", &["path", "id"], name);
            Some(entry.unwrap_or(instance))
        };
        let record = records.get(subject).copied();
        match record.or_else(|| subject.match_indices('/').find_map(part)) {
            Some(holder) => within(text, holder, clash.property.as_ref()),
            None => setting(&root, subject).unwrap_or(list),
        }
    };
    let starts = clashes.iter().map(|clash| node_of(clash).start);
    starts
        .map(|start| line_ends.partition_point(|&end| end < start) as u32 + 1)
        .collect()
}

fn within<'a>(text: &str, holder: &'a Node, property: Option<&Property>) -> &'a Node {
    let Some(property) = property else {
        return holder;
    };
    let component = match property {
        Property::Component(kind) | Property::Field(kind, _) => {
            entry(text, holder, "components", &["$type"], kind)
        }
        _ => None,
    };
    let holder = component.unwrap_or(holder);
    match property {
        Property::Field(_, path) => setting(holder, path),
        _ => holder.member(property.key()),
    }
    .unwrap_or(holder)
}

/// The deepest member along a dotted path. A key, such as a slot's name, may have dots of its own.
fn setting<'a>(node: &'a Node, path: &str) -> Option<&'a Node> {
    node.member(path).or_else(|| {
        let (key, rest) = path.split_once('.')?;
        let member = node.member(key)?;
        setting(member, rest).or(Some(member))
    })
}

/// The entry of `holder`'s `list` that states `wanted` under one of `keys`.
fn entry<'a>(
    text: &str,
    holder: &'a Node,
    list: &str,
    keys: &[&str],
    wanted: &str,
) -> Option<&'a Node> {
    holder.member(list)?.children.iter().find(|entry| {
        keys.iter()
            .any(|key| stated(text, entry, key).as_deref() == Some(wanted))
    })
}

fn stated(text: &str, node: &Node, key: &str) -> Option<String> {
    serde_json::from_str(&text[node.member(key)?.value.clone()]).ok()
}
