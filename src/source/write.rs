//! Writes that either finish or leave the old file untouched.

use std::{
    fs,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use atomic_write_file::AtomicWriteFile;

use super::Error;

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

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
        let target = resolved(path);
        if target.is_symlink() {
            return Err(io::Error::other("its symbolic links go round in a circle"));
        }
        let mut file = AtomicWriteFile::open(target)?;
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

/// A file's full path with links followed, whether or not the file exists yet.
pub fn resolved(path: &Path) -> PathBuf {
    let mut path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    for _ in 0..MAX_LINKS {
        let Ok(target) = fs::read_link(&path) else { break };
        path.pop();
        path.push(target);
    }
    let in_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_folder).unwrap_or(path)
}
