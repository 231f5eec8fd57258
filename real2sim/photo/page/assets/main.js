// Talking to `wmbench real2sim photo`, one request at a time, and saving.

const GONE = "The command has ended, so nothing is fitted or saved any more. Download the hints to keep your marks.";
const sceneKey = () => JSON.stringify({ ...currentHints(), goal: undefined });
const typingProblem = () => document.querySelector("aside input:invalid")?.validationMessage;
let savedText, work = Promise.resolve();
const last = { outlines: null, scene: null, hints: null, answer: null }; // what the answers on show were given for

// The command's sentences name keys of the hints file, for which the page has fields.
const inPageWords = (text) => text.replaceAll("its `on`", "what it stands on")
  .replace(/`(\w+)(?::[^`]*)?`/g, (_, key) => `“${key.replace("_", " ")}”`);

function say(...notices) {
  const lines = notices.filter(Boolean).map((one) => (typeof one === "string" ? { text: one, kind: "" } : one));
  byId("status").replaceChildren(...lines.map(({ text, kind }) => element("p", { class: `notice ${kind}` }, inPageWords(text))));
}
const busy = (text) => say({ text, kind: "busy" });

async function ask(action, hints) {
  try {
    const response = await fetch(action, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(hints) });
    return await response.json();
  } catch {
    return { refusal: GONE };
  }
}
const inTurn = (job) => { work = work.then(job).catch((error) => say(`The page failed: ${error}`)); };

function byIds(named, objects) {
  return new Map(objects.filter(({ name }) => Object.hasOwn(named ?? {}, name)).map(({ id, name }) => [id, named[name]]));
}

function showTwin(answer, objects) {
  shown.twin = answer.twin ? { ...answer.twin, objects: byIds(answer.twin.objects, objects) } : null;
  shown.prompt = answer.prompt;
  last.answer = answer;
}

function report() {
  const problem = typingProblem() ?? sceneProblem();
  if (problem) return say({ text: problem, kind: marks.objects.length ? "" : "plain" });
  if (!start.served && (shown.stale || !last.answer)) {
    return say(goalProblem(), { text: "This page is a file, so it fits nothing. Save the hints, and run the command that it gives.", kind: "plain" });
  }
  if (!last.answer) return;
  const { refusal, twin } = last.answer, sigmas = [...(shown.twin?.objects.values() ?? [])].map((one) => one.positionSigma);
  const fitted = twin && `The twin is placed to ${millimetres(Math.max(...sigmas))}. Check that its lines lie on the objects; the grid has ${centimetres(twin.gridStep)} cm squares.`;
  const doubts = [goalProblem(), refusal, ...(twin?.warnings ?? [])].filter(Boolean);
  say(...doubts, fitted && { text: fitted, kind: doubts.length || Math.max(...sigmas) > start.sureWithin ? "plain" : "good" });
}

// Bring the outlines, and then the twin, up to date. Newer marks make the rest of it needless.
async function refit() {
  const objects = structuredClone(marks.objects), hints = currentHints(), text = JSON.stringify(hints), scene = sceneKey();
  const outdated = () => text !== JSON.stringify(currentHints());
  const marked = objects.map(({ id, name, click, box, exclude }) => [name, pruned({ click, box, exclude }), id]);
  const marksKey = JSON.stringify(marked.map(([, ...mark]) => mark));
  if (objects.length && marksKey !== last.outlines) {
    busy("Finding the outlines. The first takes a few seconds.");
    const answer = await ask("outlines", { objects: Object.fromEntries(marked) });
    if (answer.refusal) return say(answer.refusal);
    [shown.outlines, last.outlines] = [byIds(answer.outlines, objects), marksKey];
    draw();
  }
  if (outdated()) return;
  if (!sceneProblem() && !typingProblem() && text !== last.hints) {
    busy("Fitting the twin.");
    showTwin(await ask("twin", hints), objects);
    Object.assign(last, { hints: text, scene });
    shown.stale = scene !== sceneKey();
    render();
  }
  if (!outdated()) report();
}

function changed() {
  settle();
  shown.stale = sceneKey() !== last.scene;
  render();
  if (start.served) inTurn(refit);
  else report();
}

function change(edit) {
  remember();
  edit();
  changed();
}

function undo() {
  if (!earlier.length) return;
  document.activeElement.blur();
  [marks, shown.selected] = earlier.pop();
  for (const field of numberFields.keys()) field.setCustomValidity("");
  changed();
}

async function propose() {
  busy("Looking for objects. This takes a while.");
  const answer = await ask("propose", currentHints());
  if (answer.refusal) say(answer.refusal);
  else if (!marks.objects.length) change(() => { marks.objects = objectsOf(answer); });
}

function showSaved(title, { commands, task, warnings = [] }) {
  const copy = (command) => Object.assign(element("button", { type: "button" }, "Copy"), {
    onclick: ({ target }) => navigator.clipboard.writeText(command).then(() => { target.textContent = "Copied"; }),
  });
  byId("saved-title").textContent = title;
  byId("saved-goal").textContent = task ?? "";
  byId("saved-warnings").replaceChildren(...warnings.map((text) => element("p", { class: "notice" }, inPageWords(text))));
  byId("commands").replaceChildren(...commands.map(([words, command]) =>
    element("li", {}, words, element("div", {}, element("code", {}, command), copy(command)))));
  byId("saved").showModal();
}

// Take what is being typed, and tell whether the hints are whole.
function isComplete() {
  document.activeElement.blur();
  const problem = typingProblem() ?? sceneProblem() ?? goalProblem();
  if (problem) inTurn(() => say(`Nothing was saved. ${problem}`));
  return !problem;
}

function download() {
  if (!isComplete()) return;
  savedText = hintsText();
  const address = URL.createObjectURL(new Blob([savedText], { type: "application/yaml" }));
  element("a", { href: address, download: start.hintsName }).click();
  if (!start.served) showSaved(`${start.hintsName} is among your downloads`, start);
}

function save() {
  if (!start.served) return download();
  if (byId("save").disabled || !isComplete()) return;
  byId("save").disabled = true;
  inTurn(async () => {
    const text = hintsText();
    busy("Saving the suite, and trying its task with a scripted arm.");
    const answer = await ask("save", currentHints());
    byId("save").disabled = false;
    if (answer.refusal) return say(`Nothing was saved. ${answer.refusal}`);
    savedText = text;
    report();
    showSaved(`The suite is saved in ${answer.out}`, answer);
  });
}

async function finish() {
  await ask("finish", {});
  byId("saved").querySelector("form").replaceChildren(element("p", { class: "muted" }, "The terminal shows these commands too. You can close this tab."));
}

listenToPhoto();
listenToPanels();
Object.entries({ undo, download, save, finish, propose: () => inTurn(propose) }).forEach(([id, action]) => { byId(id).onclick = action; });
addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey) || event.shiftKey || byId("saved").open) return;
  if (event.key === "s") save();
  else if (event.key === "z" && !event.target.matches("input:not([type]), textarea")) undo();
  else return;
  event.preventDefault();
});
addEventListener("beforeunload", (event) => { if (earlier.length && hintsText() !== savedText) event.preventDefault(); });
settle();
if (start.answer) {
  showTwin(start.answer, marks.objects);
  last.scene = sceneKey();
}
changed();
