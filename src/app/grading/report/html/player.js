"use strict";
const byId = (id) => document.getElementById(id);
const cellsOf = (text) => text.split(/[ /]/).filter(Boolean).map(Number);
const DIRECTIONS = { d: "down", l: "left", r: "right", u: "up" };
const OPPOSITE = { d: "u", l: "r", r: "l", u: "d" };
let replay = null;

function draw(element, cells, classOf) {
  element.style.setProperty("--cols", replay.cols);
  element.style.setProperty("--rows", cells.length / replay.cols);
  element.replaceChildren(...cells.map((tile, cell) => {
    const node = document.createElement(tile ? "b" : "i");
    node.textContent = tile || "";
    node.className = classOf(tile, cell);
    return node;
  }));
}

// Says what is wrong with the path, and names its first bad step.
function verdict() {
  const { steps, moves, bad, outcome } = replay;
  if (!bad) return outcome;
  const written = steps[bad - 1];
  const name = `Step ${bad}` + (written ? ` (${DIRECTIONS[written] ?? `tile ${written}`})` : "");
  return `${name} ${bad > moves.length ? "cannot be made" : "is the first that is on no shortest path"}. ${outcome}`;
}

// An illegal step is the last that can be shown, and moves nothing.
function show(wanted) {
  const { start, goal, steps, moves, bad, mover, cols } = replay;
  const last = Math.max(moves.length, bad);
  const step = (replay.step = Math.max(0, Math.min(wanted, last)));
  const cells = [...start];
  let blank = cells.indexOf(0);
  let moved = 0;
  for (const move of moves.slice(0, step)) {
    const from = blank + { d: cols, l: -1, r: 1, u: -cols }[move];
    moved = cells[blank] = cells[from];
    cells[(blank = from)] = 0;
  }
  const written = steps[step - 1];
  const isIllegal = step > moves.length;
  const wall = isIllegal && written in DIRECTIONS && (mover === "tile" ? OPPOSITE[written] : written);
  if (isIllegal) moved = Number(written) || 0;
  draw(byId("current"), cells, (tile, cell) => {
    if (!tile) return wall ? `bad wall-${wall}` : "";
    const mark = tile !== moved ? "" : step === bad ? "bad" : "moved";
    return mark + (step === moves.length && !bad && tile !== goal[cell] ? " astray" : "");
  });
  const what = wall ? `: ${DIRECTIONS[written]}` : moved ? `: tile ${moved}` : "";
  byId("step").textContent = `step ${step} of ${Math.max(steps.length, last)}${what}`;
  const path = byId("path");
  path.querySelector(".now")?.classList.remove("now");
  const now = path.children[step - 1];
  now?.classList.add("now");
  path.scrollTop = now?.offsetTop ?? 0;
  byId("scrub").value = step;
}

function openPlayer(button) {
  const { board, goal, moves, mover } = button.dataset;
  const row = button.closest("tr");
  const cols = cellsOf(board.split("/")[0]).length;
  const steps = button.dataset.steps.split(" ").filter(Boolean);
  const bad = Number(button.dataset.bad);
  const outcome = row.querySelector(".why").textContent;
  replay = { start: cellsOf(board), goal: cellsOf(goal), steps, moves, bad, mover, cols, outcome };
  const name = button.closest("table").dataset.name;
  byId("title").textContent = `${name}, board ${row.cells[0].textContent}`;
  byId("outcome").textContent = verdict();
  byId("path").replaceChildren();
  for (const [index, written] of steps.entries()) {
    const node = byId("path").appendChild(document.createElement("span"));
    node.textContent = written;
    node.className = index + 1 === bad ? "bad" : "";
  }
  byId("scrub").max = Math.max(moves.length, bad);
  draw(byId("goal"), replay.goal, () => "");
  byId("player").showModal();
  show(0);
}

document.body.classList.add("scripted");
document.addEventListener("click", ({ target }) => {
  if (target.matches("button[data-moves]")) openPlayer(target);
});
byId("first").onclick = () => show(0);
byId("back").onclick = () => show(replay.step - 1);
byId("next").onclick = () => show(replay.step + 1);
byId("last").onclick = () => show(Infinity);
byId("scrub").oninput = ({ target }) => show(Number(target.value));
byId("player").onkeydown = ({ key, target }) => {
  const change = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (change && target.id !== "scrub") show(replay.step + change);
};
