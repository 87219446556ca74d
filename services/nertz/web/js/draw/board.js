// Draws a view as it is seen from one seat: the rivals, the centre and that seat's own cards. A
// page calls `Board.draw` once a frame, or else its three parts. `drawCards` asks `Centre` and each
// `SeatPlaces` which places have changed, and `CardAnimator` moves their cards. `paint` shows
// those, and `drawElements` brings the page up to date. It reads no ids.

import { useDeck } from "../device/deck.js";
import { teamsAt } from "../game/teams.js";
import { seatAt, taken, workPileCount } from "../game/view.js";
import { all, closest, find, isNew, make, set } from "../lib/dom.js";
import { counted, words } from "../lib/words.js";
import { Canvas } from "./canvas.js";
import { emblem } from "./card.js";
import { CardAnimator } from "./card-animator.js";
import { drawCardElements } from "./card-elements.js";
import { chosenDeck } from "./card-painter.js";
import { Centre } from "./centre.js";
import { fan } from "./fan.js";
import { advisedPlace, highlightPlaces, marksOf } from "./highlights.js";
import { planLayout, RIVAL_ROOM } from "./layout.js";
import { shake } from "./motions.js";
import { Rival } from "./rival.js";
import { hasScores, Scores } from "./scores.js";
import { keyOf, SeatPlaces } from "./seat.js";
import { showWholeName } from "./whole-name.js";

/** @import { Placement } from "./card-animator.js" */
/** @import { Highlights } from "./highlights.js" */
/** @import { Prediction } from "../game/predict.js" */
/** @import { View } from "../game/types.js" */

/** How often a full centre asks whether its foundations may move yet. */
const RETRY_MS = 100;
/** The page's classes that change where the cards lie, or how they are painted. */
const LOOK_CLASSES = ["large", "left-handed", "four-colour", "dark"];

/**
 * @typedef {object} Config
 * @property {boolean} isPlayable Whether the seat's own places are buttons. False in a replay.
 * @property {() => Appearance} appearance Asked at each drawing, since settings change in play.
 * @property {() => void} onResize Should call `draw` again.
 * @property {() => void} [askForFrame] From a page that calls `paint` in its own frames.
 * @property {number} [stockOpacity] For a stock that cannot be flipped.
 * @property {() => number} [foundationsMax] If not four for each seat that is drawn.
 */

/** @typedef {{isLarge: boolean, reducesMotion: boolean}} Appearance */

