//! Finds a module's definitions, functions and entry points, in one pass.

use super::notes::{Note, Operand};
use super::shapes::Shape;
use super::words::{self, Id, Instruction};
use crate::diagnostic::one_of;
use crate::lang::{Limits, Numeric, Stage};
use crate::read::buffers::emptied;
use crate::read::{EntryPoint, Reading, Refusal, Result, refusal, refuse};
use spirv::{ExecutionModel, Op};

/// SPIR-V 1.6 §2.17.
const HIGHEST_BOUND: u32 = 4_194_303;

/// What has an id.
pub struct Definition<'a> {
    pub op: Op,
    /// Among the instructions.
    position: u32,
    /// Of a value, its type. Of a type, itself without its array dimensions.
    pub(super) ty: Id,
    /// The type of a value, if that is a scalar, a vector or a matrix.
    pub numeric: Option<Numeric>,
    pub shape: Option<Shape<'a>>,
    /// Levels of arrays and structures.
    pub(super) depth: u32,
    /// Whether some array in the type has a specialization constant for its length.
    pub has_specialized_length: bool,
    /// Whether a member of the structure has a decoration that says more than its precision.
    pub has_qualified_member: bool,
    pub(super) note: u32,
}

impl Definition<'_> {
    #[inline]
    pub fn position(&self) -> usize {
        self.position as usize
    }
}

pub struct Entry<'a> {
    pub point: EntryPoint,
    pub word: u32,
    pub function: Id,
    pub interface: &'a [Id],
}

/// The storage of a module that is no longer needed.
#[derive(Default)]
pub struct Tables {
    instructions: Vec<Instruction<'static>>,
    definitions: Vec<Definition<'static>>,
    notes: Vec<Note>,
    operands: Vec<Operand>,
}

pub struct Module<'a> {
    pub instructions: Vec<Instruction<'a>>,
    /// How many instructions come before the first function.
    pub global_count: usize,
    pub entries: Vec<Entry<'a>>,
    /// The capabilities, the memory model and the execution modes.
    pub settings: Vec<Instruction<'a>>,
    /// The global variables, and the scalar specialization constants.
    pub variables: Vec<Instruction<'a>>,
    pub specializations: Vec<Instruction<'a>>,
    pub definitions: Vec<Definition<'a>>,
    /// For each id, one more than its place in `definitions`.
    slots: Vec<u32>,
    pub(super) notes: Vec<Note>,
    pub(super) operands: Vec<Operand>,
    /// The parts of types that were not yet defined, each with the word of its user.
    pub(super) forward_parts: Vec<(Id, u32)>,
}

impl<'a> Module<'a> {
    pub fn index(words: &'a [u32], limits: &Limits, tables: Tables) -> Result<Module<'a>> {
        const USUAL_COUNT: usize = 16;
        if words[3] > HIGHEST_BOUND {
            return refuse(3, format!("the bound on ids is {}, but SPIR-V allows {HIGHEST_BOUND}", words[3]));
        }
        let mut module = Module {
            instructions: tables.instructions,
            global_count: usize::MAX,
            entries: Vec::new(),
            settings: Vec::with_capacity(USUAL_COUNT),
            variables: Vec::with_capacity(USUAL_COUNT),
            specializations: Vec::new(),
            definitions: tables.definitions,
            slots: vec![0; words[3] as usize],
            notes: tables.notes,
            operands: tables.operands,
            forward_parts: Vec::new(),
        };
        module.notes.push(Note::BLANK);
        let mut notes = Vec::with_capacity(8 * USUAL_COUNT);
        words::for_each_instruction(words, |instruction| module.add(instruction, &mut notes, limits))?;
        module.global_count = module.global_count.min(module.instructions.len());
        if !module.instructions.last().is_some_and(|last| matches!(last.op, Op::FunctionEnd | Op::ExtInst | Op::NoLine))
        {
            return refuse(words.len() as u32, "the module is cut short");
        }
        module.check_forward_parts()?;
        module.read_notes(&notes, words.len())?;
        Ok(module)
    }

    pub fn into_tables(self) -> Tables {
        let Module { instructions, definitions, notes, operands, .. } = self;
        Tables {
            instructions: emptied(instructions),
            definitions: emptied(definitions),
            notes: emptied(notes),
            operands: emptied(operands),
        }
    }

    /// The position of a name or a decoration goes into `notes`.
    #[inline]
    fn add(&mut self, instruction: Instruction<'a>, notes: &mut Vec<u32>, limits: &Limits) -> Result<()> {
        use Op::*;
        let position = self.instructions.len();
        self.instructions.push(instruction);
        match instruction.op {
            _ if position > self.global_count => {}
            Name | MemberName | Decorate | DecorateId | MemberDecorate | GroupDecorate | GroupMemberDecorate => {
                notes.push(position as u32)
            }
            EntryPoint => self.entries.push(entry(&instruction)?),
            Capability | MemoryModel | ExecutionMode | ExecutionModeId => self.settings.push(instruction),
            Variable => self.variables.push(instruction),
            SpecConstant | SpecConstantTrue | SpecConstantFalse => self.specializations.push(instruction),
            Function => self.global_count = position,
            _ => {}
        }
        let Some(result) = instruction.result_position() else { return Ok(()) };
        let (id, ty) = (instruction.operand(result)?, instruction.operand(0)?);
        let mut definition = Definition {
            op: instruction.op,
            position: position as u32,
            ty,
            numeric: None,
            shape: None,
            depth: 0,
            has_specialized_length: false,
            has_qualified_member: false,
            note: 0,
        };
        if result == 0 {
            definition = self.with_type(definition, &instruction, limits)?;
        } else if let Some(Shape::Numeric(numeric)) = self.find(ty).and_then(|slot| self.definitions[slot].shape) {
            definition.numeric = Some(numeric);
        }
        match self.slots.get_mut(id as usize) {
            Some(slot @ 0) => *slot = self.definitions.len() as u32 + 1,
            Some(_) => return refuse(instruction.word, format!("%{id} is defined twice")),
            None => return refuse(instruction.word, format!("%{id} is past the bound that the header gives")),
        }
        self.definitions.push(definition);
        Ok(())
    }

    pub fn choose_entry(&self, reading: &Reading) -> Result<&Entry<'a>> {
        let mut fitting = self.entries.iter().filter(|Entry { point, .. }| {
            reading.stage.is_none_or(|stage| stage == point.stage)
                && reading.entry_point.as_ref().is_none_or(|name| *name == point.name)
        });
        let problem = match (fitting.next(), fitting.next()) {
            (Some(only), None) => return Ok(only),
            (None, _) if self.entries.is_empty() => return refuse(0, "the module has no entry point"),
            (None, _) => "the module has no such entry point",
            (Some(_), Some(_)) => "the module has several entry points",
        };
        let describe = |Entry { point, .. }: &Entry| format!("{:?} ({})", point.name, point.stage);
        refuse(
            self.entries[0].word,
            format!("{problem}: choose {}", one_of(self.entries.iter().take(16).map(describe))),
        )
    }

