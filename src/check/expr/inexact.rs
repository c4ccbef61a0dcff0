//! Calls that no overload takes as they are: choosing the best of those that conversions allow.

use super::call::Candidate;
use crate::arena::List;
use crate::check::Checker;
use crate::diagnostic::Code;
use crate::ir::{ExprId, FunctionId, Qualifiers, Storage, Usage, Variable};
use crate::lang::{BinaryOp, Builtin, Conversion, Feature, Name, Precision, Role, Scalar, Type};
use crate::source::Span;

/// A parameter, as far as choosing an overload is concerned.
#[derive(Clone, Copy)]
pub struct Slot {
    pub ty: Type,
    pub is_read: bool,
    pub is_written: bool,
    /// Whether it takes four of `ty`, in an array.
    is_offsets: bool,
}

/// The conversions that a call may use.
#[derive(Clone, Copy)]
pub enum Conversions {
    /// Those that the shader has at this place.
    At(Span),
    /// Those of any dialect.
    All,
}

/// How well an argument fits a parameter, from best to worst.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Fit {
    Exact,
    Promotion,
    ToFloat,
    ToDouble,
    /// No better and no worse than the two before it.
    Other,
}

impl Fit {
    fn is_better_than(self, other: Fit) -> bool {
        self < other && (other != Fit::Other || self <= Fit::Promotion)
    }
}

