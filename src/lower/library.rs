//! Code of our own in the place of a built-in function. It is written in GLSL, in `builtins/library/`.

use super::context::Lowering;
use super::reach::written_exprs;
use crate::ir::{ExprKind, FunctionId, Import, Module, StmtKind, Storage};
use crate::lang::{Builtin, Overload, OverloadId, Type};
use std::sync::OnceLock;

/// Each is a shader of its own, so that one which needs a function does not pay for checking all. The likelier come first.
const FILES: &[&str] = &[
    #[cfg(feature = "foreign")]
    include_str!("../../builtins/library/mod.glsl"),
    #[cfg(feature = "foreign")]
    include_str!("../../builtins/library/inverse.glsl"),
    #[cfg(any(feature = "hlsl", feature = "desktop-in"))]
    include_str!("../../builtins/library/mix.glsl"),
    #[cfg(feature = "msl")]
    include_str!("../../builtins/library/msl.glsl"),
    include_str!("../../builtins/library/drivers.glsl"),
    include_str!("../../builtins/library/packing.glsl"),
    #[cfg(feature = "foreign")]
    include_str!("../../builtins/library/geometry.glsl"),
    #[cfg(feature = "foreign")]
    include_str!("../../builtins/library/sampling.glsl"),
    #[cfg(feature = "foreign")]
    include_str!("../../builtins/library/parts.glsl"),
    #[cfg(feature = "hlsl")]
    include_str!("../../builtins/library/hyperbolic.glsl"),
    #[cfg(feature = "hlsl")]
    include_str!("../../builtins/library/bit_fields.glsl"),
    #[cfg(all(feature = "msl", feature = "desktop-in"))]
    include_str!("../../builtins/library/ballots.glsl"),
];

/// The modules of the library's files. Each is checked when a shader first needs it.
pub struct Library {
    check: fn(&str) -> Box<Module>,
    modules: [OnceLock<Box<Module>>; FILES.len()],
}

/// A function of the library: the position of its file, and its id in that module.
pub type Original = (usize, FunctionId);

impl Library {
    pub fn checked_by(check: fn(&str) -> Box<Module>) -> Library {
        Library { check, modules: Default::default() }
    }

    fn module(&self, file: usize) -> &Module {
        self.modules[file].get_or_init(|| (self.check)(FILES[file]))
    }

    /// What a pass may ask for is declared with `_` after its name, since ESSL lets nothing have a built-in's own.
    fn find(&self, name: &str, types: &[Type]) -> Option<Original> {
        let in_file = |file: usize| {
            let module = self.module(file);
            let found = module.functions.ids().find(|&id| {
                let parameters = module[module[id].parameters].iter().map(|parameter| &parameter.ty);
                parameters.eq(types) && module.name(module[id].name).trim_end_matches('_') == name
            });
            found.map(|function| (file, function))
        };
        let is_checked = |file: &usize| self.modules[*file].get().is_some();
        let may_declare = |file: &usize| FILES[*file].contains(&[name, "_("].concat());
        (0..FILES.len()).filter(is_checked).chain((0..FILES.len()).filter(may_declare)).find_map(in_file)
    }
}

/// Replaces the calls of the overloads that `is_replaced` picks. Where the library lacks one, it must have the overload
/// for scalars, which is then applied to each component. What the library's own code calls stays as it is.
pub fn replace_calls(cx: &mut Lowering, builtin: Builtin, is_replaced: impl Fn(&Overload) -> bool) {
    if !cx.module.notes.builtins.contains(builtin) {
        return;
    }
    // The library has only numbers of 32 bits.
    let is_plain = |overload: &Overload| overload.parameters().iter().all(|ty| ty.is_plain_numeric());
    let is_wanted = |overload: &Overload| overload.builtin == builtin && is_plain(overload) && is_replaced(overload);
    let calls = written_exprs(cx.module, |expr| match expr.kind {
        ExprKind::Builtin { overload, .. } => is_wanted(overload.get()),
        _ => false,
    });
    let mut replacer = Replacer { cx, known: Vec::new(), added: Vec::new() };
    for call in calls {
        if let ExprKind::Builtin { overload, arguments } = replacer.cx.module[call].kind {
            replacer.cx.module[call].kind = ExprKind::Call { function: replacer.stand_in(overload), arguments };
        }
    }
    let added = replacer.added;
    // Any function may call them, even an earlier stand-in.
    cx.module.call_order.splice(..0, added.iter().copied());
    cx.header.stand_ins.splice(..0, added);
}

