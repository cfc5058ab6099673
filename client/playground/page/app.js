// Turns what the user does into requests, one at a time, and shows each answer.

import { Editor } from "./editor.js";
import { examples } from "./examples.js";
import * as panels from "./panels.js";

const { byId } = panels;
const RUN = "STEP_MODE_UNSPECIFIED";
const STEP_OF_BUTTON = {
  run: RUN,
  into: "STEP_MODE_INTO",
  over: "STEP_MODE_OVER",
  out: "STEP_MODE_OUT",
};
const TIMER_POLL_MS = 50;
const COMPILE_DELAY_MS = 200;

/** @type {panels.View | undefined} The run on show. */
let view;
let busy = false;
let pauseWanted = false;
/** Counts resets, so that an answer about an older program is dropped. */
let generation = 0;
/** How the user last moved, which is how the run goes on once its calls are answered. */
let lastStep = RUN;

const editor = new Editor(byId("editor"), {
  onEdit: reset,
  onCursor: panels.linkBytecode,
  onRun: () => byId("run").click(),
});

/** @param {number} ms */
function sleep(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/**
 * @param {string} name
 * @param {object} body
 */
async function post(name, body) {
  const response = await fetch(`api/${name}`, { method: "POST", body: JSON.stringify(body) });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/**
 * Makes a request about the run and shows the answer. Returns nothing if the program has changed.
 * @param {string} name
 * @param {object} [body]
 * @returns {Promise<panels.View | undefined>}
 */
async function update(name, body) {
  const asked = generation;
  const answer = await post(name, { id: view?.id, ...body });
  if (asked !== generation) return undefined;
  view = answer;
  render();
  return view;
}

function program() {
  const language = `LANGUAGE_${document.body.dataset.language?.toUpperCase()}`;
  return { language, source: editor.source };
}

function start() {
  const bindings = byId("tools").value.match(/[^\s,]+/g) ?? [];
  const hostFunctions = bindings.map((binding) => ({
    name: binding.replace(/:async$/, ""),
    returnsPromise: binding.endsWith(":async"),
  }));
  const argsJson = byId("args").value.trim();
  return update("start", { start: { program: program(), argsJson, hostFunctions } });
}

/** @param {string} name */
function hasStatus(name) {
  return view?.run.status === `SESSION_STATUS_${name}`;
}

/**
 * Moves until the program stops for a reason that the user cares about.
 * @param {string} step
 * @param {boolean} continues
 */
async function advance(step, continues) {
  lastStep = step;
  pauseWanted = false;
  while (!pauseWanted) {
    const moved = await update("advance", { step, continues, breakpoints: editor.breakpoints });
    if (moved?.run.pause === "PAUSE_REASON_TIMER") await sleep(TIMER_POLL_MS);
    else if (moved?.run.pause !== "PAUSE_REASON_FUEL") return;
    continues = true;
  }
}

/** @param {string} step */
async function move(step) {
  if (!view || hasStatus("DONE") || hasStatus("ERROR")) await start();
  if (hasStatus("RUNNING") || hasStatus("FFI")) await advance(step, false);
}

/** @param {panels.Reply} reply */
function answer(reply) {
  act(async () => {
    if (await update("answer", { reply })) await advance(lastStep, true);
  });
}

/** @param {() => Promise<unknown>} action */
async function act(action) {
  if (busy) return;
  busy = true;
  renderControls();
  try {
    await action();
  } catch (error) {
    reset();
    panels.showProblem(String(error));
  }
  busy = false;
  renderControls();
}

function statusText() {
  if (busy) return "Running…";
  if (!view) return "Ready";
  if (hasStatus("DONE")) return "Done";
  if (hasStatus("ERROR")) return "Failed";
  if (hasStatus("FFI")) return "Waiting for a reply";
  const line = view.state?.frames[0]?.location?.line;
  return line ? `Paused at line ${line}` : "Paused";
}

function renderControls() {
  byId("status").textContent = statusText();
  for (const id of Object.keys(STEP_OF_BUTTON)) byId(id).disabled = busy;
  byId("back").disabled = busy || !view?.history;
  byId("pause").disabled = !busy;
}

function render() {
  const state = view?.state;
  const underWay = hasStatus("RUNNING") || hasStatus("FFI");
  if (view?.run.error) editor.highlight(view.run.error.location?.line, "error-line");
  else editor.highlight(state?.frames[0]?.location?.line, "current-line");
  panels.showOutput(view);
  panels.showState(state);
  panels.showCalls(state?.requests ?? [], answer);
  const current = underWay ? state?.instruction : undefined;
  panels.showBytecode(view?.code?.instructions ?? [], current, (range) => editor.link(range));
  renderControls();
}

async function refreshSignature() {
  const asked = generation;
  await sleep(COMPILE_DELAY_MS);
  if (asked !== generation || document.body.dataset.language !== "safescript") return;
  const compiled = await post("compile", { request: { program: program() } });
  if (asked === generation) panels.showSignature(compiled);
}

function reset() {
  generation++;
  pauseWanted = true;
  view = undefined;
  editor.link();
  render();
  refreshSignature().catch((error) => panels.showProblem(String(error)));
}

function loadExample() {
  const example = examples[Number(byId("example").value)];
  document.body.dataset.language = example.language;
  byId("args").value = example.args;
  byId("tools").value = example.tools ?? "";
  editor.source = example.source;
}

byId("example").append(...examples.map(({ title }, index) => new Option(title, String(index))));
byId("example").onchange = loadExample;
for (const [id, step] of Object.entries(STEP_OF_BUTTON)) {
  byId(id).onclick = () => act(() => move(step));
}
byId("back").onclick = () => act(() => update("back"));
byId("pause").onclick = () => (pauseWanted = true);
byId("reset").onclick = byId("args").oninput = byId("tools").oninput = reset;
loadExample();
