// The photo, what is drawn over it, and the pointer and keys on it. Places are pixels of the photo at its full size.

const byId = (id) => document.getElementById(id);
const stage = byId("stage");
const [WIDTH, HEIGHT] = start.size;
const COLOURS = ["#58f08c", "#ff6ec7", "#35c8ff", "#ffd23f", "#ff9152", "#c39bff", "#4ff0dc", "#d4f562"];
const DRAGGED = 5; // screen pixels, below which a drag is a click
const MOST_ZOOM = 16;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

// What is not part of the hints. `tool` is what the next click marks, and `twin` and `outlines` are the last answers.
const shown = { tool: "new", selected: marks.objects[0]?.id, twin: null, outlines: new Map(), stale: false };
const view = { zoom: 1, centre: [WIDTH / 2 - 0.5, HEIGHT / 2 - 0.5], unit: 1 }; // `unit`: photo pixels in a screen's
let drag = null, cross = null;

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const colourOf = (one) => COLOURS[(one.id - 1) % COLOURS.length];
const onPhoto = ([x, y]) => [clamp(x, 0, WIDTH - 1), clamp(y, 0, HEIGHT - 1)].map((value) => Math.round(value * 10) / 10);
const pathOf = (lines, end = "") => lines.map((line) => `M${line.join("L")}${end}`).join("");
const boxPath = ([left, top, right, bottom]) => `M${left},${top}H${right}V${bottom}H${left}Z`;
const boxOf = (a, b) => [Math.min(a[0], b[0]), Math.min(a[1], b[1]), Math.max(a[0], b[0]), Math.max(a[1], b[1])];
const middleOf = (one) => one.click[0] ?? [(one.box[0] + one.box[2]) / 2, (one.box[1] + one.box[3]) / 2];

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat().filter(Boolean));
  return node;
}
const element = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const shape = (tag, attributes, ...children) => filled(document.createElementNS(stage.namespaceURI, tag), attributes, children);
const haloed = (d) => [shape("path", { d, class: "halo" }), shape("path", { d })];

// A dot that can be dragged, which moves `pixel` in place.
function dot(pixel, kind, owner) {
  const radius = (kind === "corner" ? 9 : 4.5) * view.unit;
  return Object.assign(shape("circle", { cx: pixel[0], cy: pixel[1], r: radius, class: kind }), { pixel, owner });
}

function drawObject(one) {
  const fitted = byId("show-twin").checked && shown.twin?.objects.get(one.id);
  const outline = byId("show-outlines").checked && shown.outlines.get(one.id);
  const [x, y] = middleOf(one), points = [...(fitted?.lines ?? []), ...(outline || [])].flat();
  const top = points.reduce((least, point) => Math.min(least, point[1]), one.box?.[1] ?? y);
  return shape("g", { color: colourOf(one), class: one.id === shown.selected ? "selected" : "" },
    outline && shape("path", { d: pathOf(outline, "Z"), class: "outline" }),
    fitted && shape("g", { class: `twin ${shown.stale ? "stale" : ""}` }, haloed(pathOf(fitted.lines))),
    one.box && (one.id === shown.selected || !points.length) && shape("path", { d: boxPath(one.box), class: "box" }),
    one.click.map((pixel) => dot(pixel, "click", one.id)),
    one.exclude.map((pixel) => dot(pixel, "exclude", one.id)),
    one.handle && dot(one.handle, "corner", one.id),
    shape("text", { x, y: Math.max(top - 9 * view.unit, 14 * view.unit), "font-size": 13 * view.unit }, one.name));
}

function drawCorners({ corners }) {
  const mean = (axis) => corners.reduce((sum, corner) => sum + corner[axis], 0) / corners.length;
  const angle = ([x, y]) => Math.atan2(y - mean(1), x - mean(0));
  const around = corners.toSorted((a, b) => angle(a) - angle(b));
  return [corners.length === 4 && shape("path", { d: pathOf([around], "Z"), class: "box" }), ...corners.map((pixel) => dot(pixel, "corner"))];
}

function draw() {
  const { width, height } = stage.getBoundingClientRect(), { goal } = marks;
  if (!width || !height) return;
  view.unit = Math.max(WIDTH / width, HEIGHT / height) / view.zoom;
  const half = [width * view.unit / 2, height * view.unit / 2];
  view.centre = view.centre.map((at, axis) => {
    const whole = start.size[axis], slack = Math.max(whole / 2 - half[axis], 0);
    return clamp(at + 0.5, whole / 2 - slack, whole / 2 + slack) - 0.5;
  });
  stage.setAttribute("viewBox", [view.centre[0] - half[0], view.centre[1] - half[1], 2 * half[0], 2 * half[1]].join(" "));
  const grid = byId("show-twin").checked && shown.twin && pathOf(shown.twin.grid), reach = 10 * view.unit;
  const pushed = goal.template === "push" && goal.towards && objectOf(goal.object);
  byId("drawing").replaceChildren(
    shape("g", { class: shown.stale ? "stale" : "" },
      grid && ["grid-halo", "grid"].map((kind) => shape("path", { d: grid, class: kind })),
      grid && shape("path", { d: pathOf(shown.twin.dots, "h0"), class: "dots" })),
    ...marks.objects.map(drawObject),
    shape("g", { color: "#fff" },
      drawCorners(marks.camera),
      pushed && [...haloed(pathOf([[middleOf(pushed), goal.towards]])), dot(goal.towards, "corner")],
      drag?.box && shape("path", { d: boxPath(drag.box), class: "box" }),
      cross && haloed(`M${cross}m${-reach},0h${2 * reach}m${-reach},${-reach}v${2 * reach}`)));
}

