// The puzzles' page, which wires the table's board and input to a `Session` in the socket's place.

/** @import { Move } from "../game/moves.js" */
/** @import { Verdict } from "../puzzles/requests.js" */
/** @import { Answer } from "../puzzles/saved.js" */
import { blockGestures } from "../device/screen.js";
import { appearance, choose, settings } from "../device/settings.js";
import { listenForSoundPermission, sound } from "../device/sound.js";
import { speak } from "../device/speech.js";
import { Board } from "../draw/board.js";
import { celebrate, endCelebration } from "../draw/celebration.js";
import { drawKeys } from "../draw/keys.js";
import { showToast } from "../draw/notices.js";
import { describe } from "../draw/seat.js";
import { isWork, seatAt } from "../game/view.js";
import { listenToKeys } from "../input/keyboard.js";
import { Plays } from "../input/plays.js";
import { listenToPointers } from "../input/pointer.js";
import { byId, closest, isNew, set, show } from "../lib/dom.js";
import { cardName, fill, words } from "../lib/words.js";
import { listenToSettings } from "../panels/settings.js";
import { intentOf, Position } from "../puzzles/position.js";
import { Requests } from "../puzzles/requests.js";
import { Session } from "../puzzles/session.js";
import { drawClock, drawSheet } from "../puzzles/sheet.js";
import { drawTask, goalOf } from "../puzzles/task.js";
import { puzzleWords } from "../puzzles/words.js";
import { announcePick, centreInWords, myCards, soundIntent } from "./feedback.js";

/** These do nothing while the site is being asked. */
const WAITING_BUTTONS = ["next", "retry", "another", "start", "untimed", "leave-rush"];

let isDrawDue = false;

const position = new Position(scheduleDraw);
const board = new Board(byId("table"), {
  isPlayable: true,
  appearance,
  onResize: scheduleDraw,
  stockOpacity: 0.45,
  foundationsMax: () => position.foundationsMax,
});
const requests = new Requests((isRetrying) => {
  if (isRetrying && byId("offline").hidden) speak("notice", puzzleWords.retrying);
  show("offline", isRetrying, puzzleWords.retrying);
});
const session = new Session(position, requests, announceVerdict);
const plays = new Plays(
  position,
  { send: ({ intent }) => intent.type === "move" && play(intent) },
  {
    onSent: soundIntent,
    onMisfit(card) {
      board.shake(card);
      sound("misfit");
      showToast(fill(words.does_not_fit, { card: cardName(card) }));
    },
    onPick: (picked) => announcePick(picked, plays.targets),
    permits({ type }) {
      if (type === "flip") showToast(puzzleWords.no_flips);
      return type === "move";
    },
  },
);

function scheduleDraw() {
  if (!isDrawDue) requestAnimationFrame(draw);
  isDrawDue = true;
}

function draw() {
  if (!isDrawDue) return;
  isDrawDue = false;
  session.endRushIfDue();
  const { prediction, puzzle } = position;
  show("loading", !puzzle && !session.sheet);
  set(byId("mute"), "aria-pressed", !settings.sound);
  for (const id of WAITING_BUTTONS) set(byId(id), "aria-disabled", session.isBusy);
  drawSheet(session);
  drawClock(session);
  if (!prediction || !puzzle) return;

  // Once a hand's puzzle is on the board, a reload must carry on, and not open it afresh.
  if (location.search) history.replaceState(null, "", location.pathname);
  if (session.stage !== "solved" || session.sheet) endCelebration();
  position.dropStalePicks(prediction.view);
  const { selected, dragged } = position;
  const { comingMove } = session;
  const highlights = {
    ...{ selected, dragged, targets: plays.targets, coolingDown: position.cardsCoolingDown() },
    advice: comingMove ? intentOf(comingMove) : null,
  };
  // The board chooses the deck, and with it the task's words.
  board.draw(prediction, puzzle.seat, highlights, false);
  drawTask(session, puzzle);
  if (board.mine && isNew(board.mine.element, JSON.stringify(settings.keys))) drawKeys(true);
}

/** @param {Move} move */
function play(move) {
  session.play(move);
  const { prediction, seat } = position;
  if (!prediction || seat === null) return;
  const changed = isWork(move.to) ? [move.to, move.from] : [move.from];
  speak("mine", changed.map((place) => describe(seatAt(prediction.view, seat), place)).join(" "));
}

/** @param {Verdict} verdict @param {Answer} answer */
function announceVerdict({ solved }, { moves }) {
  if (session.sheet) return;
  if (session.rush) {
    const { miss, skipped } = puzzleWords.rush;
    showToast(solved ? puzzleWords.solved : moves.length ? miss : skipped);
    sound(solved ? "arrival" : "beaten");
  } else {
    sound(solved ? "won" : "beaten");
    if (solved) celebrate(position.seat ?? 0, puzzleWords.solved, "", scheduleDraw);
  }
}

function readOut() {
  const { prediction, puzzle } = position;
  if (!prediction || !puzzle || session.sheet) return;
  const { view } = prediction;
  speak("mine", [goalOf(puzzle), myCards(view, puzzle.seat), centreInWords(view)].join(" "));
}

const undo = () => session.undo(1) && speak("mine", puzzleWords.undone);
const BUTTONS = {
  undo,
  restart: () => session.undo(position.moves.length) && speak("mine", puzzleWords.restarted),
  "give-up": () => session.submit([]),
  step: () => session.step(),
  retry: () => session.isBusy || session.retry(),
  next: () => session.next(),
  another: () => session.next(),
  "open-rush": () => session.offerRush(),
  start: () => session.startRush(),
  untimed: () => session.leaveRush(),
  "leave-rush": () => session.leaveRush(),
  mute: () => choose({ sound: !settings.sound }),
};
for (const [id, press] of Object.entries(BUTTONS)) byId(id).addEventListener("click", press);

addEventListener("keydown", (event) => {
  const isUndo = (event.ctrlKey || event.metaKey) && !event.shiftKey && event.key === "z";
  if (isUndo && !closest(event, "[role=dialog]")) undo();
});
// Nothing flips here, so the space bar is left to press the button that has the focus.
for (const type of /** @type {const} */ (["keydown", "keyup"])) {
  byId("table").addEventListener(type, (event) => {
    if (event.key === settings.keys.stock && closest(event, "button")) event.stopPropagation();
  });
}
// A long sentence can make the task taller, which moves the centre but does not resize the felt.
new ResizeObserver(() => board.resize()).observe(byId("task"));

listenToPointers(board, plays, { drawNow: draw });
listenToKeys(plays, readOut);
listenToSettings();
listenForSoundPermission();
blockGestures(byId("felt"));
addEventListener("settings", scheduleDraw);
session.open(new URLSearchParams(location.search));
