//! The types of a generated program.

use chamfer::reflect::Scalar;
use std::fmt;
use std::rc::Rc;

#[derive(Clone, PartialEq)]
pub enum Type {
    /// A scalar is a vector of one.
    Vector(Scalar, u8),
    /// Columns, then rows.
    Matrix(u8, u8),
    Array(Rc<Type>, u8),
    Struct(Rc<Struct>),
}

#[derive(PartialEq)]
pub struct Struct {
    pub name: String,
    pub fields: Vec<(&'static str, Type)>,
}

impl Type {
    pub const INT: Type = Type::Vector(Scalar::Int, 1);
    pub const BOOL: Type = Type::Vector(Scalar::Bool, 1);

    pub fn fields(&self) -> &[(&'static str, Type)] {
        match self {
            Type::Struct(definition) => &definition.fields,
            _ => &[],
        }
    }

    /// What its plainest constructor takes: components, columns, elements or fields. A scalar has none.
    pub fn parts(&self) -> Vec<Type> {
        match *self {
            Type::Vector(_, 1) => Vec::new(),
            Type::Vector(scalar, size) => vec![Type::Vector(scalar, 1); size.into()],
            Type::Matrix(columns, rows) => vec![Type::Vector(Scalar::Float, rows); columns.into()],
            Type::Array(ref element, length) => vec![Type::clone(element); length.into()],
            Type::Struct(_) => self.fields().iter().map(|(_, ty)| ty.clone()).collect(),
        }
    }

    pub fn components(&self) -> usize {
        self.parts().iter().map(Type::components).sum::<usize>().max(1)
    }

    /// The type of its components, unless it is or holds a structure.
    pub fn scalar(&self) -> Option<Scalar> {
        match self {
            Type::Vector(scalar, _) => Some(*scalar),
            Type::Matrix(..) => Some(Scalar::Float),
            Type::Array(element, _) => element.scalar(),
            Type::Struct(_) => None,
        }
    }

    pub fn has_array(&self) -> bool {
        matches!(self, Type::Array(..)) || self.parts().iter().any(Type::has_array)
    }

    /// Whether indices, fields and swizzles without repeats lead from it to `wanted`.
    pub fn holds(&self, wanted: &Type) -> bool {
        match (self, wanted) {
            (Type::Vector(scalar, size), Type::Vector(wanted, fewer)) => scalar == wanted && fewer <= size,
            _ => self == wanted || self.parts().iter().any(|part| part.holds(wanted)),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Type::Vector(scalar, 1) => formatter.write_str(["float", "int", "uint", "bool"][*scalar as usize]),
            Type::Vector(scalar, size) => write!(formatter, "{}vec{size}", ["", "i", "u", "b"][*scalar as usize]),
            Type::Matrix(columns, rows) => write!(formatter, "mat{columns}x{rows}"),
            Type::Array(element, length) => write!(formatter, "{element}[{length}]"),
            Type::Struct(definition) => formatter.write_str(&definition.name),
        }
    }
}
