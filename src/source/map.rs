//! All the text of one compile in one buffer, and the way from an offset in it to a file, a line and a column.

use crate::arena::reusable;
use crate::lang::Stage;
use std::ops::Range;
use std::sync::OnceLock;

/// Bytes of the [`SourceMap`]'s buffer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TextRange {
    pub start: u32,
    pub end: u32,
}

impl TextRange {
    pub fn new(start: usize, end: usize) -> TextRange {
        TextRange { start: start as u32, end: end as u32 }
    }

    pub fn contains(self, offset: u32) -> bool {
        (self.start..self.end).contains(&offset)
    }

    pub fn bytes(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A place in a shader's text, as it was written: `#line` has no effect on it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// The stage of the shader, which tells the shaders of a program apart.
    pub stage: Stage,
    /// The source string, counted from 0. Included files follow the last one.
    pub file: usize,
    /// The bytes within that file.
    pub bytes: Range<usize>,
    /// The line of the first byte, counted from 1.
    pub line: usize,
    /// The column of the first byte, in characters, counted from 1.
    pub column: usize,
}

/// What `__FILE__` and `__LINE__` are at some place, which is also what the info log prints.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LogPosition {
    pub string: i64,
    pub line: i64,
}

/// How a file came into a shader.
#[derive(Clone, Copy, Debug, Default)]
pub struct Origin {
    /// The `#include` that brought it.
    pub directive: Option<TextRange>,
    /// Whether it is a prelude, or a part of an engine: text that the shader's author did not write.
    pub is_foreign: bool,
}

#[derive(Clone)]
struct File {
    /// Only preludes and included files have one.
    name: Option<String>,
    origin: Origin,
    range: TextRange,
    /// Found only once someone asks for a line.
    line_starts: OnceLock<Vec<u32>>,
    /// How many characters precede each block of its bytes. Found only once someone asks for a column far into a line.
    characters_before: OnceLock<Vec<u32>>,
}

/// Text between two line continuations, in the copy of a file that has none.
#[derive(Clone, Copy)]
struct Piece {
    copy: TextRange,
    original: u32,
}

#[derive(Clone, Copy)]
struct LineDirective {
    /// Where the directive's line ends.
    offset: u32,
    /// The position of the line after it.
    next: LogPosition,
}

#[derive(Default)]
pub struct SourceMap {
    pub stage: Stage,
    /// What the caller calls the shader's own text, if anything.
    pub name: String,
    /// Where the line of its `#version` ends. One in a prelude counts only if the shader has none.
    pub end_of_version: Option<u32>,
    buffer: String,
    files: Vec<File>,
    pieces: Vec<Piece>,
    /// Sorted by offset.
    line_directives: Vec<LineDirective>,
}

reusable!(SourceMap { storage: name, buffer, files, pieces, line_directives; values: stage, end_of_version });

impl SourceMap {
    /// Adds a source string right after the last one, so that neighbouring source strings read as one text.
    pub fn add_string(&mut self, text: &str) -> TextRange {
        self.push_file(None, Origin::default(), text)
    }

    /// Adds a prelude or an included file.
    pub fn add_file(&mut self, name: String, origin: Origin, text: &str) -> TextRange {
        // Keeps the end of the last file apart from the start of this one.
        self.buffer.push('\n');
        self.push_file(Some(name), origin, text)
    }

    fn push_file(&mut self, name: Option<String>, origin: Origin, text: &str) -> TextRange {
        let start = self.buffer.len();
        self.buffer.push_str(text);
        let range = TextRange::new(start, self.buffer.len());
        self.files.push(File { name, origin, range, line_starts: OnceLock::new(), characters_before: OnceLock::new() });
        range
    }

    /// The same text without line continuations. One may fall inside a token, so text that has any is copied, and
    /// offsets in the copy are mapped back when they are located.
    pub fn without_continuations(&mut self, range: TextRange) -> TextRange {
        let copy_start = self.buffer.len();
        let mut rest = range.bytes();
        let mut piece_start = rest.start;
        while let Some(found) = memchr::memchr(b'\\', &self.buffer.as_bytes()[rest.clone()]) {
            let backslash = rest.start + found;
            let line_end = line_end_length(&self.buffer.as_bytes()[backslash + 1..rest.end]);
            rest.start = backslash + 1 + line_end;
            if line_end > 0 {
                self.copy_piece(piece_start..backslash);
                piece_start = rest.start;
            }
        }
        if piece_start == range.start as usize {
            return range;
        }
        self.copy_piece(piece_start..rest.end);
        let copy = TextRange::new(copy_start, self.buffer.len());
        // Keeps the copy's end apart from the start of the next file.
        self.pieces.push(Piece { copy: TextRange { start: copy.end, end: copy.end + 1 }, original: range.end });
        self.buffer.push('\n');
        copy
    }

