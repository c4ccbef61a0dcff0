import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { deflateSync } from "node:zlib";
import { OUTPUTS, translate } from "chamfer/full";
import { launch, serve } from "./browser.js";
import { fragment, PACKAGE, vertex } from "./support.js";

const SQUARE = vertex("attribute vec4 at; void main() { gl_Position = at; }");

const [browser, server] = await Promise.all([launch(), serve(join(PACKAGE, "playground"))]);
after(() => Promise.all([browser.close(), server.close()]));

const linkTo = (sketch) => {
  const whole = { spec: "webgl", output: "essl", keepsNames: false, ...sketch };
  return `${server.url}#${deflateSync(JSON.stringify(whole)).toString("base64url")}`;
};

/** The test fails if the page reports an error, or asks for anything but itself. */
async function open(context, url = server.url, options = {}) {
  const page = await browser.newPage({ reducedMotion: "reduce", viewport: { width: 1100, height: 700 }, ...options });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => /error/i.test(message.type()) && faults.push(message.text()));
  page.on("console", (message) => /GL_INVALID|WebGL: INVALID/.test(message.text()) && faults.push(message.text()));
  page.on("request", (it) => it.isNavigationRequest() || /^(data|blob):/.test(it.url()) || faults.push(it.url()));
  context.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  await page.locator("#verdict:not(:empty)").waitFor();
  return page;
}

const verdict = (page) => page.locator("#verdict").textContent();
const source = (page) => page.getByLabel("Shader source").textContent();
const CLIPBOARD = { permissions: ["clipboard-read", "clipboard-write"] };

/** Pastes over the whole text, and waits until the preview has followed. */
async function paste(page, text) {
  const address = page.url();
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await page.getByLabel("Shader source").press("ControlOrMeta+a");
  await page.keyboard.press("ControlOrMeta+v");
  await page.waitForURL((url) => url.href !== address);
}

const showTab = (page, name) => page.getByRole("tab", { name }).click();

/** The distinct colours of the preview, once the next frame is drawn. */
function colours(page) {
  return page.evaluate(async () => {
    await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
    const copy = new OffscreenCanvas(16, 16).getContext("2d");
    copy.drawImage(document.querySelector("canvas"), 0, 0, 16, 16);
    const pixels = new Uint32Array(copy.getImageData(0, 0, 16, 16).data.buffer);
    return [...new Set(pixels)].map((pixel) => pixel.toString(16));
  });
}

test("the examples are clean, and those of WebGL are drawn", async (context) => {
  const page = await open(context);
  for (const label of ["Ripples", "Torus", "Shadertoy", "Desktop to WebGL", "Chamfered cube"]) {
    await page.getByLabel("Example").selectOption({ label });
    assert.equal(await verdict(page), "Valid", label);
    assert.ok((await colours(page)).length > 10, label);
  }
  await page.getByLabel("Example").selectOption({ label: "Compute" });
  assert.match(await page.getByLabel("Translated code").textContent(), /OpEntryPoint GLCompute/);
  assert.equal(await verdict(page), "Valid");
  assert.match(await page.locator("#preview-note").textContent(), /No preview/);
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Download").click()]);
  assert.equal(readFileSync(await download.path()).readUInt32LE(), 0x07230203);
});

test("mistakes are underlined, and the fixes mend them", async (context) => {
  const page = await open(context);
  await page.getByLabel("Example").selectOption({ label: "Mistakes to fix" });
  assert.deepEqual(await page.locator(".cm-lintRange-error").allTextContents(), ["12", "flaot", "tiem"]);
  for (const left of ["2 errors", "1 error", "Valid, 1 warning"]) {
    await page.getByRole("button", { name: "Fix" }).first().click();
    assert.equal(await verdict(page), left);
  }
  assert.deepEqual(await page.locator(".cm-lintRange-warning").allTextContents(), ["glow"]);
});

