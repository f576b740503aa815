// Starts the replay in report.html.

import {Drawing} from "./drawing.js";
import {Player} from "./player.js";

/** @type {(id: string) => HTMLElement} */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

const {run, before, theme} = JSON.parse(byId("replay-data").textContent);
const earlier = before && {drawing: new Drawing(before), label: "before"};
new Player(byId("replay"), new Drawing(run), theme, {ghost: earlier});
