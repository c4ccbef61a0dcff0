//! The middle layer: acts on `#` lines, and hands every other token on. The small directives live here too.

use super::{Preprocessor, Progress};
use crate::diagnostic::{Code, closest};
use crate::lang::{Feature, Name, Stage, words};
use crate::source::{LogPosition, TextRange, Token, TokenKind};

/// The tokens of `STDGL invariant(all)`.
const LONGEST_PRAGMA: usize = 5;

words! {
    pub enum Directive {
        Endif = "endif",
        Ifdef = "ifdef",
        If = "if",
        Define = "define",
        Else = "else",
        Elif = "elif",
        Ifndef = "ifndef",
        Undef = "undef",
        Version = "version",
        Extension = "extension",
        Pragma = "pragma",
        Line = "line",
        Error = "error",
    }
}

impl Preprocessor<'_> {
    pub(super) fn next_in_text(&mut self) -> Token {
        loop {
            let token = self.read();
            match token.kind {
                TokenKind::Newline => self.reader.is_at_line_start = true,
                TokenKind::Hash if self.reader.is_at_line_start => self.directives_and_skipped_text(),
                _ => {
                    self.reader.is_at_line_start = false;
                    if self.progress != Progress::AfterToken {
                        self.note_first_token(token);
                    }
                    return token;
                }
            }
        }
    }

    #[cold]
    fn note_first_token(&mut self, token: Token) {
        // A byte order mark gets an error of its own, and must not cost the shader its `#version` as well.
        if self.spelling(token) == "\u{FEFF}" {
            self.reader.is_at_line_start = true;
        } else if token.kind == TokenKind::End {
            // An included file may hold only directives.
            self.leave_start();
        } else {
            self.leave_start();
            self.progress = Progress::AfterToken;
        }
    }

    /// Acts on the directive whose `#` was just read, and goes on until the text is switched on again.
    #[inline(never)]
    fn directives_and_skipped_text(&mut self) {
        self.directive();
        if self.is_skipping() {
            self.skip_groups();
        }
        if self.diagnostics.is_full() {
            self.stop();
        }
    }

    fn skip_groups(&mut self) {
        let start = self.reader.position();
        let mut end = start;
        while self.is_skipping() {
            let has_directive = self.skip_to_directive();
            end = self.reader.position() - usize::from(has_directive);
            if !has_directive {
                break;
            }
            self.directive();
        }
        self.source.skipped.push(TextRange::new(start, end));
    }

    pub(super) fn directive(&mut self) {
        let keyword = self.read_spelled();
        self.reader.is_at_line_start = is_line_end(keyword);
        let directive = Directive::from_spelling(self.spelling(keyword));
        if directive != Some(Directive::Version) {
            self.leave_start();
        }
        match directive {
            Some(Directive::If | Directive::Ifdef | Directive::Ifndef) if self.is_skipping() => self.skip_if(keyword),
            Some(Directive::If) => self.with_line(|this, line| this.open_if(keyword, line)),
            Some(Directive::Ifdef) => self.with_line(|this, line| this.open_ifdef(keyword, line, true)),
            Some(Directive::Ifndef) => self.with_line(|this, line| this.open_ifdef(keyword, line, false)),
            Some(Directive::Elif) => self.with_line(|this, line| this.next_group(keyword, Some(line))),
            Some(Directive::Else) => self.with_line(|this, line| this.else_group(keyword, line)),
            Some(Directive::Endif) => self.with_line(|this, line| this.close_if(keyword, line)),
            _ if self.is_skipping() || is_line_end(keyword) => {}
            Some(Directive::Define) => self.with_line(Self::define),
            Some(Directive::Undef) => self.with_line(Self::undefine),
            Some(Directive::Version) => self.with_line(|this, line| this.version(keyword, line)),
            Some(Directive::Extension) => self.with_line(Self::extension),
            Some(Directive::Pragma) => self.with_line(Self::pragma),
            Some(Directive::Line) if self.takes_named_lines() => self.line_with_name(),
            Some(Directive::Line) => self.with_line(Self::line),
            Some(Directive::Error) => self.with_line(|this, line| this.error(keyword, line)),
            None if self.spelling(keyword) == "include" => self.include(keyword),
            None => self.with_line(|this, _| this.unknown_directive(keyword)),
        }
    }

    /// Reads the rest of the line for `action`. The last token is the line's end, so there always is one.
    pub(super) fn with_line(&mut self, action: impl FnOnce(&mut Self, &[Token])) {
        let mut line = std::mem::take(&mut self.buffers.line);
        self.read_line(&mut line);
        if !self.directives.is_cut_short {
            action(self, &line);
        }
        self.buffers.line = line;
    }

    fn read_line(&mut self, line: &mut Vec<Token>) {
        line.clear();
        let limit = self.config.limits.tokens as usize;
        while !line.last().copied().is_some_and(is_line_end) {
            self.copy_tokens(line, true);
            if !line.last().copied().is_some_and(is_line_end) {
                line.push(self.read());
            }
            if let Some(&token) = line.get(limit) {
                self.exceed(token, format!("a directive has more than {limit} tokens (limit `tokens`)"));
            }
        }
        self.reader.is_at_line_start = true;
    }

    fn unknown_directive(&mut self, keyword: Token) {
        let spelling = self.spelling(keyword);
        let likely = closest(spelling, Directive::ALL.iter().map(|directive| directive.spelling()));
        self.report(
            Code::UnknownDirective,
            keyword,
            format!("{} has no directive `#{spelling}`", self.directives.version.language()),
        )
        .help_if(likely.map(|likely| format!("did you mean `#{likely}`?")));
        if likely == Some(Directive::Version.spelling()) {
            // Read as ESSL 1.00, nearly every line would be a false error.
            self.stop();
        }
    }

    fn error(&mut self, keyword: Token, line: &[Token]) {
        let text = self.source.map.text(TextRange { start: line[0].offset, end: line[line.len() - 1].offset });
        let words: String = text.lines().next().unwrap_or_default().trim_end().chars().take(1024).collect();
        self.report(Code::ErrorDirective, keyword, format!("#error {words}"));
    }

    pub(super) fn line(&mut self, line: &[Token]) {
        let end = line[line.len() - 1];
        let Some((number, string)) = self.evaluate_line_operands(line) else { return };
        let string = string.map_or_else(|| self.source.map.log_position(end.offset).string, i64::from);
        let line = i64::from(number) + i64::from(self.has(Feature::LineBeforeNext));
        self.source.map.add_line_directive(end.offset, LogPosition { string, line });
    }

    fn pragma(&mut self, line: &[Token]) {
        let count = (line.len() - 1).min(LONGEST_PRAGMA + 1);
        let words: [&str; LONGEST_PRAGMA + 1] =
            std::array::from_fn(|position| line.get(position).map_or("", |&token| self.source.spelling(token)));
        let words = &words[..count];
        if !matches!(words[..], [] | ["once"]) {
            let text = TextRange { start: line[0].offset, end: line[line.len() - 2].range().end };
            self.directives.pragmas.push((self.source.tokens.len() as u32, text));
        }
        match words[..] {
            ["STDGL", "invariant", "(", "all", ")"] => {
                if self.source.map.stage == Stage::Fragment && !self.has(Feature::FragmentInvariantAll) {
                    self.report(Code::InvalidPragma, line[1], "`invariant(all)` cannot stand in a fragment shader");
                }
                self.directives.invariant_all = true;
            }
            ["optimize", "(", value @ ("on" | "off"), ")"] => self.directives.optimize = Some(value == "on"),
            ["debug", "(", value @ ("on" | "off"), ")"] => self.directives.debug = Some(value == "on"),
            [name @ ("optimize" | "debug")] | [name @ ("optimize" | "debug"), "(", _, ")"]
                if self.config.spec.is_webgl() && line.get(2).is_none_or(|value| value.kind == TokenKind::Name) =>
            {
                self.report(Code::InvalidPragma, line[0], format!("`{name}` takes `(on)` or `(off)`"));
            }
            ["use_vulkan_memory_model"] if self.has(Feature::Vulkan) => self.directives.uses_memory_model = true,
            [] | ["STDGL", ..] => {}
            ["once"] if self.includes.is_some() => self.include_only_once(),
            [name, ..] if self.has(Feature::ToolPragma) && !is_like_a_switch(name) => {}
            _ => {
                self.report(Code::UnknownPragma, line[0], "this pragma is not known, and is ignored");
            }
        }
    }

    pub(super) fn expect_name(&mut self, token: Token, wanted: &str) -> Option<Name> {
        if token.kind != TokenKind::Name {
            self.report_unexpected(token, wanted);
        }
        token.as_name()
    }

    pub(super) fn expect_line_end(&mut self, token: Token) {
        if !is_line_end(token) {
            self.report_unexpected(token, "the end of the line");
        }
    }

    pub(super) fn report_unexpected(&mut self, token: Token, wanted: &str) {
        let found =
            if is_line_end(token) { "the end of the line".to_owned() } else { format!("`{}`", self.spelling(token)) };
        let place = if is_line_end(token) { Token { len: 0, ..token } } else { token };
        self.report(Code::MalformedDirective, place, format!("expected {wanted}, found {found}"));
    }
}

pub(super) fn is_line_end(token: Token) -> bool {
    matches!(token.kind, TokenKind::Newline | TokenKind::End)
}

fn is_like_a_switch(name: &str) -> bool {
    const SWITCHES: [&str; 2] = ["optimize", "debug"];
    SWITCHES.contains(&name) || closest(name, SWITCHES).is_some()
}