function zoom(factor, about = view.centre) {
  const next = clamp(view.zoom * factor, 1, MOST_ZOOM);
  view.centre = view.centre.map((at, axis) => about[axis] + (at - about[axis]) * view.zoom / next);
  view.zoom = next;
  draw();
}

function zoomBy(key) {
  const chosen = objectOf(shown.selected);
  zoom({ "+": 1.5, "=": 1.5, "-": 1 / 1.5, 0: 1 / MOST_ZOOM }[key], cross ?? (chosen && middleOf(chosen)));
}

function addObject(mark) {
  if (marks.objects.length >= start.mostObjects) return say(`A twin holds at most ${start.mostObjects} objects.`);
  shown.selected = ++lastId;
  change(() => marks.objects.push({ id: lastId, name: freeName(""), click: [], exclude: [], ...mark }));
  const field = cardOf(lastId).querySelector("[name=name]");
  field.focus();
  field.select();
}

function markPixel(pixel, { shiftKey, altKey }) {
  const chosen = objectOf(shown.selected), tool = chosen && (shiftKey ? "click" : altKey && "exclude") || shown.tool;
  if (tool === "new") return addObject({ click: [pixel] });
  if (chosen?.[tool]?.length >= start.mostClicks) return say(`An object takes at most ${start.mostClicks} such clicks.`);
  change(() => {
    if (tool === "click" || tool === "exclude") return chosen[tool].push(pixel);
    if (tool === "corners" && marks.camera.corners.push(pixel) < 4) return;
    if (tool === "handle") chosen.handle = pixel;
    if (tool === "towards") Object.assign(marks.goal, { towards: pixel, direction: undefined });
    shown.tool = "new";
  });
}

function pixelAt({ clientX, clientY }) {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(stage.getScreenCTM().inverse());
  return [x, y];
}

function listenToPhoto() {
  filled(byId("photo"), { width: WIDTH, height: HEIGHT }, []);
  new ResizeObserver(draw).observe(stage);
  stage.oncontextmenu = (event) => event.preventDefault();
  stage.addEventListener("wheel", (event) => {
    event.preventDefault();
    zoom(Math.exp(-clamp(event.deltaY * (event.deltaMode ? 30 : 1), -100, 100) / 300), pixelAt(event));
  }, { passive: false });

  stage.onpointerdown = (event) => {
    const { pixel, owner } = event.target;
    drag = { from: pixelAt(event), screen: [event.clientX, event.clientY], pans: event.button > 0, pixel, owner };
    cross = null;
    stage.setPointerCapture(event.pointerId);
  };
  stage.onpointermove = (event) => {
    if (!drag?.moved && !(drag && Math.hypot(event.clientX - drag.screen[0], event.clientY - drag.screen[1]) > DRAGGED)) return;
    const here = pixelAt(event);
    if (drag.pixel && !drag.pans && !drag.moved) remember();
    drag.moved = true;
    if (drag.pans) view.centre = view.centre.map((at, axis) => at + drag.from[axis] - here[axis]);
    else if (drag.pixel) drag.pixel.splice(0, 2, ...onPhoto(here));
    else if (["new", "click"].includes(shown.tool)) drag.box = boxOf(onPhoto(drag.from), onPhoto(here));
    draw();
  };
  stage.onpointercancel = () => { drag = null; changed(); };
  stage.onpointerup = (event) => {
    if (!drag) return;
    const { from, pans, pixel, owner, moved, box } = drag, chosen = objectOf(shown.selected);
    const inside = from.every((at, axis) => at >= -0.5 && at <= start.size[axis] - 0.5);
    drag = null;
    if (pans) return;
    if (pixel && (moved || shown.tool === "new")) {
      shown.selected = owner ?? shown.selected;
      changed();
    } else if (box && Math.min(box[2] - box[0], box[3] - box[1]) > DRAGGED * view.unit) {
      if (chosen && (event.shiftKey || shown.tool === "click")) change(() => { chosen.box = box; });
      else addObject({ box });
    } else if (inside) markPixel(onPhoto(from), event);
    else draw();
  };

  stage.onblur = () => { if (cross) { view.lastCross = cross; cross = null; draw(); } };
  stage.onkeydown = (event) => {
    const { key } = event;
    if (event.ctrlKey || event.metaKey) return;
    if (key in ARROWS) {
      const step = (event.shiftKey ? 1 : 10) * view.unit;
      cross = onPhoto((cross ?? view.lastCross ?? view.centre).map((at, axis) => at + step * ARROWS[key][axis]));
      view.centre = [...cross];
      draw();
    } else if (key === "Enter" && cross) markPixel([...cross], event);
    else if (["+", "=", "-", "0"].includes(key)) zoomBy(key);
    else if (["Delete", "Backspace"].includes(key) && objectOf(shown.selected)) removeObject(shown.selected);
    else return;
    event.preventDefault();
  };
}
