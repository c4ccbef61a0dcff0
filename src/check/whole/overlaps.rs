//! Variables of one shader that claim the same locations, or the same bytes of a counter buffer.

use crate::check::Checker;
use crate::check::declare::Port;
use crate::claims::{Claim, overlaps};
use crate::diagnostic::Code;
use crate::ir::{Qualifiers, Storage, VariableId};
use crate::lang::{Feature, Interpolation, Numeric, Sampling, Type};
use crate::source::Span;

const COMPONENTS: u32 = 4;
/// More than any driver has.
const MOST_SPLIT_LOCATIONS: u32 = 64;

/// What things that share a location must agree on: whether they are floats, their width, and their interpolation.
type Class = (bool, u32, Interpolation, Option<Sampling>, bool);

/// Inputs or outputs with locations.
#[derive(Default)]
pub struct Located {
    components: Vec<Claim<Span>>,
    locations: Vec<Claim<(Span, Class)>>,
}

impl Checker<'_> {
    pub(super) fn check_overlaps(&mut self) {
        let (mut varyings, mut counters) = (Located::default(), Vec::new());
        for &id in &self.module.globals {
            let variable = &self.module[id];
            let layout = variable.qualifiers.layout;
            let port = self.port(variable.storage());
            if port == Some(Port::Varying) || self.is_vulkan() && port == Some(Port::Attribute) {
                self.claim_varying(id, &mut varyings);
            } else if let (Some(binding), Some(offset)) = (layout.binding, layout.offset) {
                let bytes = self.module.types.element_count(variable.ty).saturating_mul(4);
                counters.push(Claim::new(binding, offset, bytes, variable.span));
            }
        }
        self.report_located(varyings);
        self.report_overlaps(counters, "offset");
    }

    fn claim_varying(&self, id: VariableId, located: &mut Located) {
        let (variable, ty) = (&self.module[id], self.module.type_per_vertex(id));
        let (space, start) = (u32::from(variable.storage() == Storage::Input), variable.qualifiers.layout.location);
        if !self.module.types.is_block(ty) || ty.is_array() {
            return self.claim_locations(located, space, start, (ty, &variable.qualifiers), variable.span);
        }
        for (member, start) in self.module.member_locations(ty, start) {
            self.claim_locations(located, space, start, (member.ty, &member.qualifiers), member.span);
        }
    }

    pub(super) fn claim_locations(
        &self,
        located: &mut Located,
        space: u32,
        start: Option<u32>,
        (ty, qualifiers): (Type, &Qualifiers),
        span: Span,
    ) {
        let Some(start) = start else { return };
        let count = self.module.types.locations(ty);
        if !self.has_used(Feature::EnhancedLayout) {
            return located.components.push(Claim::new(space, start, count, span));
        }
        let vector = self.module.types.innermost(ty).as_numeric().filter(|shape| !shape.is_matrix());
        let (first, width) = (u32::from(qualifiers.layout.component.unwrap_or(0)), vector.map_or(COMPONENTS, width));
        if width > COMPONENTS && count <= MOST_SPLIT_LOCATIONS {
            // A `dvec3` leaves half of its second location free.
            for (element, component) in
                (0..count).step_by(2).flat_map(|element| (0..width).map(move |it| (element, it)))
            {
                let location = start.saturating_add(element + component / COMPONENTS);
                located.components.push(Claim::new(space * COMPONENTS + component % COMPONENTS, location, 1u32, span));
            }
        } else {
            let taken = first..COMPONENTS.min(first + width);
            located.components.extend(taken.map(|it| Claim::new(space * COMPONENTS + it, start, count, span)));
        }
        if let Some(Numeric { scalar, .. }) = vector {
            let interpolation = qualifiers.interpolation.unwrap_or(Interpolation::Smooth);
            let class = (scalar.is_float(), scalar.bytes(), interpolation, qualifiers.sampling, qualifiers.is_patch());
            located.locations.push(Claim::new(space, start, count, (span, class)));
        }
    }

    pub(super) fn report_located(&mut self, Located { components, mut locations }: Located) {
        self.report_overlaps(components, "location");
        if !self.has_used(Feature::EnhancedLayout) {
            return;
        }
        for [one, other] in overlaps(&mut locations).into_iter().filter(|[one, other]| one.owner.1 != other.owner.1) {
            let message = "what shares a location must have the same kind of number and the same interpolation";
            self.report_for_link(Code::ConflictingLayout, other.owner.0, message).label(one.owner.0, "unlike this");
        }
    }

    /// `unit` is what the ranges count.
    pub(in crate::check) fn report_overlaps(&mut self, mut claims: Vec<Claim<Span>>, unit: &str) {
        let mut reported = hashbrown::HashSet::new();
        for [one, other] in overlaps(&mut claims) {
            let (earlier, later) = if one.owner.start < other.owner.start { (one, other) } else { (other, one) };
            if reported.insert(later.owner.start) {
                let message = format!("the {unit} {} is already taken", other.range.start);
                self.report_for_link(Code::ConflictingLayout, later.owner, message).label(earlier.owner, "by this");
            }
        }
    }
}

/// The components of a location that a scalar or vector takes.
pub fn width(vector: Numeric) -> u32 {
    u32::from(vector.rows) * vector.scalar.bytes().div_ceil(4)
}
