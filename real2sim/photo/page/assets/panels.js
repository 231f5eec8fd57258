// The forms beside the photo. Text is only ever added as text, and a field that is being typed in is left alone.

const SIDES = ["length", "width", "height"];
const SHAPE_WORDS = { capsules: "rod, bent or straight", vessel: "cup or bowl", crate: "open box", sphere: "ball" };
const SOURCE_WORDS = { objects: "the stated sizes", robot: "the robot arm" };
const INSTRUCTIONS = {
  click: () => `Click a part of ${nameOf(shown.selected)} that its outline misses.`,
  exclude: () => `Click what is wrongly inside the outline of ${nameOf(shown.selected)}.`,
  handle: () => `Click the handle of ${nameOf(shown.selected)}.`,
  corners: () => `Click corner ${marks.camera.corners.length + 1} of 4. You can drag it afterwards.`,
  towards: () => "Click the point of the table to push towards.",
  new: () => {
    if (!marks.objects.length) return "Click an object, or drag a box around it.";
    return /^object_\d+$/.test(nameOf(shown.selected)) ? "Name it, such as “red cup”. The name also tells its shape." : "";
  },
};
const cards = new Map();
const numberFields = new Map(); // for each such field, what gives its text

const cardOf = (id) => cards.get(id);
const centimetres = (metres, digits = 3) => (metres === undefined ? "" : String(Number((100 * metres).toFixed(digits))));
const millimetres = (metres) => `±${Math.max(Math.round(1000 * metres), 1)} mm`;
const shapeWords = (name) => SHAPE_WORDS[name] ?? name;
const choicesOf = (objects) => objects.map((one) => [one.id, one.name]);

function setChoices(select, choices, value) {
  if (select.dataset.choices !== JSON.stringify(choices)) select.replaceChildren(...choices.map(([key, words]) => new Option(words, key)));
  select.dataset.choices = JSON.stringify(choices);
  select.value = value ?? "";
}

// Tie a field to a number of the marks. What cannot be read stays in the field, and holds back the fit and the save.
function bindNumber(field, [low, high], get, set, units = METRES) {
  const scale = units[""], unit = units === METRES ? " cm, such as 4.5, 45 mm or 2 in" : "";
  numberFields.set(field, () => (get() === undefined ? "" : String(Number((get() / scale).toFixed(3)))));
  field.onchange = () => {
    const value = field.value.trim() ? parseNumber(field.value, units) : undefined, fits = value === undefined || (value >= low && value <= high);
    field.setCustomValidity(fits ? "" : `“${field.value}” cannot be used. Write a number from ${low / scale} to ${high / scale}${unit}.`);
    if (fits) change(() => set(value));
    else changed();
  };
}

function removeObject(id) {
  change(() => { marks.objects = marks.objects.filter((one) => one.id !== id); });
  stage.focus();
}

function standsOver(one, id) {
  for (let below = one; below; below = objectOf(below.on ?? below.of)) if (below.id === id) return true;
  return false;
}

// A drawer or door stands on nothing. It belongs to a box, which goes without saying if only one is marked.
function withShape(id, shape) {
  if (!MOUNTED.includes(shape)) return { shape, of: undefined, handle: undefined };
  const boxes = marks.objects.filter((other) => !isMounted(other) && !standsOver(other, id));
  return { shape, on: undefined, fixed: false, of: objectOf(id).of ?? (boxes.length === 1 ? boxes[0].id : undefined) };
}

function makeCard(id) {
  const card = byId("object-card").content.firstElementChild.cloneNode(true), field = (name) => card.querySelector(`[name=${name}]`);
  const set = (values) => change(() => Object.assign(objectOf(id), values));
  const choose = () => { if (shown.selected !== id && objectOf(id)) { shown.selected = id; render(); } };
  card.addEventListener("click", choose);
  field("name").addEventListener("keyup", choose);
  field("name").onchange = ({ target }) => {
    if (!objectOf(id)) return;
    const name = target.value = freeName(target.value, id), said = /(?:^|_)(drawer|door)(?:_\d+)?$/.exec(name)?.[1];
    set({ name, ...(said && !objectOf(id).shape && withShape(id, said)) });
  };
  field("remove").onclick = () => removeObject(id);
  for (const side of SIDES) bindNumber(field(side), start.sizeRange, () => objectOf(id)[side], (value) => { objectOf(id)[side] = value; });
  field("shape").onchange = ({ target }) => set(withShape(id, target.value || undefined));
  for (const key of ["on", "of"]) field(key).onchange = ({ target: { value } }) => set({ [key]: Number(value) || value || undefined });
  field("fixed").onchange = ({ target }) => set({ fixed: target.checked });
  field("handle").onclick = () => useTool("handle");
  return card;
}

