// Draws one moment, and knows the way between the world and the canvas.

const MOST_LISTED = 8;
const FONT = "12px system-ui, sans-serif";

class Painter {
  constructor(canvas, data, view) {
    this.canvas = canvas;
    this.pen = canvas.getContext("2d");
    this.data = data;
    this.view = view;
    this.matrix = data.views[view];
    this.level = data.shapes.map((shape, index) => this.flatten(shape, index));
    if (data.dims === 3) this.level.sort((a, b) => a.height - b.height);
    this.stateColours = new Map(Object.entries(data.colours.states ?? {}));
    this.noteStates();
    if (data.grid) this.terrain = this.terrainImage(data.grid.rows);
  }

  noteStates() {
    const {palette} = this.data.colours;
    for (const thing of this.data.take.things) {
      for (const state of thing.rows.state) {
        if (!state || this.stateColours.has(state)) continue;
        this.stateColours.set(state, palette[this.stateColours.size % palette.length]);
      }
    }
  }

  project = (point) => [dot(this.matrix[0], point), dot(this.matrix[1], point)];

  outline(points) {
    return hull(points.map(this.project));
  }

  flatten(shape, index) {
    const height = Math.max(...shape.points.map((point) => point[1]));
    const lid = this.data.dims === 3 && this.view === "isometric";
    const outline = this.outline(shape.points);
    const top = this.outline(lid ? shape.points.filter((point) => point[1] === height) : []);
    return {...shape, index, height, outline, top, bounds: boundsOf(outline)};
  }

  terrainImage(rows) {
    const image = document.createElement("canvas");
    [image.width, image.height] = [rows[0].length, rows.length];
    const pen = image.getContext("2d");
    rows.forEach((row, y) => {
      for (const run of row.matchAll(/(.)\1*/g)) {
        pen.fillStyle = this.data.colours.terrain[run[1]];
        pen.fillRect(run.index, y, run[0].length, 1);
      }
    });
    return image;
  }

  /** Clears the canvas, and fits `area` into it. */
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

  toPixels([x, y]) {
    return [
      this.width / 2 + (x - this.centre[0]) * this.scale,
      this.height / 2 - (y - this.centre[1]) * this.scale,
    ];
  }

  fromPixels(x, y) {
    return [
      this.centre[0] + (x - this.width / 2) / this.scale,
      this.centre[1] - (y - this.height / 2) / this.scale,
    ];
  }

