// A slider's track. While it is being moved it ignores the server, whose news is always a little old.

const REST_MS = 400;

export default {
  props: { min: Number, max: Number, step: Number, value: Number },
  emits: ["move"],
  template: `<input type="range" :min="min" :max="max" :step="step" :value="moving ?? value" @input="move" />`,
  data: () => ({ moving: null }),
  methods: {
    move({ target }) {
      this.moving = Number(target.value);
      this.$emit("move", this.moving);
      clearTimeout(this.timer);
      this.timer = setTimeout(() => (this.moving = null), REST_MS);
    },
  },
};
