// The forms beside the graph: for the machine, for one state, or for many at once.

import {ACTION_LISTS, isHistory, namesIn, transitionsOf} from "./cards.js";
import Clip from "./clips.js";
import {Field, Problems, Tool} from "./fields.js";
import {editor, stateColour} from "./store.js";

const shared = {data: () => ({editor}), components: {Field, Problems, Tool, Clip}};
const eventsOf = (transition) => namesIn(transition.on).join(" ");
const TABLES = {clip: {}, routine: [], event: "false"};

const Transitions = {
  ...shared,
  props: {state: Object},
  template: `
    <h3>Transitions <tool icon="add" label="Add transition" @click="editor.addTransition([state.id])" /></h3>
    <div v-for="(item, index) in all" :key="index" class="item" :class="{chosen: index === editor.transition}">
      <div class="bar summary" :class="editor.problemsUnder(at(index))[0]?.severity" @click="editor.select([state.id], index === editor.transition ? null : index)">
        <span class="event">{{ summary(item) }}</span><span class="guard grow">{{ item.if == null ? "" : "if " + item.if }}</span>
        <span v-for="id in namesIn(item.to)" :style="{color: stateColour(id)}">→ {{ id }}</span>
      </div>
      <template v-if="index === editor.transition">
        <field label="On" hint="any time" list="known-events" :path="at(index, 'on')" :value="item.on" />
        <field label="If" hint="always" :path="at(index, 'if')" :value="item.if" />
        <div class="pairs">
          <field label="After" kind="number" hint="seconds" :path="at(index, 'after')" :value="item.after" />
          <field label="To" hint="stays" list="known-states" :path="at(index, 'to')" :value="item.to" />
        </div>
        <field label="Do" kind="lines" :path="at(index, 'do')" :value="item.do" />
        <problems exact :path="at(index)" />
        <div class="bar">
          <q-checkbox class="grow" dense size="xs" label="internal" title="Its state is not left for a target inside it"
                      :model-value="!!item.internal" @update:model-value="editor.set(at(index, 'internal'), $event || null)" />
          <tool icon="arrow_upward" label="Try earlier" :disable="!index" @click="move(index - 1)" />
          <tool icon="arrow_downward" label="Try later" :disable="index === all.length - 1" @click="move(index + 1)" />
          <tool icon="content_copy" label="Duplicate transition" @click="editor.duplicateSelection()" />
          <tool icon="delete" label="Delete transition" @click="editor.deleteSelection()" />
        </div>
      </template>
      <problems v-else :path="at(index)" />
    </div>`,
  computed: {
    all() {
      return transitionsOf(this.state);
    },
  },
  methods: {
    namesIn,
    stateColour,
    summary: (item) =>
      eventsOf(item) ||
      (item.after != null ? `after ${item.after}` : item.if == null ? "always" : ""),
    at(...keys) {
      return [...this.state.path, "transitions", ...keys];
    },
    async move(to) {
      await editor.edit("reorder_transition", this.state.id, editor.transition, to);
      editor.transition = to;
    },
  },
};

const Actions = {
  ...shared,
  props: {state: Object},
  data: () => ({editor, opened: [], ACTION_LISTS}),
  template: `
    <h3>Actions</h3>
    <template v-for="key in ACTION_LISTS">
      <field v-if="isOpen(key)" :key="key" :label="key" kind="lines" :path="[...state.path, key]" :value="state.body[key]" @focusin="opened.push(key)" />
    </template>
    <div class="bar wrap">
      <q-btn v-for="key in ACTION_LISTS.filter((key) => !isOpen(key))" :key="key" flat dense no-caps size="sm" icon="add" :label="key" @click="open(key)" />
    </div>`,
  methods: {
    isOpen(key) {
      return key in this.state.body || this.opened.includes(key);
    },
    open(key) {
      this.opened.push(key);
      editor.focus(`[aria-label=${key}]`);
    },
  },
};

