//! A file's text, with what it takes to write the same bytes back.

use std::{fs::File, io::Read, path::Path, sync::Arc};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::{Error, Problem, Span, Token, TokenKind, kind::outermost_entries, shown, tokens};

/// The largest file that is read.
pub const MAX_FILE_BYTES: u64 = 16 << 20;

/// Decoded text and the name by which errors refer to it. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Source {
    name: Arc<str>,
    text: Arc<str>,
    /// The file that it came from, beside which the files that it names are looked for.
    path: Option<Arc<Path>>,
    /// The encoding that the file's byte-order mark named, if it had one.
    marked: Option<&'static Encoding>,
    /// Whether its lines end in a bare carriage return, which RON would not take to end a comment.
    bare_returns: bool,
}

impl Source {
    /// Text that is already in memory.
    pub fn new(name: &str, text: &str) -> Self {
        Self { name: shown(name, 1_000).into(), text: text.into(), path: None, marked: None, bare_returns: false }
    }

    /// Reads UTF-8, or UTF-16 with a byte-order mark.
    pub fn read(path: &Path) -> Result<Self, Error> {
        Self::read_up_to(path, MAX_FILE_BYTES >> 20)
    }

    /// Like [`read`](Self::read), with another limit, in MiB.
    pub fn read_up_to(path: &Path, limit: u64) -> Result<Self, Error> {
        let bytes = read_start(path, limit << 20)?;
        if bytes.len() as u64 > limit << 20 {
            return Err(Error::new(format!("{}: larger than the limit of {limit} MiB a file", path.display())));
        }
        Self::decode(&path.display().to_string(), &bytes).map(|source| source.moved_to(path))
    }

    /// Reads a file that another names, and so that a stranger may have chosen. It must be an ordinary file whose real
    /// name has this extension: no device, no pipe, and no link to a file of another kind.
    pub fn read_named(path: &Path, extension: &str) -> Result<Self, Error> {
        let real = path.canonicalize().map_err(|cause| Error::io("read", path, &cause))?;
        if !real.is_file() || !real.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension)) {
            return Err(Error::new(format!("cannot read {}: it is not an ordinary .{extension} file", path.display())));
        }
        Self::read(path)
    }

    /// The same text, as the file at another path.
    pub fn moved_to(self, path: &Path) -> Self {
        Self { name: shown(&path.to_string_lossy(), 1_000).into(), path: Some(path.into()), ..self }
    }

    /// The same text, standing in for another's: under its name and in its folder.
    pub fn in_place_of(self, other: &Self) -> Self {
        Self { name: other.name.clone(), path: other.path.clone(), ..self }
    }

    /// Its file, unless it was never in one.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// The folder that the names of files in it are relative to.
    pub fn folder(&self) -> &Path {
        self.path().and_then(Path::parent).unwrap_or("".as_ref())
    }

    /// The text of an outermost key and its place, found without parsing the rest.
    pub fn peek(&self, key: &str) -> Option<(String, Span)> {
        let (_, first) = outermost_entries(&self.text).into_iter().find(|(it, _)| *it == key)?;
        let is_wrapping = |token: &Token| token.kind == TokenKind::Comment || token.text == "Some" || token.is('(');
        let value = tokens(&self.text[first.start..]).find(|token| !is_wrapping(token))?;
        Some((ron::from_str(value.text).ok()?, first.start + value.start..first.start + value.end()))
    }

    /// As much of any file as [`read`](Self::read) would take, with what is not text replaced.
    pub(super) fn read_lossy(path: &Path) -> Result<String, Error> {
        Ok(UTF_8.decode(&read_start(path, MAX_FILE_BYTES)?).0.replace('\r', "\n"))
    }

    pub fn decode(name: &str, bytes: &[u8]) -> Result<Self, Error> {
        let (text, _, malformed) = UTF_8.decode(bytes);
        let marked = Encoding::for_bom(bytes).map(|(encoding, _)| encoding);
        let bare_returns = text.contains('\r') && !text.contains('\n');
        let lines: Vec<_> = text.split("\r\n").map(|line| line.replace('\r', "\n")).collect();
        let source = Self { marked, bare_returns, ..Self::new(name, &lines.join("\r\n")) };
        let bad = if malformed { text.find(char::REPLACEMENT_CHARACTER) } else { text.find('\0') };
        match bad {
            None => Ok(source),
            Some(at) => {
                let problem = Problem::error(at..at, "this is not UTF-8 text").help("save the file as UTF-8");
                Err(Error::at(&source, problem))
            }
        }
    }

    /// The file name, as errors show it.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The byte of the text at a line and column that count from 1.
    pub fn offset_of(&self, line: usize, column: usize) -> usize {
        super::syntax::offset_of(&self.text, line, column)
    }

    /// The same file, in the same encoding, holding other text.
    pub fn with_text(&self, text: &str) -> Self {
        Self { text: text.into(), ..self.clone() }
    }

    /// Writes it all or nothing, unless it would be too large to [`read`](Self::read) back.
    pub fn save(&self, path: &Path) -> Result<(), Error> {
        let bytes = self.encode();
        if bytes.len() as u64 > MAX_FILE_BYTES {
            return Err(Error::new(format!("{}: this would be past the limit of 16 MiB a file", path.display())));
        }
        super::write_atomic(path, &bytes)
    }

    /// The text in the encoding that it was read in.
    pub fn encode(&self) -> Vec<u8> {
        let text = if self.bare_returns { self.text.replace('\n', "\r") } else { self.text.to_string() };
        let marked = || format!("\u{feff}{text}");
        match self.marked {
            None => text.into_bytes(),
            Some(it) if it == UTF_16LE => marked().encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Some(it) if it == UTF_16BE => marked().encode_utf16().flat_map(u16::to_be_bytes).collect(),
            Some(_) => marked().into_bytes(),
        }
    }
}

/// The file's bytes, up to one past the limit.
fn read_start(path: &Path, limit: u64) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(limit + 1).read_to_end(&mut bytes));
    read.map(|_| bytes).map_err(|cause| Error::io("read", path, &cause))
}
