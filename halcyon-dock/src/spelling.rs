//! A layout as one line of text, and back.
//!
//! ```text
//! layout = ("-" | node) {";" x "," y "," width "," height [popped] ":" tabs}
//! popped = "[" width "," height ["," x "," y] "]"
//! node   = ("h" | "v") "[" share ":" node {"," share ":" node} "]" | tabs
//! tabs   = name {"+" name} ["!" front]
//! ```
//!
//! In a name, punctuation of this grammar, white space, quotes and backslashes are written `%XX`.
//!
//! That is version 1. A later one will begin with its number, as `!2;`.

use std::collections::HashSet;
use std::fmt::{self, Display, Formatter, Write};
use std::str::FromStr;

use crate::geometry::{Axis, FARTHEST, Point, Rect, Size};
use crate::layout::{Float, Layout, MAX_DEPTH, MAX_WINDOWS};
use crate::pop_out::Placement;
use crate::tree::{Node, Tabs};

/// The longest spelling that is read.
pub const MAX_SPELLING_BYTES: usize = 1 << 20;

const PUNCTUATION: &str = "[],:;+!";
const EMPTY_DOCK: &str = "-";

/// Why a spelling was refused.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseError {
    pub(crate) offset: usize,
    pub(crate) message: String,
}

impl ParseError {
    /// The byte of the spelling at which reading stopped.
    pub fn offset(&self) -> usize {
        self.offset
    }
}

impl Display for ParseError {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        write!(
            out,
            "dock layout, at byte {}: {}",
            self.offset, self.message
        )
    }
}

impl std::error::Error for ParseError {}

impl Display for Layout {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match &self.root {
            Some(root) => write_node(out, root)?,
            None => out.write_str(EMPTY_DOCK)?,
        }
        for Float {
            rect,
            tabs,
            placement,
            ..
        } in &self.floats
        {
            write!(out, ";{},{},{},{}", rect.x, rect.y, rect.width, rect.height)?;
            if let Some(Placement { size, position }) = placement {
                write!(out, "[{},{}", size.width, size.height)?;
                if let Some(Point { x, y }) = position {
                    write!(out, ",{x},{y}")?;
                }
                out.write_char(']')?;
            }
            out.write_char(':')?;
            write_tabs(out, tabs)?;
        }
        Ok(())
    }
}

fn write_node(out: &mut Formatter<'_>, node: &Node) -> fmt::Result {
    let split = match node {
        Node::Tabs(tabs) => return write_tabs(out, tabs),
        Node::Split(split) => split,
    };
    let mut separator = match split.axis {
        Axis::Horizontal => "h[",
        Axis::Vertical => "v[",
    };
    for (share, child) in split.children() {
        write!(out, "{separator}{share}:")?;
        write_node(out, child)?;
        separator = ",";
    }
    out.write_char(']')
}

fn write_tabs(out: &mut Formatter<'_>, tabs: &Tabs) -> fmt::Result {
    for (index, window) in tabs.windows.iter().enumerate() {
        if index > 0 {
            out.write_char('+')?;
        }
        for letter in window.chars() {
            let escaped = ends_a_word(letter) || letter.is_control() || "%\"'\\".contains(letter);
            if escaped || window == EMPTY_DOCK {
                for byte in letter.encode_utf8(&mut [0; 4]).bytes() {
                    write!(out, "%{byte:02X}")?;
                }
            } else {
                out.write_char(letter)?;
            }
        }
    }
    match tabs.front {
        0 => Ok(()),
        front => write!(out, "!{front}"),
    }
}

fn is_blank(letter: char) -> bool {
    letter.is_whitespace() || letter == '\u{feff}'
}

fn ends_a_word(letter: char) -> bool {
    is_blank(letter) || PUNCTUATION.contains(letter)
}

impl FromStr for Layout {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let mut parser = Parser {
            text,
            rest: text,
            seen: HashSet::new(),
        };
        if text.len() > MAX_SPELLING_BYTES {
            return parser.refuse(format!("longer than {MAX_SPELLING_BYTES} bytes"));
        }
        let stated = text.trim_start_matches(is_blank).strip_prefix('!');
        let version = stated.and_then(|rest| rest.split_once(';')?.0.parse::<u32>().ok());
        if let Some(version @ 2..) = version {
            return parser.refuse(format!(
                "version {version} is newer than this program, which reads version 1"
            ));
        }
        parser.layout()
    }
}

struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
    seen: HashSet<String>,
}

impl<'a> Parser<'a> {
    fn layout(&mut self) -> Result<Layout, ParseError> {
        let mut layout = Layout::default();
        if self.word() != EMPTY_DOCK {
            self.rest = self.text;
            layout.root = Some(self.node(0)?);
        }
        while self.take(';') {
            layout.floats.push(self.float()?);
        }
        if !self.rest.is_empty() {
            return self.refuse("expected `;` or the end");
        }
        Ok(layout)
    }

