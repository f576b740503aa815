// The machine as a graph: cards for states, wires for transitions, and the gestures that edit them.

import {markRaw} from "vue";
import {cardOf, snap, transitionsOf} from "./cards.js";
import {boundsOf, layOut} from "./layout.js";
import {routeWires} from "./wires.js";
import {editor, stateColour, store} from "./store.js";

const rectStyle = ({x, y}, {w, h}) => ({
  left: `${x}px`,
  top: `${y}px`,
  width: `${w}px`,
  height: `${h}px`,
});

export default {
  template: `
    <div class="graph" tabindex="0" aria-label="Machine graph" @wheel.prevent="zoom" @pointerdown="pressBackground" @dblclick="addAt" @keydown="key">
      <div class="sheet" :class="{focused: editor.selected.length || hovered !== null}"
           :style="{transform: 'translate(' + view.x + 'px,' + view.y + 'px) scale(' + view.scale + ')'}">
        <div v-for="box in frames" :key="box.state.id" class="frame" :data-frame="box.state.id" :class="classes(box)" :style="place(box, box)"></div>
        <svg class="wires">
          <g v-for="wire in wires" :key="wire.key" v-show="!moving(wire)" :class="{lit: lit(wire)}" :style="{color: stateColour(wire.to)}"
             @pointerdown.stop="editor.select([wire.source], wire.index)">
            <path class="grip" :d="wire.line" /><path class="line" :d="wire.line" /><path class="head" :d="wire.head" />
          </g>
        </svg>
        <div v-for="box in cards" :key="box.state.id" class="card" :data-state="box.state.id" :class="classes(box)" :style="place(box, box.card)"
             @pointerdown.stop="pressCard($event, box)" @dblclick.stop="editor.focusName()"
             @pointerenter="hovered = box.state.id" @pointerleave="hovered = null">
          <header :title="box.state.body.description">
            <q-icon :name="box.state.initial ? 'play_arrow' : box.state.parent ? 'circle' : 'account_tree'" class="mark" :class="{plain: box.state.parent && !box.state.initial}" />
            <b>{{ box.card.title }}</b><small>{{ box.state.body.type }}</small>
            <q-icon v-if="trouble(box)" :name="trouble(box).severity" :class="trouble(box).severity" :title="trouble(box).message" />
            <button v-if="box.state.parent && box.state.children.length" :aria-label="(box.open ? 'Fold ' : 'Unfold ') + box.state.id"
                    @pointerdown.stop @dblclick.stop @click="editor.toggleFold(box.state.id)"><q-icon :name="box.open ? 'unfold_less' : 'unfold_more'" /></button>
            <i class="handle" title="Drag to a state to add a transition" @pointerdown.stop="connect($event, box)">+</i>
          </header>
          <template v-for="row in box.card.rows">
            <div v-if="row.action != null" class="line action" :title="row.action"><small>{{ row.label }}</small><span>{{ row.action }}</span></div>
            <div v-else class="line transition" :class="rowClasses(box, row)" :title="row.title" @pointerdown.stop="pressRow($event, box, row)">
              <span v-if="row.event" class="event">{{ row.event }}</span><span class="guard">{{ row.guard }}</span>
              <span v-for="id in row.targets" class="target" :style="{color: stateColour(id)}">→ {{ id }}</span>
            </div>
          </template>
        </div>
        <svg class="wires"><path v-if="thread" class="thread" :d="thread" /></svg>
        <div v-if="marquee" class="marquee" :style="rectStyle(marquee, marquee)"></div>
      </div>
    </div>`,
  data: () => ({
    editor,
    boxes: new Map(),
    wires: [],
    view: {x: 0, y: 0, scale: 1},
    hovered: null,
    drag: null,
    thread: null,
    marquee: null,
  }),
  computed: {
    frames() {
      return [...this.boxes.values()].filter((box) => box.open && box.state.parent);
    },
    cards() {
      return [...this.boxes.values()].filter((box) => box.card);
    },
    active() {
      const leaves = (store.states[editor.machine?.actor] ?? "").split(" ").filter(Boolean);
      return new Set(
        leaves.flatMap(
          (id) =>
            editor.tree
              .get(id)
              ?.lineage.slice(1)
              .map((state) => state.id) ?? [],
        ),
      );
    },
    appearance: () =>
      JSON.stringify([editor.show, [...editor.folded], editor.machine?.actor, editor.tidyings]),
  },
  mounted() {
    this.$watch(
      () => [this.appearance, editor.tree],
      ([now], [before]) => (now === before ? this.arrange() : this.reset()),
    );
    this.$watch(() => editor.made, this.showMade, {flush: "post"});
    this.observer = new ResizeObserver(() =>
      this.boxes.size ? this.steered || this.fit() : this.reset(),
    );
    this.observer.observe(this.$el);
  },
  unmounted() {
    this.observer.disconnect();
  },
  methods: {
    stateColour,
    rectStyle,
    reset() {
      editor.remembered.clear();
      this.steered = false;
      this.arrange();
    },
    arrange() {
      const {tree, machine, remembered} = editor;
      if (!tree.size || !this.$el.clientWidth)
        return void ([this.boxes, this.wires] = [new Map(), []]);
      const cards = new Map(
        [...tree.values()].map((state) => [
          state.id,
          cardOf(state, state.id || machine.actor, editor.show, editor.few),
        ]),
      );
      const root = tree.get("");
      if (root.children.length && !cards.get("").rows.length && !transitionsOf(root).length)
        cards.delete("");
      // States stay where they were drawn, so that an edit does not shuffle the picture.
      const pins = new Map(
        [...remembered].flatMap(([id, {parent, at}]) =>
          tree.get(id)?.parent?.id === parent ? [[id, at]] : [],
        ),
      );
      for (const [id, at] of Object.entries(root.body.layout ?? {}))
        if (Number.isFinite(at?.[0] + at?.[1])) pins.set(id, at);
      const aspect = this.$el.clientWidth / this.$el.clientHeight;
      const boxes = layOut(tree, {cards, folded: editor.folded, pins, aspect});
      for (const [id, box] of boxes) {
        if (!Object.hasOwn(root.body.layout ?? {}, id))
          remembered.set(id, {parent: box.state.parent?.id, at: box.local});
      }
      [this.boxes, this.wires, this.drag] = [
        markRaw(boxes),
        markRaw(routeWires(tree, boxes)),
        null,
      ];
      if (!this.steered) this.fit();
    },
    fit() {
      const [bounds, {clientWidth: width, clientHeight: height}] = [boundsOf(this.boxes), this.$el];
      if (!width || !this.boxes.size) return;
      const scale = Math.min(1.25, width / (bounds.w + 40), height / (bounds.h + 40));
      this.view = {
        scale,
        x: width / 2 - (bounds.x + bounds.w / 2) * scale,
        y: height / 2 - (bounds.y + bounds.h / 2) * scale,
      };
      this.steered = false;
    },
    /** A state that has just been made must not land out of sight. */
    showMade() {
      const {x, y, scale} = this.view;
      const beyond = (at, length) => at < 0 || at > length - 20;
      const hidden = (box) =>
        box &&
        (beyond(x + box.x * scale + 20, this.$el.clientWidth) ||
          beyond(y + box.y * scale + 20, this.$el.clientHeight));
      if (editor.made.some((id) => hidden(this.boxes.get(id)))) this.fit();
    },
    toSheet(event) {
      const {left, top} = this.$el.getBoundingClientRect();
      return [
        (event.clientX - left - this.view.x) / this.view.scale,
        (event.clientY - top - this.view.y) / this.view.scale,
      ];
    },
    zoom(event) {
      const [[x, y], old] = [this.toSheet(event), this.view];
      const scale = Math.min(2.5, Math.max(0.05, old.scale * 1.0015 ** -event.deltaY));
      this.view = {scale, x: old.x + x * (old.scale - scale), y: old.y + y * (old.scale - scale)};
      this.steered = true;
    },

    dragged(state) {
      return this.drag && state.lineage.some(({id}) => this.drag.ids.includes(id));
    },
    moving(wire) {
      return [wire.from, wire.to].some((id) => this.dragged(this.boxes.get(id).state));
    },
    place(box, size) {
      const [dx, dy] = this.dragged(box.state) ? this.drag.by : [0, 0];
      return {
        ...rectStyle({x: box.x + dx, y: box.y + dy}, size),
        "--colour": stateColour(box.state.id),
      };
    },
    classes({state, open}) {
      return [
        state.body.type === "parallel" && "parallel",
        {
          open,
          folded: !open && state.children.length,
          odd: state.lineage.length % 2,
          selected: editor.selected.includes(state.id),
          active: this.active.has(state.id),
        },
      ];
    },
    rowClasses({state}, {index}) {
      const problem = editor.problemsUnder([...state.path, "transitions", index])[0];
      return [
        problem?.severity,
        {selected: editor.transition === index && editor.selected[0] === state.id},
      ];
    },
    trouble({state, open}) {
      return editor
        .problemsUnder(state.path)
        .find(({path}) => !open || path[state.path.length] !== "states");
    },
    lit({source, index, from, to}) {
      if (this.hovered !== null) return [from, to].includes(this.hovered);
      if (editor.transition !== null)
        return editor.selected[0] === source && editor.transition === index;
      return editor.selected.includes(from) || editor.selected.includes(to);
    },

    /** Follows a press until its release. `done` is told whether the pointer went anywhere. */
    follow(start, move, done) {
      this.$el.focus();
      const gesture = new AbortController();
      let moved = false;
      const onMove = (event) => {
        const by = [event.clientX - start.clientX, event.clientY - start.clientY];
        if ((moved ||= Math.hypot(...by) > 4)) move(event, by);
      };
      const onUp = (event) => (gesture.abort(), done(event, moved));
      addEventListener("pointermove", onMove, {signal: gesture.signal});
      addEventListener("pointerup", onUp, {signal: gesture.signal});
    },
    pressBackground(start) {
      const [view, [x, y]] = [{...this.view}, this.toSheet(start)];
      const move = (event, [dx, dy]) => {
        const [toX, toY] = this.toSheet(event);
        if (start.shiftKey)
          this.marquee = {
            x: Math.min(x, toX),
            y: Math.min(y, toY),
            w: Math.abs(toX - x),
            h: Math.abs(toY - y),
          };
        else [this.view, this.steered] = [{...view, x: view.x + dx, y: view.y + dy}, true];
      };
      this.follow(start, move, (_, moved) => {
        const area = this.marquee;
        const within = (box) =>
          box.x >= area.x &&
          box.y >= area.y &&
          box.x + box.w <= area.x + area.w &&
          box.y + box.h <= area.y + area.h;
        if (area)
          editor.select(
            [...this.boxes.values()]
              .filter((box) => box.state.parent && within(box))
              .map((box) => box.state.id),
          );
        else if (!moved) editor.select([]);
        this.marquee = null;
      });
    },
    pressCard(start, {state}) {
      const chosen = editor.selected.includes(state.id);
      if (!state.parent) return editor.select([]);
      if (start.shiftKey || start.ctrlKey || start.metaKey) {
        return editor.select(
          chosen ? editor.selected.filter((id) => id !== state.id) : [...editor.selected, state.id],
        );
      }
      const ids = chosen
        ? editor.selected.filter((id) => editor.tree.get(id).parent === state.parent)
        : [state.id];
      const move = (_, by) =>
        (this.drag = {ids, by: by.map((length) => snap(length / this.view.scale))});
      this.follow(start, move, (_, moved) =>
        moved ? this.drop(state.parent) : editor.select([state.id]),
      );
    },
    /** Pins all the siblings, so that the file gives the same picture when it is opened again. */
    async drop(parent) {
      const positions = parent.children.map((state) => {
        const by = this.dragged(state) ? this.drag.by : [0, 0];
        return [state.id, this.boxes.get(state.id).local.map((at, axis) => at + by[axis])];
      });
      this.steered = true;
      await editor.edit("place", Object.fromEntries(positions));
      this.drag = null;
    },
    /** Draws a thread from a press to wherever it ends, and passes on the state found there. */
    pull(start, done) {
      const from = this.toSheet(start);
      const move = (event) => (this.thread = `M${from}L${this.toSheet(event)}`);
      this.follow(start, move, (event, moved) => {
        this.thread = null;
        const target = event.target.closest?.("[data-state]")?.dataset.state;
        if (moved && target) done(target);
      });
    },
    connect(start, {state}) {
      const sources = editor.selected.includes(state.id) ? editor.selected : [state.id];
      this.pull(start, (target) => editor.addTransition(sources, target));
    },
    pressRow(start, box, {index}) {
      const {state} = box;
      if (start.shiftKey || start.ctrlKey || start.metaKey) return this.pressCard(start, box);
      editor.select([state.id], index);
      this.pull(
        start,
        (to) => to !== state.id && editor.set([...state.path, "transitions", index, "to"], to),
      );
    },
    addAt(event) {
      const parent = this.boxes.get(event.target.dataset.frame ?? "");
      const [x, y] = this.toSheet(event);
      this.steered = true;
      editor.addState(parent.state.id, [snap(x - parent.x - 50), snap(y - parent.y - 15)]);
    },
    key(event) {
      const command = {
        Delete: () => editor.deleteSelection(),
        Backspace: () => editor.deleteSelection(),
        Escape: () => editor.select([]),
        F2: () => editor.focusName(),
        f: () => this.fit(),
        "^a": () => editor.select([...editor.tree.keys()].slice(1)),
        "^d": () => editor.duplicateSelection(),
        "^g": () => editor.edit("group_states", editor.selected),
      }[(event.ctrlKey || event.metaKey ? "^" : "") + event.key];
      if (!command) return;
      event.preventDefault();
      command();
    },
  },
};