impl Checker<'_> {
    /// The overloads that a call of `name` could mean here.
    pub(super) fn candidates(
        &self,
        name: Name,
        own: Option<FunctionId>,
        span: Span,
    ) -> impl Iterator<Item = Candidate> + Clone {
        let builtins = Builtin::named(name).into_iter().flat_map(Builtin::overloads);
        let open = builtins.filter(move |id| self.is_open(id.get().gate.get(), span));
        self.buffers.overloads.family(own).map(Candidate::Own).chain(open.map(Candidate::Builtin))
    }

    pub(super) fn slots(&self, candidate: Candidate) -> impl ExactSizeIterator<Item = Slot> + Clone {
        let count = match candidate {
            Candidate::Own(id) => self.module[id].parameters.len(),
            Candidate::Builtin(id) => id.get().parameters().len(),
        };
        (0..count).map(move |position| self.slot(candidate, position))
    }

    #[inline]
    fn slot(&self, candidate: Candidate, position: usize) -> Slot {
        match candidate {
            Candidate::Own(id) => {
                let parameter = &self.module[self.module[id].parameters.id(position)];
                let storage = parameter.storage();
                Slot {
                    ty: parameter.ty,
                    is_read: storage != Storage::ParameterOut,
                    is_written: storage.is_written_back(),
                    is_offsets: false,
                }
            }
            Candidate::Builtin(id) => {
                let (ty, role) = (id.get().parameters()[position], id.get().roles()[position]);
                Slot {
                    ty,
                    is_read: role != Role::Out,
                    is_written: matches!(role, Role::Out | Role::Memory | Role::Loaded),
                    is_offsets: role == Role::Offsets,
                }
            }
        }
    }

    /// How each argument fits.
    fn fits(
        &self,
        candidate: Candidate,
        arguments: List<ExprId>,
        conversions: Conversions,
    ) -> impl Iterator<Item = Option<Fit>> {
        self.slots(candidate).zip(&self.module[arguments]).map(move |(slot, &argument)| {
            let (from, to) = match self.type_of(argument) {
                ty if slot.is_offsets => return self.is_four_of(slot.ty, ty).then_some(Fit::Exact),
                ty if ty == slot.ty || slot.ty.is_error() => return Some(Fit::Exact),
                // No conversion goes both ways.
                _ if slot.is_read && slot.is_written => return None,
                ty if slot.is_read => (ty, slot.ty),
                ty => (slot.ty, ty),
            };
            let conversion = match conversions {
                Conversions::At(span) => self.conversion(from, to, span)?,
                Conversions::All => Conversion::of(from, to)?,
            };
            Some(match to.scalar() {
                _ if conversion.is_promotion => Fit::Promotion,
                Some(Scalar::Float) => Fit::ToFloat,
                Some(Scalar::Double) => Fit::ToDouble,
                _ => Fit::Other,
            })
        })
    }

    /// The candidates that take the arguments. Of several with one signature, it is the first that is called.
    pub(super) fn fitting(
        &self,
        candidates: impl Iterator<Item = Candidate>,
        arguments: List<ExprId>,
        conversions: Conversions,
    ) -> Vec<Candidate> {
        let types = |candidate| self.slots(candidate).map(|slot| slot.ty);
        let mut fitting: Vec<Candidate> = Vec::new();
        for candidate in candidates.filter(|&candidate| self.slots(candidate).len() == arguments.len()) {
            let is_new =
                || matches!(candidate, Candidate::Own(_)) || fitting.iter().all(|&it| types(it).ne(types(candidate)));
            if self.fits(candidate, arguments, conversions).all(|fit| fit.is_some()) && is_new() {
                fitting.push(candidate);
            }
        }
        fitting
    }

    /// The one that fits some argument better than each other does, and none worse: GLSL 4.60 §6.1.
    pub(super) fn best(&self, fitting: &[Candidate], arguments: List<ExprId>) -> Option<Candidate> {
        let fits = |candidate| self.fits(candidate, arguments, Conversions::All).flatten();
        let has_advantage = |one, other| fits(one).zip(fits(other)).any(|(one, other)| one.is_better_than(other));
        let beats = |one, other| has_advantage(one, other) && !has_advantage(other, one);
        let best = fitting.iter().copied().reduce(|best, next| if beats(next, best) { next } else { best })?;
        fitting.iter().all(|&other| other == best || beats(best, other)).then_some(best)
    }

    #[inline(never)]
    pub(in crate::check) fn call_inexactly(
        &mut self,
        name: Name,
        own: Option<FunctionId>,
        arguments: List<ExprId>,
        span: Span,
    ) -> Option<ExprId> {
        let mut builtins = Builtin::named(name).into_iter().flat_map(Builtin::overloads);
        if own.is_none() && !builtins.any(|id| id.get().gate.get().is_built()) {
            if let Some(ty) = self.builtin_type(name, span) {
                return Some(self.construct(ty, arguments, span));
            }
            self.report_undeclared(name, span.first_token(), "function");
            return None;
        }
        let has_error = self.module[arguments].iter().any(|&argument| self.type_of(argument).is_error());
        if has_error || self.should_stop() || self.buffers.excused.contains(&name) {
            return None;
        }
        self.count_comparisons(own, arguments.len(), span)?;
        let fitting = self.fitting(self.candidates(name, own, span), arguments, Conversions::At(span));
        if fitting.iter().any(|&candidate| self.slots(candidate).any(|slot| slot.ty.is_error())) {
            return None;
        }
        let is_ranked = fitting.len() == 1 || self.has(Feature::RankedOverloads, span);
        match self.best(&fitting, arguments).filter(|_| is_ranked) {
            Some(candidate) => return self.call_with_conversions(candidate, arguments, span),
            None if fitting.is_empty() => self.report_no_overload(name, own, arguments, span),
            None => {
                let message = format!("several overloads of `{}` fit these arguments equally well", self.name(name));
                self.report(Code::NoMatchingOverload, span.first_token(), message);
            }
        }
        None
    }

    /// A built-in function has only so many overloads, but a shader's own may have any number.
    fn count_comparisons(&mut self, own: Option<FunctionId>, arguments: usize, span: Span) -> Option<()> {
        let (limit, overloads) = (self.config.limits.overload_comparisons, &mut self.buffers.overloads);
        let comparisons = overloads.family(own).count() * arguments.max(1);
        overloads.comparisons = overloads.comparisons.saturating_add(comparisons as u32);
        if overloads.comparisons <= limit {
            return Some(());
        }
        self.give_up(
            span,
            format!("choosing overloads takes more than {limit} comparisons (limit `overload_comparisons`)"),
        );
        None
    }

    /// An `out` argument of another type goes through a variable of the parameter's: `(r = f(t), x = float(t), r)`.
    fn call_with_conversions(&mut self, candidate: Candidate, arguments: List<ExprId>, span: Span) -> Option<ExprId> {
        let mut copies = Vec::new();
        for (index, position) in arguments.ids().enumerate() {
            let (slot, argument) = (self.slot(candidate, index), self.module[position]);
            if slot.is_offsets {
                continue;
            }
            if slot.is_read || slot.ty == self.type_of(argument) {
                self.module[position] = self.converted(argument, slot.ty)?;
                continue;
            }
            if !self.write(argument) {
                return None;
            }
            let [passed, copied] = self.temporary(slot.ty, argument);
            self.module[position] = passed;
            let value = self.converted(copied, self.type_of(argument))?;
            copies.push(self.module.assign(None, argument, value, span));
        }
        let mut call = self.call_candidate(candidate, arguments, span)?;
        if !copies.is_empty() && self.type_of(call) != Type::VOID {
            let [stored, result] = self.temporary(self.type_of(call), call);
            call = self.module.assign(None, stored, call, span);
            copies.push(result);
        }
        let then = |first, second| self.module.binary(BinaryOp::Comma, first, second, self.module[second].ty, span);
        Some(copies.into_iter().fold(call, then))
    }

    /// Two uses of a new variable. Nothing recurses, so a global one will do.
    fn temporary(&mut self, ty: Type, like: ExprId) -> [ExprId; 2] {
        let (name, span) = (self.module.names.add("converted"), self.span_of(like));
        let precision = self.module.types.innermost(ty).takes_precision().then_some(Precision::High);
        let variable = Variable::new(name, ty, Qualifiers::plain(Storage::Global, precision), Span::NONE);
        let id =
            self.module.variables.add(Variable { usage: Usage::GENERATED | Usage::USED | Usage::WRITTEN, ..variable });
        self.module.globals.push(id);
        [self.module.variable(id, span), self.module.variable(id, span)]
    }
}