    fn float(&mut self) -> Result<Float, ParseError> {
        let (x, y) = self.pair(-FARTHEST)?;
        self.expect(',')?;
        let (width, height) = self.pair(f32::MIN_POSITIVE)?;
        let placement = self.take('[').then(|| self.placement()).transpose()?;
        self.expect(':')?;
        Ok(Float {
            placement,
            ..Float::new(Rect::new(x, y, width, height), self.tabs()?)
        })
    }

    fn placement(&mut self) -> Result<Placement, ParseError> {
        let (width, height) = self.pair(f32::MIN_POSITIVE)?;
        let position = self.take(',').then(|| self.pair(-FARTHEST)).transpose()?;
        self.expect(']')?;
        let placement = Placement {
            size: Size::new(width, height),
            position: position.map(|(x, y)| Point::new(x, y)),
        };
        Ok(placement.stored())
    }

    fn node(&mut self, depth: usize) -> Result<Node, ParseError> {
        let start = self.rest;
        let axis = match (self.word(), self.take('[')) {
            ("h", true) => Axis::Horizontal,
            ("v", true) => Axis::Vertical,
            _ => {
                self.rest = start;
                return self.tabs().map(Node::Tabs);
            }
        };
        if depth == MAX_DEPTH {
            return self.refuse(format!("splits nest more than {MAX_DEPTH} deep"));
        }
        let mut children = Vec::new();
        while children.is_empty() || self.take(',') {
            let share = self.number(f32::MIN_POSITIVE)?;
            self.expect(':')?;
            children.push((share, self.node(depth + 1)?));
        }
        self.expect(']')?;
        Ok(Node::join(axis, children).expect("the loop read a child"))
    }

    fn tabs(&mut self) -> Result<Tabs, ParseError> {
        let mut windows = vec![self.name()?];
        while self.take('+') {
            windows.push(self.name()?);
        }
        let front = if self.take('!') {
            self.word().parse().ok()
        } else {
            Some(0)
        };
        match front {
            Some(front) if front < windows.len() => Ok(Tabs { windows, front }),
            _ => self.refuse(format!("expected a front tab below {}", windows.len())),
        }
    }

    fn name(&mut self) -> Result<String, ParseError> {
        let word = self.word();
        let Some(name) = unescape(word).filter(|_| !word.is_empty() && word != EMPTY_DOCK) else {
            return self.refuse("expected a window's name");
        };
        if !self.seen.insert(name.clone()) {
            return self.refuse(format!("`{name}` is named twice"));
        }
        if self.seen.len() > MAX_WINDOWS {
            return self.refuse(format!("more than {MAX_WINDOWS} windows"));
        }
        Ok(name)
    }

    fn pair(&mut self, least: f32) -> Result<(f32, f32), ParseError> {
        let first = self.number(least)?;
        self.expect(',')?;
        Ok((first as f32, self.number(least)? as f32))
    }

    fn number(&mut self, least: f32) -> Result<f64, ParseError> {
        let range = f64::from(least)..=f64::from(FARTHEST);
        match self.word().parse() {
            Ok(number) if range.contains(&number) => Ok(number),
            _ if least > 0.0 => self.refuse("expected a positive number, a million at most"),
            _ => self.refuse("expected a number within a million of zero"),
        }
    }

    fn word(&mut self) -> &'a str {
        let rest = self.rest.trim_start_matches(is_blank);
        let (word, rest) = rest.split_at(rest.find(ends_a_word).unwrap_or(rest.len()));
        self.rest = rest;
        word
    }

    fn take(&mut self, mark: char) -> bool {
        self.rest = self.rest.trim_start_matches(is_blank);
        let after = self.rest.strip_prefix(mark);
        self.rest = after.unwrap_or(self.rest);
        after.is_some()
    }

    fn expect(&mut self, mark: char) -> Result<(), ParseError> {
        if self.take(mark) {
            Ok(())
        } else {
            self.refuse(format!("expected `{mark}`"))
        }
    }

    fn refuse<T>(&self, message: impl Into<String>) -> Result<T, ParseError> {
        Err(ParseError {
            offset: self.text.len() - self.rest.len(),
            message: message.into(),
        })
    }
}

fn unescape(word: &str) -> Option<String> {
    let mut name = Vec::with_capacity(word.len());
    let mut bytes = word.bytes();
    while let Some(byte) = bytes.next() {
        if byte == b'%' {
            let mut digit = || char::from(bytes.next()?).to_digit(16);
            name.push((digit()? * 16 + digit()?) as u8);
        } else {
            name.push(byte);
        }
    }
    String::from_utf8(name).ok()
}
