//! Reads the entities and brushes of a `.map`, in each of its spellings, in one pass.

use glam::DVec3;
use rustc_hash::FxHashSet;

use super::{MOST_RECORDS, MOST_TEXTURES, Warnings};

pub(super) struct Entity<'a> {
    pub(super) line: u32,
    pub(super) keys: Vec<(String, String)>,
    pub(super) brushes: Vec<Brush<'a>>,
}

impl Entity<'_> {
    /// The last of a key's values, as the game takes it.
    pub(super) fn get(&self, key: &str) -> Option<&str> {
        let found = self.keys.iter().rfind(|(name, _)| name == key);
        found.map(|(_, value)| value.as_str())
    }

    pub(super) fn class(&self) -> &str {
        self.get("classname").unwrap_or_default()
    }

    /// The numbers that a key's value starts with.
    pub(super) fn numbers(&self, key: &str) -> Vec<f64> {
        let words = self.get(key).unwrap_or_default().split_whitespace();
        words.map_while(number).collect()
    }

    pub(super) fn number(&self, key: &str) -> Option<f64> {
        self.numbers(key).first().copied()
    }

    pub(super) fn vector(&self, key: &str) -> Option<DVec3> {
        self.numbers(key).first_chunk().copied().map(DVec3::from)
    }
}

pub(super) struct Brush<'a> {
    pub(super) line: u32,
    /// Its place among its entity's shapes. Patches and broken brushes count, as in TrenchBroom.
    pub(super) number: usize,
    pub(super) faces: Vec<Face<'a>>,
}

pub(super) struct Face<'a> {
    /// Clockwise from outside.
    pub(super) points: [DVec3; 3],
    pub(super) texture: &'a str,
    pub(super) mapping: Mapping,
    /// Quake 2's flags of contents and of surface.
    pub(super) flags: [u32; 2],
}

pub(super) enum Mapping {
    /// Two offsets, a rotation and two scales.
    Standard([f64; 5]),
    /// Two axes, each with its offset, and two scales.
    Valve([[f64; 4]; 2], [f64; 2]),
    /// A `brushDef`'s two rows, which give repeats.
    Matrix([[f64; 3]; 2]),
}

/// A line, and what is wrong there.
type Fault = (u32, String);

/// A brush that cannot be read is skipped, and a missing `}` is made good. Anything else is a fault.
pub(super) fn parse<'a>(text: &'a str, warnings: &mut Warnings) -> Result<Vec<Entity<'a>>, Fault> {
    let mut reader = Reader {
        rest: text.trim_start_matches('\u{feff}'),
        line: 1,
    };
    let (mut entities, mut tally) = (Vec::new(), Tally::default());
    while !reader.peek().is_empty() {
        reader.expect("{").map_err(|why| (reader.line, why))?;
        tally.count(reader.line, &[])?;
        entities.push(reader.entity(warnings, &mut tally)?);
    }
    for (lines, one, many) in [
        (tally.patches, "patch is", "patches are"),
        (
            tally.others,
            "shape of an unknown kind is",
            "shapes of unknown kinds are",
        ),
    ] {
        match lines[..] {
            [] => {}
            [line] => warnings.add(line, format!("1 {one} left out")),
            [first, ..] => warnings.add(
                first,
                format!(
                    "{} {many} left out, of which this is the first",
                    lines.len()
                ),
            ),
        }
    }
    match entities.iter().all(|it| it.class().is_empty()) {
        true => Err((1, "no entity has a classname, so it is no Quake map".into())),
        false => Ok(entities),
    }
}

/// What has been read so far, to hold against the limits, and the lines of what is left out.
#[derive(Default)]
struct Tally<'a> {
    records: usize,
    textures: FxHashSet<&'a str>,
    patches: Vec<u32>,
    others: Vec<u32>,
}

