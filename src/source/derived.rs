//! Reads and writes the files that only the program writes, with serde's derives.

use std::{fs, path::Path};

use ron::{Options, extensions::Extensions, ser::PrettyConfig};
use serde::{Deserialize, Serialize};

use super::{Error, FileKind, Problem, Reader, Source, shown, syntax::place_of};

impl<'a> Reader<'a> {
    /// The whole file as a `T`, once it is known to be sound RON of the right kind and format.
    pub fn derive<T: Deserialize<'a>>(&'a self, kind: FileKind, newest_format: u32) -> Option<T> {
        self.check_header(kind, newest_format)?;
        let text = self.source().text();
        let parsed = Options::default().with_default_extension(Extensions::IMPLICIT_SOME).from_str(text);
        let report = |error: ron::error::SpannedError| {
            let cause = shown(&error.code.to_string(), 300);
            self.report(Problem::error(place_of(text, &error), format!("cannot read this as {kind}: {cause}")));
        };
        parsed.map_err(report).ok()
    }
}

/// The text of a file, with a line for each key and for each entry of a list.
pub fn to_ron(file: &impl Serialize) -> String {
    let config = PrettyConfig::new().depth_limit(2).new_line("\n");
    ron::ser::to_string_pretty(file, config).expect("plain data can be written as RON") + "\n"
}

/// Reads a file, if there is one. A damaged one is renamed, and comes with a message that says where to.
pub fn load_or_set_aside<T>(
    path: &Path,
    what: &str,
    parse: impl FnOnce(&Source) -> Result<T, Error>,
) -> Result<(Option<T>, Option<String>), Error> {
    if !path.exists() {
        return Ok((None, None));
    }
    // A file that cannot be opened may be sound, so it stays where it is.
    fs::File::open(path).map_err(|cause| Error::io("read", path, &cause))?;
    match Source::read(path).and_then(|source| parse(&source)) {
        Ok(value) => Ok((Some(value), None)),
        Err(error) => {
            let mut names = (1..).map(|number| path.with_extension(format!("damaged-{number}.ron")));
            let aside = names.find(|name| !name.exists()).unwrap_or_default();
            fs::rename(path, &aside).map_err(|cause| Error::io("set aside the damaged file", path, &cause))?;
            Ok((None, Some(format!("{what} could not be read, and is now in {}.\n{error}", aside.display()))))
        }
    }
}
