//! What `-u` prints.

use chamfer::reflect::{
    Block, Dim, Numeric, Reflection, Scalar, Texel, Texture, TextureClass, Type, TypeKind, Variable,
};

/// Each group, and an empty line after it.
pub fn list(reflection: &Reflection) -> String {
    let groups = [
        variables("uniform", reflection.uniforms()),
        variables("input varying", reflection.input_varyings()),
        variables("output varying", reflection.output_varyings()),
        variables("attribute", reflection.attributes()),
        variables("output", reflection.outputs()),
        blocks("UBO", reflection.uniform_blocks()),
        blocks("SSBO", reflection.storage_blocks()),
    ];
    groups.join("\n") + "\n"
}

fn variables<'a>(group: &str, list: impl Iterator<Item = Variable<'a>>) -> String {
    let mut text = String::new();
    for (position, variable) in list.enumerate() {
        let (name, mapped) = (variable.name(), variable.mapped_name());
        let ty = variable.basic_type().and_then(gl_name).unwrap_or("UNKNOWN".to_owned());
        let innermost_first = variable.array_sizes().fold(String::new(), |outer, size| format!("{size} {outer}"));
        text += &format!(
            "{group} {position} : name={name}, mappedName={mapped}, type={ty}, arraySizes={innermost_first}\n"
        );
        if let Some(structure) = variable.struct_name() {
            text += &format!("{}  struct {structure}\n", " ".repeat(group.len()));
            text += &variables(&fields_of(group), variable.fields());
        }
    }
    text
}

fn blocks<'a>(group: &str, list: impl Iterator<Item = Block<'a>>) -> String {
    let describe = |(position, block): (usize, Block)| {
        let fields = variables(&fields_of(group), block.fields());
        format!("{group} {position} : name={}, mappedName={}\n{fields}", block.name(), block.mapped_name())
    };
    list.enumerate().map(describe).collect()
}

fn fields_of(group: &str) -> String {
    " ".repeat(group.len()) + "    field"
}

/// The name of its `GLenum`.
fn gl_name(ty: Type) -> Option<String> {
    match ty.kind() {
        _ if ty.gl_enum() == 0 => None,
        TypeKind::Numeric(numeric) => numeric_name(numeric),
        TypeKind::Texture(texture) => texture_name(texture),
        _ => Some("GL_UNSIGNED_INT_ATOMIC_COUNTER".to_owned()),
    }
}

fn numeric_name(Numeric { scalar, columns, rows }: Numeric) -> Option<String> {
    let scalar = match scalar {
        Scalar::Float => "FLOAT",
        Scalar::Int => "INT",
        Scalar::Uint => "UNSIGNED_INT",
        Scalar::Bool => "BOOL",
        _ => return None,
    };
    Some(match (columns, rows) {
        (1, 1) => format!("GL_{scalar}"),
        (1, _) => format!("GL_{scalar}_VEC{rows}"),
        _ if columns == rows => format!("GL_{scalar}_MAT{columns}"),
        _ => format!("GL_{scalar}_MAT{columns}x{rows}"),
    })
}

fn texture_name(Texture { class, dim, texel, arrayed, .. }: Texture) -> Option<String> {
    let (prefix, suffix) = match texel {
        Texel::Float => ("", ""),
        Texel::Int => ("INT_", ""),
        Texel::Uint => ("UNSIGNED_INT_", ""),
        Texel::Shadow => ("", "_SHADOW"),
        _ => return None,
    };
    let shape = match dim {
        Dim::D2 => "2D",
        Dim::D3 => "3D",
        Dim::Cube if arrayed => "CUBE_MAP",
        Dim::Cube => "CUBE",
        Dim::Multisample => "2D_MULTISAMPLE",
        Dim::Buffer => "BUFFER",
        Dim::Rectangle => "2D_RECT_ANGLE",
        Dim::External => "EXTERNAL_OES",
        Dim::ExternalYuv => "EXTERNAL_2D_Y2Y_EXT",
        _ => return None,
    };
    let class = if class == TextureClass::Sampler { "SAMPLER" } else { "IMAGE" };
    Some(format!("GL_{prefix}{class}_{shape}{}{suffix}", if arrayed { "_ARRAY" } else { "" }))
}
