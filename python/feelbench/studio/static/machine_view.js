// The machine tab: a toolbar, the graph and the inspector. Every edit is made by the server.

import {markRaw} from "vue";
import {Tool} from "/studio/fields.js";
import Graph from "/studio/graph.js";
import Inspector from "/studio/inspector.js";
import {Requests, editor} from "/studio/store.js";

export default {
  components: {Graph, Inspector, Tool},
  emits: ["edit"],
  template: `
    <section class="machine">
      <div class="bar toolbar">
        <slot />
        <q-btn flat dense no-caps icon="add" label="State" aria-label="Add state" @click="addState" />
        <q-space />
        <q-toggle v-for="(_, name) in editor.show" v-model="editor.show[name]" dense size="xs" :label="name" />
        <tool :icon="editor.folded.size ? 'unfold_more' : 'unfold_less'" :label="editor.folded.size ? 'Unfold all' : 'Fold nested states'" @click="foldAll" />
        <tool icon="auto_fix_high" label="Lay out again" @click="editor.tidy()" />
        <tool icon="fit_screen" label="Fit the graph" @click="$refs.graph.fit()" />
      </div>
      <graph ref="graph" />
      <inspector />
    </section>`,
  data: () => ({editor}),
  created() {
    this.requests = new Requests();
    editor.send = (operation, values) =>
      this.requests.ask((number) => this.$emit("edit", number, operation, values));
  },
  methods: {
    showMachine: (machine) => void editor.receive(machine),
    showProblems: (problems) => void (editor.problems = markRaw(problems)),
    answer(number, reply) {
      this.requests.answer(number, reply);
    },
    /** Selects the state, and any transition, that holds a path. */
    reveal(path) {
      const state = [...editor.tree.values()].findLast((each) =>
        each.path.every((key, depth) => path[depth] === key),
      );
      const [key, index] = path.slice(state.path.length);
      for (const {id} of state.lineage) editor.folded.delete(id);
      editor.select([state.id], key === "transitions" ? (index ?? null) : null);
    },
    /** Inside the selected state if that has children, and else beside it. */
    addState() {
      const state = editor.tree.get(editor.selected[0] ?? "");
      editor.addState((state.children.length ? state : (state.parent ?? state)).id);
    },
    foldAll() {
      const innermost = [...editor.tree.values()].filter(
        ({parent, children}) =>
          parent && children.length && children.every((child) => !child.children.length),
      );
      editor.folded = new Set(editor.folded.size ? [] : innermost.map(({id}) => id));
    },
  },
};
