//! The control of one among some words or numbers: segments while they fit, and else a dropdown.

use std::sync::Arc;

use dh_content::Value;
use halcyon::{Dropdown, Segmented, Ui};

use super::controls::{MIXED, filling};
use super::{Field, Sheet};

const MOST_SEGMENTS: usize = 4;
/// About what a letter of a segment takes.
const LETTER_WIDTH: f32 = 6.4;

impl Sheet<'_> {
    /// Gives the word that was chosen, for the caller to set.
    pub(crate) fn choice<'w>(
        &mut self,
        ui: &mut Ui,
        field: &Field,
        words: &'w [String],
    ) -> Option<&'w str> {
        let current = field.value.as_str().filter(|_| !field.is_mixed());
        let current = words.iter().position(|word| Some(&**word) == current);
        let longest = words.iter().map(String::len).max().unwrap_or(0) as f32;
        let needed = (longest * LETTER_WIDTH + 6.0) * words.len() as f32;
        let (chosen, offered) = if words.len() <= MOST_SEGMENTS && needed <= self.split.controls {
            let titles =
                std::array::from_fn(|index| self.titled(words.get(index).map_or("", |it| it)));
            segments(ui, field, (&titles, words.len()), current)
        } else {
            let dropdown = Dropdown::new(field.label, words.len(), current).placeholder(MIXED);
            let list = self.dimmed(ui, field, |ui, _| {
                dropdown
                    .style(filling())
                    .show(ui, |index| Title(&words[index]))
            });
            (list.changed(), list.offered())
        };
        if let Some(word) = offered.and_then(|index| words.get(index)) {
            let word = self.word(word);
            self.offer(field, word);
        }
        Some(&words[chosen?])
    }

    pub(super) fn one_of(&mut self, ui: &mut Ui, field: &Field, numbers: &[u32]) {
        let is_current = |&number: &u32| Value::from(number) == *field.value && !field.is_mixed();
        let current = numbers.iter().position(is_current);
        let chosen = if numbers.len() <= MOST_SEGMENTS {
            let titles = std::array::from_fn(|index| self.word(numbers.get(index).unwrap_or(&0)));
            segments(ui, field, (&titles, numbers.len()), current).0
        } else {
            let list = Dropdown::new(field.label, numbers.len(), current).placeholder(MIXED);
            let title = |index: usize| halcyon::Number::new(f64::from(numbers[index]), 0);
            list.style(filling()).show(ui, title).changed()
        };
        if let Some(index) = chosen {
            self.set(field, numbers[index]);
        }
    }

    /// `mapThumbnail` as `Map Thumbnail`.
    pub(super) fn titled(&mut self, word: &str) -> Arc<str> {
        self.word(Title(word))
    }
}

/// A word of a file as people read it.
pub(crate) struct Title<'a>(pub &'a str);

impl std::fmt::Display for Title<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let mut previous = None;
        self.0
            .chars()
            .try_for_each(|letter| match previous.replace(letter) {
                None => write!(out, "{}", letter.to_uppercase()),
                Some(last) if last.is_lowercase() && letter.is_uppercase() => {
                    write!(out, " {letter}")
                }
                Some(_) => write!(out, "{letter}"),
            })
    }
}

impl halcyon::Text for Title<'_> {
    fn write(&self, out: &mut String) {
        format_args!("{self}").write(out);
    }
}

/// Gives the segment that was chosen, and the one under the pointer.
fn segments(
    ui: &mut Ui,
    field: &Field,
    (titles, count): (&[Arc<str>; MOST_SEGMENTS], usize),
    current: Option<usize>,
) -> (Option<usize>, Option<usize>) {
    let choices: [_; MOST_SEGMENTS] = std::array::from_fn(|at| (Some(at), &*titles[at]));
    let mut chosen = current;
    let row = ui.add(
        Segmented::new(&mut chosen, &choices[..count])
            .wide()
            .quiet(field.unstated),
    );
    let pointer = ui
        .input()
        .pointer()
        .filter(|_| row.contains_pointer() && row.enabled());
    let along = pointer.map(|it| (it.x - row.rect.min.x) / row.rect.width());
    (
        chosen.filter(|_| chosen != current),
        along.map(|it| (it * count as f32) as usize),
    )
}
