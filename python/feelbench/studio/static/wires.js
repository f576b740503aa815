// Routes transitions round the cards, by A* over the layout's grid. Wires to one state share their
// way, and wires to different states keep apart.

import {GRID, HEADER, ROW, namesIn, transitionsOf} from "./cards.js";
import {CROWD, boundsOf} from "./layout.js";

const STEPS = [
  [1, 0],
  [0, 1],
  [-1, 0],
  [0, -1],
];
const MARGIN = 4;
const COST = {shared: 6, free: 10, nearCard: 8, turn: 40, crossing: 15, border: 40, taken: 120};
// Cells searched over all wires. Past it, the rest are drawn as plain elbows.
const BUDGET = 1.5e6;

class Queue {
  buckets = [];
  least = 0;
  size = 0;
  push(priority, item) {
    (this.buckets[Math.max(priority, this.least)] ??= []).push(item);
    this.size++;
  }
  pop() {
    while (!this.buckets[this.least]?.length) this.least++;
    this.size--;
    return this.buckets[this.least].pop();
  }
}

class Board {
  constructor(boxes) {
    const bounds = boundsOf(boxes);
    this.origin = [bounds.x - MARGIN * GRID, bounds.y - MARGIN * GRID];
    [this.columns, this.rows] = [bounds.w, bounds.h].map(
      (length) => length / GRID + 2 * MARGIN + 1,
    );
    const cells = this.columns * this.rows;
    this.budget = cells < BUDGET ? BUDGET : 0;
    if (!this.budget) return;
    // What a cell still to go is taken to cost. Overstating it finds fair ways much sooner.
    this.haste = boxes.size > CROWD ? 3 * COST.free : COST.free - 1;
    this.blocked = new Uint8Array(cells);
    this.toll = new Uint8Array(cells);
    // For each cell, across and then down: the number of the state that its wire leads to.
    this.owner = new Uint16Array(2 * cells);
    this.spent = new Uint32Array(4 * cells);
    this.from = new Int32Array(4 * cells);
    for (const box of boxes.values()) {
      if (box.open && box.state.parent)
        this.fill(box, 0, (cell, edge) => edge && (this.toll[cell] = COST.border));
      if (!box.card) continue;
      this.fill(cardRect(box), GRID, (cell) => (this.toll[cell] ||= COST.nearCard));
      this.fill(cardRect(box), 0, (cell) => (this.blocked[cell] = 1));
    }
  }

  cell(x, y) {
    return ((y - this.origin[1]) / GRID) * this.columns + (x - this.origin[0]) / GRID;
  }

  point(cell) {
    return [
      this.origin[0] + (cell % this.columns) * GRID,
      this.origin[1] + Math.floor(cell / this.columns) * GRID,
    ];
  }

  fill({x, y, w, h}, grow, visit) {
    for (let row = y - grow; row <= y + h + grow; row += GRID) {
      for (let column = x - grow; column <= x + w + grow; column += GRID) {
        visit(
          this.cell(column, row),
          row === y || row === y + h || column === x || column === x + w,
        );
      }
    }
  }

  /** The cheapest way from one of `starts` to one of `ends`. Each is [x, y, direction]. */
  route(starts, ends, goal, owner) {
    if (this.budget <= 0) return null;
    const key = ([x, y, direction]) => 4 * this.cell(x, y) + direction;
    const [queue, last, seen] = [new Queue(), new Set(ends.map(key)), []];
    const reach = (node, spent, from) => {
      if (this.spent[node] && this.spent[node] <= spent) return;
      seen.push(node);
      this.spent[node] = spent;
      this.from[node] = from;
      const x = this.origin[0] + ((node >> 2) % this.columns) * GRID;
      const y = this.origin[1] + Math.floor((node >> 2) / this.columns) * GRID;
      const left =
        Math.max(goal.x - x, 0, x - goal.x - goal.w) + Math.max(goal.y - y, 0, y - goal.y - goal.h);
      queue.push(spent + (left / GRID) * this.haste, node);
    };
    for (const start of starts) reach(key(start), 1, -1);
    let found = null;
    while (queue.size && this.budget-- > 0 && !found) {
      const node = queue.pop();
      if (last.has(node)) found = this.claim(node, owner);
      else this.expand(node, owner, last, reach);
    }
    for (const node of seen) this.spent[node] = 0;
    return found;
  }

