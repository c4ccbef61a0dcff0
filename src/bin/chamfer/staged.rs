//! The one way in which a file is written: whole, or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// New contents for a file. Until they are committed they lie beside it, and are removed if dropped.
pub struct Staged {
    target: PathBuf,
    contents: Contents,
}

enum Contents {
    Beside(tempfile::TempPath),
    /// For a device or a pipe, which must not be replaced.
    Stream(Vec<u8>),
}

impl Staged {
    /// A symbolic link is followed, and a file keeps its permissions.
    pub fn new(path: &Path, bytes: &[u8]) -> io::Result<Staged> {
        let existing = fs::metadata(path).ok();
        match &existing {
            Some(folder) if folder.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
            Some(device) if !device.is_file() => {
                return Ok(Staged { target: path.to_owned(), contents: Contents::Stream(bytes.to_vec()) });
            }
            Some(file) if file.permissions().readonly() => return Err(io::Error::other("it is read-only")),
            _ => {}
        }
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let folder = target.parent().unwrap_or(Path::new(""));
        fs::create_dir_all(folder)?;
        let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        existing.map_or(Ok(()), |existing| file.as_file().set_permissions(existing.permissions()))?;
        file.write_all(bytes)?;
        Ok(Staged { target, contents: Contents::Beside(file.into_temp_path()) })
    }

    pub fn commit(self) -> io::Result<()> {
        match self.contents {
            Contents::Beside(file) => Ok(file.persist(self.target)?),
            Contents::Stream(bytes) => fs::write(self.target, bytes),
        }
    }
}
