// The page's shortcuts. While text is being typed, undo and redo are left to its field.

import {isTyping} from "/studio/store.js";

export default {
  template: `<span hidden></span>`,
  emits: ["save", "undo", "redo"],
  mounted() {
    addEventListener("keydown", (event) => {
      const name = {s: "save", z: event.shiftKey ? "redo" : "undo", y: "redo"}[
        event.key?.toLowerCase()
      ];
      if (!(event.ctrlKey || event.metaKey) || !name || (isTyping(event) && name !== "save"))
        return;
      event.preventDefault();
      // Leaving a field commits what is in it.
      if (event.target.matches(".field *, .number")) event.target.blur();
      setTimeout(() => this.$emit(name));
    });
  },
};
