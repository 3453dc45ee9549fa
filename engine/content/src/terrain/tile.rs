//! One tile's numbers as short text, which is how edits, lines and the file all carry them.

use std::sync::Arc;

use dh_geometry::heightfield::TILE;
use serde::{Deserialize, Serialize};

/// What a tile counts in: metres for a height, and shares for paint.
pub const STEP: f32 = 1.0 / 1024.0;

/// The most metres that one layer puts a sample above or below zero.
pub const HIGHEST: f32 = 8192.0;

const MOST_STEPS: i32 = (HIGHEST / STEP) as i32;
const ROW: usize = TILE as usize;
const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
const WORTHS: [u8; 256] = {
    let (mut worths, mut worth) = ([u8::MAX; 256], 0);
    while worth < DIGITS.len() {
        worths[DIGITS[worth] as usize] = worth as u8;
        worth += 1;
    }
    worths
};

/// A tile's numbers in [`STEP`]s, with X running fastest.
pub(super) type Steps = [i32; ROW * ROW];

/// Text that is known to spell a tile.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Arc<str>", into = "Arc<str>")]
pub struct Tile {
    text: Arc<str>,
    pub(super) hash: [u8; 16],
}

impl Tile {
    /// Its text.
    pub fn text(&self) -> &Arc<str> {
        &self.text
    }

    /// The tile that is zero everywhere, which hides one that a parent map has.
    pub fn blank() -> Self {
        Self::spelling(&[0; _])
    }

    /// A tile of zeros is none. Numbers past the limit are brought within it.
    pub(super) fn of(mut steps: Steps) -> Option<Self> {
        (steps.iter_mut()).for_each(|it| *it = (*it).clamp(-MOST_STEPS, MOST_STEPS));
        (steps != [0; _]).then(|| Self::spelling(&steps))
    }

    pub(super) fn steps(&self) -> Steps {
        decode(&self.text).expect("a tile's text was checked when it was made")
    }

    fn spelling(steps: &Steps) -> Self {
        let mut text = String::new();
        let mut write = |mut number: u32| {
            while number >= 32 {
                text.push(DIGITS[(32 | (number & 31)) as usize].into());
                number >>= 5;
            }
            text.push(DIGITS[number as usize].into());
        };
        let mut errors = (0..steps.len())
            .map(|at| steps[at] - guess(steps, at))
            .peekable();
        while let Some(error) = errors.next() {
            write(((error << 1) ^ (error >> 31)) as u32);
            if error == 0 {
                write(std::iter::from_fn(|| errors.next_if_eq(&0)).count() as u32);
            }
        }
        Self::trusted(text.into())
    }

    fn trusted(text: Arc<str>) -> Self {
        let hash = half(blake3::hash(text.as_bytes()));
        Self { text, hash }
    }
}

pub(super) fn half(hash: blake3::Hash) -> [u8; 16] {
    std::array::from_fn(|index| hash.as_bytes()[index])
}

/// The number that would lie in one plane with the three before it.
fn guess(steps: &Steps, at: usize) -> i32 {
    match (at % ROW, at / ROW) {
        (0, 0) => 0,
        (_, 0) => steps[at - 1],
        (0, _) => steps[at - ROW],
        _ => steps[at - 1] + steps[at - ROW] - steps[at - ROW - 1],
    }
}

fn decode(text: &str) -> Option<Steps> {
    let mut letters = text.bytes();
    let mut read = || {
        let mut number = 0;
        for shift in [0, 5, 10, 15, 20, 25] {
            let worth = Some(WORTHS[usize::from(letters.next()?)]).filter(|it| *it < 64)?;
            number |= i32::from(worth & 31) << shift;
            if worth < 32 {
                return Some(number);
            }
        }
        None
    };
    let (mut steps, mut exact): (Steps, _) = ([0; _], 0);
    for at in 0..steps.len() {
        let mut error = 0;
        if exact > 0 {
            exact -= 1;
        } else {
            let folded = read()?;
            error = (folded >> 1) ^ -(folded & 1);
            exact = if error == 0 { read()? } else { 0 };
        }
        steps[at] = Some(guess(&steps, at) + error).filter(|it| it.abs() <= MOST_STEPS)?;
    }
    (exact == 0 && letters.next().is_none()).then_some(steps)
}

impl TryFrom<Arc<str>> for Tile {
    type Error = &'static str;

    fn try_from(text: Arc<str>) -> Result<Self, Self::Error> {
        decode(&text).ok_or("that text is not a terrain's tile")?;
        Ok(Self::trusted(text))
    }
}

impl From<Tile> for Arc<str> {
    fn from(tile: Tile) -> Self {
        tile.text
    }
}

impl PartialEq for Tile {
    fn eq(&self, other: &Self) -> bool {
        self.hash == other.hash
    }
}
