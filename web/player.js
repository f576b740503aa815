// Plays a drawing on a canvas, for the studio and for reports.

import {Painter, boundsOf, heightOf} from "./painter.js";
import {LAYERS, Toolbar, make} from "./toolbar.js";

/** @import {Drawing, PackedDrawing} from "./drawing.js" */
/** @import {Bounds, Point, Theme} from "./painter.js" */
/** @typedef {{drawing: Drawing, label: string}} Ghost An earlier run, to show behind. */

const CANVAS_STYLE = `display:block;width:100%;background:#fff;border:1px solid #dde2e8;
  border-radius:6px;box-sizing:border-box;touch-action:none`;
const MOST_CELLS_SHOWN_WHOLE = 64 * 64;

/** @type {(value: number, low: number, high: number) => number} */
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/**
 * Whenever the row changes, its element gets a "replayframe" event, whose detail is
 * {frame, time, playing, states: {actor: state}}. Names only ever reach the page as text.
 */
export class Player {
  row = 0;
  playing = false;
  speed = 1;
  /** An actor, a replica or a camera; "" shows the whole run. */
  followed = "";
  layers = Object.fromEntries(LAYERS.map((name) => [name, true]));
  /** @type {Ghost | null} */
  ghost = null;
  #zoom = 1;
  #pan = [0, 0];
  #painter;
  #toolbar;
  /** @type {Bounds | null} */
  #wholeRun = null;
  #animation = 0;

