//! Keeps what a command writes from replacing what someone wrote by hand.

use std::path::Path;

use super::{Error, FileKind, Source, kind::outermost_entries, resolved};

/// A file that is about to be written.
#[derive(Clone, Copy, Debug)]
pub struct Output<'a> {
    pub path: &'a Path,
    /// `None` for a picture, a trace or a table.
    pub kind: Option<FileKind>,
}

impl<'a> Output<'a> {
    /// A picture, a trace or a table.
    pub fn plain(path: &'a Path) -> Self {
        Self { path, kind: None }
    }

    /// A file in one of the game's formats.
    pub fn of_kind(path: &'a Path, kind: FileKind) -> Self {
        Self { path, kind: Some(kind) }
    }

    fn refusal(self, reason: impl std::fmt::Display) -> Error {
        Error::new(format!("will not write {}: {reason}; choose another name", self.path.display()))
    }

    /// Refuses to replace a level, rules, a plan or progress with anything of another kind.
    pub fn check(self) -> Result<(), Error> {
        if !self.path.is_file() {
            return Ok(());
        }
        let Ok(text) = Source::read_lossy(self.path) else { return Ok(()) };
        match FileKind::of(&text) {
            Some(held) if held == FileKind::Replay || Some(held) == self.kind => Ok(()),
            Some(held) => Err(self.refusal(format_args!("it holds {held}"))),
            None if self.kind != Some(FileKind::Level) && is_unfinished_ron(&text) => {
                Err(self.refusal("it holds RON that may be a level, rules or a plan"))
            }
            None => Ok(()),
        }
    }
}

/// Whether the text has keys as people write them. A trace's are in quotes, and a picture is not text.
fn is_unfinished_ron(text: &str) -> bool {
    let is_bare = |key: &str| text.contains(&format!("{key}:")) || text.contains(&format!("{key} :"));
    !text.contains('\0') && outermost_entries(text).first().is_some_and(|(key, _)| is_bare(key))
}

/// Refuses an output that is also an input or another output, under any name, or that fails [`Output::check`].
pub fn check_outputs(inputs: &[impl AsRef<Path>], outputs: &[Output]) -> Result<(), Error> {
    // Any number of outputs may share a terminal, a pipe or a device.
    let files: Vec<_> = outputs.iter().filter(|it| it.path.is_file() || !it.path.exists()).collect();
    for (place, output) in files.iter().enumerate() {
        let is_same = |other: &Path| {
            same_file::is_same_file(output.path, other).unwrap_or_else(|_| names_match(output.path, other))
        };
        if let Some(input) = inputs.iter().map(AsRef::as_ref).find(|input| input.is_file() && is_same(input)) {
            return Err(output.refusal(format_args!("it is the input {}", input.display())));
        }
        if let Some(other) = files[..place].iter().find(|other| is_same(other.path)) {
            return Err(output.refusal(format_args!("{} is written too, and is the same file", other.path.display())));
        }
        output.check()?;
    }
    Ok(())
}

/// Whether two paths would be one file once it is made. Windows and macOS usually ignore case.
fn names_match(a: &Path, b: &Path) -> bool {
    let [a, b] = [a, b].map(|path| resolved(path).into_os_string());
    if cfg!(any(windows, target_os = "macos")) { a.eq_ignore_ascii_case(b) } else { a == b }
}
