//! The values of constant expressions, read from the ESSL that they are translated to.

use crate::builtins::table;
use chamfer::{Code, Compiler, Config, Spec, Stage};

/// A type, an expression of that type, and its components. Booleans are 0 and 1.
type Row = (&'static str, &'static str, &'static [f64]);

#[expect(clippy::approx_constant, reason = "the values are written out, so that nothing computes both sides")]
const FUNCTIONS: &[Row] = &[
    ("vec2", "radians(vec2(180, -90))", &[3.1415927, -1.5707964]),
    ("float", "degrees(1.0)", &[57.29578]),
    ("vec3", "vec3(sin(0.5), cos(0.5), tan(0.5))", &[0.47942554, 0.87758256, 0.54630249]),
    ("vec3", "vec3(asin(0.5), acos(0.5), atan(0.5))", &[0.52359878, 1.04719755, 0.46364761]),
    ("vec2", "atan(vec2(1, -1), vec2(-1, 0))", &[2.3561945, -1.5707964]),
    ("vec3", "vec3(sinh(1.0), cosh(1.0), tanh(1.0))", &[1.17520119, 1.54308063, 0.76159416]),
    ("vec3", "vec3(asinh(1.0), acosh(2.0), atanh(0.5))", &[0.88137359, 1.3169579, 0.54930614]),
    ("vec2", "pow(vec2(2, 9), vec2(-2, 0.5))", &[0.25, 3.0]),
    ("vec4", "vec4(exp(1.0), log(10.0), exp2(3.0), log2(32.0))", &[2.7182817, 2.3025851, 8.0, 5.0]),
    ("vec2", "vec2(sqrt(16.0), inversesqrt(16.0))", &[4.0, 0.25]),
    ("vec4", "vec4(abs(vec2(-1.5, 2)), abs(ivec2(-3, 4)))", &[1.5, 2.0, 3.0, 4.0]),
    ("vec3", "sign(vec3(-2, 0, 0.5))", &[-1.0, 0.0, 1.0]),
    ("ivec3", "sign(ivec3(-2, 0, 5))", &[-1.0, 0.0, 1.0]),
    ("vec4", "vec4(floor(-1.5), trunc(-1.5), ceil(1.25), fract(-1.25))", &[-2.0, -1.0, 2.0, 0.75]),
    ("vec4", "vec4(round(vec2(1.4, -1.6)), roundEven(vec2(2.5, 3.5)))", &[1.0, -2.0, 2.0, 4.0]),
    ("vec2", "mod(vec2(7, -7), 3.0)", &[1.0, 2.0]),
    ("vec4", "vec4(min(vec2(1, 3), 2.0), max(ivec2(-1, 3), 2))", &[1.0, 2.0, 2.0, 3.0]),
    ("uvec2", "uvec2(min(4000000000u, 1u), max(4000000000u, 1u))", &[1.0, 4e9]),
    ("ivec3", "clamp(ivec3(-5, 1, 5), -2, 2)", &[-2.0, 1.0, 2.0]),
    ("vec2", "mix(vec2(0, 10), vec2(4, 20), 0.25)", &[1.0, 12.5]),
    ("ivec2", "mix(ivec2(1, 2), ivec2(3, 4), bvec2(true, false))", &[3.0, 2.0]),
    ("vec3", "step(1.0, vec3(0, 1, 2))", &[0.0, 1.0, 1.0]),
    ("vec3", "smoothstep(0.0, 4.0, vec3(-1, 1, 5))", &[0.0, 0.15625, 1.0]),
    ("bvec2", "isnan(uintBitsToFloat(uvec2(0x7fc00000u, 0x7f800000u)))", &[1.0, 0.0]),
    ("bvec2", "isinf(intBitsToFloat(ivec2(0x7fc00000, 0x7f800000)))", &[0.0, 1.0]),
    ("int", "floatBitsToInt(-2.0)", &[-1073741824.0]),
    ("uint", "floatBitsToUint(1.0)", &[1065353216.0]),
    ("vec2", "vec2(fma(2.0, 3.0, 4.0), ldexp(3.0, -2))", &[10.0, 0.75]),
    ("uint", "packSnorm2x16(vec2(-2, 1))", &[0x7fff_8001 as f64]),
    ("uint", "packUnorm2x16(vec2(0.25, 2))", &[0xffff_4000_u32 as f64]),
    ("uint", "packHalf2x16(vec2(1, -2))", &[0xc000_3c00_u32 as f64]),
    ("uint", "packSnorm4x8(vec4(1, -1, 0, 0.25))", &[0x2000_817f as f64]),
    ("uint", "packUnorm4x8(vec4(1, -1, 0.2, 0.4))", &[0x6633_00ff as f64]),
    ("vec2", "unpackSnorm2x16(0x7fff8000u)", &[-1.0, 1.0]),
    ("vec2", "unpackUnorm2x16(0xffff3333u)", &[0.2, 1.0]),
    ("vec2", "unpackHalf2x16(0xc0003800u)", &[0.5, -2.0]),
    ("vec4", "unpackSnorm4x8(0x8000817fu)", &[1.0, -1.0, 0.0, -1.0]),
    ("vec4", "unpackUnorm4x8(0x663300ffu)", &[1.0, 0.0, 0.2, 0.4]),
    ("vec2", "vec2(length(vec2(3, 4)), distance(vec2(1), vec2(6, 13)))", &[5.0, 13.0]),
    ("float", "dot(vec3(1, 2, 3), vec3(4, 5, 6))", &[32.0]),
    ("vec3", "cross(vec3(1, 2, 3), vec3(4, 5, 7))", &[-1.0, 5.0, -3.0]),
    ("vec2", "normalize(vec2(3, -4))", &[0.6, -0.8]),
    ("vec2", "vec2(faceforward(2.0, 1.0, -1.0), faceforward(2.0, 1.0, 1.0))", &[2.0, -2.0]),
    ("vec2", "reflect(vec2(1, -2), vec2(0, 1))", &[1.0, 2.0]),
    ("vec2", "refract(vec2(0.6, -0.8), vec2(0, 1), 0.5)", &[0.3, -0.9539392]),
    ("float", "refract(vec2(0.6, -0.8), vec2(0, 1), 2.0).x", &[0.0]),
    ("mat2", "matrixCompMult(mat2(1, 2, 3, 4), mat2(5, 6, 7, 8))", &[5.0, 12.0, 21.0, 32.0]),
    ("mat3x2", "outerProduct(vec2(1, 2), vec3(3, 4, 5))", &[3.0, 6.0, 4.0, 8.0, 5.0, 10.0]),
    ("mat3x2", "transpose(mat2x3(1, 2, 3, 4, 5, 6))", &[1.0, 4.0, 2.0, 5.0, 3.0, 6.0]),
    ("float", "determinant(mat3(2, 0, 1, 1, 3, 2, 1, 1, 4))", &[18.0]),
    ("float", "determinant(mat4(0, 1, 0, 0, 2, 0, 0, 0, 5, 6, 3, 0, 7, 8, 9, 4))", &[-24.0]),
    ("mat2", "inverse(mat2(1, 2, 3, 4))", &[-2.0, 1.0, 1.5, -0.5]),
    ("mat3", "inverse(mat3(1, 2, 3, 0, 1, 4, 5, 6, 0))", &[-24.0, 18.0, 5.0, 20.0, -15.0, -4.0, -5.0, 4.0, 1.0]),
    ("bvec3", "lessThan(ivec3(-1, 2, 3), ivec3(2))", &[1.0, 0.0, 0.0]),
    ("bvec3", "lessThanEqual(uvec3(1, 2, -1), uvec3(2))", &[1.0, 1.0, 0.0]),
    ("bvec3", "greaterThan(vec3(1, 2, 3), vec3(2))", &[0.0, 0.0, 1.0]),
    ("bvec3", "greaterThanEqual(vec3(1, 2, 3), vec3(2))", &[0.0, 1.0, 1.0]),
    ("bvec4", "bvec4(equal(vec2(-0.0, 1), vec2(0)), notEqual(bvec2(0, 1), bvec2(0)))", &[1.0, 0.0, 0.0, 1.0]),
    ("bvec4", "bvec4(any(bvec2(0, 1)), all(bvec2(0, 1)), not(bvec2(0, 1)))", &[1.0, 0.0, 1.0, 0.0]),
    ("ivec3", "ivec3(bitfieldExtract(ivec2(0xf0, 0x70), 4, 4), bitfieldExtract(-1, 32, 0))", &[-1.0, 7.0, 0.0]),
    ("uvec2", "uvec2(bitfieldExtract(0xf0u, 4, 4), bitfieldExtract(9u, 0, 32))", &[15.0, 9.0]),
    ("uint", "bitfieldInsert(0xffffu, 0x12u, 4, 4)", &[0xff2f as f64]),
    ("uint", "bitfieldReverse(6u)", &[0x6000_0000 as f64]),
    ("ivec4", "ivec4(bitCount(ivec2(-1, 5)), findLSB(ivec2(0, 12)))", &[32.0, 2.0, -1.0, 2.0]),
    ("ivec4", "ivec4(findMSB(ivec3(-1, -8, 8)), findMSB(0xffffffffu))", &[-1.0, 2.0, 3.0, 31.0]),
    ("vec4", "vec4(dFdx(2.0), dFdy(2.0), fwidth(2.0), 1)", &[0.0, 0.0, 0.0, 1.0]),
];

const OPERATORS: &[Row] = &[
    ("ivec4", "ivec4(7 / 2, -7 / 2, 7 % 4, 2 - 3 * 4)", &[3.0, -3.0, 3.0, -10.0]),
    ("int", "(2147483647 + 2) + 0", &[-2147483647.0]),
    ("uvec3", "uvec3(0u - 1u, -2u, 4000000000u / 2u)", &[4294967295.0, 4294967294.0, 2e9]),
    ("ivec4", "ivec4(-8 >> 1, 0x80000000u >> 31, 3 << 2u, ~5)", &[-4.0, 1.0, 12.0, -6.0]),
    ("ivec3", "ivec3(12 & 10, 12 | 10, +12 ^ 10)", &[8.0, 14.0, 6.0]),
    ("bvec4", "bvec4(true && false, true || false, true ^^ true, !false)", &[0.0, 1.0, 0.0, 1.0]),
    ("bvec4", "bvec4(-1 < 1, -1u < 1u, 1.0 >= 1.0, 1.0 > 1.0)", &[1.0, 0.0, 1.0, 0.0]),
    ("vec2", "1.0 - vec2(1, 3) / 2.0", &[0.5, -0.5]),
    ("vec2", "mat3x2(1, 2, 3, 4, 5, 6) * vec3(1, 10, 100)", &[531.0, 642.0]),
    ("vec3", "vec2(1, 10) * mat3x2(1, 2, 3, 4, 5, 6)", &[21.0, 43.0, 65.0]),
    ("mat2", "mat2(1, 2, 3, 4) * mat2(5, 6, 7, 8) + mat2(1) * 2.0", &[25.0, 34.0, 31.0, 48.0]),
    ("mat3", "mat3(mat2(1, 2, 3, 4))", &[1.0, 2.0, 0.0, 3.0, 4.0, 0.0, 0.0, 0.0, 1.0]),
    ("ivec4", "ivec4(-1.9, true, 4294967295u, vec2(2.9, 5))", &[-1.0, 1.0, -1.0, 2.0]),
    ("bvec3", "bvec3(0.5, -0.0, 2u)", &[1.0, 0.0, 1.0]),
    ("vec3", "vec3(vec4(1, 2, 3, 4).wy, mat2(5, 6, 7, 8)[1][0])", &[4.0, 2.0, 7.0]),
    ("int", "int[](4, 5, 6)[false ? 0 : 2] + int[](1, 2).length()", &[8.0]),
    ("float", "Pair[](Pair(1.0, ivec2(2)), Pair(3.0, ivec2(4)))[1].weight", &[3.0]),
    ("bvec2", "bvec2(Pair(0.0, ivec2(1)) == Pair(-0.0, ivec2(1)), int[](1, 2) == int[](1, 3))", &[1.0, 0.0]),
];

/// The specification leaves these open. The values are those of browsers.
const UNDEFINED: &[Row] = &[
    ("int", "1 / 0", &[2147483647.0]),
    ("uint", "1u % 0u", &[4294967295.0]),
    ("int", "-3 % 2", &[0.0]),
    ("int", "1 << 32", &[0.0]),
    ("vec2", "sqrt(vec2(-1, 4))", &[0.0, 2.0]),
    ("float", "pow(-2.0, 2.0)", &[0.0]),
    ("float", "asin(2.0)", &[0.0]),
    ("float", "atan(0.0, 0.0)", &[0.0]),
    ("float", "acosh(0.5)", &[0.0]),
    ("float", "atanh(1.0)", &[0.0]),
    ("float", "log(0.0)", &[0.0]),
    ("float", "clamp(1.0, 3.0, 2.0)", &[0.0]),
    ("float", "smoothstep(1.0, 1.0, 2.0)", &[0.0]),
    ("float", "normalize(0.0)", &[0.0]),
    ("float", "inverse(mat2(0))[0][0]", &[0.0]),
    ("float", "ldexp(1.0, 129)", &[0.0]),
    ("int", "bitfieldExtract(1, 30, 3)", &[0.0]),
    ("int", "bitfieldInsert(1, 1, -1, 1)", &[0.0]),
];

#[test]
fn functions_have_their_values() {
    FUNCTIONS.iter().for_each(|row| assert_folds(row, &[]));
}

#[test]
fn operators_and_constructors_have_their_values() {
    OPERATORS.iter().for_each(|row| assert_folds(row, &[]));
}

#[test]
fn an_undefined_result_gets_one_warning() {
    UNDEFINED.iter().for_each(|row| assert_folds(row, &[Code::UndefinedConstant]));
}

#[test]
fn every_overload_on_plain_values_is_a_constant_expression() {
    let mut compiler = Compiler::new(Spec::Gles32);
    let is_plain = |it: &table::Parameter| it.role.is_empty() && !it.is_opaque() && it.ty != "yuvCscStandardEXT";
    for overload in table::overloads().iter().filter(|it| it.result != "void" && it.parameters.iter().all(is_plain)) {
        let arguments: Vec<String> = overload.parameters.iter().map(|it| format!("{}(1)", it.ty)).collect();
        let call = format!("{}({})", overload.name, arguments.join(", "));
        let shader = compiler.check(Stage::Fragment, &source(&overload.result, &call));
        assert!(shader.is_valid(), "{call}: {}", shader.info_log());

        let is_called = |expression: &str| expression.split(['(', ' ']).any(|word| word == overload.name);
        assert!(FUNCTIONS.iter().any(|(_, expression, _)| is_called(expression)), "no value of {call} is tested");
    }
}

fn source(ty: &str, expression: &str) -> String {
    format!(
        "#version 320 es
        precision highp float;
        precision highp int;
        struct Pair {{ float weight; ivec2 at; }};
        buffer Results {{ {ty} result; }};
        void main() {{ const {ty} value = {expression}; result = value; }}"
    )
}

fn assert_folds(&(ty, expression, expected): &Row, warnings: &[Code]) {
    let mut config = Config::new(Spec::Gles32);
    config.options.keep_names = true;
    let mut compiler = Compiler::new(config);
    let shader = compiler.check(Stage::Fragment, &source(ty, expression));
    let codes: Vec<Code> = shader.diagnostics().iter().map(|diagnostic| diagnostic.code).collect();
    assert_eq!(codes, warnings, "{expression}: {}", shader.info_log());

    let essl = compiler.translate(&shader).unwrap().into_text().unwrap();
    let (_, literal) = essl.lines().find_map(|line| line.split_once(" = ")).expect(&essl);
    let component = |word: &str| match word {
        "true" => Some(1.0),
        "false" => Some(0.0),
        _ => word.trim_end_matches('u').parse::<f64>().ok(),
    };
    let found: Vec<f64> = literal.split(['(', ')', ',', ' ', ';']).filter_map(component).collect();
    let tolerance = if ty.starts_with(['f', 'v', 'm']) { 1e-6 } else { 0.0 };
    let is_near = |(found, expected): (&f64, &f64)| (found - expected).abs() <= tolerance * expected.abs();
    assert!(found.len() == expected.len() && found.iter().zip(expected).all(is_near), "{expression} is {literal}");
}
