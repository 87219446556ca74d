// Draws a view as it is seen from one seat: the rivals, the centre and that seat's own cards. A
// page calls `Board.draw` once a frame, or else its two halves. `drawCards` asks `Centre` and each
// `SeatPlaces` which places have changed, and `CardAnimator` moves their cards. It reads no ids.

import { useDeck } from "../device/deck.js";
import { teamsAt } from "../game/teams.js";
import { seatAt, taken, workPileCount } from "../game/view.js";
import { all, closest, find, isNew, make, set } from "../lib/dom.js";
import { counted, words } from "../lib/words.js";
import { emblem } from "./card.js";
import { CardAnimator, shake } from "./card-animator.js";
import { Centre } from "./centre.js";
import { fan } from "./fan.js";
import { planLayout, RIVAL_ROOM } from "./layout.js";
import { Rival } from "./rival.js";
import { hasScores, Scores } from "./scores.js";
import { keyOf, SeatPlaces } from "./seat.js";
/** @import { Prediction } from "../game/predict.js" */
/** @import { Picked } from "../game/moves.js" */
/** @import { Intent, View } from "../game/types.js" */
import { showWholeName } from "./whole-name.js";

/** How often a full centre asks whether its foundations may move yet. */
const RETRY_MS = 100;

/**
 * @typedef {object} Highlights What the player is doing with their cards.
 * @property {Picked | null} selected
 * @property {Picked | null} dragged
 * @property {string[]} coolingDown
 * @property {string[]} targets The places that would take the card in hand.
 * @property {Intent | null} advice
 */

/**
 * @typedef {object} Config
 * @property {boolean} isPlayable Whether the seat's own places are buttons. False in a replay.
 * @property {() => Appearance} appearance Asked at each drawing, since settings change in play.
 * @property {() => void} onResize Should call `draw` again.
 * @property {() => number} [foundationsMax] If not four for each seat that is drawn.
 */

/** @typedef {{isLarge: boolean, isLeftHanded: boolean, reducesMotion: boolean}} Appearance */

export class Board {
  animator = new CardAnimator();
  /** @type {Map<number, Rival>} */
  rivals = new Map();
  /** @type {SeatPlaces | null} */
  mine = null;
  scores = new Scores();
  /** @type {Set<number>} The pointers that are down on the centre. */
  fingers = new Set();
  retryTimer = 0;
  resizeCount = 0;
  /** The match and hand that were last drawn. */
  deal = "";

  /**
   * @param {HTMLElement} table Holds a `.felt`, with `.rivals`, `.centre` and `.my-places` in it.
   * @param {Config} config
   */
  constructor(table, config) {
    this.table = table;
    this.config = config;
    this.centre = new Centre(find(table, ".centre"), this.animator, 0, 0);
    /** @param {Event} event */
    const nameRival = (event) => {
      const rival = closest(event, ".rival");
      if (rival) showWholeName(table, rival);
    };
    table.addEventListener("focusin", nameRival);
    table.addEventListener("pointerdown", nameRival);
    table.addEventListener("pointerdown", (down) => {
      if (closest(down, ".centre")) this.fingers.add(down.pointerId);
    });
    /** @param {PointerEvent} up */
    const lift = ({ pointerId }) => this.fingers.delete(pointerId);
    addEventListener("pointerup", lift);
    addEventListener("pointercancel", lift);
    new ResizeObserver(() => this.resize()).observe(find(table, ".felt"));
  }

  /** Has every place sized afresh. */
  resize() {
    this.resizeCount += 1;
    this.config.onResize();
  }

  /**
   * @param {Prediction} prediction @param {number | null} seat @param {Highlights} highlights
   * @param {boolean} skipsAnimation As after time in another tab.
   */
  draw(prediction, seat, highlights, skipsAnimation) {
    this.drawCards(prediction, seat, highlights, skipsAnimation);
    this.drawLabels(prediction.view);
  }