  stroke(points, colour, {fill = 0, opacity = 1, width = 1, dash = [], closed = true} = {}) {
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

  text(words, x, y, colour, align = "left") {
    const {pen} = this;
    Object.assign(pen, {textAlign: align, fillStyle: colour, strokeStyle: "#fff", lineWidth: 3});
    pen.setLineDash([]);
    pen.strokeText(words, x, y);
    pen.fillText(words, x, y);
  }

  ring(centre, pixels) {
    const radius = pixels / this.scale;
    const angles = Array.from({length: 16}, (_, i) => (i * Math.PI) / 8);
    return angles.map((a) => [centre[0] + radius * Math.cos(a), centre[1] + radius * Math.sin(a)]);
  }

  grid() {
    const {frame: [corner, across, down], rows} = this.data.grid;
    const at = (x, y) => this.project(add(corner, add(scaled(across, x), scaled(down, y))));
    const [origin, right, below] = [at(0, 0), at(1, 0), at(0, 1)].map((p) => this.toPixels(p));
    const column = [right[0] - origin[0], right[1] - origin[1]];
    const {pen} = this;
    pen.save();
    pen.transform(...column, below[0] - origin[0], below[1] - origin[1], ...origin);
    pen.imageSmoothingEnabled = false;
    pen.drawImage(this.terrain, 0, 0);
    pen.restore();
    if (Math.hypot(...column) < 8) return;
    const [width, height] = [rows[0].length, rows.length];
    const line = (from, to) => this.stroke([from, to], "#000", {opacity: 0.08, closed: false});
    for (let x = 0; x <= width; x++) line(at(x, 0), at(x, height));
    for (let y = 0; y <= height; y++) line(at(0, y), at(width, y));
  }

  scenery(row) {
    const {colours, dims, marks, take} = this.data;
    if (this.terrain) this.grid();
    const offsets = new Map(take.moving.map(({shape, rows}) => [shape, rows.offset[row]]));
    const [[left, top], [right, bottom]] = [
      this.fromPixels(0, 0),
      this.fromPixels(this.width, this.height),
    ];
    for (const shape of this.level) {
      const [dx, dy] = this.project(offsets.get(shape.index) ?? [0, 0, 0]);
      const box = shape.bounds;
      if (box.right + dx < left || box.left + dx > right) continue;
      if (box.top + dy < bottom || box.bottom + dy > top) continue;
      const moved = (points) => points.map(([x, y]) => [x + dx, y + dy]);
      const fill = shape.kind === "trigger" ? 0.25 : dims === 3 ? 0.35 : 1;
      this.stroke(moved(shape.outline), colours[shape.kind], {fill});
      if (shape.top.length > 2) this.stroke(moved(shape.top), "#fff", {fill: 0.35});
      const [x, y] = this.toPixels([(box.left + box.right) / 2 + dx, box.top + dy]);
      if (shape.name) this.text(shape.name, x, y + 14, colours.mark, "center");
    }
    for (const mark of marks) {
      const point = this.project(mark.pos);
      const [x, y] = this.toPixels(point);
      this.stroke(this.ring(point, 4), colours.mark, {fill: 0.3});
      this.text(mark.name, x, y + 17, colours.mark, "center");
    }
  }

  /** The path up to `row`, in its states' colours, and the rest of it faintly. */
  trail(thing, row, colour) {
    const {pos, state} = thing.rows;
    const line = (from, to, ink, style) => {
      this.stroke(pos.slice(from, to + 1).map(this.project), ink, {closed: false, ...style});
    };
    if (colour) return line(0, pos.length, colour, {dash: [5, 4], opacity: 0.7});
    line(row, pos.length, thing.colour, {opacity: 0.2});
    for (let from = 0, to = 1; to <= row; to++) {
      if (to < row && state[to + 1] === state[to]) continue;
      const ink = this.stateColours.get(state[to]) ?? thing.colour;
      line(from, to, ink, {width: thing.replica ? 1 : 2, opacity: 0.8});
      from = to;
    }
  }

  body(thing, row, colour, faint, named) {
    const {pos, body, facing} = thing.rows;
    const feet = this.project(pos[row]);
    let outline = this.outline(thing.bodies[body[row]].map((point) => add(point, pos[row])));
    let box = boundsOf(outline);
    if (Math.max(box.right - box.left, box.top - box.bottom) * this.scale < 6) {
      box = boundsOf((outline = this.ring(feet, 6)));
    }
    const style = faint ? {fill: 0.12, dash: [4, 3]} : {fill: 0.55};
    this.stroke(outline, colour, {width: 1.5, ...style});
    const middle = [(box.left + box.right) / 2, (box.bottom + box.top) / 2];
    if (!faint) {
      const angle = (facing[row] * Math.PI) / 180;
      const ahead = [Math.cos(angle), 0, 0];
      ahead[this.data.dims - 1] = Math.sin(angle);
      const [dx, dy] = this.project(scaled(ahead, (box.right - box.left) / 2 + 4 / this.scale));
      this.stroke([middle, [middle[0] + dx, middle[1] + dy]], "#1a202c", {width: 1.5});
    }
    const [x, y] = this.toPixels([middle[0], box.top]);
    if (named) this.text(thing.name, x, y - 6, colour, "center");
  }

  combat(thing, row) {
    for (const [kind, fill] of [["hurtboxes", 0.1], ["hitboxes", 0.45]]) {
      for (const corners of thing.rows[kind]?.[row] ?? []) {
        this.stroke(this.outline(corners), this.data.colours[kind], {fill});
      }
    }
  }

  camera(camera, row, colour, named) {
    const corners = camera.rows.corners[row];
    const frame = corners.map(this.project);
    this.stroke(frame, colour, {width: 1.5, opacity: 0.8});
    for (const {min, max} of camera.zones) {
      const zone = [min, [max[0], min[1]], max, [min[0], max[1]]];
      const points = zone.map(([x, y]) => this.project(onFrame(corners, x, y)));
      this.stroke(points, colour, {opacity: 0.45, dash: [3, 4]});
    }
    const eye = this.project(camera.rows.eye[row]);
    this.stroke(this.ring(eye, 2), colour, {fill: 1});
    for (const corner of this.data.dims === 3 ? frame : []) {
      this.stroke([eye, corner], colour, {opacity: 0.25});
    }
    const [x, y] = this.toPixels(frame[3]);
    if (named !== null) this.text(camera.name, x + 5, y + 14 * (named + 1), colour);
  }

  /** Each thing's state and latest event, and a bar for the scale. */
  captions(things, row, ghostLabel) {
    const {colours, unit} = this.data;
    const lines = things.slice(0, MOST_LISTED).map(({name, colour, rows}) => {
      let latest = row;
      while (latest > 0 && !rows.events?.[latest] && row - latest < 20) latest--;
      const words = [name, rows.state[row], rows.events?.[latest]].filter(Boolean).join("  ·  ");
      return [words, this.stateColours.get(rows.state[row]) ?? colour];
    });
    if (ghostLabel) lines.push([`dashed grey: ${ghostLabel}`, colours.ghost]);
    lines.forEach(([words, colour], index) => this.text(words, 10, 20 + 16 * index, colour));

    const length = 10 ** Math.floor(Math.log10(200 / this.scale));
    const [x, y] = [this.width - 12 - length * this.scale, this.height - 12];
    const ends = [this.fromPixels(x, y), this.fromPixels(this.width - 12, y)];
    this.stroke(ends, colours.mark, {width: 2});
    this.text(`${Number(length.toPrecision(1))} ${unit}`, x - 6, y + 4, colours.mark, "right");
  }
}