/// The shader's copy of a function that the library must have. It comes before all that is in `call_order` so far.
#[cfg(feature = "foreign")]
pub fn import(cx: &mut Lowering, name: &str, parameters: &[Type]) -> FunctionId {
    let (file, original) = cx.library.find(name, parameters).expect("the library has what a target lacks");
    let (highest, imported) = (cx.highest_precision(), &mut cx.scratch.imported);
    let of_file = imported.iter().filter(|((from, _), _)| *from == file);
    let mut copies: Vec<_> = of_file.map(|&((_, original), copy)| (original, copy)).collect();
    let known = copies.len();
    let copy = Import::once(cx.library.module(file), cx.module, original, highest, &mut copies);
    let new = copies[known..].iter().map(|&(original, copy)| ((file, original), copy));
    cx.module.call_order.splice(imported.len()..imported.len(), new.clone().map(|(_, copy)| copy));
    imported.extend(new);
    copy
}

/// A call of such a function.
#[cfg(feature = "foreign")]
pub fn call(cx: &mut Lowering, name: &str, arguments: &[crate::ir::ExprId]) -> crate::ir::ExprId {
    let types: Vec<_> = arguments.iter().map(|&argument| cx.module[argument].ty).collect();
    let function = import(cx, name, &types);
    cx.module.call_function(function, arguments)
}

struct Replacer<'a, 'shader> {
    cx: &'a mut Lowering<'shader>,
    known: Vec<(OverloadId, FunctionId)>,
    /// Callees first.
    added: Vec<FunctionId>,
}

impl Replacer<'_, '_> {
    fn stand_in(&mut self, id: OverloadId) -> FunctionId {
        if let Some(&(_, function)) = self.known.iter().find(|&&(overload, _)| overload == id) {
            return function;
        }
        match self.cx.library.find(id.get().builtin.spelling(), id.get().parameters()) {
            Some((file, original)) => {
                let highest = self.cx.highest_precision();
                self.added.extend(Import::run(self.cx.library.module(file), self.cx.module, original, highest));
            }
            None => self.apply_to_components(id.get()),
        }
        let function = self.added[self.added.len() - 1];
        self.known.push((id, function));
        function
    }

    fn apply_to_components(&mut self, overload: &Overload) {
        let component_of = |ty: &Type| ty.scalar().map_or(*ty, |scalar| Type::vector(scalar, 1));
        let scalars: Vec<_> = overload.parameters().iter().map(component_of).collect();
        let for_scalars = overload.builtin.overload(&scalars).filter(|_| scalars != overload.parameters());
        let for_scalars = self.stand_in(for_scalars.expect("the library has the overload for scalars"));
        let precision = Some(self.cx.highest_precision());
        let module = &mut *self.cx.module;
        let parameter = |&ty: &Type| module.draft_variable("value", ty, Storage::ParameterIn, precision);
        let parameters: Vec<_> = overload.parameters().iter().map(parameter).collect();
        let function = module.add_function(overload.builtin.spelling(), (overload.result, precision), parameters);
        let mut components = Vec::new();
        for component in 0..module.types.scalars(overload.result) as u8 {
            let mut arguments = Vec::new();
            for parameter in module[function].parameters.ids() {
                let whole = module.mention(parameter);
                let is_scalar = module.types.scalars(module[whole].ty) == 1;
                arguments.push(if is_scalar { whole } else { module.components(whole, &[component]) });
            }
            components.push(module.call_function(for_scalars, &arguments));
        }
        let value = module.make(overload.result, &components);
        self.cx.module[function].body = Some(self.cx.stmts(|cx| cx.emit_kind(StmtKind::Return(Some(value)))));
        self.added.push(function);
    }
}
