//! Reflection as aligned tables.

use chamfer::Program;
use chamfer::bindings::Binding;
use chamfer::reflect::{Block, Entry, Reflection, Variable};
use chamfer::vulkan::{Constant, Member, StageVariable, VulkanLayout};

const INDENT: &str = "  ";

pub fn shader(reflection: &Reflection) -> String {
    let mut rows = Vec::new();
    let inputs =
        reflection.attributes().map(|it| ("attribute", it)).chain(reflection.input_varyings().map(|it| ("in", it)));
    let outputs = reflection.output_varyings().chain(reflection.outputs()).map(|it| ("out", it));
    for (kind, variable) in inputs.chain(outputs).chain(reflection.uniforms().map(|it| ("uniform", it))) {
        add_variable(&mut rows, kind, variable, 0);
    }
    reflection.uniform_blocks().chain(reflection.storage_blocks()).for_each(|block| add_block(&mut rows, block));
    let local_size =
        reflection.stage_info().local_size.map(|[x, y, z]| format!("{INDENT}local size {x} x {y} x {z}\n"));
    local_size.unwrap_or_default() + &align(HEADINGS, rows)
}

const HEADINGS: [&str; 10] =
    ["kind", "name", "type", "precision", "location", "binding", "offset", "stride", "active", "mapped name"];
type Row = [String; HEADINGS.len()];

fn add_variable(rows: &mut Vec<Row>, kind: &str, variable: Variable, depth: usize) {
    let sizes = variable.array_sizes().map(|size| if size == 0 { "[]".to_owned() } else { format!("[{size}]") });
    let mapped = variable.mapped_name().to_string();
    rows.push([
        kind.to_owned(),
        INDENT.repeat(depth) + variable.name(),
        variable.type_name().to_owned() + &sizes.collect::<String>(),
        cell(variable.precision()),
        cell(variable.location().filter(|_| !variable.has_implicit_location())),
        cell(variable.binding()),
        cell(variable.offset()),
        cell(variable.array_stride().or(variable.matrix_stride()).filter(|&stride| stride > 0)),
        if depth == 0 { yes_or_no(variable.is_active()) } else { String::new() },
        cell(Some(&mapped).filter(|mapped| *mapped != variable.name())),
    ]);
    variable.fields().for_each(|field| add_variable(rows, "", field, depth + 1));
}

fn add_block(rows: &mut Vec<Row>, block: Block) {
    let (mapped, none) = (block.mapped_name().to_string(), String::new);
    rows.push([
        if block.is_storage() { "buffer" } else { "block" }.to_owned(),
        block.name().to_owned() + &cell(block.array_size().map(|size| format!("[{size}]"))),
        format!("{}, {} bytes", block.packing(), block.size()),
        none(),
        none(),
        cell(block.binding()),
        none(),
        none(),
        yes_or_no(block.is_active()),
        cell(Some(&mapped).filter(|mapped| *mapped != block.name())),
    ]);
    block.fields().for_each(|field| add_variable(rows, "", field, 1));
}

/// What the API lists as active.
pub fn program(program: &Program) -> String {
    let row = |kind: &str, entry: &Entry| {
        let (ty, size) = (cell(entry.ty.keyword()), entry.size.to_string());
        [kind.to_owned(), entry.name.clone(), ty, size, cell(entry.location), cell(entry.binding), cell(entry.offset)]
    };
    let mut rows = Vec::new();
    for (kind, entries) in
        [("attribute", program.attributes()), ("uniform", program.uniforms()), ("out", program.outputs())]
    {
        rows.extend(entries.iter().map(|entry| row(kind, entry)));
    }
    for (kind, blocks) in [("block", program.uniform_blocks()), ("buffer", program.storage_blocks())] {
        rows.extend(blocks.iter().map(|it| {
            let (bytes, none) = (format!("{} bytes", it.block.size()), String::new);
            [kind.to_owned(), it.name.clone(), bytes, none(), none(), cell(it.binding), none()]
        }));
    }
    align(["kind", "name", "type", "size", "location", "binding", "offset"], rows)
}

