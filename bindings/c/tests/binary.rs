//! The shader binary: written through the C interface, and read back in Rust.

use chamfer::{Compiler, Resource, Stage};
use chamfer_c::ffi::*;
use chamfer_c::{BinaryError, ShaderBinary};
use std::ffi::CStr;
use std::ptr;

const STRINGS: [&CStr; 2] = [c"uniform vec4 at; ", c"void main() { gl_Position = at; }"];

fn blob(target: &CStr) -> Vec<u8> {
    let (mut compiler, mut shader, mut bytes, mut size) = (ptr::null_mut(), ptr::null(), ptr::null(), 0);
    let strings = STRINGS.map(CStr::as_ptr);
    // SAFETY: every pointer is valid, and the bytes are copied before their compiler goes.
    unsafe {
        let statuses = [
            chamfer_compiler_create(c"webgl".as_ptr(), target.as_ptr(), CHAMFER_DEFAULTS_MINIMUM, &mut compiler),
            chamfer_set_resource(compiler, c"MaxDrawBuffers".as_ptr(), 3),
            chamfer_set_limit(compiler, c"tokens".as_ptr(), 999),
            chamfer_set_option(compiler, c"init_point_size".as_ptr(), true),
            chamfer_set_vulkan_choices(compiler, cr#"{"set": 2}"#.as_ptr()),
            chamfer_compile(compiler, CHAMFER_VERTEX_SHADER, strings.as_ptr(), ptr::null(), 2, 0, &mut shader),
            chamfer_get_binary(compiler, &mut bytes, &mut size),
        ];
        assert_eq!(statuses, [ChamferStatus::Ok; 7]);
        let blob = std::slice::from_raw_parts(bytes, size).to_vec();
        chamfer_compiler_destroy(compiler);
        blob
    }
}

#[test]
fn its_source_and_settings_give_its_results_again() {
    for target in [c"essl", c"glsl330", c"vulkan1.1"] {
        let binary = ShaderBinary::read(&blob(target)).unwrap();
        assert_eq!(binary.sources, STRINGS.map(|string| string.to_str().unwrap()));
        assert!(binary.is_current());
        assert_eq!(binary.reflection["uniforms"][0]["name"], "at");
        let config = binary.config().unwrap();
        assert_eq!((config.resources[Resource::MaxDrawBuffers], config.limits.tokens, config.vulkan.set), (3, 999, 2));

        let mut compiler = Compiler::new(config);
        let shader = compiler.check(Stage::from_spelling(&binary.stage).unwrap(), &binary.sources.concat());
        let translation = compiler.translate(&shader).unwrap();
        assert_eq!(translation.text().unwrap_or_default(), binary.code);
        assert_eq!(translation.spirv().unwrap_or_default(), binary.spirv);
    }
}

#[test]
fn a_changed_byte_anywhere_is_refused() {
    let mut blob = blob(c"essl");
    for position in 0..blob.len() {
        blob[position] ^= 0x10;
        let expected = match position {
            0..8 => BinaryError::NotABinary,
            8..12 => BinaryError::UnknownFormat,
            _ => BinaryError::Damaged,
        };
        assert_eq!(ShaderBinary::read(&blob), Err(expected), "at {position}");
        blob[position] ^= 0x10;
    }
}

#[test]
fn a_blob_of_another_length_is_refused() {
    let blob = blob(c"essl");
    for length in 8..blob.len() {
        assert_eq!(ShaderBinary::read(&blob[..length]), Err(BinaryError::Damaged), "at {length}");
    }
    let longer = ShaderBinary::read(&[blob.as_slice(), b" "].concat());
    assert_eq!(longer.unwrap_err().to_string(), "the shader binary is damaged");
}

/// What users have stored must open in every later release, so this text never changes.
#[test]
fn format_1_opens_whichever_version_wrote_it() {
    let payload = br#"{"compiler_version": "0.0.0", "stage": "vertex", "sources": ["void main() {}"], "spec": "webgl",
        "target": "essl", "resources": {"MaxDrawBuffers": 3}, "limits": {"tokens": 999}, "vulkan": {"set": 2},
        "extensions": ["GL_EXT_frag_depth"], "options": {"keep_names": true}, "choices": {}, "has_name_hash": false,
        "log": "", "code": "void main() {\n}\n", "spirv": [], "reflection": {}}"#;
    let blob = [b"CHAMFER\0\x01\0\0\0".as_slice(), &crc32fast::hash(payload).to_le_bytes(), payload].concat();
    let binary = ShaderBinary::read(&blob).unwrap();
    assert_eq!((binary.code.as_str(), binary.is_current()), ("void main() {\n}\n", false));
    let config = binary.config().unwrap();
    assert_eq!((config.resources[Resource::MaxDrawBuffers], config.limits.tokens, config.vulkan.set), (3, 999, 2));
    assert!(config.options.keep_names);
}
