//! Problems found in files, by file, line and column.

use std::error::Error;
use std::fmt::{self, Display, Formatter};
use std::ops::Deref;
use std::path::PathBuf;

/// Whether a problem stops the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// The file is still used.
    Warning,
    /// The file is refused.
    Error,
}

/// One problem. It prints as `file(line,column): message`, less what is not known.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether it stops the work.
    pub severity: Severity,
    /// The file that has it.
    pub file: PathBuf,
    /// The line, from 1.
    pub line: Option<u32>,
    /// The column in characters, from 1.
    pub column: Option<u32>,
    /// The cause, and what to do.
    pub message: String,
}

impl Diagnostic {
    /// A problem that refuses `file`.
    pub fn error(file: impl Into<PathBuf>, message: impl Display) -> Self {
        Self {
            severity: Severity::Error,
            file: file.into(),
            line: None,
            column: None,
            message: message.to_string(),
        }
    }

    /// A problem that leaves `file` usable.
    pub fn warning(file: impl Into<PathBuf>, message: impl Display) -> Self {
        Self {
            severity: Severity::Warning,
            ..Self::error(file, message)
        }
    }

    /// The same problem, on a line.
    #[must_use]
    pub fn at_line(mut self, line: u32) -> Self {
        self.line = Some(line);
        self
    }

    /// The same problem, at a line and column.
    #[must_use]
    pub fn at(mut self, line: u32, column: u32) -> Self {
        self.column = Some(column);
        self.at_line(line)
    }
}

impl Display for Diagnostic {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "{}", self.file.display())?;
        match (self.line, self.column) {
            (Some(line), Some(column)) => write!(out, "({line},{column})")?,
            (Some(line), None) => write!(out, "({line})")?,
            (None, _) => {}
        }
        match self.severity {
            Severity::Warning => write!(out, ": warning: {}", self.message),
            Severity::Error => write!(out, ": {}", self.message),
        }
    }
}

impl Error for Diagnostic {}

/// Every problem of one run. It prints one to a line.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Diagnostics(Vec<Diagnostic>);

impl Diagnostics {
    /// No problems.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds one.
    pub fn push(&mut self, diagnostic: Diagnostic) {
        self.0.push(diagnostic);
    }

    /// Whether any is more than a warning.
    pub fn has_errors(&self) -> bool {
        self.iter()
            .any(|problem| problem.severity == Severity::Error)
    }
}

impl Deref for Diagnostics {
    type Target = [Diagnostic];

    fn deref(&self) -> &[Diagnostic] {
        &self.0
    }
}

impl From<Diagnostic> for Diagnostics {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}

impl FromIterator<Diagnostic> for Diagnostics {
    fn from_iter<Problems: IntoIterator<Item = Diagnostic>>(problems: Problems) -> Self {
        Self(problems.into_iter().collect())
    }
}

impl Extend<Diagnostic> for Diagnostics {
    fn extend<Problems: IntoIterator<Item = Diagnostic>>(&mut self, problems: Problems) {
        self.0.extend(problems);
    }
}

impl IntoIterator for Diagnostics {
    type Item = Diagnostic;
    type IntoIter = std::vec::IntoIter<Diagnostic>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<'a> IntoIterator for &'a Diagnostics {
    type Item = &'a Diagnostic;
    type IntoIter = std::slice::Iter<'a, Diagnostic>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}

impl Display for Diagnostics {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        for (index, problem) in self.iter().enumerate() {
            let gap = if index == 0 { "" } else { "\n" };
            write!(out, "{gap}{problem}")?;
        }
        Ok(())
    }
}

impl Error for Diagnostics {}
