//! Warns of what a map's animators name and do not have. The build checks their clips.

use std::ops::Range;

use super::Report;
use crate::animator::Animator;
use crate::{Map, Severity};

/// `spans` says where each of the map's records lies.
pub(super) fn check(map: &Map, spans: &[Range<usize>], report: &mut Report) {
    // What overrides a parent's animator states only a part of it.
    let records = map.records.iter().filter(|_| map.inherits.is_none());
    for (record, span) in records.zip(spans) {
        let animator = record.properties.component::<Animator>();
        for problem in animator.iter().flat_map(Animator::problems) {
            let message = problem.message;
            report.add_at_member(Severity::Warning, span.clone(), "components", message);
        }
    }
}
