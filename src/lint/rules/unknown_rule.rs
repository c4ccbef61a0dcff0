use crate::diagnostic::{Code, Rule, closest};
use crate::lint::{Findings, Subject, rule};

rule! {
    /// An `allow` comment names no rule and no warning, so it silences nothing.
    ///
    /// ```glsl bad
    /// // chamfer: allow(unused-varaible)
    /// void main() {}
    /// ```
    ///
    /// ```glsl good
    /// // chamfer: allow(unused-variable)
    /// void main() {}
    /// ```
    "unknown-rule", Always, check
}

fn check(subject: &Subject, findings: &mut Findings) {
    for &range in &subject.allowances.ids {
        let id = subject.source.map.text(range);
        let is_warning = Code::from_id(id).is_some_and(|code| code.id() == id && id.starts_with('W'));
        if is_warning || Rule::from_name(id).is_some() || findings.is_full() {
            continue;
        }
        let report = findings.report(range, format!("there is no rule or warning `{}`", id.escape_debug()));
        if let Some(likely) = closest(id, Rule::all().map(Rule::name)) {
            report.help(format!("did you mean `{likely}`?")).guess(range, likely);
        }
    }
}
