//! A report as JSON. `docs/command-line.md` describes the fields.

use crate::disk::Disk;
use chamfer::Severity;
use chamfer::project::{Place, Report};
use serde_json::{Value, json};

pub fn report(report: &Report, disk: &Disk) -> Value {
    let at = |place: &Place, mut fields: Value| {
        fields["file"] = disk.name_of(place.file.path()).into();
        let Place { line, column, end_line, end_column, .. } = *place;
        for (key, number) in [("line", line), ("column", column), ("end_line", end_line), ("end_column", end_column)] {
            fields[key] = number.into();
        }
        fields
    };
    let diagnostics = report.findings.iter().map(|finding| {
        let labels = finding.labels.iter().map(|(place, message)| at(place, json!({ "message": message })));
        let fix = finding
            .fix
            .as_ref()
            .map(|it| at(&it.place, json!({ "replacement": it.replacement, "certain": it.is_certain })));
        let fields = json!({
            "severity": finding.severity.spelling(),
            "code": finding.code.id(),
            "message": finding.message,
            "help": finding.help,
            "labels": Value::from_iter(labels),
            "fix": fix,
            "included_from": Value::from_iter(finding.included_from.iter().map(|place| at(place, json!({})))),
            "variants": finding.variants,
        });
        at(&finding.place, fields)
    });
    let problems = report.problems.iter().map(|problem| {
        let fields = json!({ "file": disk.name_of(&problem.path), "message": problem.message, "help": problem.help });
        problem.place.iter().fold(fields, |fields, place| at(place, fields))
    });
    json!({
        "diagnostics": Value::from_iter(diagnostics),
        "problems": Value::from_iter(problems),
        "summary": {
            "shaders": report.shaders,
            "programs": report.programs,
            "chunks": report.chunks,
            "errors": report.count(Severity::Error),
            "warnings": report.count(Severity::Warning),
            "skipped_interpolated": report.skipped.interpolated,
            "skipped_statements": report.skipped.statements,
            "skipped_glslify": report.skipped.glslify,
        },
    })
}
