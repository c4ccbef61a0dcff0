//! The expressions that any type has: literals, constructors, calls, assignments and the sequencing operators.
//!
//! A function here that gives `None` found nothing to make its expression of.

use super::places::Purpose;
use super::syntax::Expr;
use super::types::Type;
use super::{Direction, FLOAT_BOUND, Function, Generator};
use chamfer::reflect::Scalar;

impl Generator {
    pub fn expression(&mut self, ty: &Type, depth: u32) -> Expr {
        let Some(below) = depth.checked_sub(1) else { return self.leaf(ty) };
        let made = match self.random.u32(..20) {
            0..3 => self.read(ty, depth),
            3..5 => self.assignment(ty, below),
            5..8 => self.call_for(ty, below),
            // An implementation need not take arrays in these two.
            8 if !ty.has_array() => {
                let condition = |generator: &mut Self| generator.expression(&Type::BOOL, below);
                let value = |generator: &mut Self| generator.expression(ty, below);
                let (condition, (accept, reject)) = self.in_order(condition, |it| it.in_order(value, value));
                Some(condition.select(accept, reject))
            }
            9 if !ty.has_array() => {
                let (effect, value) = self.in_order(|it| it.effect(below), |it| it.expression(ty, below));
                Some(effect.binary(",", value))
            }
            10 => self.part_of_value(ty, below),
            11..13 => Some(self.constructor(ty, below)),
            _ => None,
        };
        made.or_else(|| self.operation(ty, below)).unwrap_or_else(|| self.constructor(ty, below))
    }

    /// Two things with a sequence point between them.
    pub fn in_order<A, B>(
        &mut self,
        first: impl FnOnce(&mut Self) -> A,
        second: impl FnOnce(&mut Self) -> B,
    ) -> (A, B) {
        let before = self.scopes.unsequenced();
        let first = first(self);
        let after_first = self.scopes.rewind(before);
        let second = second(self);
        self.scopes.record(after_first);
        (first, second)
    }

    /// An expression of any type, with a side effect if one can be had.
    pub fn effect(&mut self, depth: u32) -> Expr {
        let call = if self.one_in(3) { self.call(|_| true, depth) } else { None };
        let assignment = |generator: &mut Self| {
            let variable = generator.random.choice(generator.scopes.writable())?;
            let ty = generator.type_within(&variable.ty);
            generator.assignment(&ty, depth).filter(|_| !ty.has_array() || depth > 1)
        };
        call.or_else(|| assignment(self)).unwrap_or_else(|| self.leaf(&Type::INT))
    }

    fn leaf(&mut self, ty: &Type) -> Expr {
        if self.one_in(5) {
            return self.literal(ty);
        }
        // Integers are always at hand, and they differ from pixel to pixel.
        self.read(ty, 0).unwrap_or_else(|| match *ty {
            Type::Vector(scalar, 1) if scalar != Scalar::Int => self.converted(Scalar::Int, scalar, 1, 0),
            Type::Vector(_, 1) => self.literal(ty),
            _ => Expr::call(ty, ty.parts().iter().map(|part| self.leaf(part))),
        })
    }

    pub fn literal(&mut self, ty: &Type) -> Expr {
        let small = self.random.i32(-FLOAT_BOUND..=FLOAT_BOUND);
        let any = self.random.u32(..);
        let large = self.one_in(5).then(|| self.pick(&[0x7FFF_FFFF, 0x8000_0000, 0xFFFF_FFFF, any]));
        match (ty, large) {
            (Type::Vector(Scalar::Float, 1), _) => Expr::atom(format!("{small}.0")),
            (Type::Vector(Scalar::Bool, 1), _) => Expr::atom(small > 0),
            (Type::Vector(Scalar::Int, 1), None) => Expr::atom(small),
            (Type::Vector(Scalar::Int, 1), Some(large)) => Expr::atom(format!("{large:#X}")),
            (Type::Vector(Scalar::Uint, 1), _) => Expr::atom(format!("{}u", large.unwrap_or(small.unsigned_abs()))),
            _ => Expr::call(ty, ty.parts().iter().map(|part| self.literal(part))),
        }
    }

    fn constructor(&mut self, ty: &Type, depth: u32) -> Expr {
        let arguments = match (ty, self.random.u32(..4)) {
            (&Type::Vector(scalar, size), choice) if size == 1 || choice == 0 => {
                let from = self.any_scalar();
                return self.converted(from, scalar, size, depth);
            }
            (&Type::Vector(scalar, _), 1) => vec![self.expression(&Type::Vector(scalar, 1), depth)],
            (&Type::Vector(scalar, size), _) => self.pieces(scalar, size, depth),
            (Type::Matrix(..), 0) => vec![self.expression(&Type::Vector(Scalar::Float, 1), depth)],
            (Type::Matrix(..), 1) => {
                // Mesa folds `mat3(mat3x2(…))` without the 1 on its diagonal.
                let other =
                    self.pick(&[Type::Matrix(2, 2), Type::Matrix(2, 3), Type::Matrix(3, 3), Type::Matrix(4, 3)]);
                vec![self.expression(&other, 0)]
            }
            (&Type::Matrix(columns, rows), 2) => self.pieces(Scalar::Float, columns * rows, depth),
            _ => ty.parts().iter().map(|part| self.expression(part, depth)).collect(),
        };
        Expr::call(ty, arguments)
    }

