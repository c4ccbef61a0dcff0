//! Lookups, which are methods of a texture, and the loads and stores of atomics.

use super::{Msl, Writer};
use crate::emit::text::{ASSIGNMENT, POSTFIX};
use crate::ir::ExprId;
use crate::lang::{Dim, Scalar, Type};
use crate::lower::shape::foreign::{Operation, Parts, Use};

impl Writer<'_, Msl<'_>> {
    #[inline(never)]
    pub(super) fn intrinsic(&mut self, operation: Operation, ty: Type, parts: Parts) {
        match operation {
            Operation::Sample | Operation::Gather => self.filtered(operation, parts),
            Operation::Fetch | Operation::Store => self.unfiltered(parts),
            Operation::Size => {
                let axes = self.module.types.scalars(ty) as usize;
                self.query(ty, &[".get_width(", ".get_height(", ".get_depth("][..axes], parts);
            }
            Operation::Layers => self.query(ty, &[".get_array_size("], parts),
            Operation::Levels => self.query(ty, &[".get_num_mip_levels("], parts),
            Operation::Samples => self.query(ty, &[".get_num_samples("], parts),
            Operation::AtomicLoad | Operation::AtomicStore => {
                self.text.push(if parts.value.is_some() {
                    "atomic_store_explicit(&"
                } else {
                    "atomic_load_explicit(&"
                });
                self.expr(parts.subject, POSTFIX);
                self.further(parts.value);
                self.text.push(", memory_order_relaxed)");
            }
            Operation::Detail => unreachable!("the shader computes it"),
        }
    }

    /// An argument other than the first.
    fn further(&mut self, argument: Option<ExprId>) {
        if let Some(argument) = argument {
            self.text.push(", ");
            self.expr(argument, ASSIGNMENT);
        }
    }

    fn filtered(&mut self, operation: Operation, parts: Parts) {
        let dim = self.module[parts.subject].ty.as_texture().map(|texture| texture.dim);
        self.expr(parts.subject, POSTFIX);
        self.text.push(if operation == Operation::Sample { ".sample" } else { ".gather" });
        self.text.push(if parts.reference.is_some() { "_compare(" } else { "(" });
        self.sampler_in(&parts);
        [parts.coordinate, parts.layer, parts.reference].into_iter().for_each(|argument| self.further(argument));
        let gradient = match dim {
            Some(Dim::D3) => ", gradient3d(",
            Some(Dim::Cube) => ", gradientcube(",
            _ => ", gradient2d(",
        };
        for (opening, first) in [(", bias(", parts.bias), (", level(", parts.level), (gradient, parts.slope_x)] {
            if let Some(first) = first {
                self.text.push(opening);
                self.expr(first, ASSIGNMENT);
                self.further(parts.slope_y);
                self.text.push(")");
            }
        }
        self.further(parts.offset);
        if let Some(component @ 1..=3) = parts.component.and_then(|it| self.module.integer_value(it)) {
            self.text.push_if(parts.offset.is_none() && dim != Some(Dim::Cube), ", int2(0)");
            self.text.push(", component::");
            self.text.push_first(1, [b"xyzw"[component as usize]]);
        }
        self.text.push(")");
    }

    fn unfiltered(&mut self, parts: Parts) {
        self.expr(parts.subject, POSTFIX);
        self.text.push(if parts.value.is_some() { ".write(" } else { ".read(" });
        if let Some(value) = parts.value {
            self.expr(value, ASSIGNMENT);
            self.text.push(", ");
        }
        let indices = [parts.coordinate, parts.layer, self.later_level(parts), parts.sample];
        self.list(indices.into_iter().flatten(), Self::unsigned);
        self.text.push(")");
        // Without this an invocation need not see its own store.
        let image = self.module.root_variable(parts.subject).filter(|_| parts.value.is_some());
        if image.is_some_and(|image| self.language.record.uses.of(image).contains(Use::LOADED)) {
            self.text.push(", ");
            self.expr(parts.subject, POSTFIX);
            self.text.push(".fence()");
        }
    }

    /// The first level goes without saying.
    fn later_level(&self, parts: Parts) -> Option<ExprId> {
        parts.level.filter(|&level| self.module.integer_value(level) != Some(0))
    }

    fn unsigned(&mut self, value: ExprId) {
        self.type_name(self.module[value].ty.with_scalar(Scalar::Uint));
        self.enclose(true, |writer| writer.expr(value, ASSIGNMENT));
    }

    /// Each method gives one component of the result, as a `uint`.
    fn query(&mut self, ty: Type, methods: &[&str], parts: Parts) {
        if ty != Type::UINT {
            self.type_name(ty);
        }
        self.enclose(ty != Type::UINT, |writer| {
            writer.list(methods, |writer, method| {
                writer.expr(parts.subject, POSTFIX);
                writer.text.push(method);
                writer.later_level(parts).into_iter().for_each(|level| writer.unsigned(level));
                writer.text.push(")");
            })
        });
    }
}
