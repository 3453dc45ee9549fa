//! How well a name answers what was typed.

/// What was typed, as lower-case words. Each must be found, in any order.
#[derive(Default)]
pub(super) struct Query {
    words: Vec<String>,
    whole: String,
    folded: String,
}

impl Query {
    pub(super) fn new(text: &str) -> Self {
        let words: Vec<String> = text.split_whitespace().map(str::to_lowercase).collect();
        Self {
            whole: words.join(" "),
            words,
            folded: String::new(),
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// Higher is better. A word may be scattered through `name`, or stand whole in `context`.
    pub(super) fn score(&mut self, name: &str, context: &str) -> Option<i32> {
        self.folded.clear();
        fold(name, &mut self.folded);
        let split = self.folded.len();
        fold(context, &mut self.folded);
        let (name, context) = self.folded.split_at(split);
        let exact = name.trim_end_matches('…') == self.whole || context == self.whole;
        let mut total = if exact { 100 } else { 0 } - name.len().min(80) as i32 / 4;
        for word in &self.words {
            let in_context = || context.contains(word.as_str()).then_some(60);
            total += run(word, name)
                .or_else(in_context)
                .or_else(|| scattered(word, name))?;
        }
        Some(total)
    }
}

fn fold(text: &str, folded: &mut String) {
    if text.is_ascii() {
        let start = folded.len();
        folded.push_str(text);
        folded[start..].make_ascii_lowercase();
    } else {
        folded.extend(text.chars().flat_map(char::to_lowercase));
    }
}

fn starts_word(name: &str, at: usize) -> bool {
    !name[..at].ends_with(char::is_alphanumeric)
}

/// The word in one piece, which is best at the start of a word.
fn run(word: &str, name: &str) -> Option<i32> {
    let scores = name.match_indices(word).map(|(at, _)| match at {
        0 => 130,
        _ if starts_word(name, at) => 120,
        _ => 80,
    });
    scores.max()
}

/// The word's letters in order. A leap costs little if it lands on the start of a word.
fn scattered(word: &str, name: &str) -> Option<i32> {
    let (mut from, mut score) = (0, 55);
    for letter in word.chars() {
        let at = from + name[from..].find(letter)?;
        score -= match at {
            _ if at == from => 0,
            _ if starts_word(name, at) => 2,
            _ => 10,
        };
        from = at + letter.len_utf8();
    }
    Some(score)
}
