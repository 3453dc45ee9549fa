//! Turns a set of changes into the splices of one file, or into the reason for writing none.

use std::ops::Range;
use std::path::Path;

use rustc_hash::FxHashMap;

use super::inherited::Overrider;
use super::outline::Outline;
use super::spelling::{self, Spelling};
use super::{Clash, SaveError, carrying, malformed, record, settings};
use crate::jsonc::{Fault, Node, Scanner};
use crate::source::{Reading, Report};
use crate::splice::{Excerpt, Insertion, Layout, Piece, Splicer, Style, Surroundings};
use crate::{
    Changes, Diagnostics, Fields, ObjectId, Place, Record, RecordChange, Registry, SettingChange,
    Settings, Severity, Value,
};

pub(super) fn plan<'a>(
    file: &'a Path,
    text: &'a str,
    is_sound: bool,
    pallet: &'a str,
    registry: &'a Registry,
    changes: &'a Changes,
) -> Result<Splicer<'a>, SaveError> {
    let mut report = Report::new(file, text);
    let mut clashes = Vec::new();
    let planned = Outline::scan(text, is_sound, changes, &mut report).and_then(|outline| {
        let mut planner = Planner {
            text,
            spelling: Spelling { pallet, registry },
            splicer: Splicer::new(text, Style::of(text, &outline.root, &outline.records)),
            report: &mut report,
            clashes: &mut clashes,
        };
        if !planner.report.failed() {
            planner.map(&outline, changes)?;
        }
        Ok(planner.splicer)
    });
    let planned = planned.map_err(|fault| report.fault(fault));
    let mut problems = Diagnostics::new();
    match (planned, report.finish(&mut problems)) {
        (Ok(splicer), Some(_)) if clashes.is_empty() => Ok(splicer),
        (Ok(_), Some(_)) => Err(SaveError::Clash {
            file: file.into(),
            clashes,
        }),
        _ => Err(malformed(problems)),
    }
}

struct Planner<'a, 'b> {
    text: &'a str,
    spelling: Spelling<'a>,
    splicer: Splicer<'a>,
    report: &'b mut Report<'a>,
    clashes: &'b mut Vec<Clash>,
}

