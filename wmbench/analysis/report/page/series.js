// Looking values up by time.

// The last index whose time is not after `time`, or 0.
function indexAt(times, time) {
  let [low, high] = [0, times.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (times[middle] <= time + 1e-3) low = middle;
    else high = middle - 1;
  }
  return low;
}

// Between two rows of numbers. A null stays one, and a single row holds for all times.
function rowAt(times, rows, time) {
  const index = Math.min(indexAt(times, time), rows.length - 1);
  const [row, next] = [rows[index], rows[index + 1]];
  if (!next || times[index + 1] <= times[index]) return row;
  const share = clamp((time - times[index]) / (times[index + 1] - times[index]), 0, 1);
  return row.map((value, at) => (value === null || next[at] === null ? value : value + share * (next[at] - value)));
}

// A flat row of pixels as points, with null for those that were not seen.
function pointsOf(row) {
  return Array.from({ length: row.length / 2 }, (_, at) => (row[2 * at] === null ? null : [row[2 * at], row[2 * at + 1]]));
}
