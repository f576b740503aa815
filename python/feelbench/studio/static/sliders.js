// A slider for each parameter.

import {markRaw} from "vue";
import {Tool} from "/studio/fields.js";
import {MOST_LISTED, matches} from "/studio/store.js";

const REST_MS = 400;

const Slider = {
  components: {Tool},
  props: "name value saved low high step unit description formula locked".split(" "),
  emits: ["set", "lock"],
  template: `
    <div class="parameter">
      <div class="bar">
        <span class="name grow" :title="name">{{ name.replace(".params.", "'s ") }}</span>
        <tool class="lock" icon="lock" :label="'Keep the tuner off ' + name" :aria-pressed="locked" @click="$emit('lock', name)" />
        <tool v-if="value !== saved" icon="history" :label="'Back to the saved ' + saved" @click="set(saved)" />
        <input class="number" :aria-label="name + ' value'" :value="draft ?? Number(shown.toPrecision(6))" @input="draft = $event.target.value" @change="enter" />
        <span class="unit">{{ unit }}</span>
      </div>
      <input type="range" :aria-label="name" :min="low" :max="high" :step="step" :value="shown" @input="set(Number($event.target.value))" />
      <div v-if="formula" class="help">= {{ formula }}</div>
      <div class="help">{{ description }}</div>
    </div>`,
  data: () => ({moving: null, draft: null}),
  computed: {
    // While it is being moved it ignores the server, whose news is always a little old.
    shown() {
      return this.moving ?? this.value;
    },
  },
  watch: {
    value(now) {
      if (now === this.moving) this.moving = null;
    },
  },
  methods: {
    set(value) {
      this.$emit("set", this.name, (this.moving = value));
      clearTimeout(this.timer);
      this.timer = setTimeout(() => (this.moving = null), REST_MS);
    },
    enter() {
      const typed = parseFloat(this.draft?.replace(",", "."));
      if (Number.isFinite(typed)) this.set(typed);
      this.draft = null;
    },
  },
};

export default {
  components: {Slider},
  emits: ["set", "lock"],
  template: `
    <aside class="panel sliders">
      <div class="bar heading">
        <span class="grow">Parameters</span>
        <input v-if="all.length > 8 || filter" v-model="filter" class="search" placeholder="Filter" aria-label="Filter parameters" />
      </div>
      <slider v-for="each in listed.slice(0, MOST_LISTED)" :key="each.name" v-bind="each" @set="set" @lock="lock" />
      <p v-if="listed.length > MOST_LISTED" class="help">Filter to see the other {{ listed.length - MOST_LISTED }}.</p>
      <p v-if="!all.length" class="help">Each number under "params" gets a slider here.</p>
    </aside>`,
  data: () => ({all: [], filter: "", MOST_LISTED}),
  computed: {
    listed() {
      return this.all.filter(({name, description}) =>
        matches(`${name} ${description}`, this.filter),
      );
    },
  },
  methods: {
    show(parameters) {
      this.all = markRaw(parameters);
    },
    set(name, value) {
      this.$emit("set", name, value);
    },
    lock(name) {
      this.$emit("lock", {name});
    },
  },
};
