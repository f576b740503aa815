// Places nested states. Each parent is packed on its own, innermost first, with its card at the
// top left and its children as near as they fit to the states that they lead to.

import {namesIn, snap, transitionsOf} from "./cards.js";

const GAP = {x: 50, y: 30};
const PAD = 20;
// The parts of its parent's width that a nested state is tried in.
const SHARES = [1, 0.8, 0.6, 0.45];
const WIDTH_STEP = 20;
// The height that is worth giving up to shorten the wires by one unit.
const WIRE_COST = 0.04;
// Past this many states, speed counts for more than the best picture.
export const CROWD = 80;
// Up to this many siblings, more orders are tried.
const FEW = 10;

const touches = (a, b, gap = GAP) =>
  a.x < b.x + b.w + gap.x &&
  b.x < a.x + a.w + gap.x &&
  a.y < b.y + b.h + gap.y &&
  b.y < a.y + a.h + gap.y;
const right = (boxes) => Math.max(0, ...boxes.map((box) => box.x + box.w));
const bottom = (boxes) => Math.max(0, ...boxes.map((box) => box.y + box.h));
const distance = (a, b) =>
  Math.abs(a.x + a.w / 2 - b.x - b.w / 2) + Math.abs(a.y + a.h / 2 - b.y - b.h / 2);

/** For each state, the siblings that a transition joins it to, from however deep inside either. */
function siblingLinks(tree) {
  const links = new Map([...tree.values()].map((state) => [state, {out: [], all: []}]));
  for (const source of tree.values()) {
    for (const target of transitionsOf(source).flatMap(({to}) =>
      namesIn(to).flatMap((id) => tree.get(id) ?? []),
    )) {
      const depth = source.lineage.findIndex((state, index) => state !== target.lineage[index]);
      const [from, to] = [source.lineage[depth], target.lineage[depth]];
      if (!from || !to) continue;
      links.get(from).out.push(to);
      links.get(from).all.push(to);
      links.get(to).all.push(from);
    }
  }
  return links;
}

/** From the initial state along transitions, so that the picture reads as the machine runs. */
function inFlowOrder(children, links, depthFirst) {
  const seen = new Set();
  for (const start of [...children.filter((child) => child.initial), ...children]) {
    for (const waiting = [start]; waiting.length;) {
      const state = waiting.shift();
      if (!seen.has(state)) waiting[depthFirst ? "unshift" : "push"](...links.get(state).out);
      seen.add(state);
    }
  }
  return [...seen];
}

/** Moves a box right or down, whichever is shorter, until it is clear of the others. */
function makeRoom(box, placed) {
  const gap = {x: 20, y: 20};
  for (let other; (other = placed.find((each) => touches(box, each, gap)));) {
    const [x, y] = [other.x + other.w + GAP.x, other.y + other.h + GAP.y];
    Object.assign(box, x - box.x < y - box.y ? {x} : {y});
  }
  return box;
}

function bestCorner(box, placed, width, friends) {
  const floor = bottom(placed);
  let best = {...box, x: PAD, y: placed.length ? floor + GAP.y : PAD, cost: Infinity};
  for (const other of [{x: 0, y: 0, w: PAD - GAP.x, h: PAD - GAP.y}, ...placed]) {
    const beside = {x: other.x + other.w + GAP.x, y: Math.max(other.y, PAD)};
    const below = {x: Math.max(other.x, PAD), y: other.y + other.h + GAP.y};
    for (const corner of [beside, below]) {
      const tried = {...box, ...corner};
      if (corner.x > PAD && corner.x + box.w > width) continue;
      const wires =
        friends.reduce((sum, friend) => sum + distance(tried, friend), 0) / (friends.length || 1);
      tried.cost =
        3 * Math.max(0, tried.y + tried.h - floor) + tried.y + 0.1 * tried.x + 0.3 * wires;
      if (tried.cost < best.cost && !placed.some((each) => touches(tried, each))) best = tried;
    }
  }
  return best;
}

