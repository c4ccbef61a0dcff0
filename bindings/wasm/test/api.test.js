import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { check, Compiler, link, lint, OUTPUTS, reflect, translate } from "chamfer";
import * as full from "chamfer/full";
import { fragment, vertex } from "./support.js";

const VERTEX = vertex("attribute vec4 at; varying vec2 uv; void main() { uv = at.xy; gl_Position = at; }", "a.vert");
const FRAGMENT = fragment(
  "precision mediump float; varying vec2 uv; uniform vec2 tint; void main() { gl_FragColor = vec4(uv, tint); }",
  "a.frag",
);

test("the script that holds the main module is at most 330 kB gzipped", () => {
  const { length } = gzipSync(readFileSync(new URL("../dist/generated/main_packed.js", import.meta.url)));
  assert.ok(length <= 330_000, `it is ${length} bytes`);
});

test("each compiler takes the seed of its hashes from the host", (context) => {
  const random = context.mock.method(crypto, "getRandomValues");
  const [one, other] = [new Compiler(), new Compiler()];
  assert.equal(random.mock.callCount(), 2);
  assert.deepEqual(one.translate([VERTEX, FRAGMENT]), other.translate([VERTEX, FRAGMENT]));
});

test("the main module reports as the full one does, and says what it lacks", () => {
  const [shader, options] = [vertex('#include "x"\nvoid main() {}'), { include: () => "/* é */ flaot x;" }];
  assert.deepEqual(new full.Compiler(options).check(shader), check(shader, options));
  assert.deepEqual(full.link([VERTEX, FRAGMENT]), link([VERTEX, FRAGMENT]));
  assert.deepEqual(full.reflect(VERTEX), reflect(VERTEX));
  const lacking = [
    () => translate(VERTEX, { output: "spirv" }),
    () => check(VERTEX, { rules: { uninitialized: "allow" } }),
    () => translate(VERTEX, { output: "minified" }),
    () => check(VERTEX, { spec: "gl" }),
    () => check(VERTEX, { vulkan: {} }),
    () => lint(VERTEX),
    () => new Compiler().lint(VERTEX),
  ];
  for (const call of lacking) {
    assert.throws(call, { name: "TypeError", message: /import from "chamfer\/full"/ });
  }
});

/** The value that a constant expression of the type `float` is folded to. */
function folded(expression) {
  const source = `#version 300 es\nflat out uint bits; void main() { bits = floatBitsToUint(${expression}); }`;
  const [, bits] = /_ubits = (\d+)u;\s*}\s*$/.exec(translate(vertex(source), { init_position: false }).code);
  return new Float32Array(Uint32Array.of(Number(bits)).buffer)[0];
}

test("float literals of every magnitude are read exactly", () => {
  for (const digits of ["1", "7.0064923", "3.4028235", "1234567890123456789", "0.1234567890123456789012345"]) {
    for (let exponent = -70; exponent <= 45; exponent++) {
      const literal = `${digits}e${exponent}`;
      assert.equal(folded(literal), Math.fround(Number(literal)), literal);
    }
  }
});

test("constants are folded with the right function of `Math`", () => {
  for (const name of "sin cos tan asin acos atan sinh cosh tanh asinh atanh exp log log2".split(" ")) {
    assert.equal(folded(`${name}(0.75)`), Math.fround(Math[name](0.75)), name);
  }
  const others = ["acosh(2.0)", "atan(1.0, 2.0)", "pow(3.0, 2.0)", "pow(1.0, 1e39)", "exp2(-3.0)"];
  assert.deepEqual(others.map(folded), [Math.acosh(2), Math.atan2(1, 2), 9, 1, 0.125].map(Math.fround));
});

test("a mistake has a code, a place, help and a fix", () => {
  assert.deepEqual(check(VERTEX), { ok: true, log: "", diagnostics: [] });
  const { ok, log, diagnostics } = check(vertex("void main() {\n  gl_PointSize = 1;\n}", "dot.vert"));
  assert.equal(ok, false);
  assert.match(log, /^ERROR: 0:2: '1' : /);
  const place = { stage: "vertex", file: "dot.vert", line: 2, column: 18, start: 31, end: 32 };
  const [{ code, severity, location, fix }] = diagnostics;
  assert.match(code, /^E\d{4}$/);
  assert.deepEqual([severity, location, fix.certain], ["error", place, true]);
  assert.equal(fix.replacement, "1.0");
});

