// The live preview: the canvas, its clock and its pointer. It draws our ESSL, never the source.

import { Compiler, type Shader, type Spec } from "chamfer/full";
import { element, find } from "./dom.js";
import { type Context, prepare, Scene } from "./scene.js";

type ContextKind = "webgl" | "webgl2";

const CONTEXT_KINDS: Partial<Record<Spec, ContextKind>> = {
  webgl: "webgl",
  gles2: "webgl",
  webgl2: "webgl2",
  gles3: "webgl2",
};

export class Preview {
  readonly #compiler = new Compiler();
  readonly #note = find("#preview-note", HTMLElement);
  readonly #pause = find("#pause", HTMLButtonElement);
  #canvas = find("#preview canvas", HTMLCanvasElement);
  #context: { kind: ContextKind; gl: Context } | undefined;
  #scene: Scene | undefined;
  #isPaused = false;
  #isStale = false;
  #seconds = 0;
  #lastFrame = 0;
  /** As a fraction of the canvas, from its lower left corner. */
  #pointer = { x: 0.5, y: 0.5 };

  constructor() {
    const frame = find("#preview", HTMLElement);
    frame.addEventListener("pointermove", ({ clientX, clientY }) => {
      const { left, bottom, width, height } = this.#canvas.getBoundingClientRect();
      this.#pointer = { x: (clientX - left) / width, y: (bottom - clientY) / height };
    });
    new ResizeObserver(() => (this.#isStale = true)).observe(frame);
    this.#pause.addEventListener("click", () => this.#setPaused(!this.#isPaused));
    this.#setPaused(matchMedia("(prefers-reduced-motion: reduce)").matches);
    requestAnimationFrame((now) => this.#frame(now));
  }

  /** Forgets the last picture, which otherwise stays while the text has errors. */
  clear(): void {
    this.#scene?.free();
    this.#scene = undefined;
    this.#canvas.hidden = this.#pause.hidden = true;
  }

  show(shaders: Shader[], spec: Spec): void {
    const kind = CONTEXT_KINDS[spec];
    if (!kind) {
      this.clear();
      return this.#say("No preview: browsers draw only what WebGL 1 and 2 have.");
    }
    this.#compiler.configure({ spec, output: "essl", keep_names: true });
    const program = this.#compiler.translate(shaders);
    const code = (stage: string) => program.shaders[shaders.findIndex((shader) => shader.stage === stage)]?.code;
    const [vertex, fragment] = [code("vertex"), code("fragment")];
    if (!vertex || !fragment) {
      return this.#say(this.#scene ? "This is the last version without errors." : "Mend the errors to see it drawn.");
    }
    this.clear();
    try {
      this.#scene = new Scene(this.#contextOf(kind), program, [vertex, fragment]);
      this.#canvas.hidden = this.#pause.hidden = false;
      this.#isStale = true;
      this.#say("");
    } catch (error) {
      this.#say((error as Error).message);
    }
  }

  /** A canvas keeps its first context for good, so another kind takes a new canvas. */
  #contextOf(kind: ContextKind): Context {
    if (this.#context?.kind === kind && !this.#context.gl.isContextLost()) {
      return this.#context.gl;
    }
    const canvas = element("canvas", "");
    const gl = canvas.getContext(kind, { preserveDrawingBuffer: true }) as Context | null;
    if (!gl) {
      throw new Error(`No preview: this browser has no ${kind === "webgl" ? "WebGL" : "WebGL 2"}.`);
    }
    prepare(gl);
    this.#context?.gl.getExtension("WEBGL_lose_context")?.loseContext();
    this.#canvas.replaceWith(canvas);
    [this.#canvas, this.#context] = [canvas, { kind, gl }];
    return gl;
  }

  #frame(now: number): void {
    this.#seconds += this.#isPaused ? 0 : (now - this.#lastFrame) / 1000;
    this.#lastFrame = now;
    if (this.#scene && (this.#isStale || !this.#isPaused)) {
      this.#isStale = false;
      this.#draw(this.#scene);
    }
    requestAnimationFrame((next) => this.#frame(next));
  }

  #draw(scene: Scene): void {
    const canvas = this.#canvas;
    const width = Math.round(canvas.clientWidth * devicePixelRatio);
    const height = Math.round(canvas.clientHeight * devicePixelRatio);
    if (canvas.width !== width || canvas.height !== height) {
      Object.assign(canvas, { width, height });
    }
    scene.draw({
      time: [this.#seconds, 0, 0, 0],
      resolution: [width, height, 1, 1],
      mouse: [this.#pointer.x * width, this.#pointer.y * height, 0, 0],
    });
  }

  #setPaused(isPaused: boolean): void {
    this.#isPaused = isPaused;
    this.#pause.textContent = isPaused ? "Play" : "Pause";
  }

  #say(text: string): void {
    this.#note.textContent = text;
    this.#note.hidden = text === "";
  }
}
