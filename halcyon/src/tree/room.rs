//! Bounds the unused room in the elements' buffers.
//!
//! An element inherits the buffers of the last one in its place. Left alone, every place would
//! come to hold the largest drawing and the longest text that had ever passed through it.

use super::{Element, Index, Ink};
use crate::Primitive;
use crate::words::Words;

/// The unused bytes that are always allowed, on top of as many as are in use.
const SPARE_BYTES: usize = 512 << 10;

#[derive(Default)]
pub(super) struct Room {
    /// The bytes that were in use at the last count.
    used: usize,
    /// The bytes that removed elements have left behind since then.
    left: usize,
}

impl Room {
    pub(super) fn leave(&mut self, element: &Element) {
        self.left += held(element);
    }

    /// Frees the unused room if there is too much, and says whether it did.
    pub(super) fn trim(&mut self, elements: &mut [Element]) -> bool {
        // Counting visits every element, so it waits until a like amount has been removed.
        if self.left < self.allowance() / 2 {
            return false;
        }
        self.left = 0;
        self.used = elements.iter().map(used).sum();
        let is_wasteful = elements.iter().map(held).sum::<usize>() > self.used + self.allowance();
        if is_wasteful {
            elements.iter_mut().for_each(shrink);
        }
        is_wasteful
    }

    fn allowance(&self) -> usize {
        self.used + SPARE_BYTES
    }
}

fn used(element: &Element) -> usize {
    if element.frame == 0 {
        return 0;
    }
    let texts = element.texts[..element.text_count].iter();
    let texts = texts.map(|slot| slot.words.string.len() + slot.shaped.bytes()[0]);
    let names = element.label.string.len() + element.value.string.len();
    size_of_val(&*element.primitives)
        + size_of_val(&*element.children)
        + names
        + texts.sum::<usize>()
}

fn held(element: &Element) -> usize {
    let texts = element.texts.iter();
    let texts = texts.map(|slot| slot.words.string.capacity() + slot.shaped.bytes()[1]);
    let names = element.label.string.capacity() + element.value.string.capacity();
    let drawing = element.primitives.capacity() * size_of::<Primitive>();
    drawing + element.children.capacity() * size_of::<Index>() + names + texts.sum::<usize>()
}

fn shrink(element: &mut Element) {
    if element.frame == 0 {
        (element.ink, element.text_count, element.look) = (Ink::None, 0, None);
        (element.label, element.value) = (Words::default(), Words::default());
        element.primitives.clear();
    }
    element.primitives.shrink_to_fit();
    element.children.shrink_to_fit();
    element.label.string.shrink_to_fit();
    element.value.string.shrink_to_fit();
    element.texts.truncate(element.text_count);
    element.texts.shrink_to_fit();
    for slot in &mut element.texts {
        slot.words.string.shrink_to_fit();
        slot.shaped.shrink_to_fit();
    }
}
