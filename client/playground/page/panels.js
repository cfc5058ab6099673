// Draws what the server says of a run. Text only ever becomes text nodes.

/**
 * The protocol's messages, as far as the page reads them.
 * @typedef {{code: string, message: string, location?: {line: number}}} Failure
 * @typedef {{name: string, value: {text: string}}} Variable
 * @typedef {{function: string, location?: {line: number}, locals: Variable[]}} Frame
 * @typedef {{callId: string, name: string, argsJson: string}} Call
 * @typedef {{start: number, end: number}} Range
 * @typedef {{index: number, text: string, function: string, line: number, source?: Range}} Instruction
 * @typedef {{callId: string, valueJson?: string, error?: string}} Reply
 *
 * @typedef {object} State
 * @property {number} instruction
 * @property {Variable[]} scope
 * @property {Frame[]} frames
 * @property {Call[]} requests
 * @property {string} memoryBytes
 * @property {{fuel: string, memoryBytes: string}} [usage]
 *
 * @typedef {object} View
 * @property {number} id
 * @property {{status: string, pause: string, valueText: string, error?: Failure}} run
 * @property {State} [state]
 * @property {{instructions: Instruction[]}} [code]
 * @property {string[]} [logs]
 * @property {number} [history]
 */

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLInputElement} */ (document.getElementById(id));
}

/**
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function div(className, ...children) {
  const node = Object.assign(document.createElement("div"), { className });
  node.append(...children);
  return node;
}

/**
 * @param {string} left
 * @param {string} right
 */
function row(left, right) {
  return div("row", div("", left), div("text faint", right));
}

/** @param {Failure} failure */
function failureLine({ code, message, location }) {
  return div("text error", `${code}${location?.line ? `, line ${location.line}` : ""}: ${message}`);
}

/** @param {string} message */
export function showProblem(message) {
  byId("output").append(div("text error", message));
}

/** @param {View} [view] */
export function showOutput(view) {
  const output = byId("output");
  output.replaceChildren(...(view?.logs ?? []).map((line) => div("text", line)));
  if (view?.run.valueText) output.append(div("text result", view.run.valueText));
  if (view?.run.error) output.append(failureLine(view.run.error));
  output.scrollTop = output.scrollHeight;
}

/** @param {State} [state] */
export function showState(state) {
  const frames = state?.frames ?? [];
  const scopes = [frames[0]?.locals ?? [], state?.scope ?? []].filter((scope) => scope.length > 0);
  byId("scope").replaceChildren(
    ...scopes.map((scope) => div("", ...scope.map(({ name, value }) => row(name, value.text)))),
  );
  byId("stack").replaceChildren(
    ...frames.map((frame, depth) => {
      const locals = frame.locals.map(({ name, value }) => `, ${name} = ${value.text}`);
      const detail = `line ${frame.location?.line}${depth > 0 ? locals.join("") : ""}`;
      return row(frame.function || "(anonymous)", detail);
    }),
  );
  const kib = (/** @type {string} */ bytes) => `${Math.ceil(Number(bytes) / 1024)} KiB`;
  byId("usage").textContent = state?.usage
    ? `fuel ${Number(state.usage.fuel).toLocaleString("en-US")} · ` +
      `heap ${kib(state.memoryBytes)}, at most ${kib(state.usage.memoryBytes)}`
    : "";
}

/**
 * @param {Call} call
 * @param {(reply: Reply) => void} answer
 */
function callForm({ callId, name, argsJson }, answer) {
  const input = Object.assign(document.createElement("input"), { placeholder: "JSON" });
  const [returns, throws] = ["Return", "Throw"].map((textContent) =>
    Object.assign(document.createElement("button"), { textContent }),
  );
  returns.onclick = () => {
    if (!input.value.trim()) return answer({ callId });
    try {
      JSON.parse(input.value);
    } catch (error) {
      input.setCustomValidity(String(error));
      return input.reportValidity();
    }
    return answer({ callId, valueJson: input.value });
  };
  throws.onclick = () => answer({ callId, error: input.value });
  input.oninput = () => input.setCustomValidity("");
  input.onkeydown = (event) => {
    if (event.key === "Enter") returns.click();
  };
  const heading = div("text", `${name}(${argsJson.slice(1, -1)})`);
  return div("call", heading, div("reply", input, returns, throws));
}

