// The text editor. Each file has a view of its own, and so its own cursor and history of undo.
// editor_copy.py is the other half of keeping it in step with the server.

// The cursor keeps clear of the messages at the foot of the page.
const BANNER_PX = 80;

export default {
  template: `<div class="editors"></div>`,
  emits: ["typed"],
  created() {
    this.files = new Map();
  },
  methods: {
    /** CodeMirror is large, so it is fetched when first needed. Waiting calls keep their order. */
    library() {
      return (this.loading ??= import("nicegui-codemirror"));
    },
    async open(name) {
      await this.library();
      this.$el.replaceChildren(this.files.get(name).view.dom);
    },
    /** Takes in changes from elsewhere, which were made to the text as it was after edit `taken`. */
    async follow(name, language, revision, taken, list) {
      const cm = await this.library();
      const file = this.files.get(name) ?? this.add(cm, name, language);
      const mine = file.sent
        .filter(({number}) => number > taken)
        .reduceRight(
          (later, {changes}) => changes.compose(later),
          cm.ChangeSet.empty(file.view.state.doc.length),
        );
      const theirs = cm.ChangeSet.of(
        list.map(([from, to, insert]) => ({from, to, insert})),
        mine.length,
      );
      Object.assign(file, {revision, sent: []});
      file.view.dispatch({
        changes: theirs.map(mine),
        annotations: [cm.Transaction.remote.of(true), cm.Transaction.addToHistory.of(false)],
      });
      this.send(name, mine.map(theirs, true));
    },
    add(cm, name, language) {
      const syntax = new cm.Compartment();
      const view = new cm.EditorView({
        extensions: [
          cm.basicSetup,
          cm.keymap.of([cm.indentWithTab]),
          cm.indentUnit.of("  "),
          cm.themes.githubLight,
          syntax.of([]),
          cm.EditorView.theme({".cm-content": {paddingBottom: `${BANNER_PX}px`}}),
          cm.EditorView.scrollMargins.of(() => ({bottom: BANNER_PX})),
          cm.EditorView.updateListener.of(({transactions}) => {
            for (const each of transactions)
              if (!each.annotation(cm.Transaction.remote)) this.send(name, each.changes);
          }),
        ],
      });
      cm.languages
        .find((each) => each.name === language)
        .load()
        .then((support) => view.dispatch({effects: syntax.reconfigure(support)}));
      this.files.set(name, {view, revision: 0, count: 0, sent: []});
      return this.files.get(name);
    },
    send(name, changes) {
      if (changes.empty) return;
      const [file, list] = [this.files.get(name), []];
      changes.iterChanges((from, to, _from, _to, text) => list.push([from, to, text.toString()]));
      file.sent.push({number: ++file.count, changes});
      this.$emit("typed", name, file.revision, file.count, list);
    },
  },
};
