// The table's page, which wires state, socket, input and drawing together. A move passes through:
// Out: input/pointer.js, input/plays.js, net/socket.js. Then `drawCards` shows game/predict.js.
// In: net/socket.js, game/state.js, game/fold.js. Then `drawCards` calls draw/board.js.

/** @import { Intent, View } from "../game/types.js" */
import { blockGestures, keepAwake } from "../device/screen.js";
import { appearance } from "../device/settings.js";
import { listenForSoundPermission, sound } from "../device/sound.js";
import { Board } from "../draw/board.js";
import { drawConnection } from "../draw/connection.js";
import { drawControls } from "../draw/controls.js";
import { drawCountdown } from "../draw/countdown.js";
import { Frames } from "../draw/frames.js";
import { showProblem, showToast } from "../draw/notices.js";
import { State } from "../game/state.js";
import { inHand } from "../game/view.js";
import { listenToButtons } from "../input/buttons.js";
import { listenToKeys } from "../input/keyboard.js";
import { Plays } from "../input/plays.js";
import { listenToPointers } from "../input/pointer.js";
import { Reaching } from "../input/reaching.js";
import { afterFrame } from "../lib/after-frame.js";
import { byId } from "../lib/dom.js";
import { facts } from "../lib/facts.js";
import { cardName, fill, problemText, words } from "../lib/words.js";
import { TableSocket } from "../net/socket.js";
import { Challenger } from "../panels/challenger.js";
import { listenToHouseRules } from "../panels/house-rules.js";
import { listenToInvite } from "../panels/invite.js";
import { listenToJoin } from "../panels/join.js";
import { followProgress } from "../panels/progress.js";
import { keepSeatsFilled } from "../panels/race-again.js";
import { listenToReactions } from "../panels/reactions.js";
import { listenToReports } from "../panels/report.js";
import { drawSeatRequest } from "../panels/seat-offers.js";
import { listenToSettings } from "../panels/settings.js";
import { drawSheet } from "../panels/sheet.js";
import { showSiteNotice } from "../panels/site-notice.js";
import { sitAtOwnTry } from "../panels/trial.js";
import { Company } from "./company.js";
import { announceEvent, announcePick, announceReturn, readOut, soundIntent } from "./feedback.js";
import { Guide } from "./guide.js";
import { TableReaches } from "./reaches.js";

/** @type {View | null} As the cards were last drawn. */
let drawnView = null;
/** True if the table changed while the tab was hidden, so that an animation would mean nothing. */
let skipsAnimation = false;

const frames = new Frames({
  cards: drawCards,
  reaches: () => reaches.draw(),
  canvas: () => board.paint(),
  rest: drawRest,
});
const state = new State(scheduleDraw);
const guide = new Guide(state);
const board = new Board(byId("table"), {
  isPlayable: true,
  appearance,
  askForFrame: () => frames.ask(),
  onResize: state.changed,
});
const socket = new TableSocket(facts.table, state, {
  onEvent: (event) => announceEvent(state, event),
  onError(error) {
    const isTaken = company.chat.form.takeError(error) || join.takeError(error);
    if (!isTaken) showProblem(problemText(error));
  },
  onFrame(frame) {
    reaches.receive(frame);
    company.receive(frame);
  },
  onUpToDate() {
    announceReturn(state);
    join.sitIfDue();
    fillSeats();
    sitAtTry();
    showProgress();
  },
});

/** @param {Intent} intent */
const send = (intent) => socket.send({ intent });

const join = listenToJoin(state, socket);
const fillSeats = keepSeatsFilled(state, send);
const sitAtTry = sitAtOwnTry(state, send);
const showProgress = followProgress(state, send);
const plays = new Plays(state, socket, {
  onSent: soundIntent,
  onMisfit(card) {
    board.shake(card);
    sound("misfit");
    if (!guide.isLesson) showToast(fill(words.does_not_fit, { card: cardName(card) }));
  },
  onPick: (picked) =>
    afterFrame(() => picked === state.selected && announcePick(picked, plays.targets)),
  permits: (intent) => guide.permits(intent),
});
const reaches = new TableReaches(board, state, () => frames.noteReach());
const reaching = new Reaching(plays, socket, byId("felt"));
const challenger = new Challenger(state);
const company = new Company(state, socket, join.giveName);

/** This is `state.changed`. */
function scheduleDraw() {
  skipsAnimation ||= document.hidden;
  frames.noteChange();
}

function drawCards() {
  const { prediction, seat } = state;
  if (!prediction) return;
  const { view } = prediction;
  state.dropStalePicks(view);
  const highlights = {
    selected: state.selected,
    dragged: state.dragged,
    advice: guide.draw(view),
    targets: plays.targets,
    coolingDown: state.cardsCoolingDown(),
  };
  board.drawCards(prediction, seat, highlights, skipsAnimation);
  drawnView = view;
  skipsAnimation = false;
}

function drawRest() {
  const { seat } = state;
  const view = drawnView;
  if (view) {
    board.drawElements(view);
    drawCountdown(state, view);
    challenger.draw(view);
  }
  drawSheet(state, view, guide.isLesson);
  if (view) drawControls(state, view, guide.isLesson);
  drawSeatRequest(state, state.ending ? null : view);
  drawConnection(state);
  reaching.wake();
  company.draw();
  if (state.siteNotice !== null) showSiteNotice(state.siteNotice);
  keepAwake(view !== null && !state.ending && (inHand(view) || seat !== null));
}

const showTap = () => frames.showTap();
listenToPointers(board, plays, { drawNow: showTap, onPress: () => frames.notePress() });
listenToKeys(plays, () => readOut(state), showTap);
listenToButtons(state, socket);
listenToReactions();
listenToReports(state);
listenToInvite();
listenToHouseRules(state, send);
listenToSettings();
listenForSoundPermission();
blockGestures(byId("felt"));
addEventListener("settings", state.changed);
socket.connect();

// Other pages add a fragment that says what to do on arrival. It must not end up in a shared link.
const mark = location.hash;
if (["#sit", "#deal", "#quick"].includes(mark)) {
  history.replaceState(null, "", location.pathname + location.search);
  if (facts.me && mark === "#quick") join.joinNextDeal();
  else if (facts.me) send({ type: "sit" });
  if (facts.me && mark === "#deal") send({ type: "start" });
}
