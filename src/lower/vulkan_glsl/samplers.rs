//! Textures and samplers that are bound apart, and subpass inputs.

use super::namesakes::{declared_names, new_name};
use super::with_element;
use crate::diagnostic::Code;
use crate::ir::{Contents, Expr, ExprId, ExprKind, Field, Module, Qualifiers, Storage, Usage, Variable, VariableId};
use crate::lang::{Builtin, BuiltinVariable, Dim, Name, Scalar, Stage, Texture, TextureClass, Type, TypeKind};
use crate::lower::context::Lowering;
use crate::lower::reach::{mentioned_variables, written_exprs};
use crate::lower::shape::calls::specialize_calls;
use crate::source::Span;
use hashbrown::{HashMap, HashSet};

/// The uniforms of a program for OpenGL, where stages share all that has one name.
#[derive(Clone, Debug, Default)]
pub struct SamplerNames {
    taken: HashSet<String>,
    /// By the texture's name, what the name has of the sampler, and the type.
    pairs: HashMap<(String, String, Type), String>,
}

impl SamplerNames {
    pub fn of<'a>(modules: impl Iterator<Item = &'a Module>) -> SamplerNames {
        let mut names = SamplerNames::default();
        for module in modules.filter(|module| module.is_for_vulkan()) {
            names.taken.extend(public_names(module, |variable| variable.storage() == Storage::Uniform));
        }
        names
    }

    /// A pair keeps its name from stage to stage. Another that would have that name gets the suffix of its stage.
    fn choose(&mut self, texture: &str, suffix: &str, ty: Type, stage: Stage) -> String {
        let pair = self.pairs.entry((texture.to_owned(), suffix.to_owned(), ty)).or_insert_with(|| {
            let plain = [texture, suffix].concat();
            if self.taken.insert(plain.clone()) { plain } else { new_name(&plain, stage, &mut self.taken) }
        });
        pair.clone()
    }
}

/// Declares a sampler of OpenGL's kind for each pair that the shader uses: `t` with `s` is `t_s`. A texture that is read
/// without a sampler, and a subpass input, become such a sampler under their own names.
pub fn combine(cx: &mut Lowering) {
    let module = &*cx.module;
    let Some(first) = module.variables.all().iter().find(|variable| is_apart(module, variable.ty)) else { return };
    let holds_handle = |field: &Field| module.types.contents(field.ty).intersects(Contents::OPAQUE);
    if module.types.fields.all().iter().any(holds_handle) {
        let message = "a shader with handles in structures cannot have its textures and samplers combined";
        cx.report(Code::TargetLacksFeature, first.span, message);
        return;
    }
    let types = module.variables.all().iter().map(|variable| variable.ty);
    cx.record.bound_samplers =
        types.filter(|&ty| !ty.is_array() && is_apart(module, ty)).collect::<HashSet<_>>().into_iter().collect();
    specialize_calls(cx);
    let module = &*cx.module;
    let takes_apart = |expr: &Expr| match expr.kind {
        ExprKind::Builtin { arguments, .. } => module[arguments].first().is_some_and(|&handle| {
            let handle = &module[handle];
            is_apart(module, handle.ty)
                || matches!(handle.kind, ExprKind::Construct(_)) && handle.ty.as_texture().is_some()
        }),
        _ => false,
    };
    let mut combined = Combined {
        samplers: HashMap::new(),
        names: public_names(module, |variable| !is_private(variable)),
        of_program: cx.neighbours.sampler_names.clone(),
    };
    for call in written_exprs(module, takes_apart) {
        if combined.redirect(cx.module, call).is_none() {
            let message = "OpenGL has no sampler for this texture and sampler together";
            let help = "the sampler's index must be a constant, and nothing else in the interface may have the name `texture_sampler`";
            cx.report(Code::TargetLacksFeature, cx.module[call].span, message).help(help);
            return;
        }
    }
    cx.record.sampler_names = Some(combined.of_program);
    let is_mentioned = mentioned_variables(cx.module);
    let module = &mut *cx.module;
    rename_private_namesakes(module, combined.samplers.into_values());
    let globals = module.globals.iter().copied();
    module.globals = globals.filter(|&id| is_mentioned[id.index()] || !is_apart(module, module[id].ty)).collect();
}

fn is_private(variable: &Variable) -> bool {
    matches!(variable.storage(), Storage::Local | Storage::Global | Storage::Shared)
        || variable.storage().is_parameter()
}

/// The names at global scope that the API or another stage may know, so that they cannot change.
fn public_names(module: &Module, is_wanted: fn(&Variable) -> bool) -> HashSet<String> {
    let mut names: Vec<Name> = module.types.structs().map(|(_, structure)| structure.name).collect();
    for variable in module.globals.iter().map(|&id| &module[id]).filter(|global| is_wanted(global)) {
        if variable.name == Name::EMPTY {
            names.extend(module[module.types.fields_of(variable.ty)].iter().map(|member| member.name));
        } else if !is_apart(module, variable.ty) {
            names.push(variable.name);
        }
    }
    names.into_iter().map(|name| module.name(name).to_owned()).collect()
}

