// The replay viewer's page. This is where its sources, its address and its drawing are wired together.

/** @import { Source } from "../replay/source.js" */
/** @import { Replay } from "../game/types.js" */
import { appearance } from "../device/settings.js";
import { Board } from "../draw/board.js";
import { drawPictures } from "../draw/pictures.js";
import { all, byId, closest, field, set, show, write } from "../lib/dom.js";
import { facts } from "../lib/facts.js";
import { addressOf } from "../net/address.js";
import { ApiError } from "../net/api.js";
import { dialog } from "../panels/dialog.js";
import { copyLink } from "../panels/invite.js";
import { makeChallenge } from "../replay/challenge.js";
import { Chart } from "../replay/chart.js";
import { listenForFiles } from "../replay/files.js";
import { fragmentOf, momentIn } from "../replay/moment.js";
import { listenToPlaybackControls } from "../replay/playback-controls.js";
import { raceAgain } from "../replay/race-again.js";
import { failureText, fetchAnalysis, fileSource, storedSource } from "../replay/source.js";
import { Viewer } from "../replay/viewer.js";

/** Safari throws if the address is changed more than 100 times in 30 s. */
const ADDRESS_MS = 350;

/** @typedef {{replay: string | null, replays: string[], site_url: string, file_bytes_max: number}} Own */
const { replay, replays, site_url, file_bytes_max } = /** @type {typeof facts & Own} */ (facts);

/** @type {Viewer | undefined} */
let viewer;
let isDrawDue = false;
let addressTimer = 0;
/** Counts the replays asked for, so that a slow one cannot replace a later one. */
let openings = 0;
let isLeaving = false;
let retry = () => {};

const current = () => viewer?.playback;
const board = new Board(byId("table"), { isPlayable: false, appearance, onResize: changed });
const chart = new Chart(current);

function changed() {
  if (!isDrawDue) requestAnimationFrame(draw);
  isDrawDue = true;
}

/** @param {number} now */
function draw(now) {
  isDrawDue = false;
  if (!viewer) return;
  viewer.playback.tick(now);
  viewer.draw(board, chart);
  clearTimeout(addressTimer);
  addressTimer = setTimeout(keepAddress, ADDRESS_MS);
}

/** Makes the address a link to the moment on show. It runs once the hand stands still. */
function keepAddress() {
  if (!viewer) return;
  const { playback, timeline, moment } = viewer;
  // A plain link stays plain until it is used.
  const isUnused = !location.hash && playback.index === timeline.start;
  const coach = byId("replay").classList.contains("coached") ? "&coach" : "";
  if (!isUnused) history.replaceState(null, "", fragmentOf(moment) + coach);
}

/** @param {Source} source @param {Replay} file @param {number} number */
function showHand(source, file, number) {
  const before = viewer;
  before?.closing.abort();
  if (before && before.source !== source) URL.revokeObjectURL(before.source.url);
  for (const id of ["replay", "tools"]) show(id, true);
  show("opening", false);
  viewer = new Viewer(source, file, number, changed);
  if (before?.source === source) {
    const { seat, speed, isRevealed } = before.playback;
    Object.assign(viewer.playback, { speed, isRevealed }).turnTo(seat);
  }
  set(byId("download"), "href", source.url);
  set(byId("download"), "download", source.name);
  changed();
}

/** @param {string} url */
function follow(url) {
  if (!viewer) return;
  const { hand, isCoach, ...moment } = momentIn(url);
  const { source, file } = viewer;
  const number = hand ?? (moment.seq === undefined ? 1 : viewer.hand);
  if (!source.id && number && number !== viewer.hand && file.hands[number - 1]) {
    showHand(source, file, number);
  }
  viewer.goTo(moment);
  showCoach(isCoach);
}

