//! Every diagnostic code. An entry's doc comment is its manual page, and its example runs as a test.
//!
//! An example is the global part of an ESSL 3.00 fragment shader, unless the words after `glsl` give another version
//! or stage, or ask for `minimum` resources. Several examples in one entry are linked as a program.

use super::{Rule, Severity};

macro_rules! catalogue {
    ($($(#[doc = $doc:literal])+ $id:ident $name:ident,)*) => {
        /// What kind of mistake a diagnostic reports. Ids are stable: `E…` for errors and `W…` for warnings.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Code {
            $($(#[doc = $doc])+ $name,)*
            /// A finding of the linter, whose id is the rule's name.
            Lint(Rule),
        }

        impl Code {
            /// Every code of the compiler, in the order of the manual.
            pub const ALL: &[Code] = &[$(Code::$name),*];

            /// The stable id, such as `E0301`.
            pub fn id(self) -> &'static str {
                match self {
                    $(Code::$name => stringify!($id),)*
                    Code::Lint(rule) => rule.name(),
                }
            }

            fn doc_comment(self) -> &'static str {
                match self {
                    $(Code::$name => concat!($($doc, "\n"),+),)*
                    Code::Lint(rule) => rule.0.doc_comment,
                }
            }
        }
    };
}

impl Code {
    /// The compiler's code with this id, in either letter case. For a lint, see [`Rule::from_name`].
    pub fn from_id(id: &str) -> Option<Code> {
        Self::ALL.iter().copied().find(|code| code.id().eq_ignore_ascii_case(id))
    }

    /// The rule behind the code, with an example that breaks it, in Markdown.
    pub fn explanation(self) -> String {
        self.doc_comment().lines().flat_map(|line| [line.strip_prefix(' ').unwrap_or(line), "\n"]).collect()
    }

    /// The first paragraph of its [`explanation`](Self::explanation), in one line.
    pub fn summary(self) -> String {
        let lines = self.doc_comment().lines().map(str::trim).take_while(|line| !line.is_empty());
        lines.collect::<Vec<_>>().join(" ")
    }

    /// Whether a project may choose what becomes of it, as for a lint rule or a warning. An error stays an error.
    pub fn has_level(self) -> bool {
        self.severity() == Severity::Warning
    }

    pub(crate) fn severity(self) -> Severity {
        if self.id().starts_with('E') { Severity::Error } else { Severity::Warning }
    }
}

catalogue! {
    // The preprocessor

    /// Outside comments and switched-off regions, a shader may hold only the ASCII characters that GLSL uses.
    ///
    /// ```glsl
    /// float half_way = 0.5; $
    /// ```
    E0101 InvalidCharacter,

    /// A `/*` comment needs its `*/`.
    ///
    /// ```glsl
    /// void main() {} /* the end
    /// ```
    E0102 UnterminatedComment,

    /// A number must be a decimal, octal or hexadecimal integer, or a float. A leading `0` means octal.
    ///
    /// ```glsl
    /// int month = 09;
    /// ```
    E0103 InvalidNumber,

    /// From ESSL 3.00 on, an integer literal must fit into 32 bits.
    ///
    /// ```glsl
    /// uint big = 4294967296u;
    /// ```
    E0104 IntegerOverflow,

    /// A line that starts with `#` must be one of the directives that ESSL has.
    ///
    /// ```glsl
    /// #import lighting
    /// ```
    E0105 UnknownDirective,

    /// A directive must have the operands that it takes, and nothing after them.
    ///
    /// ```glsl
    /// #ifdef
    /// #endif
    /// ```
    E0106 MalformedDirective,

    /// Every `#if` needs one `#endif`, with any `#elif` and at most one last `#else` between them.
    ///
    /// ```glsl
    /// #if 1
    /// ```
    E0107 UnbalancedConditional,

    /// The expression of `#if`, `#elif` or `#line` takes integers and the operators of C. Unlike in C, a name that is
    /// no macro is an error there.
    ///
    /// ```glsl
    /// #if USE_FOG
    /// #endif
    /// ```
    E0108 InvalidCondition,

    /// The predefined macros, `defined`, and names that start with `GL_` cannot be defined or undefined.
    ///
    /// ```glsl
    /// #define GL_FAST 1
    /// ```
    E0109 ReservedMacro,

    /// A macro may be defined again only with the same parameters and body, or after `#undef`.
    ///
    /// ```glsl
    /// #define LIGHTS 2
    /// #define LIGHTS 4
    /// ```
    E0110 MacroRedefined,

    /// A call of a macro needs one argument for each parameter, and its closing parenthesis.
    ///
    /// ```glsl
    /// #define SQUARE(x) ((x) * (x))
    /// float area = SQUARE(2.0, 3.0);
    /// ```
    E0111 MacroArguments,

    /// The shader stopped its own compile.
    ///
    /// ```glsl
    /// #error shadows need depth textures
    /// ```
    E0112 ErrorDirective,

    /// `#version` comes before everything but comments and white space, and from ESSL 3.00 on in the very first line.
    ///
    /// ```glsl 100
    /// float early;
    /// #version 100
    /// ```
    E0113 MisplacedVersion,

    /// The version must be `100`, `300 es`, `310 es` or `320 es`, and no newer than the spec allows. Desktop GLSL is
    /// another language.
    ///
    /// ```glsl
    /// #version 330 core
    /// ```
    E0114 UnsupportedVersion,

    /// `require` fails for an extension that the context does not offer in this version.
    ///
    /// ```glsl
    /// #extension GL_OES_standard_derivatives : require
    /// ```
    E0115 UnsupportedExtension,

    /// `#extension` comes before the first token that is not part of a directive. Only WebGL 1 lets it come later.
    ///
    /// ```glsl
    /// float early;
    /// #extension all : warn
    /// ```
    E0116 LateExtension,

    /// From ESSL 3.00 on, `invariant(all)` is not for fragment shaders. Browsers also hold `optimize` and `debug` to
    /// `on` or `off`.
    ///
    /// ```glsl
    /// #pragma STDGL invariant(all)
    /// ```
    E0117 InvalidPragma,

    /// An included file could not be found or read, or includes itself.
    E0118 IncludeFailed,

    /// A SPIR-V module is cut short, damaged or invalid, or uses something that GLSL cannot express. The message starts
    /// with the place of the instruction, in words from the start of the module.
    E0119 UnreadableModule,

    /// `enable`, `warn` or `disable` names an extension that the context does not offer, so the directive does nothing.
    ///
    /// ```glsl 100 minimum
    /// #extension GL_OES_standard_derivatives : enable
    /// ```
    W0101 ExtensionNotOffered,

    /// The shader uses an extension whose behaviour is `warn`.
    ///
    /// ```glsl 100
    /// #extension GL_EXT_frag_depth : warn
    /// void main() { gl_FragDepthEXT = 0.5; }
    /// ```
    W0102 ExtensionUsed,

    /// A pragma that the language does not define is ignored. Desktop and Vulkan GLSL share their pragmas with other tools, so
    /// there only a likely mistake in `optimize` or `debug` is reported.
    ///
    /// ```glsl
    /// #pragma unroll_everything
    /// ```
    W0103 UnknownPragma,

    /// Names with `__` in them are reserved for drivers, and may clash with theirs.
    ///
    /// ```glsl
    /// #define MY__MACRO 1
    /// ```
    W0104 DoubleUnderscore,

    /// A literal does not fit its type. A float becomes infinite, and an ESSL 1.00 integer has no defined value.
    ///
    /// ```glsl
    /// float far = 1e39;
    /// ```
    W0105 LiteralOverflow,

    /// WebGL 1 lets `#extension` follow other tokens, and the directive holds from there on. ESSL does not.
    ///
    /// ```glsl 100
    /// float early;
    /// #extension GL_EXT_frag_depth : enable
    /// ```
    W0106 LateExtensionTolerated,

    // Syntax

    /// The tokens do not follow the grammar.
    ///
    /// ```glsl
    /// float gain = ;
    /// ```
    E0201 Syntax,

    /// The word is reserved in this version, and cannot be used at all.
    ///
    /// ```glsl
    /// float half = 0.5;
    /// ```
    E0202 ReservedWord,

    /// The feature, type or built-in belongs to another version or stage, or to an extension that is not enabled.
    ///
    /// ```glsl 100
    /// int odd = 7 % 2;
    /// ```
    E0203 Unavailable,

    // Names and declarations

    /// A name must be declared before it is used, in a scope around the use.
    ///
    /// ```glsl
    /// uniform vec4 uColor;
    /// vec4 tint() { return uColour; }
    /// ```
    E0301 Undeclared,

    /// A name may be declared once in a scope, whether as a variable, a function, a structure, a block or a field.
    ///
    /// ```glsl
    /// float gain;
    /// int gain;
    /// ```
    E0302 Redeclared,

    /// Names that start with `gl_` are reserved. WebGL also reserves `webgl_…`, `_webgl_…`, and names with `__` in
    /// them.
    ///
    /// ```glsl
    /// float gl_Gain;
    /// ```
    E0303 ReservedName,

    /// The name is declared, but not as what its use needs: a value, a type or a function.
    ///
    /// ```glsl
    /// float gain;
    /// float twice() { return gain(2.0); }
    /// ```
    E0304 WrongKindOfName,

    /// A type with no default precision needs a qualifier, or a `precision` statement before it. Fragment shaders have
    /// no default for `float`, and no stage has one for most samplers.
    ///
    /// ```glsl
    /// uniform sampler3D volume;
    /// ```
    E0305 MissingPrecision,

    /// Only numbers and opaque types have a precision, and a `precision` statement takes `float`, `int` or an opaque
    /// type.
    ///
    /// ```glsl
    /// precision highp vec3;
    /// ```
    E0306 InvalidPrecision,

    /// An array's size is a constant integer above zero. It may be left out only where something else gives it.
    ///
    /// ```glsl
    /// float weights[0];
    /// ```
    E0307 InvalidArraySize,

    /// The type cannot be declared here, or with this storage qualifier.
    ///
    /// ```glsl
    /// in bool visible;
    /// ```
    E0308 InvalidType,

    /// Constants need an initializer, and uniforms, inputs, outputs and shared variables cannot have one.
    ///
    /// ```glsl
    /// uniform float gain = 1.0;
    /// ```
    E0309 InvalidInitializer,

    /// A constant expression is made of literals, `const` variables, and operators, constructors and built-in functions
    /// on those.
    ///
    /// ```glsl
    /// uniform float gain;
    /// const float twice = gain * 2.0;
    /// ```
    E0310 NotConstant,

    /// A structure cannot be defined inside another, inside a block, or in a parameter list.
    ///
    /// ```glsl
    /// struct Light { struct Cone { float angle; } cone; };
    /// ```
    E0311 InvalidStruct,

    /// Only a few built-in variables may be redeclared: at global scope, once, before their use, and with their own
    /// type.
    ///
    /// ```glsl vertex
    /// #extension GL_ANGLE_clip_cull_distance : require
    /// out highp int gl_ClipDistance[2];
    /// ```
    E0312 InvalidRedeclaration,

    /// Browsers let an ESSL 1.00 global start from a uniform or another global. ESSL asks for a constant expression.
    ///
    /// ```glsl 100
    /// uniform float gain;
    /// float twice = gain * 2.0;
    /// ```
    W0301 LenientInitializer,

    // Expressions

    /// ESSL converts nothing by itself: a value must have exactly the type that its place needs.
    ///
    /// ```glsl
    /// float gain = 1;
    /// ```
    E0401 TypeMismatch,

    /// The operator is not defined for these types.
    ///
    /// ```glsl
    /// vec3 sum = vec3(1.0) + vec2(1.0);
    /// ```
    E0402 InvalidOperands,

    /// Only a writable variable, or a part of one, can be assigned, stepped, or passed as `out` or `inout`.
    ///
    /// ```glsl
    /// uniform float gain;
    /// void mute() { gain = 0.0; }
    /// ```
    E0403 NotAssignable,

    /// A constructor needs enough components and no unused argument; for a structure or an array, one argument of the
    /// right type for each part.
    ///
    /// ```glsl
    /// vec4 color = vec4(vec3(1.0));
    /// ```
    E0404 InvalidConstructor,

    /// No function of this name takes these arguments, or more than one takes them equally well.
    ///
    /// ```glsl
    /// float lit = max(0.5, 0);
    /// ```
    E0405 NoMatchingOverload,

    /// A structure has only its own fields. A vector takes up to four of its components from one of `xyzw`, `rgba` and
    /// `stpq`.
    ///
    /// ```glsl
    /// float depth = vec2(1.0).z;
    /// ```
    E0406 InvalidField,

    /// Arrays, vectors and matrices take one integer as an index. Fragment outputs, blocks and opaque types restrict it
    /// further.
    ///
    /// ```glsl
    /// float first = vec2(1.0)[0.0];
    /// ```
    E0407 InvalidIndex,

    /// A constant index must lie inside the array, vector or matrix.
    ///
    /// ```glsl
    /// float third = vec2(1.0)[2];
    /// ```
    E0408 IndexOutOfRange,

    /// The built-in function asks more of this argument than its type.
    ///
    /// ```glsl
    /// uniform sampler2D map;
    /// vec4 shifted() { return textureOffset(map, vec2(0.0), ivec2(99)); }
    /// ```
    E0409 InvalidArgument,

    /// A `writeonly` variable cannot be read nor a `readonly` one written, and a call cannot drop memory qualifiers.
    ///
    /// ```glsl 310 compute
    /// layout(std430) writeonly buffer Data { float total; };
    /// float peek() { return total; }
    /// ```
    E0410 MemoryAccess,

    /// An array whose size is not known yet can only be indexed, and for some only by constants.
    ///
    /// ```glsl vertex
    /// #extension GL_ANGLE_clip_cull_distance : require
    /// int planes() { return gl_ClipDistance.length(); }
    /// ```
    E0411 UnsizedUse,

    /// The operation has no defined result for these constants. The value that browsers give it is used.
    ///
    /// ```glsl
    /// int quotient = 1 / 0;
    /// ```
    W0401 UndefinedConstant,

    /// The index is always out of range. It is not a constant expression, so it is clamped and not refused.
    ///
    /// ```glsl
    /// float third() { return vec2(1.0)[(0, 2)]; }
    /// ```
    W0402 IndexClamped,

    // Statements and functions

    /// A condition is a single `bool`. Numbers and vectors are not true or false.
    ///
    /// ```glsl
    /// void main() { if (1) {} }
    /// ```
    E0501 ConditionNotBool,

    /// The statement needs a loop, a `switch`, global scope or another stage around it.
    ///
    /// ```glsl
    /// void main() { break; }
    /// ```
    E0502 MisplacedStatement,

    /// A `switch` takes an integer and starts with a label. Its labels are distinct constants of that type, and the
    /// last has a statement after it.
    ///
    /// ```glsl
    /// void main() { switch (1) { case 1: case 1: break; } }
    /// ```
    E0503 InvalidSwitch,

    /// `return` has a value exactly if its function has a result, and such a function has at least one `return`.
    ///
    /// ```glsl
    /// float gain() { return; }
    /// ```
    E0504 InvalidReturn,

    /// A shader has one `void main()`, without parameters.
    ///
    /// ```glsl
    /// int main() { return 0; }
    /// ```
    E0505 InvalidMain,

    /// All declarations of one overload agree in their result and their qualifiers, only one has a body, and none is a
    /// built-in function's.
    ///
    /// ```glsl
    /// float gain();
    /// int gain() { return 1; }
    /// ```
    E0506 ConflictingFunction,

    /// A function that is called needs a body in the same shader.
    ///
    /// ```glsl
    /// void light();
    /// void main() { light(); }
    /// ```
    E0507 UndefinedFunction,

    /// No function may call itself, even through others, and even if nothing calls it.
    ///
    /// ```glsl
    /// int depth(int n) { return depth(n - 1); }
    /// ```
    E0508 Recursion,

    /// In a tessellation control shader, `barrier()` stands directly in `main`, and before any `return`.
    ///
    /// ```glsl 320 tess_control
    /// layout(vertices = 3) out;
    /// void main() { if (gl_InvocationID == 0) barrier(); }
    /// ```
    E0509 MisplacedBarrier,

    /// A control-flow attribute must suit its statement, and take the argument that it needs.
    ///
    /// ```glsl 310
    /// #extension GL_EXT_control_flow_attributes : require
    /// void main() { [[dependency_length(0)]] for (int i = 0; i < 2; i++) {} }
    /// ```
    E0510 InvalidAttribute,

    /// The attribute is unknown, or means nothing on this statement, and is ignored.
    ///
    /// ```glsl 310
    /// #extension GL_EXT_control_flow_attributes : require
    /// void main() { [[unroll]] if (true) {} }
    /// ```
    W0501 IgnoredAttribute,

    // Qualifiers and interfaces

    /// A declaration has at most one qualifier of each kind. Before ESSL 3.10 their order is `invariant`, interpolation
    /// or layout, storage, precision.
    ///
    /// ```glsl
    /// highp uniform float gain;
    /// ```
    E0601 QualifierOrder,

    /// The qualifier does not apply to this kind of declaration, or in this stage.
    ///
    /// ```glsl
    /// flat uniform float gain;
    /// ```
    E0602 InvalidQualifier,

    /// `invariant` is for outputs, and in ESSL 1.00 for varyings. It stands at global scope.
    ///
    /// ```glsl
    /// invariant uniform float gain;
    /// ```
    E0603 InvalidInvariant,

    /// Integers cannot be interpolated, so a varying that holds one must be `flat`.
    ///
    /// ```glsl
    /// in int material;
    /// ```
    E0604 MissingFlat,

    /// The layout qualifier is unknown, has a wrong value, or does not apply to this declaration.
    ///
    /// ```glsl
    /// layout(std140) uniform float gain;
    /// ```
    E0605 InvalidLayout,

    /// The declaration or the stage needs a layout qualifier that it does not have.
    ///
    /// ```glsl
    /// out vec4 color;
    /// out vec4 normal;
    /// ```
    E0606 MissingLayout,

    /// Two declarations claim the same location, binding or offset, or give one stage different layouts.
    ///
    /// ```glsl
    /// layout(location = 0) out vec4 color;
    /// layout(location = 0) out vec4 normal;
    /// ```
    E0607 ConflictingLayout,

    /// A fragment shader writes its results in one way, and some ways rule out other features.
    ///
    /// ```glsl 100
    /// void main() { gl_FragColor = gl_FragData[0]; }
    /// ```
    E0608 ConflictingOutputs,

    /// A block is `uniform`, `buffer`, `in` or `out`, in a stage that has such blocks, and holds no opaque type.
    ///
    /// ```glsl
    /// uniform Material { sampler2D map; };
    /// ```
    E0609 InvalidBlock,

    /// In Vulkan GLSL, the qualifier means nothing where it stands. glslang passes over it, so it is no error.
    ///
    /// ```glsl vulkan
    /// layout(set = 1, location = 0) out vec4 color;
    /// void main() { color = vec4(1.0); }
    /// ```
    W0601 IgnoredQualifier,

    // WebGL's own rules

    /// WebGL runs only ESSL 1.00 loops whose length is plain to see: `for`, with one index that starts at a constant,
    /// is compared with a constant, steps by a constant, and is not changed in the body.
    ///
    /// ```glsl 100
    /// uniform int count;
    /// void main() { for (int i = 0; i < count; i++) {} }
    /// ```
    E0701 RestrictedLoop,

    /// In WebGL, an ESSL 1.00 index is made of constants and loop indices. Only a vertex shader's uniforms take any
    /// index.
    ///
    /// ```glsl 100
    /// uniform int which;
    /// uniform vec4 colors[4];
    /// void main() { gl_FragColor = colors[which]; }
    /// ```
    E0702 RestrictedIndex,

    /// `?:` does not take arrays or structures in WebGL or ESSL 1.00. WebGL 2 also bars `void` there, and arrays and
    /// `void` from `,`.
    ///
    /// ```glsl
    /// struct Light { float power; };
    /// Light pick(bool first, Light a, Light b) { return first ? a : b; }
    /// ```
    E0703 RestrictedOperand,

    /// WebGL allows four levels of structures.
    ///
    /// ```glsl
    /// struct A { int x; };
    /// struct B { A a; };
    /// struct C { B b; };
    /// struct D { C c; };
    /// struct E { D d; };
    /// ```
    E0704 StructNesting,

    /// Browsers refuse a `for` or `while` loop whose condition is always true, unless it holds a `break` or a `return`.
    ///
    /// ```glsl
    /// void main() { while (true) {} }
    /// ```
    E0705 EndlessLoop,

    // Limits

    /// The shader or program needs more of something than the context has. The message names the resource.
    ///
    /// ```glsl
    /// layout(location = 99) out vec4 color;
    /// ```
    E0801 ResourceExceeded,

    /// The shader is past one of the limits that keep hostile text harmless. The message names it.
    E0802 LimitExceeded,

    /// A token has at most 256 characters in WebGL 1, and 1024 elsewhere.
    E0803 TokenTooLong,

    // Linking

    /// A program is a vertex and a fragment shader, with or without both tessellation stages and a geometry shader, or
    /// else one compute shader. Each must have compiled. A separable program may leave stages out.
    ///
    /// ```glsl 310 vertex
    /// void main() {}
    /// ```
    ///
    /// ```glsl 310 compute
    /// layout(local_size_x = 1) in;
    /// void main() {}
    /// ```
    E0901 InvalidStages,

    /// The shaders of a program have the same `#version`.
    ///
    /// ```glsl 100 vertex
    /// void main() {}
    /// ```
    ///
    /// ```glsl 300 fragment
    /// void main() {}
    /// ```
    E0902 VersionMismatch,

    /// A compute shader declares its work-group size, a tessellation control shader its `vertices`, an evaluation shader
    /// its primitive mode, and a geometry shader both its primitives and `max_vertices`.
    ///
    /// ```glsl 320 vertex
    /// void main() {}
    /// ```
    ///
    /// ```glsl 320 geometry
    /// layout(points) in;
    /// layout(points) out;
    /// void main() {}
    /// ```
    ///
    /// ```glsl 320 fragment
    /// void main() {}
    /// ```
    E0903 MissingStageLayout,

    /// An input that a shader mentions must be an output of the stage before it, by name or by `location`.
    ///
    /// ```glsl vertex
    /// out vec2 texCoord;
    /// void main() { texCoord = vec2(0.0); }
    /// ```
    ///
    /// ```glsl fragment
    /// in highp vec2 texcoord;
    /// out highp vec4 color;
    /// void main() { color = texcoord.xyxy; }
    /// ```
    E0904 MissingOutput,

    /// An input and its output agree in type, interpolation, `patch` and `location`, and in ESSL 1.00 in `invariant`.
    /// Their precisions may differ.
    ///
    /// ```glsl vertex
    /// out vec3 shade;
    /// void main() { shade = vec3(1.0); }
    /// ```
    ///
    /// ```glsl fragment
    /// in highp vec4 shade;
    /// out highp vec4 color;
    /// void main() { color = shade; }
    /// ```
    E0905 VaryingMismatch,

    /// Stages that declare the same uniform agree in its type, precision, layout and memory qualifiers. The default
    /// precision of `float` and `int` is `highp` in a vertex shader, and seldom so in a fragment shader. In Vulkan GLSL,
    /// two stages use one set and binding as different types of descriptor.
    ///
    /// ```glsl vertex
    /// uniform int mode;
    /// void main() { gl_Position = vec4(mode); }
    /// ```
    ///
    /// ```glsl fragment
    /// uniform int mode;
    /// out highp vec4 color;
    /// void main() { color = vec4(mode); }
    /// ```
    E0906 UniformMismatch,

    /// Stages that declare the same uniform or storage block agree in its members, layout, binding and array size, and
    /// in whether it has an instance name. WebGL compares precisions too. Only one stage may use a `packed` block.
    ///
    /// ```glsl vertex
    /// uniform Camera { highp mat4 view; highp mat4 projection; };
    /// void main() {}
    /// ```
    ///
    /// ```glsl fragment
    /// uniform Camera { highp mat4 view; };
    /// void main() {}
    /// ```
    E0907 BlockMismatch,

    /// The API names a member of a block with no instance name by that name alone, so nothing else may have it.
    ///
    /// ```glsl vertex
    /// uniform Frame { highp float time; };
    /// void main() {}
    /// ```
    ///
    /// ```glsl fragment
    /// uniform highp float time;
    /// void main() {}
    /// ```
    E0908 AmbiguousName,

    /// Two attributes or two uniforms of a program may not share a location, nor two atomic counters an offset.
    ///
    /// ```glsl 310 vertex
    /// layout(location = 0) uniform highp vec4 corners[4];
    /// void main() {}
    /// ```
    ///
    /// ```glsl 310 fragment
    /// layout(location = 3) uniform highp vec4 tint;
    /// void main() {}
    /// ```
    E0909 OverlappingLocations,

    /// In ESSL 1.00, `gl_FragCoord` and `gl_PointCoord` are invariant only if `gl_Position` and `gl_PointSize` are.
    /// Neighbouring stages agree on the lengths of `gl_ClipDistance` and `gl_CullDistance`, and on `gl_PerVertex`.
    ///
    /// ```glsl 100 vertex
    /// void main() { gl_Position = vec4(0.0); }
    /// ```
    ///
    /// ```glsl 100 fragment
    /// invariant gl_FragCoord;
    /// void main() { gl_FragColor = gl_FragCoord; }
    /// ```
    E0910 BuiltinMismatch,

    /// An input that the shader never mentions differs from the output of its name. Chromium links such a program, though
    /// the specification says that it fails.
    ///
    /// ```glsl vertex
    /// out vec3 shade;
    /// void main() {}
    /// ```
    ///
    /// ```glsl fragment
    /// in highp vec4 shade;
    /// void main() {}
    /// ```
    W0901 UnusedVaryingMismatch,

    /// A stage reads an input that the stage before it does not give. From GLSL 1.30 to 4.10 drivers link such a program,
    /// and the input has no defined value.
    W0902 UnfedInput,

    // Translating

    /// The chosen output cannot hold the shader. The message names the feature, and the version that it needs. The
    /// target `glsl` picks a version that is high enough.
    E1001 TargetLacksFeature,

    /// An option applies to the shader, but cannot be carried out for it. The message names the option.
    E1002 OptionUnavailable,

    /// A name of the interface could not be kept, because the output reserves it, or calls a built-in function that it
    /// would hide. It got the prefix `_u`, and the program must look it up so.
    W1003 NameNotKept,

    /// Up to GLSL 4.10, `invariant` must be on both ends of a varying, and ESSL 3.00 bars it from inputs. So an output
    /// whose other end is unknown loses it, or the stages would not link.
    W1004 InvariantNotKept,

    /// The shader leans on state that desktop OpenGL keeps for it, and the target has none: the first value of a
    /// uniform, user clip planes, or the colour of back faces. The message says what happens in its place.
    W1005 StateNotKept,

    /// HLSL and Metal have 16 samplers in a stage, and the shader samples more textures than that. So some elements of
    /// an array share one sampler, which filters and wraps them all alike. Its binding lists them in `shared_with`.
    W1006 SamplerShared,

    /// The shader is valid, but Vulkan has no way to say something in it: `EXT_YUV_target` or
    /// `EXT_shader_pixel_local_storage`.
    E1101 NotInVulkan,

    /// The shader is valid, but its SPIR-V would be past one of that format's limits. The message names it.
    E1102 SpirvLimit,

    /// Two descriptors are given one set and binding, or two variables one location. Vulkan allows neither.
    E1103 ChoiceClash,

    /// A stage lacks a `layout` that OpenGL misses only when it links, such as a geometry shader's `max_vertices`. A
    /// SPIR-V module must have it, so the smallest is assumed.
    W1104 LayoutAssumed,

    /// A stage was translated to SPIR-V without the rest of its program, and got a location or a binding that nothing had
    /// fixed. Another stage that is translated so may use that number for something else.
    W1105 NumbersAssumed,
}
