// The replay and the plots, and live play. The browser keeps time and reads the controls; the
// server makes every frame.

import {markRaw} from "vue";
import {Controls, bind, choicesFor} from "/studio/controls.js";
import Plots from "/studio/plots.js";
import {isTyping, store} from "/studio/store.js";
import {Drawing} from "/web/drawing.js";
import {Player} from "/web/player.js";

// After a stall, play goes on from where it was, and does not rush to catch up.
const LONGEST_GAP = 0.1;

export default {
  components: {Plots},
  emits: ["start", "step", "stop", "plot"],
  template: `
    <div class="stage-and-plots" :class="{live: play}">
      <section class="stage">
        <div class="replay" ref="replay" @replayframe="onFrame"></div>
        <q-btn v-if="!play" v-show="actor" class="drive" title="Control it with the keyboard and the mouse" :aria-label="'Drive ' + actor" unelevated dense no-caps color="primary" padding="2px 12px" icon="sports_esports"
               @click="$emit('start')"><span>Drive {{ actor }}</span></q-btn>
        <template v-else>
          <div class="pad" ref="pad" tabindex="0" @pointerdown="click" @pointermove="pointer = $event" @contextmenu.prevent>
            <span v-if="play.paused">Paused. Click to go on.</span>
          </div>
          <div class="bar wrap bindings">
            <label v-for="input in play.inputs">{{ input.name }}
              <select :value="bound.get(input.name)" @change="chosen.set(input.name, $event.target.value), $refs.pad.focus()">
                <option v-for="control in choicesFor(input)">{{ control }}</option>
              </select>
            </label>
          </div>
          <div class="bar wrap play-actions">
            <b class="grow">{{ time.toFixed(1) }} s <small>{{ play.paused ? "" : "Esc pauses" }}</small></b>
            <q-btn unelevated dense no-caps color="primary" padding="2px 12px" label="Keep as input"
                   title="Replays exactly as it was played, with any moves of the sliders" @click="stop(true, false)" />
            <q-btn v-if="play.tuned" flat dense no-caps color="primary" label="Keep input and sliders"
                   title="Replays the same keys, with the sliders where they are now" @click="stop(true, true)" />
            <q-btn flat dense no-caps color="primary" label="Restart" title="Plays again from the start; the sliders stay where they are" @click="restart" />
            <q-btn flat dense no-caps color="primary" label="Stop" title="Forgets the input; the sliders stay where they are" @click="stop(false, true)" />
          </div>
        </template>
      </section>
      <plots :plots="plots" :run="run" :time="play ? 0 : time" @seek="player.seek('time', $event)" @choose="$emit('plot', {channels: $event})" />
    </div>`,
  data: () => ({run: null, plots: null, actor: "", time: 0, play: null, chosen: new Map()}),
  computed: {
    bound() {
      return bind(this.play.inputs, this.chosen);
    },
  },
  mounted() {
    this.controls = new Controls();
    store.seek = (frame) => this.play || this.player?.seek("frame", frame);
    addEventListener("keydown", this.keyDown, true);
    addEventListener("keyup", (event) => this.controls.release(event.code));
    addEventListener("pointerup", (event) => this.controls.release(`Mouse${event.button}`));
    addEventListener("blur", () => this.controls.down.clear());
  },
  methods: {
    choicesFor,
    /**
     * The player is made with the first drawing.
     * @param {string} text A drawing, as JSON.
     * @param {import("/web/painter.js").Theme} theme
     * @param {import("/web/player.js").Ghost | null} ghost
     */
    show(text, theme, ghost) {
      const drawing = new Drawing(JSON.parse(text));
      if (this.player) this.player.show(drawing, theme, ghost);
      else this.player = new Player(this.$refs.replay, drawing, theme, {ghost, height: "100%"});
    },
    /** @param {string | null} text */
    showGhost(text) {
      this.ghost = text && {drawing: new Drawing(JSON.parse(text)), label: "as saved"};
    },
    /** @type {(text: string, theme: object, plots: object, actor: string) => void} */
    showRun(text, theme, plots, actor) {
      // At the end, the whole path shows in its states' colours, which is the view to tune by.
      const atEnd = !this.run || (!this.player.playing && this.player.row === this.player.lastRow);
      this.show(text, theme, this.ghost);
      if (atEnd) this.player.step(Infinity);
      this.run = markRaw({drawing: this.player.drawing, stateColours: this.player.stateColours});
      [this.plots, this.actor] = [markRaw(plots), actor];
    },
    showPlots(plots) {
      this.plots = markRaw(plots);
    },
    onFrame({detail}) {
      this.time = detail.time;
      Object.assign(store.states, detail.states);
    },

    /** @type {(text: string, theme: object, play: object) => Promise<void>} */
    async beginPlay(text, theme, play) {
      this.player?.pause();
      this.show(text, theme, null);
      if (this.play) return;
      this.watched = this.player.followed;
      this.player.follow(this.player.drawing.cameras[0]?.name ?? play.actor);
      [this.play, this.waiting, this.due, this.before] = [play, false, 0, performance.now()];
      this.controls.tapped.clear();
      this.tick();
      await this.$nextTick();
      this.$refs.pad.focus();
    },
    tick() {
      const now = performance.now();
      this.due = Math.min(
        this.due + (now - this.before) / 1000,
        Math.max(LONGEST_GAP, 2 / this.play.hz),
      );
      this.before = now;
      this.animation = requestAnimationFrame(this.tick);
      if (this.play.paused) {
        this.due = 0;
        this.controls.tapped.clear();
      }
      const frames = Math.floor(this.due * this.play.hz);
      if (this.waiting || !frames) return;
      this.due -= frames / this.play.hz;
      this.waiting = true;
      if (this.pointer) this.controls.mouse = this.player.pointer(this.pointer);
      this.pointer = null;
      this.$emit("step", {
        steps: Array.from({length: frames}, () =>
          this.controls.sample(this.play.inputs, this.bound),
        ),
      });
    },
    extendPlay(steps, tuned) {
      if (!this.play) return;
      this.player.extend(...steps.map((text) => JSON.parse(text)));
      this.waiting = false;
      this.play.tuned = tuned;
      this.play.paused ||= !steps.length;
    },
    stop(keepInput, keepSliders) {
      this.play.paused = true;
      this.$emit("stop", {keep_input: keepInput, keep_sliders: keepSliders});
    },
    restart() {
      this.stop(false, true);
      this.$emit("start");
    },
    endPlay() {
      cancelAnimationFrame(this.animation);
      this.play = null;
      this.player.follow(this.watched);
    },
    click(event) {
      if (this.play.paused) this.play.paused = false;
      else this.controls.press(`Mouse${event.button}`);
    },
    keyDown(event) {
      if (event.ctrlKey || event.metaKey || isTyping(event)) return;
      if (this.play && event.code === "Escape") this.play.paused = !this.play.paused;
      if (!this.controls.press(event.code) || !this.play || this.play.paused) return;
      event.preventDefault();
      event.stopPropagation();
    },
  },
};
