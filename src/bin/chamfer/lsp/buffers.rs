//! The files as the editor has them: its open buffers, saved or not, over the disk.

use super::positions::Encoding;
use crate::disk::Disk;
use chamfer::project::{Files, Place, normalize};
use lsp_types::{Location, TextDocumentContentChangeEvent as Change, Uri};
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use url::Url;

const BYTE_ORDER_MARK: &str = "\u{FEFF}";

pub struct Buffers {
    pub open: BTreeMap<PathBuf, Buffer>,
    pub disk: Disk,
    pub encoding: Encoding,
}

pub struct Buffer {
    /// As the editor spells it.
    pub uri: Uri,
    pub version: i32,
    pub text: String,
}

impl Buffer {
    pub fn apply(&mut self, change: Change, encoding: Encoding) {
        match change {
            Change::TextDocumentContentChangeWholeDocument(whole) => self.text = whole.text,
            Change::TextDocumentContentChangePartial(part) => {
                let [start, end] = [part.range.start, part.range.end].map(|it| encoding.offset(&self.text, it));
                self.text.replace_range(start..end.max(start), &part.text);
            }
        }
    }
}

/// A buffer that is no file, such as one that was never saved, goes by its URI.
pub fn path_of(uri: &str) -> PathBuf {
    let url = Url::parse(uri).ok().filter(|url| url.scheme() == "file");
    url.and_then(|url| url.to_file_path().ok()).map_or_else(|| uri.into(), |path| normalize(&path))
}

impl Buffers {
    /// `None` for text that lies in no file, such as a built-in prelude.
    pub fn uri_of(&self, path: &Path) -> Option<Uri> {
        let of_buffer = self.open.get(path).map(|buffer| buffer.uri.clone());
        of_buffer.or_else(|| Some(Uri(Url::from_file_path(path).ok()?.into())))
    }

    pub fn location(&self, place: &Place) -> Option<Location> {
        Some(Location { uri: self.uri_of(place.file.path())?, range: self.encoding.range(place) })
    }
}

impl Files for Buffers {
    fn read(&self, path: &Path) -> io::Result<String> {
        let Some(Buffer { text, .. }) = self.open.get(path) else { return self.disk.read(path) };
        self.disk.note_asked(path);
        // Blanks keep the columns of the first line as the editor counts them.
        let blanked = |rest| " ".repeat(self.encoding.length(BYTE_ORDER_MARK)) + rest;
        Ok(text.strip_prefix(BYTE_ORDER_MARK).map_or_else(|| text.clone(), blanked))
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        let mut paths = self.disk.list(folder);
        paths.retain(|path| !self.open.contains_key(path));
        paths.extend(self.open.keys().filter(|path| path.is_absolute() && path.parent() == Some(folder)).cloned());
        paths
    }
}
