// A row of tabs, which the arrow keys also walk.

import { element } from "./dom.js";

const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

export class Tabs {
  selected = 0;
  readonly #list: HTMLElement;
  readonly #onSelect: () => void;
  #buttons: HTMLButtonElement[] = [];

  constructor(list: HTMLElement, onSelect: () => void) {
    this.#list = list;
    this.#onSelect = onSelect;
    list.addEventListener("keydown", ({ key }) => {
      const step = STEPS[key];
      if (step) {
        this.select((this.selected + step + this.#buttons.length) % this.#buttons.length);
        this.#buttons[this.selected]?.focus();
      }
    });
  }

  show(labels: string[], selected: number): void {
    this.#buttons = labels.map((label, position) => {
      const button = element("button", "", label);
      button.setAttribute("role", "tab");
      button.addEventListener("click", () => this.select(position));
      return button;
    });
    this.#list.replaceChildren(...this.#buttons);
    this.select(selected);
  }

  select(selected: number): void {
    this.selected = selected;
    this.#buttons.forEach((button, position) => {
      button.setAttribute("aria-selected", String(position === selected));
      button.tabIndex = position === selected ? 0 : -1;
    });
    this.#onSelect();
  }

  /** Gives each tab a dot in the colour of a severity, or none for `""`. */
  mark(severities: string[]): void {
    this.#buttons.forEach((button, position) => (button.className = severities[position] ?? ""));
  }
}
