//! What passes between two stages: a scalar or a vector at each location.

use crate::ir::{Module, Qualifiers, Storage, VariableId};
use crate::lang::{BuiltinVariable, Interpolation, Numeric, Sampling, Stage, Type};
use crate::lower::Lowered;
use crate::target::{Foreign, Supply};

const COMPONENTS: u32 = 4;
const USUAL_PORTS: usize = 16;

/// One location, or one blend input of it.
#[derive(Clone, Copy)]
pub struct Port {
    pub location: u32,
    pub index: Option<u8>,
    pub shape: Numeric,
    pub interpolation: Option<Interpolation>,
    pub sampling: Option<Sampling>,
    pub is_patch: bool,
}

#[cfg(feature = "msl")]
impl Port {
    pub fn is_interpolated(&self) -> bool {
        self.interpolation != Some(Interpolation::Flat)
    }
}

/// A scalar or a vector in an input or an output.
pub struct Leaf<'a> {
    /// The position of each field, element or column on the way to it.
    pub path: &'a [u32],
    pub component: u8,
    /// Its port, if it were alone there.
    pub port: Port,
}

/// Calls `each` on the leaves of a variable that has a location.
pub fn for_each_leaf(module: &Module, id: VariableId, each: &mut dyn FnMut(&Leaf)) {
    let variable = &module[id];
    let Some(next) = variable.qualifiers.layout.location else { return };
    let is_dense = matches!(variable.builtin, Some(BuiltinVariable::ClipDistance | BuiltinVariable::CullDistance));
    let index = variable.qualifiers.layout.index.filter(|&index| index > 0);
    let mut walker =
        Walker { module, path: Vec::new(), next, is_dense, index, is_patch: variable.qualifiers.is_patch(), each };
    walker.visit(module.type_per_vertex(id), variable.qualifiers);
}

struct Walker<'a> {
    module: &'a Module,
    path: Vec<u32>,
    next: u32,
    /// Whether it is an array of scalars with four to a location.
    is_dense: bool,
    index: Option<u8>,
    is_patch: bool,
    each: &'a mut dyn FnMut(&Leaf),
}

impl Walker<'_> {
    fn visit(&mut self, ty: Type, qualifiers: Qualifiers) {
        let module = self.module;
        if let Some(shape) = ty.as_numeric().filter(|shape| !shape.is_matrix()) {
            return self.visit_leaf(shape, &qualifiers);
        }
        if let Some((part, length)) = module.types.indexed(ty) {
            return (0..length.fixed().unwrap_or(0)).for_each(|position| self.visit_part(position, part, qualifiers));
        }
        for (position, field) in (0..).zip(&module[module.types.fields_of(ty)]) {
            let mut own = field.qualifiers;
            self.next = own.layout.location.filter(|_| self.path.is_empty()).unwrap_or(self.next);
            (own.interpolation, own.sampling) =
                (own.interpolation.or(qualifiers.interpolation), own.sampling.or(qualifiers.sampling));
            self.visit_part(position, field.ty, own);
        }
    }

    fn visit_part(&mut self, position: u32, ty: Type, qualifiers: Qualifiers) {
        self.path.push(position);
        self.visit(ty, qualifiers);
        self.path.pop();
    }

    fn visit_leaf(&mut self, shape: Numeric, qualifiers: &Qualifiers) {
        let (mut location, mut component) = (self.next, qualifiers.layout.component.unwrap_or(0));
        match self.path[..] {
            [element] if self.is_dense => {
                (location, component) = (location + element / COMPONENTS, (element % COMPONENTS) as u8)
            }
            _ => self.next += 1,
        }
        let interpolation = if shape.scalar.is_float() { qualifiers.interpolation } else { Some(Interpolation::Flat) };
        let sampling = qualifiers.sampling.filter(|_| interpolation != Some(Interpolation::Flat));
        let port = Port {
            location,
            index: self.index,
            shape: Numeric { rows: component + shape.rows, ..shape },
            interpolation,
            sampling,
            is_patch: self.is_patch,
        };
        (self.each)(&Leaf { path: &self.path, component, port });
    }
}

