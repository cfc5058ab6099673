/** The source, its breakpoints and its highlights. Lines count from 1. */
export class Editor {
  /** @type {CodeMirror.Editor} */
  #view;
  /** @type {CodeMirror.LineHandle | undefined} */
  #highlightedLine;
  /** @type {CodeMirror.TextMarker | undefined} */
  #linkedSource;

  /**
   * @param {HTMLElement} parent
   * @param {{onEdit(): void, onCursor(line: number): void, onRun(): void}} events
   */
  constructor(parent, events) {
    this.#view = CodeMirror(parent, {
      mode: "javascript",
      lineNumbers: true,
      gutters: ["breakpoints", "CodeMirror-linenumbers"],
      extraKeys: { "Ctrl-Enter": events.onRun, "Cmd-Enter": events.onRun },
    });
    this.#view.on("change", events.onEdit);
    this.#view.on("cursorActivity", (view) => events.onCursor(view.getCursor().line + 1));
    this.#view.on("gutterClick", (_, index) => this.#toggleBreakpoint(index));
  }

  get source() {
    return this.#view.getValue();
  }

  /** @param {string} text */
  set source(text) {
    this.#view.clearGutter("breakpoints");
    this.#view.setValue(text);
  }

  get breakpoints() {
    const indexes = [...Array(this.#view.lineCount()).keys()];
    return indexes.filter((index) => this.#hasBreakpoint(index)).map((index) => index + 1);
  }

  /**
   * Highlights one line, or none.
   * @param {number | undefined} line
   * @param {"current-line" | "error-line"} kind
   */
  highlight(line, kind) {
    if (this.#highlightedLine) this.#view.removeLineClass(this.#highlightedLine, "background");
    this.#highlightedLine = undefined;
    if (!line || line > this.#view.lineCount()) return;
    this.#highlightedLine = this.#view.addLineClass(line - 1, "background", kind);
    this.#view.scrollIntoView({ line: line - 1, ch: 0 }, 40);
  }

  /**
   * Marks a range of the source's UTF-8 bytes, or none. An empty one runs to the line's end.
   * @param {{start: number, end: number}} [range]
   */
  link(range) {
    this.#linkedSource?.clear();
    if (!range) return;
    const bytes = new TextEncoder().encode(this.source);
    const [from, to] = [range.start, range.end].map((offset) =>
      this.#view.posFromIndex(new TextDecoder().decode(bytes.subarray(0, offset)).length),
    );
    const end = range.end > range.start ? to : { line: from.line, ch: Infinity };
    this.#linkedSource = this.#view.markText(from, end, { className: "linked-source" });
  }

  /** @param {number} index */
  #hasBreakpoint(index) {
    return Boolean(this.#view.lineInfo(index).gutterMarkers?.breakpoints);
  }

  /** @param {number} index */
  #toggleBreakpoint(index) {
    const dot = Object.assign(document.createElement("div"), {
      className: "breakpoint",
      textContent: "●",
    });
    this.#view.setGutterMarker(index, "breakpoints", this.#hasBreakpoint(index) ? null : dot);
  }
}
