//! The first way in which two stages' declarations of one thing differ.

use super::Linker;
use crate::ir::{Bits, Contents};
use crate::lang::{Interpolation, Sampling, Stage, Type};
use crate::reflect::Variable;
use hashbrown::HashMap;

/// Something that two declarations may have to agree on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aspect {
    /// The basic type and the array dimensions.
    Type,
    StructName,
    FieldCount,
    FieldName,
    Precision,
    Interpolation,
    /// With `sample` and `centroid`, where Chromium tells them apart.
    Sampling,
    /// Only whether it is `sample`.
    Sample,
    Patch,
    Invariance,
    Location,
    /// Only if both have one.
    WrittenLocation,
    Binding,
    /// Only if both have one.
    WrittenBinding,
    CounterOffset,
    /// Only if both have one.
    MemberOffset,
    Component,
    /// Only if both have one.
    Initializer,
    Format,
    Memory,
    Packing,
    InstanceName,
    BlockMatrixOrder,
    MemberMatrixOrder,
}

/// Which precisions must agree.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Precisions {
    None,
    Numeric,
    All,
}

/// What must agree, in the order of looking.
#[derive(Clone, Copy)]
pub struct Matching<'m> {
    pub own: &'m [Aspect],
    /// For the members of a block, beyond what the fields of a structure must agree on.
    pub members: &'static [Aspect],
    pub precisions: Precisions,
}

#[derive(Clone)]
pub struct Difference<'a> {
    pub aspect: Aspect,
    /// From the variable to the field that differs, such as `.light.color`.
    pub path: String,
    pub earlier: Variable<'a>,
    pub later: Variable<'a>,
}

/// Comparing a pair of structures once keeps the time linear, however they nest.
pub type ComparedStructs<'a> = HashMap<(Stage, Type, Stage, Type, Precisions), Option<Difference<'a>>>;

impl<'a> Linker<'a, '_> {
    pub(super) fn compare(
        &mut self,
        earlier: Variable<'a>,
        later: Variable<'a>,
        matching: Matching,
    ) -> Option<Difference<'a>> {
        let Matching { own, members, precisions } = matching;
        let compares_precision = match precisions {
            Precisions::None => false,
            Precisions::Numeric => !later.holds(Contents::OPAQUE),
            Precisions::All => true,
        };
        let mut aspects = own.iter().chain(compares_precision.then_some(&Aspect::Precision));
        if let Some(&aspect) = aspects.find(|aspect| aspect.differs(earlier, later)) {
            return Some(Difference { aspect, path: String::new(), earlier, later });
        }
        if later.basic_type().is_some() {
            return None;
        }
        if later.is_block() {
            return self.compare_fields(earlier, later, members, precisions);
        }
        let key = (earlier.stage(), innermost(earlier), later.stage(), innermost(later), precisions);
        if let Some(known) = self.compared.get(&key) {
            return known.clone();
        }
        let difference = self.compare_fields(earlier, later, &[], precisions);
        self.compared.insert(key, difference.clone());
        difference
    }

    fn compare_fields(
        &mut self,
        earlier: Variable<'a>,
        later: Variable<'a>,
        further: &'static [Aspect],
        precisions: Precisions,
    ) -> Option<Difference<'a>> {
        let common = Matching { own: &[Aspect::FieldName, Aspect::Type, Aspect::StructName], members: &[], precisions };
        for (earlier, later) in earlier.fields().zip(later.fields()) {
            let found = self.compare(earlier, later, common).or_else(|| {
                let &aspect = further.iter().find(|aspect| aspect.differs(earlier, later))?;
                Some(Difference { aspect, path: String::new(), earlier, later })
            });
            if let Some(difference) = found {
                return Some(Difference { path: format!(".{}{}", later.name(), difference.path), ..difference });
            }
        }
        let aspect = Aspect::FieldCount;
        aspect.differs(earlier, later).then(|| Difference { aspect, path: String::new(), earlier, later })
    }
}

impl Aspect {
    fn differs(self, one: Variable, other: Variable) -> bool {
        fn conflict(one: Option<u32>, other: Option<u32>) -> bool {
            one.zip(other).is_some_and(|(one, other)| one != other)
        }
        let (layout, other_layout) = (one.qualifiers.layout, other.qualifiers.layout);
        match self {
            Aspect::Type => one.basic_type() != other.basic_type() || !one.array_sizes().eq(other.array_sizes()),
            Aspect::StructName => one.struct_name() != other.struct_name(),
            Aspect::FieldCount => field_count(one) != field_count(other),
            Aspect::FieldName => one.name() != other.name(),
            Aspect::Precision => one.precision() != other.precision(),
            Aspect::Interpolation => one.interpolation() != other.interpolation(),
            Aspect::Sampling => telling_sampling(one) != telling_sampling(other),
            Aspect::Patch => one.is_patch() != other.is_patch(),
            Aspect::Invariance => one.is_invariant() != other.is_invariant(),
            Aspect::Location => written_location(one) != written_location(other),
            Aspect::WrittenLocation => conflict(one.location(), other.location()),
            Aspect::Binding => one.binding().unwrap_or(0) != other.binding().unwrap_or(0),
            Aspect::WrittenBinding => conflict(one.binding(), other.binding()),
            Aspect::CounterOffset => layout.offset != other_layout.offset,
            Aspect::MemberOffset => conflict(layout.offset, other_layout.offset),
            Aspect::Component => layout.component.unwrap_or(0) != other_layout.component.unwrap_or(0),
            Aspect::Sample => {
                (one.sampling() == Some(Sampling::Sample)) != (other.sampling() == Some(Sampling::Sample))
            }
            Aspect::Initializer => {
                initial_value(one).zip(initial_value(other)).is_some_and(|(one, other)| one != other)
            }
            Aspect::Format => one.format() != other.format(),
            Aspect::Memory => one.memory() != other.memory(),
            Aspect::Packing => layout.packing != other_layout.packing,
            Aspect::InstanceName => one.name().is_empty() != other.name().is_empty(),
            Aspect::BlockMatrixOrder => layout.matrix_order != other_layout.matrix_order,
            // ESSL 3.20 §9.2.1 spares a member without a matrix, but the conformance suite does not if the order is its
            // block's.
            Aspect::MemberMatrixOrder => {
                layout.matrix_order != other_layout.matrix_order
                    && (one.holds(Contents::MATRIX) || Aspect::BlockMatrixOrder.differs(root(one), root(other)))
            }
        }
    }
}

pub fn field_count(variable: Variable) -> usize {
    variable.types().fields_of(innermost(variable)).len()
}

pub fn written_location(variable: Variable) -> Option<u32> {
    variable.location().filter(|_| !variable.has_implicit_location())
}

fn initial_value<'a>(uniform: Variable<'a>) -> Option<&'a [Bits]> {
    let module = uniform.reflection.module;
    module.value(module[uniform.root].initializer.filter(|_| !module.is_essl())?)
}

fn innermost(variable: Variable) -> Type {
    variable.types().innermost(variable.ty)
}

fn root(member: Variable) -> Variable {
    Variable::global(member.reflection, member.root)
}

fn telling_sampling(variable: Variable) -> Option<Sampling> {
    match (variable.interpolation(), variable.sampling()) {
        (Interpolation::Flat, _) | (Interpolation::Smooth, Some(Sampling::Centroid)) => None,
        (_, sampling) => sampling,
    }
}
