//! One pass over a text that checks its syntax, and reads or skips each value as its caller chooses.
//!
//! A map is too large to hold as a tree with spans, so this finds its records, and only those that
//! are spliced or blamed are parsed again in detail.

use std::borrow::Cow;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::{Fields, Value, limits};

/// Something wrong at a byte of the text.
#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub(crate) offset: usize,
    pub(crate) message: String,
}

/// A cursor in a text.
pub(crate) struct Scanner<'a> {
    text: &'a str,
    offset: usize,
    depth: usize,
    /// Keys repeat in every record, so each is allocated once.
    keys: FxHashSet<Arc<str>>,
    /// Faults that the scan can go on past.
    flaws: Vec<Fault>,
}

impl<'a> Scanner<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        let mark = if text.starts_with('\u{feff}') { 3 } else { 0 };
        Self::at(text, mark)
    }

    pub(crate) fn at(text: &'a str, offset: usize) -> Self {
        Self {
            text,
            offset,
            depth: 0,
            keys: FxHashSet::default(),
            flaws: Vec::new(),
        }
    }

    pub(crate) fn offset(&self) -> usize {
        self.offset
    }

    /// The repeated keys and infinite numbers in the values read since the last call.
    pub(crate) fn take_flaws(&mut self) -> Vec<Fault> {
        std::mem::take(&mut self.flaws)
    }

    /// Passes spaces and comments, and returns the next byte, or 0 at the end.
    #[inline(always)]
    pub(crate) fn peek(&mut self) -> u8 {
        loop {
            match self.byte() {
                b' ' | b'\n' | b'\t' | b'\r' => self.offset += 1,
                b'/' if self.comment() => {}
                byte => return byte,
            }
        }
    }

    /// Checks that only spaces and comments remain.
    pub(crate) fn finish(&mut self) -> Result<(), Fault> {
        self.peek();
        if self.offset < self.text.len() {
            return Err(self.expected("the end of the file"));
        }
        Ok(())
    }

    /// Walks a list. `each` must read or skip one element.
    #[inline]
    pub(crate) fn elements(
        &mut self,
        each: impl FnMut(&mut Self) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        self.sequence(b'[', b']', each)
    }

    /// Walks an object. `each` is given a key and its offset, and must read or skip one value.
    #[inline]
    pub(crate) fn members(
        &mut self,
        mut each: impl FnMut(&mut Self, &str, usize) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        self.sequence(b'{', b'}', |scanner| {
            let start = scanner.offset;
            if scanner.byte() != b'"' {
                return Err(scanner.expected("a key in double quotes"));
            }
            let key = scanner.string()?;
            if scanner.peek() != b':' {
                return Err(scanner.expected("':'"));
            }
            scanner.offset += 1;
            scanner.peek();
            each(scanner, &key, start)
        })
    }

    /// Reads the next value.
    pub(crate) fn value(&mut self) -> Result<Value, Fault> {
        Ok(match self.peek() {
            b'"' => Value::Text(Arc::from(&*self.string()?)),
            b'[' => {
                let mut elements = Vec::new();
                self.elements(|scanner| scanner.value().map(|value| elements.push(value)))?;
                Value::List(elements)
            }
            b'{' => Value::Object(self.object()?),
            b'-' | b'0'..=b'9' => {
                let start = self.offset;
                self.number()?;
                let number = self.text[start..self.offset].parse().unwrap_or(f64::NAN);
                if !number.is_finite() {
                    self.flaw(start, "this number is too large to be finite".into());
                }
                Value::Number(number)
            }
            _ => self.word()?,
        })
    }

    /// Passes the next value, checking its syntax.
    #[inline(always)]
    pub(crate) fn skip(&mut self) -> Result<(), Fault> {
        match self.peek() {
            b'"' => self.string().map(drop),
            b'-' | b'0'..=b'9' => self.number(),
            _ => self.skip_nested(),
        }
    }

    /// Passes the next object unchecked, if that is quick and `is_idle` says so of its text.
    #[inline]
    pub(crate) fn skim(&mut self, is_idle: impl FnOnce(&str) -> bool) -> bool {
        let rest = &self.text[self.offset..];
        let length = super::skim::object_length(rest.as_bytes());
        let length = length.filter(|&length| is_idle(&rest[..length]));
        self.offset += length.unwrap_or(0);
        length.is_some()
    }

    /// Reads the string whose opening quote is next.
    #[inline(always)]
    pub(crate) fn string(&mut self) -> Result<Cow<'a, str>, Fault> {
        let start = self.offset + 1;
        let end = start + plain_run(&self.text.as_bytes()[start..]);
        if self.text.as_bytes().get(end) == Some(&b'"') {
            self.offset = end + 1;
            return Ok(Cow::Borrowed(&self.text[start..end]));
        }
        self.escaped_string().map(Cow::Owned)
    }

    /// The error for finding something other than `wanted` next.
    #[cold]
    pub(crate) fn expected(&self, wanted: &str) -> Fault {
        let rest = &self.text[self.offset..];
        let begins = |words: &[&str]| words.iter().any(|word| rest.starts_with(word));
        self.fault(match rest.chars().next() {
            _ if begins(&["<<<<<<<", "=======", ">>>>>>>", "|||||||"]) => {
                "a merge conflict marker: resolve the conflict first".into()
            }
            _ if begins(&["NaN", "Infinity", "nan", "inf"]) => "a number must be finite".into(),
            _ if begins(&["/*"]) => "this comment is never closed".into(),
            Some(found) => format!("expected {wanted}, found {found:?}"),
            None => format!("expected {wanted}, but the file ends"),
        })
    }

    fn skip_nested(&mut self) -> Result<(), Fault> {
        match self.byte() {
            b'[' => self.elements(Self::skip),
            b'{' => self.members(|scanner, _, _| scanner.skip()),
            _ => self.word().map(drop),
        }
    }

    fn object(&mut self) -> Result<Fields, Fault> {
        const FEW: usize = 16;
        let mut members: Vec<(Arc<str>, Value)> = Vec::new();
        let mut many = FxHashSet::default();
        self.members(|scanner, key, start| {
            let key = scanner.intern(key);
            let mut first_few = members.iter().take(FEW);
            if first_few.any(|(earlier, _)| Arc::ptr_eq(earlier, &key))
                || (members.len() >= FEW && !many.insert(key.clone()))
            {
                scanner.flaw(start, format!("\"{key}\" is stated twice"));
            }
            members.push((key, scanner.value()?));
            Ok(())
        })?;
        Ok(Fields(members))
    }

    fn intern(&mut self, key: &str) -> Arc<str> {
        if let Some(known) = self.keys.get(key) {
            return known.clone();
        }
        let key: Arc<str> = key.into();
        self.keys.insert(key.clone());
        key
    }

    #[inline(always)]
    fn sequence(
        &mut self,
        open: u8,
        close: u8,
        mut each: impl FnMut(&mut Self) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        if self.peek() != open {
            return Err(self.expected(if open == b'[' { "'['" } else { "'{'" }));
        }
        if self.depth == limits::NESTING {
            return Err(self.fault(format!(
                "nested deeper than the limit of {}",
                limits::NESTING
            )));
        }
        self.depth += 1;
        self.offset += 1;
        while self.peek() != close {
            each(self)?;
            match self.peek() {
                b',' => self.offset += 1,
                byte if byte == close => break,
                _ => {
                    return Err(self.expected(if open == b'[' {
                        "',' or ']'"
                    } else {
                        "',' or '}'"
                    }));
                }
            }
        }
        self.depth -= 1;
        self.offset += 1;
        Ok(())
    }

    #[cold]
    fn escaped_string(&mut self) -> Result<String, Fault> {
        let bytes = self.text.as_bytes();
        let mut end = self.offset + 1;
        loop {
            match bytes.get(end) {
                Some(b'"') => break,
                Some(b'\\') => end += 2,
                None | Some(b'\n') => return Err(self.fault("this string is never closed".into())),
                Some(_) => end += 1,
            }
        }
        let text = serde_json::from_str(&self.text[self.offset..=end]).map_err(|_| {
            self.fault(
                "this string has a bad escape or a control character; write \\\\ for \\".into(),
            )
        })?;
        self.offset = end + 1;
        Ok(text)
    }

    #[inline(always)]
    fn number(&mut self) -> Result<(), Fault> {
        self.offset += usize::from(self.byte() == b'-');
        if self.byte() == b'0' {
            self.offset += 1;
        } else {
            self.digits()?;
        }
        if self.byte() == b'.' {
            self.offset += 1;
            self.digits()?;
        }
        if matches!(self.byte(), b'e' | b'E') {
            self.offset += 1;
            self.offset += usize::from(matches!(self.byte(), b'+' | b'-'));
            self.digits()?;
        }
        Ok(())
    }

    #[inline(always)]
    fn digits(&mut self) -> Result<(), Fault> {
        if !self.byte().is_ascii_digit() {
            return Err(self.expected("a digit"));
        }
        while self.byte().is_ascii_digit() {
            self.offset += 1;
        }
        Ok(())
    }

    fn word(&mut self) -> Result<Value, Fault> {
        let words = [
            ("true", Value::Bool(true)),
            ("false", Value::Bool(false)),
            ("null", Value::Null),
        ];
        let rest = &self.text[self.offset..];
        let found = words.into_iter().find(|(word, _)| rest.starts_with(word));
        let (word, value) = found.ok_or_else(|| self.expected("a value"))?;
        self.offset += word.len();
        Ok(value)
    }

    /// Passes the comment that starts here, if a whole one does.
    #[cold]
    fn comment(&mut self) -> bool {
        let length = comment_length(&self.text[self.offset..]);
        self.offset += length.unwrap_or(0);
        length.is_some()
    }

    #[inline(always)]
    fn byte(&self) -> u8 {
        self.text.as_bytes().get(self.offset).copied().unwrap_or(0)
    }

    fn flaw(&mut self, offset: usize, message: String) {
        if self.flaws.len() < limits::DIAGNOSTICS {
            self.flaws.push(Fault { offset, message });
        }
    }

    fn fault(&self, message: String) -> Fault {
        let offset = self.offset;
        Fault { offset, message }
    }
}

