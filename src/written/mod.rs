//! One text as it is written: every token, comment and directive, and the groups of its conditionals. Nothing is
//! expanded or switched off, and no text is refused.
//!
//! Depends on `source`, and on `preprocess` for the lexer and the names of directives.

mod groups;
mod reader;

pub use groups::Group;

use crate::preprocess::Directive;
use crate::source::{TextRange, TokenKind};
use std::ops::Range;

/// A token or a comment. Between two words there are only blanks, line ends and line continuations.
#[derive(Clone, Copy, Debug)]
pub struct Word {
    pub kind: TokenKind,
    /// Its bytes in the text.
    pub range: TextRange,
    /// How many lines end between the word before and this one. It saturates.
    pub line_ends_before: u8,
    pub is_in_directive: bool,
}

impl Word {
    pub fn is_comment(&self) -> bool {
        matches!(self.kind, TokenKind::Comment | TokenKind::OpenComment)
    }

    /// Whether it is a token outside directives.
    pub fn is_code(&self) -> bool {
        !self.is_in_directive && !self.is_comment()
    }
}

/// A line that starts with `#`, with the lines that continue it.
#[derive(Clone, Debug)]
pub struct DirectiveLine<'a> {
    /// The word after the `#`, such as `include`. It may be empty.
    pub name: &'a str,
    pub kind: Option<Directive>,
    /// The positions of its words, from the `#` to the last token or comment.
    pub words: Range<usize>,
    /// From the `#` up to the line end.
    pub range: TextRange,
}

pub struct Written<'a> {
    pub text: &'a str,
    /// Each list is in the order of the text.
    pub words: Vec<Word>,
    pub directives: Vec<DirectiveLine<'a>>,
    pub groups: Vec<Group>,
}

impl<'a> Written<'a> {
    pub fn read(text: &'a str) -> Written<'a> {
        let (words, directives) = reader::read(text);
        Written { text, words, groups: groups::find(&directives, text.len()), directives }
    }

    pub fn spelling(&self, word: &Word) -> &'a str {
        &self.text[word.range.bytes()]
    }

    /// The tokens outside directives, of all groups.
    pub fn code(&self) -> impl DoubleEndedIterator<Item = &Word> {
        self.words.iter().filter(|word| word.is_code())
    }

    pub fn comments(&self) -> impl DoubleEndedIterator<Item = &Word> {
        self.words.iter().filter(|word| word.is_comment())
    }

    /// The tokens of a directive that follow its name.
    pub fn operands(&self, directive: &DirectiveLine) -> impl Iterator<Item = &Word> {
        self.words[directive.words.clone()].iter().filter(|word| !word.is_comment()).skip(2)
    }

    /// The words that start in a range.
    pub fn words_in(&self, range: TextRange) -> &[Word] {
        &self.words[self.position_from(range.start)..self.position_from(range.end)]
    }

    /// The position of the first word that starts at `offset` or later.
    pub fn position_from(&self, offset: u32) -> usize {
        self.words.partition_point(|word| word.range.start < offset)
    }

    /// The position of the innermost group around an offset.
    pub fn group_at(&self, offset: u32) -> Option<usize> {
        let latest = self.groups.partition_point(|group| group.range.start <= offset).checked_sub(1);
        let mut outwards = std::iter::successors(latest, |&group| self.groups[group].parent);
        outwards.find(|&group| self.groups[group].range.contains(offset))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn continued_lines_belong_to_their_directive_or_comment() {
        let written = Written::read("\u{FEFF}/* é */ #define A \\\r\n 1 // c \\\n d\n\né # b");
        let spellings: Vec<_> = written.words.iter().map(|word| written.spelling(word)).collect();
        assert_eq!(spellings, ["/* é */", "#", "define", "A", "1", "// c \\\n d", "é", "#", "b"]);
        assert_eq!(written.directives.len(), 1);
        assert_eq!(written.operands(&written.directives[0]).count(), 2);
        assert_eq!(written.code().map(|word| word.line_ends_before).collect::<Vec<_>>(), [2, 0, 0]);
    }

    #[test]
    fn groups_nest_and_may_lack_their_ends() {
        let text = "#endif\n#if A\na\n#ifdef B\nb\n#endif\nc\n#else\nd\n#endif\ne\n#if 0\nf";
        let written = Written::read(text);
        let groups: Vec<_> = written.code().map(|word| written.group_at(word.range.start)).collect();
        assert_eq!(groups, [Some(0), Some(1), Some(0), Some(2), None, Some(3)]);
        assert_eq!((written.groups[2].first, written.groups[0].next), (0, Some(2)));
        assert_eq!(written.groups[3].closing, None);
    }
}
