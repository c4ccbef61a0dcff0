// The tarball, in an empty project, with the examples of the manual.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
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

/** The names under which each version of Vite is installed. */
const VITES = { 5: "vite5", 7: "vite7", 8: "vite" };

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

test("it compiles a Vulkan shader, and writes WGSL of the module", () => {
  const script = `import { decompile, translate } from "chamfer/full";
    const source = "#version 450\\nlayout(set = 1, binding = 2) buffer Counter { uint count; }; void main() { count++; }";
    const { spirv } = translate({ stage: "compute", source }, { spec: "vulkan", output: "spirv" });
    console.log(translate(decompile(spirv), { spec: "vulkan", output: "wgsl" }).code);`;
  assert.match(succeed("node", "--input-type=module", "--eval", script), /@group\(1\) @binding\(2\)[^]*@compute/);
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

test("its types need no library but that of ES2022", () => {
  write(project, {
    "plain.ts": `export * from "chamfer";
      export * as full from "chamfer/full";
      export { default } from "chamfer/plugin";`,
  });
  const options = ["--noEmit", "--strict", "--target", "es2022", "--lib", "es2022", "--module", "nodenext"];
  succeed(tool("tsc"), ...options, "plain.ts");
});

test("bundled for node by esbuild, it runs away from the project", () => {
  write(project, {
    "tool.js": `import { check } from "chamfer";
      import { translate } from "chamfer/full";
      const shader = { stage: "vertex", source: "void main() {}" };
      console.log(check(shader).ok, translate(shader, { output: "spirv" }).spirv[0].toString(16));`,
  });
  for (const [format, name] of Object.entries({ esm: "tool.mjs", cjs: "tool.cjs" })) {
    const bundle = join(folderWith({}), name);
    succeed(tool("esbuild"), "tool.js", "--bundle", "--platform=node", `--format=${format}`, `--outfile=${bundle}`);
    assert.equal(succeed("node", bundle), "true 7230203\n");
  }
});

const APPLICATION = {
  ...viteFiles,
  "index.html": '<script type="module" src="/src/main.js"></script>',
  "src/main.js": `${viteFiles["src/main.js"]}
    import { translate } from "chamfer";
    import { lint } from "chamfer/full";
    const shader = { stage: "fragment", source };
    document.body.textContent = translate(shader).code + lint(shader).length + " findings";`,
};
const MISTAKE = { "src/haze.glsl": viteFiles["src/haze.glsl"].replace("1.0", "1") };

async function pageAt(context, url) {
  const browser = await launch();
  context.after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(url);
  await page.getByText(/_uhaze\([^]*\s0 findings/).waitFor();
  return page;
}

/** Starts Vite's own server, and gives its address. */
async function startServer(context, vite) {
  const env = { ...process.env, NO_COLOR: "1" };
  const server = spawn("node", [vite, "--host", "127.0.0.1"], { cwd: project, env, stdio: ["pipe", "pipe", "ignore"] });
  context.after(() => server.kill());
  let output = "";
  for await (const chunk of server.stdout.iterator({ destroyOnReturn: false })) {
    output += chunk;
    const url = /http:\S+\//.exec(output);
    if (url) {
      server.stdout.resume();
      return url[0];
    }
  }
  assert.fail(output);
}

for (const [version, name] of Object.entries(VITES)) {
  const vite = join(PACKAGE, "node_modules", name, "bin/vite.js");

  test(`Vite ${version} builds a page that runs, and fails at the line of a mistake`, async (context) => {
    write(project, APPLICATION);
    succeed("node", vite, "build");
    const server = await serve(project);
    context.after(server.close);
    await pageAt(context, server.url);

    write(project, MISTAKE);
    const { status, output } = run("node", vite, "build");
    assert.equal(status, 1);
    assert.match(output, /src\/haze\.glsl:3:14/);
    const trimmed = (text) => text.replace(/^ +| +$/gm, "");
    const shown = /^```text\n(error.*?)^```/ms.exec(manual)[1];
    assert.ok(trimmed(output).includes(trimmed(shown)), output);
  });

  test(`Vite ${version} serves that page, and follows an include to a mistake and back`, async (context) => {
    write(project, APPLICATION);
    rmSync(join(project, "node_modules/.vite"), { recursive: true, force: true });
    const page = await pageAt(context, await startServer(context, vite));
    write(project, MISTAKE);
    await page.getByText("cannot be applied to").first().waitFor();
    write(project, { "src/haze.glsl": viteFiles["src/haze.glsl"].replace("1.0", "2.5") });
    await page.getByText("2.5 - _uheight").waitFor();
  });
}
