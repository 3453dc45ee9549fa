//! Reads what is typed into a number field.

/// Brackets and signs nested deeper than this are refused.
const DEEPEST: u32 = 64;

/// The value of a number or of arithmetic such as `2*(3+1)`, if it has a finite one.
///
/// It knows `+ - * / % ^`, brackets, `pi`, exponents such as `1e3`, and the decimal comma.
pub fn evaluate(text: &str) -> Option<f64> {
    let mut reader = Reader {
        rest: text,
        depth: 0,
    };
    let value = reader.sum()?;
    // Adding zero turns a negative zero positive.
    (reader.rest.trim().is_empty() && value.is_finite()).then_some(value + 0.0)
}

struct Reader<'a> {
    rest: &'a str,
    depth: u32,
}

impl Reader<'_> {
    const MINUS: &'static [&'static str] = &["-", "−"];

    fn take(&mut self, spellings: &[&str]) -> bool {
        self.rest = self.rest.trim_start();
        let after = spellings
            .iter()
            .find_map(|&one| self.rest.strip_prefix(one));
        self.rest = after.unwrap_or(self.rest);
        after.is_some()
    }

    fn sum(&mut self) -> Option<f64> {
        let mut value = self.product()?;
        loop {
            if self.take(&["+"]) {
                value += self.product()?;
            } else if self.take(Self::MINUS) {
                value -= self.product()?;
            } else {
                return Some(value);
            }
        }
    }

    fn product(&mut self) -> Option<f64> {
        let mut value = self.signed()?;
        loop {
            if self.take(&["*", "×"]) {
                value *= self.signed()?;
            } else if self.take(&["/", "÷"]) {
                value /= self.signed()?;
            } else if self.take(&["%"]) {
                value %= self.signed()?;
            } else {
                return Some(value);
            }
        }
    }

    /// Every recursion passes through here, so this is where depth is counted.
    fn signed(&mut self) -> Option<f64> {
        self.depth += 1;
        if self.depth > DEEPEST {
            return None;
        }
        let value = if self.take(Self::MINUS) {
            -self.signed()?
        } else if self.take(&["+"]) {
            self.signed()?
        } else {
            self.power()?
        };
        self.depth -= 1;
        Some(value)
    }

    fn power(&mut self) -> Option<f64> {
        let base = self.operand()?;
        if self.take(&["^"]) {
            return Some(base.powf(self.signed()?));
        }
        Some(base)
    }

    fn operand(&mut self) -> Option<f64> {
        if self.take(&["("]) {
            let value = self.sum()?;
            return self.take(&[")"]).then_some(value);
        }
        if self.take(&["pi", "π"]) {
            return Some(std::f64::consts::PI);
        }
        let mut previous = ' ';
        let length = self.rest.find(|character: char| {
            let in_exponent = matches!(std::mem::replace(&mut previous, character), 'e' | 'E');
            match character {
                '0'..='9' | '.' | ',' | 'e' | 'E' => false,
                '+' | '-' => !in_exponent,
                _ => true,
            }
        });
        let (number, rest) = self.rest.split_at(length.unwrap_or(self.rest.len()));
        self.rest = rest;
        number.replace(',', ".").parse().ok()
    }
}