impl<'a> Tally<'a> {
    fn count(&mut self, line: u32, faces: &[Face<'a>]) -> Result<(), Fault> {
        self.records += 1;
        self.textures.extend(faces.iter().map(|face| face.texture));
        let (most, what) = if self.records > MOST_RECORDS {
            (MOST_RECORDS, "brushes and entities")
        } else if self.textures.len() > MOST_TEXTURES {
            (MOST_TEXTURES, "textures")
        } else {
            return Ok(());
        };
        Err((
            line,
            format!("it has more than {most} {what}, the most that a map may"),
        ))
    }
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    rest: &'a str,
    line: u32,
}

impl<'a> Reader<'a> {
    /// All that follows an entity's `{`.
    fn entity(
        &mut self,
        warnings: &mut Warnings,
        tally: &mut Tally<'a>,
    ) -> Result<Entity<'a>, Fault> {
        let mut entity = Entity {
            line: self.line,
            keys: Vec::new(),
            brushes: Vec::new(),
        };
        let mut number = 0;
        loop {
            let (word, mut after) = (self.peek(), *self);
            after.take();
            match word {
                "}" => {
                    *self = after;
                    return Ok(entity);
                }
                "{" if !after.peek().starts_with('"') => {
                    let line = self.line;
                    *self = after;
                    if let Some(faces) = self.shape(line, warnings, tally) {
                        tally.count(line, &faces)?;
                        entity.brushes.push(Brush {
                            line,
                            number,
                            faces,
                        });
                    }
                    number += 1;
                }
                // The file has ended, or the next entity has begun.
                "" | "{" => {
                    warnings.add(entity.line, "this entity has no closing }".into());
                    return Ok(entity);
                }
                "(" => {
                    warnings.skip_brush(self.line, "it has no opening {");
                    self.skip_shape(false);
                    number += 1;
                }
                _ => {
                    let pair = self.quoted().and_then(|key| Ok((key, self.quoted()?)));
                    entity.keys.push(pair.map_err(|why| (self.line, why))?);
                }
            }
        }
    }