/** One of the machine's tables of named things: its clips, routines or events. */
const Table = {
  ...shared,
  props: {kind: String},
  data: () => ({editor, chosen: null}),
  template: `
    <h3>{{ key }} <tool icon="add" :label="'Add ' + kind" @click="add" /></h3>
    <div class="bar wrap">
      <button v-for="(_, name) in entries" class="chip" :class="[{selected: name === chosen}, editor.problemsUnder([key, name])[0]?.severity]"
              @click="chosen = name === chosen ? null : name">{{ name }}</button>
    </div>
    <div v-if="Object.hasOwn(entries, chosen)" :key="chosen" class="item chosen">
      <div class="bar">
        <field class="grow" :label="kind + ' name'" :value="chosen" :commit="rename" />
        <tool icon="delete" :label="'Delete ' + kind" @click="editor.set([key, chosen], null)" />
      </div>
      <clip v-if="kind === 'clip'" :path="[key, chosen]" :clip="entries[chosen] ?? {}" />
      <field v-else-if="kind === 'routine'" label="lines" kind="lines" :blank="[]" :path="[key, chosen]" :value="entries[chosen]" />
      <field v-else label="when this becomes true" blank="false" :path="[key, chosen]" :value="entries[chosen]" />
    </div>`,
  computed: {
    key() {
      return `${this.kind}s`;
    },
    entries() {
      return editor.tree.get("").body[this.key] ?? {};
    },
  },
  methods: {
    async add() {
      let name = `new_${this.kind}`;
      for (let number = 2; name in this.entries; number++) name = `new_${this.kind}_${number}`;
      await editor.set([this.key, name], TABLES[this.kind]);
      this.chosen = name;
      editor.focus(`[aria-label="${this.kind} name"]`);
    },
    async rename(name) {
      const reply = await editor.rename(this.kind, this.chosen, name);
      if (!reply.refusal) this.chosen = name;
      return reply;
    },
  },
};

const ManyStates = {
  ...shared,
  props: {states: Array},
  data: () => ({editor, added: {on: "", if: "", to: ""}}),
  template: `
    <h3>Add a transition to all</h3>
    <form class="item chosen" @submit.prevent="add">
      <div v-for="(list, key) in {on: 'known-events', if: null, to: 'known-states'}" class="field">
        <label><small>{{ key }}</small><input v-model.trim="added[key]" :list="list" :aria-label="key + ', for all'" spellcheck="false" /></label>
      </div>
      <q-btn type="submit" unelevated dense no-caps color="primary" :disable="!added.to" :label="'Add to ' + states.length + ' states'" />
    </form>
    <h3 v-if="routes.length">Retarget</h3>
    <div v-for="route in routes" :key="route.label + route.to" class="field">
      <label>
        <small>{{ route.label }} ({{ route.count }})</small>
        <select :value="route.to" :aria-label="'Retarget ' + route.label" @change="editor.edit('retarget', editor.selected, route.to, $event.target.value, route.on)">
          <option v-for="id in [...editor.tree.keys()].slice(1)">{{ id }}</option>
        </select>
      </label>
    </div>`,
  computed: {
    /** The selection's transitions by target, and also by event where a target has several. */
    routes() {
      const all = this.states
        .flatMap(transitionsOf)
        .flatMap((item) => namesIn(item.to).map((to) => ({to, on: eventsOf(item)})));
      return [...Map.groupBy(all, ({to}) => to)].flatMap(([to, items]) => {
        const byEvent = [...Map.groupBy(items, ({on}) => on)];
        const routes = byEvent.map(([on, {length}]) => ({
          to,
          on,
          count: length,
          label: `${on || "no event"} → ${to}`,
        }));
        return routes.length > 1
          ? [{to, on: null, count: items.length, label: `all → ${to}`}, ...routes]
          : routes;
      });
    },
  },
  methods: {
    add() {
      editor.edit(
        "add_transition",
        editor.selected,
        Object.fromEntries(Object.entries(this.added).filter(([, text]) => text)),
      );
    },
  },
};

