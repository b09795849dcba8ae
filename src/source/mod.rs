//! Users' files: decoding them, reading RON with exact places, reporting problems and saving safely.

mod derived;
mod kind;
mod names;
mod node;
mod outputs;
mod report;
mod shown;
mod syntax;
mod text;
mod tokens;
mod write;

pub(crate) use derived::{load_or_set_aside, to_ron};
pub use kind::FileKind;
pub(crate) use kind::has_key;
pub(crate) use names::{find_name, fold_name, unknown_name};
pub(crate) use node::{Node, Reader, Record, quote};
pub use outputs::{Output, check_outputs};
pub use report::{Error, Problem, Report, Severity, Span};
pub use shown::{shown, slug};
pub use text::{MAX_FILE_BYTES, Source};
pub(crate) use tokens::{Token, TokenKind, has_comment, tokens};
pub use write::{create_folder, resolved, write_atomic, write_atomic_with};
