//! Follows the types of operands from left to right, to find what a name after a dot is, and which overload a call
//! that the checker refused or never saw comes nearest to. It judges nothing.

use super::{Element, Kind, Shape, SymbolId, Symbols, Target, Tokens};
use crate::lang::{Meaning, Type};
use crate::source::TokenKind;

/// More overloads of one name than this are not compared, so that the work stays in step with the text.
const MOST_OVERLOADS: usize = 256;

/// Completes `targets`, and gives the type of the operand that each token ends. A comma ends an argument.
pub fn infer(
    tokens: Tokens,
    symbols: &Symbols,
    checked: &[Option<Target>],
    targets: &mut [Option<Target>],
) -> Vec<Shape> {
    let mut walk = Walk { tokens, symbols, checked, targets, level: Level::new(0), outer: Vec::new() };
    (0..tokens.count()).map(|token| walk.read(token)).collect()
}

struct Walk<'a> {
    tokens: Tokens<'a>,
    symbols: &'a Symbols<'a>,
    checked: &'a [Option<Target>],
    targets: &'a mut [Option<Target>],
    level: Level,
    outer: Vec<Level>,
}

/// A statement, or what stands between parentheses or brackets.
struct Level {
    opening: u32,
    operand: Shape,
    /// What the operands before it, since the last comma, come to.
    earlier: Shape,
    /// The result, if an operator has settled it.
    settled: Option<Shape>,
    arguments: Vec<Shape>,
}

impl Level {
    fn new(opening: u32) -> Level {
        Level { opening, operand: Shape::UNKNOWN, earlier: Shape::UNKNOWN, settled: None, arguments: Vec::new() }
    }

    /// In arithmetic a vector prevails over a matrix, and both over a scalar.
    fn take_operand(&mut self) {
        let weight = |shape: Shape| match shape.numeric() {
            _ if shape == Shape::UNKNOWN => 0,
            Some(numeric) if numeric.is_scalar() => 1,
            Some(numeric) if numeric.is_matrix() => 2,
            _ => 3,
        };
        let operand = std::mem::replace(&mut self.operand, Shape::UNKNOWN);
        self.earlier = match (self.earlier.numeric(), operand.numeric()) {
            (Some(left), Some(right)) if left.is_matrix() && right.is_vector() => {
                Shape::of(Type::vector(left.scalar, left.rows))
            }
            (Some(left), Some(right)) if left.is_vector() && right.is_matrix() => {
                Shape::of(Type::vector(right.scalar, right.columns))
            }
            _ => std::cmp::max_by_key(operand, self.earlier, |&shape| weight(shape)),
        };
    }

    fn take_value(&mut self) -> Shape {
        self.take_operand();
        let value = std::mem::replace(&mut self.earlier, Shape::UNKNOWN);
        self.settled.take().unwrap_or(value)
    }
}

