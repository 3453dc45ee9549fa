//! Cutting a console line into words, and spelling a text as one word.

use std::borrow::Cow;

use super::verb;

/// Cuts a line into its words. A comment, which starts with `#`, has none.
///
/// A word in quotes is a JSON string and is given decoded. A word that starts with `[` or `{` runs to
/// the end of the line, and so does a verb's closing JSON value; both are given as they were typed.
pub fn split(line: &str) -> Result<Vec<String>, String> {
    let mut rest = line.trim_start_matches('\u{feff}').trim();
    let mut words: Vec<String> = Vec::new();
    if rest.starts_with('#') {
        return Ok(words);
    }
    while !rest.is_empty() {
        let value_at = words.first().and_then(|name| verb(name)?.value_at);
        let length = if value_at == Some(words.len()) || rest.starts_with(['[', '{']) {
            words.push(rest.into());
            rest.len()
        } else if rest.starts_with('"') {
            let mut strings = serde_json::Deserializer::from_str(rest).into_iter::<String>();
            match strings.next() {
                Some(Ok(text)) => words.push(text),
                _ => return Err(format!("{rest} is not a whole JSON string")),
            }
            strings.byte_offset()
        } else {
            let length = rest.find(char::is_whitespace).unwrap_or(rest.len());
            words.push(rest[..length].into());
            length
        };
        let (word, after) = rest.split_at(length);
        if after.starts_with(|next: char| !next.is_whitespace()) {
            return Err(format!("a space has to follow {word}"));
        }
        rest = after.trim_start();
    }
    Ok(words)
}

/// Spells a text so that [`split`] reads it as one word.
pub fn quote(text: &str) -> Cow<'_, str> {
    let plain = !text.is_empty()
        && !text.starts_with(['"', '[', '{', '#', '\u{feff}'])
        && !text.contains(|each: char| each.is_whitespace() || each.is_control());
    if plain {
        return text.into();
    }
    serde_json::Value::from(text).to_string().into()
}
