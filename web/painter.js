// Paints a drawing on a canvas, in one view.

/** @import {Drawing, Geom, Role, Terrain, Trajectory, Vec3, View} from "./drawing.js" */
/** @typedef {number[]} Point Right and up in the view, in the world's units. */
/** @typedef {{left: number, right: number, bottom: number, top: number}} Bounds */
/**
 * @typedef {object} Theme From feelbench/pictures/colours.py.
 * @property {string[]} palette
 * @property {Record<string, string>} roles
 * @property {Record<string, string>} terrain By a cell's character.
 * @property {Record<string, string>} [states] Other states take the palette's colours in turn.
 */

const MOST_LISTED = 8;

/** @param {boolean} faint */
const bodyStyle = (faint) => ({width: 1.5, ...(faint ? {fill: 0.12, dash: [4, 3]} : {fill: 0.55})});
const FONT = "12px system-ui, sans-serif";

/** @param {Point[]} points */
export function boundsOf(points) {
  const box = {left: Infinity, right: -Infinity, bottom: Infinity, top: -Infinity};
  for (const [x, y] of points) {
    box.left = Math.min(box.left, x);
    box.right = Math.max(box.right, x);
    box.bottom = Math.min(box.bottom, y);
    box.top = Math.max(box.top, y);
  }
  return box;
}

/** @type {(geom: Geom) => number} */
export const heightOf = ({shape}) => Math.max(...shape.points.map((point) => point[1]));

/** @type {(canvas: HTMLCanvasElement) => CanvasRenderingContext2D} */
const penOf = (canvas) => /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));

/**
 * A pixel for each cell.
 * @param {Terrain} terrain
 * @param {Theme} theme
 */
function terrainImage({rows}, theme) {
  const image = document.createElement("canvas");
  [image.width, image.height] = [rows[0].length, rows.length];
  const pen = penOf(image);
  rows.forEach((row, y) => {
    for (const run of row.matchAll(/(.)\1*/g)) {
      pen.fillStyle = theme.terrain[run[1]];
      pen.fillRect(run.index, y, run[0].length, 1);
    }
  });
  return image;
}

