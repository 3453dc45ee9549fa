//! A snapshot's file: three lines of comment and then console lines, so that `dh run` can play it.

const FORMAT: &str = "# dh recovery ";
const VERSION: &str = "1";
const SOURCE: &str = "# source ";
const CHECK: &str = "# check ";

pub(super) struct Snapshot {
    /// The BLAKE3 hash of the source that the edits were made over, in hexadecimal.
    pub source: String,
    pub lines: Vec<String>,
}

impl Snapshot {
    pub(super) fn to_text(&self) -> String {
        let body = format!("{SOURCE}{}\n{}\n", self.source, self.lines.join("\n"));
        let check = blake3::hash(body.as_bytes());
        format!("{FORMAT}{VERSION}\n{CHECK}{check}\n{body}")
    }

    pub(super) fn parse(text: &str) -> Result<Self, String> {
        const DAMAGED: &str = "it is damaged";
        let (version, rest) = heading(text, FORMAT).ok_or(DAMAGED)?;
        if version != VERSION {
            return Err(match version.parse::<u32>() {
                Ok(version) => format!("it is of version {version}, and this dh reads {VERSION}"),
                Err(_) => DAMAGED.into(),
            });
        }
        let (check, body) = heading(rest, CHECK).ok_or(DAMAGED)?;
        if blake3::hash(body.as_bytes()).to_hex().as_str() != check {
            return Err(DAMAGED.into());
        }
        let (source, lines) = heading(body, SOURCE).ok_or(DAMAGED)?;
        Ok(Self {
            source: source.to_owned(),
            lines: lines.lines().map(str::to_owned).collect(),
        })
    }
}

/// What follows `prefix` on the first line, and the lines after it.
fn heading<'a>(text: &'a str, prefix: &str) -> Option<(&'a str, &'a str)> {
    text.strip_prefix(prefix)?.split_once('\n')
}
