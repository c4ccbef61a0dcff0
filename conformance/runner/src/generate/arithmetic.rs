//! The operators and built-in functions of scalars, vectors and matrices.

use super::places::Purpose;
use super::syntax::Expr;
use super::types::Type;
use super::{FLOAT_BOUND, Generator};
use chamfer::reflect::Scalar;

fn integer(scalar: Scalar, value: i32) -> Expr {
    Expr::atom(format!("{value}{}", if scalar == Scalar::Uint { "u" } else { "" }))
}

pub fn masked(value: Expr, scalar: Scalar, mask: i32) -> Expr {
    value.binary("&", integer(scalar, mask))
}

/// Brings a float or a vector of them back within the bound.
pub fn bounded(value: Expr) -> Expr {
    Expr::call("mod", [value, Expr::atom(format!("{FLOAT_BOUND}.0"))])
}

impl Generator {
    pub fn operation(&mut self, ty: &Type, depth: u32) -> Option<Expr> {
        Some(match *ty {
            Type::Vector(Scalar::Bool, 1) => self.condition(depth),
            Type::Vector(Scalar::Bool, size) => self.comparison_of_components(size, depth),
            Type::Vector(Scalar::Float, size) if self.one_in(3) => self.float_selection(size, depth),
            Type::Vector(Scalar::Float, _) => bounded(self.float_arithmetic(ty, 2, depth)),
            Type::Vector(scalar, size) => self.integer_operation(scalar, size, depth),
            Type::Matrix(columns, rows) => match self.random.u32(..3) {
                0 => Expr::call("transpose", [self.expression(&Type::Matrix(rows, columns), depth)]),
                1 => self.expression(ty, depth).prefix("-"),
                _ => return self.read(ty, depth + 1),
            },
            Type::Array(..) | Type::Struct(_) => return self.read(ty, depth + 1),
        })
    }

    fn built_in(&mut self, name: &str, parameters: &[&Type], depth: u32) -> Expr {
        Expr::call(name, parameters.iter().map(|ty| self.expression(ty, depth)))
    }

    fn any_number(&mut self) -> Scalar {
        self.pick(&[Scalar::Int, Scalar::Int, Scalar::Uint, Scalar::Float])
    }

    pub fn condition(&mut self, depth: u32) -> Expr {
        let operand = |generator: &mut Self| generator.expression(&Type::BOOL, depth);
        let (ty, operator) = match self.random.u32(..10) {
            0..3 => {
                let (left, right) = self.in_order(operand, operand);
                return left.binary(self.pick(&["&&", "||"]), right);
            }
            3 => return operand(self).prefix("!"),
            4 => {
                let (name, size) = (self.pick(&["any", "all"]), self.random.u8(2..=4));
                return self.built_in(name, &[&Type::Vector(Scalar::Bool, size)], depth);
            }
            5 => (Type::BOOL, "^^"),
            6 => (self.any_type(), self.pick(&["==", "!="])),
            _ => (Type::Vector(self.any_number(), 1), self.pick(&["<", ">", "<=", ">="])),
        };
        self.expression(&ty, depth).binary(operator, self.expression(&ty, depth))
    }

    fn comparison_of_components(&mut self, size: u8, depth: u32) -> Expr {
        let (numbers, any) = (Type::Vector(self.any_number(), size), Type::Vector(self.any_scalar(), size));
        match self.pick(&["not", "equal", "notEqual", "lessThan", "lessThanEqual", "greaterThan", "greaterThanEqual"]) {
            "not" => self.built_in("not", &[&Type::Vector(Scalar::Bool, size)], depth),
            name @ ("equal" | "notEqual") => self.built_in(name, &[&any, &any], depth),
            name => self.built_in(name, &[&numbers, &numbers], depth),
        }
    }

    /// A vector of this size, or now and then a scalar that stands for one.
    fn vector_or_scalar(&mut self, scalar: Scalar, size: u8) -> Type {
        Type::Vector(scalar, if self.one_in(3) { 1 } else { size })
    }

