//! Reads and writes the files that only the program writes, with serde's derives.

use ron::{Options, extensions::Extensions, ser::PrettyConfig};
use serde::{Deserialize, Serialize};

use super::{FileKind, Problem, Reader, shown, syntax::place_of};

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
