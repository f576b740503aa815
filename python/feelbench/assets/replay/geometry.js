// Points, outlines and rows, for the rest of the replay.

const add = (a, b) => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
const scaled = (a, by) => [a[0] * by, a[1] * by, a[2] * by];
const mix = (a, b, share) => add(scaled(a, 1 - share), scaled(b, share));
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

function hull(points) {
  const chain = (ordered) => {
    const kept = [];
    for (const point of ordered) {
      while (kept.length > 1) {
        const [a, b] = kept.slice(-2);
        if ((b[0] - a[0]) * (point[1] - a[1]) > (b[1] - a[1]) * (point[0] - a[0])) break;
        kept.pop();
      }
      kept.push(point);
    }
    return kept.slice(0, -1);
  };
  const ordered = [...points].sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  return ordered.length < 3 ? ordered : [...chain(ordered), ...chain(ordered.reverse())];
}

function boundsOf(points) {
  const box = {left: Infinity, right: -Infinity, bottom: Infinity, top: -Infinity};
  for (const [x, y] of points) {
    box.left = Math.min(box.left, x);
    box.right = Math.max(box.right, x);
    box.bottom = Math.min(box.bottom, y);
    box.top = Math.max(box.top, y);
  }
  return box;
}

/** The last index whose value is at most `wanted`, or 0. */
function lastAtOrBefore(values, wanted) {
  let [low, high] = [0, values.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (values[middle] <= wanted + 1e-6) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** A point of a camera's frame, from its place on the screen. */
function onFrame(corners, x, y) {
  const along = (from, to) => mix(corners[from], corners[to], (x + 1) / 2);
  return mix(along(0, 1), along(3, 2), (y + 1) / 2);
}