/// Gives each stage its ports. Two neighbours get the same list, which interpolates as the later one says.
pub fn agree_on_ports(stages: &mut [Lowered], target: &Foreign) {
    agree_on_tessellation(stages);
    for boundary in 0..=stages.len() {
        let (earlier, later) = stages.split_at_mut(boundary);
        let mut sides = [(later.first_mut(), true), (earlier.last_mut(), false)];
        let mut ports = ports_of(&sides);
        if locate_builtin_varyings(&mut sides, target, ports.last().map_or(0, |last| last.location + 1)) {
            ports = ports_of(&sides);
        }
        for (stage, is_input) in sides {
            if let Some(record) = stage.map(|stage| &mut stage.record.foreign) {
                if is_input { &mut record.inputs } else { &mut record.outputs }.clone_from(&ports);
            }
        }
    }
}

/// GLSL says in the one stage what HLSL wants in the other, or in both.
fn agree_on_tessellation(stages: &mut [Lowered]) {
    let mut tessellating =
        stages.iter_mut().map(|stage| &mut stage.module).skip_while(|it| it.stage != Stage::TessControl);
    let (Some(control), Some(evaluation)) = (tessellating.next(), tessellating.next()) else { return };
    let (control, evaluation) = (&mut control.layout, &mut evaluation.layout);
    (control.input_primitive, control.spacing) = (evaluation.input_primitive, evaluation.spacing);
    (control.winding, control.point_mode) = (evaluation.winding, evaluation.point_mode);
    evaluation.patch_vertices = control.patch_vertices;
}

/// The stage after a boundary and the one before it, each with whether its inputs lie there.
type Sides<'a> = [(Option<&'a mut Lowered>, bool); 2];

pub fn is_on_side(storage: Storage, is_input: bool) -> bool {
    if is_input { storage == Storage::Input } else { storage.is_output() }
}

fn ports_of(sides: &Sides) -> Vec<Port> {
    let mut ports = Vec::with_capacity(USUAL_PORTS);
    for (stage, is_input) in sides {
        let Some(Lowered { module, .. }) = stage.as_deref() else { continue };
        for &id in module.globals.iter().filter(|&&id| is_on_side(module[id].storage(), *is_input)) {
            for_each_leaf(module, id, &mut |leaf| ports.push(leaf.port));
        }
    }
    ports.sort_by_key(|port| (port.location, port.index));
    ports.dedup_by(|next, first| {
        let is_same = (next.location, next.index) == (first.location, first.index);
        if is_same {
            first.shape.rows = first.shape.rows.max(next.shape.rows);
        }
        is_same
    });
    ports
}

/// Gives locations to the built-ins that a fragment shader can read only as varyings, and says whether there are any.
fn locate_builtin_varyings(sides: &mut Sides, target: &Foreign, first_free: u32) -> bool {
    let mut next = first_free;
    for builtin in [BuiltinVariable::ClipDistance, BuiltinVariable::CullDistance] {
        let is_read =
            |stage: &Lowered| stage.module.stage == Stage::Fragment && stage.module.builtin_variable(builtin).is_some();
        if !sides[0].0.as_deref().is_some_and(is_read) || (target.variable)(builtin, Stage::Fragment) != Supply::Varying
        {
            continue;
        }
        let location = next;
        for Lowered { module, .. } in sides.iter_mut().filter_map(|(stage, _)| stage.as_deref_mut()) {
            let Some(id) = module.builtin_variable(builtin) else { continue };
            module[id].qualifiers.layout.location = Some(location);
            next = next.max(location + module.types.element_count(module[id].ty).div_ceil(COMPONENTS));
        }
    }
    next > first_free
}