test("typing reaches the preview, the translation and the link", async (context) => {
  const shaders = [SQUARE, fragment("void main() { gl_FragColor = vec4(1, 0, 0, 1); }")];
  const page = await open(context, linkTo({ shaders }), CLIPBOARD);
  assert.deepEqual(await colours(page), ["ff0000ff"]);

  const address = page.url();
  await page.getByLabel("Shader source").fill("/* é😀 */ void main() { gl_FragColor = vec4(0, 1, 0, 1); }");
  await page.waitForURL((url) => url.href !== address);
  assert.deepEqual(await colours(page), ["ff00ff00"]);

  await page.getByLabel("Output").selectOption("glsl330");
  await page.getByLabel("Keep names").check();
  await showTab(page, "Vertex");
  assert.match(await page.getByLabel("Translated code").textContent(), /#version 330.*in vec4 at;/);

  await page.getByText("Copy link").click();
  await page.getByText("Copied").waitFor();
  const other = await open(context, await page.evaluate(() => navigator.clipboard.readText()));
  assert.match(await other.getByLabel("Shader source").textContent(), /é😀/);
  assert.equal(await other.getByLabel("Output").inputValue(), "glsl330");
});

const GREEN = "ff00ff00";

const LONE_SHADERS = {
  Shadertoy: `#define T iTime
    // There is no void main() here.
    void mainImage(out vec4 o, vec2 p) {
      float seen = texture(iChannel0, p / iResolution.xy).r * texture(iChannel1, vec3(p, 1)).r;
      o = vec4(0, seen > 0. && T >= 0. && iChannelResolution[1].x > 0., 0, 0) + iMouse.w + float(iFrame < 0);
    }`,
  "WebGL 1": `#extension GL_OES_standard_derivatives : enable
    precision mediump float;
    invariant varying vec2 vUv;
    varying mat2 corner;
    varying float weights[2];
    void main() { gl_FragColor = vec4(0, dFdx(vUv.x) > 0. && corner[1][1] * weights[1] > 0., 0, 1); }`,
  "GLSL 3.30": `#version 330
    in vec2 fragTexCoord;
    uniform vec4 colDiffuse;
    uniform float gains[2] = float[](0, 1);
    out vec4 finalColor;
    void main() { finalColor = vec4(0, fragTexCoord.x > 0, 0, 1) * colDiffuse * gains[1]; }`,
  "GLSL 1.20": `#version 120
    void main() { gl_FragColor = vec4(0, gl_TexCoord[0].x > 0 && gl_Color.a > 0, 0, 1); }`,
  "WebGL 2": `#version 300 es
    precision highp float;
    struct Surface { vec3 normal; };
    in Surface surface;
    flat in ivec2 ids;
    centroid in vec4 vColor;
    out vec4 result;
    void main() { result = vec4(0, surface.normal.z > 0. && ids.y == 1 && vColor.a > 0., 0, 1); }`,
};

test("any lone fragment shader is checked and drawn, whichever example it is pasted over", async (context) => {
  const page = await open(context, server.url, CLIPBOARD);
  for (const [name, text] of Object.entries(LONE_SHADERS)) {
    for (const label of ["Torus", "Ripples"]) {
      await page.getByLabel("Example").selectOption({ label });
      await paste(page, text);
      assert.match(await verdict(page), /^Valid/, `${name}: ${await page.locator("#problems").textContent()}`);
      assert.deepEqual(await colours(page), [GREEN], name);
    }
  }
});

test("the vertex shader fits blocks and locations too, until it is edited", async (context) => {
  const text = `#version 320 es
    precision highp float;
    layout(location = 3) in Inputs { vec2 uv; flat int id; } inputs;
    out vec4 result;
    void main() { result = vec4(inputs.uv, inputs.id, 1); }`;
  const page = await open(context, linkTo({ spec: "auto", shaders: [fragment(text)] }), CLIPBOARD);
  assert.equal(await verdict(page), "Valid");
  await showTab(page, "Vertex");
  await paste(page, "#version 320 es\nvoid main() { gl_Position = vec4(0); }");
  await showTab(page, "Fragment");
  await paste(page, `${text}\n`);
  assert.equal(await verdict(page), "1 error");
});

test("a mistake in a Shadertoy shader is marked where it stands, and a click on its words leads there", async (context) => {
  const text = "void mainImage(out vec4 o, in vec2 p) {\n  o = vec4(iTmie);\n}";
  const page = await open(context, linkTo({ spec: "auto", shaders: [fragment(text)] }));
  assert.deepEqual(await page.locator(".cm-lintRange-error").allTextContents(), ["iTmie"]);
  await showTab(page, "Vertex");
  await page.locator("#problems").getByText("undeclared identifier").click({ position: { x: 4, y: 8 } });
  assert.equal(await page.evaluate(() => getSelection().toString()), "iTmie");
  await page.getByRole("button", { name: "Fix" }).click();
  assert.equal(await verdict(page), "Valid");
});

test("a reload keeps the very last keystroke", async (context) => {
  const page = await open(context);
  await page.evaluate(() => (window.setTimeout = () => 0));
  await page.getByLabel("Shader source").press("ControlOrMeta+a");
  await page.keyboard.type("// last words");
  for (let reloads = 0; reloads < 2; reloads++) {
    await page.reload();
    await page.locator("#verdict:not(:empty)").waitFor();
    assert.equal(await source(page), "// last words");
  }
});

test("choosing examples can be undone, by the notice, the picker and the back button", async (context) => {
  const page = await open(context);
  await page.getByLabel("Shader source").press("ControlOrMeta+a");
  await page.keyboard.type("// mine");
  const ways = [
    () => page.goBack().then(() => page.goBack()),
    () => page.getByRole("button", { name: "Undo" }).click(),
    () => page.getByLabel("Example").selectOption({ label: "Your own" }),
  ];
  for (const undo of ways) {
    await page.getByLabel("Example").selectOption({ label: "Ripples" });
    await page.getByLabel("Example").selectOption({ label: "Compute" });
    assert.match(await source(page), /local_size_x/);
    await undo();
    await page.getByLabel("Shader source").getByText("// mine").waitFor();
  }
});

test("the page says how to leave the editor by keyboard, and that works", async (context) => {
  const page = await open(context);
  assert.ok(await page.getByText("Esc, then Tab, leaves the editor.").isVisible());
  const [editor, before] = [page.getByLabel("Shader source"), await source(page)];
  await editor.focus();
  for (const key of ["ControlOrMeta+a", "Escape", "Tab"]) {
    await page.keyboard.press(key);
  }
  assert.equal(await editor.evaluate((it) => it === document.activeElement), false);
  assert.equal(await source(page), before);
});

test("matrices, all kinds of sampler, and attributes in any order are fed", async (context) => {
  const shaders = [
    vertex(`#version 300 es
      in vec3 aNormal; in uint aId; in vec2 aTexCoord; in mat4 aModel; in vec3 aPosition;
      uniform mat4 projection; uniform mat2x3 others[2];
      layout(row_major) uniform Camera { mat4 view; };
      out float fed;
      void main() {
        fed = aNormal.z * others[1][1].y * (aTexCoord.x + 0.1) + float(aId);
        gl_Position = projection * view * aModel * vec4(aPosition, 1);
      }`),
    fragment(`#version 300 es
      precision highp float;
      uniform sampler2D flatMap; uniform samplerCube sky; uniform lowp usampler3D ids; uniform lowp sampler2DShadow shadow;
      in float fed; out vec4 result;
      void main() {
        float seen = texture(flatMap, vec2(0)).r * texture(sky, vec3(1)).r * float(texture(ids, vec3(0)).r);
        result = vec4(0, fed * seen * texture(shadow, vec3(0)) > 0., 0, 1);
      }`),
  ];
  assert.deepEqual(await colours(await open(context, linkTo({ spec: "auto", shaders }))), [GREEN]);
});

test("where there is no picture, there is a reason", async (context) => {
  const page = await open(context, server.url, CLIPBOARD);
  await paste(page, "uniform lowp float gain; void main() { gl_FragColor = vec4(gain); }");
  await page.getByText("The picture is black. The preview leaves gain at zero.").waitFor();
  await paste(page, "#version 300 es\nout ivec4 id; void main() { id = ivec4(1); }");
  await page.getByText("a canvas needs an output of floats").waitFor();
});

test("each result can be copied", async (context) => {
  const page = await open(context, server.url, CLIPBOARD);
  await page.getByLabel("Output").selectOption("spirv");
  const results = { Translation: /OpEntryPoint Fragment[^]*OpFunctionEnd/, Reflection: /"outputs"/, Layout: /"offset": 16/ };
  for (const [view, expected] of Object.entries(results)) {
    await showTab(page, view);
    await page.getByRole("button", { name: "Copy", exact: true }).click();
    await page.getByText("Copied").waitFor();
    assert.match(await page.evaluate(() => navigator.clipboard.readText()), expected);
  }
});

test("while there is an error, reflection calls nothing inactive", async (context) => {
  const shaders = [fragment("uniform lowp vec4 tint; void main() { gl_FragColor = tint * 2; }")];
  const page = await open(context, linkTo({ shaders }));
  await showTab(page, "Reflection");
  assert.deepEqual(await page.locator("tr", { hasText: "tint" }).locator("td").allTextContents(), ["tint", "vec4", "lowp", "_utint"]);
  assert.equal(await page.locator("tr.inactive").count(), 0);
});

test("a shader can be formatted, which can be undone, and minified", async (context) => {
  const text = "uniform lowp vec4 tint;void main(){lowp vec4 result=tint;gl_FragColor=result;}";
  const page = await open(context, linkTo({ output: "minified", shaders: [fragment(text)] }));
  assert.match(await page.getByLabel("Translated code").textContent(), /gl_FragColor=tint;/);
  await page.getByRole("button", { name: "Format" }).click();
  assert.match(await source(page), /gl_FragColor = result;/);
  await page.getByLabel("Shader source").press("ControlOrMeta+z");
  assert.equal(await source(page), text);
});

test("each output can be chosen, and those that number their resources list them", async (context) => {
  const page = await open(context);
  await showTab(page, "Reflection");
  // The example has a block with an instance name, which came with GLSL 1.50. SPIR-V for OpenGL needs ESSL 3.10.
  const refused = ["glsl130", "glsl140", "spirv-opengl"];
  for (const output of OUTPUTS.filter((output) => !refused.includes(output))) {
    await page.getByLabel("Output").selectOption(output);
    assert.equal(await verdict(page), "Valid", output);
    const isNumbered = !/^(essl|glsl|minified)/.test(output);
    assert.equal(await page.getByText("To bind for the output").count(), Number(isNumbered), output);
  }
});

test("desktop GLSL becomes SPIR-V for OpenGL", async (context) => {
  const page = await open(context, server.url, CLIPBOARD);
  await page.getByLabel("Output").selectOption("spirv-opengl");
  await paste(page, `#version 460
    layout(location = 0) uniform vec4 tint;
    layout(location = 0) out vec4 result;
    void main() { result = tint; }`);
  assert.equal(await verdict(page), "Valid");
});

test("pasted Vulkan GLSL is read as such", async (context) => {
  const page = await open(context, server.url, CLIPBOARD);
  await page.getByLabel("Output").selectOption("spirv");
  await paste(page, `#version 450
    layout(set = 1, binding = 2) uniform sampler2D map;
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 result;
    void main() { result = texture(map, uv); }`);
  assert.equal(await verdict(page), "Valid");
  assert.match(await page.getByLabel("Translated code").textContent(), /DescriptorSet 1/);
});

test("a SPIR-V file opens as Vulkan GLSL", async (context) => {
  const page = await open(context);
  const { spirv } = translate(fragment("void main() { gl_FragColor = vec4(0.25); }"), { output: "spirv" });
  await page.getByLabel("Output").selectOption("wgsl");
  await page.locator("#module").setInputFiles({ name: "a.spv", mimeType: "application/x-spirv", buffer: Buffer.from(spirv.buffer) });
  await page.getByText("This is a.spv").waitFor();
  assert.match(await page.getByLabel("Translated code").textContent(), /@fragment[^]*0\.25|0\.25[^]*@fragment/);
});

test("stages can be added and removed", async (context) => {
  const shaders = [fragment("#version 320 es\nout lowp vec4 colour; void main() { colour = vec4(1); }")];
  const page = await open(context, linkTo({ spec: "auto", shaders }));
  for (const label of ["Geometry", "Tess control", "Tess evaluation"]) {
    await page.getByLabel("Add stage").selectOption({ label });
  }
  const tabs = () => page.locator("#stages button").allTextContents();
  assert.deepEqual(await tabs(), ["Vertex", "Tess control", "Tess evaluation", "Geometry", "Fragment"]);
  assert.equal(await verdict(page), "Valid");
  await page.getByText("Remove stage").click();
  assert.deepEqual(await tabs(), ["Vertex", "Tess control", "Geometry", "Fragment"]);
  await page.getByRole("button", { name: "Undo" }).click();
  assert.match(await source(page), /gl_TessCoord/);
});

test("the preview is given our translation, and not the source", async (context) => {
  const page = await open(context);
  await page.evaluate(() => {
    const { shaderSource } = WebGL2RenderingContext.prototype;
    WebGL2RenderingContext.prototype.shaderSource = function (shader, source) {
      window.lastSource = source;
      shaderSource.call(this, shader, source);
    };
  });
  await page.getByLabel("Example").selectOption({ label: "Torus" });
  const given = await page.evaluate(() => window.lastSource);
  assert.match(given, /in highp vec3 normal;/);
  assert.doesNotMatch(given, /\/\//);
});

test("the spec picker changes the verdict", async (context) => {
  const page = await open(context);
  await page.getByLabel("Spec").selectOption("webgl");
  assert.match(await verdict(page), /error/);
});

test("reflection is shown as tables, and layouts as grids", async (context) => {
  const block = "struct S { vec2 v; }; layout(std140) uniform B { float a; S s[2]; layout(row_major) mat3x2 m; };";
  const shaders = [
    vertex("#version 300 es\nout vec3 n; out float f; void main() { n = vec3(1); f = 1.; gl_Position = vec4(0); }"),
    fragment(`#version 300 es\nprecision highp float; ${block} in vec3 n; in float f; out vec4 c;
      void main() { c = vec4(n, f + a); }`),
  ];
  const page = await open(context, linkTo({ spec: "webgl2", shaders }));
  await showTab(page, "Reflection");
  const cells = await page.locator("tr", { hasText: "mat3x2" }).locator("td").allTextContents();
  assert.deepEqual(cells.slice(0, 4), ["m", "mat3x2", "highp", "48"]);

  await showTab(page, "Layout");
  const describe = (tiles) => tiles.map((tile) => `${tile.textContent}: ${tile.style.gridArea}`);
  assert.deepEqual(await page.locator(".tile").evaluateAll(describe), [
    "a: 1 / 2 / span 1 / span 1",
    "s[0].v: 2 / 2 / span 1 / span 2",
    "s[1].v: 3 / 2 / span 1 / span 2",
    "m, row 0: 4 / 2 / span 1 / span 3",
    "m, row 1: 5 / 2 / span 1 / span 3",
    "n: 1 / 2 / span 1 / span 3",
    "f: 2 / 2 / span 1 / span 1",
  ]);
});

test("shader text stays text", async (context) => {
  const markup = "<img src=x onerror=alert(1)><b>`<b>`";
  const page = await open(context, linkTo({ shaders: [SQUARE, fragment(`#error ${markup}\nvoid main() {}`)] }));
  await page.locator(".cm-lintRange-error").first().hover();
  assert.match(await page.locator(".cm-tooltip-lint").textContent(), /<img src=x/);
  assert.match(await page.locator("#problems").textContent(), /<img src=x/);
  assert.equal(await page.locator("main :is(img[src], b)").count(), 0);
});

test("a link that is damaged, wrong or huge opens an example, and says so", async (context) => {
  const page = await open(context);
  const links = [
    linkTo({ shaders: [SQUARE] }).slice(0, -9),
    linkTo({ shaders: [{ stage: "<b>", source: "" }] }),
    linkTo({ shaders: [vertex(" ".repeat(5 << 20))] }),
  ];
  for (const link of links) {
    await page.locator("#notice").evaluate((notice) => (notice.hidden = true));
    await page.goto(link);
    await page.getByText("This link is damaged").waitFor();
    assert.equal(await verdict(page), "Valid");
  }
});

test("it works from a disk, and fits a phone", async (context) => {
  const file = pathToFileURL(join(PACKAGE, "playground/dist/index.html")).href;
  const page = await open(context, file, { viewport: { width: 360, height: 740 } });
  await showTab(page, "Reflection");
  assert.equal(await verdict(page), "Valid");
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
});
