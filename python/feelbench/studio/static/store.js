// What the page's components share: the replay's position, and the machine with its selection.

import {markRaw, nextTick, reactive} from "vue";
import {buildTree, transitionsOf} from "./cards.js";

/** `states` has each actor's active leaves in the frame on show, and `seek` shows another frame. */
export const store = reactive({states: {}, seek: null});

/** Longer lists show only their start, until they are filtered. */
export const MOST_LISTED = 120;
export const matches = (text, filter) => text.toLowerCase().includes(filter.toLowerCase());

/** A number, to as many figures as a person compares. */
export const brief = (value) =>
  value === null
    ? "never"
    : String(Math.abs(value) >= 1e4 ? Math.round(value) : +(+value.toFixed(9)).toPrecision(4));

export const isTyping = ({target}) =>
  target.matches("input:not([type=range]), textarea, [contenteditable]");

export const stateColour = (id) => editor.tree.get(id)?.colour ?? "#64748b";

/** Pairs each request to the server with its reply. */
export class Requests {
  waiting = new Map();
  count = 0;
  ask(send) {
    return new Promise((resolve) => (this.waiting.set(++this.count, resolve), send(this.count)));
  }
  answer(number, reply) {
    this.waiting.get(number)?.(reply);
    this.waiting.delete(number);
  }
}

export const editor = reactive({
  machine: null,
  tree: markRaw(new Map()),
  problems: [],
  selected: [],
  made: [],
  /** The index of the chosen transition, in the one selected state. */
  transition: null,
  show: {events: true, guards: true, actions: false},
  /** Whether the machine had few states when it was opened, and so is shown in full. */
  few: true,
  folded: new Set(),
  /** Where the automatic layout last put each state. */
  remembered: markRaw(new Map()),
  tidyings: 0,
  renaming: null,
  /** Set by the component that talks to the server. Resolves to {made} or {refusal}. */
  send: null,

  receive(machine) {
    if (machine.actor !== this.machine?.actor) {
      this.select([]);
      this.folded.clear();
      this.show.actions = this.few = machine.states.length <= 8;
    }
    this.machine = markRaw(machine);
    this.tree = markRaw(buildTree(machine.states));
    this.followRenaming();
    this.selected = this.selected.filter((id) => this.tree.has(id));
    const state = this.tree.get(this.selected[0]);
    if (!state || this.transition >= transitionsOf(state).length) this.transition = null;
  },
  select(ids, transition = null) {
    // A field that is being typed in commits to what it was showing.
    if (document.activeElement.matches(".inspector .field *")) document.activeElement.blur();
    this.selected = ids;
    this.transition = transition;
  },
  problemsUnder(path) {
    return this.problems.filter((problem) =>
      path.every((key, depth) => problem.path[depth] === key),
    );
  },
  toggleFold(id) {
    if (!this.folded.delete(id)) this.folded.add(id);
  },
  async focus(selector) {
    await nextTick();
    document.querySelector(`.inspector ${selector}`)?.select();
  },
  focusName() {
    this.focus(this.transition === null ? "[aria-label=Name]" : ".chosen input");
  },

  async edit(operation, ...values) {
    const reply = await this.send(operation, values);
    if (reply.made) this.select((this.made = reply.made));
    if (reply.refusal)
      Quasar.Notify.create({message: reply.refusal, type: "warning", position: "top"});
    return reply;
  },
  set(path, value) {
    return this.edit("set_field", path, value);
  },
  rename(kind, old, name) {
    if (kind === "state" && !this.tree.has(name)) this.renaming = [old, name];
    return this.send("rename", [kind, old, name]);
  },
  /** Once a state has its new name, it keeps its place, its fold and its selection. */
  followRenaming() {
    const [old, name] = this.renaming ?? [];
    if (!this.tree.has(name)) return;
    this.renaming = null;
    this.selected = this.selected.map((id) => (id === old ? name : id));
    if (this.folded.delete(old)) this.folded.add(name);
    if (this.remembered.has(old)) this.remembered.set(name, this.remembered.get(old));
    for (const place of this.remembered.values()) if (place.parent === old) place.parent = name;
  },
  async addState(parent, position = null) {
    this.folded.delete(parent);
    await this.edit("add_state", parent, position);
    this.focusName();
  },
  async addTransition(sources, to) {
    // With no event it would be taken at once, and could loop for ever.
    await this.edit("add_transition", sources, {on: "event", ...(to ? {to} : {})});
    if (sources.length > 1) return;
    this.select(sources, transitionsOf(this.tree.get(sources[0])).length - 1);
    this.focusName();
  },
  deleteSelection() {
    const [[id], index] = [this.selected, this.transition];
    this.transition = null;
    if (index === null) return this.edit("delete_states", this.selected);
    return this.set([...this.tree.get(id).path, "transitions", index], null);
  },
  duplicateSelection() {
    if (this.transition === null) return this.edit("duplicate_states", this.selected);
    return this.edit("duplicate_transition", this.selected[0], this.transition);
  },
  async tidy() {
    await this.edit("tidy");
    this.tidyings++;
  },
});
