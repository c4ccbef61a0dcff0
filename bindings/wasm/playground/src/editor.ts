// The editor, which holds one document for each stage, and the read-only view of translated code.

import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentUnit } from "@codemirror/language";
import { type Diagnostic as Marker, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { EditorState } from "@codemirror/state";
import { EditorView, highlightActiveLine, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import type { Diagnostic, Location, Shader } from "chamfer/full";
import { glsl } from "./language.js";

const READING = [lineNumbers(), highlightSpecialChars(), glsl];

const WRITING = [
  READING,
  history(),
  highlightActiveLine(),
  bracketMatching(),
  indentOnInput(),
  indentUnit.of("    "),
  keymap.of([...defaultKeymap, ...historyKeymap, ...lintKeymap, indentWithTab]),
  EditorView.contentAttributes.of({ "aria-label": "Shader source" }),
];

export class Editor {
  readonly #view: EditorView;
  readonly #onEdit: () => void;
  #documents: { shader: Shader; state: EditorState }[] = [];
  #shown = 0;

  constructor(parent: HTMLElement, onEdit: () => void) {
    this.#onEdit = onEdit;
    this.#view = new EditorView({ parent });
  }

  /** The texts as they are now. */
  get shaders(): Shader[] {
    return this.#documents.map(({ shader, state }) => ({ ...shader, source: state.doc.toString() }));
  }

  open(shaders: Shader[]): void {
    this.#documents = shaders.map((shader) => {
      const listener = EditorView.updateListener.of(({ state, docChanged }) => {
        opened.state = state;
        if (docChanged) {
          this.#onEdit();
        }
      });
      const opened = { shader, state: EditorState.create({ doc: shader.source, extensions: [WRITING, listener] }) };
      return opened;
    });
  }

  show(position: number): void {
    const state = this.#documents[position]?.state;
    if (state && state !== this.#view.state) {
      this.#shown = position;
      this.#view.setState(state);
    }
  }

  /** Underlines those of the diagnostics that lie in the document that is shown. */
  mark(diagnostics: Diagnostic[]): void {
    const stage = this.#documents[this.#shown]?.shader.stage;
    const markers = diagnostics.flatMap((diagnostic): Marker[] => {
      const { location, severity, message, help, code, fix } = diagnostic;
      if (!location || location.stage !== stage) {
        return [];
      }
      const actions = fix && fix.location.stage === stage ? [{ name: "Fix", apply: () => this.apply(fix) }] : [];
      const text = help ? `${message}\n${help}` : message;
      return [{ from: location.start, to: location.end, severity, message: text, source: code, actions }];
    });
    this.#view.dispatch(setDiagnostics(this.#view.state, markers));
  }

  reveal({ start, end }: Location): void {
    this.#view.dispatch({ selection: { anchor: start, head: end }, scrollIntoView: true });
    this.#view.focus();
  }

  apply({ location, replacement }: NonNullable<Diagnostic["fix"]>): void {
    this.#view.dispatch({ changes: { from: location.start, to: location.end, insert: replacement } });
  }
}

export class Listing {
  readonly #view: EditorView;

  constructor(parent: HTMLElement) {
    const label = EditorView.contentAttributes.of({ "aria-label": "Translated code" });
    this.#view = new EditorView({ parent, extensions: [READING, EditorState.readOnly.of(true), label] });
  }

  show(text: string): void {
    const { scrollDOM, state } = this.#view;
    const top = scrollDOM.scrollTop;
    this.#view.dispatch({ changes: { from: 0, to: state.doc.length, insert: text } });
    scrollDOM.scrollTop = top;
  }
}
