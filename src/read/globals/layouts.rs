//! Finds the packing under which GLSL puts a block's members where the module has them.
//!
//! A block's own members can be given offsets. Inside a structure only padding can move a member.

use crate::lang::Numeric;
use crate::read::binary::notes::Subject;
use crate::read::binary::shapes::Shape;
use crate::read::binary::words::Id;
use crate::read::{Reader, Result};
use spirv::Decoration;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Packing {
    Std140,
    Std430,
    Scalar,
}

/// A member's position and type.
pub type Member = (usize, Id);

/// A structure under a packing.
pub type Question = (Id, Packing);

#[derive(Clone, Copy)]
pub struct Extent {
    size: u64,
    alignment: u64,
}

/// The bytes to put before each member of a structure, and after the last. Most need none, and then it is empty.
#[derive(Clone, Default)]
pub struct Padding(Vec<u32>);

impl Padding {
    pub fn is_none(&self) -> bool {
        self.0.iter().all(|&gap| gap == 0)
    }

    pub fn before(&self, position: usize) -> u32 {
        self.0.get(position).copied().unwrap_or(0)
    }
}

impl Packing {
    pub const ALL: [Packing; 3] = [Packing::Std140, Packing::Std430, Packing::Scalar];

    pub fn spelling(self) -> &'static str {
        ["std140", "std430", "scalar"][self as usize]
    }

    fn vector(self, bytes: u32, components: u8) -> Extent {
        let (bytes, components) = (u64::from(bytes), u64::from(components));
        Extent {
            size: bytes * components,
            alignment: if self == Packing::Scalar { bytes } else { bytes * components.next_power_of_two() },
        }
    }

    /// What an element of an array takes, or a structure with its final padding.
    fn padded(self, Extent { size, alignment }: Extent) -> Extent {
        let alignment = if self == Packing::Std140 { alignment.max(16) } else { alignment };
        Extent { size: size.next_multiple_of(alignment), alignment }
    }
}

