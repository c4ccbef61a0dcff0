use crate::ir::{Block, ExprId, ExprKind, StmtId, StmtKind, Storage};
use crate::lang::Stage;
use crate::lint::analysis::Site;
use crate::lint::{Findings, Subject, rule};
use crate::source::Span;
use hashbrown::HashSet;

rule! {
    /// A varying is read but never written, or some pixels leave `main` with no colour or no depth.
    ///
    /// Either value is undefined: often zero on a desktop, and noise on a phone. Varyings are followed component by
    /// component, when both stages are checked together. Shaders that write no colour at all, and paths that hang on
    /// uniforms alone, are left alone. But once a shader writes `gl_FragDepth` anywhere, every path must.
    ///
    /// ```glsl bad
    /// in float coverage;
    /// out vec4 color;
    /// void main() {
    ///     if (coverage < 0.5) return;
    ///     color = vec4(1.0);
    /// }
    /// ```
    ///
    /// ```glsl good
    /// in float coverage;
    /// out vec4 color;
    /// void main() {
    ///     if (coverage < 0.5) discard;
    ///     color = vec4(1.0);
    /// }
    /// ```
    "unwritten-output", Always, check
}

fn check(subject: &Subject, findings: &mut Findings) {
    check_varyings(subject, findings);
    let keeps_framebuffer =
        || subject.module.globals.iter().any(|&it| subject.module[it].storage() == Storage::InputOutput);
    if !subject.analysis.color_writes.is_empty() && !keeps_framebuffer() {
        check_paths(subject, findings, Needed::Color, &subject.analysis.color_writes);
    }
    if !subject.analysis.depth_writes.is_empty() {
        check_paths(subject, findings, Needed::Depth, &subject.analysis.depth_writes);
    }
}

fn check_varyings(subject: &Subject, findings: &mut Findings) {
    let (Some(program), Some(fragment)) = (subject.linked(), subject.stage(Stage::Fragment)) else { return };
    let connections = program.connections().iter();
    for connection in connections.filter(|it| it.producer == subject.module.stage && it.consumer == Stage::Fragment) {
        let written = subject.analysis.variable(connection.output).written;
        let unwritten = fragment.analysis.variable(connection.input).read & !written;
        if unwritten != 0 {
            let part = subject.part_name(connection.output, unwritten);
            let input = fragment.shader.module()[connection.input].span;
            findings.report(subject.module[connection.output].span, format!("`{part}` is never written")).label_in(
                fragment.shader.source(),
                input.into(),
                "the fragment shader reads it".to_owned(),
            );
        }
    }
}

/// What every pixel needs.
#[derive(Clone, Copy, PartialEq)]
enum Needed {
    Color,
    Depth,
}

fn check_paths(subject: &Subject, findings: &mut Findings, needed: Needed, sites: &[Site]) {
    let module = subject.module;
    let Some(main) = module.main else { return };
    let mut writers: HashSet<_> = sites.iter().map(|site| site.function).collect();
    let mut writes: Vec<u32> = sites.iter().map(|site| subject.span(site.expr).start).collect();
    for (site, callee, _) in subject.calls() {
        if writers.contains(&callee) {
            writers.insert(site.function);
            writes.push(subject.span(site.expr).start);
        }
    }
    writes.sort_unstable();
    let mut paths = Paths { subject, findings, needed, writes };
    if let Path::Bare(Some(condition)) = paths.block(module[main].body.unwrap_or(Block::EMPTY), None) {
        paths.report(subject.span(condition), condition);
    }
}

/// How the pixels stand after some statements.
#[derive(Clone, Copy)]
enum Path {
    /// None goes on without what it needs, as far as can be told.
    Settled,
    /// They go on without it. With a condition, that has given it to the others.
    Bare(Option<ExprId>),
}

struct Paths<'a, 's, 'f> {
    subject: &'a Subject<'s>,
    findings: &'a mut Findings<'f>,
    needed: Needed,
    /// The first token of each write of it, and of each call that makes one, in order.
    writes: Vec<u32>,
}

impl Paths<'_, '_, '_> {
    /// `cause` is the varying condition that the block hangs on.
    fn block(&mut self, block: Block, cause: Option<ExprId>) -> Path {
        let mut split = None;
        for stmt in block.ids() {
            match self.statement(stmt, cause.or(split)) {
                Path::Settled => return Path::Settled,
                // Two conditions may cover all pixels between them.
                Path::Bare(Some(_)) if split.is_some() => return Path::Settled,
                Path::Bare(condition) => split = split.or(condition),
            }
        }
        Path::Bare(split)
    }

    fn statement(&mut self, stmt: StmtId, cause: Option<ExprId>) -> Path {
        let (module, analysis) = (self.subject.module, self.subject.analysis);
        match module[stmt].kind {
            StmtKind::Block(block) | StmtKind::Sequence(block) => self.block(block, cause),
            StmtKind::If { condition, accept, reject, .. } => match module.bool_value(condition) {
                Some(holds) => self.block(if holds { accept } else { reject }, cause),
                None => self.branches(stmt, condition, [accept, reject], cause),
            },
            StmtKind::Return(_) => {
                if let Some(condition) = cause {
                    self.report(module[stmt].span, condition);
                }
                Path::Settled
            }
            StmtKind::Discard | StmtKind::TerminateInvocation | StmtKind::Demote => Path::Settled,
            _ if self.has_write(module[stmt].span) => Path::Settled,
            StmtKind::Expr(expr) => match module[expr].kind {
                ExprKind::Call { function, .. } if analysis.function(function).discard.is_some() => Path::Settled,
                _ => Path::Bare(None),
            },
            _ => Path::Bare(None),
        }
    }

    fn branches(&mut self, stmt: StmtId, condition: ExprId, blocks: [Block; 2], cause: Option<ExprId>) -> Path {
        if self.has_write(self.subject.span(condition)) {
            return Path::Settled;
        }
        // A draw may mask its colours by the uniform that skips them. One that skips the depth expects the usual one.
        let counts = self.needed == Needed::Depth || self.subject.analysis.origins(condition).varying.source.is_some();
        let varying = counts.then_some(condition);
        let writes = self.has_write(self.subject.module[stmt].span);
        let (first, second) = (self.block(blocks[0], varying.or(cause)), self.block(blocks[1], varying.or(cause)));
        match (first, second) {
            // A chain of `else if` may cover all pixels too.
            (Path::Settled, Path::Settled) | (_, Path::Bare(Some(_))) => Path::Settled,
            (Path::Bare(Some(inner)), _) => Path::Bare(Some(inner)),
            _ if writes && varying.is_none() => Path::Settled,
            // So may a `discard` of the pixels that an earlier condition left out.
            (Path::Settled, _) | (_, Path::Settled) if cause.is_some() && !writes => Path::Settled,
            _ => Path::Bare(varying.filter(|_| writes)),
        }
    }

    fn has_write(&self, span: Span) -> bool {
        let first = self.writes.partition_point(|&token| token < span.start);
        self.writes.get(first).is_some_and(|&token| token < span.end)
    }

    fn report(&mut self, place: Span, condition: ExprId) {
        let condition = self.subject.span(condition);
        let (message, help) = match self.needed {
            Needed::Color => ("some pixels leave `main` without a colour", "write one for them too, or `discard` them"),
            Needed::Depth => ("some paths leave `main` without a depth", "first set it to `gl_FragCoord.z`"),
        };
        let report = self.findings.report(place, message).help(help);
        if place != condition {
            report.label(condition, "on this condition");
        }
    }
}