    fn integer_operation(&mut self, scalar: Scalar, size: u8, depth: u32) -> Expr {
        let (ty, other) = (Type::Vector(scalar, size), self.vector_or_scalar(scalar, size));
        match self.random.u32(..10) {
            0 => self.expression(&ty, depth).prefix(self.pick(&["-", "~", "+"])),
            1 => {
                let name = self.pick(&["min", "max"]);
                self.built_in(name, &[&ty, &other], depth)
            }
            2 if scalar == Scalar::Int => self.built_in("sign", &[&ty], depth),
            3 => self.convertible(&other, depth).binary(self.pick(&["+", "-", "*", "^"]), self.expression(&ty, depth)),
            _ => {
                let left = self.expression(&ty, depth);
                self.integer_operator(left, scalar, size, Purpose::Read, depth)
            }
        }
    }

    /// `left op right`, or to write, `left op= right`.
    pub fn integer_operator(&mut self, left: Expr, scalar: Scalar, size: u8, purpose: Purpose, depth: u32) -> Expr {
        let operators = ["+", "+", "-", "-", "*", "*", "&", "|", "^", "<<", ">>", "/", "%"];
        // A place cannot be masked, and a negative number has no defined quotient or remainder.
        let may_divide = scalar == Scalar::Uint || purpose == Purpose::Read;
        let operator = self.pick(&operators[..operators.len() - if may_divide { 0 } else { 2 }]);
        let is_shift = matches!(operator, "<<" | ">>");
        let right_scalar = if is_shift { self.pick(&[Scalar::Int, Scalar::Uint]) } else { scalar };
        let right = self.vector_or_scalar(right_scalar, size);
        let right = self.expression(&right, depth);
        let (left, right) = match operator {
            _ if is_shift => (left, masked(right, right_scalar, 7)),
            "/" | "%" => {
                let dividend = if scalar == Scalar::Int { masked(left, scalar, 0xFFFF) } else { left };
                (dividend, masked(right, scalar, 7).binary("+", integer(scalar, 1)))
            }
            _ => (left, right),
        };
        left.binary(&format!("{operator}{}", if purpose == Purpose::Write { "=" } else { "" }), right)
    }

    /// What cannot leave the bound.
    fn float_selection(&mut self, size: u8, depth: u32) -> Expr {
        let (ty, other) = (Type::Vector(Scalar::Float, size), self.vector_or_scalar(Scalar::Float, size));
        match self.pick(&["-", "abs", "sign", "floor", "min", "max", "step", "mix"]) {
            "-" => self.expression(&ty, depth).prefix("-"),
            "step" => self.built_in("step", &[&other, &ty], depth),
            "mix" => self.built_in("mix", &[&ty, &ty, &Type::Vector(Scalar::Bool, size)], depth),
            name @ ("min" | "max") => self.built_in(name, &[&ty, &other], depth),
            name => self.built_in(name, &[&ty], depth),
        }
    }

    /// A tree of operators. At a height of 2, it is at most 4 × (4 × 16²)², which is 2^22.
    fn float_arithmetic(&mut self, ty: &Type, height: u32, depth: u32) -> Expr {
        let vector = |size| Type::Vector(Scalar::Float, size);
        let (inner, choice) = (self.random.u8(2..=3), self.random.u32(..6));
        let (left, operator, right) = match (ty, choice) {
            (Type::Vector(_, 1), 0) => (vector(inner), "dot", vector(inner)),
            (&Type::Vector(_, size @ 2..=3), 0) => (Type::Matrix(inner, size), "*", vector(inner)),
            (&Type::Vector(_, size @ 2..=3), 1) => (vector(inner), "*", Type::Matrix(size, inner)),
            (Type::Vector(_, 3), 2) => (vector(3), "cross", vector(3)),
            (&Type::Matrix(columns, rows), 0) => (Type::Matrix(inner, rows), "*", Type::Matrix(columns, inner)),
            (&Type::Matrix(columns, rows), 1) => (vector(rows), "outerProduct", vector(columns)),
            (Type::Matrix(..), 2) => (ty.clone(), "matrixCompMult", ty.clone()),
            (_, 3) => (ty.clone(), self.pick(&["+", "-", "*"]), vector(1)),
            (_, 4) => (vector(1), self.pick(&["+", "-", "*"]), ty.clone()),
            _ => (ty.clone(), self.pick(&["+", "-"]), ty.clone()),
        };
        let [left, right] = [left, right].map(|operand| match height > 1 && self.one_in(3) {
            true => self.float_arithmetic(&operand, height - 1, 0),
            false => self.expression(&operand, depth),
        });
        if operator.len() > 1 { Expr::call(operator, [left, right]) } else { left.binary(operator, right) }
    }
}