impl Reader<'_> {
    /// The first packing that can put these members of a block in their places, and the offsets that it must be given.
    pub(super) fn find_packing(
        &mut self,
        block: Id,
        members: &[Member],
        usual: Packing,
    ) -> Result<Option<(Packing, Vec<Option<u32>>)>> {
        for packing in [usual].into_iter().chain(Packing::ALL.into_iter().filter(|&other| other != usual)) {
            if let Some(offsets) = self.offsets_under(block, members, packing)? {
                return Ok(Some((packing, offsets)));
            }
        }
        Ok(None)
    }

    fn offsets_under(&mut self, block: Id, members: &[Member], packing: Packing) -> Result<Option<Vec<Option<u32>>>> {
        let (mut spans, mut offsets): (Vec<[u64; 2]>, _) =
            (Vec::with_capacity(members.len()), Vec::with_capacity(members.len()));
        for &(position, member) in members {
            let subject = Subject::member(block, position);
            let Some(extent) = self.extent(member, subject, packing)? else { return Ok(None) };
            let natural = spans.last().map_or(0, |[_, end]| end.next_multiple_of(extent.alignment));
            let offset = self.module.decoration(subject, Decoration::Offset).map_or(natural, u64::from);
            if !offset.is_multiple_of(extent.alignment) {
                return Ok(None);
            }
            offsets.push((offset != natural).then_some(offset as u32));
            spans.push([offset, offset + extent.size]);
        }
        spans.sort_unstable();
        Ok(spans.as_flattened().is_sorted().then_some(offsets))
    }

    /// `None` if the packing gives `ty` other strides than it has. `member` is the one that has it.
    fn extent(&mut self, ty: Id, member: Subject, packing: Packing) -> Result<Option<Extent>> {
        Ok(match self.shape(ty)? {
            Shape::Numeric(matrix) if matrix.is_matrix() => self.matrix_extent(matrix, member, packing),
            Shape::Numeric(vector) => Some(packing.vector(vector.scalar.bytes(), vector.rows)),
            Shape::Array { element, length } => {
                let Some(element) = self.nested(|this| this.extent(element, member, packing))? else { return Ok(None) };
                let Extent { size: stride, alignment } = packing.padded(element);
                let count = length
                    .map_or(Ok(None), |length| self.module.bits(length, self.word))?
                    .map_or(1, |count| count.uint());
                let fits =
                    self.module.decoration(ty, Decoration::ArrayStride).is_none_or(|own| u64::from(own) == stride);
                fits.then(|| Extent { size: stride.saturating_mul(count.into()).min(u32::MAX.into()), alignment })
            }
            Shape::Struct(_) => self.struct_extent(ty, packing)?,
            _ => Some(packing.vector(8, 1)),
        })
    }

    fn matrix_extent(&self, matrix: Numeric, member: Subject, packing: Packing) -> Option<Extent> {
        let is_row_major = self.module.has(member, Decoration::RowMajor);
        let (count, components) =
            if is_row_major { (matrix.rows, matrix.columns) } else { (matrix.columns, matrix.rows) };
        let Extent { size: stride, alignment } = packing.padded(packing.vector(matrix.scalar.bytes(), components));
        let fits = self.module.decoration(member, Decoration::MatrixStride).is_none_or(|own| u64::from(own) == stride);
        fits.then_some(Extent { size: stride * u64::from(count), alignment })
    }

    fn struct_extent(&mut self, ty: Id, packing: Packing) -> Result<Option<Extent>> {
        if let Some(&known) = self.extents.get(&(ty, packing)) {
            return Ok(known);
        }
        let padding = self.padding_of(ty)?;
        let extent = self.nested(|this| this.measure(ty, packing, &padding))?;
        self.extents.insert((ty, packing), extent);
        Ok(extent)
    }

    /// `None` unless, with this padding, each member falls where the module has it.
    fn measure(&mut self, ty: Id, packing: Packing, padding: &Padding) -> Result<Option<Extent>> {
        let Shape::Struct(members) = self.shape(ty)? else { return Ok(None) };
        let mut whole = Extent { size: 0, alignment: if padding.is_none() { 1 } else { 4 } };
        for (position, &member) in members.iter().enumerate() {
            let subject = Subject::member(ty, position);
            let Some(extent) = self.extent(member, subject, packing)? else { return Ok(None) };
            let offset = (whole.size + u64::from(padding.before(position))).next_multiple_of(extent.alignment);
            if self.module.decoration(subject, Decoration::Offset).is_some_and(|own| u64::from(own) != offset) {
                return Ok(None);
            }
            whole = Extent { size: offset + extent.size, alignment: whole.alignment.max(extent.alignment) };
        }
        Ok(Some(packing.padded(Extent { size: whole.size + u64::from(padding.before(members.len())), ..whole })))
    }

    pub(super) fn padding_of(&mut self, ty: Id) -> Result<Padding> {
        let members = match self.shape(ty)? {
            // GLSL has no empty structure.
            Shape::Struct([]) => return Ok(Padding(vec![4])),
            Shape::Struct(members) if self.module.has(Subject::member(ty, 0), Decoration::Offset) => members,
            _ => return Ok(Padding::default()),
        };
        if let Some(known) = self.paddings.get(&ty) {
            return Ok(known.clone());
        }
        let gaps =
            if self.nested(|this| this.is_natural(ty))? { None } else { self.nested(|this| this.gaps(ty, members))? };
        let padding = Padding(gaps.unwrap_or_default());
        self.paddings.insert(ty, padding.clone());
        Ok(padding)
    }

    /// Whether some packing puts the members in their places, and the elements of each array of the structure too.
    fn is_natural(&mut self, ty: Id) -> Result<bool> {
        let stride = self.stride_of(ty);
        for packing in Packing::ALL {
            if self
                .measure(ty, packing, &Padding::default())?
                .is_some_and(|extent| stride.is_none_or(|stride| stride == extent.size))
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// That of the first array of `element`.
    fn stride_of(&mut self, element: Id) -> Option<u64> {
        let module = self.module;
        let strides = self.strides.get_or_insert_with(|| {
            let arrays = module
                .globals()
                .iter()
                .rev()
                .filter(|it| matches!(it.op, spirv::Op::TypeArray | spirv::Op::TypeRuntimeArray));
            let stride =
                |[array, element]: [Id; 2]| Some((element, module.decoration(array, Decoration::ArrayStride)?));
            arrays.filter_map(|array| stride(array.take(0).ok()?)).collect()
        });
        strides.get(&element).map(|&stride| stride.into())
    }

    /// The gaps under the tightest packing that the members' own types allow.
    fn gaps(&mut self, ty: Id, members: &[Id]) -> Result<Option<Vec<u32>>> {
        'packings: for packing in Packing::ALL.into_iter().rev() {
            let (mut end, mut gaps) = (0, Vec::new());
            for (position, &member) in members.iter().enumerate() {
                let subject = Subject::member(ty, position);
                let offset = u64::from(self.module.decoration(subject, Decoration::Offset).unwrap_or(0));
                let Some(extent) = self.extent(member, subject, packing)?.filter(|_| offset >= end) else {
                    continue 'packings;
                };
                gaps.push((offset - end) as u32 / 4 * 4);
                end = offset + extent.size;
            }
            gaps.push(self.stride_of(ty).map_or(0, |stride| stride.saturating_sub(end) as u32 / 4 * 4));
            return Ok(Some(gaps));
        }
        Ok(None)
    }

    /// Whether the matrices in a member are stored by rows. GLSL says that only of a block's own members.
    pub(super) fn is_row_major(&mut self, member: Subject, ty: Id) -> Result<bool> {
        let element = self.innermost(ty)?;
        let Shape::Struct(members) = self.shape(element)? else {
            return Ok(self.module.has(member, Decoration::RowMajor));
        };
        for (position, &inner) in members.iter().enumerate() {
            if self.nested(|this| this.is_row_major(Subject::member(element, position), inner))? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