    /// Arguments that have `needed` components between them. The last may have more.
    fn pieces(&mut self, scalar: Scalar, mut needed: u8, depth: u32) -> Vec<Expr> {
        let mut pieces = Vec::new();
        while needed > 0 {
            let size = self.random.u8(if pieces.is_empty() { 1..=needed.min(4) } else { 1..=3 });
            let from = if self.one_in(4) { Scalar::Bool } else { scalar };
            pieces.push(self.expression(&Type::Vector(from, size), if pieces.len() < 2 { depth } else { 0 }));
            needed = needed.saturating_sub(size);
        }
        pieces
    }

    fn converted(&mut self, from: Scalar, to: Scalar, size: u8, depth: u32) -> Expr {
        let value = self.expression(&Type::Vector(from, size), depth);
        let value = match (from, to) {
            (Scalar::Float, Scalar::Uint) => Expr::call("abs", [value]),
            (Scalar::Int | Scalar::Uint, Scalar::Float) => super::arithmetic::masked(value, from, FLOAT_BOUND - 1),
            (Scalar::Int | Scalar::Uint, Scalar::Bool) => super::arithmetic::masked(value, from, 1),
            _ => value,
        };
        Expr::call(Type::Vector(to, size), [value])
    }

    fn part_of_value(&mut self, ty: &Type, depth: u32) -> Option<Expr> {
        if let (&Type::Vector(scalar, count), true) = (ty, self.random.bool()) {
            let size = self.random.u8(2..=4);
            let whole = self.expression(&Type::Vector(scalar, size), depth);
            return Some(whole.postfix(self.swizzle(size, count, Purpose::Read)));
        }
        let wholes: Vec<_> = self.palette.iter().filter(|whole| *whole != ty && whole.holds(ty)).cloned().collect();
        let whole = self.random.choice(wholes)?;
        let value = self.expression(&whole, depth);
        Some(self.part(value, &whole, ty, Purpose::Read, depth))
    }

    fn assignment(&mut self, ty: &Type, depth: u32) -> Option<Expr> {
        let variable = self.reserve(ty)?;
        let place = self.place(&variable, ty, depth.min(1) + 1);
        let assignment = match *ty {
            Type::Vector(scalar, size) if scalar.is_integer() && !self.one_in(3) => match self.one_in(3) {
                true => self.step(place),
                false => self.integer_operator(place, scalar, size, Purpose::Write, depth),
            },
            _ => place.binary("=", self.convertible(ty, depth)),
        };
        self.scopes.write(&variable);
        Some(assignment)
    }

    pub fn step(&mut self, place: Expr) -> Expr {
        let operator = self.pick(&["++", "--"]);
        if self.random.bool() { place.prefix(operator) } else { place.postfix(operator) }
    }

    fn call_for(&mut self, ty: &Type, depth: u32) -> Option<Expr> {
        self.call(|function| function.result.as_ref() == Some(ty), depth)
    }

    /// Arguments have an order, but are treated as if they had none, since drivers do not keep it.
    pub fn call(&mut self, fits: impl Fn(&Function) -> bool, depth: u32) -> Option<Expr> {
        let callable =
            self.functions.iter().filter(|it| self.calls_left > 0 && fits(it) && self.scopes.allows(it.globals));
        let function = self.random.choice(callable.cloned().collect::<Vec<_>>())?;
        let reserve = |(direction, ty): &(Direction, Type)| match direction {
            Direction::In => Some(None),
            Direction::Out | Direction::InOut => self.reserve(ty).map(Some),
        };
        let written = function.parameters.iter().map(reserve).collect::<Option<Vec<_>>>()?;
        self.calls_left -= 1;
        let read =
            |(direction, ty): &(Direction, Type)| (*direction == Direction::In).then(|| self.convertible(ty, depth));
        let mut arguments: Vec<_> = function.parameters.iter().map(read).collect();
        // Mesa evaluates some indices of a place after the call, so they read nothing that the call writes.
        written.iter().flatten().for_each(|variable| self.scopes.write(variable));
        self.scopes.record(function.globals);
        for ((argument, variable), (_, ty)) in arguments.iter_mut().zip(&written).zip(&function.parameters) {
            if let Some(variable) = variable {
                *argument = Some(self.place(variable, ty, depth + 1));
            }
        }
        let call = Expr::call(&function.name, arguments.into_iter().flatten());
        Some(call)
    }
}
