//! From pieces to text: indents each line, and wraps those that are too long.

use super::layout::{Gap, Piece};
use super::{Indent, Style};
use crate::source::line_end_of;

/// Further levels are not indented, so that the output grows in step with the text.
const DEEPEST_INDENT: u8 = 40;
const TAB_WIDTH: usize = 4;

pub fn print(text: &str, pieces: &[Piece], style: &Style) -> String {
    let (unit, unit_width) = match style.indent {
        Indent::Spaces(count) => (" ".repeat(count.into()), count.into()),
        Indent::Tab => ("\t".to_owned(), TAB_WIDTH),
    };
    let (deepest, mut line_end) = (unit.repeat(DEEPEST_INDENT.into()), line_end_of(text));
    let mut output = String::with_capacity(text.len() + text.len() / 4);
    output += &text[..text.len() - text.trim_start_matches('\u{FEFF}').len()];
    // By piece, the indent of the line that it stands on.
    let mut levels: Vec<u8> = Vec::with_capacity(pieces.len());
    while let Some(first) = pieces.get(levels.len()) {
        if first.gap == Gap::BlankLine && !levels.is_empty() {
            output += line_end;
        }
        let outer = first.margin.anchor.map_or(0, |anchor| levels[anchor as usize]);
        let level = (outer + first.margin.levels).min(DEEPEST_INDENT);
        let rest = &pieces[levels.len()..];
        let line = &rest[..line_length(rest, usize::from(level) * unit_width, style.line_width.into())];
        output += &deepest[..usize::from(level) * unit.len()];
        print_line(text, line, &mut output);
        // A second run goes by the first line end, which may lie in a comment.
        if levels.is_empty() && output.contains(['\r', '\n']) {
            line_end = line_end_of(&output);
        }
        levels.resize(levels.len() + line.len(), level);
        output += match output.as_bytes().last() {
            // At the end of the text, a line end would turn a backslash into a continuation.
            Some(b'\\') => "",
            // A lone LF would join the CR of a continuation.
            Some(b'\r') if line_end == "\n" => "\r\n",
            _ => line_end,
        };
    }
    output
}

fn print_line(text: &str, line: &[Piece], output: &mut String) {
    // Text that is already right is copied in one go.
    let mut run = line[0].range;
    for piece in &line[1..] {
        let written = &text.as_bytes()[run.end as usize..piece.range.start as usize];
        let wanted = if piece.gap == Gap::Space { " " } else { "" };
        if piece.gap != Gap::Kept && !matches!((piece.gap, written), (Gap::None, []) | (Gap::Space, [b' '])) {
            *output += &text[run.bytes()];
            *output += wanted;
            run.start = piece.range.start;
        }
        run.end = piece.range.end;
    }
    *output += &text[run.bytes()];
}

/// How many of `pieces` go on the line that starts with the first, at `column`. Comments do not count for its width.
fn line_length(pieces: &[Piece], mut column: usize, width: usize) -> usize {
    let mut best: Option<Wrap> = None;
    for (position, piece) in pieces.iter().enumerate() {
        if position > 0 {
            if piece.gap >= Gap::Line {
                return position;
            }
            if let Some(cost) = piece.wrap_cost {
                let wrap = Wrap { leaves_stub: column < width / 3 && cost > 0, cost, position };
                best = best.filter(|best| (best.leaves_stub, best.cost) < (wrap.leaves_stub, cost)).or(Some(wrap));
            }
        }
        if piece.is_code {
            column += usize::from(position > 0 && piece.gap == Gap::Space) + piece.range.bytes().len();
        }
        if let Some(wrap) = best.filter(|_| column > width) {
            return wrap.position;
        }
    }
    pieces.len()
}

/// A place at which a line could be wrapped.
#[derive(Clone, Copy)]
struct Wrap {
    /// Whether little would stay on the line.
    leaves_stub: bool,
    cost: u16,
    position: usize,
}