    /// All that follows the `{` of a brush, a patch or the like, which stood on `line`.
    fn shape(
        &mut self,
        line: u32,
        warnings: &mut Warnings,
        tally: &mut Tally,
    ) -> Option<Vec<Face<'a>>> {
        let (kind, start) = (self.peek(), *self);
        let is_named = kind.starts_with(char::is_alphabetic);
        if kind.starts_with("patchDef") {
            tally.patches.push(line);
        } else if is_named && kind != "brushDef" {
            tally.others.push(line);
        } else {
            match self.faces() {
                Ok(faces) => return Some(faces),
                Err(why) => warnings.skip_brush(line, format!("on line {} {why}", self.line)),
            }
        }
        *self = start;
        self.skip_shape(is_named);
        None
    }

    /// All that follows a brush's `{`.
    fn faces(&mut self) -> Result<Vec<Face<'a>>, String> {
        let has_matrices = self.peek() == "brushDef";
        if has_matrices {
            self.take();
            self.expect("{")?;
        }
        let mut faces = Vec::new();
        while self.peek() != "}" {
            faces.push(self.face(has_matrices)?);
        }
        (0..=usize::from(has_matrices)).try_for_each(|_| self.expect("}"))?;
        Ok(faces)
    }

    fn face(&mut self, has_matrix: bool) -> Result<Face<'a>, String> {
        let mut three = || self.between::<3>("(", ")");
        let points = [three()?, three()?, three()?].map(DVec3::from);
        let (texture, mapping);
        if has_matrix {
            self.expect("(")?;
            mapping = Mapping::Matrix([self.between("(", ")")?, self.between("(", ")")?]);
            self.expect(")")?;
            texture = self.texture();
        } else {
            texture = self.texture();
            mapping = if self.peek() == "[" {
                let axes = [self.between("[", "]")?, self.between("[", "]")?];
                // The axes are turned already.
                let [_, across, down] = self.numbers()?;
                Mapping::Valve(axes, [across, down])
            } else {
                Mapping::Standard(self.numbers()?)
            };
        }
        let mut more = Vec::new();
        while let Ok(flag) = self.peek().parse::<f64>() {
            self.take();
            more.push(flag as i64 as u32);
        }
        Ok(Face {
            points,
            texture,
            mapping,
            flags: more.first_chunk().copied().unwrap_or_default(),
        })
    }

    /// A name may hold any mark: `{grate`, `*water`, `+0button`, `wall(old)`.
    fn texture(&mut self) -> &'a str {
        // No comment is looked for, since a name may start with `;`.
        self.advance(self.rest.len() - self.rest.trim_ascii_start().len());
        if self.rest.starts_with('"') {
            return self.take().trim_matches('"');
        }
        let length = self.rest.bytes().position(|byte| byte <= b' ');
        self.advance(length.unwrap_or(self.rest.len()))
    }

    fn between<const COUNT: usize>(
        &mut self,
        open: &str,
        close: &str,
    ) -> Result<[f64; COUNT], String> {
        self.expect(open)?;
        let numbers = self.numbers()?;
        self.expect(close).map(|()| numbers)
    }

    fn numbers<const COUNT: usize>(&mut self) -> Result<[f64; COUNT], String> {
        let mut numbers = [0.0; COUNT];
        for each in &mut numbers {
            let word = self.take();
            *each = number(word).ok_or_else(|| misplaced("a number", word))?;
        }
        Ok(numbers)
    }

    /// A key or a value, which may run over several lines.
    fn quoted(&mut self) -> Result<String, String> {
        let first = self.peek();
        let length = first
            .starts_with('"')
            .then(|| quoted_length(self.rest, false));
        let inner = length.and_then(|length| self.rest[1..length].strip_suffix('"'));
        let inner = inner.ok_or_else(|| misplaced("a key or a value in quotes", first))?;
        self.advance(inner.len() + 2);
        Ok(inner.replace("\\\"", "\"").replace("\r\n", "\n"))
    }

    fn expect(&mut self, wanted: &str) -> Result<(), String> {
        let word = self.take();
        (word == wanted)
            .then_some(())
            .ok_or_else(|| misplaced(wanted, word))
    }

    /// Goes past the `}` that closes the shape in hand. Only one that `nests` holds blocks, so in
    /// another a `{` starts the next shape.
    fn skip_shape(&mut self, nests: bool) {
        let mut depth = 1;
        while depth > 0 {
            match self.peek() {
                "" => return,
                "{" if !nests => return,
                "{" => depth += 1,
                "}" => depth -= 1,
                _ => {}
            }
            self.take();
        }
    }

    fn take(&mut self) -> &'a str {
        let length = self.peek().len();
        self.advance(length)
    }

    /// The next token, which is empty at the end.
    fn peek(&mut self) -> &'a str {
        self.skip_blank();
        let length = match self.rest.as_bytes() {
            [] => 0,
            [b'"', ..] => quoted_length(self.rest, true),
            [b'{', next, ..] if *next > b' ' && !b"\"(/{}".contains(next) => word_length(self.rest),
            [b'(' | b')' | b'[' | b']' | b'{' | b'}', ..] => 1,
            _ => word_length(self.rest),
        };
        &self.rest[..length]
    }

    /// Comments too, and the marks that end a file of DOS's.
    fn skip_blank(&mut self) {
        loop {
            let text = self.rest.trim_start_matches(|it: char| it <= ' ');
            self.advance(self.rest.len() - text.len());
            if !text.starts_with("//") && !text.starts_with(';') {
                return;
            }
            self.advance(text.find(['\n', '\r']).unwrap_or(text.len()));
        }
    }

    fn advance(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.line += taken.bytes().filter(|byte| *byte == b'\n').count() as u32;
        self.rest = rest;
        taken
    }
}

fn word_length(text: &str) -> usize {
    let ends = |byte: u8| byte <= b' ' || b"()[]}".contains(&byte);
    text.bytes().position(ends).unwrap_or(text.len())
}

/// A backslash escapes a quote, unless that ends its line, as after a folder of Windows.
fn quoted_length(text: &str, within_line: bool) -> usize {
    let is_escaped = |at: usize| {
        let after = || text[at + 1..].trim_start_matches([' ', '\t']);
        text[..at].ends_with('\\') && !after().starts_with(['\r', '\n'])
    };
    for (at, byte) in text.bytes().enumerate().skip(1) {
        match byte {
            b'"' if !is_escaped(at) => return at + 1,
            b'\r' | b'\n' if within_line => return at,
            _ => {}
        }
    }
    text.len()
}

/// Nothing in a map is so large, and what is made of it must fit single precision.
fn number(word: &str) -> Option<f64> {
    word.parse().ok().filter(|it: &f64| it.abs() < 1e12)
}

fn misplaced(wanted: &str, found: &str) -> String {
    match found.chars().take(24).collect::<String>().lines().next() {
        None => format!("the file ends where {wanted} should be"),
        Some(found) => format!("`{found}` stands where {wanted} should be"),
    }
}