function renderCard(one) {
  const card = cardOf(one.id), fitted = !shown.stale && shown.twin?.objects.get(one.id), mounted = isMounted(one);
  const field = (name) => card.querySelector(`[name=${name}]`), part = (name) => card.querySelector(`[data-part=${name}]`);
  const others = choicesOf(marks.objects.filter((other) => !standsOver(other, one.id)));
  card.classList.toggle("selected", one.id === shown.selected);
  card.querySelector(".dot").style.color = colourOf(one);
  if (document.activeElement !== field("name")) field("name").value = one.name;
  SIDES.forEach((side, axis) => { field(side).placeholder = fitted ? centimetres(fitted.size[axis], 1) : "if known"; });
  setChoices(field("shape"), [["", "Find it"], ...start.shapes.map((name) => [name, shapeWords(name)])], one.shape);
  setChoices(field("on"), [["", "Find it"], ["table", "the table"], ...others], one.on);
  setChoices(field("of"), [["", "Choose"], ...others], one.of);
  field("fixed").checked = Boolean(one.fixed);
  part("on").hidden = part("fixed").hidden = mounted;
  part("of").hidden = !mounted;
  field("handle").hidden = !one.of;
  part("sigma").textContent = fitted ? `${fitted.doubtful ? "poor fit, " : ""}${millimetres(fitted.positionSigma)}` : "";
  part("sigma").className = `chip ${fitted && (fitted.doubtful || fitted.positionSigma > start.sureWithin) ? "doubt" : "success"}`;
  part("found").textContent = fitted ? [
    shapeWords(fitted.shape), `${fitted.size.map((side) => centimetres(side, 1)).join(" × ")} cm ${millimetres(fitted.sizeSigma)}`,
    fitted.on !== "table" && `${mounted ? "of" : "on"} ${fitted.on}`,
  ].filter(Boolean).join(", ") : "";
}

function renderObjects() {
  for (const [id, card] of cards) if (!objectOf(id)) { cards.delete(id); card.remove(); }
  marks.objects.forEach((one, index) => {
    if (!cards.has(one.id)) {
      cards.set(one.id, makeCard(one.id));
      byId("objects").insertBefore(cardOf(one.id), byId("objects").children[index] ?? null);
    }
    renderCard(one);
  });
  byId("no-objects").hidden = marks.objects.length > 0;
  byId("propose").hidden = !start.served || marks.objects.length > 0;
}

function renderScale() {
  const { reference, corners } = marks.camera, source = !shown.stale && shown.twin?.source;
  byId("reference").value = reference;
  byId("rectangle").hidden = reference !== "rectangle";
  byId("mark-corners").hidden = !WITH_CORNERS.includes(reference) && !corners.length;
  byId("mark-corners").textContent = corners.length ? "Mark its corners again" : "Mark its four corners";
  byId("table-height-field").hidden = !["auto", "robot"].includes(reference);
  byId("field-of-view").placeholder = shown.twin ? shown.twin.fieldOfView.toFixed(0) : "if known";
  byId("notes").textContent = source ? shown.twin.notes : "";
  byId("source").hidden = !source;
  byId("source").textContent = `from ${SOURCE_WORDS[source] ?? `the ${source}`}`;
  setChoices(byId("robot"), [["", "Find it"], ...start.robots.map((name) => [name, name])], marks.robot);
}

