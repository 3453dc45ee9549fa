//! Finding a typed word in a name, whatever the case of either, with no allocation.

/// Whether `word` is anywhere in `text`.
pub(crate) fn contains(text: &str, word: &str) -> bool {
    if word.is_empty() {
        return true;
    }
    if text.is_ascii() && word.is_ascii() {
        let mut windows = text.as_bytes().windows(word.len());
        return windows.any(|window| window.eq_ignore_ascii_case(word.as_bytes()));
    }
    text.char_indices().any(|(start, _)| {
        let mut rest = lower_case(&text[start..]);
        lower_case(word).all(|letter| rest.next() == Some(letter))
    })
}

fn lower_case(text: &str) -> impl Iterator<Item = char> {
    text.chars().flat_map(char::to_lowercase)
}