impl Walk<'_> {
    fn read(&mut self, token: u32) -> Shape {
        use TokenKind::*;
        match self.tokens.kind(token) {
            Name => self.level.operand = self.name(token),
            Int => self.level.operand = Shape::of(Type::INT),
            Uint => self.level.operand = Shape::of(Type::UINT),
            Float => self.level.operand = Shape::of(Type::FLOAT),
            LeftParen | LeftBracket => self.outer.push(std::mem::replace(&mut self.level, Level::new(token))),
            RightParen | RightBracket => self.close(),
            Semicolon | LeftBrace | RightBrace | End => {
                while !self.outer.is_empty() {
                    self.close();
                }
                self.level = Level::new(token);
            }
            Comma => {
                let argument = self.level.take_value();
                self.level.arguments.push(argument);
                return argument;
            }
            Less | Greater | LessEqual | GreaterEqual | Equal | NotEqual | And | Or | Xor => {
                self.level.take_operand();
                self.level.settled = Some(Shape::of(Type::BOOL));
            }
            Question | Assign => drop(self.level.take_value()),
            Dot | Increment | Decrement => {}
            _ => self.level.take_operand(),
        }
        self.level.operand
    }

    fn name(&mut self, token: u32) -> Shape {
        let target = &mut self.targets[token as usize];
        if self.tokens.kind_before(token) == TokenKind::Dot {
            let spelling = self.tokens.name(self.tokens.source.token(token).name());
            *target =
                self.checked[token as usize].or_else(|| self.symbols.member(self.level.operand, spelling, self.tokens));
        }
        *target = self.checked[token as usize].or(*target);
        match (self.tokens.meaning(token), *target) {
            (Some(Meaning::Type(ty)), _) => Shape::of(ty),
            (Some(Meaning::Bool(_)), _) => Shape::of(Type::BOOL),
            (_, Some(target)) => self.symbols.shape_of(target, self.tokens),
            _ => Shape::UNKNOWN,
        }
    }

    fn close(&mut self) {
        let Some(outer) = self.outer.pop() else { return };
        let Level { opening, .. } = self.level;
        let last = self.level.take_value();
        let mut arguments = std::mem::replace(&mut self.level, outer).arguments;
        let before = opening.wrapping_sub(1);
        let target = self.targets.get(before as usize).copied().flatten();
        let follows_type = matches!(self.tokens.meaning(before), Some(Meaning::Type(_)))
            || matches!(target, Some(Target::Symbol(id)) if self.symbols[id].kind == Kind::Struct);
        let operand = self.level.operand;
        self.level.operand = match (self.tokens.kind(opening), target) {
            (TokenKind::LeftBracket, _) if follows_type => Shape { rank: 1, ..operand },
            (TokenKind::LeftBracket, _) => indexed(operand),
            _ if follows_type || self.tokens.kind(before) == TokenKind::RightBracket => operand,
            (_, Some(callee)) => {
                arguments.extend((self.tokens.kind(opening + 1) != TokenKind::RightParen).then_some(last));
                self.call(before, callee, &arguments)
            }
            _ if self.tokens.identifier(before).is_some() => Shape::UNKNOWN,
            _ => last,
        };
    }

    fn call(&mut self, token: u32, callee: Target, arguments: &[Shape]) -> Shape {
        let (symbols, tokens) = (self.symbols, self.tokens);
        let nearest = match callee {
            _ if self.checked[token as usize].is_some() => None,
            Target::Symbol(id) if symbols[id].token == token => None,
            Target::Symbol(latest) => {
                let parameters = |id: SymbolId| symbols[id].children.iter().map(|&parameter| symbols[parameter].shape);
                let overloads = symbols.overloads(latest).take(MOST_OVERLOADS);
                overloads.min_by_key(|&id| distance(parameters(id), arguments)).map(Target::Symbol)
            }
            Target::Function(builtin, _) => {
                let nearest = builtin.overloads().min_by_key(|id| {
                    let parameters = id.get().parameters().iter().map(|&ty| Shape::of(ty));
                    (distance(parameters, arguments), !tokens.is_open(id.get().gate.get()))
                });
                Some(Target::Function(builtin, nearest))
            }
            _ => None,
        };
        let callee = nearest.unwrap_or(callee);
        self.targets[token as usize] = Some(callee);
        symbols.shape_of(callee, tokens)
    }
}

/// How badly the arguments fit: those of a wrong type count first, then those too many or too few.
pub fn distance(parameters: impl ExactSizeIterator<Item = Shape>, arguments: &[Shape]) -> (usize, usize) {
    let surplus = parameters.len().abs_diff(arguments.len());
    let wrong = parameters
        .zip(arguments)
        .filter(|&(parameter, &argument)| argument != parameter && argument.element != Element::Unknown);
    (wrong.count(), surplus)
}

fn indexed(base: Shape) -> Shape {
    match base.numeric() {
        _ if base.rank > 0 => Shape { rank: base.rank - 1, ..base },
        Some(matrix) if matrix.is_matrix() => Shape::of(Type::vector(matrix.scalar, matrix.rows)),
        Some(vector) => Shape::of(Type::vector(vector.scalar, 1)),
        None => Shape::UNKNOWN,
    }
}
