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

/// Replaces the file with what `fill` writes, all or nothing. A pipe whose reader stops listening is no error.
pub fn write_atomic_with(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Error> {
    let write = || {
        // Renaming would replace a pipe, a device or a redirected stream instead of writing to it.
        let existing = fs::metadata(path).ok();
        if path == Path::new("/dev/stdout") {
            return buffered(&mut io::stdout(), fill);
        }
        if path == Path::new("/dev/stderr")
            || path.starts_with("/dev/fd")
            || existing.as_ref().is_some_and(|it| !it.is_file())
        {
            return buffered(&mut fs::File::options().append(true).open(path)?, fill);
        }
        if existing.is_some_and(|it| it.permissions().readonly()) {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
        }
        let mut file = AtomicWriteFile::open(fs::canonicalize(path).unwrap_or_else(|_| path.into()))?;
        buffered(&mut file, fill)?;
        file.commit()
    };
    match write() {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => Err(Error::io("write", path, &cause)),
        _ => Ok(()),
    }
}

fn buffered(file: &mut dyn Write, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::new(file);
    fill(&mut out)?;
    out.flush()
}

/// Creates a folder and its parents.
pub fn create_folder(path: &Path) -> Result<(), Error> {
    fs::create_dir_all(path).map_err(|cause| Error::io("create the folder", path, &cause))
}
