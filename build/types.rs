//! From a type's name to the constant expression that builds it.

pub fn expression(name: &str) -> String {
    parse(name).unwrap_or_else(|| panic!("builtins/ names an unknown type `{name}`"))
}

fn parse(name: &str) -> Option<String> {
    match name {
        "void" | "float" | "int" | "uint" | "bool" => return Some(format!("Type::{}", name.to_uppercase())),
        "atomic_uint" => return Some("Type::ATOMIC_COUNTER".to_owned()),
        "yuvCscStandardEXT" => return Some("Type::YUV_STANDARD".to_owned()),
        _ => {}
    }
    if let Some(shape) = name.strip_prefix("mat") {
        let (columns, rows) = shape.split_once('x').unwrap_or((shape, shape));
        return Some(format!("Type::matrix({columns}, {rows})"));
    }
    for (prefix, scalar) in [("", "Float"), ("i", "Int"), ("u", "Uint"), ("b", "Bool")] {
        let Some(rest) = name.trim_start_matches('_').strip_prefix(prefix) else { continue };
        if let Some(size) = rest.strip_prefix("vec") {
            return Some(format!("Type::vector(Scalar::{scalar}, {size})"));
        }
        if let Some(handle) = texture(rest, scalar) {
            return Some(handle);
        }
    }
    None
}

fn texture(name: &str, scalar: &str) -> Option<String> {
    let (access, rest) = match name {
        "pixelLocalANGLE" => ("PixelLocal", "2D"),
        _ => name
            .strip_prefix("sampler")
            .map(|rest| ("Sampler", rest))
            .or(name.strip_prefix("image").map(|rest| ("Image", rest)))?,
    };
    let (rest, texel) = rest.strip_suffix("Shadow").map_or((rest, scalar), |rest| (rest, "Shadow"));
    let (rest, arrayed) = rest.strip_suffix("Array").map_or((rest, false), |rest| (rest, true));
    let dim = match rest {
        "2D" => "D2",
        "2DMS" => "Multisample",
        "2DRect" => "Rectangle",
        "3D" => "D3",
        "Cube" | "Buffer" => rest,
        "ExternalOES" => "External",
        "External2DY2YEXT" => "ExternalYuv",
        _ => return None,
    };
    let fields = format!("class: TextureClass::{access}, dim: Dim::{dim}, texel: Texel::{texel}, arrayed: {arrayed}");
    Some(format!("Type::texture(Texture {{ {fields} }})"))
}
