"use strict";
const byId = (id) => document.getElementById(id);
const cellsOf = (text) => text.split(/[ /]/).filter(Boolean).map(Number);
let replay = null;

function draw(element, cells, classOf) {
  element.style.setProperty("--cols", replay.cols);
  element.replaceChildren(...cells.map((tile, cell) => {
    const node = document.createElement(tile ? "b" : "i");
    node.textContent = tile || "";
    node.className = classOf(tile, cell);
    return node;
  }));
}

function show(wanted) {
  const { start, goal, moves, cols, outcome } = replay;
  const step = (replay.step = Math.max(0, Math.min(wanted, moves.length)));
  const cells = [...start];
  let blank = cells.indexOf(0);
  let moved = 0;
  for (const move of moves.slice(0, step)) {
    const from = blank + { d: cols, l: -1, r: 1, u: -cols }[move];
    moved = cells[blank] = cells[from];
    cells[(blank = from)] = 0;
  }
  const atEnd = step === moves.length;
  draw(byId("current"), cells, (tile, cell) =>
    (tile === moved ? "moved" : "") + (atEnd && tile !== goal[cell] ? " astray" : ""));
  byId("step").textContent = `step ${step} of ${moves.length}` + (moved ? `: tile ${moved}` : "");
  byId("outcome").textContent = atEnd ? outcome : "";
  byId("scrub").value = step;
}

function openPlayer(button) {
  const { board, goal, moves } = button.dataset;
  const row = button.closest("tr");
  const cols = cellsOf(board.split("/")[0]).length;
  replay = { start: cellsOf(board), goal: cellsOf(goal), moves, cols, outcome: row.querySelector(".why").textContent };
  const name = button.closest("table").dataset.name;
  byId("title").textContent = `${name}, board ${row.cells[0].textContent}`;
  byId("scrub").max = moves.length;
  draw(byId("goal"), replay.goal, () => "");
  show(0);
  byId("player").showModal();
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