  /**
   * @param {HTMLElement} element
   * @param {Drawing} drawing
   * @param {Theme} theme
   * @param {{ghost?: Ghost | null, height?: string}} options
   */
  constructor(element, drawing, theme, {ghost = null, height = "460px"} = {}) {
    this.element = element;
    const properties = {tabIndex: 0, ariaLabel: "Replay"};
    this.canvas = make("canvas", element, properties, `${CANVAS_STYLE};height:${height}`);
    this.#painter = new Painter(this.canvas, drawing, theme, [...drawing.views.keys()][0]);
    this.#toolbar = new Toolbar(element, this);
    this.show(drawing, theme, ghost);
    new ResizeObserver(() => this.#draw()).observe(this.canvas);
    this.#listen();
  }

  get drawing() { return this.#painter.drawing; }
  get view() { return this.#painter.view; }
  get stateColours() { return this.#painter.stateColours; }
  get lastRow() { return this.drawing.rows.length - 1; }
  get time() { return this.drawing.rows[this.row].time; }
  get frame() { return this.drawing.rows[this.row].frame; }

  /**
   * Changes to another drawing, keeping the time, the view and the zoom.
   * @param {Drawing} drawing
   * @param {Theme} theme
   * @param {Ghost | null} ghost
   */
  show(drawing, theme, ghost = null) {
    const row = drawing.rowAt("time", this.time);
    const view = drawing.views.has(this.view) ? this.view : [...drawing.views.keys()][0];
    this.#painter = new Painter(this.canvas, drawing, theme, view);
    this.#wholeRun = null;
    this.ghost = ghost?.drawing.dims === drawing.dims ? ghost : null;
    if (!drawing.byName.has(this.followed)) this.followed = "";
    this.#toolbar.rebuild();
    this.#goTo(row);
  }

  /**
   * Appends frames that were made live, and goes to the last.
   * @param {PackedDrawing[]} batches
   */
  extend(...batches) {
    const firstNew = this.lastRow;
    for (const batch of batches) this.drawing.append(batch);
    this.#painter.colourStates(firstNew);
    this.#wholeRun = null;
    this.#goTo(this.lastRow);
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
      const row = this.drawing.rowAt("time", time);
      this.playing = row < this.lastRow;
      if (this.playing) this.#animation = requestAnimationFrame(tick);
      if (row !== this.row || !this.playing) this.#goTo(row);
    };
    this.#animation = requestAnimationFrame(tick);
  }

  pause() {
    this.step(0);
  }

  toggle() {
    if (this.playing) this.pause();
    else this.play();
  }

  /**
   * @param {"frame" | "time"} key
   * @param {number} value
   */
  seek(key, value) {
    this.step(this.drawing.rowAt(key, value) - this.row);
  }

  /** @param {number} rows */
  step(rows) {
    cancelAnimationFrame(this.#animation);
    this.playing = false;
    this.#goTo(clamp(this.row + rows, 0, this.lastRow));
  }

  /** @param {string} name */
  setView(name) {
    this.#painter = new Painter(this.canvas, this.drawing, this.#painter.theme, name);
    this.#wholeRun = null;
    this.follow(this.followed);
  }

  /** @param {string} name */
  follow(name) {
    [this.followed, this.#zoom, this.#pan] = [name, 1, [0, 0]];
    this.#draw();
  }

  /**
   * @param {string} name
   * @param {boolean} shown
   */
  setLayer(name, shown) {
    this.layers[name] = shown;
    this.#wholeRun = null;
    this.#draw();
  }

  /**
   * The mouse's place, from -1 to 1: in a 2D camera's frame, or else on the canvas.
   * @param {MouseEvent} event
   */
  pointer(event) {
    const painter = this.#painter;
    const canvas = this.canvas.getBoundingClientRect();
    const [x, y] = painter.fromPixels(event.clientX - canvas.x, event.clientY - canvas.y);
    const camera = this.drawing.dims === 2 && this.drawing.cameras[0]?.geoms[this.row];
    const box = camera ? boundsOf(painter.outline(camera)) : painter.visible;
    /** @type {(value: number, low: number, high: number) => number} */
    const share = (value, low, high) => clamp((2 * (value - low)) / (high - low) - 1, -1, 1);
    return [share(x, box.left, box.right), share(y, box.bottom, box.top)];
  }

  #listen() {
    const {canvas} = this;
    canvas.onkeydown = (event) => {
      const rows = {ArrowLeft: -1, ArrowRight: 1}[event.key];
      if (!rows && event.key !== " ") return;
      event.preventDefault();
      if (rows) this.step(rows);
      else this.toggle();
    };
    canvas.onpointermove = (event) => {
      if (event.buttons !== 1) return;
      const {scale} = this.#painter;
      this.#pan = [this.#pan[0] - event.movementX / scale, this.#pan[1] + event.movementY / scale];
      this.#draw();
    };
    canvas.ondblclick = () => this.follow(this.followed);
    canvas.onwheel = (event) => {
      if (!(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      const factor = Math.exp(-clamp(event.deltaY, -50, 50) / 200);
      const under = this.#painter.fromPixels(event.offsetX, event.offsetY);
      const {centre} = this.#painter;
      this.#pan = this.#pan.map((pan, i) => pan + (under[i] - centre[i]) * (1 - 1 / factor));
      this.#zoom *= factor;
      this.#draw();
    };
  }

  get #shownGhost() {
    return this.layers.ghost ? this.ghost : null;
  }

  #boundWholeRun() {
    const {drawing} = this;
    const {project, cell} = this.#painter;
    /** @type {Point[]} */
    const points = [];
    for (const {bodies, cameras} of [drawing, this.#shownGhost?.drawing ?? []].flat()) {
      for (const {geoms} of bodies) {
        const height = heightOf(geoms[0]);
        for (const {position: [x, y, z]} of geoms) {
          points.push(project([x, y, z]), project([x, y + height, z]));
        }
      }
      for (const {geoms} of this.layers.cameras ? cameras : []) {
        for (const geom of geoms) points.push(...this.#painter.outline(geom), project(geom.position));
      }
    }
    const {terrain} = drawing;
    if (terrain && terrain.rows.length * terrain.rows[0].length <= MOST_CELLS_SHOWN_WHOLE) {
      for (const column of [0, terrain.rows[0].length]) {
        points.push(cell(terrain, column, 0), cell(terrain, column, terrain.rows.length));
      }
    }
    return boundsOf(points.length ? points : [[0, 0]]);
  }

  /** What to fit on the canvas. It is at least a few bodies wide and high. */
  #area() {
    const {byName, bodies, unit} = this.drawing;
    const followed = byName.get(this.followed)?.geoms[this.row];
    const place = followed && this.#painter.project(followed.position);
    if (place && followed.role === "camera") {
      return boundsOf([...this.#painter.outline(followed), place]);
    }
    const box = place ? boundsOf([place]) : (this.#wholeRun ??= this.#boundWholeRun());
    const tallest = Math.max(0, ...bodies.map(({geoms}) => heightOf(geoms[0])));
    const least = (tallest || (unit === "px" ? 32 : unit === "cm" ? 100 : 1)) * (place ? 12.5 : 3);
    const wider = Math.max(least - (box.right - box.left), 0) / 2;
    const taller = Math.max(least - (box.top - box.bottom), 0) / 2;
    return boundsOf([[box.left - wider, box.bottom - taller], [box.right + wider, box.top + taller]]);
  }

  /** @param {number} row */
  #goTo(row) {
    this.row = row;
    this.#draw();
    const {actors} = this.drawing;
    const states = Object.fromEntries(actors.map(({name, geoms}) => [name, geoms[row].state]));
    const detail = {frame: this.frame, time: this.time, playing: this.playing, states};
    this.element.dispatchEvent(new CustomEvent("replayframe", {detail}));
  }

  #draw() {
    this.#painter.begin(this.#area(), this.#zoom, this.#pan);
    this.#painter.paint(this.row, this.layers, this.#shownGhost);
    this.#toolbar.update();
  }
}
