// The inspector's inputs. Each edits the value at one path of the machine, and shows its errors.

import {listOf} from "./cards.js";
import {editor} from "./store.js";

const PAUSE_MS = 500;
const words = (value) => listOf(value).join(" ");
const numberOrText = (text) =>
  /^-?(\d+\.?\d*|\.\d+)$/.test(text.trim()) ? Number(text) : text.trim();

// For each kind of field: how a value is shown, and how a text that is not blank is read.
const KINDS = {
  text: [words, (text) => text.trim()],
  number: [words, numberOrText],
  lines: [(value) => listOf(value).join("\n"), (text) => text.trimEnd().split("\n")],
  json: [
    (value) =>
      value == null
        ? ""
        : JSON.stringify(value).replace(
            /("(?:[^"\\]|\\.)*")|[,:]/g,
            (all, text) => text ?? `${all} `,
          ),
    JSON.parse,
  ],
};

export const Problems = {
  props: {path: Array, exact: Boolean},
  template: `<p v-for="problem in problems" class="problem" :class="problem.severity" role="alert">{{ problem.message }}</p>`,
  computed: {
    problems() {
      return editor
        .problemsUnder(this.path)
        .filter(({path}) => !this.exact || path.length === this.path.length);
    },
  },
};

export const Field = {
  components: {Problems},
  // With `commit`, the text goes there, once it is entered, in place of to `path` as it is typed.
  props: {
    label: String,
    path: Array,
    value: null,
    kind: {default: "text"},
    hint: String,
    list: String,
    blank: {default: null},
    commit: Function,
  },
  template: `
    <div class="field" :class="{wrong}">
      <label>
        <small>{{ label }}</small>
        <component :is="list || commit ? 'input' : 'textarea'" :value="text" :rows="text.split('\\n').length" :aria-label="label"
                   :placeholder="hint" :list="list" spellcheck="false" autocomplete="off" @input="type" @blur="finish" @keydown="key" />
      </label>
      <p v-if="refusal" class="problem error" role="alert">{{ refusal }}</p>
      <problems v-else-if="path" :path="path" />
    </div>`,
  data: () => ({draft: null, refusal: null}),
  computed: {
    shown() {
      return KINDS[this.kind][0](this.value);
    },
    text() {
      return this.draft ?? this.shown;
    },
    wrong() {
      return (
        this.refusal ||
        (this.path && editor.problemsUnder(this.path).some(({severity}) => severity === "error"))
      );
    },
  },
  unmounted() {
    clearTimeout(this.timer);
  },
  methods: {
    type(event) {
      [this.draft, this.refusal, this.unsent] = [event.target.value, null, true];
      clearTimeout(this.timer);
      if (!this.commit) this.timer = setTimeout(this.send, PAUSE_MS);
    },
    key(event) {
      if (event.key === "Escape") [this.draft, this.refusal, this.unsent] = [null, null, false];
      if (event.key !== "Escape" && (event.key !== "Enter" || this.kind === "lines")) return;
      event.preventDefault();
      event.target.blur();
    },
    async send() {
      if (!this.unsent) return;
      this.unsent = false;
      let value;
      try {
        value = this.draft.trim() ? KINDS[this.kind][1](this.draft) : this.blank;
      } catch {
        return (this.refusal = "This is not JSON.");
      }
      this.refusal = (
        await (this.commit
          ? this.commit(value ?? "")
          : editor.send("set_field", [this.path, value]))
      ).refusal;
    },
    async finish({target}) {
      await this.send();
      if (!this.refusal && document.activeElement !== target) this.draft = null;
    },
  },
};

export const Tool = {
  props: {icon: String, label: String},
  template: `<q-btn flat dense round size="sm" :icon="icon" :aria-label="label" :title="label" />`,
};
