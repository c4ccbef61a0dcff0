//! A change to one of the user's files: written in the file's own encoding, or shown as a diff.

use crate::disk::decode;
use crate::staged::Staged;
use crate::terminal::{Colors, heading, show};
use chamfer::{Style, one_line};
use encoding_rs::{Encoding, UTF_8, UTF_16LE};
use similar::{ChangeTag, TextDiff};
use std::io;
use std::path::Path;

const LOST: &str = "\u{FFFD}";

/// Gives a file that held `old_text` the text `new_text`, [`encoded_like`] the old.
pub fn rewrite(path: &Path, old_text: &str, new_text: &str) -> io::Result<()> {
    let old_bytes = std::fs::read(path)?;
    if decode(&old_bytes) != old_text {
        return Err(io::Error::other("it changed while it was being read"));
    }
    Staged::edit(path, &encoded_like(&old_bytes, old_text, new_text)?)?.commit()
}

/// `new_text` with the byte order mark and the encoding of `old_bytes`, and with those that could not be decoded.
pub fn encoded_like(old_bytes: &[u8], old_text: &str, new_text: &str) -> io::Result<Vec<u8>> {
    let (encoding, mark_length) = Encoding::for_bom(old_bytes).unwrap_or((UTF_8, 0));
    let (mark, old_body) = old_bytes.split_at(mark_length);
    let encode = |text: &str| if encoding == UTF_8 { as_utf8(text, old_body) } else { Some(as_utf16(text, encoding)) };
    match encode(new_text) {
        Some(new_body) if encode(old_text).as_deref() == Some(old_body) => Ok([mark, &new_body].concat()),
        _ => Err(io::Error::other(format!("it has bytes that are not {}, and they would be lost", encoding.name()))),
    }
}

/// Each U+FFFD of `text` gets back the bytes of `original` that it stands for, if their numbers agree.
fn as_utf8(text: &str, original: &[u8]) -> Option<Vec<u8>> {
    let mut lost = original.utf8_chunks().flat_map(|chunk| {
        let written = chunk.valid().matches(LOST).map(str::as_bytes);
        written.chain(Some(chunk.invalid()).filter(|bytes| !bytes.is_empty()))
    });
    let mut pieces = text.split(LOST);
    let mut bytes = pieces.next()?.as_bytes().to_vec();
    for piece in pieces {
        bytes.extend_from_slice(lost.next()?);
        bytes.extend_from_slice(piece.as_bytes());
    }
    lost.next().is_none().then_some(bytes)
}

fn as_utf16(text: &str, encoding: &Encoding) -> Vec<u8> {
    text.encode_utf16().flat_map(if encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes }).collect()
}

/// Prints the change to the file called `name` as a unified diff, which `patch -p0` takes.
pub fn print_diff(name: &str, old_text: &str, new_text: &str, colors: Colors) -> io::Result<()> {
    let style = colors.style(&io::stdout());
    let paint =
        |color: u8, line: String| if style == Style::Plain { line } else { format!("\x1b[{color}m{line}\x1b[0m") };
    // Without a tab after it, `patch` ends a name at its first space.
    let name = heading(name) + if name.contains(' ') { "\t" } else { "" };
    let (bold, red, green, cyan) = (1, 31, 32, 36);
    let mut text = paint(bold, format!("--- {name}\n+++ {name}")) + "\n";
    for hunk in TextDiff::from_lines(old_text, new_text).unified_diff().iter_hunks() {
        text += &(paint(cyan, hunk.header().to_string()) + "\n");
        for change in hunk.iter_changes() {
            let line = one_line(change.value().trim_end_matches(['\r', '\n']));
            text += &match change.tag() {
                // After nothing but a space, a workflow's runner would take this for a command.
                ChangeTag::Equal if line.trim_start().starts_with("::") => {
                    format!(" {}", line.replacen("::", ": :", 1))
                }
                ChangeTag::Equal => format!(" {line}"),
                ChangeTag::Delete => paint(red, format!("-{line}")),
                ChangeTag::Insert => paint(green, format!("+{line}")),
            };
            text += if change.value().ends_with("\r\n") { "\r\n" } else { "\n" };
            if change.missing_newline() {
                text += "\\ No newline at end of file\n";
            }
        }
    }
    show(io::stdout(), style, &text)
}
