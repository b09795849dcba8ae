//! Lists the levels and the art that are compiled into the program, and has it rebuilt when either folder changes.

use std::{env, fs, io, path::Path};

fn main() -> io::Result<()> {
    embed("levels", "ron", "levels.rs")?;
    embed("assets/art", "svg", "art.rs")
}

/// Writes a slice of `(name, text)` for `include!`.
fn embed(folder: &str, extension: &str, output: &str) -> io::Result<()> {
    println!("cargo::rerun-if-changed={folder}");
    let entry = |name: &String| {
        format!("({name:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/{folder}/{name}.{extension}\"))),")
    };
    let entries: String = shipped_names(folder.as_ref(), extension)?.iter().map(entry).collect();
    let out_dir = env::var_os("OUT_DIR").expect("cargo sets it");
    fs::write(Path::new(&out_dir).join(output), format!("&[{entries}]"))
}

/// The sorted stems of the files named in lower case, digits, `-` and `_`, which leaves out backups and copies.
pub fn shipped_names(folder: &Path, extension: &str) -> io::Result<Vec<String>> {
    let is_plain = |stem: &&str| stem.bytes().all(|it| matches!(it, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_'));
    let mut names = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_file() && path.extension().is_some_and(|it| it == extension) {
            names.extend(path.file_stem().and_then(|stem| stem.to_str()).filter(is_plain).map(String::from));
        }
    }
    names.sort();
    Ok(names)
}