export class Painter {
  width = 0;
  height = 0;
  /** Pixels for a unit of length. */
  scale = 1;
  centre = [0, 0];

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Drawing} drawing
   * @param {Theme} theme
   * @param {string} view
   */
  constructor(canvas, drawing, theme, view) {
    this.canvas = canvas;
    this.pen = penOf(canvas);
    this.drawing = drawing;
    this.theme = theme;
    this.view = view;
    this.axes = /** @type {View} */ (drawing.views.get(view));
    /** @type {(geom: Geom) => number} */
    const top = (geom) => (geom.role === "marker" ? Infinity : geom.position[1] + heightOf(geom));
    const level = drawing.dims === 3 ? drawing.level.toSorted((a, b) => top(a) - top(b)) : drawing.level;
    this.level = level.map((geom) => ({geom, bounds: boundsOf(this.outline(geom))}));
    this.terrainImage = drawing.terrain && terrainImage(drawing.terrain, theme);
    this.stateColours = new Map(Object.entries(theme.states ?? {}));
    this.colourStates(0);
  }

  /** @param {number} firstRow */
  colourStates(firstRow) {
    const {palette} = this.theme;
    for (const {geoms} of this.drawing.actors) {
      for (const {state} of geoms.slice(firstRow)) {
        if (!state || this.stateColours.has(state)) continue;
        this.stateColours.set(state, palette[this.stateColours.size % palette.length]);
      }
    }
  }

  /** @type {(point: Vec3) => Point} */
  project = ([x, y, z]) => this.axes.map((axis) => axis[0] * x + axis[1] * y + axis[2] * z);

  /**
   * @param {Geom} geom
   * @param {number[]} [indices] Of other points than those on its outline.
   * @returns {Point[]}
   */
  outline({shape, position}, indices = shape.outlines?.[this.view]) {
    const [dx, dy] = this.project(position);
    const points = indices?.map((index) => shape.points[index]) ?? shape.points;
    return points.map(this.project).map(([x, y]) => [x + dx, y + dy]);
  }

  /**
   * The top left corner of a cell.
   * @type {(terrain: Terrain, column: number, row: number) => Point}
   */
  cell = (terrain, column, row) => {
    const [corner, across, down] = [terrain.corner, terrain.across, terrain.down].map(this.project);
    return [0, 1].map((axis) => corner[axis] + across[axis] * column + down[axis] * row);
  };

  /**
   * Clears the canvas, and fits `area` into it.
   * @param {Bounds} area
   * @param {number} zoom
   * @param {Point} pan
   */
  begin(area, zoom, pan) {
    const {canvas, pen} = this;
    [this.width, this.height] = [canvas.clientWidth, canvas.clientHeight];
    canvas.width = this.width * devicePixelRatio;
    canvas.height = this.height * devicePixelRatio;
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    Object.assign(pen, {font: FONT, lineJoin: "round", lineCap: "round"});
    const fits = Math.min(
      this.width / (area.right - area.left),
      this.height / (area.top - area.bottom),
    );
    this.scale = Math.max(0.86 * fits * zoom, 1e-12);
    this.centre = [(area.left + area.right) / 2 + pan[0], (area.bottom + area.top) / 2 + pan[1]];
  }

  /** @type {(point: Point) => [number, number]} */
  toPixels = ([x, y]) => [
    this.width / 2 + (x - this.centre[0]) * this.scale,
    this.height / 2 - (y - this.centre[1]) * this.scale,
  ];

  /** @type {(x: number, y: number) => Point} */
  fromPixels = (x, y) => [
    this.centre[0] + (x - this.width / 2) / this.scale,
    this.centre[1] - (y - this.height / 2) / this.scale,
  ];

  get visible() {
    return boundsOf([this.fromPixels(0, 0), this.fromPixels(this.width, this.height)]);
  }

  /**
   * @param {Point[]} points
   * @param {string} colour
   * @param {{fill?: number, opacity?: number, width?: number, dash?: number[], closed?: boolean}} style
   */
  stroke(points, colour, {fill = 0, opacity = 1, width = 1, dash = [], closed = true}) {
    const {pen} = this;
    pen.beginPath();
    for (const point of points) pen.lineTo(...this.toPixels(point));
    if (closed) pen.closePath();
    Object.assign(pen, {fillStyle: colour, strokeStyle: colour, lineWidth: width});
    pen.setLineDash(dash);
    pen.globalAlpha = fill;
    if (fill) pen.fill();
    pen.globalAlpha = opacity;
    pen.stroke();
    pen.globalAlpha = 1;
  }

  /**
   * @param {string} words
   * @param {number} x In pixels, as is `y`.
   * @param {number} y
   * @param {string} colour
   */
  text(words, x, y, colour, align = "left") {
    const {pen} = this;
    Object.assign(pen, {textAlign: align, fillStyle: colour, strokeStyle: "#fff", lineWidth: 3});
    pen.setLineDash([]);
    pen.strokeText(words, x, y);
    pen.fillText(words, x, y);
  }

  /** @type {(centre: Point, pixels: number) => Point[]} */
  ring = ([x, y], pixels) => {
    const radius = pixels / this.scale;
    const angles = Array.from({length: 16}, (_, i) => (i * Math.PI) / 8);
    return angles.map((angle) => [x + radius * Math.cos(angle), y + radius * Math.sin(angle)]);
  };

  terrain() {
    const {pen, terrainImage: image, drawing: {terrain}} = this;
    if (!terrain || !image) return;
    /** @type {(column: number, row: number) => Point} */
    const at = (column, row) => this.cell(terrain, column, row);
    const [[x, y], right, below] = [at(0, 0), at(1, 0), at(0, 1)].map(this.toPixels);
    pen.save();
    pen.transform(right[0] - x, right[1] - y, below[0] - x, below[1] - y, x, y);
    pen.imageSmoothingEnabled = false;
    pen.drawImage(image, 0, 0);
    pen.restore();
    if (Math.hypot(right[0] - x, right[1] - y) < 8) return;
    const {width, height} = image;
    const rule = {opacity: 0.08, closed: false};
    for (let i = 0; i <= width; i++) this.stroke([at(i, 0), at(i, height)], "#000", rule);
    for (let i = 0; i <= height; i++) this.stroke([at(0, i), at(width, i)], "#000", rule);
  }

  /** All of the level that never moves. */
  scenery() {
    this.terrain();
    const {left, right, bottom, top} = this.visible;
    for (const {geom, bounds: box} of this.level) {
      if (box.right < left || box.left > right || box.top < bottom || box.bottom > top) continue;
      if (geom.role === "marker") this.marker(geom);
      else this.solid(geom);
    }
  }

  /**
   * Also a trigger. In 3D it is see-through, so that a near wall hides nothing.
   * @param {Geom} geom
   */
  solid(geom) {
    const {roles} = this.theme;
    const outline = this.outline(geom);
    const fill = geom.role === "trigger" ? 0.25 : this.drawing.dims === 3 ? 0.35 : 1;
    this.stroke(outline, roles[geom.role], {fill});
    if (this.view === "isometric" && geom.shape.lid) {
      this.stroke(this.outline(geom, geom.shape.lid), "#fff", {fill: 0.35});
    }
    if (!geom.name) return;
    const box = boundsOf(outline);
    const [x, y] = this.toPixels([(box.left + box.right) / 2, box.top]);
    this.text(geom.name, x, y + 14, roles.marker, "center");
  }

  /** @param {Geom} geom */
  marker({name, position}) {
    const point = this.project(position);
    const [x, y] = this.toPixels(point);
    this.stroke(this.ring(point, 4), this.theme.roles.marker, {fill: 0.3});
    this.text(name, x, y + 17, this.theme.roles.marker, "center");
  }

  /** @type {(geoms: Geom[]) => Point[]} */
  path = (geoms) => geoms.map(({position}) => this.project(position));

  /**
   * The path up to `row`, in its states' colours, and the rest of it faintly.
   * @param {Trajectory} body
   * @param {number} row
   * @param {string} colour
   */
  trail({role, geoms}, row, colour) {
    const path = this.path(geoms);
    this.stroke(path.slice(row), colour, {closed: false, opacity: 0.2});
    const style = {closed: false, width: role === "actor" ? 2 : 1, opacity: 0.8};
    for (let from = 0, to = 1; to <= row; to++) {
      const {state} = geoms[to];
      if (to < row && geoms[to + 1].state === state) continue;
      this.stroke(path.slice(from, to + 1), this.stateColours.get(state) ?? colour, style);
      from = to;
    }
  }

  /**
   * The further shapes of one body.
   * @param {Geom[]} parts Of all bodies.
   * @param {string} name
   * @param {string} colour
   * @param {boolean} faint
   */
  parts(parts, name, colour, faint) {
    for (const part of parts) {
      if (part.name === name) this.stroke(this.outline(part), colour, bodyStyle(faint));
    }
  }

  /**
   * One that would be too small to see is a ring.
   * @param {Geom} geom
   * @param {string} colour
   * @param {{faint: boolean, named?: boolean}} style
   */
  body(geom, colour, {faint, named}) {
    let outline = this.outline(geom);
    let box = boundsOf(outline);
    if (Math.max(box.right - box.left, box.top - box.bottom) * this.scale < 6) {
      box = boundsOf((outline = this.ring(this.project(geom.position), 6)));
    }
    this.stroke(outline, colour, bodyStyle(faint));
    if (faint) return;
    const middle = [(box.left + box.right) / 2, (box.bottom + box.top) / 2];
    const angle = (geom.facing * Math.PI) / 180;
    const length = (box.right - box.left) / 2 + 4 / this.scale;
    const [along, across] = [Math.cos(angle) * length, Math.sin(angle) * length];
    const [dx, dy] = this.project(this.drawing.dims === 3 ? [along, 0, across] : [along, across, 0]);
    this.stroke([middle, [middle[0] + dx, middle[1] + dy]], "#1a202c", {width: 1.5});
    const [x, y] = this.toPixels([middle[0], box.top]);
    if (named) this.text(geom.name, x, y - 6, colour, "center");
  }

  /**
   * @param {Geom} geom
   * @param {string} colour
   * @param {number} [line] Where its name goes, so that cameras in one place can all be read.
   */
  camera(geom, colour, line) {
    const [frame, eye] = [this.outline(geom, [0, 1, 2, 3]), this.project(geom.position)];
    this.stroke(frame, colour, {width: 1.5, opacity: 0.8});
    this.stroke(this.ring(eye, 2), colour, {fill: 1});
    for (const corner of geom.shape.points.length > 4 ? frame : []) {
      this.stroke([eye, corner], colour, {opacity: 0.25});
    }
    const [x, y] = this.toPixels(frame[3]);
    if (line !== undefined) this.text(geom.name, x + 5, y + 14 * (line + 1), colour);
  }

  /**
   * Each body's state and latest event, and a bar for the scale.
   * @param {{geoms: Geom[], colour: string}[]} bodies
   * @param {number} row
   * @param {string} ghostLabel
   */
  captions(bodies, row, ghostLabel) {
    const {roles} = this.theme;
    const lines = bodies.slice(0, MOST_LISTED).map(({geoms, colour}) => {
      const {name, state} = geoms[row];
      const latest = geoms.slice(Math.max(row - 20, 0), row + 1).findLast(({events}) => events);
      const words = [name, state, latest?.events].filter(Boolean).join("  ·  ");
      return [words, this.stateColours.get(state) ?? colour];
    });
    if (ghostLabel) lines.push([`dashed grey: ${ghostLabel}`, roles.ghost]);
    lines.forEach(([words, colour], index) => this.text(words, 10, 20 + 16 * index, colour));

    const length = 10 ** Math.floor(Math.log10(200 / this.scale));
    const [x, y] = [this.width - 12 - length * this.scale, this.height - 12];
    const ends = [this.fromPixels(x, y), this.fromPixels(this.width - 12, y)];
    this.stroke(ends, roles.marker, {width: 2});
    const label = `${Number(length.toPrecision(1))} ${this.drawing.unit}`;
    this.text(label, x - 6, y + 4, roles.marker, "right");
  }

  /**
   * An earlier run, dashed and grey.
   * @param {Drawing} ghost
   * @param {number} time
   * @param {Record<string, boolean>} layers
   */
  ghost(ghost, time, layers) {
    const [row, colour] = [ghost.rowAt("time", time), this.theme.roles.ghost];
    const parts = ghost.rows[row].geoms.filter(({role}) => role === "body_part");
    for (const {name, geoms} of layers.replicas ? ghost.bodies : ghost.actors) {
      const style = {closed: false, dash: [5, 4], opacity: 0.7};
      if (layers.trail) this.stroke(this.path(geoms), colour, style);
      this.parts(parts, name, colour, true);
      this.body(geoms[row], colour, {faint: true});
    }
    for (const {geoms} of layers.cameras ? ghost.cameras : []) this.camera(geoms[row], colour);
  }

  /**
   * Paints one row, after `begin`.
   * @param {number} row
   * @param {Record<string, boolean>} layers Which are shown.
   * @param {{drawing: Drawing, label: string} | null} ghost
   */
  paint(row, layers, ghost) {
    const {drawing, theme: {palette, roles}} = this;
    const {time, geoms} = drawing.rows[row];
    /** @type {(...wanted: Role[]) => Geom[]} */
    const having = (...wanted) => geoms.filter(({role}) => wanted.includes(role));
    this.scenery();
    for (const geom of having("solid", "one_way", "trigger")) this.solid(geom);
    if (ghost) this.ghost(ghost.drawing, time, layers);

    const bodies = (layers.replicas ? drawing.bodies : drawing.actors).map((body, index) => ({
      ...body,
      colour: palette[index % palette.length],
    }));
    for (const body of layers.trail ? bodies.toReversed() : []) this.trail(body, row, body.colour);
    const parts = having("body_part");
    for (const body of bodies.toReversed()) {
      const style = {faint: body.role === "replica", named: drawing.actors.length > 1};
      this.parts(parts, body.name, body.colour, style.faint);
      this.body(body.geoms[row], body.colour, style);
    }
    for (const box of layers.hitboxes ? having("hurtbox", "hitbox") : []) {
      this.stroke(this.outline(box), roles[box.role], {fill: box.role === "hitbox" ? 0.45 : 0.1});
    }
    (layers.cameras ? having("camera") : []).forEach((camera, index) => {
      const colour = (index && palette.at(-index % palette.length)) || roles.camera;
      this.camera(camera, colour, index);
      for (const zone of having("dead_zone", "hard_limit")) {
        if (zone.name !== camera.name) continue;
        this.stroke(this.outline(zone), colour, {opacity: 0.45, dash: [3, 4]});
      }
    });
    this.captions(bodies, row, ghost?.label ?? "");
  }
}