    fn copy_piece(&mut self, original: Range<usize>) {
        if !original.is_empty() {
            let copy = TextRange::new(self.buffer.len(), self.buffer.len() + original.len());
            self.pieces.push(Piece { copy, original: original.start as u32 });
            self.buffer.extend_from_within(original);
        }
    }

    /// Adds the spelling of a token that `##` made. It belongs to no file.
    pub fn add_pasted(&mut self, spelling: &str) -> TextRange {
        self.buffer.push('\n');
        self.buffer.push_str(spelling);
        TextRange::new(self.buffer.len() - spelling.len(), self.buffer.len())
    }

    /// Records that the line after the one ending at `offset` has the position `next`.
    pub fn add_line_directive(&mut self, offset: u32, next: LogPosition) {
        let offset = self.original(offset);
        let place = self.line_directives.partition_point(|directive| directive.offset < offset);
        self.line_directives.insert(place, LineDirective { offset, next });
    }

    #[inline]
    pub fn buffer(&self) -> &str {
        &self.buffer
    }

    /// Empty if `range` splits a character, as that of an overlong token may.
    pub fn text(&self, range: TextRange) -> &str {
        self.buffer.get(range.bytes()).unwrap_or_default()
    }

    pub fn file_count(&self) -> usize {
        self.files.len()
    }

    pub fn file_name(&self, file: usize) -> Option<&str> {
        self.files.get(file)?.name.as_deref()
    }

    pub fn file_text(&self, file: usize) -> Option<&str> {
        Some(self.text(self.files.get(file)?.range))
    }

