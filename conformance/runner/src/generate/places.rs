//! Variables, and the indices, fields and swizzles that lead into a value.

use super::Generator;
use super::scope::Variable;
use super::syntax::Expr;
use super::types::Type;
use chamfer::reflect::Scalar;

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Read,
    Write,
}

impl Generator {
    fn holder(&mut self, mut variables: Vec<Variable>, wanted: &Type) -> Option<Variable> {
        variables.retain(|variable| variable.ty.holds(wanted));
        let variable = self.random.choice(variables)?;
        self.scopes.read(&variable);
        Some(variable)
    }

    pub fn read(&mut self, wanted: &Type, depth: u32) -> Option<Expr> {
        let variable = self.holder(self.scopes.readable(), wanted)?;
        Some(self.part(Expr::atom(variable.name), &variable.ty, wanted, Purpose::Read, depth))
    }

    /// A variable to write, which until the caller records that counts as read: so nothing else writes it meanwhile.
    pub fn reserve(&mut self, wanted: &Type) -> Option<Variable> {
        self.holder(self.scopes.writable(), wanted)
    }

    /// At depth 0 its indices are literals, so its text may be used twice.
    pub fn place(&mut self, variable: &Variable, wanted: &Type, depth: u32) -> Expr {
        self.part(Expr::atom(variable.name), &variable.ty, wanted, Purpose::Write, depth)
    }

    /// A type that `ty` holds, or itself.
    pub fn type_within(&mut self, ty: &Type) -> Type {
        match (ty, self.random.choice(ty.parts())) {
            (&Type::Vector(scalar, size), _) => Type::Vector(scalar, self.random.u8(1..=size)),
            (_, Some(part)) if !self.one_in(3) => self.type_within(&part),
            _ => ty.clone(),
        }
    }

    /// A part of `whole`, whose type holds `wanted`.
    pub fn part(&mut self, whole: Expr, ty: &Type, wanted: &Type, purpose: Purpose, depth: u32) -> Expr {
        // Mesa takes `v.xx[1]` for `v.y` if `v` is in a uniform block, even after a copy.
        let may_index = !self.has_block;
        let (suffix, part) = match (ty, wanted) {
            (Type::Vector(_, 2..), _) if ty == wanted && self.random.bool() => return whole,
            (&Type::Vector(scalar, size @ 2..), &Type::Vector(_, fewest))
                if fewest > 1 || !may_index || !self.one_in(3) =>
            {
                let count = if self.one_in(4) { self.random.u8(fewest..=size) } else { fewest };
                (self.swizzle(size, count, purpose), Type::Vector(scalar, count))
            }
            _ if ty == wanted => return whole,
            (Type::Struct(_), _) => {
                let fields: Vec<_> = ty.fields().iter().filter(|(_, field)| field.holds(wanted)).collect();
                let (name, field) = self.pick(&fields);
                (format!(".{name}"), field.clone())
            }
            _ => {
                let parts = ty.parts();
                (format!("[{}]", self.index(parts.len(), depth).text), parts[0].clone())
            }
        };
        self.part(whole.postfix(suffix), &part, wanted, purpose, depth)
    }

    pub fn swizzle(&mut self, size: u8, count: u8, purpose: Purpose) -> String {
        let mut letters: Vec<_> = self.pick(&["xyzw", "rgba", "stpq"]).chars().take(size.into()).collect();
        self.random.shuffle(&mut letters);
        let letter = |at: u8| if purpose == Purpose::Write { letters[usize::from(at)] } else { self.pick(&letters) };
        std::iter::once('.').chain((0..count).map(letter)).collect()
    }

    fn index(&mut self, length: usize, depth: u32) -> Expr {
        if depth == 0 || self.one_in(3) {
            return Expr::atom(self.random.usize(..length));
        }
        if length.is_power_of_two() {
            return self.expression(&Type::INT, depth - 1).binary("&", Expr::atom(length - 1));
        }
        self.expression(&Type::Vector(Scalar::Uint, 1), depth - 1).binary("%", Expr::atom(format!("{length}u")))
    }
}