  /** Draws the names, counts and scores. @param {View} view As `drawCards` last had it. */
  drawLabels(view) {
    for (const [number, rival] of this.rivals) rival.drawLabels(seatAt(view, number), view);
    this.mine?.drawLabels(seatAt(view, this.mine.number));
    this.scores.draw(view);
  }

  /**
   * @param {Prediction} prediction @param {number | null} seat @param {Highlights} highlights
   * @param {boolean} skipsAnimation @returns {boolean} Whether cards moved, on the same table.
   */
  drawCards(prediction, seat, highlights, skipsAnimation) {
    const { view } = prediction;
    const deal = `${view.match} ${view.hand}`;
    const isDealt = this.deal !== "" && this.deal !== deal;
    this.deal = deal;
    set(this.table, "data-phase", view.phase);
    const { isLarge, isLeftHanded, reducesMotion } = this.config.appearance();
    const device = [this.resizeCount, isLarge, isLeftHanded, useDeck(view.rules)];
    const shape = [deal, seat, view.rules, view.seats.map(Boolean), workPileCount(view), device];
    const isArranged = isNew(this, JSON.stringify(shape));
    if (isArranged) this.arrange(view, seat);
    const animates = (isDealt || !isArranged) && !skipsAnimation && !reducesMotion;
    const hasPlayed = isNew(this.centre.slots, `${view.seats[seat ?? -1]?.played}`) && !isArranged;
    const isAiming = highlights.dragged || this.fingers.size || prediction.contested.length;
    if (this.config.isPlayable && (hasPlayed || isAiming)) this.centre.holdStill();

    /** @param {number} number */
    const originOf = (number) =>
      this.rivals.get(number)?.pileCount ?? this.mine?.places.get("pile");
    const changes = [
      ...[...this.rivals].flatMap(([number, rival]) => rival.cards.draw(seatAt(view, number))),
      ...this.centre.draw(prediction, seat, originOf, animates),
      ...(this.mine?.draw(seatAt(view, this.mine.number), (cards) =>
        classesOf(cards, highlights),
      ) ?? []),
    ];
    if (changes.length) this.animator.draw(changes, animates);
    this.highlightPlaces(highlights);
    if (this.centre.isGridDue) {
      clearTimeout(this.retryTimer);
      this.retryTimer = setTimeout(this.config.onResize, RETRY_MS);
    }
    return changes.length > 0 && !isArranged;
  }

