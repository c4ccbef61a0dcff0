//! Edits that keep to whole tokens, so that many edited shaders stay valid and reach the later stages.

use crate::case::MARKER;
use fastrand::Rng;

/// Words that can often stand for one another.
const KINDS: &[&str] = &[
    "float vec2 vec3 vec4 int ivec2 ivec4 uint uvec3 bool bvec2 mat2 mat3 mat4 mat2x4 float[2] void",
    "sampler2D samplerCube sampler3D isampler2D sampler2DShadow sampler2DArray sampler2DMS image2D atomic_uint",
    "lowp mediump highp const precise invariant flat centroid sample patch readonly writeonly",
    "in out inout uniform buffer shared attribute varying",
    "std140 std430 packed row_major column_major location binding offset",
    "double dvec3 dmat2 int64_t uint16_t float16_t f16vec2 u8vec4 float int",
    "texture2D sampler samplerShadow sampler1D sampler2DRect subpassInput textureCube imageBuffer",
    "set constant_id push_constant scalar component index xfb_offset buffer_reference",
    "110 120 130 150 330 400 450 460 core compatibility",
    "+ - * / % << >> & | ^ ,",
    "= += -= *= /= %= <<= &= |=",
    "< > <= >= == != && || ^^",
    "++ -- ! ~",
    "0 1 2 3 31 32 255 65536 2147483647 -2147483648 0u 1u 0xFFFFFFFFu",
    "0.0 1.0 -1.0 0.5 1e38 1e39 1e-45 true false",
    "x y xy yx zw xyz xxxx wzyx rgb length()",
    "break continue discard return",
    "abs sign floor fract sqrt log normalize length transpose inverse isnan dFdx floatBitsToInt",
    "min max mod pow step dot atan reflect modf frexp ldexp lessThan matrixCompMult clamp mix",
    "gl_Position gl_PointSize gl_FragCoord gl_FragColor gl_FragData[0] gl_FragDepth gl_VertexID gl_DepthRange.far",
];

/// `@` stands for the token or the statement that is wrapped.
const AROUND_TOKEN: &[&str] = &[
    "(@)",
    "-@",
    "@++",
    "--@",
    "(@, @)",
    "(@ = @)",
    "(true ? @ : @)",
    "(@ == @ ? @ : @)",
    "@[0]",
    "@[2]",
    "@.x",
    "vec4(@)",
];
const AROUND_STATEMENT: &[&str] = &[
    "{ @ }",
    "@ @",
    "if (false) @",
    "if (gl_DepthRange.far > 0.0) { @ } else return;",
    "for (int n = 0; n < 2; n++) { @ continue; }",
    "do { @ break; } while (true);",
    "while (bool b = false) @",
    "switch (1) { case 0: @ default: break; }",
];

/// `text` with one or two edits.
pub fn edit_tokens(text: &str, seed: u32) -> String {
    let mut random = Rng::with_seed(seed.into());
    let mut text = text.to_owned();
    for _ in 0..random.u8(1..3) {
        text = edit_once(&text, &mut random).unwrap_or(text);
    }
    text
}

fn edit_once(text: &str, random: &mut Rng) -> Option<String> {
    let (heading, body) = text.split_at(text.find('\n')?);
    if random.u8(..16) == 0 {
        let spec = heading.strip_prefix(MARKER)?.split(' ').next()?;
        return Some(format!("{MARKER}{spec} {}{body}", random.u16(..)));
    }
    let tokens = split(body);
    let visible: Vec<_> = (0..tokens.len()).filter(|&position| !tokens[position].trim().is_empty()).collect();
    let (at, other) = (*random.choice(&visible)?, *random.choice(&visible)?);
    let (token, statement) = (tokens[at], statement_around(&tokens, at));
    let (range, replacement) = match random.u8(..12) {
        0 => (at..at + 1, String::new()),
        1 => (at..at + 1, format!("{} {token}", any_word(random)?)),
        2..=4 => (at..at + 1, word_like(token, random).unwrap_or(tokens[other]).to_owned()),
        5 | 6 => (at..at + 1, random.choice(AROUND_TOKEN)?.replace('@', token)),
        7 => (at..at + 1, tokens[other].to_owned()),
        8 => (statement, String::new()),
        9 => (statement.start..statement.start, tokens[statement_around(&tokens, other)].concat()),
        10 => (statement.clone(), random.choice(AROUND_STATEMENT)?.replace('@', &tokens[statement].concat())),
        _ => {
            let everywhere = word_like(token, random).or_else(|| any_word(random))?;
            (0..tokens.len(), tokens.iter().map(|&it| if it == token { everywhere } else { it }).collect())
        }
    };
    Some([heading, &tokens[..range.start].concat(), &replacement, &tokens[range.end..].concat()].concat())
}

/// Words, numbers, runs of operators, and every other character by itself.
fn split(mut text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    while let Some(first) = text.chars().next() {
        let goes_on = |next: char| match first {
            '0'..='9' => next.is_ascii_alphanumeric() || next == '.',
            'a'..='z' | 'A'..='Z' | '_' => next.is_ascii_alphanumeric() || next == '_',
            _ => [first, next].iter().all(|&it| "+-*/%<>=!&|^".contains(it)),
        };
        let (token, rest) = text.split_at(text.find(|next| !goes_on(next)).unwrap_or(text.len()).max(first.len_utf8()));
        tokens.push(token);
        text = rest;
    }
    tokens
}

fn statement_around(tokens: &[&str], at: usize) -> std::ops::Range<usize> {
    let start = tokens[..at].iter().rposition(|token| [";", "{", "}"].contains(token)).map_or(0, |end| end + 1);
    let length = tokens[at..].iter().position(|&token| token == ";").unwrap_or(0);
    start..at + length + 1
}

fn word_like(token: &str, random: &mut Rng) -> Option<&'static str> {
    word_of(KINDS.iter().find(|kind| kind.split(' ').any(|word| word == token))?, random)
}

fn any_word(random: &mut Rng) -> Option<&'static str> {
    word_of(random.choice(KINDS)?, random)
}

fn word_of(kind: &'static str, random: &mut Rng) -> Option<&'static str> {
    random.choice(kind.split(' ').collect::<Vec<_>>())
}