/// Gives another name to each function or variable of the shader's own that would clash with a sampler, or hide it.
fn rename_private_namesakes(module: &mut Module, samplers: impl Iterator<Item = VariableId>) {
    let mut taken: HashSet<String> = declared_names(module).map(str::to_owned).collect();
    let mut samplers: Vec<VariableId> = samplers.collect();
    samplers.sort_unstable_by_key(|id| id.index());
    let mut renames = HashMap::new();
    for sampler in samplers {
        let old = module.name(module[sampler].name).to_owned();
        let new = module.names.add(&new_name(&old, module.stage, &mut taken));
        renames.insert(old, new);
    }
    for id in module.variables.ids() {
        if let Some(&new) = renames.get(module.name(module[id].name)).filter(|_| is_private(&module[id])) {
            module[id].name = new;
        }
    }
    for id in module.functions.ids() {
        if let Some(&new) = renames.get(module.name(module[id].name)) {
            module[id].name = new;
        }
    }
}

fn is_apart(module: &Module, ty: Type) -> bool {
    match module.types.innermost(ty).kind() {
        TypeKind::Sampler => true,
        TypeKind::Texture(texture) => {
            texture.class == TextureClass::Separate || matches!(texture.dim, Dim::Subpass | Dim::SubpassMultisample)
        }
        _ => false,
    }
}

struct Combined {
    /// By their textures, what the name has of the sampler, and their types.
    samplers: HashMap<(VariableId, String, Type), VariableId>,
    names: HashSet<String>,
    of_program: SamplerNames,
}

impl Combined {
    fn redirect(&mut self, module: &mut Module, call: ExprId) -> Option<()> {
        let ExprKind::Builtin { overload, arguments } = module[call].kind else { return None };
        let (mut builtin, mut arguments) = (overload.get().builtin, module[arguments].to_vec());
        let handle = module[arguments[0]];
        let own = handle.ty.as_texture()?;
        let dim = match own.dim {
            Dim::Subpass => Dim::D2,
            Dim::SubpassMultisample => Dim::Multisample,
            other => other,
        };
        let ty = Type::texture(Texture { class: TextureClass::Sampler, dim, ..own });
        let (texture, suffix) = match handle.kind {
            ExprKind::Construct(parts) => (module[parts][0], suffix(module, module[parts][1])?),
            _ => (arguments[0], String::new()),
        };
        let uniform = self.uniform(module, module.root_variable(texture)?, suffix, ty)?;
        arguments[0] = same_element(module, texture, uniform);
        if builtin == Builtin::SubpassLoad {
            builtin = Builtin::TexelFetch;
            arguments.insert(1, own_pixel(module));
            if dim == Dim::D2 {
                arguments.push(module.int(0));
            }
        }
        let types: Vec<_> = arguments.iter().map(|&argument| module[argument].ty).collect();
        let overload = if ty == handle.ty { overload } else { builtin.overload(&types)? };
        module[call].kind = ExprKind::Builtin { overload, arguments: module.arguments.add_list(arguments) };
        Some(())
    }

    fn uniform(&mut self, module: &mut Module, texture: VariableId, suffix: String, ty: Type) -> Option<VariableId> {
        let key = (texture, suffix, ty);
        if let Some(&known) = self.samplers.get(&key) {
            return Some(known);
        }
        let (model, (_, suffix, _)) = (module[texture], &key);
        let plain = [module.name(model.name), suffix].concat();
        let spelling = self.of_program.choose(module.name(model.name), suffix, ty, module.stage);
        if !self.names.insert(plain.clone()) || spelling != plain && !self.names.insert(spelling.clone()) {
            return None;
        }
        let name = module.names.add(&spelling);
        let qualifiers = Qualifiers::plain(Storage::Uniform, model.qualifiers.precision);
        let variable = Variable::new(name, with_element(module, model.ty, ty), qualifiers, model.span);
        let id = module.add_global(Variable { usage: Usage::USED, ..variable });
        self.samplers.insert(key, id);
        Some(id)
    }
}

/// `_s` for `s`, and `_s_2` for `s[2]`.
fn suffix(module: &Module, sampler: ExprId) -> Option<String> {
    match module[sampler].kind {
        ExprKind::Variable(id) => Some(format!("_{}", module.name(module[id].name).trim_start_matches('_'))),
        ExprKind::Index { base, index } => Some(format!("{}_{}", suffix(module, base)?, module.integer_value(index)?)),
        _ => None,
    }
}

/// `uniform`, at the indices that `place` has.
fn same_element(module: &mut Module, place: ExprId, uniform: VariableId) -> ExprId {
    let ExprKind::Index { base, index } = module[place].kind else { return module.mention(uniform) };
    let array = same_element(module, base, uniform);
    module.index(array, index, Span::NONE)
}

fn own_pixel(module: &mut Module) -> ExprId {
    let position = module.need_builtin(BuiltinVariable::FragCoord, Type::VEC4, Storage::Input);
    let position = module.mention(position);
    module.make(Type::vector(Scalar::Int, 2), &[position])
}
