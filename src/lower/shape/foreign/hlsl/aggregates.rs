//! Arrays and structures have no constructors in HLSL, only initializers.

use crate::ir::{Bits, Expr, ExprId, ExprKind, Module, Node, QualifierFlags, StmtKind, Storage};
use crate::lang::Builtin;
use crate::lower::context::Lowering;
use crate::lower::shape::foreign::scan::has_any;
use crate::lower::shape::foreign::temporaries::Prelude;

const EXCHANGES: [Builtin; 3] = [Builtin::AtomicExchange, Builtin::ImageAtomicExchange, Builtin::ImageAtomicCompSwap];

/// Ensures: the constructor or the literal of an array or a structure is all zeros, a whole initializer, or a part of one
/// that is. An atomic exchange is an initializer too, since HLSL must put its result somewhere.
pub fn name_aggregates(cx: &mut Lowering) {
    let module = &mut *cx.module;
    let has_atomics = EXCHANGES.iter().any(|&exchange| module.notes.builtins.contains(exchange));
    if !has_atomics && !has_any(module, |expr| !expr.ty.is_numeric() && needs_name(module, expr)) {
        return;
    }
    spell_out_parts(module);
    let mut found = Vec::new();
    for root in module.reachable_stmts() {
        let mut initializers = Vec::new();
        module.walk(Node::Stmt(root), &mut |node| match node {
            Node::Stmt(id) => {
                if let StmtKind::Declare(local) = module[id].kind {
                    initializers.clear();
                    initializers.extend(module[local].initializer);
                }
                true
            }
            Node::Expr(id) => {
                let is_due = needs_name(module, &module[id]);
                found.extend(Some(id).filter(|id| is_due && !initializers.contains(id)));
                if let (true, ExprKind::Construct(parts)) = (is_due, module[id].kind) {
                    initializers.extend(module[parts].iter().filter(|&&part| needs_name(module, &module[part])));
                }
                module[id].value.is_none() || !is_due && !module[id].ty.is_numeric()
            }
        });
    }
    for id in found {
        let value = module.exprs.add(module[id]);
        let mut prelude = Prelude::default();
        let named =
            if module[id].value.is_some() { as_constant(module, value) } else { prelude.keep(module, value, "value") };
        cx.record.foreign.needs_hoisting |= module[id].value.is_none();
        prelude.replace(module, id, named);
    }
}

/// Nothing can be selected from braces, so a constant's part of that kind becomes a literal by itself.
fn spell_out_parts(module: &mut Module) {
    for id in module.exprs.ids() {
        if let ExprKind::Field { base, .. } | ExprKind::Index { base, .. } = module[id].kind
            && module[id].value.is_some()
            && !module[id].ty.is_numeric()
            && module.root_variable(base).is_none()
        {
            module[id].kind = ExprKind::Literal;
        }
    }
}

fn needs_name(module: &Module, expr: &Expr) -> bool {
    match expr.kind {
        ExprKind::Construct(_) => !expr.ty.is_numeric(),
        ExprKind::Literal if !expr.ty.is_numeric() => expr.value.is_some_and(|value| {
            module.constants.get(value, module.types.scalars(expr.ty)).iter().any(|&bits| bits != Bits(0))
        }),
        ExprKind::Builtin { overload, .. } => EXCHANGES.contains(&overload.get().builtin),
        _ => false,
    }
}

fn as_constant(module: &mut Module, value: ExprId) -> ExprId {
    module[value].kind = ExprKind::Literal;
    let mut constant = module.draft_variable("constant", module[value].ty, Storage::Global, None);
    constant.initializer = Some(value);
    constant.qualifiers.flags |= QualifierFlags::CONST;
    let constant = module.add_global(constant);
    module.mention(constant)
}