export class Board {
  /** @type {Map<HTMLElement, Placement[]>} The places whose cards are newer than their elements. */
  undrawn = new Map();
  /** @type {Highlights | undefined} As `drawCards` last had them. */
  highlights;
  /** @type {Map<number, Rival>} */
  rivals = new Map();
  /** @type {SeatPlaces | null} */
  mine = null;
  scores = new Scores();
  /** Whether a pointer is down on the centre. input/pointer.js puts its own here. */
  isCentrePressed = () => false;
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
    this.canvas = new Canvas(find(table, ".felt"), "table-canvas", config.askForFrame);
    /** For the cards in the player's hand, which pass over the counts and buttons too. */
    this.hand = new Canvas(find(table, ".felt"), "table-canvas hand", config.askForFrame);
    this.animator = new CardAnimator(this.canvas, this.hand, lookOf(table));
    this.centre = new Centre(find(table, ".centre"), this.animator, 0, 0);
    /** @param {Event} event */
    const nameRival = (event) => {
      const rival = closest(event, ".rival");
      if (rival) showWholeName(table, rival);
    };
    find(table, ".rivals").addEventListener("focusin", nameRival);
    find(table, ".rivals").addEventListener("pointerdown", nameRival);
    new ResizeObserver(() => this.resize()).observe(find(table, ".felt"));
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", config.onResize);
    // Whatever shifts a place within the felt changes the centre's size too.
    new ResizeObserver(() => this.centre.isResized && this.resize()).observe(this.centre.element);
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
    this.paint();
    this.drawElements(prediction.view);
  }

  paint() {
    this.canvas.paint();
    this.hand.paint();
    // An empty canvas in sight would cost each frame a blend of the whole screen.
    const isHolding = this.hand.sprites.size > 0;
    if (isNew(this.hand, `${isHolding}`)) this.hand.element.classList.toggle("holding", isHolding);
  }

  /** Draws all but the canvases. @param {View} view As `drawCards` last had it. */
  drawElements(view) {
    set(this.table, "data-phase", view.phase);
    this.centre.drawElements();
    for (const [place, placements] of this.undrawn) drawCardElements(place, placements);
    this.undrawn.clear();
    if (this.highlights) this.drawHighlights(this.highlights);
    for (const [number, rival] of this.rivals) rival.drawLabels(seatAt(view, number), view);
    this.mine?.drawLabels(seatAt(view, this.mine.number));
    this.scores.draw(view);
  }

  /**
   * @param {Prediction} prediction @param {number | null} seat @param {Highlights} highlights
   * @param {boolean} skipsAnimation
   */
  drawCards(prediction, seat, highlights, skipsAnimation) {
    const { view } = prediction;
    const deal = `${view.match} ${view.hand}`;
    const isDealt = this.deal !== "" && this.deal !== deal;
    this.deal = deal;
    const { classList } = document.documentElement;
    const chosen = LOOK_CLASSES.map((name) => classList.contains(name));
    const device = [this.resizeCount, devicePixelRatio, chosen, useDeck(view.rules)];
    const shape = [deal, seat, view.rules, view.seats.map(Boolean), workPileCount(view), device];
    const isArranged = isNew(this, JSON.stringify(shape));
    if (isArranged) this.arrange(view, seat);
    const { reducesMotion } = this.config.appearance();
    const animates = (isDealt || !isArranged) && !skipsAnimation && !reducesMotion;
    const hasPlayed = isNew(this.centre.slots, `${view.seats[seat ?? -1]?.played}`) && !isArranged;
    const isAiming = highlights.dragged || this.isCentrePressed() || prediction.contested.length;
    if (this.config.isPlayable && (hasPlayed || isAiming)) this.centre.holdStill();

    /** @param {number} number */
    const originOf = (number) =>
      this.rivals.get(number)?.pileCount ?? this.mine?.places.get("pile");
    const changes = [
      ...[...this.rivals].flatMap(([number, rival]) => rival.cards.draw(seatAt(view, number))),
      ...this.centre.draw(prediction, seat, originOf, animates),
      ...(this.mine?.draw(seatAt(view, this.mine.number), (place, cards) =>
        marksOf(place, cards, highlights),
      ) ?? []),
    ];
    if (changes.length) this.animator.draw(changes, animates);
    for (const [place, placements] of changes) this.undrawn.set(place, placements);
    this.highlights = highlights;
    if (this.centre.isGridDue) {
      clearTimeout(this.retryTimer);
      this.retryTimer = setTimeout(this.config.onResize, RETRY_MS);
    }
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
    table.classList.toggle("undealt", !hasCards);
    table.classList.toggle("watching", seat === null);
    table.classList.toggle("crowded", isCrowded);
    table.classList.toggle("partnered", hasPartners);
    table.classList.toggle("scored", hasScores(view));
    table.querySelector(".whole-name")?.remove();

    this.animator = new CardAnimator(this.canvas, this.hand, lookOf(table));
    this.undrawn.clear();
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
    if (this.mine) this.mine.stockOpacity = this.config.stockOpacity;
    const myScore = this.mine && hasCards ? scoreOf(myTeam) : "";
    const emblems = myScore ? myTeam.slice(0, 2).map(emblem) : [];
    find(table, ".my-places").replaceChildren(
      ...(this.mine ? [this.mine.element, make("div.my-score", {}, ...emblems, myScore)] : []),
    );

    const { element } = this.centre;
    set(element, "aria-label", words.places.centre);
    const most = this.config.foundationsMax?.() ?? 4 * taken(view).length;
    this.centre = new Centre(element, this.animator, most, layout.cardPx);
    for (const place of all(table, ".place, .pile-count, .rival")) this.animator.boxOf(place);
    this.canvas.reset();
    this.hand.reset();
  }

  /** @param {Highlights} highlights */
  drawHighlights(highlights) {
    const { element, slots } = this.centre;
    const facts = `${highlights.targets} ${advisedPlace(highlights)} ${slots.size}`;
    if (!this.mine || !isNew(this.mine, facts)) return;
    highlightPlaces([element, ...all(element, ".slot"), ...this.mine.places.values()], highlights);
  }

  /** The sprite of one of the player's own cards. @param {string} card */
  cardAt(card) {
    return this.animator.cards.get(keyOf(this.mine?.number ?? -1, card));
  }

  /** Shows the cards in the player's hand this far from their place.
   * @param {string[]} cards @param {number} dx @param {number} dy
   */
  drag(cards, dx, dy) {
    for (const sprite of cards.flatMap((card) => this.cardAt(card) ?? [])) {
      this.animator.drag(sprite, dx, dy);
    }
    this.hand.askForFrame();
  }

  /** @param {string} card */
  shake(card) {
    const sprite = this.cardAt(card);
    if (!sprite || sprite.has("held") || this.config.appearance().reducesMotion) return;
    this.canvas.move(sprite, shake());
  }
}

/** @param {HTMLElement} table */
function lookOf(table) {
  const style = getComputedStyle(table);
  const [focus, target] = [style.getPropertyValue("--focus"), style.getPropertyValue("--target")];
  return { ...chosenDeck(), focus, target };
}