/// The length of the comment that `text` begins with. A line comment leaves its line end.
pub(crate) fn comment_length(text: &str) -> Option<usize> {
    if text.starts_with("//") {
        return Some(text.find(['\r', '\n']).unwrap_or(text.len()));
    }
    Some(text.strip_prefix("/*")?.find("*/")? + 4)
}

/// How many bytes come before the first quote, backslash or control character.
#[inline(always)]
fn plain_run(bytes: &[u8]) -> usize {
    const ONES: u64 = u64::MAX / 255;
    let mut length = 0;
    // Eight at a time: subtracting borrows into the top bit of the first byte that is below the limit.
    while let Some(chunk) = bytes[length..].first_chunk() {
        let word = u64::from_le_bytes(*chunk);
        let below = |word: u64, limit: u64| word.wrapping_sub(ONES * limit) & !word;
        let equal = |byte: u8| below(word ^ (ONES * u64::from(byte)), 1);
        let stops = (equal(b'"') | equal(b'\\') | below(word, 0x20)) & (ONES << 7);
        if stops != 0 {
            return length + stops.trailing_zeros() as usize / 8;
        }
        length += 8;
    }
    let plain = |byte: &&u8| !matches!(byte, b'"' | b'\\' | ..0x20);
    length + bytes[length..].iter().take_while(plain).count()
}
