// Writes the library's specs, options, limits, rules and file extensions as TypeScript.

import { readFileSync, writeFileSync } from "node:fs";
import { initSync, words } from "../src/generated/plugin.js";

const generated = (name) => new URL(`../src/generated/${name}`, import.meta.url);

initSync({ module: readFileSync(generated("plugin_bg.wasm")) });
const { specs, stages, outputs, extensions, resources, rules, options, files } = JSON.parse(words());

const union = (values) => values.map((value) => JSON.stringify(value)).join(" | ");

const list = (constant, type, values) => `
export const ${constant} = ${JSON.stringify(values)} as const;
export type ${type} = (typeof ${constant})[number];`;

const field = ({ name, description, values, initial }) => `
  /** ${description} The default is \`${initial}\`. */
  ${name}?: ${union(values)};`;

writeFileSync(
  generated("words.ts"),
  `${list("SPECS", "Spec", specs)}${list("STAGES", "Stage", stages)}${list("OUTPUTS", "Output", outputs)}
export const TEXT_OUTPUTS = ${JSON.stringify(outputs.filter((output) => output !== "spirv"))} as const;
export const GLSL_EXTENSIONS = ${JSON.stringify(files)};
export type Extension = ${union(extensions)};
export type Resource = ${union(resources)};
export type RuleName = ${union(rules)};
export interface LibraryOptions {${options.map(field).join("")}
}
`,
);

const shaderModule = (extension) => `declare module "*.${extension}" {
  const source: string;
  export default source;
}
`;

writeFileSync(generated("client.d.ts"), files.map(shaderModule).join(""));
