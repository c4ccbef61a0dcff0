// Wires the page together: each edit or choice compiles again, and redraws what depends on it.

import { Compiler, type Diagnostic, type Location, type Output, OUTPUTS, type Spec, SPECS } from "chamfer/full";
import { find, titled } from "./dom.js";
import { Editor } from "./editor.js";
import { EXAMPLES, FIRST_EXAMPLE } from "./examples.js";
import { Preview } from "./preview.js";
import { type Actions, problem, verdict, worst } from "./problems.js";
import { Results } from "./results.js";
import { pack, type Sketch, unpack } from "./sketch.js";
import { Tabs } from "./tabs.js";

/** The browser's own compile is slow, so the preview and the address wait for a pause in the typing. */
const SETTLE_MILLISECONDS = 200;
const COPIED_MILLISECONDS = 1500;

const LABELS: Partial<Record<Spec | Output, string>> = {
  webgl: "WebGL 1",
  webgl2: "WebGL 2",
  gles2: "OpenGL ES 2.0",
  gles3: "OpenGL ES 3.0",
  gles31: "OpenGL ES 3.1",
  gles32: "OpenGL ES 3.2",
  essl: "ESSL",
  essl300: "ESSL 3.00",
  glsl: "GLSL, the lowest",
  spirv: "SPIR-V",
};

const examplePicker = find("#example", HTMLSelectElement);
const specPicker = find("#spec", HTMLSelectElement);
const outputPicker = find("#output", HTMLSelectElement);
const keepsNames = find("#keep-names", HTMLInputElement);
const shareButton = find("#share", HTMLButtonElement);
const notice = find("#notice", HTMLElement);

const compiler = new Compiler();
const preview = new Preview();
const results = new Results();
// An editor may not be changed from inside its own update.
const editor = new Editor(find("#editor", HTMLElement), () => queueMicrotask(changed));
const stageTabs = new Tabs(find("#stages", HTMLElement), () => {
  editor.show(stageTabs.selected);
  compile();
});
let settling: number | undefined;

const actions: Actions = {
  reveal(location) {
    showStageOf(location);
    editor.reveal(location);
  },
  apply(fix) {
    showStageOf(fix.location);
    editor.apply(fix);
  },
};

function showStageOf({ stage }: Location): void {
  stageTabs.select(editor.shaders.findIndex((shader) => shader.stage === stage));
}

function currentSketch(): Sketch {
  const [spec, output] = [specPicker.value as Spec, outputPicker.value as Output];
  return { spec, output, keepsNames: keepsNames.checked, shaders: editor.shaders };
}

function open(sketch: Sketch): void {
  clearTimeout(settling);
  examplePicker.value = [...EXAMPLES].find(([, example]) => example === sketch)?.[0] ?? "";
  specPicker.value = sketch.spec;
  outputPicker.value = sketch.output;
  keepsNames.checked = sketch.keepsNames;
  editor.open(sketch.shaders);
  const stages = sketch.shaders.map(({ stage }) => titled(stage));
  stageTabs.show(stages, stages.length - 1);
  preview.clear();
  preview.show(sketch.shaders, sketch.spec);
}

function compile(): void {
  const { spec, output, keepsNames, shaders } = currentSketch();
  const shown = shaders[stageTabs.selected];
  if (!shown) {
    return;
  }
  compiler.configure({ spec, output, keep_names: keepsNames });
  const program = compiler.translate(shaders);
  // The linter repeats what the check and the link say, but not what only the output has to say.
  const linted = compiler.lint(shaders);
  const said = new Set(linted.map(identity));
  showDiagnostics([...linted, ...program.diagnostics.filter((it) => !said.has(identity(it)))]);
  const translation = program.shaders[stageTabs.selected];
  results.show({ program, translation, reflect: () => compiler.reflect(shown).reflection });
}

function identity({ location, message }: Diagnostic): string {
  return location ? `${location.stage}:${location.start}` : message;
}

function showDiagnostics(diagnostics: Diagnostic[]): void {
  const badge = find("#verdict", HTMLOutputElement);
  badge.className = worst(diagnostics);
  badge.textContent = verdict(diagnostics);
  editor.mark(diagnostics);
  stageTabs.mark(editor.shaders.map(({ stage }) => worst(diagnostics.filter((it) => it.location?.stage === stage))));
  find("#problems", HTMLElement).replaceChildren(...diagnostics.map((it) => problem(it, actions)));
}

function changed(): void {
  notice.hidden = true;
  examplePicker.value = "";
  compile();
  clearTimeout(settling);
  settling = setTimeout(() => {
    const sketch = currentSketch();
    preview.show(sketch.shaders, sketch.spec);
    void updateAddress();
  }, SETTLE_MILLISECONDS);
}

async function updateAddress(): Promise<void> {
  history.replaceState(null, "", `#${await pack(currentSketch())}`);
}

async function openAddress(): Promise<void> {
  let sketch = FIRST_EXAMPLE;
  notice.hidden = true;
  try {
    sketch = location.hash ? await unpack(location.hash.slice(1)) : sketch;
  } catch {
    say("This link is damaged or cut short, so here is an example.");
  }
  open(sketch);
}

/** It is a new entry in the history, so that the back button brings the visitor's own text back. */
async function openExample(): Promise<void> {
  const example = EXAMPLES.get(examplePicker.value);
  if (example) {
    notice.hidden = true;
    open(example);
    history.pushState(null, "", `#${await pack(example)}`);
  }
}

async function share(): Promise<void> {
  await updateAddress();
  try {
    await navigator.clipboard.writeText(location.href);
    shareButton.textContent = "Copied";
    setTimeout(() => (shareButton.textContent = "Copy link"), COPIED_MILLISECONDS);
  } catch {
    say("The browser refused the clipboard. The link is in the address bar.");
  }
}

function say(text: string): void {
  notice.textContent = text;
  notice.hidden = false;
}

function choice(word: Spec | Output): HTMLOptionElement {
  return new Option(LABELS[word] ?? word.replace(/^glsl(\d)/, "GLSL $1."), word);
}

const ownText = Object.assign(new Option("Your own", ""), { disabled: true });
examplePicker.append(ownText, ...[...EXAMPLES.keys()].map((name) => new Option(name)));
specPicker.append(...SPECS.map(choice));
outputPicker.append(...OUTPUTS.map(choice));

examplePicker.addEventListener("change", () => void openExample());
[specPicker, outputPicker, keepsNames].forEach((control) => control.addEventListener("change", changed));
shareButton.addEventListener("click", () => void share());
addEventListener("hashchange", () => void openAddress());
await openAddress();