    /// The line end that text added to the shader should have.
    pub fn line_end(&self) -> &'static str {
        line_end_of(self.file_text(0).unwrap_or_default())
    }

    pub fn origin(&self, file: usize) -> Origin {
        self.files.get(file).map_or_else(Origin::default, |file| file.origin)
    }

    /// What stands for `range` in the shader's own text: itself, or the `#include` that leads to it. A prelude has no
    /// such place.
    pub fn in_own_text(&self, mut range: TextRange) -> Option<TextRange> {
        loop {
            let file = &self.files[self.file_at(self.original(range.start))];
            if file.name.is_none() {
                return Some(range);
            }
            range = file.origin.directive?;
        }
    }

    /// The origin of the file that has this offset.
    pub fn origin_at(&self, offset: u32) -> Origin {
        self.origin(self.file_at(self.original(offset)))
    }

    /// The way back from [`locate`](Self::locate).
    pub fn range_of(&self, location: &Location) -> TextRange {
        let start = self.files[location.file].range.start as usize;
        TextRange::new(start + location.bytes.start, start + location.bytes.end)
    }

    pub fn same_file(&self, first: u32, second: u32) -> bool {
        self.file_at(self.original(first)) == self.file_at(self.original(second))
    }

    pub fn locate(&self, range: TextRange) -> Location {
        let start = self.original(range.start);
        let end = if range.end > range.start { self.original(range.end - 1) + 1 } else { start };
        let file = self.file_at(start);
        let bounds = self.files[file].range;
        let (start, end) = (start.min(bounds.end), end.clamp(start.min(bounds.end), bounds.end));
        let line = self.line_at(file, start);
        let before = TextRange { start: self.line_starts(file)[line - 1], end: start };
        let bytes = (start - bounds.start) as usize..(end - bounds.start) as usize;
        Location { stage: self.stage, file, bytes, line, column: self.characters(file, before) + 1 }
    }

    /// A minified shader is one long line, which must not be counted again for each place in it.
    fn characters(&self, file: usize, part: TextRange) -> usize {
        const BLOCK_BYTES: usize = 256;
        let count = |bytes: &[u8]| bytes.iter().filter(|&&byte| byte & 0xC0 != 0x80).count();
        if part.bytes().len() <= BLOCK_BYTES {
            return count(&self.buffer.as_bytes()[part.bytes()]);
        }
        let File { range, characters_before, .. } = &self.files[file];
        let bytes = &self.buffer.as_bytes()[range.bytes()];
        let totals = characters_before.get_or_init(|| {
            let mut totals = vec![0];
            for block in bytes.chunks(BLOCK_BYTES) {
                totals.push(totals[totals.len() - 1] + count(block) as u32);
            }
            totals
        });
        let up_to = |offset: u32| {
            let (end, block) = ((offset - range.start) as usize, (offset - range.start) as usize / BLOCK_BYTES);
            totals[block] as usize + count(&bytes[block * BLOCK_BYTES..end])
        };
        up_to(part.end) - up_to(part.start)
    }

    /// The column of a byte of `file`, counted from 1.
    pub fn column_of(&self, file: usize, byte: usize) -> usize {
        let offset = self.files[file].range.start + byte as u32;
        let line_start = self.line_starts(file)[self.line_at(file, offset) - 1];
        self.characters(file, TextRange { start: line_start, end: offset }) + 1
    }

    pub fn log_position(&self, offset: u32) -> LogPosition {
        let offset = self.original(offset);
        let file = self.file_at(offset);
        let line = self.line_at(file, offset) as i64;
        let earlier = &self.line_directives[..self.line_directives.partition_point(|it| it.offset < offset)];
        match earlier.last().filter(|directive| directive.offset >= self.files[file].range.start) {
            None => LogPosition { string: file as i64, line },
            Some(directive) => {
                let lines_after = line - self.line_at(file, directive.offset) as i64 - 1;
                LogPosition { line: directive.next.line + lines_after, ..directive.next }
            }
        }
    }

    /// The file and the line as they are written, whatever `#line` says.
    pub fn file_and_line(&self, offset: u32) -> (usize, usize) {
        let offset = self.original(offset);
        let file = self.file_at(offset);
        (file, self.line_at(file, offset))
    }

    /// Whether `offset` is in the first line of its file. Unlike other questions, this one needs no table of lines.
    pub fn is_in_first_line(&self, offset: u32) -> bool {
        let offset = self.original(offset);
        let start = self.files[self.file_at(offset)].range.start;
        !self.text(TextRange { start, end: offset }).contains(['\n', '\r'])
    }

    /// Where each line of `file` starts in the buffer.
    pub fn line_starts(&self, file: usize) -> &[u32] {
        let File { range, line_starts, .. } = &self.files[file];
        line_starts.get_or_init(|| {
            let text = self.text(*range).as_bytes();
            let ends = memchr::memchr2_iter(b'\n', b'\r', text).filter(|&end| line_end_length(&text[end..]) == 1);
            std::iter::once(0).chain(ends.map(|end| end as u32 + 1)).map(|start| range.start + start).collect()
        })
    }

    /// Where the preprocessor read a byte of a file, which is in the copy if the file has line continuations.
    pub fn offset_as_read(&self, file: usize, byte: usize) -> Option<u32> {
        let bounds = self.files.get(file)?.range;
        let offset = bounds.start + u32::try_from(byte).ok().filter(|&byte| byte <= bounds.end - bounds.start)?;
        let later = self.pieces.partition_point(|piece| piece.original <= offset);
        let within = self.pieces[..later].last().and_then(|piece| {
            Some(piece.copy.start + (offset - piece.original)).filter(|&copied| piece.copy.contains(copied))
        });
        // A continuation itself stands for the text after it.
        let next = self.pieces.get(later).filter(|piece| piece.original <= bounds.end);
        Some(within.or(next.map(|piece| piece.copy.start)).unwrap_or(offset))
    }

    pub fn range_as_read(&self, file: usize) -> TextRange {
        let offset = |byte| self.offset_as_read(file, byte).unwrap_or_default();
        TextRange { start: offset(0), end: offset(self.file_text(file).map_or(0, str::len)) }
    }

    fn line_at(&self, file: usize, offset: u32) -> usize {
        self.line_starts(file).partition_point(|&start| start <= offset)
    }

    fn file_at(&self, offset: u32) -> usize {
        self.files.partition_point(|file| file.range.start <= offset).saturating_sub(1)
    }

    fn original(&self, offset: u32) -> u32 {
        let later = self.pieces.partition_point(|piece| piece.copy.start <= offset);
        match self.pieces[..later].last() {
            Some(piece) if piece.copy.contains(offset) => piece.original + (offset - piece.copy.start),
            _ => offset,
        }
    }
}

/// The first line end of a text, or else a line feed.
pub fn line_end_of(text: &str) -> &'static str {
    match text.find(['\r', '\n']).map(|end| &text.as_bytes()[end..]) {
        Some([b'\r', b'\n', ..]) => "\r\n",
        Some([b'\r', ..]) => "\r",
        _ => "\n",
    }
}

/// The length of the line end that `text` starts with, or 0.
pub fn line_end_length(text: &[u8]) -> usize {
    match text {
        [b'\r', b'\n', ..] => 2,
        [b'\r' | b'\n', ..] => 1,
        _ => 0,
    }
}

/// The bytes of a string after its opening quote, if it closes in its line.
pub fn string_length(rest: &[u8]) -> Option<usize> {
    let mut bytes = rest.iter().take_while(|byte| !matches!(byte, b'\n' | b'\r')).enumerate();
    loop {
        match bytes.next()? {
            (position, b'"') => return Some(position + 1),
            (_, b'\\') => _ = bytes.next(),
            _ => {}
        }
    }
}
