// What each state's card says, and how large that makes it. All sizes are multiples of GRID.

export const GRID = 10;
export const HEADER = 30;
export const ROW = 20;
export const ACTION_LISTS = [
  "enter",
  "fixed_update",
  "update",
  "after_move",
  "late_update",
  "exit",
];

const WIDEST = {few: 480, many: 310};
const ruler = document.createElement("canvas").getContext("2d");

export const snap = (value) => Math.round(value / GRID) * GRID;
export const listOf = (value) => (value == null ? [] : Array.isArray(value) ? value : [value]);
/** The names in an `on`, `to` or `initial`. */
export const namesIn = (value) =>
  listOf(value?.to ?? value).flatMap((text) => String(text).match(/\S+/g) ?? []);
export const transitionsOf = (state) =>
  listOf(state.body.transitions).map((transition) => transition ?? {});
export const isHistory = (state) => String(state.body.type).endsWith("history");

function textWidth(text, font) {
  ruler.font = `${font} Roboto, sans-serif`;
  return ruler.measureText(text).width;
}

/** Links the server's flat list of states. The first is the machine itself. */
export function buildTree(states) {
  const byId = new Map(states.map((state) => [state.id, {...state, children: []}]));
  for (const state of byId.values()) {
    state.parent = byId.get(state.parent) ?? null;
    state.lineage = [...(state.parent?.lineage ?? []), state];
    state.parent?.children.push(state);
  }
  for (const state of byId.values()) {
    const first = state.children.find((child) => !isHistory(child));
    const named = namesIn(state.body.initial);
    const initial = state.body.type === "parallel" ? [] : named.length ? named : [first?.id];
    for (const child of state.children) child.initial = initial.includes(child.id);
  }
  return byId;
}

function actionRows(label, lines) {
  return listOf(lines).map((line, index) => ({label: index ? "" : label, action: String(line)}));
}

function transitionRows(transition, index, show) {
  const after = transition.after == null ? "" : `after ${transition.after}`;
  const event = [namesIn(transition.on).join(" | "), after].filter(Boolean).join(" ");
  const guard = transition.if == null ? "" : `if ${transition.if}`;
  const row = {
    index,
    event: show.events ? event || (guard ? "" : "always") : "",
    guard: show.guards ? guard : guard && "if …",
    targets: namesIn(transition.to),
    title: [event, guard, ...listOf(transition.do)].filter(Boolean).join("\n"),
  };
  return [row, ...(show.actions ? actionRows("do", transition.do) : [])];
}

function rowWidth(row) {
  if (row.action != null) return textWidth(row.action, "11px") + 100;
  return textWidth([row.event, row.guard, ...row.targets].join(" "), "12px") + 52;
}

/** A state's rows, width and height, with the parts that `show` switches on. `few` states have more room. */
export function cardOf(state, title, show, few) {
  const rows = [];
  if (show.actions) rows.push(...ACTION_LISTS.flatMap((key) => actionRows(key, state.body[key])));
  if (show.events || show.guards) {
    rows.push(
      ...transitionsOf(state).flatMap((transition, index) =>
        transitionRows(transition, index, show),
      ),
    );
  }
  const extras =
    (state.children.length ? 24 : 0) +
    (state.body.type ? textWidth(state.body.type, "11px") + 8 : 0);
  const heading = textWidth(title, "600 14px") + 52 + extras;
  const width = Math.min(
    few ? WIDEST.few : WIDEST.many,
    Math.max(100, heading, ...rows.map(rowWidth)),
  );
  return {title, rows, w: Math.ceil(width / GRID) * GRID, h: HEADER + ROW * rows.length};
}
