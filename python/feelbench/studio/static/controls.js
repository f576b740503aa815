// Turns the keyboard and the mouse into an actor's inputs.

const STICKS = {
  WASD: {KeyW: [0, 1], KeyA: [-1, 0], KeyS: [0, -1], KeyD: [1, 0]},
  Arrows: {ArrowUp: [0, 1], ArrowLeft: [-1, 0], ArrowDown: [0, -1], ArrowRight: [1, 0]},
};
const BUTTONS = {
  Space: ["Space"],
  Shift: ["ShiftLeft", "ShiftRight"],
  ...Object.fromEntries([..."EQFRCXZJKL"].map((letter) => [letter, [`Key${letter}`]])),
  Click: ["Mouse0"],
  "Right click": ["Mouse2"],
};
const USUAL = {
  WASD: ["move"],
  Mouse: ["mouse"],
  Space: ["jump"],
  Shift: ["sprint", "run", "dash", "shield"],
  Click: ["attack", "fire", "shoot"],
  E: ["interact", "use"],
};

export const choicesFor = (input) =>
  input.size === 2 ? [...Object.keys(STICKS), "Mouse"] : Object.keys(BUTTONS);

/** Each input's control: the one in `chosen`, or the usual one for its name, or the first free. */
export function bind(inputs, chosen) {
  const bound = new Map(inputs.map(({name}) => [name, chosen.get(name)]));
  const isFree = (control) => ![...bound.values()].includes(control);
  const unbound = () => inputs.filter(({name}) => !bound.get(name));
  for (const [control, names] of Object.entries(USUAL)) {
    const name = names.find((each) =>
      unbound().some((input) => input.name === each && choicesFor(input).includes(control)),
    );
    if (name && isFree(control)) bound.set(name, control);
  }
  for (const input of unbound()) bound.set(input.name, choicesFor(input).find(isFree));
  return bound;
}

export class Controls {
  down = new Set();
  /** Pressed since the last frame, so that a tap shorter than a frame still counts. */
  tapped = new Set();
  mouse = [0, 0];

  /** Whether the code is one that a control uses. */
  press(code) {
    this.down.add(code);
    this.tapped.add(code);
    return (
      Object.values(STICKS).some((keys) => code in keys) ||
      Object.values(BUTTONS).flat().includes(code)
    );
  }

  release(code) {
    this.down.delete(code);
  }

  /** The values for one frame. The arrows also work WASD's input, unless they have their own. */
  sample(inputs, bound) {
    const held = [...this.down, ...this.tapped];
    this.tapped.clear();
    const valueOf = ({name, size, button}) => {
      const control = bound.get(name);
      if (size === 1)
        return (button ? Boolean : Number)(held.some((code) => BUTTONS[control]?.includes(code)));
      if (control === "Mouse") return this.mouse.map((share) => Math.round(share * 100) / 100);
      const spare = control === "WASD" && ![...bound.values()].includes("Arrows");
      const keys = {...STICKS[control], ...(spare && STICKS.Arrows)};
      return [0, 1].map((axis) =>
        Math.sign([...new Set(held)].reduce((sum, code) => sum + (keys[code]?.[axis] ?? 0), 0)),
      );
    };
    return Object.fromEntries(inputs.map((input) => [input.name, valueOf(input)]));
  }
}