pub fn vulkan(layout: &VulkanLayout) -> String {
    let (mut descriptors, none) = (Vec::new(), String::new);
    for descriptor in &layout.descriptors {
        let ty =
            descriptor.size.map_or_else(|| cell(descriptor.ty.and_then(|ty| ty.keyword())), |it| format!("{it} bytes"));
        let [set, binding, count] =
            [descriptor.slot.set, descriptor.slot.binding, descriptor.count].map(|it| it.to_string());
        descriptors.push([set, binding, format!("{:?}", descriptor.kind), descriptor.name.clone(), ty, count, none()]);
        descriptors.extend(descriptor.members.iter().map(member_row));
    }
    for range in &layout.push_constants {
        let (size, offset) = (format!("{} bytes", range.size), range.offset.to_string());
        descriptors.push([none(), none(), "PushConstants".to_owned(), range.name.clone(), size, none(), offset]);
        descriptors.extend(range.members.iter().map(member_row));
    }
    let constant_row = |it: &Constant| [it.id.to_string(), it.name.clone(), cell(it.ty.keyword())];
    let row = |kind: &str, variable: &StageVariable| {
        let (ty, component) =
            (cell(variable.ty.and_then(|ty| ty.keyword())), Some(variable.component).filter(|&it| it > 0));
        [variable.location.to_string(), cell(component), kind.to_owned(), variable.name.clone(), ty]
    };
    let lists = [("in", &layout.inputs), ("varying", &layout.varyings), ("out", &layout.outputs)];
    let variables = lists.into_iter().flat_map(|(kind, list)| list.iter().map(move |variable| row(kind, variable)));
    align(["set", "binding", "descriptor", "name", "type", "count", "offset"], descriptors)
        + &align(["location", "component", "kind", "name", "type"], variables.collect())
        + &align(["id", "constant", "type"], layout.constants.iter().map(constant_row).collect())
}

fn member_row(member: &Member) -> [String; 7] {
    let (name, ty, none) = (format!("{INDENT}{}", member.name), cell(member.ty.keyword()), String::new);
    [none(), none(), none(), name, ty, member.size.to_string(), member.offset.to_string()]
}

pub fn bindings(bindings: &[Binding]) -> String {
    let mut rows = Vec::new();
    for binding in bindings {
        let (kind, group, number, ty) = match binding {
            Binding::Attribute(it) => ("attribute", None, it.location, cell(it.ty.keyword())),
            Binding::Output(it) => ("output", None, it.location, cell(it.ty.keyword())),
            Binding::UniformBuffer(it) => ("uniform buffer", Some(it.group), it.binding, format!("{} bytes", it.size)),
            Binding::StorageBuffer(it) => ("storage buffer", Some(it.group), it.binding, format!("{} bytes", it.size)),
            Binding::Texture(it) => ("texture", Some(it.group), it.binding, cell(it.ty.keyword())),
            Binding::Sampler(it) => ("sampler", Some(it.group), it.binding, cell(it.ty.keyword())),
            Binding::Image(it) => ("image", Some(it.group), it.binding, cell(it.ty.keyword())),
            _ => continue,
        };
        let none = String::new;
        rows.push([kind.to_owned(), cell(group), number.to_string(), binding.name().to_owned(), ty, none(), none()]);
        if let Binding::UniformBuffer(buffer) | Binding::StorageBuffer(buffer) = binding {
            rows.extend(buffer.members.iter().map(member_row));
        }
        if let Binding::Sampler(sampler) = binding {
            let row = |name| [none(), none(), none(), format!("{INDENT}also for {name}"), none(), none(), none()];
            rows.extend(sampler.shared_with.iter().map(row));
        }
    }
    align(["kind", "group", "number", "name", "type", "count", "offset"], rows)
}

fn cell(value: Option<impl ToString>) -> String {
    value.map_or(String::new(), |value| value.to_string())
}

fn yes_or_no(holds: bool) -> String {
    if holds { "yes" } else { "no" }.to_owned()
}

/// A column that is empty in every row is left out.
fn align<const N: usize>(headings: [&str; N], rows: Vec<[String; N]>) -> String {
    let widest = |column: usize| rows.iter().map(|row| row[column].len()).max().filter(|&width| width > 0);
    let columns: Vec<_> =
        (0..N).filter_map(|column| Some((column, widest(column)?.max(headings[column].len())))).collect();
    let line = |row: &[String; N]| {
        let cells: String = columns.iter().map(|&(column, width)| format!("{INDENT}{:width$}", row[column])).collect();
        cells.trim_end().to_owned() + "\n"
    };
    (!rows.is_empty()).then(|| headings.map(str::to_owned)).iter().chain(&rows).map(line).collect()
}
