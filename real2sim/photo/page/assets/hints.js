// The user's marks, and their hints file. Objects refer to each other by `id`, so that renaming one breaks nothing.

const start = JSON.parse(document.getElementById("start").textContent);
const MOUNTED = ["drawer", "door"];
const WITH_CORNERS = ["a4", "letter", "rectangle"];
const METRES = { "": 0.01, cm: 0.01, mm: 0.001, m: 1, in: 0.0254, inch: 0.0254, inches: 0.0254, '"': 0.0254 };
const MOST_UNDONE = 200;

let lastId = 0;
let marks = marksOf(start.hints);
const earlier = [];

const objectOf = (id) => marks.objects.find((one) => one.id === id);
const nameOf = (id) => objectOf(id)?.name;
const isMounted = (one) => MOUNTED.includes(one.shape) || Boolean(one.of);
const takesTarget = () => marks.goal.template.startsWith("put");

function objectsOf(hints) {
  const entries = Object.entries(hints.objects ?? {});
  const ids = new Map(entries.map(([name]) => [name, ++lastId]));
  return entries.map(([name, hint]) => ({
    click: [], exclude: [], ...hint, name, id: ids.get(name), on: ids.get(hint.on) ?? hint.on, of: ids.get(hint.of),
  }));
}

function marksOf(hints) {
  const objects = objectsOf(hints), goal = { template: "lift", ...hints.goal }, camera = { reference: "auto", ...hints.camera };
  const idOf = (name) => objects.find((one) => one.name === name)?.id;
  if (camera.size) camera.reference = "rectangle";
  return {
    ...hints, objects, camera: { corners: [], size: [], ...camera },
    picked: idOf(goal.object), // what the user chose for the goal; until then, the first object that suits it stands in
    goal: { ...goal, object: idOf(goal.object), target: idOf(goal.target) },
  };
}

// Fill in or drop what refers to objects, so that the page shows what it would save.
function settle() {
  const { objects, goal } = marks;
  for (const one of objects) {
    if (one.on !== "table" && !objectOf(one.on)) delete one.on;
    if (!objectOf(one.of)) delete one.of;
  }
  const opens = ["open", "close"].includes(goal.template), suits = (one) => !one.fixed && isMounted(one) === opens;
  goal.object = (objectOf(marks.picked) ?? objects.find(suits) ?? objects[0])?.id;
  if (!objectOf(goal.target) || goal.target === goal.object) goal.target = objects.find((one) => one.id !== goal.object)?.id;
  if (!goal.towards) goal.direction ??= "right";
}

function remember() {
  earlier.push([structuredClone(marks), shown.selected]);
  if (earlier.length > MOST_UNDONE) earlier.shift();
}

const isEmpty = (value) => value === undefined || value === false || value === "" || value?.length === 0
  || (value?.constructor === Object && !Object.keys(value).length);
const pruned = (content) => Object.fromEntries(Object.entries(content).filter(([, value]) => !isEmpty(value)));

function objectHints() {
  return Object.fromEntries(marks.objects.map(({ id, name, ...hint }) =>
    [name, pruned({ ...hint, on: nameOf(hint.on) ?? hint.on, of: nameOf(hint.of) })]));
}

function currentHints() {
  const { camera, goal } = marks, pushes = goal.template === "push";
  return pruned({
    ...marks,
    picked: undefined,
    camera: pruned({ ...camera, reference: camera.reference === "auto" ? undefined : camera.reference }),
    objects: objectHints(),
    goal: goalProblem() ? undefined : pruned({
      ...goal, object: nameOf(goal.object), target: takesTarget() && nameOf(goal.target),
      direction: pushes && goal.direction, towards: pushes && goal.towards,
    }),
  });
}

// Every value is JSON, which YAML reads as it is. Characters that YAML takes for line ends are escaped.
function hintsText() {
  const json = (value) => JSON.stringify(value)
    .replace(/[\u007f-\u009f\u2028\u2029\ufffe\uffff]/g, (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`);
  const key = (name) => (/^(null$|\d)/i.test(name) ? json(name) : name);
  const lines = (content, indent) => Object.entries(content).flatMap(([name, value]) =>
    typeof value === "object" && !Array.isArray(value)
      ? [`${indent}${key(name)}:`, ...lines(value, `${indent}  `)]
      : [`${indent}${key(name)}: ${Array.isArray(value) ? json(value).replaceAll(",", ", ") : json(value)}`]);
  return `${lines({ format: start.hints.format, ...currentHints() }, "").join("\n")}\n`;
}

// Say what the marks still lack before a twin can be fitted to them.
function sceneProblem() {
  const { reference, corners, size } = marks.camera;
  for (const one of marks.objects) {
    if (isMounted(one) && !one.of) return `Mark the box that ${one.name} belongs to, and choose it under “Belongs to”.`;
    if (one.length < one.width) return `The length of ${one.name} is its longer level side. Swap it with the width.`;
  }
  if (corners.length < 4 && (corners.length || reference === "rectangle")) return "Mark all four corners on the photo.";
  if (reference === "rectangle" && !(size[0] && size[1])) return "State both sides of the rectangle.";
  return marks.objects.length ? null : "Click an object in the photo to begin.";
}

function goalProblem() {
  if (!marks.objects.length) return "Mark an object first.";
  return takesTarget() && !marks.goal.target ? "This goal needs a second object. Mark where the first one goes." : null;
}

// Turn typed words into a name that a suite takes, and that no other object has.
function freeName(words, id) {
  const plain = words.normalize("NFKD").replace(/\p{M}/gu, "").replaceAll("ß", "ss").toLowerCase()
    .replace(/[^a-z0-9-]+/g, "_").replace(/^[_-]+|_+$/g, "").slice(0, 60);
  const taken = new Set([...start.reserved, "object", ...marks.objects.filter((one) => one.id !== id).map((one) => one.name)]);
  const stem = plain || "object";
  for (let number = stem === "object" ? 1 : 2, name = stem; ; name = `${stem}_${number++}`) if (!taken.has(name)) return name;
}

// Read a number with a decimal point or comma, times one of `units`. What is neither, such as "1,000", gives NaN.
function parseNumber(text, units) {
  const plain = text.normalize("NFKC").replace("−", "-").replace(/[”″]|′′/, '"').trim().toLowerCase();
  const [, number, unit] = /^(-?(?:\d+[.,]?\d*|[.,]\d+))\s*(\D*)$/.exec(plain) ?? [];
  if (!number || !Object.hasOwn(units, unit) || /^-?[1-9]\d*,\d{3}$/.test(number)) return NaN;
  return Number((Number(number.replace(",", ".")) * units[unit]).toFixed(6));
}
