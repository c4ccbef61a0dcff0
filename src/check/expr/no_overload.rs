//! The words for a call that no overload takes.

use super::call::Candidate;
use super::convert::Advise;
use super::inexact::Conversions;
use crate::arena::List;
use crate::check::Checker;
use crate::diagnostic::Code;
use crate::ir::{ExprId, FunctionId};
use crate::lang::{Builtin, Dialect, Name, OverloadId, Type};
use crate::sort::sort_by_rank;
use crate::source::Span;

const MOST_OVERLOADS_SHOWN: usize = 8;
const MOST_ARGUMENTS_SHOWN: usize = 16;

impl Checker<'_> {
    #[cold]
    pub(super) fn report_no_overload(
        &mut self,
        name: Name,
        own: Option<FunctionId>,
        arguments: List<ExprId>,
        span: Span,
    ) {
        let candidates: Vec<Candidate> = self.candidates(name, own, span).collect();
        // What more conversions would have chosen.
        let nearest =
            self.best(&self.fitting(self.candidates(name, own, span), arguments, Conversions::All), arguments);
        let place = span.first_token();
        let types: Vec<Type> = self.module[arguments].iter().map(|&argument| self.type_of(argument)).collect();
        if let Some(builtin) = Builtin::named(name).filter(|_| nearest.is_none())
            && self.report_shut_builtin(builtin, &types, candidates.is_empty(), place)
        {
            return;
        }
        let message = format!("no overload matches the call `{}`", self.signature(name, &types));
        let pairs = nearest.into_iter().flat_map(|nearest| self.slots(nearest).zip(&self.module[arguments]));
        let advice =
            pairs.filter(|(slot, _)| slot.is_read).find_map(|(slot, &argument)| self.advice(argument, slot.ty));
        let help = self.list_overloads(name, &candidates, &types);
        self.report(Code::NoMatchingOverload, place, message).help(help).advise(advice);
    }

    /// Reports if the call would be right in another version or stage, or with an extension.
    fn report_shut_builtin(&mut self, builtin: Builtin, types: &[Type], is_all_shut: bool, place: Span) -> bool {
        let overloads = || builtin.overloads().map(|id| id.get());
        let exact =
            overloads().filter(|overload| overload.parameters() == types && !self.is_open(overload.gate.get(), place));
        let gate = self.nearest_gate(exact.map(|overload| overload.gate.get()));
        let gate = gate.or_else(|| self.nearest_gate(overloads().map(|it| it.gate.get())).filter(|_| is_all_shut));
        let Some(gate) = gate else { return false };
        let old = builtin.spelling();
        let subject = if is_all_shut { old.to_owned() } else { self.signature(builtin.name(), types) };
        let renamed = renamed_lookup(builtin, types, self.dialect).filter(|_| is_all_shut);
        let report = self.unavailable(gate).report(self.diagnostics, self.source, place, &subject);
        if let Some(new) = renamed {
            report.help(format!("`{old}` is `{new}` in {}", self.dialect.version())).fix(place, new);
        }
        true
    }

    /// Those that agree with the call in the most arguments come first.
    fn list_overloads(&self, name: Name, candidates: &[Candidate], types: &[Type]) -> String {
        let parameters = |&candidate: &Candidate| self.slots(candidate).map(|slot| slot.ty).collect();
        let mut all: Vec<Vec<Type>> = candidates.iter().map(parameters).collect();
        sort_by_rank(&mut all, |parameters| {
            let agreeing = parameters.iter().zip(types).take_while(|(wanted, given)| wanted == given).count();
            (usize::from(parameters.len() != types.len()), types.len() - agreeing)
        });
        let mut text = if all.len() == 1 { "it is declared as" } else { "its overloads are" }.to_owned();
        for parameters in all.iter().take(MOST_OVERLOADS_SHOWN) {
            text += &format!("\n  {}", self.signature(name, parameters));
        }
        if all.len() > MOST_OVERLOADS_SHOWN {
            text += &format!("\n  and {} more", all.len() - MOST_OVERLOADS_SHOWN);
        }
        text
    }

    fn signature(&self, name: Name, types: &[Type]) -> String {
        let more = if types.len() > MOST_ARGUMENTS_SHOWN { ", ..." } else { "" };
        let describe = |&ty: &Type| self.module.types.describe(ty, &self.module.names);
        let shown: Vec<String> = types.iter().take(MOST_ARGUMENTS_SHOWN).map(describe).collect();
        format!("{}({}{more})", self.name(name), shown.join(", "))
    }
}

/// What a texture lookup of one language generation is called in the other.
fn renamed_lookup(builtin: Builtin, types: &[Type], dialect: Dialect) -> Option<&'static str> {
    types.first()?.as_texture()?;
    let generic = |it: Builtin| {
        let rest = it.spelling().strip_prefix("texture")?.trim_end_matches("EXT");
        Some(["2D", "Cube"].iter().find_map(|dim| rest.strip_prefix(dim)).unwrap_or(rest))
    };
    let fits = |other: &Builtin| {
        let takes_call = |id: OverloadId| id.get().parameters() == types && id.get().gate.get().core.has(dialect);
        *other != builtin
            && generic(*other).is_some()
            && generic(*other) == generic(builtin)
            && other.overloads().any(takes_call)
    };
    Builtin::ALL.iter().copied().find(fits).map(Builtin::spelling)
}