    /// The place of `id` among the definitions, if it has one.
    #[inline]
    pub fn find(&self, id: Id) -> Option<usize> {
        let slot = (*self.slots.get(id as usize)? as usize).wrapping_sub(1);
        // This test also spares the caller's.
        (slot < self.definitions.len()).then_some(slot)
    }

    /// `word` is the instruction that mentions it.
    #[inline]
    pub fn slot(&self, id: Id, word: u32) -> Result<usize> {
        self.find(id).ok_or_else(|| misfit(id, word, "is not defined"))
    }

    #[inline]
    pub fn definition(&self, id: Id, word: u32) -> Result<&Definition<'a>> {
        Ok(&self.definitions[self.slot(id, word)?])
    }

    #[inline]
    pub fn instruction(&self, id: Id, word: u32) -> Result<&Instruction<'a>> {
        Ok(&self.instructions[self.definition(id, word)?.position()])
    }

    pub fn globals(&self) -> &[Instruction<'a>] {
        &self.instructions[..self.global_count]
    }

    #[inline]
    pub fn is_global(&self, id: Id, word: u32) -> Result<bool> {
        Ok(self.definition(id, word)?.position() < self.global_count)
    }

    #[inline]
    pub fn type_of(&self, id: Id, word: u32) -> Result<Id> {
        let definition = self.definition(id, word)?;
        // What has no type has its own id there.
        if definition.shape.is_some() || definition.ty == id {
            Err(misfit(id, word, "is no value"))
        } else {
            Ok(definition.ty)
        }
    }
}

/// Apart from its callers, so that they stay small enough to be inlined.
#[cold]
#[inline(never)]
pub fn misfit(id: Id, word: u32, problem: &str) -> Refusal {
    refusal(word, format!("%{id} {problem}"))
}

fn entry<'a>(instruction: &Instruction<'a>) -> Result<Entry<'a>> {
    let stage = match instruction.choice(0, ExecutionModel::from_u32)? {
        ExecutionModel::Vertex => Stage::Vertex,
        ExecutionModel::TessellationControl => Stage::TessControl,
        ExecutionModel::TessellationEvaluation => Stage::TessEvaluation,
        ExecutionModel::Geometry => Stage::Geometry,
        ExecutionModel::Fragment => Stage::Fragment,
        ExecutionModel::GLCompute => Stage::Compute,
        ExecutionModel::TaskEXT => Stage::Task,
        ExecutionModel::MeshEXT => Stage::Mesh,
        ExecutionModel::RayGenerationKHR => Stage::RayGeneration,
        ExecutionModel::IntersectionKHR => Stage::Intersection,
        ExecutionModel::AnyHitKHR => Stage::AnyHit,
        ExecutionModel::ClosestHitKHR => Stage::ClosestHit,
        ExecutionModel::MissKHR => Stage::Miss,
        ExecutionModel::CallableKHR => Stage::Callable,
        other => return refuse(instruction.word, format!("the execution model `{other:?}` is not supported")),
    };
    let interface = instruction.from(3 + instruction.bytes(2).count() / 4);
    let point = EntryPoint { name: instruction.string(2), stage };
    Ok(Entry { point, word: instruction.word, function: instruction.operand(1)?, interface })
}