test("positions count as JavaScript's strings do", () => {
  for (const lineEnd of ["\n", "\r\n", "\r"]) {
    const line = "/* é日本😀\ud800 */ void main() { missing; }";
    const source = `// 😀${lineEnd}${line}`;
    const { location } = check(vertex(source)).diagnostics[0];
    assert.equal(source.slice(location.start, location.end), "missing");
    assert.deepEqual([location.line, location.column], [2, line.indexOf("missing") + 1]);
  }
});

test("the spec follows each shader's version unless it is given", () => {
  const compiler = new Compiler();
  const derivatives = fragment("#extension GL_OES_standard_derivatives : require\nvoid main() {}");
  const compute = { stage: "compute", source: "#version 310 es\nlayout(local_size_x = 1) in; void main() {}" };
  assert.ok([compute, derivatives, compute].every((shader) => compiler.check(shader).ok));
  compiler.configure({ spec: "webgl2" });
  assert.ok([compute, derivatives].every((shader) => !compiler.check(shader).ok));
});

test("the baseline, extensions and resources describe the context", () => {
  const shader = fragment("#extension GL_EXT_draw_buffers : require\nvoid main() { gl_FragData[3] = vec4(0); }");
  const offered = { baseline: "minimum", extensions: ["GL_EXT_draw_buffers"] };
  const contexts = [{}, { extensions: [] }, { baseline: "minimum" }, offered];
  contexts.push({ ...offered, resources: { MaxDrawBuffers: 4 } });
  assert.deepEqual(
    contexts.map((options) => check(shader, options).ok),
    [true, false, false, false, true],
  );
});

