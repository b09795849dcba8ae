//! Writes that either finish or leave the old file untouched.

use std::{
    fs,
    io::{self, BufWriter, Write},
    path::Path,
};

use atomic_write_file::AtomicWriteFile;

use super::Error;

/// Replaces the file with `bytes`, all or nothing.
pub fn write_atomic(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    write_atomic_with(path, |out| out.write_all(bytes))
}

/// Replaces the file with what `fill` writes, all or nothing.
pub fn write_atomic_with<T>(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<T>) -> Result<T, Error> {
    let write = || {
        // Renaming would replace a link, pipe or device instead of writing to it.
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|it| !it.is_file()) {
            return buffered(&mut fs::File::create(path)?, fill);
        }
        if existing.is_some_and(|it| it.permissions().readonly()) {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
        }
        let mut file = AtomicWriteFile::open(fs::canonicalize(path).unwrap_or_else(|_| path.into()))?;
        let value = buffered(&mut file, fill)?;
        file.commit()?;
        Ok(value)
    };
    write().map_err(|cause| Error::io("write", path, &cause))
}

fn buffered<T>(file: &mut dyn Write, fill: impl FnOnce(&mut dyn Write) -> io::Result<T>) -> io::Result<T> {
    let mut out = BufWriter::new(file);
    let value = fill(&mut out)?;
    out.flush()?;
    Ok(value)
}

/// Creates a folder and its parents.
pub fn create_folder(path: &Path) -> Result<(), Error> {
    fs::create_dir_all(path).map_err(|cause| Error::io("create the folder", path, &cause))
}
