//! `// chamfer: allow(rule, …)`.
//!
//! After code, the comment covers its own line. On a line of its own it covers the next statement, or above all the
//! code of a file, the file. ESSL has no strings, so a search of the text finds the comments.

use crate::source::{SourceMap, TextRange};
use hashbrown::HashSet;

const MARK: &str = "chamfer:";
/// How far a comment on its own line looks for the end of the next statement.
const LONGEST_STATEMENT_LINES: usize = 32;
/// Stands for every line of a file.
const WHOLE_FILE: usize = 0;

#[derive(Default)]
pub struct Allowances<'a> {
    /// A file, a line, and the id that is allowed there.
    allowed: HashSet<(usize, usize, &'a str)>,
    /// Every id as it is written.
    pub ids: Vec<TextRange>,
}

impl<'a> Allowances<'a> {
    pub fn of(map: &'a SourceMap) -> Allowances<'a> {
        let mut allowances = Allowances::default();
        for file in 0..map.file_count() {
            let text = map.file_text(file).unwrap_or_default();
            if memchr::memmem::find(text.as_bytes(), MARK.as_bytes()).is_some() {
                allowances.read_file(map, file, text);
            }
        }
        allowances
    }

    pub fn allow(&self, id: &str, file: usize, line: usize) -> bool {
        !self.allowed.is_empty() && [WHOLE_FILE, line].iter().any(|&line| self.allowed.contains(&(file, line, id)))
    }

    fn read_file(&mut self, map: &'a SourceMap, file: usize, text: &'a str) {
        let starts = map.line_starts(file);
        let ends = starts[1..].iter().copied().chain([starts[0] + text.len() as u32]);
        let mut is_in_comment = false;
        let mut is_above_code = true;
        // The ids that wait for the end of the next statement, and the lines of it that have passed.
        let (mut waiting, mut statement_lines) = (Vec::new(), 0);
        for (line, (&start, end)) in (1..).zip(starts.iter().zip(ends)) {
            let text = map.text(TextRange { start, end });
            let code = code_of(text, &mut is_in_comment);
            let code = code.trim();
            is_above_code &= code.is_empty() || code.starts_with("#version");
            for (offset, id) in ids_in(text) {
                self.ids.push(TextRange::new(start as usize + offset, start as usize + offset + id.len()));
                self.allowed.insert((file, if is_above_code { WHOLE_FILE } else { line }, id));
                waiting.extend(Some(id).filter(|_| code.is_empty()));
            }
            if !code.is_empty() {
                self.allowed.extend(waiting.iter().map(|&id| (file, line, id)));
                statement_lines += 1;
                if waiting.is_empty() || code.contains([';', '{', '#']) || statement_lines == LONGEST_STATEMENT_LINES {
                    waiting.clear();
                    statement_lines = 0;
                }
            }
        }
    }
}

/// A line without its comments.
fn code_of(mut line: &str, is_in_comment: &mut bool) -> String {
    let mut code = String::new();
    loop {
        if *is_in_comment {
            let Some((_, rest)) = line.split_once("*/") else { return code };
            (line, *is_in_comment) = (rest, false);
        }
        let Some((before, rest)) = line.split_once('/') else { return code + line };
        code += before;
        if rest.starts_with('/') {
            return code;
        }
        *is_in_comment = rest.starts_with('*');
        line = &rest[usize::from(*is_in_comment)..];
    }
}

/// The ids that a line allows, each with its offset.
fn ids_in(line: &str) -> impl Iterator<Item = (usize, &str)> {
    let list = line.split_once(MARK).and_then(|(_, rest)| rest.trim_start().strip_prefix("allow"));
    let list = list.and_then(|rest| rest.trim_start().strip_prefix('(')?.split_once(')'));
    let ids = list.into_iter().flat_map(|(list, _)| list.split(',')).map(str::trim).filter(|id| !id.is_empty());
    ids.map(|id| (id.as_ptr().addr() - line.as_ptr().addr(), id))
}