test("a shader is translated to each output, with the options", () => {
  assert.match(translate(VERTEX).code, /attribute highp vec4 _uat;/);
  assert.match(translate(VERTEX, { output: "glsl330", keep_names: true }).code, /^#version 330.*in vec4 at;/s);
  assert.deepEqual(full.OUTPUTS, [...OUTPUTS, "minified", "vulkan", "spirv", "spirv-opengl", "wgsl", "hlsl", "msl"]);
  for (const output of OUTPUTS) {
    assert.equal(translate(VERTEX, { output }).code, full.translate(VERTEX, { output }).code);
  }
  const { spirv, code } = full.translate(VERTEX, { output: "spirv" });
  assert.ok(spirv instanceof Uint32Array);
  assert.deepEqual([spirv[0], code], [0x07230203, undefined]);
});

test("the version of Vulkan and the limits are options too", () => {
  assert.equal(full.translate(VERTEX, { target_env: "vulkan1.1", output: "spirv" }).spirv[1], 0x00010300);
  assert.match(check(VERTEX, { limits: { tokens: 10 } }).log, /limit `tokens`/);
});

test("the full module reads desktop GLSL by its version, where the main one gives the browser's verdict", () => {
  const shader = fragment("#version 330\nuniform float gain; out vec4 colour; void main() { colour = vec4(gain * 2); }");
  assert.deepEqual([full.check(shader).ok, check(shader).ok], [true, false]);
  assert.equal(full.reflect(shader).reflection.version, 330);
  assert.ok(check(fragment(full.translate(shader, { output: "essl300" }).code)).ok);
  assert.ok(full.check(vertex("void main() { gl_Position = ftransform(); }"), { spec: "gl" }).ok);
});

test("a desktop program may have several shaders of one stage", () => {
  const main = vertex("#version 330\nuniform float gain; vec4 place(); void main() { gl_Position = place() * gain; }", "main");
  const library = vertex("#version 330\nuniform float gain; vec4 place() { return vec4(gain); }", "library");
  assert.deepEqual([full.check(main).ok, full.link([main]).ok], [true, false]);
  const { ok, shaders } = full.translate([main, library], { output: "glsl330" });
  assert.ok(ok && shaders[0].code.includes("vec4(_ugain)") && shaders[0].code === shaders[1].code);

  const other = vertex(library.source.replace("float", "int"), "other");
  const [{ location }] = full.link([main, other]).diagnostics;
  assert.deepEqual([location.file, other.source.slice(location.start, location.end)], ["other", "gain"]);
});

test("SPIR-V has the numbers that the caller chooses, and says what to bind", () => {
  const options = { output: "spirv", vulkan: { set: 2, locations: { at: 5 } } };
  const { descriptors, inputs } = full.translate([VERTEX, FRAGMENT], options).vulkan;
  assert.deepEqual([descriptors[0].set, descriptors[0].members[0].name, inputs[0].location], [2, "tint", 5]);
  assert.deepEqual(full.reflect(FRAGMENT, options).vulkan.descriptors, descriptors);
  assert.equal("vulkan" in full.link([VERTEX, FRAGMENT]), false);
  assert.throws(() => full.check(VERTEX, { vulkan: { sets: 1 } }), { name: "TypeError", message: /`sets`/ });
});

test("Vulkan GLSL keeps its sets and bindings, and has stages of its own", () => {
  const source = "#version 450\nlayout(set = 2, binding = 1) buffer Data { int count; }; void main() { count++; }";
  const [{ set, binding }] = full.reflect({ stage: "compute", source }, { spec: "vulkan", output: "spirv" }).vulkan.descriptors;
  assert.deepEqual([set, binding], [2, 1]);
  const miss = { stage: "miss", source: "#version 460\n#extension GL_EXT_ray_tracing : require\nvoid main() {}" };
  assert.deepEqual([full.check(miss).ok, check(miss).ok], [true, false]);
});

test("from GLSL 4.50 on, a shader that leaves OpenGL is Vulkan's unless the spec says otherwise", () => {
  const shader = vertex("#version 450\nlayout(location = 0) in vec4 at; void main() { gl_Position = at; }");
  const words = (spec) => full.translate(shader, { spec, output: "spirv" }).spirv;
  assert.deepEqual(words(undefined), words("vulkan"));
  assert.notDeepEqual(words(undefined), words("gl"));
  assert.ok(full.translate(vertex("#version 450\nuniform vec4 at; void main() { gl_Position = at; }")).ok);
});

test("a SPIR-V module is read as a shader that translates like any other", () => {
  const source = "#version 450\nlayout(constant_id = 7) const float SIZE = 1.0; void main() { gl_PointSize = SIZE; }";
  const { spirv } = full.translate(vertex(source), { spec: "vulkan", output: "spirv" });
  const shader = full.decompile(spirv, { constants: { 7: 2.5 } });
  assert.deepEqual([shader.ok, shader.stage], [true, "vertex"]);
  assert.match(full.translate(shader, { spec: "vulkan", output: "msl" }).code, /2\.5/);
  assert.match(full.decompile(spirv.subarray(0, 6)).log, /word/);
  assert.throws(() => full.decompile(spirv, { entryPoint: "main" }), { name: "TypeError", message: /entryPoint/ });
});

test("WGSL comes with its bindings", () => {
  const [{ code }, { bindings }] = full.translate([VERTEX, FRAGMENT], { output: "wgsl" }).shaders;
  assert.match(code, /@vertex/);
  assert.equal(bindings.find(({ kind }) => kind === "uniform_buffer").members[0].name, "tint");
});

test("a minified shader keeps the names of its interface", () => {
  const { code } = full.translate(FRAGMENT, { output: "minified" });
  assert.ok(code.length < FRAGMENT.source.length && code.includes("tint") && link([VERTEX, fragment(code)]).ok, code);
});

test("the formatter gives the text, or the reason why it must stay", () => {
  assert.deepEqual(full.format("void main(){x=1;}"), { ok: true, code: "void main() {\n    x = 1;\n}\n" });
  assert.equal(full.format("void f(){g();}", { indent: "tab" }).code, "void f() {\n\tg();\n}\n");
  assert.ok(full.format("float x=first+second+third;", { line_width: 20 }).code.trim().includes("\n"));
  const { ok, line } = full.format("void main() {\n}}");
  assert.deepEqual([ok, line], [false, 2]);
  for (const style of [{ indent: 0 }, { line_width: -1 }, { lineWidth: 80 }]) {
    assert.throws(() => full.format("", style), TypeError);
  }
});

test("a nameless structure gets the name that a native build gives it", () => {
  assert.match(translate(vertex("struct { float a; } s; void main() { s.a = 1.0; }")).code, /_0s6c7910cb3a49cc9b/);
});

test("there is no code for a shader that is wrong, or that the output cannot hold", () => {
  const compute = { stage: "compute", source: "#version 310 es\nlayout(local_size_x = 1) in; void main() {}" };
  for (const result of [translate(vertex("void main() { x; }")), translate(compute, { output: "glsl130" })]) {
    assert.deepEqual([result.ok, result.diagnostics.length, "code" in result], [false, 1, false]);
  }
});

test("a program is linked and translated in the caller's order", () => {
  const program = translate([FRAGMENT, VERTEX], { output: "essl300" });
  assert.ok(program.ok);
  assert.match(program.shaders[0].code, /in mediump vec2 _uuv;/);
  assert.match(program.shaders[1].code, /out highp vec2 _uuv;/);
  assert.deepEqual(
    [...program.attributes, ...program.uniforms].map(({ name, type }) => [name, type]),
    [
      ["at", 0x8b52],
      ["tint", 0x8b50],
    ],
  );
  assert.deepEqual(program.varyings[0].packing.placements, [{ name: "uv", rows: 1, columns: 2, position: [0, 0] }]);
});

test("a link error points into both stages, and a compile error is said once", () => {
  const other = fragment("varying lowp vec4 uv; void main() { gl_FragColor = uv; }", "b.frag");
  const { ok, shaders, diagnostics } = link([VERTEX, other]);
  assert.deepEqual([ok, shaders[0].ok, shaders[1].ok], [false, true, true]);
  const [{ location, labels }] = diagnostics;
  assert.deepEqual([location.file, labels[0].location.file].sort(), ["a.vert", "b.frag"]);
  assert.equal(link([VERTEX, fragment("void main() { x; }")]).diagnostics.length, 1);
  assert.ok([[], [VERTEX], [VERTEX, VERTEX, FRAGMENT]].every((shaders) => !translate(shaders).ok));
});

test("reflection gives block layouts, and refuses what is too large to list", () => {
  const { reflection } = reflect(vertex("#version 300 es\nuniform B { float a; mat3 b; }; void main() {}"));
  const [{ size, fields }] = reflection.uniform_blocks;
  assert.deepEqual([size, fields[1].offset, fields[1].matrix_stride], [64, 16, 16]);

  const nested = Array.from({ length: 20 }, (_, level) => `struct S${level + 1} { S${level} a, b; };`);
  const huge = vertex(`struct S0 { float x; }; ${nested.join("")} uniform S20 all; void main() {}`);
  assert.throws(() => reflect(huge, { spec: "gles2" }), /reflected_variables/);
  assert.ok(check(VERTEX).ok);
});

test("includes come through the callback, and mistakes stand in their own file", () => {
  const calls = [];
  const files = { outer: { name: "lib/outer", source: "#include <inner>" }, inner: "\nconst float X = 1;" };
  const include = (...call) => (calls.push(call), files[call[0]]);
  const shader = vertex('#include "outer"\nvoid main() {}', "main");
  const { file, line } = check(shader, { include }).diagnostics[0].location;
  assert.deepEqual([file, line], ["inner", 2]);
  assert.deepEqual(calls, [
    ["outer", "main", false],
    ["inner", "lib/outer", true],
  ]);
  assert.match(check(shader).log, /no directive `#include`/);
});

test("a callback that fails gives a diagnostic, and leaves the compiler whole", () => {
  const compiler = new Compiler();
  const callbacks = [
    [() => undefined, /no such file/],
    [() => assert.fail("the disk is gone"), /the disk is gone/],
    [async () => "", /at once/],
    [() => compiler.check(VERTEX), /inside its own/],
    [() => compiler.free(), /inside its own/],
  ];
  for (const [include, reason] of callbacks) {
    compiler.configure({ include });
    assert.match(compiler.check(vertex('#include "x"\nvoid main() {}')).log, reason);
    assert.ok(compiler.check(VERTEX).ok);
  }
  assert.ok(check(vertex('#include "x"'), { include: () => check(VERTEX).ok && VERTEX.source }).ok);
});

test("a wrong call is a TypeError that names the cause", () => {
  const wrongOptions = [
    [{ keepNames: true }, /unknown option `keepNames`/],
    [{ keep_names: "yes" }, /`keep_names` takes `true` or `false`/],
    [{ keep_names: 1 }, /`keep_names` takes `true` or `false`/],
    [{ spec: "webgl3" }, /unknown spec `webgl3`/],
    [{ spec: true }, /`spec` takes a string/],
    [{ fragment_sync: "x" }, /`fragment_sync` takes one of `none`, /],
    [{ extensions: ["GL_nothing"] }, /unknown extension `GL_nothing`/],
    [{ resources: { MaxNothing: 1 } }, /unknown resource `MaxNothing`/],
    [{ resources: { MaxDrawBuffers: 2 ** 32 } }, /32-bit integer/],
    [{ limits: { tokens: -1 } }, /unsigned 32-bit integer/],
    [{ limits: { nothing: 1 } }, /unknown limit `nothing`/],
    [{ include: {} }, /takes a function/],
    ["webgl", /must be an object/],
  ];
  for (const [options, message] of wrongOptions) {
    assert.throws(() => check(VERTEX, options), { name: "TypeError", message });
  }
  for (const shader of ["void main() {}", null, vertex(Buffer.from("")), { stage: "pixel", source: "" }]) {
    assert.throws(() => check(shader), { name: "TypeError", message: /stage/ });
  }
  assert.throws(() => link(VERTEX), TypeError);
});

test("a freed compiler says so", () => {
  const compiler = new Compiler();
  compiler.free();
  compiler.free();
  assert.throws(() => compiler.check(VERTEX), /has been freed/);
});

test("the linter follows the rules' levels, and leaves the verdict alone", () => {
  const shader = vertex("void main() { float size; gl_Position = vec4(size); }");
  const found = (rules) => full.lint(shader, { rules }).map(({ code, severity }) => `${severity} ${code}`);
  assert.deepEqual(found({}), ["warning uninitialized"]);
  assert.deepEqual(found({ uninitialized: "deny" }), ["error uninitialized"]);
  assert.deepEqual(found({ uninitialized: "allow" }), []);
  assert.throws(() => found({ nothing: "deny" }), /unknown rule `nothing`/);
  assert.ok(full.check(shader, { rules: { uninitialized: "deny" } }).ok);
  assert.ok(full.lint([shader, FRAGMENT]).some(({ severity }) => severity === "error"));
});

test("no nesting overflows the stack", () => {
  const nestings = [
    (depth) => `void main() { float x; x = ${"sin(".repeat(depth)}x${")".repeat(depth)}; }`,
    (depth) => `void main() { bool x; ${"if (x) ".repeat(depth)} x = !x; }`,
    (depth) => `void main() { float x; x = x${" + x".repeat(depth)}; }`,
    (depth) => `#define F(x) x\nvoid main() { ${"F(".repeat(depth)}0${")".repeat(depth)}; }`,
  ];
  for (const nesting of nestings) {
    const verdicts = [100, 250, 590, 100_000].map((depth) => {
      const [shader, options] = [vertex(nesting(depth)), { limit_expression_complexity: false }];
      full.lint(shader, options);
      full.translate(shader, { ...options, output: "spirv" });
      return translate(shader, options).ok;
    });
    assert.deepEqual([verdicts[0], verdicts.at(-1)], [true, false]);
  }
});

test("CommonJS can require it", () => {
  assert.equal(createRequire(import.meta.url)("chamfer").check, check);
});