/** @param {() => Source | Promise<Source>} find */
async function open(find) {
  const turn = ++openings;
  showProblem("");
  show("loading", true);
  const hasOpened = await attempt(async () => {
    const source = await find();
    const file = await fetchAnalysis(source, "completed");
    if (turn !== openings) return;
    if (!source.id) {
      history[isFilePage() ? "replaceState" : "pushState"](null, "", addressOf("/r"));
      document.title = source.name;
    }
    showHand(source, file, 1);
    if (location.hash) follow(location.href);
  });
  if (turn !== openings) return;
  show("loading", false);
  show("opening", !viewer);
  retry = () => open(find);
  show("retry", !hasOpened);
}

const isFilePage = () => location.pathname === addressOf("/r");

/** @param {() => Promise<void>} act */
async function attempt(act) {
  try {
    await act();
    return true;
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    showProblem(failureText(error));
    return false;
  }
}

/** @param {string} text */
function showProblem(text) {
  write(byId("problem"), text);
  show("trouble", text !== "");
  show("retry", false);
}

/** Opens or closes the coach. With no room beside the table, it takes the table's place.
 * @param {boolean} isShown
 */
function showCoach(isShown) {
  const hadFocus = byId("coach").contains(document.activeElement);
  const isBeside = !byId("open-coach").offsetParent;
  byId("replay").classList.toggle("coached", isShown && !isBeside);
  set(byId("open-coach"), "aria-expanded", isShown && !isBeside);
  if (isShown && !isBeside) current()?.play(false);
  if (isShown) byId("coach-title").focus();
  else if (hadFocus && !isBeside) byId("open-coach").focus();
}

function drawShare() {
  const id = viewer?.source.id;
  current()?.play(false);
  show("linking", Boolean(id));
  show("no-link", !id);
  if (viewer) field("link").value = `${site_url}/r/${id}${fragmentOf(viewer.moment)}`;
}

const dialogs = [
  dialog("share", "open-share", drawShare),
  dialog("hands", "open-hands", () => {}),
  dialog("keys", "open-keys", () => {}),
];
listenToPlaybackControls(current);
listenForFiles((file) => {
  for (const { close } of dialogs) close();
  open(() => fileSource(file, file_bytes_max));
});
byId("copy").addEventListener("click", copyLink);
byId("dismiss").addEventListener("click", () => showProblem(""));
byId("retry").addEventListener("click", () => retry());
byId("coach-retry").addEventListener("click", () => viewer?.askCoach());
byId("luck-retry").addEventListener("click", () => viewer?.askLuck());
byId("open-coach").addEventListener("click", () => {
  showCoach(!byId("replay").classList.contains("coached"));
});
byId("close-coach").addEventListener("click", () => showCoach(false));
byId("coach").addEventListener("keydown", ({ key }) => key === "Escape" && showCoach(false));
byId("findings").addEventListener("click", (click) => {
  const link = closest(click, "a");
  if (!link || !viewer) return;
  // Marks this history entry, so that Back returns to the coach.
  clearTimeout(addressTimer);
  const { hand, seq, seat } = viewer.moment;
  history.replaceState(null, "", `${fragmentOf({ hand, seq, seat })}&coach`);
});
for (const button of all(document, "[data-again], [data-challenge]")) {
  button.addEventListener("click", async () => {
    if (!viewer || isLeaving) return;
    const { timeline, playback, source } = viewer;
    isLeaving = true;
    for (const { close } of dialogs) close();
    isLeaving = await attempt(() =>
      "again" in button.dataset
        ? raceAgain(timeline, playback.seat)
        : makeChallenge(source.id ?? "", playback.seat),
    );
  });
}
// The Back button can bring this page back as it was left.
addEventListener("pageshow", () => {
  isLeaving = false;
});
addEventListener("hashchange", ({ newURL }) => follow(newURL));
addEventListener("popstate", () => {
  // Back or Forward has gone between a stored hand and a file that was opened over it.
  if (viewer && isFilePage() === Boolean(viewer.source.id)) location.reload();
});
addEventListener("settings", changed);

drawPictures();
if (replay) open(() => storedSource(replay, replays));
