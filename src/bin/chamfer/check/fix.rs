//! `--fix`: splices the certain fixes into each file's own bytes, so that nothing else changes.

use crate::disk::decode;
use crate::search::search;
use crate::sources::Opened;
use crate::staged::Staged;
use crate::terminal::{counted, say};
use chamfer::project::{Edit, Problem, Report};
use encoding_rs::{Encoding, UTF_8};
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};

/// One fix can bring the next mistake to light, and one compile reports only so many.
const MOST_ROUNDS: usize = 32;

/// Gives the report on what is left.
pub fn fix_all(mut report: Report, Opened { disk, settings, paths }: &Opened) -> Report {
    let mut applied: BTreeMap<PathBuf, usize> = BTreeMap::new();
    let (mut left_alone, mut problems) = (BTreeSet::new(), Vec::new());
    for _ in 0..MOST_ROUNDS {
        let mut has_changed = false;
        for (path, edits) in certain_edits(&report) {
            if left_alone.contains(path) {
                continue;
            }
            match fix_file(path, &edits) {
                Ok(true) => {
                    *applied.entry(path.to_owned()).or_default() += edits.len();
                    has_changed = true;
                    continue;
                }
                Ok(false) => {
                    say(&format!("{}: left alone: --fix cannot edit UTF-16; save it as UTF-8", disk.name_of(path)))
                }
                Err(error) => problems.push(*Problem::new(path, format!("cannot fix it: {error}"))),
            }
            left_alone.insert(path.to_owned());
        }
        if !has_changed {
            break;
        }
        let (project, found) = search(disk, settings, paths);
        report = found.check(&project);
    }
    for (path, count) in applied {
        say(&format!("{}: fixed {}", disk.name_of(&path), counted(count, "mistake")));
    }
    report.problems.extend(problems);
    report
}

/// In the order of the text. Of edits that touch, one is taken, and the others wait for the next round.
fn certain_edits(report: &Report) -> BTreeMap<&Path, Vec<&Edit>> {
    let mut files: BTreeMap<&Path, Vec<&Edit>> = BTreeMap::new();
    for edit in report.findings.iter().flat_map(|finding| &finding.fix).filter(|edit| edit.is_certain) {
        files.entry(edit.place.file.path()).or_default().push(edit);
    }
    for edits in files.values_mut() {
        edits.sort_by_key(|edit| edit.place.bytes.start);
        edits.dedup_by(|later, earlier| later.place.bytes.start <= earlier.place.bytes.end);
    }
    files
}

/// Tells whether the file's encoding allowed it.
fn fix_file(path: &Path, edits: &[&Edit]) -> io::Result<bool> {
    let bytes = std::fs::read(path)?;
    let (encoding, mark_length) = Encoding::for_bom(&bytes).unwrap_or((UTF_8, 0));
    if encoding != UTF_8 {
        return Ok(false);
    }
    if decode(&bytes) != edits[0].place.file.text() {
        return Err(io::Error::other("it changed while it was being checked"));
    }
    let (mark, body) = bytes.split_at(mark_length);
    let (offsets, mut fixed, mut copied) = (Offsets::new(body), mark.to_vec(), 0);
    for edit in edits {
        fixed.extend_from_slice(&body[copied..offsets.in_bytes(edit.place.bytes.start)]);
        fixed.extend_from_slice(edit.replacement.as_bytes());
        copied = offsets.in_bytes(edit.place.bytes.end);
    }
    fixed.extend_from_slice(&body[copied..]);
    Staged::new(path, &fixed)?.commit().map(|()| true)
}

/// Where each run of valid UTF-8 starts, in the text and in the bytes. What lies between became one U+FFFD.
struct Offsets(Vec<(usize, usize)>);

impl Offsets {
    fn new(bytes: &[u8]) -> Offsets {
        let (mut starts, mut in_text, mut in_bytes) = (vec![(0, 0)], 0, 0);
        for chunk in bytes.utf8_chunks().filter(|chunk| !chunk.invalid().is_empty()) {
            in_text += chunk.valid().len() + char::REPLACEMENT_CHARACTER.len_utf8();
            in_bytes += chunk.valid().len() + chunk.invalid().len();
            starts.push((in_text, in_bytes));
        }
        Offsets(starts)
    }

    fn in_bytes(&self, offset: usize) -> usize {
        let (in_text, in_bytes) = self.0[self.0.partition_point(|&(start, _)| start <= offset) - 1];
        in_bytes + (offset - in_text)
    }
}
