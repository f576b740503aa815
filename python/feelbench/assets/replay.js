// Plays a run on a canvas. feelbench/replay.py makes the data.
//
//   const replay = new FeelbenchReplay(element, {controls: true, height: "460px"});
//   replay.show(data)        from replay_data(); keeps the time, the view and the zoom
//   replay.extend(...rows)   from replay_steps(); appends them and goes to the last
//   replay.play(), pause(), step(rows), seek(frame), seekTime(seconds)
//   replay.setView(name)     one of replay.views
//   replay.follow(name)      an actor, replica or camera; "" shows the whole run
//   replay.setLayer(name, on)   "trail", "cameras", "replicas", "hitboxes" or "ghost"
//   replay.pointer(event)    a mouse event's place in the first camera's view, from -1 to 1
//   replay.stateColours      a Map from each state seen so far to its colour
//   replay.stateColours      a Map by state; data.colours.states may choose some
//   replay.destroy()
//
// Whenever the row changes, `element` gets a "replayframe" event, whose detail is
// {frame, time, playing, states: {actor: state}}. Names only ever reach the page as text.

"use strict";

globalThis.FeelbenchReplay = (() => {
  const LAYERS = ["trail", "cameras", "replicas", "hitboxes", "ghost"];
  const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4];
  const MOST_LISTED = 8;
  const FONT = "12px system-ui, sans-serif";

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

  function make(tag, parent, properties = {}, style = "") {
    const element = Object.assign(document.createElement(tag), properties);
    element.style.cssText = style;
    return parent.appendChild(element);
  }

  /** Draws one moment, and knows the way between the world and the canvas. */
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

  /** The row of buttons under the canvas. */
  class Controls {
    constructor(parent, replay) {
      const row = "display:flex;flex-wrap:wrap;gap:6px 10px;align-items:center;margin-top:8px";
      const field = `font:inherit;padding:3px 8px;border:1px solid #cbd5e0;border-radius:5px;
        background:#fff;color:inherit`;
      const [top, bottom] = [make("div", parent, {}, row), make("div", parent, {}, row)];
      const button = (textContent, title, onclick) =>
        make("button", top, {textContent, title, onclick, type: "button"}, field);
      const menu = (label, onchange) => {
        const holder = make("label", bottom, {textContent: `${label} `});
        const select = make("select", holder, {ariaLabel: label}, field);
        select.onchange = () => onchange(select.value);
        return select;
      };
      this.replay = replay;
      this.play = button("Play", "Play or pause (Space)", () => replay.toggle());
      this.play.style.width = "4.6em";
      button("‹", "Back a frame (Left)", () => replay.step(-1));
      button("›", "On a frame (Right)", () => replay.step(1));
      this.slider = make("input", top, {type: "range", min: 0, ariaLabel: "Frame"}, "flex:1");
      this.slider.oninput = () => replay.step(Number(this.slider.value) - replay.row);
      this.clock = make("output", top, {}, "min-width:11em;font-variant-numeric:tabular-nums");
      this.speed = menu("Speed", (value) => (replay.speed = Number(value)));
      this.view = menu("View", (name) => replay.setView(name));
      this.subject = menu("Follow", (name) => replay.follow(name));
      this.layers = LAYERS.map((name) => {
        const label = make("label", bottom);
        const box = make("input", label, {type: "checkbox"});
        box.onchange = () => replay.setLayer(name, box.checked);
        label.append(` ${name}`);
        return {name, label, box};
      });
      make("span", bottom, {textContent: "Drag to pan, Ctrl+wheel to zoom"}, "opacity:.55");
    }

    rebuild() {
      const {take, ghost} = this.replay.data;
      const fill = (select, values, label = String) => {
        select.replaceChildren(...values.map((value) => new Option(label(value), value)));
        select.parentElement.hidden = values.length < 2;
      };
      const names = [...take.cameras, ...take.things].map(({name}) => name);
      fill(this.speed, SPEEDS, (speed) => `${speed}×`);
      fill(this.view, this.replay.views);
      fill(this.subject, ["", ...names], (name) => name || "nothing");
      const present = {
        trail: true,
        cameras: take.cameras.length > 0,
        replicas: take.things.some((thing) => thing.replica),
        hitboxes: take.things.some((thing) => thing.rows.hurtboxes),
        ghost: Boolean(ghost),
      };
      for (const {name, label} of this.layers) label.hidden = !present[name];
    }

    update() {
      const {replay} = this;
      this.play.textContent = replay.playing ? "Pause" : "Play";
      Object.assign(this.slider, {max: replay.lastRow, value: replay.row});
      this.clock.textContent = `${replay.time.toFixed(3)} s · frame ${replay.frame}`;
      this.speed.value = replay.speed;
      this.view.value = replay.view;
      this.subject.value = replay.followed;
      for (const {name, box} of this.layers) box.checked = replay.layers[name];
    }
  }

  return class FeelbenchReplay {
    data = null;
    row = 0;
    playing = false;
    speed = 1;
    view = null;
    followed = "";
    layers = Object.fromEntries(LAYERS.map((name) => [name, true]));
    #zoom = 1;
    #pan = [0, 0];
    #painter;
    #controls;
    #whole;
    #resizes = new ResizeObserver(() => this.#draw());
    #animation = 0;

    constructor(element, {controls = true, height = "460px"} = {}) {
      this.element = element;
      this.canvas = make("canvas", element, {tabIndex: 0, ariaLabel: "Replay"},
        `display:block;width:100%;height:${height};background:#fff;border:1px solid #dde2e8;
         border-radius:6px;box-sizing:border-box;touch-action:none`);
      this.#resizes.observe(this.canvas);
      this.#listenToPointer();
      if (!controls) return;
      this.#controls = new Controls(element, this);
      this.canvas.onkeydown = (event) => {
        const rows = {ArrowLeft: -1, ArrowRight: 1}[event.key];
        if (!this.data || (!rows && event.key !== " ")) return;
        event.preventDefault();
        if (rows) this.step(rows);
        else this.toggle();
      };
    }

    get views() { return Object.keys(this.data.views); }
    get stateColours() { return this.#painter.stateColours; }
    get stateColours() { return this.#painter.stateColours; }
    get lastRow() { return this.data.take.rows.time.length - 1; }
    get time() { return this.data.take.rows.time[this.row]; }
    get frame() { return this.data.take.rows.frame[this.row]; }

    show(data) {
      const time = this.data ? this.time : 0;
      this.data = data;
      this.row = lastAtOrBefore(data.take.rows.time, time);
      if (!this.#subject()) this.followed = "";
      this.#controls?.rebuild();
      this.#useView(this.view in data.views ? this.view : this.views[0]);
      this.#goTo(this.row);
    }

    extend(...batches) {
      for (const more of batches) this.#append(more);
      this.#painter.noteStates();
      this.#whole = null;
      this.#goTo(this.lastRow);
    }

    #append(more) {
      const {take} = this.data;
      const kept = take.rows.frame.findLastIndex((frame) => frame < more.rows.frame[0]) + 1;
      const append = (old, fresh) => {
        for (const [key, values] of Object.entries(fresh.rows)) {
          old.rows[key].length = kept;
          for (const value of values) old.rows[key].push(value);
        }
      };
      more.things.forEach((fresh, index) => {
        const {bodies} = take.things[index];
        const ids = fresh.bodies.map((body) => {
          const known = bodies.findIndex((other) => String(other) === String(body));
          return known < 0 ? bodies.push(body) - 1 : known;
        });
        fresh.rows.body = fresh.rows.body.map((id) => ids[id]);
      });
      append(take, more);
      for (const kind of ["things", "cameras", "moving"]) {
        more[kind].forEach((fresh, index) => append(take[kind][index], fresh));
      }
    }

    play() {
      this.pause();
      this.playing = true;
      this.#goTo(this.row === this.lastRow ? 0 : this.row);
      let [time, before] = [this.time, performance.now()];
      const tick = () => {
        const now = performance.now();
        time += (Math.min(now - before, 100) / 1000) * this.speed;
        before = now;
        const row = lastAtOrBefore(this.data.take.rows.time, time);
        this.playing = row < this.lastRow;
        if (this.playing) this.#animation = requestAnimationFrame(tick);
        if (row !== this.row || !this.playing) this.#goTo(row);
      };
      this.#animation = requestAnimationFrame(tick);
    }

    pause() { this.step(0); }
    toggle() { this.playing ? this.pause() : this.play(); }
    seek(frame) { this.step(lastAtOrBefore(this.data.take.rows.frame, frame) - this.row); }
    seekTime(seconds) { this.step(lastAtOrBefore(this.data.take.rows.time, seconds) - this.row); }

    step(rows) {
      cancelAnimationFrame(this.#animation);
      this.playing = false;
      if (this.data) this.#goTo(clamp(this.row + rows, 0, this.lastRow));
    }

    setView(name) {
      this.#useView(name);
      this.follow(this.followed);
    }

    follow(name) {
      [this.followed, this.#zoom, this.#pan] = [name, 1, [0, 0]];
      this.#draw();
    }

    setLayer(name, on) {
      this.layers[name] = on;
      this.#whole = null;
      this.#draw();
    }

    pointer(event) {
      const canvas = this.canvas.getBoundingClientRect();
      const [x, y] = this.#painter.fromPixels(event.clientX - canvas.x, event.clientY - canvas.y);
      const {cameras} = this.data.take;
      const corners = this.data.dims === 2 && cameras[0]?.rows.corners[this.row];
      const box = boundsOf(corners ? corners.map(this.#painter.project) : [
        this.#painter.fromPixels(0, 0),
        this.#painter.fromPixels(canvas.width, canvas.height),
      ]);
      const share = (value, low, high) => clamp((2 * (value - low)) / (high - low) - 1, -1, 1);
      return [share(x, box.left, box.right), share(y, box.bottom, box.top)];
    }

    destroy() {
      cancelAnimationFrame(this.#animation);
      this.#resizes.disconnect();
      this.element.replaceChildren();
    }

    #useView(name) {
      this.view = name;
      this.#painter = new Painter(this.canvas, this.data, name);
      this.#whole = null;
    }

    #listenToPointer() {
      const {canvas} = this;
      canvas.onpointermove = (event) => {
        if (event.buttons !== 1 || !this.data) return;
        const {scale} = this.#painter;
        this.#pan = [this.#pan[0] - event.movementX / scale, this.#pan[1] + event.movementY / scale];
        this.#draw();
      };
      canvas.ondblclick = () => this.follow(this.followed);
      canvas.addEventListener("wheel", (event) => {
        if (!this.data || !(event.ctrlKey || event.metaKey)) return;
        event.preventDefault();
        const factor = Math.exp(-clamp(event.deltaY, -50, 50) / 200);
        const under = this.#painter.fromPixels(event.offsetX, event.offsetY);
        const {centre} = this.#painter;
        this.#pan = this.#pan.map((pan, i) => pan + (under[i] - centre[i]) * (1 - 1 / factor));
        this.#zoom *= factor;
        this.#draw();
      }, {passive: false});
    }

    #subject() {
      const {cameras, things} = this.data.take;
      return [...cameras, ...things].find(({name}) => name === this.followed);
    }

    /** The least width and height worth showing: some bodies' worth. */
    #room() {
      const heights = this.data.take.things.map(({bodies}) => Math.max(...bodies[0].map((p) => p[1])));
      return 5 * (Math.max(0, ...heights) || (this.data.unit === "px" ? 32 : 1));
    }

    #wholeRun() {
      const {take, ghost, grid} = this.data;
      const points = [];
      for (const {things, cameras} of ghost && this.layers.ghost ? [take, ghost] : [take]) {
        for (const {rows, bodies} of things) {
          const head = [0, Math.max(...bodies[0].map((point) => point[1])), 0];
          for (const pos of rows.pos) points.push(pos, add(pos, head));
        }
        for (const {rows} of this.layers.cameras ? cameras : []) {
          rows.corners.forEach((corners, row) => points.push(...corners, rows.eye[row]));
        }
      }
      if (grid && grid.rows.length * grid.rows[0].length <= 64 * 64) {
        const [corner, across, down] = grid.frame;
        const [wide, high] = [scaled(across, grid.rows[0].length), scaled(down, grid.rows.length)];
        points.push(corner, add(corner, wide), add(corner, high), add(corner, add(wide, high)));
      }
      return boundsOf((points.length ? points : [[0, 0, 0]]).map(this.#painter.project));
    }

    #area() {
      const {project} = this.#painter;
      const rows = this.#subject()?.rows;
      if (rows?.corners) return boundsOf([...rows.corners[this.row], rows.eye[this.row]].map(project));
      const box = rows ? boundsOf([project(rows.pos[this.row])]) : (this.#whole ??= this.#wholeRun());
      const room = this.#room() * (rows ? 2.5 : 0.6);
      const [wider, taller] = [box.right - box.left, box.top - box.bottom].map(
        (extent) => Math.max(room - extent, 0) / 2);
      return {
        left: box.left - wider, right: box.right + wider,
        bottom: box.bottom - taller, top: box.top + taller,
      };
    }

    #goTo(row) {
      this.row = row;
      this.#draw();
      const actors = this.data.take.things.filter((thing) => !thing.replica);
      const states = Object.fromEntries(actors.map(({name, rows}) => [name, rows.state[row]]));
      const detail = {frame: this.frame, time: this.time, playing: this.playing, states};
      this.element.dispatchEvent(new CustomEvent("replayframe", {detail}));
    }

    #draw() {
      if (!this.data) return;
      const {layers, row} = this;
      const {take, colours} = this.data;
      const ghost = layers.ghost ? this.data.ghost : null;
      const painter = this.#painter;
      const shown = ({things}) => things.filter((thing) => layers.replicas || !thing.replica);
      painter.begin(this.#area(), this.#zoom, this.#pan);
      painter.scenery(row);
      if (ghost) {
        const then = lastAtOrBefore(ghost.rows.time, this.time);
        for (const thing of shown(ghost)) {
          if (layers.trail) painter.trail(thing, then, colours.ghost);
          painter.body(thing, then, colours.ghost, true, false);
        }
        for (const camera of layers.cameras ? ghost.cameras : []) {
          painter.camera({...camera, zones: []}, then, colours.ghost, null);
        }
      }
      const things = shown(take);
      const named = things.filter((thing) => !thing.replica).length > 1;
      for (const thing of layers.trail ? [...things].reverse() : []) painter.trail(thing, row);
      for (const thing of [...things].reverse()) {
        painter.body(thing, row, thing.colour, thing.replica, named && !thing.replica);
        if (layers.hitboxes) painter.combat(thing, row);
      }
      (layers.cameras ? take.cameras : []).forEach((camera, index) => {
        const colour = index ? colours.palette.at(-index % colours.palette.length) : colours.camera;
        painter.camera(camera, row, colour, index);
      });
      painter.captions(things, row, ghost?.label);
      this.#controls?.update();
    }
  };
})();