  /** Makes every place afresh, and sizes it. @param {View} view @param {number | null} seat */
  arrange(view, seat) {
    const { table } = this;
    const { rules } = view;
    const teams = teamsAt(view);
    const myTeam = teams.find((team) => team.includes(seat ?? -1)) ?? [];
    const partners = myTeam.filter((number) => number !== seat);
    const groups = [partners, ...teams.filter((team) => team !== myTeam)].filter(
      (one) => one.length,
    );
    const numbers = groups.flat();
    const hasCards = taken(view).some(([, { work }]) => work.length);
    const hasPartners = teams.length < taken(view).length;
    const workPiles = workPileCount(view);
    const layout = planLayout(find(table, ".felt").getBoundingClientRect(), rules, {
      ...{ teams: groups.map((group) => group.length), hasPartners, workPiles },
      ...{ isSeated: seat !== null, isLarge: this.config.appearance().isLarge },
    });
    const isCrowded = numbers.length > 3;
    set(table, "data-shape", layout.shape);
    set(table, "data-rivals", layout.rivals);
    set(table, "--mine", `${layout.cardPx}px`);
    set(table, "--room", layout.room);
    set(table, "--rival", `${layout.rivalPx}px`);
    set(table, "--rival-room", rules.build === "none" ? 0 : RIVAL_ROOM);
    const rivals = find(table, ".rivals");
    rivals.classList.toggle("small", layout.rivals === "chips" || layout.rivalPx < 36);
    table.classList.toggle("undealt", !hasCards);
    table.classList.toggle("watching", seat === null);
    table.classList.toggle("crowded", isCrowded);
    table.classList.toggle("partnered", hasPartners);
    table.classList.toggle("scored", hasScores(view));
    table.querySelector(".whole-name")?.remove();

    this.animator = new CardAnimator();
    this.scores = new Scores();
    const scoreOf = (/** @type {number[]} */ team) =>
      hasScores(view) ? this.scores.add(team) : "";
    const work = Array.from({ length: workPiles }, (_, at) => `work:${at}`);
    const inSight = ["pile", ...work, "waste"];
    const shown = layout.rivals !== "chips" ? inSight : isCrowded ? [] : ["pile"];
    this.rivals = new Map(numbers.map((number) => [number, new Rival(number, shown)]));
    const panels = groups.map((group) => {
      const seats = group.map((number) => this.rivals.get(number)?.element ?? "");
      if (group !== partners) return make("div.team", {}, ...seats, scoreOf(group));
      // The player's own team has its score beside the player's cards.
      const mark = make("span.score-now", {}, counted(words.partners_mark, group.length));
      return make("div.team.my-team", {}, ...seats, mark);
    });
    rivals.replaceChildren(...panels);

    const offsetsOf = (/** @type {number} */ count) => fan(count, layout.room);
    const role = this.config.isPlayable ? "player" : "replayed";
    this.mine = seat === null ? null : new SeatPlaces(seat, [...inSight, "stock"], offsetsOf, role);
    const myScore = this.mine && hasCards ? scoreOf(myTeam) : "";
    const emblems = myScore ? myTeam.slice(0, 2).map(emblem) : [];
    find(table, ".my-places").replaceChildren(
      ...(this.mine ? [this.mine.element, make("div.my-score", {}, ...emblems, myScore)] : []),
    );

    const { element } = this.centre;
    set(element, "aria-label", words.places.centre);
    const most = this.config.foundationsMax?.() ?? 4 * taken(view).length;
    this.centre = new Centre(element, this.animator, most, layout.cardPx);
    for (const place of all(table, ".place, .pile-count")) this.animator.boxOf(place);
  }

  /** @param {Highlights} highlights */
  highlightPlaces({ targets, advice }) {
    const advised = advice?.type === "move" ? advice.to : advice?.type === "flip" && "stock";
    const { element, slots } = this.centre;
    if (!this.mine || !isNew(this.mine, `${targets} ${advised} ${slots.size}`)) return;
    for (const place of [element, ...all(element, ".slot"), ...this.mine.places.values()]) {
      const name = place.dataset.place ?? "";
      place.classList.toggle("target", targets.includes(name));
      place.classList.toggle("advised", name === advised);
    }
  }

  /** The element of one of the player's own cards. @param {string} card */
  cardAt(card) {
    return this.animator.cards.get(keyOf(this.mine?.number ?? -1, card))?.element;
  }

  /** @param {string} card */
  shake(card) {
    const element = this.cardAt(card);
    if (element && !this.config.appearance().reducesMotion) shake(element);
  }
}

/** The classes of each of a place's cards. @param {string[]} cards @param {Highlights} highlights */
function classesOf(cards, { selected, dragged, coolingDown, advice }) {
  /** A picked card brings those on top. @param {Picked | null} picked */
  const depthOf = (picked) => (picked ? cards.indexOf(picked.card) : -1);
  const [selectedAt, heldAt] = [depthOf(selected), depthOf(dragged)];
  return cards.map((card, depth) => {
    let classes = "";
    if (selectedAt >= 0 && depth >= selectedAt) classes += " selected";
    if (heldAt >= 0 && depth >= heldAt) classes += " held";
    if (coolingDown.includes(card)) classes += " cooling-down";
    if (advice?.type === "move" && advice.card === card) classes += " advised";
    return classes;
  });
}
