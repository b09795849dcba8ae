//! Users' files: decoding them, reading RON with exact places, reporting problems and saving safely.

mod node;
mod report;
mod text;
mod write;

pub use node::{Node, Reader, Record, find_name, fold_name, quote, unknown_name};
pub use report::{Error, Problem, Report, Severity, Span};
pub use text::{MAX_FILE_BYTES, Source};
pub use write::{create_folder, write_atomic, write_atomic_with};
