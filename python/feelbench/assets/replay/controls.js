// The rows of buttons under the canvas.

const LAYERS = ["trail", "cameras", "replicas", "hitboxes", "ghost"];
const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4];

function make(tag, parent, properties = {}, style = "") {
  const element = Object.assign(document.createElement(tag), properties);
  element.style.cssText = style;
  return parent.appendChild(element);
}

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