  expand(node, owner, last, reach) {
    const [cell, heading] = [node >> 2, node & 3];
    for (const direction of this.from[node] < 0
      ? [heading]
      : [heading, (heading + 1) & 3, (heading + 3) & 3]) {
      const [column, row] = [
        (cell % this.columns) + STEPS[direction][0],
        Math.floor(cell / this.columns) + STEPS[direction][1],
      ];
      if (column < 0 || row < 0 || column >= this.columns || row >= this.rows) continue;
      const next = row * this.columns + column;
      const arrives = last.has(4 * next + direction);
      if (arrives ? direction !== heading : this.blocked[next]) continue;
      const [along, across] = [
        this.owner[2 * next + (direction & 1)],
        this.owner[2 * next + 1 - (direction & 1)],
      ];
      let cost = along === owner ? COST.shared : (along ? COST.taken : COST.free) + this.toll[next];
      if (across && across !== owner) cost += COST.crossing;
      if (direction !== heading)
        cost += [0, owner].includes(this.owner[2 * cell + (direction & 1)])
          ? COST.turn
          : COST.taken;
      reach(4 * next + direction, this.spent[node] + cost, node);
    }
  }

  /** Marks the way that ends at `end` as taken, and gives its corners. */
  claim(end, owner) {
    const corners = [];
    for (let node = end, heading = -1; node >= 0; heading = node & 3, node = this.from[node]) {
      this.owner[2 * (node >> 2) + (node & 1)] ||= owner;
      if ((node & 3) !== heading || this.from[node] < 0) corners.unshift(this.point(node >> 2));
    }
    return corners;
  }
}

const cardRect = (box) => ({x: box.x, y: box.y, w: box.card.w, h: box.card.h});

/** Points round a rectangle, heading in. Its sides count only down to `depth`. */
function doors({x, y, w, h}, depth) {
  const found = [];
  for (let at = x + 2 * GRID; at <= x + w - 2 * GRID; at += GRID)
    found.push([at, y, 1], [at, y + h, 3]);
  for (let at = y + GRID; at < y + depth; at += GRID) found.push([x, at, 0], [x + w, at, 2]);
  return found;
}

function exits(box, index) {
  const {x, y, w} = cardRect(box);
  const row = box.card.rows.findIndex((each) => each.index === index);
  if (row < 0)
    return doors(cardRect(box), HEADER).map(([atX, atY, heading]) => [atX, atY, heading ^ 2]);
  const middle = y + HEADER + ROW * (row + 0.5);
  return [
    [x + w, middle, 0],
    [x, middle, 2],
  ];
}

function elbow([x, y], goal) {
  const [endX, endY] = [goal.x + goal.w / 2, y < goal.y ? goal.y : goal.y + goal.h];
  const lane = endY + (y < goal.y ? -2 : 2) * GRID;
  return [
    [x, y],
    [x + GRID, y],
    [x + GRID, lane],
    [endX, lane],
    [endX, endY],
  ];
}

/** SVG paths for a line through `corners`, rounded, and for its arrowhead. */
function draw(corners) {
  const toward = ([x, y], [toX, toY], length) => [
    x + Math.sign(toX - x) * length,
    y + Math.sign(toY - y) * length,
  ];
  const [tip, before] = [corners.at(-1), corners.at(-2)];
  const bends = corners
    .slice(1, -1)
    .map((at, i) => `L${toward(at, corners[i], 5)}Q${at} ${toward(at, corners[i + 2], 5)}`);
  const [x, y] = toward(tip, before, 9);
  const [dx, dy] = [(tip[1] - y) / 2, (tip[0] - x) / 2];
  return {
    line: `M${corners[0]}${bends.join("")}L${x},${y}`,
    head: `M${tip}L${x + dx},${y + dy}L${x - dx},${y - dy}Z`,
  };
}

/** A wire for each transition and target. Those of folded states start or end at the fold. */
export function routeWires(tree, boxes) {
  const board = new Board(boxes);
  const visible = (state) => boxes.get(state.lineage.findLast((each) => boxes.has(each.id)).id);
  const numbers = new Map([...boxes.values()].map((box, index) => [box, index + 1]));
  const wires = new Map();
  for (const source of tree.values()) {
    transitionsOf(source).forEach((transition, index) => {
      for (const target of namesIn(transition.to).flatMap((id) => tree.get(id) ?? [])) {
        const [from, to] = [visible(source), visible(target)];
        const hasRow = from.state === source && from.card.rows.some((row) => row.index === index);
        const key = JSON.stringify([from.state.id, hasRow && index, to.state.id]);
        if (from === to || wires.has(key)) continue;
        const outside = to.open && !source.lineage.includes(to.state);
        const goal = outside ? to : cardRect(to);
        const ends = doors(goal, HEADER);
        if (outside)
          ends.push(
            ...doors(goal, goal.h).filter(([x, y]) => x > goal.x || y > goal.y + to.card.h),
          );
        const starts = exits(from, hasRow ? index : -1);
        const corners = board.route(starts, ends, goal, numbers.get(to)) ?? elbow(starts[0], goal);
        wires.set(key, {
          key,
          source: source.id,
          index,
          from: from.state.id,
          to: to.state.id,
          ...draw(corners),
        });
      }
    });
  }
  return [...wires.values()];
}
