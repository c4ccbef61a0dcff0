//! What the tests of several topics share.

use std::path::{Path, PathBuf};

/// A path inside the repository.
pub fn repository_path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

/// A text file of the repository, with `\n` for line ends however it was checked out.
pub fn read(relative: &str) -> String {
    let text = std::fs::read_to_string(repository_path(relative));
    text.unwrap_or_else(|error| panic!("{relative}: {error}")).replace("\r\n", "\n")
}

/// Fails unless a generated file holds `expected`. With `UPDATE=1` in the environment, rewrites it instead.
#[track_caller]
pub fn assert_current(relative: &str, expected: &str) {
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(repository_path(relative), expected).unwrap();
    }
    assert!(read(relative) == expected, "{relative} is out of date: run `UPDATE=1 cargo test`");
}
