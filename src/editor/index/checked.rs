//! What the checker took names to mean, where it read them.

use super::{SymbolId, Symbols, Target, Tokens};
use crate::ir::ExprKind;
use crate::source::Span;
use hashbrown::HashMap;

/// By token.
pub fn targets(tokens: Tokens, symbols: &Symbols) -> Vec<Option<Target>> {
    let module = tokens.module;
    let declared: HashMap<u32, SymbolId> = symbols.all.entries().map(|(id, symbol)| (symbol.token, id)).collect();
    let mut targets = vec![None; tokens.count() as usize];
    for expr in module.exprs.all().iter().filter(|expr| !expr.span.is_empty()) {
        let (place, declaration): (Span, Span) = match expr.kind {
            ExprKind::Variable(id) => (expr.span, module[id].span),
            ExprKind::Call { function, .. } => (expr.span, module[function].span),
            ExprKind::Field { base, index } => (expr.span.last_token(), module[module.field_of(base, index)].span),
            ExprKind::Builtin { overload, .. } => {
                targets[expr.span.start as usize] = Some(Target::Function(overload.get().builtin, Some(overload)));
                continue;
            }
            _ => continue,
        };
        let symbol = declared.get(&declaration.start).filter(|_| !declaration.is_empty());
        if let Some(&id) = symbol.filter(|&&id| tokens.identifier(place.start) == Some(symbols[id].name)) {
            targets[place.start as usize] = Some(Target::Symbol(id));
        }
    }
    targets
}
