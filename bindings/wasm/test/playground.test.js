import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { deflateSync } from "node:zlib";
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
  for (const label of ["Ripples", "Torus", "Chamfered cube"]) {
    await page.getByLabel("Example").selectOption({ label });
    assert.equal(await verdict(page), "Valid", label);
    assert.ok((await colours(page)).length > 10, label);
  }
  await page.getByLabel("Example").selectOption({ label: "Compute" });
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
  const page = await open(context, linkTo({ shaders }), { permissions: ["clipboard-read", "clipboard-write"] });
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
  const source = await page.evaluate(() => window.lastSource);
  assert.match(source, /in highp vec3 normal;/);
  assert.doesNotMatch(source, /\/\//);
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
