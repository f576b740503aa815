// Channels over time under a strip of states, with the saved run dashed behind them.

import {Tool} from "./fields.js";
import {brief} from "./store.js";

const MOST_STRIPS = 3;

export default {
  components: {Tool},
  props: {plots: Object, run: Object, time: Number},
  emits: ["seek", "choose"],
  template: `
    <section class="plots" v-if="plots">
      <div class="lanes">
        <div v-for="strip in strips" class="lane strip">
          <div class="legend">{{ strip.name }}</div>
          <div class="chart" @pointerdown="scrub" @pointermove="scrub">
            <span v-for="stay in strip.stays" :style="stay.style" :title="stay.state">{{ stay.state }}</span>
            <i class="cursor" :style="{left: share(time)}"></i>
          </div>
        </div>
        <div v-for="lane in lanes" :key="lane.name" class="lane">
          <div class="legend">
            <div class="bar"><span class="grow" :title="lane.name">{{ lane.name }}</span><tool icon="close" :label="'Hide ' + lane.name" @click="choose(lane.name)" /></div>
            <b>{{ now(lane.name) }}</b>
          </div>
          <div class="chart" @pointerdown="scrub" @pointermove="scrub">
            <svg viewBox="0 -8 1000 116" preserveAspectRatio="none">
              <path class="zero" :d="lane.zero" /><path class="ghost" :d="lane.ghost" /><path class="line" :d="lane.line" />
            </svg>
            <small class="high">{{ lane.high }}</small><small class="low">{{ lane.low }}</small>
            <i class="cursor" :style="{left: share(time)}"></i>
          </div>
        </div>
      </div>
      <div class="lane axis">
        <div class="legend field">
          <input list="channels" placeholder="+ channel" aria-label="Plot a channel" @change="choose($event.target.value), ($event.target.value = '')" />
          <datalist id="channels" v-memo="[plots.choices.length]"><option v-for="name in plots.choices.slice(2, 2000)" :value="name" /></datalist>
        </div>
        <div class="chart"><small v-for="tick in ticks" :style="{left: share(tick)}">{{ tick }} s</small></div>
      </div>
    </section>`,
  computed: {
    end() {
      return this.run.drawing.rows.at(-1).time || 1;
    },
    names() {
      return Object.keys(this.plots.series).filter((name) => name !== "time");
    },
    ticks() {
      const power = 10 ** Math.floor(Math.log10(this.end / 6));
      const step = [1, 2, 5, 10]
        .map((factor) => factor * power)
        .find((size) => this.end / size <= 8);
      return Array.from({length: Math.ceil(this.end / step - 0.4)}, (_, index) =>
        Number(brief(index * step)),
      );
    },
    strips() {
      const {drawing, stateColours} = this.run;
      return drawing.actors
        .filter(({geoms}) => geoms.some(({state}) => state))
        .slice(0, MOST_STRIPS)
        .map(({name, geoms}) => {
          const starts = [...geoms.keys()].filter(
            (row) => geoms[row].state !== geoms[row - 1]?.state,
          );
          const stays = starts.slice(0, 1000).map((row, index) => {
            const [{state}, from] = [geoms[row], drawing.rows[row].time];
            const to = drawing.rows[starts[index + 1]]?.time ?? this.end;
            return {
              state,
              style: {
                left: this.share(from),
                width: this.share(to - from),
                background: stateColours.get(state),
              },
            };
          });
          return {name, stays};
        });
    },
    lanes() {
      const {series, ghost} = this.plots;
      return this.names.map((name) => {
        const values = [...series[name], ...(ghost?.[name] ?? [])];
        const [low, high] = [Math.min(...values), Math.max(...values)];
        const y = (value) => (high > low ? (100 * (high - value)) / (high - low) : 50).toFixed(1);
        const path = (from) =>
          from?.[name]
            ?.map(
              (value, row) =>
                `${row ? "L" : "M"}${((1000 * from.time[row]) / this.end).toFixed(1)},${y(value)}`,
            )
            .join("");
        const zero = low <= 0 && high >= 0 ? `M0,${y(0)}H1000` : "";
        return {
          name,
          low: brief(low),
          high: brief(high),
          line: path(series),
          ghost: path(ghost),
          zero,
        };
      });
    },
  },
  methods: {
    share(seconds) {
      return `${(100 * seconds) / this.end}%`;
    },
    now(name) {
      const {series} = this.plots;
      return brief(
        series[name][
          Math.max(
            0,
            series.time.findLastIndex((time) => time <= this.time + 1e-4),
          )
        ],
      );
    },
    choose(name) {
      const others = this.names.filter((other) => other !== name);
      this.$emit("choose", others.length < this.names.length ? others : [...others, name]);
    },
    scrub(event) {
      if (event.buttons !== 1) return;
      const {left, width} = event.currentTarget.getBoundingClientRect();
      event.currentTarget.setPointerCapture(event.pointerId);
      this.$emit("seek", (this.end * (event.clientX - left)) / width);
    },
  },
};
