//! The capabilities of 8-bit and 16-bit numbers. Many devices can store them, and not compute with them.

use super::capabilities;
use super::emitter::Emitter;
use crate::ir::{Contents, Expr, ExprKind, Module, Storage, VariableId};
use crate::lang::{Scalar, Type};
use spirv::{Capability, StorageClass};

impl Emitter<'_> {
    /// For a global that has been declared in `class`.
    #[inline]
    pub fn require_narrow_storage(&mut self, id: VariableId, class: StorageClass) {
        if self.module.types.is_narrow(self.module[id].ty) {
            self.require_storage_of(id, class);
        }
    }

    #[cold]
    fn require_storage_of(&mut self, id: VariableId, class: StorageClass) {
        let is_buffer = self.module[id].storage() == Storage::Buffer;
        for scalar in narrow_scalars(self.module.types.contents(self.module[id].ty)) {
            let capability = match (class, scalar.bytes()) {
                (StorageClass::Uniform | StorageClass::StorageBuffer, 2) if is_buffer => {
                    Some(Capability::StorageBuffer16BitAccess)
                }
                (StorageClass::Uniform, 2) => Some(Capability::UniformAndStorageBuffer16BitAccess),
                (StorageClass::PushConstant, 2) => Some(Capability::StoragePushConstant16),
                (StorageClass::Input | StorageClass::Output, 2) => Some(Capability::StorageInputOutput16),
                (StorageClass::StorageBuffer, _) => Some(Capability::StorageBuffer8BitAccess),
                (StorageClass::Uniform, _) => Some(Capability::UniformAndStorageBuffer8BitAccess),
                (StorageClass::PushConstant, _) => Some(Capability::StoragePushConstant8),
                _ => capabilities::of_scalar(scalar),
            };
            capability.into_iter().for_each(|capability| self.out.require(capability));
        }
    }

    /// For each narrow scalar that the module declares, and does more with than to load, store and convert it.
    pub fn require_narrow_arithmetic(&mut self) {
        if self.tables.narrow_arithmetic.is_empty() {
            return;
        }
        let module = self.module;
        let locals = module.variables.all().iter().filter(|variable| !variable.storage().is_interface());
        let mut computed = Contents::empty();
        let mut note = |ty: Type| {
            if module.types.is_narrow(ty) {
                computed |= module.types.contents(ty);
            }
        };
        locals.for_each(|local| note(local.ty));
        for expr in module.exprs.all().iter().filter(|expr| !is_only_moved(module, expr)) {
            module.operands(expr.kind).for_each(|operand| note(module[operand].ty));
            note(expr.ty);
        }
        let is_stored = |scalar: Scalar| storage_capabilities(scalar).iter().any(|&it| self.out.has(it));
        // Without a capability of storage, even a conversion needs that of arithmetic.
        let unstored: Vec<_> = narrow_scalars(Contents::NARROW).filter(|&scalar| !is_stored(scalar)).collect();
        for capability in narrow_scalars(computed).chain(unstored).filter_map(capabilities::of_scalar) {
            if self.tables.narrow_arithmetic.contains(&capability) {
                self.out.require(capability);
            }
        }
    }
}

fn storage_capabilities(scalar: Scalar) -> &'static [Capability] {
    use Capability::*;
    match scalar.bytes() {
        1 => &[StorageBuffer8BitAccess, UniformAndStorageBuffer8BitAccess, StoragePushConstant8],
        _ => {
            &[StorageBuffer16BitAccess, UniformAndStorageBuffer16BitAccess, StoragePushConstant16, StorageInputOutput16]
        }
    }
}

/// Whether the capabilities of storage allow it, whatever its operands are.
fn is_only_moved(module: &Module, expr: &Expr) -> bool {
    let is_vector = |ty: Type| ty.as_numeric().is_some_and(|numeric| !numeric.is_matrix());
    match expr.kind {
        _ if expr.value.is_some() && module.types.is_narrow(expr.ty) => false,
        ExprKind::Error | ExprKind::Variable(_) | ExprKind::Field { .. } => true,
        ExprKind::Length(_) | ExprKind::Referent(_) => true,
        ExprKind::Index { index, .. } => module[index].ty.scalar().is_some_and(|scalar| scalar.bytes() >= 4),
        ExprKind::Swizzle { base, swizzle } => swizzle.components().len() == 1 && module.root_variable(base).is_some(),
        ExprKind::Assign { op, .. } => op.is_none() && is_vector(expr.ty),
        ExprKind::Construct(arguments) => match (&module[arguments], expr.ty.scalar()) {
            (&[only], Some(scalar)) => {
                let from = module[only].ty;
                is_vector(from)
                    && from.with_scalar(scalar) == expr.ty
                    && from.scalar().map(Scalar::kind) == Some(scalar.kind())
            }
            _ => false,
        },
        _ => false,
    }
}

/// One scalar for each narrow kind and width in a type.
fn narrow_scalars(contents: Contents) -> impl Iterator<Item = Scalar> {
    let kinds =
        [(Contents::FLOAT16, Scalar::Float16), (Contents::INT16, Scalar::Int16), (Contents::INT8, Scalar::Int8)];
    kinds.into_iter().filter(move |&(kind, _)| contents.contains(kind)).map(|(_, scalar)| scalar)
}
