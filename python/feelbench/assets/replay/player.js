// Plays a run on a canvas. feelbench/replay.py makes the data, and joins this folder's files
// into one script.
//
//   const replay = new FeelbenchReplay(element, {controls: true, height: "460px"});
//   replay.show(data)        from replay_data(); keeps the time, the view and the zoom
//   replay.extend(...rows)   from replay_steps(); appends them and goes to the last
//   replay.play(), pause(), step(rows), seek(frame), seekTime(seconds)
//   replay.setView(name)     one of replay.views
//   replay.follow(name)      an actor, replica or camera; "" shows the whole run
//   replay.setLayer(name, on)   "trail", "cameras", "replicas", "hitboxes" or "ghost"
//   replay.pointer(event)    a mouse event's place in the first camera's view, from -1 to 1
//   replay.stateColours      a Map by state; data.colours.states may choose some
//
// Whenever the row changes, `element` gets a "replayframe" event, whose detail is
// {frame, time, playing, states: {actor: state}}. Names only ever reach the page as text.

class FeelbenchReplay {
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
  #animation = 0;

  constructor(element, {controls = true, height = "460px"} = {}) {
    this.element = element;
    this.canvas = make("canvas", element, {tabIndex: 0, ariaLabel: "Replay"},
      `display:block;width:100%;height:${height};background:#fff;border:1px solid #dde2e8;
       border-radius:6px;box-sizing:border-box;touch-action:none`);
    new ResizeObserver(() => this.#draw()).observe(this.canvas);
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
}
