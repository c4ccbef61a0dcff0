// The tarball, in an empty project, with the examples of the manual.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { launch, serve } from "./browser.js";
import { folderWith, PACKAGE, write } from "./support.js";

const project = folderWith({ "package.json": '{ "private": true, "type": "module" }' });

function run(command, ...args) {
  const env = { ...process.env, NO_COLOR: "1" };
  const { status, stdout, stderr, error } = spawnSync(command, args, { cwd: project, env, encoding: "utf8" });
  assert.ifError(error);
  return { status, stdout, output: stdout + stderr };
}

function succeed(...command) {
  const { status, stdout, output } = run(...command);
  assert.equal(status, 0, output);
  return stdout;
}

const tool = (name) => join(PACKAGE, "node_modules/.bin", name);

const tarball = succeed("npm", "pack", "--silent", PACKAGE).trim();
succeed("npm", "install", "--offline", "--no-audit", "--no-fund", `./${tarball}`);

const manual = readFileSync(join(PACKAGE, "../../docs/javascript.md"), "utf8");
const blocks = [...manual.matchAll(/^```(js|glsl)\n(.*?)^```/gms)].map(([, , code]) => code);
// A block that starts with a file's name in a comment is that file of a Vite project.
const nameOf = (code) => /^\/\/ ([\w/.]+\.\w+)\n/.exec(code)?.[1];
const viteFiles = Object.fromEntries(blocks.filter(nameOf).map((code) => [nameOf(code), code]));
const scripts = blocks.filter((code) => !nameOf(code));

test("the manual's examples print what their comments say", () => {
  assert.ok(scripts.length > 0);
  for (const script of scripts) {
    const expected = [...script.matchAll(/\/\/ → (.*)/g)].map(([, line]) => `${line}\n`);
    assert.equal(succeed("node", "--input-type=module", "--eval", script), expected.join(""));
  }
});

test("its types take right calls and refuse wrong ones", () => {
  write(project, {
    "typed.ts": `import { check, Compiler, translate } from "chamfer";
      import { lint, translate as translateFully } from "chamfer/full";
      import chamfer from "chamfer/plugin";
      import type { Plugin as RollupPlugin } from "${join(PACKAGE, "node_modules/rollup/dist/rollup.js")}";
      import type { Plugin as VitePlugin } from "${join(PACKAGE, "node_modules/vite/dist/node/index.js")}";
      import source from "./sky.frag";
      export const plugins: [RollupPlugin, VitePlugin] = [chamfer(), chamfer()];
      export const code: string | undefined = translate([{ stage: "fragment", source }]).shaders[0].code;
      lint({ stage: "vertex", source }, { rules: { uninitialized: "deny" }, resources: { MaxDrawBuffers: 4 } });
      translateFully({ stage: "vertex", source }, { output: "spirv" });
      // @ts-expect-error
      check({ stage: "vertex", source }, { output: "spirv" });
      // @ts-expect-error
      new Compiler({ keepNames: true });
      // @ts-expect-error
      new Compiler({ keep_names: true }).check({ stage: "pixel", source });`,
  });
  const options = ["--noEmit", "--strict", "--skipLibCheck", "--module", "preserve", "--types", "chamfer/client"];
  succeed(tool("tsc"), ...options, "typed.ts");
});

test("a Vite build of a good shader runs in a browser, and that of a bad one fails at its line", async (context) => {
  write(project, { ...viteFiles, "index.html": '<script type="module" src="/src/main.js"></script>' });
  write(project, {
    "src/main.js": `${viteFiles["src/main.js"]}
      import { translate } from "chamfer";
      document.body.textContent = translate({ stage: "fragment", source }).code;`,
  });
  succeed(tool("vite"), "build");
  const [browser, server] = await Promise.all([launch(), serve(project)]);
  context.after(() => Promise.all([browser.close(), server.close()]));
  const page = await browser.newPage();
  await page.goto(server.url);
  assert.match(await page.locator("body:not(:empty)").textContent(), /_uhaze\(/);

  write(project, { "src/haze.glsl": viteFiles["src/haze.glsl"].replace("1.0", "1") });
  const { status, output } = run(tool("vite"), "build");
  assert.equal(status, 1);
  assert.match(output, /src\/haze\.glsl:3:14/);
  const trimmed = (text) => text.replace(/^ +| +$/gm, "");
  const shown = /^```text\n(error.*?)^```/ms.exec(manual)[1];
  assert.ok(trimmed(output).includes(trimmed(shown)), output);
});
