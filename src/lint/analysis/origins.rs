//! Where a value comes from, as far as the rules care.

use crate::ir::{ExprId, Module, Storage, Usage, Variable};
use crate::lang::{BuiltinVariable, Interpolation, Precision, Stage};

/// Whether a value has some property, which it passes on to what is computed from it.
///
/// A function is walked once for all its calls, so the answer may hang on its parameters.
#[derive(Clone, Copy, Default)]
pub struct Trace {
    /// An expression that has the property and that the value comes from.
    pub source: Option<ExprId>,
    /// A bit for each of the first parameters that the value comes from.
    pub parameters: u32,
}

impl Trace {
    pub fn from_source(source: ExprId) -> Trace {
        Trace { source: Some(source), parameters: 0 }
    }

    fn from_parameter(position: usize) -> Trace {
        Trace { source: None, parameters: 1u32.checked_shl(position as u32).unwrap_or(0) }
    }

    pub fn is_empty(self) -> bool {
        self.source.is_none() && self.parameters == 0
    }

    pub fn has_parameter(self, position: usize) -> bool {
        self.parameters & Trace::from_parameter(position).parameters != 0
    }

    #[inline]
    pub fn or(self, other: Trace) -> Trace {
        Trace { source: self.source.or(other.source), parameters: self.parameters | other.parameters }
    }

    /// What a callee's trace is at a call with these arguments.
    fn at_call(self, arguments: impl Iterator<Item = Trace>) -> Trace {
        let passed = arguments.enumerate().filter(|&(position, _)| self.has_parameter(position));
        passed.fold(Trace { parameters: 0, ..self }, |trace, (_, argument)| trace.or(argument))
    }
}

#[derive(Clone, Copy, Default)]
pub struct Origins {
    /// It differs between neighbouring pixels. The source is a use of an input.
    pub varying: Trace,
    /// It was looked up in a sampler that is `lowp` by default. The source is that sampler, as an argument.
    pub sampled: Trace,
}

impl Origins {
    pub fn of_parameter(position: usize) -> Origins {
        Origins { varying: Trace::from_parameter(position), sampled: Trace::from_parameter(position) }
    }

    #[inline]
    pub fn or(self, other: Origins) -> Origins {
        Origins { varying: self.varying.or(other.varying), sampled: self.sampled.or(other.sampled) }
    }

    /// For an index, a condition or a coordinate, which picks a value but does not go into it.
    #[inline]
    pub fn as_choice(self) -> Origins {
        Origins { sampled: Trace::default(), ..self }
    }

    /// What holds of it in any other function.
    pub fn without_parameters(self) -> Origins {
        self.at_call(std::iter::empty())
    }

    pub fn at_call(self, arguments: impl Iterator<Item = Origins> + Clone) -> Origins {
        let varying = self.varying.at_call(arguments.clone().map(|argument| argument.varying));
        Origins { varying, sampled: self.sampled.at_call(arguments.map(|argument| argument.sampled)) }
    }
}

/// Whether neighbouring pixels may disagree on running some code.
#[derive(Clone, Copy, Default)]
pub struct Control {
    pub varying: Trace,
    /// The condition that is to blame.
    pub condition: Option<ExprId>,
}

impl Control {
    /// The control of code that also hangs on `other`.
    pub fn and(self, other: Control) -> Control {
        let keeps_blame = self.varying.source.is_some() || other.varying.is_empty();
        Control {
            varying: self.varying.or(other.varying),
            condition: if keeps_blame { self.condition } else { other.condition },
        }
    }
}

/// Whether a variable differs between the pixels of one triangle.
#[inline]
pub fn differs_by_pixel(variable: &Variable, stage: Stage) -> bool {
    stage == Stage::Fragment
        && variable.storage() == Storage::Input
        && variable.qualifiers.interpolation != Some(Interpolation::Flat)
        && variable.builtin != Some(BuiltinVariable::FrontFacing)
}

/// Whether an expression is a sampler that has `lowp` without its declaration saying so.
pub fn is_lowp_by_default(module: &Module, sampler: ExprId) -> bool {
    let is_plain = |variable: &Variable| module.types.innermost(variable.ty).as_texture().is_some();
    let variable = module.root_variable(sampler).map(|id| &module[id]).filter(|variable| is_plain(variable));
    module[sampler].precision == Some(Precision::Low)
        && variable.is_some_and(|variable| !variable.usage.contains(Usage::EXPLICIT_PRECISION))
}