impl<'a> Planner<'a, '_> {
    fn map(&mut self, outline: &Outline, changes: &Changes) -> Result<(), Fault> {
        let mut removed = Vec::new();
        let mut added = Vec::new();
        let mut gaps: FxHashMap<&ObjectId, usize> = FxHashMap::default();
        let mut excerpts = FxHashMap::default();
        let former: FxHashMap<_, _> = changes.former.iter().map(|(id, text)| (id, text)).collect();
        let moving = carrying::moving(changes);
        let layout = (!moving.is_empty())
            .then(|| carrying::records(self.text))
            .flatten();
        let inherited = changes.inherited.records.iter();
        let inherited: FxHashMap<_, _> = inherited.map(|base| (&base.id, base)).collect();
        for change in &changes.records {
            let Some(Record { id, .. }) = change.after.as_ref().or(change.before.as_ref()) else {
                continue;
            };
            if let Some(base) = inherited.get(id) {
                let index = outline.index(id);
                let range = index.map(|index| outline.records[index].clone());
                match (
                    index,
                    self.inherited(range, base, change, outline.root.start)?,
                ) {
                    (Some(index), None) => removed.push(index),
                    (None, Some(entry)) => added.push((outline.records.len(), entry)),
                    _ => {}
                }
                continue;
            }
            let index = outline.index(id);
            if let Some((deletion, index)) = moving.get(id).zip(index) {
                let Some(after) = &change.after else { continue };
                removed.push(index);
                match layout
                    .as_ref()
                    .and_then(|layout| self.lift(layout, index, deletion, after))
                {
                    Some(excerpt) => drop(excerpts.insert(id.as_str(), excerpt)),
                    None => self.record(outline.records[index].clone(), deletion)?,
                }
            } else if let (None, Some(after), Some(text)) = (index, &change.after, former.get(id))
                && let Some((old, surroundings)) = Surroundings::split(text)
                && let Some(text) = self.respell(&old, None, after)
            {
                let excerpt = Excerpt {
                    text,
                    surroundings,
                    ..Excerpt::default()
                };
                excerpts.insert(id.as_str(), excerpt);
            }
            match (
                index.filter(|_| !moving.contains_key(id)),
                &change.before,
                &change.after,
            ) {
                (Some(index), _, after) => {
                    self.record(outline.records[index].clone(), change)?;
                    removed.extend(after.is_none().then_some(index));
                }
                (None, _, None) => {}
                (None, Some(_), Some(_)) => self.clash(id),
                (None, None, Some(after)) => {
                    let gap = match &change.follows {
                        Some(Place::First) => Some(0),
                        Some(Place::After(id)) => (gaps.get(id).copied())
                            .or_else(|| outline.index(id).map(|index| index + 1)),
                        None => None,
                    };
                    let gap = *gaps
                        .entry(id)
                        .or_insert(gap.unwrap_or(outline.records.len()));
                    let value = Value::Object(self.spelling.record(after));
                    self.check(id, &value, outline.root.start);
                    added.push((gap, value));
                }
            }
        }
        removed.sort_unstable();
        added.sort_by_key(|(gap, _)| *gap);
        // The lines beside a record that goes may go with it, so nothing returns between them.
        let goes = |index: usize| removed.binary_search(&index).is_ok();
        for (id, &gap) in &gaps {
            if (goes(gap) || gap.checked_sub(1).is_some_and(goes))
                && let Some(excerpt) = excerpts.get_mut(id.as_str())
            {
                excerpt.surroundings = Surroundings::default();
            }
        }

        let mut members = self.settings(outline, &changes.settings, &changes.inherited.settings);
        if let Some(list) = outline.root.member("objects") {
            let insertions = added.iter().map(|(before, value)| Insertion {
                before: *before,
                key: None,
                excerpt: (value.as_object())
                    .and_then(|record| excerpts.get(record.get("id")?.as_str()?)),
                value,
            });
            let insertions: Vec<_> = insertions.collect();
            self.splicer
                .rearrange(list.value.clone(), &outline.records, &removed, &insertions);
        } else if !added.is_empty() {
            let records = added.into_iter().map(|(_, value)| value).collect();
            members.set("objects", Some(Value::List(records)));
        }
        let old = Value::Object(outline.members.clone());
        self.splicer
            .change(&outline.root, &old, &Value::Object(members));
        Ok(())
    }

    /// Takes up a record that moves, edited, with the comments on its line and right above it.
    fn lift(
        &mut self,
        layout: &Layout,
        index: usize,
        deletion: &RecordChange,
        after: &Record,
    ) -> Option<Excerpt> {
        let item = &layout.items[index];
        let text = self.respell(&item.value, deletion.before.as_ref(), after)?;
        let comments = layout.close_comments_of(index);
        let ranges = layout.ranges(comments.clone());
        self.splicer.remove_comments_of(item.span(), &ranges);
        Some(layout.excerpt(text, comments))
    }

    fn respell(&mut self, old: &Piece, before: Option<&Record>, after: &Record) -> Option<String> {
        carrying::respell(
            self.spelling,
            &self.splicer,
            old,
            (before, after),
            self.clashes,
        )
    }

    /// Edits the record at `range`, or checks that it is safe to delete.
    fn record(&mut self, range: Range<usize>, change: &RecordChange) -> Result<(), Fault> {
        let Some((old, _)) = self
            .report
            .value(&mut Scanner::at(self.text, range.start))?
        else {
            return Ok(());
        };
        let mut reading = self.reading();
        let held = reading.record(old.clone());
        self.report.settle(&mut reading, range.start, range.clone());
        let (Some(held), Some(fields), false) = (held, old.as_object(), self.report.failed())
        else {
            return Ok(());
        };
        // A new record that the file already has is rewritten in place, never appended twice.
        let before = change.before.as_ref().unwrap_or(&held);
        let Some(after) = &change.after else {
            if !record::agree(before, &held) {
                self.clash(&held.id);
            }
            return Ok(());
        };
        let node = Node::parse(self.text, range)?;
        let mut fields = fields.clone();
        let versions = record::Versions {
            held: &held,
            before,
            after,
        };
        record::merge(self.spelling, &mut fields, versions, self.clashes);
        spelling::drop_emptied_lists(&mut fields, &node, self.text);
        let new = Value::Object(fields);
        self.check(&held.id, &new, node.start);
        self.splicer.change(&node, &old, &new);
        Ok(())
    }

    /// An inherited record's entry with the change in it, unless it has nothing left to say. One
    /// that the file has at `range` is edited there.
    fn inherited(
        &mut self,
        range: Option<Range<usize>>,
        base: &Record,
        change: &RecordChange,
        root: usize,
    ) -> Result<Option<Value>, Fault> {
        let stated = match &range {
            Some(range) => self
                .report
                .value(&mut Scanner::at(self.text, range.start))?,
            None => None,
        };
        let blank = || Value::Object(Fields::from_iter([("id", base.id.clone().into())]));
        let old = stated.map_or_else(blank, |(value, _)| value);
        let mut reading = self.reading();
        let entry = reading.patch(old.clone());
        if let Some(range) = &range {
            self.report.settle(&mut reading, range.start, range.clone());
        }
        let (Some(entry), Some(fields), false) = (entry, old.as_object(), self.report.failed())
        else {
            return Ok(None);
        };
        let mut fields = fields.clone();
        let mut overrider = Overrider {
            spelling: self.spelling,
            clashes: self.clashes,
        };
        if !overrider.record(&mut fields, &entry, base, change) {
            return Ok(None);
        }
        let new = Value::Object(fields);
        let mut reading = self.reading();
        reading.patch(new.clone());
        let mut problems = reading.problems.iter();
        if let Some(problem) = problems.find(|it| it.severity == Severity::Error) {
            let offset = range.map_or(root, |range| range.start);
            self.refuse(&base.id, &problem.message, offset);
        } else if let Some(range) = range {
            (self.splicer).change(&Node::parse(self.text, range)?, &old, &new);
        }
        Ok(Some(new))
    }

    /// The root's members with the settings written into them.
    fn settings(
        &mut self,
        outline: &Outline,
        changes: &[SettingChange],
        inherited: &Settings,
    ) -> Fields {
        let mut members = outline.members.clone();
        if changes.is_empty() {
            return members;
        }
        let mut held = Settings::default();
        for ((key, value), node) in members.iter().zip(&outline.root.children) {
            let mut reading = self.reading();
            reading.setting(key, value.clone(), &mut held);
            if !matches!(value, Value::Null) {
                self.report
                    .settle(&mut reading, node.start, node.value.clone());
            }
        }
        // What the parent says as well goes unsaid.
        let own = |path: &str, value: Option<Value>| {
            value.filter(|value| inherited.get(path).as_ref() != Some(value))
        };
        let changes = changes.iter().map(|change| SettingChange {
            path: change.path.clone(),
            before: own(&change.path, change.before.clone()),
            after: own(&change.path, change.after.clone()),
        });
        let changes: Vec<_> = changes.collect();
        // Clearing comes last, so that a section is never dropped and then made again elsewhere.
        let (stating, clearing): (Vec<_>, Vec<_>) =
            changes.iter().partition(|change| change.after.is_some());
        for change in stating.into_iter().chain(clearing) {
            let stated = own(&change.path, held.get(&change.path));
            if stated == change.after {
                continue;
            } else if stated != change.before {
                self.clash(&change.path);
            } else if let Err(why) =
                held.set(&change.path, change.after.clone(), self.spelling.registry)
            {
                self.refuse(&change.path, &why, outline.root.start);
            } else {
                let (keys, value) = settings::spell(self.spelling, change);
                settings::put(&mut members, &keys, value, Some(&outline.root), self.text);
            }
        }
        members
    }

    /// Refuses a record that could not be read back.
    fn check(&mut self, id: &str, record: &Value, offset: usize) {
        let mut reading = self.reading();
        reading.record(record.clone());
        for problem in reading
            .problems
            .iter()
            .filter(|problem| problem.severity == Severity::Error)
        {
            self.refuse(id, &problem.message, offset);
        }
    }

    fn refuse(&mut self, subject: &str, why: &str, offset: usize) {
        self.report.add(
            Severity::Error,
            offset,
            format!("\"{subject}\" cannot be saved: {why}"),
        );
    }

    fn clash(&mut self, subject: &str) {
        let subject = subject.into();
        self.clashes.push(Clash {
            subject,
            property: None,
        });
    }

    fn reading(&self) -> Reading<'a> {
        Reading::new(self.spelling.pallet, self.spelling.registry)
    }
}