/** The forms of the calls that are waiting, kept so that what was typed in them stays. */
let callForms = /** @type {Map<string, HTMLElement>} */ (new Map());

/**
 * @param {Call[]} calls
 * @param {(reply: Reply) => void} answer
 */
export function showCalls(calls, answer) {
  callForms = new Map(
    calls.map((call) => [call.callId, callForms.get(call.callId) ?? callForm(call, answer)]),
  );
  byId("calls").replaceChildren(...callForms.values());
}

/**
 * @param {Instruction[]} instructions
 * @param {number | undefined} current
 * @param {(range?: Range) => void} link
 */
export function showBytecode(instructions, current, link) {
  const panel = byId("bytecode");
  const rows = instructions.map(({ index, text, line, source, function: name }) => {
    const place = div("faint", `${name} :${line}`);
    const node = div("instruction", div("faint", String(index)), div("", text), place);
    node.dataset.line = String(line);
    node.classList.toggle("current", index === current);
    node.onmouseenter = () => link(source);
    node.onmouseleave = () => link();
    return node;
  });
  panel.replaceChildren(...rows);
  const currentRow = rows.find((node) => node.classList.contains("current"));
  if (currentRow) panel.scrollTop = currentRow.offsetTop - panel.clientHeight / 2;
}

/** @param {number} line */
export function linkBytecode(line) {
  for (const node of byId("bytecode").children) {
    node.classList.toggle("linked", node.getAttribute("data-line") === String(line));
  }
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.append(...children);
  return node;
}

/**
 * Sources on the left, sinks on the right, and an arrow for each flow.
 * @param {Record<string, string[]>} dataFlow
 */
function flowPicture(dataFlow) {
  const [box, gap, pitch] = [210, 100, 36];
  const sinks = Object.keys(dataFlow);
  const sources = [...new Set(Object.values(dataFlow).flat())];
  const middle = (/** @type {number} */ index) => (index + 0.5) * pitch;
  const column = (/** @type {string[]} */ labels, /** @type {number} */ x) =>
    labels.flatMap((label, index) => {
      const kind = /^(host|tool):/.test(label) ? "outside" : "";
      return [
        shape("rect", { x, y: middle(index) - 13, width: box, height: 26, rx: 5, class: kind }),
        shape("text", { x: x + box / 2, y: middle(index) }, label),
      ];
    });
  const arrows = sinks.flatMap((sink, index) =>
    dataFlow[sink].flatMap((source) => {
      const [from, to] = [middle(sources.indexOf(source)), middle(index)];
      const [bend, tip] = [box + gap / 2, box + gap];
      return [
        shape("path", { d: `M${box},${from} C${bend},${from} ${bend},${to} ${tip - 8},${to}` }),
        shape("polygon", { points: `${tip},${to} ${tip - 8},${to - 4} ${tip - 8},${to + 4}` }),
      ];
    }),
  );
  const height = Math.max(sinks.length, sources.length) * pitch;
  const viewBox = `-1 0 ${2 * box + gap + 2} ${height}`;
  return shape("svg", { viewBox }, ...arrows, ...column(sources, 0), ...column(sinks, box + gap));
}

/** @param {{failure?: Failure, safescript?: {json: string}}} compiled */
export function showSignature({ failure, safescript }) {
  byId("flows").replaceChildren();
  byId("signature").replaceChildren(...(failure ? [failureLine(failure)] : []));
  if (!safescript) return;
  const { dataFlow, ...fields } = JSON.parse(safescript.json);
  byId("flows").append(flowPicture(dataFlow));
  for (const [name, value] of Object.entries(fields)) {
    byId("signature").append(row(name, JSON.stringify(value)));
  }
}
