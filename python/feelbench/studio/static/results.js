// Expectations and measures, with the tuner's targets and the audit's findings.

import {markRaw} from "vue";
import {MOST_LISTED, brief, matches, store} from "/studio/store.js";

export default {
  emits: ["meet", "audit"],
  template: `
    <aside class="results">
      <div class="panel figures">
        <div v-if="run.expect.length" class="heading">Expectations: {{ run.expect.filter(({ passed }) => passed).length }} of {{ run.expect.length }} hold</div>
        <div v-for="each in run.expect" class="bar check" :class="each.passed ? 'passed' : 'error'">
          <q-icon :name="each.passed ? 'check_circle' : 'cancel'" />
          <div class="grow"><div class="code" :title="each.text">{{ each.text }}</div><div class="help">{{ each.detail }}</div></div>
        </div>
        <p v-for="warning in run.warnings" class="problem warning">{{ warning }}</p>
        <div class="bar heading">
          <span class="grow">Measures</span><input v-model="filter" class="search" placeholder="Filter" aria-label="Filter measures" />
        </div>
        <div v-for="{ name, value, saved, unit } in listed" :key="name" class="bar measure" :data-measure="name">
          <span class="name grow" :title="name">{{ name }}</span>
          <span class="change">{{ brief(saved) === brief(value) ? "" : brief(saved) + " →" }}</span>
          <span class="value" :class="{never: value === null}">{{ brief(value) }}</span><span class="unit">{{ unit }}</span>
          <input class="number" placeholder="target" :aria-label="'Target for ' + name" :value="targets.get(name)"
                 @input="targets.set(name, $event.target.value)" @keydown.enter="meet" />
        </div>
      </div>
      <div class="bar tuner">
        <span class="help grow">{{ verdict || "Type a target, such as 3 or 2:4, and the tuner moves the sliders." }}</span>
        <q-btn unelevated dense no-caps color="primary" padding="2px 12px" label="Meet targets" :loading="tuning" @click="meet" />
      </div>
      <div class="panel audit">
        <div class="bar heading">
          <span class="grow">Audit{{ audit.findings && !stale ? ": " + (audit.findings.length || "nothing") + " found" : "" }}</span>
          <q-btn v-if="waits" flat dense no-caps color="primary" label="Audit now" @click="(waits = false), $emit('audit')" />
        </div>
        <div class="findings" :class="{stale}">
          <button v-for="finding in audit.findings?.slice(0, MOST_LISTED)" class="finding" @click="store.seek(finding.frame)">
            <span class="bar"><span class="grow warning kind">{{ finding.kind }}</span><span class="unit">frame {{ finding.frame }}</span></span>
            <span class="help">{{ finding.message }}</span>
          </button>
          <button v-for="advice in audit.advice?.slice(0, MOST_LISTED)" class="finding" @click="store.seek(advice.frame)">
            <span class="bar"><span class="grow kind">{{ advice.kind }}</span><span class="unit">advice</span></span>
            <span class="help">{{ advice.message }}</span>
          </button>
          <div v-for="note in audit.notes" class="help">{{ note }}</div>
        </div>
      </div>
    </aside>`,
  data: () => ({
    store,
    MOST_LISTED,
    run: {expect: [], warnings: [], measures: []},
    filter: "",
    targets: new Map(),
    verdict: "",
    tuning: false,
    audit: {},
    stale: true,
    waits: false,
  }),
  computed: {
    listed() {
      return this.run.measures.filter(({name}) => matches(name, this.filter)).slice(0, MOST_LISTED);
    },
  },
  methods: {
    brief,
    show(run) {
      this.run = markRaw(run);
    },
    meet() {
      const typed = this.run.measures
        .map(({name}) => [name, this.targets.get(name)?.trim()])
        .filter(([, text]) => text);
      if (this.tuning || !typed.length) return;
      this.tuning = true;
      this.$emit("meet", {targets: typed});
    },
    showProgress(progress) {
      this.verdict = progress;
    },
    showVerdict(verdict) {
      [this.verdict, this.tuning] = [verdict, false];
    },
    outdateAudit(waits) {
      [this.stale, this.waits] = [true, waits];
    },
    showAudit(audit) {
      [this.audit, this.stale] = [markRaw(audit), false];
    },
  },
};