export default {
  ...shared,
  components: {...shared.components, Transitions, Actions, ManyStates, NamedTable: Table},
  template: `
    <aside class="inspector" v-if="state">
      <datalist id="known-states"><option v-for="id in ids" :value="id" /></datalist>
      <datalist id="known-events"><option v-for="name in events" :value="name" /></datalist>
      <div class="bar">
        <h2 class="grow">{{ states.length > 1 ? states.length + " states" : state.parent ? "State" : "Machine" }}</h2>
        <template v-if="state.parent">
          <tool v-if="states.length === 1" icon="play_arrow" label="Make initial" :disable="state.initial" @click="editor.edit('make_initial', state.id)" />
          <tool icon="select_all" label="Group in a new state" @click="editor.edit('group_states', editor.selected)" />
          <tool icon="content_copy" label="Duplicate state" @click="editor.edit('duplicate_states', editor.selected)" />
          <tool icon="delete" label="Delete state" @click="editor.edit('delete_states', editor.selected)" />
        </template>
      </div>
      <field v-if="state.parent && states.length === 1" :key="state.id" label="Name" :value="state.id" :commit="(name) => editor.rename('state', state.id, name)" />
      <div v-if="state.parent" class="pairs">
        <div class="field"><label><small>Inside</small>
          <select aria-label="Inside" :value="state.parent.id" @change="editor.edit('move_states', editor.selected, $event.target.value)">
            <option value="">the machine</option><option v-for="id in parents">{{ id }}</option>
          </select></label></div>
        <div v-if="states.length === 1" class="field"><label><small>Type</small>
          <select aria-label="Type" :value="state.body.type ?? ''" @change="editor.set([...state.path, 'type'], $event.target.value || null)">
            <option value="">state</option><option v-for="type in ['parallel', 'final', 'history', 'deep_history']">{{ type }}</option>
          </select></label></div>
      </div>
      <many-states v-if="states.length > 1" :states="states" />
      <div v-else :key="state.id">
        <p v-for="problem in stray" class="problem" :class="problem.severity" role="alert">{{ problem.message }}</p>
        <field class="prose" label="Description" :path="[...state.path, 'description']" :value="state.body.description" />
        <field v-if="isHistory(state)" label="At first" list="known-states" :path="[...state.path, 'initial']" :value="namesIn(state.body.initial)" />
        <template v-else><transitions :state="state" /><actions :state="state" /></template>
        <template v-if="!state.parent">
          <named-table v-for="kind in ['clip', 'routine', 'event']" :kind="kind" />
          <h3>Variables</h3>
          <field label="vars" kind="json" hint='{"health": 3}' :path="['vars']" :value="state.body.vars" />
          <p class="help">Double-click to add a state, and drag its + to another for a transition. Shift-click or Shift-drag selects many.</p>
        </template>
      </div>
    </aside>`,
  watch: {
    "state.id"() {
      this.$el.scrollTo?.(0, 0);
    },
  },
  computed: {
    states: () =>
      (editor.selected.length ? editor.selected : [""]).flatMap((id) => editor.tree.get(id) ?? []),
    state() {
      return this.states[0];
    },
    ids: () => [...editor.tree.keys()].slice(1),
    parents() {
      return this.ids.filter(
        (id) => !editor.tree.get(id).lineage.some((state) => this.states.includes(state)),
      );
    },
    events() {
      const used = [...editor.tree.values()]
        .flatMap(transitionsOf)
        .flatMap((item) => namesIn(item.on));
      return [...new Set([...editor.machine.events, ...used])].sort();
    },
    /** The state's problems that no field shows. */
    stray() {
      const shown = ["states", "transitions", "description", "vars", ...ACTION_LISTS];
      return editor
        .problemsUnder(this.state.path)
        .filter(({path}) => !shown.includes(path[this.state.path.length]));
    },
  },
  methods: {isHistory, namesIn},
};
