// Opening, height and residual over time, in millimetres.

const PLOT = { height: 112, left: 34, right: 6, top: 6, bottom: 18 };
const DASHES = ["", "5 3", "2 3", "8 3 2 3"];

function ticksOf(low, high, most) {
  const power = 10 ** Math.floor(Math.log10((high - low) / most));
  const step = [1, 2, 5, 10].map((factor) => factor * power).find((size) => (high - low) / size <= most);
  const ticks = [];
  for (let at = Math.ceil(low / step); at * step <= high; at += 1) ticks.push(Number((at * step).toPrecision(6)));
  return ticks;
}

function curveOf({ time, values }, x, y) {
  const first = indexAt(time, 0);
  return values.map((value, at) => {
    if (value === null || at < first) return "";
    const joins = at > first && values[at - 1] !== null;
    return `${joins ? "L" : "M"}${x(Math.max(time[at], 0)).toFixed(1)} ${y(value).toFixed(1)}`;
  }).join("");
}

// Returns the figure, and a function that moves its playhead.
function plot(title, series, { data, failedAt, width, player }) {
  const end = data.end || 1;
  const shown = series.flatMap((one) => one.values.slice(indexAt(one.time, 0))).filter((value) => value !== null);
  const [low, high] = [Math.min(0, ...shown), 1.08 * Math.max(1, ...shown)];
  const [across, floor] = [width - PLOT.left - PLOT.right, PLOT.height - PLOT.bottom];
  const x = (time) => PLOT.left + (across * time) / end;
  const y = (value) => floor - ((floor - PLOT.top) * (value - low)) / (high - low);
  const upright = (kind, time) => shape("line", { class: kind, x1: x(time), x2: x(time), y1: PLOT.top, y2: floor });
  const styles = series.map((one, at) => {
    const earlier = series.slice(0, at).filter((other) => other.role === one.role).length;
    return { class: one.role, "stroke-dasharray": DASHES[(earlier + (one.role === "limit")) % DASHES.length] };
  });
  const playhead = upright("playhead", 0);
  const settling = { x: x(data.video_end), y: PLOT.top, width: Math.max(x(end) - x(data.video_end), 0), height: floor - PLOT.top };
  const svg = shape("svg", { role: "img", "aria-label": `${title} over time` },
    shape("rect", { class: "settling", ...settling }),
    ...ticksOf(low, high, 4).flatMap((tick) => [
      shape("line", { class: "grid", x1: x(0), x2: x(end), y1: y(tick), y2: y(tick) }),
      shape("text", { x: PLOT.left - 6, y: y(tick) + 4, "text-anchor": "end" }, String(tick)),
    ]),
    ...ticksOf(0, 0.97 * end, 6).map((tick) => shape("text", { x: x(tick), y: floor + 14, "text-anchor": "middle" }, `${tick} s`)),
    failedAt !== null && upright("failed", failedAt),
    ...series.map((one, at) => shape("path", { ...styles[at], d: curveOf(one, x, y) })),
    playhead);
  for (const kind of ["pointerdown", "pointermove"]) {
    svg.addEventListener(kind, (event) => {
      if (event.buttons === 1) player.jump((end * (event.clientX - svg.getBoundingClientRect().left - PLOT.left)) / across);
    });
  }
  const keys = series.map((one, at) => element("span", {}, shape("svg", {}, shape("path", { ...styles[at], d: "M0 4H16" })), one.label));
  const figure = element("figure", {}, element("figcaption", {}, title), element("p", { class: "legend" }, ...keys), svg);
  return [figure, (time) => playhead.setAttribute("transform", `translate(${x(time) - x(0)})`)];
}

// Returns a function that moves all playheads.
function showPlots(data, failedAt, player) {
  const limit = { label: "tolerance", role: "limit", time: [0, data.video_end], values: [data.tolerance, data.tolerance] };
  const wanted = [
    ["Gripper opening, mm", data.opening],
    [`Height above the ${data.above}, mm`, data.height],
    [`Residual from a rigid ${data.trace?.subject}, mm`, data.residual.length ? [...data.residual, limit] : []],
  ];
  const setting = { data, failedAt, player, width: byId("plots").clientWidth };
  const plots = wanted.filter(([, series]) => series.length).map(([title, series]) => plot(title, series, setting));
  byId("plots").replaceChildren(...plots.map(([figure]) => figure));
  return (time) => plots.forEach(([, move]) => move(time));
}
