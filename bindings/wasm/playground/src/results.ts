// The three views of a compile: its translation, its reflection and its layout.

import type { Program, Reflection, Translation } from "chamfer/full";
import { element, find, note, titled } from "./dom.js";
import { Listing } from "./editor.js";
import { blockGrid, varyingGrid } from "./grids.js";
import { blocksOf, tables } from "./tables.js";
import { Tabs } from "./tabs.js";

/** What is known of the stage that is being edited. */
export interface Outcome {
  program: Program;
  translation: Translation | undefined;
  /** It may throw, for a shader that is too large to list. */
  reflect: () => Reflection;
}

const SPIRV_HEADER_WORDS = 5;
const MOST_BLOCKS = 32;

export class Results {
  readonly #listing = new Listing(find("#code", HTMLElement));
  readonly #tabs = new Tabs(find("#views", HTMLElement), () => this.#draw());
  readonly #views = [
    { panel: find("#translation", HTMLElement), draw: (outcome: Outcome) => this.#drawTranslation(outcome) },
    { panel: find("#reflection", HTMLElement), draw: drawing((outcome) => tables(outcome.reflect())) },
    { panel: find("#layout", HTMLElement), draw: drawing(layout) },
  ];
  #outcome: Outcome | undefined;
  #download = "";

  constructor() {
    const labels = this.#views.map(({ panel }) => titled(panel.id));
    this.#tabs.show(labels, 0);
  }

  show(outcome: Outcome): void {
    this.#outcome = outcome;
    this.#draw();
  }

  #draw(): void {
    this.#views.forEach(({ panel, draw }, position) => {
      panel.hidden = position !== this.#tabs.selected;
      if (!panel.hidden && this.#outcome) {
        draw(this.#outcome, panel);
      }
    });
  }

  #drawTranslation({ translation }: Outcome): void {
    const { code, spirv } = translation ?? {};
    const remark = find("#translation-note", HTMLElement);
    URL.revokeObjectURL(this.#download);
    if (spirv) {
      const link = element("a", "", "Download");
      link.href = this.#download = URL.createObjectURL(new Blob([spirv.slice()]));
      link.download = "shader.spv";
      remark.replaceChildren(element("p", "note", `${spirv.byteLength} bytes of SPIR-V, an instruction a line. `, link));
    } else {
      remark.replaceChildren(code === undefined ? note("There is no translation while there are errors.") : "");
    }
    find("#code", HTMLElement).hidden = code === undefined && !spirv;
    this.#listing.show(spirv ? instructionLines(spirv) : (code ?? ""));
  }
}

function drawing(contents: (outcome: Outcome) => HTMLElement[]): (outcome: Outcome, panel: HTMLElement) => void {
  return (outcome, panel) => {
    try {
      panel.replaceChildren(...contents(outcome));
    } catch (error) {
      panel.replaceChildren(note(String(error)));
    }
  };
}

function layout({ program, reflect }: Outcome): HTMLElement[] {
  const blocks = blocksOf(reflect());
  const varyings = program.varyings.filter(({ packing }) => packing.placements.length > 0);
  const grids = [
    ...blocks.slice(0, MOST_BLOCKS).flatMap(blockGrid),
    ...(blocks.length > MOST_BLOCKS ? [note(`${blocks.length - MOST_BLOCKS} more blocks`)] : []),
    ...varyings.flatMap(({ stage, packing }) => varyingGrid(stage, packing)),
  ];
  const legend = "A row is four components of four bytes. Hatched cells are unused.";
  return [...grids, note(grids.length > 0 ? legend : "Blocks, and the varyings of a program, are drawn here.")];
}

/** The high half of an instruction's first word is its length. */
function instructionLines(words: Uint32Array): string {
  const lines = [];
  for (let start = 0, length = SPIRV_HEADER_WORDS; length > 0; start += length, length = (words[start] ?? 0) >>> 16) {
    const instruction = words.subarray(start, start + length);
    lines.push(Array.from(instruction, (word) => `0x${word.toString(16).padStart(8, "0")}`).join(" "));
  }
  return lines.join("\n");
}