function pack(card, boxes, width, {pins, links}) {
  const placed = card ? [{x: 0, y: 0, w: card.w, h: card.h}] : [];
  const pinned = boxes.flatMap((box) => {
    const least = box.state.parent.parent ? PAD : -Infinity;
    const [x, y] = pins.get(box.state.id)?.map((at) => Math.max(least, snap(at))) ?? [];
    return x === undefined ? [] : {...box, x, y};
  });
  for (const box of pinned.sort((a, b) => a.x + a.y - b.x - b.y))
    placed.push(makeRoom(box, placed));
  for (const box of boxes.filter(({state}) => !pins.has(state.id))) {
    const friends = placed.filter((other) => links.get(box.state).all.includes(other.state));
    placed.push(bestCorner(box, placed, width - PAD, friends));
  }
  const inside = placed.filter((box) => box.state);
  const boxOf = new Map(inside.map((box) => [box.state, box]));
  const lengths = inside.flatMap((box) => [
    box.wire ?? 0,
    ...links.get(box.state).out.map((to) => distance(box, boxOf.get(to))),
  ]);
  return {
    w: right(placed) + PAD,
    h: bottom(placed) + PAD,
    inside,
    wire: lengths.reduce((sum, length) => sum + length),
  };
}

/** The first stays first. */
const rotated = ([first, ...rest], by) => [first, ...rest.slice(by), ...rest.slice(0, by)];
const cheapest = (options, cost) =>
  options.reduce((best, each) => (cost(each) < cost(best) ? each : best));

/** A state's box, as low as it can be within `width`. */
function arrange(state, width, options) {
  const card = options.cards.get(state.id);
  const open = state.children.length > 0 && !options.folded.has(state.id);
  if (!open) return {state, card, open, w: card?.w ?? 0, h: card?.h ?? 0, inside: []};
  const key = `${width} ${state.id}`;
  if (options.known.has(key)) return options.known.get(key);

  const flows = [false, true].map((depthFirst) =>
    inFlowOrder(state.children, options.links, depthFirst),
  );
  const nested = state.children.some((child) => child.children.length);
  const tries = (nested ? SHARES : [1]).flatMap((share) => {
    const room = Math.floor((share * (width - 2 * PAD)) / WIDTH_STEP) * WIDTH_STEP;
    const orders = flows.map((flow) => flow.map((child) => arrange(child, room, options)));
    if (orders[0].length <= FEW)
      orders.push(...orders[0].slice(2).map((_, turn) => rotated(orders[1], turn + 1)));
    if (nested) orders.push(orders[0].toSorted((a, b) => a.open - b.open));
    return orders.map((order) => pack(card, order, width, options));
  });
  const best = cheapest(
    tries,
    ({w, h, wire}) => h + 0.1 * w + WIRE_COST * wire + 10 * Math.max(0, w - width),
  );
  return options.known.set(key, {state, card, open, ...best}).get(key);
}

function flatten(box, x, y, out) {
  out.set(box.state.id, {...box, x, y, local: [box.x ?? 0, box.y ?? 0]});
  for (const inner of box.inside) flatten(inner, x + inner.x, y + inner.y, out);
  return out;
}

/**
 * The box of each visible state by its id, parents first. `pins` holds positions within the parent,
 * which are kept unless boxes would overlap. The whole aims at `aspect`, width over height.
 */
export function layOut(tree, {cards, folded, pins, aspect}) {
  const options = {cards, folded, pins, links: siblingLinks(tree), known: new Map()};
  const area = [...cards.values()].reduce((sum, {w, h}) => sum + (w + GAP.x) * (h + GAP.y), 0);
  const stretches = tree.size > CROWD ? [1.2, 1.6] : [0.9, 1, 1.1, 1.2, 1.3, 1.4, 1.5, 1.6, 1.8];
  const tries = stretches.map((stretch) =>
    arrange(tree.get(""), snap(stretch * Math.sqrt(area * aspect)), options),
  );
  return flatten(
    cheapest(tries, ({w, h, wire = 0}) => Math.max(w / aspect, h) + WIRE_COST * wire),
    0,
    0,
    new Map(),
  );
}

/** The rectangle round all boxes. */
export function boundsOf(boxes) {
  const all = [...boxes.values()];
  const [x, y] = ["x", "y"].map((axis) => Math.min(...all.map((box) => box[axis])));
  return {x, y, w: right(all) - x, h: bottom(all) - y};
}
