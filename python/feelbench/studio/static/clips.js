// The form for one clip: its length, and its hitboxes, hurtboxes and cues along a timeline.

import {listOf} from "./cards.js";
import {Field, Problems, Tool} from "./fields.js";
import {editor} from "./store.js";

const BOX = [
  ["from", "number"],
  ["until", "number"],
  ["offset", "json"],
  ["size", "json"],
];
const PARTS = {
  hitboxes: {name: "hitbox", fields: [...BOX, ["data", "json"]]},
  hurtboxes: {name: "hurtbox", fields: BOX},
  cues: {
    name: "cue",
    fields: [
      ["frame", "number"],
      ["raise", "text"],
      ["do", "lines"],
    ],
  },
};

export default {
  components: {Field, Problems, Tool},
  props: {path: Array, clip: Object},
  template: `
    <div class="pairs">
      <field label="frames" kind="number" hint="holds" :path="[...path, 'frames']" :value="clip.frames" />
      <field label="hz" kind="number" hint="the clock's" :path="[...path, 'hz']" :value="clip.hz" />
    </div>
    <q-checkbox dense size="xs" label="loop" :model-value="!!clip.loop" @update:model-value="editor.set([...path, 'loop'], $event || null)" />
    <template v-for="(part, key) in PARTS">
      <div v-for="(item, index) in listOf(clip[key])" class="item">
        <div class="bar">
          <small>{{ part.name }}</small>
          <div class="track grow"><i :class="key" :style="span(item)"></i></div>
          <tool icon="delete" :label="'Delete ' + part.name" @click="editor.set([...path, key, index], null)" />
        </div>
        <problems exact :path="[...path, key, index]" />
        <div class="pairs">
          <field v-for="[name, kind] in part.fields" :label="name" :kind="kind" :path="[...path, key, index, name]" :value="item[name]" />
        </div>
      </div>
    </template>
    <div class="bar">
      <q-btn v-for="(part, key) in PARTS" flat dense no-caps size="sm" icon="add" :label="part.name" @click="add(key)" />
    </div>`,
  data: () => ({editor, PARTS}),
  methods: {
    listOf,
    span(item) {
      const frames = Number(this.clip.frames) || 1;
      const [from, until] = [item.frame ?? item.from ?? 1, item.frame ?? item.until ?? frames];
      return {
        left: `${(100 * (from - 1)) / frames}%`,
        width: `${(100 * (until - from + 1)) / frames}%`,
      };
    },
    add(key) {
      const size = Array(editor.machine.dims).fill(1);
      const item =
        key === "cues" ? {frame: 1} : {from: 1, offset: size.map((_, axis) => +(axis < 2)), size};
      editor.set([...this.path, key, listOf(this.clip[key]).length], item);
    },
  },
};
