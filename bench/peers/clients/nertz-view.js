// What one seat needs to know of a night-one table, and the greedy move that follows from it.
const rank = (card) => "A23456789TJQK".indexOf(card[0]) + 1;
const isRed = (card) => "DH".includes(card[1]);
const fitsOnWork = (card, under) => rank(card) + 1 === rank(under) && isRed(card) !== isRed(under);
const numberOf = (place) => Number(place.split(":")[1]);

exports.View = class View {
  seat = null;
  playing = false;
  centre = [];
  pile = null;
  waste = null;
  work = [];

  constructor(player) {
    this.player = player;
  }

  replace({ phase, centre, seats }) {
    const seat = seats.findIndex((taken) => taken?.player === this.player);
    this.seat = seat < 0 ? null : seat;
    this.playing = phase === "playing";
    this.centre = (centre ?? []).map((foundation) => foundation?.top);
    this.pile = seats[seat]?.pile?.top;
    this.waste = seats[seat]?.waste?.top;
    this.work = seats[seat]?.work ?? [];
  }

  fold(event) {
    const mine = event.seat === this.seat;
    switch (event.type) {
      case "seated":
        if (event.player === this.player) this.seat = event.seat;
        break;
      case "dealt": {
        const { pile, work } = event.seats[this.seat] ?? { work: [] };
        Object.assign(this, { centre: [], pile, waste: null, work: work.map((card) => [card]) });
        break;
      }
      case "started":
      case "resumed":
        this.playing = true;
        break;
      case "paused":
      case "hand_ended":
        this.playing = false;
        break;
      case "moved":
        if (event.to.startsWith("centre")) this.centre[numberOf(event.to)] = event.card;
        else if (mine) this.work[numberOf(event.to)].push(event.card);
        if (mine && event.from.startsWith("work")) this.work[numberOf(event.from)].pop();
        else if (mine) this[event.from] = event.shows;
        break;
      case "flipped":
        if (mine) this.waste = event.shows;
        break;
      case "shifted":
        this.waste = null;
        this.pile = event.piles[this.seat] ?? this.pile;
        break;
    }
  }

  // `unsettled` are the places that an unanswered intent of this seat may yet change.
  greedyMove(unsettled) {
    if (!this.playing) return null;
    const work = this.work
      .map((cards, index) => ({
        place: `work:${index}`,
        card: cards.at(-1),
        alone: cards.length === 1,
      }))
      .filter(({ place }) => !unsettled.includes(place));
    const tops = [
      { place: "pile", card: this.pile },
      ...work,
      { place: "waste", card: this.waste },
    ].filter(({ place, card }) => card && !unsettled.includes(place));

    for (const { place, card } of tops) {
      const follows = (top) => top?.[1] === card[1] && rank(top) + 1 === rank(card);
      if (rank(card) === 1 || this.centre.some(follows)) return { card, from: place, to: "centre" };
    }
    // A work card moves sideways only to make a space; otherwise it could go to and fro for ever.
    for (const { place, card } of tops.filter(({ alone }) => alone !== false)) {
      const onto = work.find((under) =>
        under.card ? fitsOnWork(card, under.card) : place === "pile",
      );
      if (onto) return { card, from: place, to: onto.place };
    }
    return null;
  }
};
