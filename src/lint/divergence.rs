//! Calls that need their neighbouring pixels, in code that only some pixels run. Two rules report them.

use super::analysis::{Sinks, Site};
use super::findings::Findings;
use super::subject::Subject;
use crate::ir::ExprId;
use crate::lang::{Builtin, Stage};
use hashbrown::HashMap;

#[derive(Clone, Copy)]
struct Divergence<'a> {
    builtin: Builtin,
    call: ExprId,
    /// What runs under the condition: the call itself, or that of a function which makes it.
    site: &'a Site,
}

pub fn report(subject: &Subject, findings: &mut Findings, needs_neighbours: fn(Builtin) -> bool, help: &str) {
    if subject.module.stage != Stage::Fragment {
        return;
    }
    let mut sinks = Sinks::default();
    let mut first_in_function = HashMap::new();
    for call in subject.builtin_calls(needs_neighbours) {
        let divergence = Divergence { builtin: call.builtin, call: call.site.expr, site: call.site };
        first_in_function.entry(call.site.function).or_insert(divergence);
        sinks.add(call.site.function, call.site.control.varying, divergence);
    }
    if first_in_function.is_empty() {
        return;
    }
    for (site, callee, _) in subject.calls() {
        if let Some(&inner) = first_in_function.get(&callee) {
            first_in_function.entry(site.function).or_insert(inner);
            sinks.add(site.function, site.control.varying, Divergence { site, ..inner });
        }
    }
    for (Divergence { builtin, call, site }, _) in sinks.reached(subject.module, subject.analysis, |it| it.varying) {
        let message = format!("`{}` is undefined where neighbouring pixels take another path", builtin.spelling());
        let mut report = findings.report(subject.span(site.expr), message).help(help);
        if call != site.expr {
            report = report.label(subject.span(call), "the function calls it here");
        }
        if let Some(condition) = site.control.condition {
            report.label(subject.span(condition), "this differs from pixel to pixel");
        }
    }
}