function renderGoal() {
  const { goal, objects } = marks;
  for (const input of byId("templates").elements) input.checked = input.value === goal.template;
  setChoices(byId("goal-object"), choicesOf(objects), goal.object);
  setChoices(byId("goal-target"), choicesOf(objects.filter((one) => one.id !== goal.object)), goal.target);
  byId("target-field").hidden = !takesTarget();
  byId("direction-field").hidden = goal.template !== "push";
  byId("direction").value = goal.towards || shown.tool === "towards" ? "towards" : goal.direction;
  if (document.activeElement !== byId("prompt")) byId("prompt").value = goal.prompt ?? (!goalProblem() && shown.prompt || "");
  byId("own-prompt").hidden = !goal.prompt;
}

function render() {
  if (!objectOf(shown.selected)) shown.selected = marks.objects.at(-1)?.id;
  const chosen = objectOf(shown.selected);
  const usable = { click: chosen, exclude: chosen, handle: chosen?.of, corners: marks.camera.corners.length < 4, towards: marks.goal.template === "push" };
  if (shown.tool in usable && !usable[shown.tool]) shown.tool = "new";
  for (const input of byId("tools").elements) Object.assign(input, { checked: input.value === shown.tool, disabled: input.value !== "new" && !chosen });
  byId("instruction").textContent = INSTRUCTIONS[shown.tool]();
  byId("undo").disabled = !earlier.length;
  renderObjects();
  renderScale();
  renderGoal();
  for (const [field, text] of numberFields) {
    if (!field.isConnected) numberFields.delete(field);
    else if (field.closest("[hidden]")) field.setCustomValidity("");
    else if (field.validity.valid && document.activeElement !== field) field.value = text();
  }
  draw();
}

function useTool(tool) {
  shown.tool = tool;
  render();
  stage.focus({ preventScroll: true });
}

function listenToPanels() {
  const on = (id, action) => { byId(id).onchange = ({ target }) => change(() => action(target.value)); };
  const markCorners = () => { change(() => { marks.camera.corners = []; }); useTool("corners"); };
  byId("tools").onchange = ({ target }) => { shown.tool = target.value; render(); };
  byId("show-outlines").onchange = byId("show-twin").onchange = draw;
  for (const button of document.querySelectorAll("[data-zoom]")) button.onclick = () => zoomBy(button.dataset.zoom);

  byId("reference").onchange = ({ target: { value } }) => change(() => {
    const { camera } = marks;
    camera.reference = value;
    if (!WITH_CORNERS.includes(value)) camera.corners = [];
    if (value !== "rectangle") camera.size = [];
    if (!["auto", "robot"].includes(value)) delete camera.table_height;
    shown.tool = value === "rectangle" ? "corners" : "new";
  });
  byId("mark-corners").onclick = markCorners;
  for (const side of [0, 1]) bindNumber(byId(`side-${side}`), [0.02, 5], () => marks.camera.size[side], (value) => { marks.camera.size[side] = value; });
  bindNumber(byId("table-height"), [-2, 2], () => marks.camera.table_height, (value) => { marks.camera.table_height = value; });
  const setLens = (value) => Object.assign(marks.camera, { field_of_view: value, focal: undefined });
  bindNumber(byId("field-of-view"), [5, 140], () => marks.camera.field_of_view, setLens, { "": 1, "°": 1 });
  on("robot", (value) => { marks.robot = value || undefined; });

  on("templates", (template) => {
    const opens = (one) => ["open", "close"].includes(one);
    if (opens(template) !== opens(marks.goal.template)) marks.picked = undefined;
    marks.goal.template = template;
  });
  on("goal-object", (id) => { marks.picked = Number(id); });
  on("goal-target", (id) => { marks.goal.target = Number(id); });
  on("direction", (direction) => {
    shown.tool = direction === "towards" ? direction : "new";
    if (direction !== "towards") Object.assign(marks.goal, { direction, towards: undefined });
  });
  on("prompt", (text) => { marks.goal.prompt = text.toWellFormed().trim() || undefined; });
  byId("reset-prompt").onclick = () => change(() => { delete marks.goal.prompt; });

  // Enter takes a field's text, and Escape gives up a tool. Either goes back to the photo.
  document.querySelector("main").addEventListener("keydown", (event) => {
    if (event.key === "Escape") useTool("new");
    else if (event.key === "Enter" && event.target.matches("input:not([type])") && !event.isComposing) stage.focus({ preventScroll: true });
  });
}
