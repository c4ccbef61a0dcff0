//! Tokens that are harmless in a macro that nobody uses, and wrong once they reach the parser.

use super::Preprocessor;
use crate::diagnostic::{Code, Unavailable};
use crate::lang::{Feature, Scalar, SizedNumber};
use crate::source::{Token, TokenFlags, TokenKind};

impl Preprocessor<'_> {
    /// Reports what is wrong with a suspect token, and tells whether the parser is to see it.
    /// It takes [`TokenKind::Invalid`] as a mistake that has been reported.
    #[inline(never)]
    pub(super) fn vet(&mut self, token: &mut Token) -> bool {
        if self.diagnostics.is_full() {
            self.stop();
            return false;
        }
        match token.kind {
            TokenKind::Int | TokenKind::Uint | TokenKind::Float => self.vet_number(*token),
            TokenKind::SizedNumber => self.vet_sized_number(token),
            TokenKind::MalformedNumber => {
                let is_bad_octal = self.spelling(*token).bytes().all(|byte| byte.is_ascii_digit());
                self.report(Code::InvalidNumber, *token, "this is not a valid number")
                    .help_if(is_bad_octal.then_some("a leading `0` makes it octal, which has no 8 or 9"));
                token.kind = TokenKind::Invalid;
            }
            _ => {
                token.kind = TokenKind::Invalid;
                return self.vet_character(*token);
            }
        }
        true
    }

    fn vet_number(&mut self, token: Token) {
        let feature = if token.kind == TokenKind::Float { Feature::FloatSuffix } else { Feature::UnsignedSuffix };
        if token.flags.contains(TokenFlags::SUFFIXED) && !self.has(feature) {
            let needed = feature.gate().core_versions(self.directives.dialect()).next().unwrap_or_default();
            let spelling = self.spelling(token);
            let (digits, suffix) = spelling.split_at(spelling.len().saturating_sub(1));
            let (digits, message) = (digits.to_owned(), format!("the suffix `{suffix}` needs {needed}"));
            let report = self.report(Code::Unavailable, token, message).help(format!("write `{digits}`"));
            if token.kind == TokenKind::Float {
                report.fix(token, digits);
            }
        }
        if token.flags.contains(TokenFlags::OVERFLOWED) {
            match token.kind {
                TokenKind::Float => self.report(Code::LiteralOverflow, token, "this is too large for a `float`"),
                _ if self.has(Feature::OverflowingLiteral) => {
                    self.report(Code::LiteralOverflow, token, "this does not fit into 32 bits")
                }
                _ => self.report(Code::IntegerOverflow, token, "this does not fit into 32 bits"),
            };
        }
    }

    fn vet_sized_number(&mut self, token: &mut Token) {
        let (scalar, _) = SizedNumber::split(self.spelling(*token));
        let feature = match scalar {
            Scalar::Double => Feature::Doubles,
            Scalar::Float16 => Feature::Float16,
            Scalar::Int64 | Scalar::Uint64 => Feature::Int64,
            _ => Feature::Int16,
        };
        if !Scalar::HAS_OTHER_WIDTHS || !self.has(feature) {
            let (dialect, stage, offered) = (self.directives.dialect(), self.source.map.stage, self.directives.offered);
            let unavailable = Unavailable { gate: feature.gate(), dialect, stage, offered };
            unavailable.report_phrase(self.diagnostics, self.source, (*token).into(), feature.description());
            token.kind = TokenKind::Invalid;
        } else if let (_, false) = SizedNumber::parse(self.spelling(*token)) {
            let code = if scalar.is_float() { Code::LiteralOverflow } else { Code::IntegerOverflow };
            self.report(code, *token, format!("this does not fit into {} bits", 8 * scalar.bytes()));
        }
    }

    fn vet_character(&mut self, token: Token) -> bool {
        let character = self.spelling(token).chars().next().unwrap_or_default();
        let is_blank = character.is_whitespace() || matches!(character, '\u{FEFF}' | '\u{200B}');
        let what = match character {
            '\u{FEFF}' => "a byte order mark (U+FEFF)".to_owned(),
            '\u{A0}' => "a no-break space (U+00A0)".to_owned(),
            '\u{200B}' => "a zero-width space (U+200B)".to_owned(),
            '\u{2018}'..='\u{201F}' => format!("a typographic quote (U+{:04X})", u32::from(character)),
            '\u{2010}'..='\u{2015}' | '\u{2212}' => format!("a typographic dash (U+{:04X})", u32::from(character)),
            '#' => "`#` inside a line".to_owned(),
            '!'..='~' => format!("the character `{character}`"),
            _ => format!("the character U+{:04X}", u32::from(character)),
        };
        let help = match character {
            '\u{FEFF}' => Some("browsers refuse it too; remove it before the text reaches the compiler"),
            '#' if self.has(Feature::TokenPasting) => {
                Some("a directive needs a line of its own, and macros have no `#`")
            }
            '#' => Some("a directive needs a line of its own, and ESSL's macros have no `#` or `##`"),
            '"' | '\'' => Some("GLSL has no strings or characters"),
            _ => None,
        };
        let report =
            self.report(Code::InvalidCharacter, token, format!("{what} cannot stand in a shader")).help_if(help);
        if is_blank {
            report.fix(token, if character.is_whitespace() { " " } else { "" });
        }
        !is_blank
    }
}
