// The rows of buttons under a player's canvas.

/** @import {Player} from "./player.js" */

export const LAYERS = ["trail", "cameras", "replicas", "hitboxes", "ghost"];
const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4];
const ROW_STYLE = "display:flex;flex-wrap:wrap;gap:6px 10px;align-items:center;margin-top:8px";
const FIELD_STYLE = `font:inherit;padding:3px 8px;border:1px solid #cbd5e0;border-radius:5px;
  background:#fff;color:inherit`;

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {HTMLElement} parent
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 */
export function make(tag, parent, properties = {}, style = "") {
  const element = document.createElement(tag);
  Object.assign(element, properties).style.cssText = style;
  return parent.appendChild(element);
}

export class Toolbar {
  /**
   * @param {HTMLElement} parent
   * @param {Player} player
   */
  constructor(parent, player) {
    const [top, bottom] = [make("div", parent, {}, ROW_STYLE), make("div", parent, {}, ROW_STYLE)];
    /** @type {(text: string, title: string, onclick: () => void) => HTMLButtonElement} */
    const button = (textContent, title, onclick) =>
      make("button", top, {textContent, title, onclick, type: "button"}, FIELD_STYLE);
    /** @type {(label: string, choose: (value: string) => void) => HTMLSelectElement} */
    const menu = (label, choose) => {
      const holder = make("label", bottom, {textContent: `${label} `});
      const select = make("select", holder, {ariaLabel: label}, FIELD_STYLE);
      select.onchange = () => choose(select.value);
      return select;
    };
    this.player = player;
    this.play = button("Play", "Play or pause (Space)", () => player.toggle());
    this.play.style.width = "4.6em";
    button("‹", "Back a frame (Left)", () => player.step(-1));
    button("›", "On a frame (Right)", () => player.step(1));
    this.slider = make("input", top, {type: "range", min: "0", ariaLabel: "Frame"}, "flex:1");
    this.slider.oninput = () => player.step(Number(this.slider.value) - player.row);
    this.clock = make("output", top, {}, "min-width:11em;font-variant-numeric:tabular-nums");
    this.speed = menu("Speed", (value) => (player.speed = Number(value)));
    this.view = menu("View", (name) => player.setView(name));
    this.subject = menu("Follow", (name) => player.follow(name));
    this.layers = LAYERS.map((name) => {
      const label = make("label", bottom);
      const box = make("input", label, {type: "checkbox"});
      box.onchange = () => player.setLayer(name, box.checked);
      label.append(` ${name}`);
      return {name, label, box};
    });
    make("span", bottom, {textContent: "Drag to pan, Ctrl+wheel to zoom"}, "opacity:.55");
  }

  /** Offers only what the player's drawing has. */
  rebuild() {
    const {drawing, ghost} = this.player;
    /** @type {(select: HTMLSelectElement, values: string[], label?: (value: string) => string) => void} */
    const fill = (select, values, label = String) => {
      select.replaceChildren(...values.map((value) => new Option(label(value), value)));
      /** @type {HTMLElement} */ (select.parentElement).hidden = values.length < 2;
    };
    fill(this.speed, SPEEDS.map(String), (speed) => `${speed}×`);
    fill(this.view, [...drawing.views.keys()]);
    fill(this.subject, ["", ...drawing.byName.keys()], (name) => name || "nothing");
    /** @type {Record<string, boolean>} */
    const present = {
      trail: true,
      cameras: drawing.cameras.length > 0,
      replicas: drawing.bodies.length > drawing.actors.length,
      hitboxes: drawing.rows.some(({geoms}) => geoms.some(({role}) => role.endsWith("box"))),
      ghost: Boolean(ghost),
    };
    for (const {name, label} of this.layers) label.hidden = !present[name];
  }

  update() {
    const {player} = this;
    this.play.textContent = player.playing ? "Pause" : "Play";
    Object.assign(this.slider, {max: player.lastRow, value: player.row});
    this.clock.textContent = `${player.time.toFixed(3)} s · frame ${player.frame}`;
    this.speed.value = String(player.speed);
    this.view.value = player.view;
    this.subject.value = player.followed;
    for (const {name, box} of this.layers) box.checked = player.layers[name];
  }
}
