// Drawing over the video. These colours are the same in both themes, since the video is.

const INK = { read: "#ffd23f", track: "#ff6ec7", arm: "#35c8ff", object: "#58f08c" };
const NEAREST_DEPTH = 0.02; // m, as the scene's camera has it
const TRAIL = 1.5; // s of a tracked object's past

function transformed(rows, [x, y, z]) {
  return [0, 4, 8].map((at) => rows[at] * x + rows[at + 1] * y + rows[at + 2] * z + rows[at + 3]);
}

function projected(motion, point) {
  const [u, v, depth] = transformed(motion.pixel_from_world.flat(), point);
  return depth < NEAREST_DEPTH ? null : [u / depth, v / depth];
}

function convexHull(points) {
  const sorted = points.filter(Boolean).sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  const turnsLeft = (a, b, c) => (b[0] - a[0]) * (c[1] - a[1]) > (b[1] - a[1]) * (c[0] - a[0]);
  const half = (ordered) => ordered.reduce((hull, point) => {
    while (hull.length > 1 && !turnsLeft(hull.at(-2), hull.at(-1), point)) hull.pop();
    return [...hull, point];
  }, []);
  return [...half(sorted), ...half(sorted.reverse()).slice(1)];
}

// Takes points in the camera's pixels, and widths in the screen's.
class Pen {
  constructor(canvas, [width, height]) {
    const ratio = window.devicePixelRatio;
    [canvas.width, canvas.height] = [canvas.clientWidth * ratio, canvas.clientHeight * ratio];
    this.context = canvas.getContext("2d");
    this.context.lineJoin = this.context.lineCap = "round";
    this.place = ([x, y]) => [((x + 0.5) * canvas.width) / width, ((y + 0.5) * canvas.height) / height];
    this.unit = ratio * clamp(canvas.clientWidth / 700, 0.65, 1.2);
  }

  path(lines) {
    const path = new Path2D();
    for (const line of lines) {
      line.forEach((point, at) => point && path[line[at - 1] ? "lineTo" : "moveTo"](...this.place(point)));
    }
    return path;
  }

  stroke(path, colour, width) {
    for (const [style, extra] of [["#0007", 1.6], [colour, 0]]) {
      Object.assign(this.context, { strokeStyle: style, lineWidth: (width + extra) * this.unit });
      this.context.stroke(path);
    }
  }

  lines(lines, colour, width) {
    this.stroke(this.path(lines), colour, width);
  }

  fill(outlines, colour) {
    this.context.fillStyle = colour;
    this.context.fill(this.path(outlines));
  }

  circles(points, radius) {
    const path = new Path2D();
    for (const [x, y] of points.filter(Boolean).map(this.place)) {
      path.moveTo(x + radius * this.unit, y);
      path.arc(x, y, radius * this.unit, 0, 2 * Math.PI);
    }
    return path;
  }

  dots(points, colour, radius) {
    this.stroke(this.circles(points, radius / 2), colour, radius);
  }

  label(text, point, colour) {
    const [x, y] = this.place(point);
    Object.assign(this.context, { font: `600 ${13 * this.unit}px sans-serif`, fillStyle: colour });
    Object.assign(this.context, { strokeStyle: "#000b", lineWidth: 3 * this.unit });
    for (const way of ["strokeText", "fillText"]) this.context[way](text, x + 12 * this.unit, y + 4 * this.unit);
  }
}

const joined = (points, lines) => lines.map((line) => line.map((at) => points[at]));

const LAYERS = {
  object(pen, { motion }, time) {
    for (const body of motion.bodies) {
      const pose = rowAt(motion.time, body.poses, time);
      for (const piece of body.pieces) {
        const points = piece.points.map((point) => projected(motion, transformed(pose, point)));
        const hull = convexHull(points);
        pen.fill([hull], `${INK.object}24`);
        pen.lines([hull, ...joined(points, piece.lines)], INK.object, 1.2);
      }
    }
    for (const { pixels, lines } of motion.cloths) {
      pen.lines(joined(pointsOf(rowAt(motion.time, pixels, time)), lines), INK.object, 1.2);
    }
    for (const pixels of motion.liquids) pen.dots(pointsOf(rowAt(motion.time, pixels, time)), INK.object, 2);
  },

  arm(pen, { motion }, time) {
    for (const pixels of motion.arms) {
      const points = pointsOf(rowAt(motion.time, pixels, time));
      pen.lines(joined(points, motion.arm_lines), INK.arm, 3.5);
    }
  },

  read(pen, { trace }, time) {
    for (const pixels of trace.keypoints) {
      const points = pointsOf(rowAt(trace.time, pixels, time));
      pen.lines(joined(points, trace.bones), INK.read, 1.2);
      pen.dots(points, INK.read, 2.6);
    }
  },

  track(pen, { tracks }, time) {
    for (const { name, pixels } of tracks.objects) {
      const [point] = pointsOf(rowAt(tracks.time, pixels, time));
      if (!point) continue;
      const past = pixels.slice(indexAt(tracks.time, time - TRAIL), indexAt(tracks.time, time) + 1);
      pen.lines([[...pointsOf(past.flat()), point]], INK.track, 1.5);
      pen.stroke(pen.circles([point], 7), INK.track, 2.2);
      pen.label(name, point, INK.track);
    }
  },
};

const hasLayer = (data, name) =>
  Boolean({ object: data.motion, arm: data.motion, read: data.trace, track: data.tracks?.objects.length }[name]);

function drawOverlay(data, time, withVideo) {
  const pen = new Pen(byId("overlay"), data.size ?? [1, 1]);
  // A video holds each frame until the next, and so must what is drawn on it.
  const held = withVideo && data.frames && time <= data.video_end ? data.frames[indexAt(data.frames, time)] : time;
  if (!withVideo && data.motion) pen.fill([tableTop(data.motion)], "#ffffff12");
  for (const [name, draw] of Object.entries(LAYERS)) {
    if (hasLayer(data, name) && document.querySelector(`#layers [name=${name}]`).checked) draw(pen, data, held);
  }
}

// Of a grid of its points, since its corners may lie behind the camera.
function tableTop(motion) {
  const [low, high, parts] = [motion.table[0], motion.table.at(-1), 12];
  const along = (axis, step) => low[axis] + ((high[axis] - low[axis]) * step) / parts;
  const grid = Array.from({ length: (parts + 1) ** 2 }, (_, at) =>
    [along(0, at % (parts + 1)), along(1, Math.floor(at / (parts + 1))), low[2]]);
  return convexHull(grid.map((point) => projected(motion, point)));
}
